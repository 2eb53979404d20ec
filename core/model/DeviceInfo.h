#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace kernelpad {

enum class DeviceType { Gpu, Accelerator, Cpu, Simulator };

/// "gpu", "accelerator", "cpu" or "sim"
std::string_view nameOf(DeviceType type);

/// How a worker finds a device.
struct DeviceAddress
{
    std::string driver;         ///< The library, as an `.icd` file would name it.
    std::uint32_t platform = 0; ///< The platform's index within that driver.
    std::uint32_t device = 0;
    bool isTraced = false; ///< Whether the device is the simulator with the tracer loaded.
    /// The command that reaches its machine, such as "ssh gpu-box"; empty for this one. It is never sent or received.
    std::string launcher;

    bool operator==(const DeviceAddress &) const = default;
};

/// The ways in which a driver is known to go wrong. The runtime sets them, and no other code tests a driver's name.
struct DriverQuirks
{
    bool miscompilesBarrierBranches = false; ///< A branch that holds a barrier may send work-items the wrong way.
    bool keepsGroupOnStack = false;          ///< The private arrays of a whole group share one thread's stack.
    bool misreadsHalfImages = false;         ///< It lists images of `half`, but reads only those with four channels.
    bool missesOpaqueTypedefs = false;       ///< It does not recognise an image or a sampler behind a typedef.
    bool misreadsPackedValues = false;       ///< It misreads a packed struct that is passed by value.
    bool understatesGroupSize = false;       ///< A kernel runs in larger groups than the driver says it can.
    bool hidesPrivateMemory = false;         ///< It reports the same private memory for every kernel.
    bool padsLocalMemory = false;            ///< It reports a few more bytes of local memory than a kernel has.
    bool doublesLocalMemory = false;         ///< It counts a kernel's local arrays twice.
    bool hidesArgumentTypes = false;         ///< It does not report the types of a kernel's arguments.

    bool operator==(const DriverQuirks &) const = default;
};

/// Memory sizes are in bytes.
struct DeviceInfo
{
    DeviceAddress address;
    std::string id; ///< "PLATFORM:DEVICE", by position in the list of all platforms.
    std::string platform;
    std::string name;
    std::string vendor;
    std::string version;
    std::string languageVersion;
    std::string driverVersion;
    DeviceType type = DeviceType::Cpu;
    std::uint32_t computeUnits = 0;
    std::uint32_t clockMegahertz = 0;
    std::uint32_t vectorWidth = 1; ///< The floats that one instruction of a CPU takes.
    std::uint32_t addressBits = 64;
    std::uint64_t globalMemory = 0;
    std::uint64_t maxAllocation = 0;
    std::uint64_t localMemory = 0;
    std::uint64_t constantMemory = 0;
    std::uint64_t maxGroupSize = 0;
    std::vector<std::uint64_t> maxItemSizes;
    bool sharesHostMemory = false;
    bool hasImages = false;
    std::vector<std::string> extensions;
    /// The largest shapes, slowest dimension first. A 1D image may be as wide as a 2D one, unless it is made from a
    /// buffer.
    std::vector<std::uint64_t> maxImage2d;
    std::vector<std::uint64_t> maxImage3d;
    std::uint64_t maxBufferImage = 0;
    bool computesWithHalves = false; ///< It builds arithmetic on `half`, whether or not it lists the extension.
    bool compilesToPtx = false;
    bool hasCudaDriver = false; ///< NVIDIA's own driver runs CUDA on it.
    bool takesSpir = false;     ///< It runs the bitcode that the analyzer makes.
    DriverQuirks quirks;

    bool has(std::string_view extension) const;
    /// A description that is equal for devices whose times are comparable.
    std::string kind() const;
    bool isRemote() const { return !address.launcher.empty(); }
    bool operator==(const DeviceInfo &) const = default;
};

struct PlatformInfo
{
    std::string name;
    std::string version;
    std::string driver;
    std::string problem; ///< Why there are no devices, if there are none.
    std::vector<DeviceInfo> devices;
    std::string launcher; ///< The same launcher as in its devices' addresses.
};

} // namespace kernelpad
