#include "core/runtimes/opencl/OpenCl.h"

#include <array>

namespace kernelpad {

namespace {

/// The name and the explanation of each code.
constexpr auto openClErrors = std::to_array<std::pair<int, std::pair<const char *, const char *>>>({
    {-1, {"CL_DEVICE_NOT_FOUND", translatable("the driver found no device that it can use")}},
    {-2, {"CL_DEVICE_NOT_AVAILABLE", translatable("the device is busy or switched off")}},
    {-3, {"CL_COMPILER_NOT_AVAILABLE", translatable("this driver cannot compile source code")}},
    {-4, {"CL_MEM_OBJECT_ALLOCATION_FAILURE", translatable("the device has no room for the buffers")}},
    {-5,
     {"CL_OUT_OF_RESOURCES",
      translatable(
          "the kernel needs too many registers or too much memory, or it accessed memory outside its buffers")}},
    {-6, {"CL_OUT_OF_HOST_MEMORY", translatable("the driver could not get memory on this computer")}},
    {-7, {"CL_PROFILING_INFO_NOT_AVAILABLE", translatable("the driver kept no times for the command")}},
    {-8, {"CL_MEM_COPY_OVERLAP", translatable("a copy's source and destination overlap")}},
    {-9, {"CL_IMAGE_FORMAT_MISMATCH", translatable("two images have different formats")}},
    {-10, {"CL_IMAGE_FORMAT_NOT_SUPPORTED", translatable("the device does not have this image format")}},
    {-11, {"CL_BUILD_PROGRAM_FAILURE", translatable("the source has errors")}},
    {-12, {"CL_MAP_FAILURE", translatable("a buffer could not be mapped into this computer's memory")}},
    {-13,
     {"CL_MISALIGNED_SUB_BUFFER_OFFSET",
      translatable("a part of a buffer starts at an address that the device cannot use")}},
    {-14,
     {"CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST",
      translatable("an earlier command failed on the device, most likely the kernel")}},
    {-15, {"CL_COMPILE_PROGRAM_FAILURE", translatable("the source has errors")}},
    {-16, {"CL_LINKER_NOT_AVAILABLE", translatable("this driver cannot link programs")}},
    {-17, {"CL_LINK_PROGRAM_FAILURE", translatable("a function is missing or defined twice")}},
    {-18, {"CL_DEVICE_PARTITION_FAILED", translatable("the device cannot be divided like that")}},
    {-19, {"CL_KERNEL_ARG_INFO_NOT_AVAILABLE", translatable("the driver does not report the kernel's arguments")}},
    {-30, {"CL_INVALID_VALUE", translatable("a value given to the driver is out of range")}},
    {-31, {"CL_INVALID_DEVICE_TYPE", translatable("the driver does not know this kind of device")}},
    {-32, {"CL_INVALID_PLATFORM", translatable("the driver does not know this platform")}},
    {-33, {"CL_INVALID_DEVICE", translatable("the device is gone or belongs to another platform")}},
    {-34, {"CL_INVALID_CONTEXT", translatable("the connection to the device is no longer usable")}},
    {-35, {"CL_INVALID_QUEUE_PROPERTIES", translatable("the device cannot time its commands")}},
    {-36,
     {"CL_INVALID_COMMAND_QUEUE",
      translatable("the queue broke, which mostly means that the kernel accessed memory outside its buffers")}},
    {-37, {"CL_INVALID_HOST_PTR", translatable("the driver cannot use this memory for a buffer")}},
    {-38, {"CL_INVALID_MEM_OBJECT", translatable("an argument is not a buffer or image of this device")}},
    {-39, {"CL_INVALID_IMAGE_FORMAT_DESCRIPTOR", translatable("the image format is not a legal combination")}},
    {-40, {"CL_INVALID_IMAGE_SIZE", translatable("the image is larger than the device allows")}},
    {-41, {"CL_INVALID_SAMPLER", translatable("an argument is not a sampler")}},
    {-42, {"CL_INVALID_BINARY", translatable("the compiled program does not suit this device")}},
    {-43, {"CL_INVALID_BUILD_OPTIONS", translatable("the driver does not accept the build options")}},
    {-44, {"CL_INVALID_PROGRAM", translatable("the program is not usable")}},
    {-45, {"CL_INVALID_PROGRAM_EXECUTABLE", translatable("the program has no code for this device")}},
    {-46, {"CL_INVALID_KERNEL_NAME", translatable("the program has no kernel of that name")}},
    {-47, {"CL_INVALID_KERNEL_DEFINITION", translatable("the kernel's signature differs between devices")}},
    {-48, {"CL_INVALID_KERNEL", translatable("the kernel is not usable")}},
    {-49, {"CL_INVALID_ARG_INDEX", translatable("the kernel has fewer arguments")}},
    {-50, {"CL_INVALID_ARG_VALUE", translatable("a value does not suit its argument")}},
    {-51, {"CL_INVALID_ARG_SIZE", translatable("a value does not have the size of its argument")}},
    {-52, {"CL_INVALID_KERNEL_ARGS", translatable("an argument has no value")}},
    {-53, {"CL_INVALID_WORK_DIMENSION", translatable("a launch has 1 to 3 dimensions")}},
    {-54,
     {"CL_INVALID_WORK_GROUP_SIZE",
      translatable("the local size is too large for this kernel or does not divide the global size")}},
    {-55, {"CL_INVALID_WORK_ITEM_SIZE", translatable("the local size is too large in one dimension")}},
    {-56, {"CL_INVALID_GLOBAL_OFFSET", translatable("the offset plus the global size is too large for the device")}},
    {-57, {"CL_INVALID_EVENT_WAIT_LIST", translatable("a command waits for something that does not exist")}},
    {-58, {"CL_INVALID_EVENT", translatable("the driver does not know the command")}},
    {-59, {"CL_INVALID_OPERATION", translatable("the device cannot do this, at least in its current state")}},
    {-60, {"CL_INVALID_GL_OBJECT", translatable("an OpenGL object cannot be shared")}},
    {-61, {"CL_INVALID_BUFFER_SIZE", translatable("a buffer is empty or larger than the device allows")}},
    {-62, {"CL_INVALID_MIP_LEVEL", translatable("an image has no such level of detail")}},
    {-63, {"CL_INVALID_GLOBAL_WORK_SIZE", translatable("the global size is zero or too large for the device")}},
    {-64, {"CL_INVALID_PROPERTY", translatable("the driver does not know a setting")}},
    {-65, {"CL_INVALID_IMAGE_DESCRIPTOR", translatable("an image's kind and sizes do not go together")}},
    {-66, {"CL_INVALID_COMPILER_OPTIONS", translatable("the driver does not accept the compiler options")}},
    {-67, {"CL_INVALID_LINKER_OPTIONS", translatable("the driver does not accept the linker options")}},
    {-68, {"CL_INVALID_DEVICE_PARTITION_COUNT", translatable("the device cannot be divided into so many parts")}},
    {-69, {"CL_INVALID_PIPE_SIZE", translatable("a pipe is empty or too large")}},
    {-70, {"CL_INVALID_DEVICE_QUEUE", translatable("an argument is not a queue on the device")}},
    {-71, {"CL_INVALID_SPEC_ID", translatable("the program has no such specialisation constant")}},
    {-72, {"CL_MAX_SIZE_RESTRICTION_EXCEEDED", translatable("an argument is larger than the kernel allows")}},
    {-1001, {"CL_PLATFORM_NOT_FOUND_KHR", translatable("the driver cannot be loaded, or offers no platform")}},
    {-9999,
     {"NVIDIA's own error",
      translatable("the kernel accessed memory outside its buffers, or at a misaligned address")}},
});

} // namespace

std::string explainOpenClError(int code)
{
    for (const auto &[known, words] : openClErrors) {
        if (known == code)
            return format("{} ({}): {}", words.first, code, i18n(words.second));
    }
    return i18n("error {}, which is this vendor's own and not in the OpenCL standard", code);
}

Error toError(const cl::Error &error)
{
    const int code = error.err();
    const bool invalidRequest = code <= CL_INVALID_VALUE && code > -100 && code != CL_INVALID_COMMAND_QUEUE;
    const bool refused = invalidRequest || code == CL_MEM_OBJECT_ALLOCATION_FAILURE || code == CL_OUT_OF_HOST_MEMORY;
    return Error({refused ? Status::Refused : Status::Crashed,
                  i18n("{} failed with {}", error.what(), explainOpenClError(code))});
}

void checkStatus(const cl::Event &event)
{
    if (const cl_int status = event.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>(); status < 0)
        fail(Status::Crashed, "a command failed on the device with {}", explainOpenClError(status));
}

std::string cleaned(const std::string &text)
{
    return std::string(trimmed(text.c_str()));
}

} // namespace kernelpad
