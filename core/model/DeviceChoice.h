#pragma once

#include "core/model/DeviceInfo.h"

namespace kernelpad {

/// `wanted` is "PLATFORM:DEVICE" indexes, "cpu", "gpu", "sim" or part of a name. If it is empty, the choice is the
/// first GPU, else the first CPU, else any device. Throws, saying what there is or what to install, if none matches.
const DeviceInfo &chooseDevice(const std::vector<PlatformInfo> &platforms, std::string_view wanted);

/// A name for the device that stays the same between starts of the program, as its index may not.
std::string deviceKey(const DeviceInfo &device);
/// Like chooseDevice(), but also accepts a deviceKey().
const DeviceInfo &deviceIn(const std::vector<PlatformInfo> &platforms, const std::string &wanted);

/// A device of the same kind on each other remote machine that has one.
std::vector<DeviceInfo> peersOf(const DeviceInfo &device, const std::vector<PlatformInfo> &platforms);

/// Gives each device its id, by its place in the list.
void numberDevices(std::vector<PlatformInfo> &platforms);

} // namespace kernelpad
