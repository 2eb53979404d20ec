#include "core/runtimes/opencl/MachineCode.h"

#include "core/base/Files.h"

#include <dlfcn.h>
#include <link.h>

#include <random>

namespace kernelpad {
namespace {

constexpr std::uint64_t maxLibraryBytes = 1 << 26;

/// The file of the loaded library that has this symbol.
std::string libraryWith(const std::string &symbol)
{
    std::vector<std::string> names;
    ::dl_iterate_phdr(
        [](dl_phdr_info *library, std::size_t, void *list) {
            static_cast<std::vector<std::string> *>(list)->emplace_back(library->dlpi_name);
            return 0;
        },
        &names);
    std::string contents;
    for (const std::string &name : names) {
        if (void *library = name.empty() ? nullptr : ::dlopen(name.c_str(), RTLD_LAZY | RTLD_NOLOAD)) {
            if (::dlsym(library, symbol.c_str()))
                attempt([&] { contents = readFile(name, maxLibraryBytes); });
            ::dlclose(library);
        }
    }
    return contents;
}

} // namespace

MachineCode machineCodeOf(const Device &device, const Program &program, const std::string &kernel)
{
    MachineCode code;
    if (device.info().compilesToPtx) {
        // NVIDIA 580 has no log of a build that it finds in its cache. One more kernel makes the code new to it.
        const std::string novelty =
            format("\nkernel void kernelpad_{}(global int *p) {{ *p = 0; }}\n", std::random_device()());
        const std::string source = cleaned(program.handle.getInfo<CL_PROGRAM_SOURCE>());
        const std::string options = cleaned(program.handle.getBuildInfo<CL_PROGRAM_BUILD_OPTIONS>(device.handle()));
        const cl::Program verbose(device.context(), source + novelty);
        verbose.build((options + " -cl-nv-verbose -nv-line-info").c_str());
        const auto binaries = verbose.getInfo<CL_PROGRAM_BINARIES>();
        code.text = cleaned({binaries.at(0).begin(), binaries.at(0).end()});
        code.log = cleaned(verbose.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device.handle()));
    } else if (device.info().type == DeviceType::Cpu && program.driversNames.contains(kernel)) {
        code.library = libraryWith(format("_pocl_kernel_{}_workgroup", program.driversNames.at(kernel)));
    }
    return code;
}

} // namespace kernelpad
