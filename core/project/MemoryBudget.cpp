#include "core/project/MemoryBudget.h"

#include "core/base/Outcome.h"

namespace kernelpad {

void requireConstantFits(std::uint64_t bytes, const DeviceInfo &device)
{
    if (bytes > device.constantMemory) {
        fail(Status::Refused, "{} is more than this device's {} of constant memory: make it smaller, or 'global const'",
             formatBytes(double(bytes)), formatBytes(double(device.constantMemory)));
    }
}

MemoryBudget::MemoryBudget(const DeviceInfo &device, std::uint64_t hostBytes)
    : m_device(device)
    , m_hostBytes(hostBytes)
{}

void MemoryBudget::admitBuffer(const ArgumentInfo &argument, std::uint64_t bytes)
{
    const auto size = double(bytes);
    if (bytes > m_device.maxAllocation) {
        fail(Status::Refused, "{}{} is too large: one buffer on this device can have at most {}",
             bytes == UINT64_MAX ? i18n("over ") : "", formatBytes(size), formatBytes(double(m_device.maxAllocation)));
    }
    if (argument.space == AddressSpace::Constant)
        requireConstantFits(bytes, m_device);
    const bool deviceIsHost = m_device.sharesHostMemory || m_device.type >= DeviceType::Cpu;
    const int copies = 1 + (deviceIsHost ? 1 : 0) + (argument.isWritable() ? 1 : 0);
    admit(argument.name, {size, size * copies});
}

void MemoryBudget::admitExpectation(const std::string &name, std::uint64_t bytes)
{
    admit("expected " + name, {0, double(bytes)});
}

void MemoryBudget::admit(const std::string &key, Need need)
{
    Need total = need;
    for (const auto &[otherKey, other] : m_needs) {
        total.device += otherKey == key ? 0 : other.device;
        total.host += otherKey == key ? 0 : other.host;
    }
    if (total.device > double(m_device.globalMemory)) {
        fail(Status::Refused, "the buffers are too large: together they need {}, and the device has {}",
             formatBytes(total.device), formatBytes(double(m_device.globalMemory)));
    }
    if (total.host > double(m_hostBytes)) {
        fail(Status::Refused,
             "the buffers are too large: with their results they need {} of this computer's memory, and {} is free",
             formatBytes(total.host), formatBytes(double(m_hostBytes)));
    }
    m_needs[key] = need;
}

} // namespace kernelpad
