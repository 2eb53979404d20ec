#pragma once

#include "core/project/Project.h"

namespace kernelpad {

/// By canonical path, the text of every header that the source may include, on any device and in any configuration of
/// its sweep. No preprocessor is asked, so a computed include stands for each file whose name the macros can spell.
/// Throws if the source cannot be expanded.
std::map<std::filesystem::path, std::string> possibleHeadersOf(const Project &project);

} // namespace kernelpad
