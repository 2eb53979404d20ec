#include "core/runtimes/opencl/OpenCl.h"

#include <map>

namespace kernelpad {

std::string explainOpenClError(int code)
{
    static const std::map<int, std::pair<const char *, const char *>> errors{
        {-1, {"CL_DEVICE_NOT_FOUND", "the driver found no device that it can use"}},
        {-2, {"CL_DEVICE_NOT_AVAILABLE", "the device is busy or switched off"}},
        {-3, {"CL_COMPILER_NOT_AVAILABLE", "this driver cannot compile source code"}},
        {-4, {"CL_MEM_OBJECT_ALLOCATION_FAILURE", "the device has no room for the buffers"}},
        {-5,
         {"CL_OUT_OF_RESOURCES",
          "the kernel needs too many registers or too much memory, or it accessed memory outside its buffers"}},
        {-6, {"CL_OUT_OF_HOST_MEMORY", "the driver could not get memory on this computer"}},
        {-7, {"CL_PROFILING_INFO_NOT_AVAILABLE", "the driver kept no times for the command"}},
        {-8, {"CL_MEM_COPY_OVERLAP", "a copy's source and destination overlap"}},
        {-9, {"CL_IMAGE_FORMAT_MISMATCH", "two images have different formats"}},
        {-10, {"CL_IMAGE_FORMAT_NOT_SUPPORTED", "the device does not have this image format"}},
        {-11, {"CL_BUILD_PROGRAM_FAILURE", "the source has errors"}},
        {-12, {"CL_MAP_FAILURE", "a buffer could not be mapped into this computer's memory"}},
        {-13,
         {"CL_MISALIGNED_SUB_BUFFER_OFFSET", "a part of a buffer starts at an address that the device cannot use"}},
        {-14,
         {"CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST",
          "an earlier command failed on the device, most likely the kernel"}},
        {-15, {"CL_COMPILE_PROGRAM_FAILURE", "the source has errors"}},
        {-16, {"CL_LINKER_NOT_AVAILABLE", "this driver cannot link programs"}},
        {-17, {"CL_LINK_PROGRAM_FAILURE", "a function is missing or defined twice"}},
        {-18, {"CL_DEVICE_PARTITION_FAILED", "the device cannot be divided like that"}},
        {-19, {"CL_KERNEL_ARG_INFO_NOT_AVAILABLE", "the driver does not report the kernel's arguments"}},
        {-30, {"CL_INVALID_VALUE", "a value given to the driver is out of range"}},
        {-31, {"CL_INVALID_DEVICE_TYPE", "the driver does not know this kind of device"}},
        {-32, {"CL_INVALID_PLATFORM", "the driver does not know this platform"}},
        {-33, {"CL_INVALID_DEVICE", "the device is gone or belongs to another platform"}},
        {-34, {"CL_INVALID_CONTEXT", "the connection to the device is no longer usable"}},
        {-35, {"CL_INVALID_QUEUE_PROPERTIES", "the device cannot time its commands"}},
        {-36,
         {"CL_INVALID_COMMAND_QUEUE",
          "the queue broke, which mostly means that the kernel accessed memory outside its buffers"}},
        {-37, {"CL_INVALID_HOST_PTR", "the driver cannot use this memory for a buffer"}},
        {-38, {"CL_INVALID_MEM_OBJECT", "an argument is not a buffer or image of this device"}},
        {-39, {"CL_INVALID_IMAGE_FORMAT_DESCRIPTOR", "the image format is not a legal combination"}},
        {-40, {"CL_INVALID_IMAGE_SIZE", "the image is larger than the device allows"}},
        {-41, {"CL_INVALID_SAMPLER", "an argument is not a sampler"}},
        {-42, {"CL_INVALID_BINARY", "the compiled program does not suit this device"}},
        {-43, {"CL_INVALID_BUILD_OPTIONS", "the driver does not accept the build options"}},
        {-44, {"CL_INVALID_PROGRAM", "the program is not usable"}},
        {-45, {"CL_INVALID_PROGRAM_EXECUTABLE", "the program has no code for this device"}},
        {-46, {"CL_INVALID_KERNEL_NAME", "the program has no kernel of that name"}},
        {-47, {"CL_INVALID_KERNEL_DEFINITION", "the kernel's signature differs between devices"}},
        {-48, {"CL_INVALID_KERNEL", "the kernel is not usable"}},
        {-49, {"CL_INVALID_ARG_INDEX", "the kernel has fewer arguments"}},
        {-50, {"CL_INVALID_ARG_VALUE", "a value does not suit its argument"}},
        {-51, {"CL_INVALID_ARG_SIZE", "a value does not have the size of its argument"}},
        {-52, {"CL_INVALID_KERNEL_ARGS", "an argument has no value"}},
        {-53, {"CL_INVALID_WORK_DIMENSION", "a launch has 1 to 3 dimensions"}},
        {-54,
         {"CL_INVALID_WORK_GROUP_SIZE",
          "the local size is too large for this kernel or does not divide the global size"}},
        {-55, {"CL_INVALID_WORK_ITEM_SIZE", "the local size is too large in one dimension"}},
        {-56, {"CL_INVALID_GLOBAL_OFFSET", "the offset plus the global size is too large for the device"}},
        {-57, {"CL_INVALID_EVENT_WAIT_LIST", "a command waits for something that does not exist"}},
        {-58, {"CL_INVALID_EVENT", "the driver does not know the command"}},
        {-59, {"CL_INVALID_OPERATION", "the device cannot do this, at least in its current state"}},
        {-60, {"CL_INVALID_GL_OBJECT", "an OpenGL object cannot be shared"}},
        {-61, {"CL_INVALID_BUFFER_SIZE", "a buffer is empty or larger than the device allows"}},
        {-62, {"CL_INVALID_MIP_LEVEL", "an image has no such level of detail"}},
        {-63, {"CL_INVALID_GLOBAL_WORK_SIZE", "the global size is zero or too large for the device"}},
        {-64, {"CL_INVALID_PROPERTY", "the driver does not know a setting"}},
        {-65, {"CL_INVALID_IMAGE_DESCRIPTOR", "an image's kind and sizes do not go together"}},
        {-66, {"CL_INVALID_COMPILER_OPTIONS", "the driver does not accept the compiler options"}},
        {-67, {"CL_INVALID_LINKER_OPTIONS", "the driver does not accept the linker options"}},
        {-68, {"CL_INVALID_DEVICE_PARTITION_COUNT", "the device cannot be divided into so many parts"}},
        {-69, {"CL_INVALID_PIPE_SIZE", "a pipe is empty or too large"}},
        {-70, {"CL_INVALID_DEVICE_QUEUE", "an argument is not a queue on the device"}},
        {-71, {"CL_INVALID_SPEC_ID", "the program has no such specialisation constant"}},
        {-72, {"CL_MAX_SIZE_RESTRICTION_EXCEEDED", "an argument is larger than the kernel allows"}},
        {-1001, {"CL_PLATFORM_NOT_FOUND_KHR", "the driver cannot be loaded, or offers no platform"}},
        {-9999, {"NVIDIA's own error", "the kernel accessed memory outside its buffers, or at a misaligned address"}},
    };
    const auto found = errors.find(code);
    if (found == errors.end())
        return format("error {}, which is this vendor's own and not in the OpenCL standard", code);
    return format("{} ({}): {}", found->second.first, code, found->second.second);
}

Error toError(const cl::Error &error)
{
    const int code = error.err();
    const bool invalidRequest = code <= CL_INVALID_VALUE && code > -100 && code != CL_INVALID_COMMAND_QUEUE;
    const bool refused = invalidRequest || code == CL_MEM_OBJECT_ALLOCATION_FAILURE || code == CL_OUT_OF_HOST_MEMORY;
    return Error({refused ? Status::Refused : Status::Crashed,
                  format("{} failed with {}", error.what(), explainOpenClError(code))});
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
