#include "core/model/DeviceInfo.h"

#include "core/base/Text.h"

#include <algorithm>
#include <array>

namespace kernelpad {

std::string_view nameOf(DeviceType type)
{
    constexpr std::array names{"gpu", "accelerator", "cpu", "sim"};
    return names.at(static_cast<std::size_t>(type));
}

bool DeviceInfo::has(std::string_view extension) const
{
    return std::ranges::find(extensions, extension) != extensions.end();
}

std::string DeviceInfo::kind() const
{
    return format("{} ({}, driver {})", name, formatCount(computeUnits, "compute unit"), driverVersion);
}

} // namespace kernelpad
