#pragma once

#include "core/languages/cuda/Instances.h"

#include <functional>

namespace kernelpad {

/// The text with spaces in place of all that the device's code does not need. Directives stay, and so do lines and
/// columns. A device function that no kernel uses stays only if it is on a line of the main file.
std::string withoutHostCode(const Declarations &source, const std::vector<Instance> &instances,
                            const std::function<bool(int line)> &isInMainFile);

/// A line for the end of the expanded source, which lets an error explain why a name is unknown. It lists the host's
/// functions and variables that device code names. It is empty if there are none.
std::string listOfHostNames(const Declarations &source);
bool isListedAsHostName(std::string_view expandedSource, std::string_view name);

} // namespace kernelpad
