#pragma once

// OpenCL-CLHPP 2023.02.06 does not compile with target 300 and minimum 120.
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_ENABLE_EXCEPTIONS
#include "core/base/Outcome.h"
#include "core/base/System.h"

#include <CL/opencl.hpp>

namespace kernelpad {

/// "CL_OUT_OF_RESOURCES (-5): the device ran out of …"
std::string explainOpenClError(int code);

/// The failed call and its error, as a refusal if the driver turned a request down and otherwise as a crash.
Error toError(const cl::Error &error);

/// Throws if the command has failed on the device.
void checkStatus(const cl::Event &event);

/// A driver's text, without the padding that some put around it.
std::string cleaned(const std::string &text);

/// Runs `work`, and throws an Error in place of OpenCL's own exception.
template<typename Work>
auto translatingErrors(Work &&work)
{
    try {
        return work();
    } catch (const cl::Error &error) {
        throw toError(error);
    }
}

} // namespace kernelpad
