#include "core/model/DeviceChoice.h"

#include "core/base/Outcome.h"

#include <algorithm>

namespace kernelpad {
namespace {

bool answersTo(const DeviceInfo &device, const std::string &wanted)
{
    if (isOneOf(wanted, "cpu gpu sim accelerator"))
        return nameOf(device.type) == wanted;
    if (wanted.find_first_not_of("0123456789:") == std::string::npos && contains(wanted, ":"))
        return device.id == wanted;
    const std::string_view library = split(device.address.driver, '/').back();
    return contains(lowercase(format("{}\n{}\n{}", device.name, device.platform, library)), wanted);
}

} // namespace

const DeviceInfo &chooseDevice(const std::vector<PlatformInfo> &platforms, std::string_view wanted)
{
    std::vector<const DeviceInfo *> devices;
    std::vector<std::string> names;
    for (const PlatformInfo &platform : platforms) {
        for (const DeviceInfo &device : platform.devices) {
            devices.push_back(&device);
            names.push_back(format("{} {} ({})", device.id, device.name, nameOf(device.type)));
        }
    }
    if (devices.empty()) {
        fail(Status::NoDevice,
             "no OpenCL device was found. To run kernels on the processor, install PoCL: sudo apt install "
             "pocl-opencl-icd. For a GPU, install its maker's OpenCL driver");
    }
    const std::string choice = lowercase(trimmed(wanted));
    for (const std::string &candidate :
         choice.empty() ? std::vector<std::string>{"gpu", "cpu", ""} : std::vector{choice}) {
        const auto found =
            std::ranges::find_if(devices, [&](const DeviceInfo *device) { return answersTo(*device, candidate); });
        if (found != devices.end())
            return **found;
    }
    fail(Status::NoDevice, "no device matches '{}'{}. The devices are: {}", wanted,
         choice == "sim" ? i18n("; for the simulator, install the package oclgrind") : "", join(names, ", "));
}

std::string deviceKey(const DeviceInfo &device)
{
    return format("{}|{}|{}{}{}", device.platform, device.name, device.address.device, device.isRemote() ? "|" : "",
                  device.address.launcher);
}

const DeviceInfo &deviceIn(const std::vector<PlatformInfo> &platforms, const std::string &wanted)
{
    for (const PlatformInfo &platform : platforms) {
        if (const auto found = std::ranges::find(platform.devices, wanted, deviceKey); found != platform.devices.end())
            return *found;
    }
    return chooseDevice(platforms, wanted);
}

std::vector<DeviceInfo> peersOf(const DeviceInfo &device, const std::vector<PlatformInfo> &platforms)
{
    std::vector<DeviceInfo> peers;
    for (const PlatformInfo &platform : platforms) {
        const auto isThere = [&](const DeviceInfo &other) { return other.address.launcher == platform.launcher; };
        const auto peer = std::ranges::find(platform.devices, device.kind(), &DeviceInfo::kind);
        if (device.isRemote() && !platform.launcher.empty() && peer != platform.devices.end() && !isThere(device)
            && std::ranges::none_of(peers, isThere))
            peers.push_back(*peer);
    }
    return peers;
}

void numberDevices(std::vector<PlatformInfo> &platforms)
{
    for (std::size_t platform = 0; platform < platforms.size(); ++platform) {
        for (std::size_t index = 0; DeviceInfo & device : platforms[platform].devices)
            device.id = format("{}:{}", platform, index++);
    }
}

} // namespace kernelpad
