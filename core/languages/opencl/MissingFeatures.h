#pragma once

#include "core/model/CodeFacts.h"
#include "core/model/DeviceInfo.h"

#include <optional>

namespace kernelpad {

/// If a compiler's error is about a built-in name that this device, or the OpenCL C of these options, does not have,
/// returns the cause and what to use instead.
std::optional<CodeHint> explainMissingFeature(const Diagnostic &error, const DeviceInfo &device,
                                              std::string_view options);

} // namespace kernelpad
