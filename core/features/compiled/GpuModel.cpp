#include "core/features/compiled/GpuModel.h"

#include "core/base/Outcome.h"

#include <algorithm>
#include <array>

namespace kernelpad {
namespace {

// A unit of AMD's gfx10 and later is a work-group processor, which is two of what AMD calls compute units.
constexpr auto models = std::to_array<GpuModel>({
    {"sm_75", "T4", 40, 1.59, 320, 4, 64, 2, 32, 32, 16, 64, 0},
    {"sm_80", "A100", 108, 1.41, 1555, 40, 64, 32, 32, 64, 32, 164, 1024},
    {"sm_86", "RTX 3090", 82, 1.70, 936, 6, 128, 2, 32, 48, 16, 100, 1024},
    {"sm_89", "RTX 4090", 128, 2.52, 1008, 72, 128, 2, 32, 48, 24, 100, 1024},
    {"sm_90", "H100", 132, 1.98, 3350, 50, 128, 64, 32, 64, 32, 228, 1024},
    {"sm_100", "B200", 148, 1.96, 8000, 126, 128, 64, 32, 64, 32, 228, 1024},
    {"sm_120", "RTX 5090", 170, 2.41, 1792, 96, 128, 2, 32, 48, 24, 100, 1024},
    {"gfx906", "MI50", 60, 1.72, 1024, 4, 64, 32, 64, 40, 40, 64, 0, 256, 4},
    {"gfx908", "MI100", 120, 1.50, 1229, 8, 64, 32, 64, 40, 40, 64, 0, 256, 4},
    {"gfx90a", "MI250X, one die", 110, 1.70, 1638, 8, 64, 64, 64, 32, 32, 64, 0, 512, 8},
    {"gfx1030", "RX 6900 XT", 40, 2.25, 512, 128, 128, 8, 32, 64, 32, 128, 0, 1024, 16},
    {"gfx1100", "RX 7900 XTX", 48, 2.50, 960, 96, 128, 4, 32, 64, 32, 128, 0, 1536, 24},
});

constexpr std::uint64_t quarters = 4;
constexpr std::uint64_t localStep = 128;

std::uint64_t stepsFor(std::uint64_t amount, std::uint64_t step)
{
    return (amount + step - 1) / step;
}

} // namespace

std::string_view Occupancy::limitName() const
{
    constexpr std::array names{"none", "group-size", "group-count", "registers", "local-memory"};
    return names.at(static_cast<std::size_t>(limit));
}

std::string Occupancy::text() const
{
    const std::array causes{"", i18n("; limited by the group size"), i18n("; limited by the count of groups"),
                            i18n("; limited by registers"), i18n("; limited by local memory")};
    return format("{:.0f} %{}", 100 * share(), causes.at(static_cast<std::size_t>(limit)));
}

std::span<const GpuModel> GpuModel::all()
{
    return models;
}

const GpuModel &GpuModel::named(std::string_view target)
{
    std::vector<std::string> names;
    for (const GpuModel &model : models) {
        if (model.target == target || (model.isNvidia() && format("{}a", model.target) == target))
            return model;
        names.emplace_back(model.target);
    }
    fail(Status::BadInput, "there is no target '{}'; the targets are {}", shortened(target), join(names, ", "));
}

GpuModel GpuModel::of(const DeviceInfo &device, std::string_view target)
{
    GpuModel model{.bandwidth = 500, .cacheMebibytes = 4};
    attempt([&] { model = named(target); });
    model.units = std::max(device.computeUnits, 1U);
    model.gigahertz = device.clockMegahertz > 0 ? device.clockMegahertz / 1e3 : model.gigahertz;
    return model;
}

int GpuModel::architecture() const
{
    return std::stoi(std::string(target.substr(target.find('_') + 1)));
}

Occupancy GpuModel::occupancyOf(std::uint64_t groupSize, std::uint64_t itemRegisters, std::uint64_t localBytes) const
{
    const std::uint64_t subGroups = stepsFor(std::max<std::uint64_t>(groupSize, 1), lanes);
    const std::uint64_t rounded = stepsFor(std::max<std::uint64_t>(itemRegisters, 1), registerStep) * registerStep;
    const std::uint64_t taken = stepsFor(localBytes + reservedLocalBytes, localStep) * localStep;
    using enum OccupancyLimit;
    const auto [groups, limit] = std::min({std::pair{mostSubGroups / subGroups, GroupSize},
                                           {mostGroups, GroupCount},
                                           {registers / rounded * quarters / subGroups, Registers},
                                           {taken == 0 ? mostGroups : localKibibytes * 1024 / taken, LocalMemory}});
    return {groups, groups * subGroups, mostSubGroups, groups * subGroups == mostSubGroups ? None : limit};
}

} // namespace kernelpad
