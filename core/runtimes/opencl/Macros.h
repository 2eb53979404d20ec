#pragma once

#include "core/runtimes/opencl/Device.h"

#include <map>
#include <optional>

namespace kernelpad {

/// What the device's compiler expands these names to, for those that it defines. No query tells that, so a small kernel
/// is built and run. Returns nothing if that fails.
std::optional<std::map<std::string, std::string>>
definedMacros(const Device &device, const std::vector<std::string> &names, const std::string &options);

} // namespace kernelpad
