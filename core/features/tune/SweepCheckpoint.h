#pragma once

#include "core/features/tune/Tuning.h"

namespace kernelpad {

/// The trials of a sweep that has not finished, in the cache folder.
class SweepCheckpoint
{
public:
    /// A checkpoint applies only while the source, headers, values, data files, limits, device and driver are the same.
    SweepCheckpoint(const Project &project, const DeviceInfo &device, std::string_view limits);

    std::vector<Trial> read() const;
    void write(const std::vector<Trial> &trials) const;
    void forget() const;

private:
    std::string m_key;
};

} // namespace kernelpad
