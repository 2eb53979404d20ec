#include "core/runtimes/Runtime.h"

#include "core/runtimes/opencl/OpenClRuntime.h"

// This is the only file outside a runtime's folder, apart from the installed library, that names a runtime.

namespace kernelpad {

std::vector<std::string> findAllDrivers()
{
    return openClRuntime().findDrivers();
}

const Runtime &runtimeFor(const std::string &)
{
    return openClRuntime(); // An `.icd` file may name any library, so no name rules OpenCL out.
}

} // namespace kernelpad
