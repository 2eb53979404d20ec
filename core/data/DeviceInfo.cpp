#include "core/data/DeviceInfo.h"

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

} // namespace kernelpad
