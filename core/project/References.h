#pragma once

#include "core/project/Resolver.h"

namespace kernelpad {

/// Plans the run that provides the expected values of `buffer`. It gets the very inputs of `plan`, by their names.
Reference planReference(const ReferenceValue &value, const std::string &buffer, const Plan &plan, const Setup &setup,
                        const Signatures &program, const DeviceInfo &device, Resolver &resolver);

} // namespace kernelpad
