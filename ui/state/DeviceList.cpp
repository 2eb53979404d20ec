#include "ui/state/DeviceList.h"

#include "core/base/Outcome.h"
#include "core/model/DeviceChoice.h"

namespace kernelpad {

void DeviceList::choose(const DeviceInfo &device)
{
    if (m_current == device)
        return;
    m_current = device;
    emit changed();
    emit chosen();
}

void DeviceList::prefer(const std::string &name)
{
    if (!name.empty() || m_current)
        m_preferred = name.empty() ? deviceKey(*m_current) : name;
}

void DeviceList::setLocalPlatforms(const std::vector<PlatformInfo> &platforms)
{
    replacePlatforms({}, platforms);
    if (!m_current || !m_current->isRemote()) {
        m_current.reset();
        attempt([&] { m_current = chooseDevice(platforms, {}); });
        attempt([&] { m_current = deviceIn(platforms, m_preferred); });
    }
    emit changed();
}

void DeviceList::setRemotePlatforms(const std::string &launcher, const std::vector<PlatformInfo> &platforms)
{
    replacePlatforms(launcher, platforms);
    if (m_current && m_current->address.launcher == launcher
        && !attempt([&] { choose(deviceIn(platforms, deviceKey(*m_current))); }).ok()) {
        m_current.reset();
        m_preferred.clear();
        emit lost();
    }
    emit changed();
}

void DeviceList::replacePlatforms(const std::string &launcher, const std::vector<PlatformInfo> &platforms)
{
    std::erase_if(m_platforms, [&](const PlatformInfo &platform) { return platform.launcher == launcher; });
    m_platforms.insert(launcher.empty() ? m_platforms.begin() : m_platforms.end(), platforms.begin(), platforms.end());
}

} // namespace kernelpad
