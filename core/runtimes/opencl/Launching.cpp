#include "core/runtimes/opencl/Launching.h"

#include "core/model/Buffer.h"

namespace kernelpad {
namespace {

cl::NDRange toNdRange(const std::vector<std::uint64_t> &sizes)
{
    switch (sizes.size()) {
    case 0: return cl::NullRange;
    case 1: return {sizes[0]};
    case 2: return {sizes[0], sizes[1]};
    default: return {sizes[0], sizes[1], sizes[2]};
    }
}

} // namespace

void enqueueRange(const Device &device, const cl::CommandQueue &queue, const cl::Kernel &kernel, const Range &range,
                  cl::Event *event)
{
    try {
        queue.enqueueNDRangeKernel(kernel, toNdRange(range.offset), toNdRange(range.global), toNdRange(range.local),
                                   nullptr, event);
    } catch (const cl::Error &error) {
        // Where a driver understates its limit, only the launch shows whether a larger group fits.
        const std::size_t stated = kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device.handle());
        if (productOf(range.local) <= stated)
            throw;
        fail(Status::Refused,
             "local {} is more than this kernel has registers for: use groups of at most {} work-items. {}",
             formatShape(range.local), stated, toError(error).what());
    }
}

} // namespace kernelpad
