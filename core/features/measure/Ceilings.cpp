#include "core/features/measure/Ceilings.h"

#include "core/features/measure/DiskCache.h"

namespace kernelpad {

std::string identityOf(const DeviceInfo &device)
{
    return format("{}|{}|{}|{}|{}|{}|{}", device.platform, device.name, device.address.device, device.version,
                  device.driverVersion, device.computeUnits, device.clockMegahertz);
}

std::string Ceilings::Share::text() const
{
    return i18n("{:.{}f} % of the {} ceiling", 100 * fraction, fraction < 0.1 ? 1 : 0,
                isMemoryBound ? i18n("memory") : i18n("compute"));
}

Ceilings::Share Ceilings::shareOf(const Workload &work, double nanoseconds) const
{
    const double forMemory = work.movedBytes() / bandwidth;
    const double forArithmetic = work.flops / flopsFor(work);
    return {std::max(forMemory, forArithmetic) * 1e9 / std::max(nanoseconds, 1.0),
            forMemory > 0 && forMemory >= forArithmetic};
}

std::optional<Ceilings> Ceilings::recall(const DeviceInfo &device)
{
    std::optional<Ceilings> found;
    DiskCache("ceilings", identityOf(device)).read([&](const nlohmann::ordered_json &value) {
        if (const Ceilings read{value.at(0), value.at(1), value.at(2)}; read.bandwidth > 0 && read.singleFlops > 0)
            found = read;
    });
    return found;
}

void Ceilings::remember(const DeviceInfo &device) const
{
    DiskCache("ceilings", identityOf(device)).write({bandwidth, singleFlops, doubleFlops});
}

} // namespace kernelpad
