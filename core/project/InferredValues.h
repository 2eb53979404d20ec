#pragma once

#include "core/project/Resolver.h"

namespace kernelpad {

/// Asks the analyzer for the values that a project leaves out, telling it all that the project gives. If the analyzer
/// has no answer, the values are placeholders that say so.
InferredLaunch inferValues(const Resolver::Context &context);

/// The value for a `local` pointer that nothing is known about: an element for each work-item of a group.
std::string elementForEachItem(const std::string &localSize);

} // namespace kernelpad
