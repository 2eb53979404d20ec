#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>

#include <string>

// The layer runs inside other people's programs. It prints nothing, lets no exception out, and holds no lock while it
// calls the driver.
namespace kernelpad::capture {

/// What lies behind the layer: further layers, and then the driver.
inline const cl_icd_dispatch *driver = nullptr;

/// The answer to one of OpenCL's queries, or zeros if it fails.
template<typename Value, typename Query, typename... Subject>
Value answerOf(Query query, Subject... subject)
{
    Value value{};
    query(subject..., sizeof(Value), &value, nullptr); // NOLINT(bugprone-sizeof-expression): a handle is a pointer
    return value;
}

template<typename Query, typename... Subject>
std::string textOf(Query query, Subject... subject)
{
    std::size_t size = 0;
    query(subject..., 0, nullptr, &size);
    std::string text(size, '\0');
    query(subject..., size, text.data(), nullptr);
    return text.substr(0, text.find('\0'));
}

} // namespace kernelpad::capture
