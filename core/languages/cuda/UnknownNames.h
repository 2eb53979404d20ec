#pragma once

#include "core/model/CodeFacts.h"
#include "core/model/DeviceInfo.h"

#include <optional>

namespace kernelpad {

/// If a compiler's error is about a name of the host's code, or about a part of CUDA that this device lacks, returns
/// the cause.
std::optional<CodeHint> explainUnknownName(const Diagnostic &error, const DeviceInfo &device,
                                           std::string_view expandedSource);

/// "tensor cores can only be used on an NVIDIA GPU"
std::string explainNeedOfGpu(std::string_view feature);

} // namespace kernelpad
