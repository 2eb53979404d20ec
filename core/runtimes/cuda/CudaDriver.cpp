#include "core/runtimes/cuda/CudaDriver.h"

#include "core/base/Outcome.h"

#include <dlfcn.h>

namespace kernelpad::cuda {

void *driverFunction(const char *symbol)
{
    static void *const library = ::dlopen(driverLibrary, RTLD_NOW);
    if (!library)
        fail(Status::NoDevice, "NVIDIA's driver cannot be loaded: {} is missing", driverLibrary);
    return ::dlsym(library, symbol);
}

const Driver &driver()
{
    static const Driver loaded;
    return loaded;
}

void requireSuccess(Result result, const char *call)
{
    constexpr Result illegalAddress = 700;
    constexpr Result outOfResources = 701;
    constexpr Result failedAssertion = 710;
    constexpr Result misalignedAddress = 716;
    switch (result) {
    case 0: return;
    case failedAssertion: fail(Status::Crashed, "an assertion in the kernel has failed");
    case illegalAddress: fail(Status::Crashed, "the kernel used an address that is in no buffer or array");
    case misalignedAddress: fail(Status::Crashed, "the kernel used a pointer that is not aligned for its type");
    case outOfResources: fail(Status::Refused, "the block has more threads than this kernel has registers for");
    default: break;
    }
    const char *name = "";
    const char *text = "";
    driver().errorName.pointer(result, &name);
    driver().errorText.pointer(result, &text);
    fail(result < illegalAddress ? Status::Refused : Status::Crashed, "{} failed with {} ({}): {}", call,
         name ? name : "", result, text ? text : "");
}

int attributeOf(int device, DeviceAttribute attribute)
{
    int value = 0;
    driver().deviceAttribute(&value, attribute, device);
    return value;
}

} // namespace kernelpad::cuda
