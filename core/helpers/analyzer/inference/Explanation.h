#pragma once

#include "core/helpers/analyzer/inference/Search.h"

namespace kernelpad::inference {

/// Each value that was left out with its reason.
InferredLaunch explain(const Task &task, const Attempt &attempt, std::string_view source,
                       const std::map<std::string, std::string> &defines);

} // namespace kernelpad::inference
