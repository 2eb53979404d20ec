#include "core/features/advise/TimeModel.h"

#include <cmath>

namespace kernelpad {
namespace {

// The figures were measured on an H200, with the kernels in benchmarks/advice.

/// In instructions, by Operation. Doubles and private arrays are priced apart.
constexpr std::array<double, operationKinds> instructionsOf{0.1, 1, 0, 8, 4, 20, 6, 9, 26, 90, 6, 0};
constexpr double instructionsToStart = 12;

// In cycles.
constexpr double dependentInstruction = 3;
constexpr double barrierWait = 40;
constexpr double cachedLoad = 8;
constexpr double leastForRequest = 1.2;
constexpr double privateArrayAccess = 5;

// In nanoseconds.
constexpr double memoryLatency = 370;
constexpr double cacheLatency = 150;
constexpr double groupLatency = 200;   ///< From the end of one group to the first instruction of the next.
constexpr double subGroupLatency = 16; ///< What each of its sub-groups adds to that.
constexpr double groupInterval = 0.6;  ///< Between the starts of two groups, on the whole GPU.
constexpr double contendedAtomic = 0.42;
constexpr double contendedRealAtomic = 1.76;

// The cycles of one unit that the shared cache takes for a sector.
constexpr double sectorRead = 1.2;
constexpr double wholeSectorWrite = 2;
constexpr double partialSectorWrite = 4;

/// A compiler has so many loads under way at once, unless stores between them might change what they read.
constexpr double loadsInFlight = 4;

class GpuTimeModel : public TimeModel
{
public:
    GpuTimeModel(const GpuModel &gpu, const Ceilings &ceilings, bool isCold)
        : TimeModel(ceilings)
        , m_gpu(gpu)
        , m_isCold(isCold)
    {}

    const GpuModel *gpu() const override { return &m_gpu; }
    double emptyTime() const override { return 1000; }
    double groupsToFill(const KernelWork &work) const override { return m_gpu.units * residentGroups(work); }

    /// The parts of a GPU work side by side, so the slowest decides, though they never overlap fully.
    double timeOf(const KernelWork &work) const override
    {
        const double busyUnits = work.groups / std::ceil(work.groups / m_gpu.units);
        const double cyclesPerNanosecond = busyUnits * m_gpu.gigahertz;
        double sum = 0;
        for (const double time :
             {instructionCycles(work) / cyclesPerNanosecond, unitMemoryCycles(work) / cyclesPerNanosecond,
              sharedCacheCycles(work) / (m_gpu.units * m_gpu.gigahertz), memoryTimeOf(work), atomicTime(work),
              work.groups * groupInterval, std::max(1.0, work.groups / groupsToFill(work)) * groupTime(work)})
            sum += std::pow(time, 4);
        return emptyTime() + std::pow(sum, 0.25);
    }

private:
    bool fitsInCache(const KernelWork &work) const override
    {
        return !m_isCold && work.footprint < m_gpu.cacheMebibytes * (1 << 20) / 2;
    }

    double lanes() const { return double(m_gpu.lanes); }

    double residentGroups(const KernelWork &work) const
    {
        const Occupancy occupancy = m_gpu.occupancyOf(std::llround(work.groupSize), std::llround(work.registers),
                                                      std::llround(work.localBytes));
        return std::max(double(occupancy.groups), 1.0);
    }

    /// The instructions that sub-groups issue for the line's operations.
    double instructionsIn(const KernelWork::Line &line) const
    {
        double count = line[Operation::DoubleArithmetic] * m_gpu.floatLanes / m_gpu.doubleLanes;
        const bool hasDoubles = line[Operation::DoubleArithmetic] + line[Operation::DoubleConversion] > 0;
        for (std::size_t kind = 0; kind < operationKinds; ++kind) {
            const bool isCostly = kind >= std::size_t(Operation::Function) && kind <= std::size_t(Operation::Power);
            count += line.operations.at(kind) * instructionsOf.at(kind)
                     * (isCostly && hasDoubles ? 1 + m_gpu.floatLanes / m_gpu.doubleLanes : 1);
        }
        return count / lanes() / line.activeShare;
    }

    /// A spill's store and its load stand in the kernel's busiest loop, whose length grows with the registers.
    static double spillShare(const KernelWork &work)
    {
        return work.spilledBytes / 4 / std::max(4 * work.registers, 1.0);
    }

    double instructionCycles(const KernelWork &work) const
    {
        double count = instructionsToStart * work.groups * std::ceil(work.groupSize / lanes());
        for (const KernelWork::Line &line : work.lines)
            count += instructionsIn(line);
        for (const KernelWork::Access &access : work.accesses)
            count += access.requests;
        return count * (1 + 8 * std::min(spillShare(work), 1.0)) * lanes() / m_gpu.floatLanes;
    }

    /// A unit's first cache is also its local memory.
    double unitMemoryCycles(const KernelWork &work) const
    {
        double cycles = work.stackBytes > work.spilledBytes
                            ? privateArrayAccess * work.total(Operation::PrivateArray) / lanes()
                            : 0;
        for (const KernelWork::Access &access : work.accesses) {
            if (access.isLocal)
                cycles += access.used * (access.use == Use::Atomic ? 2 : access.size > 8 ? 0.6 : 1);
            else
                cycles += std::max({access.cacheLines, leastForRequest * access.requests, access.used / 4});
        }
        return cycles;
    }

    /// Every write goes on to the shared cache.
    static double sharedCacheCycles(const KernelWork &work)
    {
        double cycles = 0;
        for (const KernelWork::Access &access : work.accesses) {
            if (access.isGlobal(Use::Read))
                cycles += sectorRead * (access.newSectors + std::max(0.0, access.used - 4 * access.least) / 4);
            else if (!access.isLocal)
                cycles += access.used * (access.used > 1.5 * access.least ? partialSectorWrite : wholeSectorWrite);
        }
        return cycles;
    }

    static double atomicTime(const KernelWork &work)
    {
        double time = 0;
        for (const KernelWork::Access &access : work.accesses) {
            if (!access.isGlobal(Use::Atomic))
                continue;
            // A compiler joins a sub-group's integers if they all go to one address.
            const double updates = access.isUniform && !access.isReal ? 2 * access.requests : access.accesses;
            time += updates * (access.isReal && access.isUniform ? contendedRealAtomic : contendedAtomic)
                    / std::max(1.0, access.span / 640);
        }
        return time;
    }

    /// The time of a group that has a unit to itself, which is that of its busiest sub-group.
    double groupTime(const KernelWork &work) const
    {
        // Many registers mean many values that do not wait for each other.
        const double dependence = std::clamp(40 / std::max(work.registers, 1.0), 0.35, 1.0);
        double cycles = 0;
        for (const KernelWork::Line &line : work.lines)
            cycles += (dependence * dependentInstruction * instructionsIn(line)
                       + barrierWait * line[Operation::Barrier] / lanes())
                      * line.longestShare;
        double misses = 0;
        double stores = 0;
        for (const KernelWork::Access &access : work.accesses) {
            const double share = work.lines[access.line].longestShare;
            cycles += share
                      * std::max(access.isLocal ? access.used : access.cacheLines,
                                 cachedLoad / (access.isLocal ? 4 : 1) * access.requests);
            misses += access.isGlobal(Use::Read) ? share * access.newRequests / work.groups : 0;
            stores += access.isGlobal(Use::Write) ? share * access.requests / work.groups : 0;
        }
        const double waits =
            std::max(std::min(misses, 1.0), std::max(misses / loadsInFlight, std::min(misses, stores)));
        return groupLatency + subGroupLatency * work.groupSize / lanes() + cycles / work.groups / m_gpu.gigahertz
               + waits * (fitsInCache(work) ? cacheLatency : memoryLatency);
    }

    GpuModel m_gpu;
    bool m_isCold;
};

} // namespace

Ceilings ceilingsOf(const GpuModel &gpu)
{
    constexpr double reachable = 0.9;
    const double operations = reachable * 2e9 * gpu.units * gpu.gigahertz;
    return {reachable * 1e9 * gpu.bandwidth, operations * gpu.floatLanes, operations * gpu.doubleLanes};
}

std::unique_ptr<TimeModel> makeGpuTimeModel(const GpuModel &gpu, const Ceilings &ceilings, bool isCold)
{
    return std::make_unique<GpuTimeModel>(gpu, ceilings, isCold);
}

} // namespace kernelpad
