// The layer's entry points, and the OpenCL calls that it takes part in. Any other call goes straight to the driver.

#include "core/helpers/capture/Observer.h"

#include <cstring>

namespace kernelpad::capture {
namespace {

/// It is never destroyed, since a program may call OpenCL while it exits.
Observer *observer = nullptr;
cl_icd_dispatch hooks{};

/// Hooks a function that makes an object, and hands that object to `Note`.
template<auto Function, auto Note>
void hookMaker()
{
    hooks.*Function = [](auto... arguments) {
        auto *made = (driver->*Function)(arguments...);
        (observer->*Note)(made);
        return made;
    };
}

/// Hooks a function after which launches are likely to have ended.
template<auto Function>
void hookWait()
{
    hooks.*Function = [](auto... arguments) {
        const cl_int status = (driver->*Function)(arguments...);
        observer->timer().collect();
        return status;
    };
}

void hookMemory()
{
    using Table = cl_icd_dispatch;
    hookMaker<&Table::clCreateBuffer, &Observer::noteMemory>();
    hookMaker<&Table::clCreateBufferWithProperties, &Observer::noteMemory>();
    hookMaker<&Table::clCreateSubBuffer, &Observer::noteMemory>();
    hookMaker<&Table::clCreateImage, &Observer::noteMemory>();
    hookMaker<&Table::clCreateImageWithProperties, &Observer::noteMemory>();
    hookMaker<&Table::clCreateImage2D, &Observer::noteMemory>();
    hookMaker<&Table::clCreateImage3D, &Observer::noteMemory>();
    hookMaker<&Table::clCreatePipe, &Observer::noteMemory>();
    hookMaker<&Table::clCreateFromGLBuffer, &Observer::noteMemory>();
    hookMaker<&Table::clCreateFromGLTexture, &Observer::noteMemory>();
    hookMaker<&Table::clCreateSampler, &Observer::noteSampler>();
    hookMaker<&Table::clCreateSamplerWithProperties, &Observer::noteSampler>();
}

void hookQueues()
{
    hooks.clCreateCommandQueue = [](cl_context context, cl_device_id device, cl_command_queue_properties properties,
                                    cl_int *status) {
        auto *queue = driver->clCreateCommandQueue(context, device, properties | CL_QUEUE_PROFILING_ENABLE, status);
        observer->noteQueue(queue, !(properties & CL_QUEUE_PROFILING_ENABLE));
        return queue;
    };
    hooks.clCreateCommandQueueWithProperties = [](cl_context context, cl_device_id device,
                                                  const cl_queue_properties *given, cl_int *status) {
        std::vector<cl_queue_properties> properties{CL_QUEUE_PROPERTIES, 0};
        for (; given && *given; given += 2) {
            if (*given == CL_QUEUE_PROPERTIES)
                properties[1] = given[1];
            else
                properties.insert(properties.end(), given, given + 2);
        }
        properties.push_back(0);
        const bool adds = !(properties[1] & CL_QUEUE_PROFILING_ENABLE);
        properties[1] |= CL_QUEUE_PROFILING_ENABLE;
        auto *queue = driver->clCreateCommandQueueWithProperties(context, device, properties.data(), status);
        observer->noteQueue(queue, adds);
        return queue;
    };
    hooks.clGetCommandQueueInfo = [](cl_command_queue queue, cl_command_queue_info name, std::size_t size, void *value,
                                     std::size_t *written) {
        const cl_int status = driver->clGetCommandQueueInfo(queue, name, size, value, written);
        if (status == CL_SUCCESS && value && name == CL_QUEUE_PROPERTIES && observer->hasAddedProfiling(queue))
            *static_cast<cl_command_queue_properties *>(value) &=
                ~cl_command_queue_properties{CL_QUEUE_PROFILING_ENABLE};
        return status;
    };
    hooks.clCreateUserEvent = [](cl_context context, cl_int *status) {
        auto *event = driver->clCreateUserEvent(context, status);
        observer->noteUserEvent(event, true);
        return event;
    };
    hooks.clSetUserEventStatus = [](cl_event event, cl_int state) {
        observer->noteUserEvent(event, false);
        return driver->clSetUserEventStatus(event, state);
    };
    hookWait<&cl_icd_dispatch::clFinish>();
    hookWait<&cl_icd_dispatch::clWaitForEvents>();
    hookWait<&cl_icd_dispatch::clEnqueueReadBuffer>();
    hookWait<&cl_icd_dispatch::clReleaseCommandQueue>();
}

void hookPrograms()
{
    hooks.clBuildProgram = [](cl_program program, cl_uint count, const cl_device_id *devices, const char *options,
                              auto... callback) {
        if (program)
            observer->noteBuild(program, options, false);
        return driver->clBuildProgram(program, count, devices, options, callback...);
    };
    hooks.clCompileProgram = [](cl_program program, cl_uint count, const cl_device_id *devices, const char *options,
                                cl_uint headers, auto... rest) {
        if (program)
            observer->noteBuild(program, options, headers > 0);
        return driver->clCompileProgram(program, count, devices, options, headers, rest...);
    };
    hooks.clLinkProgram = [](cl_context context, cl_uint count, const cl_device_id *devices, const char *options,
                             cl_uint partCount, const cl_program *parts, auto... rest) {
        auto *linked = driver->clLinkProgram(context, count, devices, options, partCount, parts, rest...);
        if (linked)
            observer->noteLink(linked, {parts, partCount});
        return linked;
    };
}

void hookKernels()
{
    hooks.clCreateKernel = [](cl_program program, const char *name, cl_int *status) {
        auto *kernel = driver->clCreateKernel(program, name, status);
        observer->noteKernel(kernel, nullptr);
        return kernel;
    };
    hooks.clCloneKernel = [](cl_kernel original, cl_int *status) {
        auto *kernel = driver->clCloneKernel(original, status);
        observer->noteKernel(kernel, original);
        return kernel;
    };
    hooks.clCreateKernelsInProgram = [](cl_program program, cl_uint room, cl_kernel *kernels, cl_uint *count) {
        cl_uint own = 0;
        count = count ? count : &own;
        const cl_int status = driver->clCreateKernelsInProgram(program, room, kernels, count);
        for (cl_uint index = 0; status == CL_SUCCESS && kernels && index < *count; ++index)
            observer->noteKernel(kernels[index], nullptr);
        return status;
    };
    hooks.clReleaseKernel = [](cl_kernel kernel) {
        if (kernel && answerOf<cl_uint>(driver->clGetKernelInfo, kernel, CL_KERNEL_REFERENCE_COUNT) == 1)
            observer->forgetKernel(kernel);
        return driver->clReleaseKernel(kernel);
    };
    hooks.clSetKernelArg = [](cl_kernel kernel, cl_uint index, std::size_t size, const void *value) {
        const cl_int status = driver->clSetKernelArg(kernel, index, size, value);
        if (status == CL_SUCCESS)
            observer->noteArgument(kernel, index, value ? SetArgument::Kind::Bytes : SetArgument::Kind::Size, size,
                                   value);
        return status;
    };
    hooks.clSetKernelArgSVMPointer = [](cl_kernel kernel, cl_uint index, const void *pointer) {
        const cl_int status = driver->clSetKernelArgSVMPointer(kernel, index, pointer);
        if (status == CL_SUCCESS)
            observer->noteArgument(kernel, index, SetArgument::Kind::SharedPointer, 0, nullptr);
        return status;
    };
    hooks.clEnqueueNDRangeKernel = [](cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                      const std::size_t *offset, const std::size_t *global, const std::size_t *local,
                                      cl_uint count, const cl_event *waits, cl_event *event) {
        return observer->launch(kernel, {queue, dimensions, offset, global, local, {waits, count}}, event);
    };
    hooks.clEnqueueTask = [](cl_command_queue queue, cl_kernel kernel, cl_uint count, const cl_event *waits,
                             cl_event *event) {
        const std::size_t one = 1;
        return observer->launch(kernel, {queue, 1, nullptr, &one, &one, {waits, count}}, event);
    };
}

} // namespace
} // namespace kernelpad::capture

// NOLINTBEGIN(readability-identifier-naming,readability-inconsistent-declaration-parameter-name): OpenCL names these.
extern "C" {

cl_int clGetLayerInfo(cl_layer_info name, std::size_t room, void *value, std::size_t *size)
{
    constexpr cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    const std::string_view answer = name == CL_LAYER_NAME
                                        ? std::string_view("Kernelpad", sizeof "Kernelpad")
                                        : std::string_view(reinterpret_cast<const char *>(&version), sizeof version);
    if ((name != CL_LAYER_NAME && name != CL_LAYER_API_VERSION) || (value && room < answer.size()))
        return CL_INVALID_VALUE;
    if (value)
        std::memcpy(value, answer.data(), answer.size());
    if (size)
        *size = answer.size();
    return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint count, const cl_icd_dispatch *target, cl_uint *ownCount, const cl_icd_dispatch **own)
try {
    using namespace kernelpad::capture;
    const char *folder = std::getenv(folderVariable); // NOLINT(concurrency-mt-unsafe): the loader reads it too
    // A process may hold two loaders, and the layer can stand in front of only one.
    if (!folder || (driver && driver != target))
        return CL_INVALID_OPERATION;
    observer = observer ? observer : new Observer(folder);
    driver = target;
    hookMemory();
    hookQueues();
    hookPrograms();
    hookKernels();
    *ownCount = std::min<cl_uint>(count, sizeof hooks / sizeof(void *));
    *own = &hooks;
    return CL_SUCCESS;
} catch (const std::exception &) {
    return CL_INVALID_OPERATION;
}

// The loader in PyOpenCL's wheel ignores a layer that lacks these two.

cl_int clInitLayerWithProperties(cl_uint count, const cl_icd_dispatch *target, cl_uint *ownCount,
                                 const cl_icd_dispatch **own, const void *)
{
    return clInitLayer(count, target, ownCount, own);
}

cl_int clDeinitLayer()
{
    return CL_SUCCESS;
}
}
// NOLINTEND(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
