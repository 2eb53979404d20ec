#pragma once

#include "core/features/advise/KernelWork.h"
#include "core/features/compiled/GpuModel.h"
#include "core/features/measure/Ceilings.h"

namespace kernelpad {

/// Estimates how long some work takes on one kind of hardware. All times are in nanoseconds.
class TimeModel
{
public:
    explicit TimeModel(const Ceilings &ceilings)
        : m_ceilings(ceilings)
    {}
    virtual ~TimeModel() = default;

    virtual double timeOf(const KernelWork &work) const = 0;
    /// How many groups like these keep all of the hardware busy.
    virtual double groupsToFill(const KernelWork &work) const = 0;
    /// Null for a CPU.
    virtual const GpuModel *gpu() const = 0;
    /// The time that even an empty kernel is measured to take.
    virtual double emptyTime() const = 0;

    /// The times that the memory and the arithmetic would take at their ceilings.
    double memoryTimeOf(const KernelWork &work) const
    {
        return 1e9 * work.footprint / m_ceilings.bandwidth / (fitsInCache(work) ? cacheSpeedup : 1);
    }
    double arithmeticTimeOf(const KernelWork &work) const
    {
        return 1e9 * work.flops / m_ceilings.flopsFor({.isDouble = work.computesDoubles});
    }

protected:
    /// Whether the data stay in the last cache from one launch to the next.
    virtual bool fitsInCache(const KernelWork &work) const = 0;

private:
    static constexpr double cacheSpeedup = 2;

    Ceilings m_ceilings;
};

/// What the GPU can be expected to reach, from the figures that its maker publishes.
Ceilings ceilingsOf(const GpuModel &gpu);

std::unique_ptr<TimeModel> makeGpuTimeModel(const GpuModel &gpu, const Ceilings &ceilings, bool isCold);
std::unique_ptr<TimeModel> makeCpuTimeModel(const DeviceInfo &device, const Ceilings &ceilings, bool isCold);

} // namespace kernelpad
