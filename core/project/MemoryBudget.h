#pragma once

#include "core/model/DeviceInfo.h"
#include "core/model/KernelInfo.h"

#include <map>

namespace kernelpad {

/// The constant memory that OpenCL guarantees. Many GPUs have no more than this.
constexpr std::uint64_t portableConstantMemory = 64 << 10;

void requireConstantFits(std::uint64_t bytes, const DeviceInfo &device);

/// Refuses buffers that the device or this computer cannot hold, before they are allocated.
class MemoryBudget
{
public:
    MemoryBudget(const DeviceInfo &device, std::uint64_t hostBytes);

    /// Admitting a name again replaces its earlier size.
    void admitBuffer(const ArgumentInfo &argument, std::uint64_t bytes);
    void admitExpectation(const std::string &name, std::uint64_t bytes);

private:
    struct Need
    {
        double device = 0;
        double host = 0;
    };

    void admit(const std::string &key, Need need);

    const DeviceInfo &m_device;
    std::uint64_t m_hostBytes;
    std::map<std::string, Need> m_needs;
};

} // namespace kernelpad
