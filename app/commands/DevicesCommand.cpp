#include "app/Console.h"
#include "app/Report.h"
#include "app/commands/Commands.h"
#include "core/model/DeviceChoice.h"

namespace kernelpad {
namespace {

Json jsonOf(const DeviceInfo &device)
{
    return {{"id", device.id},
            {"platform", device.platform},
            {"name", device.name},
            {"type", nameOf(device.type)},
            {"vendor", device.vendor},
            {"version", device.version},
            {"language_version", device.languageVersion},
            {"driver", device.address.driver},
            {"remote", device.isRemote() ? Json(device.address.launcher) : Json()},
            {"driver_version", device.driverVersion},
            {"compute_units", device.computeUnits},
            {"clock_mhz", device.clockMegahertz},
            {"global_memory", device.globalMemory},
            {"max_allocation", device.maxAllocation},
            {"local_memory", device.localMemory},
            {"constant_memory", device.constantMemory},
            {"max_group_size", device.maxGroupSize},
            {"max_item_sizes", device.maxItemSizes},
            {"extensions", device.extensions}};
}

} // namespace

void devicesCommand(const Flags &flags, Console &console, Report &report)
{
    report.keys = {{"devices", Json::array()}, {"platforms", Json::array()}};
    const std::vector<PlatformInfo> platforms = console.platforms();
    for (const PlatformInfo &platform : platforms) {
        report.keys["platforms"].push_back({{"name", platform.name},
                                            {"version", platform.version},
                                            {"driver", platform.driver},
                                            {"problem", platform.problem}});
        report.text += platform.name + (platform.launcher.empty() ? "" : ", through " + platform.launcher) + "\n";
        for (const DeviceInfo &device : platform.devices) {
            report.keys["devices"].push_back(jsonOf(device));
            report.text += format("  {}  {}  {}\n            {}, {} of memory, groups of up to {}, {}\n", device.id,
                                  nameOf(device.type), device.name, formatCount(device.computeUnits, "compute unit"),
                                  formatBytes(double(device.globalMemory)), formatCount(device.maxGroupSize),
                                  device.languageVersion);
        }
        if (!platform.problem.empty())
            report.text += format("  {}\n", platform.problem);
    }
    const DeviceInfo &chosen = chooseDevice(platforms, flags.device);
    report.outcome.message =
        format("{} {}, {}", flags.device.empty() ? "the default is" : "--device chooses", chosen.id, chosen.name);
}

} // namespace kernelpad
