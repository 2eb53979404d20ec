#pragma once

// OpenCL-CLHPP 2023.02.06 does not compile with target 300 and minimum 120.
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_ENABLE_EXCEPTIONS
#include "core/base/Outcome.h"

#include <CL/opencl.hpp>

#include <chrono>

namespace kernelpad {

/// "CL_OUT_OF_RESOURCES (-5): the device ran out of …"
std::string explainOpenClError(int code);

/// The failed call and its error, as a refusal if the driver turned a request down and otherwise as a crash.
Error toError(const cl::Error &error);

/// Throws if the command has failed on the device.
void checkStatus(const cl::Event &event);

/// A driver's text, without the padding that some put around it.
std::string cleaned(const std::string &text);

/// The host's monotonic clock.
inline std::uint64_t hostNanoseconds()
{
    return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

} // namespace kernelpad
