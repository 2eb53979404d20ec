#pragma once

#include "core/model/DeviceInfo.h"
#include "core/project/Plan.h"

namespace kernelpad {

/// The most that a device was measured to do in a second.
struct Ceilings
{
    double bandwidth = 0; ///< Bytes, from memory that no cache holds.
    double singleFlops = 0;
    double doubleFlops = 0; ///< 0 if it has no doubles.

    /// Where a kernel stands under them.
    struct Share
    {
        double fraction = 0; ///< Of the ceiling that limits it. Above 1 if a cache helps, or its counts are too high.
        bool isMemoryBound = true;

        /// "63 % of the memory ceiling"
        std::string text() const;
    };

    double flopsFor(const Workload &work) const { return work.isDouble && doubleFlops > 0 ? doubleFlops : singleFlops; }
    /// Its fraction is 0 if nothing is known of the work.
    Share shareOf(const Workload &work, double nanoseconds) const;

    /// From an earlier measuring with the same driver.
    static std::optional<Ceilings> recall(const DeviceInfo &device);
    void remember(const DeviceInfo &device) const;
};

/// Changes with the device and with its driver.
std::string identityOf(const DeviceInfo &device);

} // namespace kernelpad
