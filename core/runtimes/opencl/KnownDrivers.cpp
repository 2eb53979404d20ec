#include "core/runtimes/opencl/KnownDrivers.h"
#include "core/base/Translation.h"
#include "core/languages/opencl/MissingFeatures.h"

namespace kernelpad {

namespace {

constexpr std::string_view poclPlatform = "Portable Computing Language";
constexpr std::string_view rusticlPlatform = "rusticl";

} // namespace

void addDriverKnowledge(DeviceInfo &device)
{
    DriverQuirks &quirks = device.quirks;
    device.computesWithHalves = device.has("cl_khr_fp16");
    if (device.platform == poclPlatform && device.driverVersion.starts_with("3.")) {
        // PoCL 3.1
        device.takesSpir = device.type == DeviceType::Cpu && device.has("cl_khr_spir");
        quirks.miscompilesBarrierBranches = device.type == DeviceType::Cpu;
        quirks.keepsGroupOnStack = device.type == DeviceType::Cpu;
        quirks.misreadsHalfImages = true;   // Every pixel reads as 234.
        quirks.missesOpaqueTypedefs = true; // It reads nonsense from such an image, and aborts on such a sampler.
        quirks.hidesPrivateMemory = true;   // It always says 1,024 bytes.
    } else if (device.platform == "NVIDIA CUDA") {
        // NVIDIA 580
        device.computesWithHalves = true;
        device.compilesToPtx = true;
        device.hasCudaDriver = true;
        quirks.understatesGroupSize = true; // It always says 256.
        quirks.padsLocalMemory = true;      // It counts one byte more, padded to the arrays' alignment.
    } else if (device.platform == rusticlPlatform) {
        // Rusticl 22.3
        const bool isVersion22 = device.driverVersion.starts_with("22.");
        quirks.understatesGroupSize = true; // It always says 32.
        quirks.doublesLocalMemory = isVersion22;
        quirks.misreadsPackedValues = isVersion22; // It rounds the address of a misaligned member down.
    } else if (device.platform == "Oclgrind") {
        // Oclgrind 21.10
        device.type = DeviceType::Simulator; // It claims every type at once.
        device.computesWithHalves = true;
        device.takesSpir = true;
        std::ranges::copy(splitWords(simulatedSubGroupExtensions), std::back_inserter(device.extensions));
        quirks.hidesPrivateMemory = true; // It always says none.
    } else if (device.platform == "Clover") {
        // Clover 22.3
        quirks.hidesArgumentTypes = true;
    }
}

std::string_view howToEnableDevices(const PlatformInfo &platform)
{
    // Rusticl 22.3 hides its devices by default.
    return platform.name == rusticlPlatform ? i18n("RUSTICL_ENABLE=llvmpipe LP_CL=1 turns on its CPU device") : "";
}

std::string shortNameOf(const PlatformInfo &platform)
{
    return platform.name == poclPlatform ? "pocl" : platform.name;
}

} // namespace kernelpad
