#pragma once

#include "core/helpers/analyzer/inference/Search.h"

namespace kernelpad::inference {

/// Returns each value that the project left out, with the reason for its choice.
InferredLaunch explain(const Task &task, const Attempt &attempt, std::string_view source,
                       const std::map<std::string, std::string> &defines);

} // namespace kernelpad::inference
