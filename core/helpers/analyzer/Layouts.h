#pragma once

#include "core/helpers/analyzer/TranslationUnit.h"

namespace kernelpad {

/// For each argument of these kernels, the layout of its value or of what it points to.
protocol::Analysis layoutsOfArguments(const TranslationUnit &unit, const std::vector<std::string> &kernels);

} // namespace kernelpad
