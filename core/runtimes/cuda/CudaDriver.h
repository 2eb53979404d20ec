#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

// The part of NVIDIA's driver API that Kernelpad uses. It is looked up at run time, so nothing of CUDA is needed to
// build or to install Kernelpad.
namespace kernelpad::cuda {

constexpr auto driverLibrary = "libcuda.so.1";

using Result = int;
constexpr Result notFound = 500;
using Address = std::uint64_t;
using Handle = void *; ///< A context, a module, a function, a stream or an event.

enum class DeviceAttribute {
    MaxThreadsPerBlock = 1,
    MaxBlockX = 2,
    MaxBlockY = 3,
    MaxBlockZ = 4,
    SharedBytesPerBlock = 8,
    ConstantBytes = 9,
    ClockKilohertz = 13,
    Multiprocessors = 16,
    CacheBytes = 38,
    MajorVersion = 75,
    MinorVersion = 76,
    SharedBytesOnRequest = 97,
};

enum class FunctionAttribute {
    MaxThreadsPerBlock = 0,
    StaticSharedBytes = 1,
    LocalBytes = 3,
    MaxDynamicSharedBytes = 8
};

/// Throws unless the call has succeeded: a refusal if the driver has turned a request down, and otherwise a crash.
void requireSuccess(Result result, const char *call);

/// Throws if the library is missing. It gives null for a function that the driver is too old for.
void *driverFunction(const char *symbol);

/// A function of the driver's, which throws if it fails.
template<typename... Parameters>
struct Function
{
    const char *name;
    Result (*pointer)(Parameters...) = reinterpret_cast<Result (*)(Parameters...)>(driverFunction(name));

    void operator()(Parameters... arguments) const { requireSuccess(pointer ? pointer(arguments...) : notFound, name); }
};

struct Driver
{
    using Size = std::size_t;

    Function<unsigned> init{"cuInit"};
    Function<int *> version{"cuDriverGetVersion"};
    Function<Result, const char **> errorName{"cuGetErrorName"};
    Function<Result, const char **> errorText{"cuGetErrorString"};
    Function<int *> deviceCount{"cuDeviceGetCount"};
    Function<char *, int, int> deviceName{"cuDeviceGetName"};
    Function<Size *, int> deviceMemory{"cuDeviceTotalMem_v2"};
    Function<int *, DeviceAttribute, int> deviceAttribute{"cuDeviceGetAttribute"};
    Function<Handle *, int> retainContext{"cuDevicePrimaryCtxRetain"};
    Function<Handle> setContext{"cuCtxSetCurrent"};
    Function<> synchronize{"cuCtxSynchronize"};

    Function<Handle *, const void *> loadModule{"cuModuleLoadData"};
    Function<Handle> unloadModule{"cuModuleUnload"};
    Function<Handle *, Handle, const char *> findFunction{"cuModuleGetFunction"};
    Function<Address *, Size *, Handle, const char *> findVariable{"cuModuleGetGlobal_v2"};
    Function<int *, FunctionAttribute, Handle> functionAttribute{"cuFuncGetAttribute"};
    Function<Handle, FunctionAttribute, int> setFunctionAttribute{"cuFuncSetAttribute"};
    Function<Handle, Size, Size *, Size *> parameterInfo{"cuFuncGetParamInfo"};
    Function<Handle, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, Handle, void **, void **>
        launch{"cuLaunchKernel"};
    Function<Handle, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, Handle, void **>
        launchTogether{"cuLaunchCooperativeKernel"};

    Function<Address *, Size> allocate{"cuMemAlloc_v2"};
    Function<Address> free{"cuMemFree_v2"};
    Function<void **, Size, unsigned> allocateOnHost{"cuMemHostAlloc"};
    Function<void *> freeOnHost{"cuMemFreeHost"};
    /// The host and the device share one space of addresses, so this copies in any direction.
    Function<Address, Address, Size, Handle> copy{"cuMemcpyAsync"};
    Function<Address, unsigned char, Size, Handle> fill8{"cuMemsetD8Async"};
    Function<Address, unsigned short, Size, Handle> fill16{"cuMemsetD16Async"};
    Function<Address, unsigned, Size, Handle> fill32{"cuMemsetD32Async"};

    Function<Handle *, unsigned> createEvent{"cuEventCreate"};
    Function<Handle> destroyEvent{"cuEventDestroy_v2"};
    Function<Handle, Handle> recordEvent{"cuEventRecord"};
    Function<Handle> awaitEvent{"cuEventSynchronize"};
    Function<float *, Handle, Handle> millisecondsBetween{"cuEventElapsedTime"};
};

/// Loads the library on the first call. Throws if it is missing.
const Driver &driver();
int attributeOf(int device, DeviceAttribute attribute);

inline Address addressOf(const void *hostMemory)
{
    return reinterpret_cast<Address>(hostMemory);
}

} // namespace kernelpad::cuda
