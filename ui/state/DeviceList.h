#pragma once

#include "core/model/DeviceInfo.h"

#include <QObject>

#include <optional>

namespace kernelpad {

/// The devices of this machine and of the remote ones, and the one that kernels run on.
class DeviceList : public QObject
{
    Q_OBJECT

public:
    const std::vector<PlatformInfo> &platforms() const { return m_platforms; }
    const std::optional<DeviceInfo> &current() const { return m_current; }
    void choose(const DeviceInfo &device);

    /// Names the device to choose when this machine's devices are next listed, as `--device` does or by its
    /// deviceKey(). An empty name keeps the current device. If nothing matches, the default device is chosen.
    void prefer(const std::string &name);
    void setLocalPlatforms(const std::vector<PlatformInfo> &platforms);
    /// Replaces the platforms that this launcher reaches.
    void setRemotePlatforms(const std::string &launcher, const std::vector<PlatformInfo> &platforms);

signals:
    void changed();
    /// choose() has picked another device.
    void chosen();
    /// The current device was remote and is gone, so there is none.
    void lost();

private:
    void replacePlatforms(const std::string &launcher, const std::vector<PlatformInfo> &platforms);

    std::vector<PlatformInfo> m_platforms;
    std::optional<DeviceInfo> m_current;
    std::string m_preferred;
};

} // namespace kernelpad
