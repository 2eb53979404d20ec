#pragma once

#include "core/model/DeviceInfo.h"
#include "core/project/Plan.h"

namespace kernelpad {

/// The most that a device was measured to do in a second.
struct Ceilings
{
    double bandwidth = 0; ///< Bytes per second, from memory that no cache holds.
    double singleFlops = 0;
    double doubleFlops = 0; ///< 0 if the device has no doubles.

    /// How close a kernel comes to the ceilings.
    struct Share
    {
        /// The fraction reached of the ceiling that limits the kernel. It is above 1 if a cache helps, or if the
        /// kernel's counts are too high.
        double fraction = 0;
        bool isMemoryBound = true;

        /// "63 % of the memory ceiling"
        std::string text() const;
    };

    double flopsFor(const Workload &work) const { return work.isDouble && doubleFlops > 0 ? doubleFlops : singleFlops; }
    /// The share's fraction is 0 if nothing is known of the work.
    Share shareOf(const Workload &work, double nanoseconds) const;

    /// The ceilings that were measured earlier on this device with the same driver, if there are any.
    static std::optional<Ceilings> recall(const DeviceInfo &device);
    void remember(const DeviceInfo &device) const;
};

/// A key that changes with the device and with its driver.
std::string identityOf(const DeviceInfo &device);

} // namespace kernelpad
