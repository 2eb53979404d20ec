#pragma once

#include "core/features/tune/Tuning.h"

namespace kernelpad {

/// The trials of a sweep that has not finished, in the cache folder.
class SweepCheckpoint
{
public:
    /// Another source, header, value, data file, limit, device or driver has another checkpoint.
    SweepCheckpoint(const Project &project, const DeviceInfo &device, std::string_view limits);

    std::vector<Trial> read() const;
    void write(const std::vector<Trial> &trials) const;
    void forget() const;

private:
    std::string m_key;
};

} // namespace kernelpad
