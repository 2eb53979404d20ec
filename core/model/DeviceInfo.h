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
    std::uint32_t platform = 0; ///< Within that driver.
    std::uint32_t device = 0;
    bool isTraced = false; ///< It is the simulator, with the tracer in it.
    /// The command that reaches its machine, such as "ssh gpu-box"; empty for this one. It is never sent or received.
    std::string launcher;

    bool operator==(const DeviceAddress &) const = default;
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

    bool has(std::string_view extension) const;
    bool isPocl3() const { return platform == "Portable Computing Language" && driverVersion.starts_with("3."); }
    /// Equal for devices whose times can stand for each other.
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
    std::string launcher; ///< As in its devices' addresses.
};

} // namespace kernelpad
