#include "core/runtimes/opencl/CacheFlusher.h"

#include <algorithm>

namespace kernelpad {
namespace {

constexpr std::size_t mebibyte = 1 << 20;
constexpr std::size_t bytesPerItem = 32;

constexpr auto flushSource = "kernel void kernelpad_flush(global uint *data) {\n"
                             "    global uint *mine = data + 8 * get_global_id(0);\n"
                             "    if (*mine == 0) *mine = 1;\n"
                             "}\n";

std::size_t bytesToRead(const Device &device)
{
    // The H100 states 4 MB for a cache of 50 MB, so the stated size can only raise a generous one.
    const DeviceInfo &info = device.info();
    const std::uint64_t generous = (info.type < DeviceType::Cpu    ? 256
                                    : info.type == DeviceType::Cpu ? 64
                                                                   : 1)
                                   * mebibyte;
    const std::uint64_t stated = device.handle().getInfo<CL_DEVICE_GLOBAL_MEM_CACHE_SIZE>();
    return std::min({std::max(generous, 4 * stated), info.maxAllocation, info.globalMemory / 4}) / mebibyte * mebibyte;
}

} // namespace

CacheFlusher::CacheFlusher(const Device &device)
    : m_device(device)
    , m_bytes(bytesToRead(device))
    , m_buffer(device.context(), CL_MEM_READ_WRITE, m_bytes)
{
    const cl::Program program(device.context(), flushSource);
    program.build();
    m_kernel = cl::Kernel(program, "kernelpad_flush");
    m_kernel.setArg(0, m_buffer);
    device.queue().enqueueFillBuffer(m_buffer, cl_uint{1}, 0, m_bytes); // Untouched pages would all be one page.
}

void CacheFlusher::enqueue() const
{
    m_device.queue().enqueueNDRangeKernel(m_kernel, cl::NullRange, cl::NDRange(m_bytes / bytesPerItem));
}

} // namespace kernelpad
