#include "core/runtimes/opencl/Drivers.h"

#include "core/base/Files.h"
#include "core/base/Outcome.h"
#include "core/base/PortableFolder.h"

#include <algorithm>
#include <cstdlib>
#include <dlfcn.h>
#include <set>

namespace fs = std::filesystem;

namespace kernelpad {
namespace {

const fs::path systemVendors = "/etc/OpenCL/vendors";

void addFromIcdFile(const fs::path &file, std::vector<std::string> &drivers)
{
    // The loader passes over a file that it cannot read, too.
    attempt([&] { drivers.emplace_back(trimmed(split(readFile(file, 4096), '\n').front())); });
}

void addFromFolder(const fs::path &folder, std::vector<std::string> &drivers)
{
    std::error_code error;
    std::set<fs::path> files;
    for (const auto &entry : fs::directory_iterator(folder, error)) {
        if (entry.path().extension() == ".icd")
            files.insert(entry.path());
    }
    for (const fs::path &file : files)
        addFromIcdFile(file, drivers);
}

void addUnregistered(std::string_view stem, std::string_view fileName, std::vector<std::string> &drivers)
{
    if (std::ranges::any_of(drivers, [&](const std::string &driver) { return contains(driver, stem); }))
        return;
    const std::string folders =
        std::string(environmentVariable("LD_LIBRARY_PATH"))
        + ":/usr/lib/x86_64-linux-gnu:/usr/lib/aarch64-linux-gnu:/usr/lib64:/usr/lib:/usr/local/lib"
          ":/usr/local/nvidia/lib64:/usr/local/nvidia/lib:/usr/lib/oclgrind";
    for (const fs::path folder : split(folders, ':')) {
        std::error_code error;
        if (folder.is_absolute() && fs::exists(folder / fileName, error)) {
            drivers.push_back(folder / fileName);
            return;
        }
    }
}

fs::path portableLibraries()
{
    return portableFolder() / "lib/x86_64-linux-gnu";
}

void addPortable(std::vector<std::string> &drivers)
{
    if (!portableFolder().empty())
        drivers.insert(drivers.end(),
                       {portableLibraries() / "libpocl.so.2", portableLibraries() / "liboclgrind-rt-icd.so"});
}

/// One library often goes by a path and by a bare name, or by names with more or less of its version.
bool isSameLibrary(const fs::path &a, const fs::path &b)
{
    std::error_code error;
    if (a.is_absolute() && b.is_absolute())
        return a == b || fs::equivalent(a, b, error);
    const auto stem = [](const std::string &name) { return name.substr(0, name.find(".so")); };
    return stem(a.filename()) == stem(b.filename());
}

} // namespace

std::vector<std::string> findDrivers()
{
    std::vector<std::string> drivers;
    const std::string_view fileNames = environmentVariable("OCL_ICD_FILENAMES");
    for (const std::string_view name : split(fileNames, ':'))
        drivers.emplace_back(name);

    const fs::path chosen = environmentVariable("OCL_ICD_VENDORS");
    std::error_code error;
    if (chosen.empty()) {
        addPortable(drivers);
        const fs::path vendors = environmentVariable("OPENCL_VENDOR_PATH");
        addFromFolder(vendors.empty() ? systemVendors : vendors, drivers);
        if (const fs::path conda = environmentVariable("CONDA_PREFIX"); !conda.empty())
            addFromFolder(conda / systemVendors.relative_path(), drivers);
        addUnregistered("libnvidia-opencl", "libnvidia-opencl.so.1", drivers);
        addUnregistered("liboclgrind", "liboclgrind-rt-icd.so", drivers);
    } else if (fs::is_directory(chosen, error)) {
        addFromFolder(chosen, drivers);
    } else if (chosen.extension() == ".icd") {
        addFromIcdFile(fs::exists(chosen, error) ? chosen : systemVendors / chosen, drivers);
    } else {
        drivers.push_back(chosen);
    }

    std::vector<std::string> distinct;
    for (const std::string &driver : drivers) {
        if (!driver.empty() && std::ranges::none_of(distinct, std::bind_front(isSameLibrary, driver)))
            distinct.push_back(driver);
    }
    return distinct;
}

void requireLoadable(const std::string &driver)
{
    if (::dlopen(driver.c_str(), RTLD_LAZY))
        return;
    const std::string cause = ::dlerror(); // NOLINT(concurrency-mt-unsafe): glibc keeps one for each thread
    std::error_code error;
    for (fs::path folder = fs::path(driver).parent_path(); contains(cause, "libstdc++") && folder.has_filename();
         folder = folder.parent_path()) {
        if (const fs::path own = folder / "libstdc++.so.6"; fs::exists(own, error))
            fail(Status::NoDevice,
                 "the driver needs a newer C++ library than the system's; start Kernelpad with "
                 "LD_PRELOAD={}",
                 own.string());
    }
    fail(Status::NoDevice, "the driver cannot be loaded: {}", cause);
}

void useOnlyDriver(const std::string &driver)
{
    // The first is for the ocl-icd loader. The Khronos loader finds no folder of that name, and reads the second.
    ::setenv("OCL_ICD_VENDORS", driver.c_str(), 1);
    ::setenv("OCL_ICD_FILENAMES", driver.c_str(), 1);
    if (!portableFolder().empty() && isInside(driver, portableFolder())) {
        ::setenv("COMPILER_PATH", portableTools().c_str(), 1); // PoCL's clang looks for its linker there.
        ::setenv("OCLGRIND_PCH_DIR", (portableLibraries() / "oclgrind/21.10").c_str(), 1);
    }
}

} // namespace kernelpad
