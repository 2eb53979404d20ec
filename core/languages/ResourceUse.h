#pragma once

#include "core/languages/Language.h"

namespace kernelpad {

/// Reads the log of a build under NVIDIA's `-cl-nv-verbose`.
ResourceUse parseResourceUse(std::string_view log, std::string_view kernel);

/// Reads the assembly that clang makes for an AMD GPU.
ResourceUse parseAmdResourceUse(std::string_view assembly, std::string_view kernel);

} // namespace kernelpad
