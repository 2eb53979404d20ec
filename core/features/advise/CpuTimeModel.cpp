#include "core/features/advise/TimeModel.h"

#include <cmath>

namespace kernelpad {
namespace {

// The figures were measured with PoCL 3.1 on a processor with AVX2, with the kernels in benchmarks/advice. All are in
// nanoseconds.

/// For one instruction, which may take a whole vector, by Operation. A barrier's is for one work-item.
constexpr std::array<double, operationKinds> timeOfOperation{0.06, 0.6, 0.6, 0.5, 2, 2.5, 6, 7, 14, 150, 0.7, 0.15};
constexpr double accessTime = 0.2;
constexpr double cachedJump = 2.5;
constexpr double uncachedJump = 8;
constexpr double groupStart = 9;
constexpr double atomicUpdate = 2.5;
constexpr double contendedUpdate = 15;
constexpr double sharedCacheBytes = 16 << 20;

/// A core runs a group at a time, and the group's work-items in a loop.
class CpuTimeModel : public TimeModel
{
public:
    CpuTimeModel(const DeviceInfo &device, const Ceilings &ceilings, bool isCold)
        : TimeModel(ceilings)
        , m_cores(std::max(device.computeUnits, 1U))
        , m_isCold(isCold)
    {}

    const GpuModel *gpu() const override { return nullptr; }
    double emptyTime() const override { return 10000; }
    double groupsToFill(const KernelWork &) const override { return m_cores; }

    double timeOf(const KernelWork &work) const override
    {
        const double busyCores = work.groups / std::ceil(work.groups / m_cores);
        double time = work.groups * groupStart;
        for (const KernelWork::Line &line : work.lines) {
            for (std::size_t kind = 0; kind < operationKinds; ++kind)
                time += line.operations.at(kind) * timeOfOperation.at(kind)
                        / (kind == std::size_t(Operation::Barrier) ? 1 : line.vectorWidth);
        }
        for (const KernelWork::Access &access : work.accesses) {
            const double width = std::max(1.0, work.lines[access.line].vectorWidth * 4 / std::max(access.size, 4.0));
            const bool isContended = !access.isLocal && busyCores > 1 && access.span < 1 << 16;
            time += access.accesses
                    * (access.use != Use::Atomic ? accessTime / width
                       : isContended             ? contendedUpdate
                                                 : atomicUpdate);
            time += access.jumps * (fitsInCache(work) ? cachedJump : uncachedJump);
        }
        return emptyTime() + std::hypot(time / busyCores, memoryTimeOf(work) * std::sqrt(m_cores / busyCores));
    }

private:
    bool fitsInCache(const KernelWork &work) const override { return !m_isCold && work.footprint < sharedCacheBytes; }

    double m_cores;
    bool m_isCold;
};

} // namespace

std::unique_ptr<TimeModel> makeCpuTimeModel(const DeviceInfo &device, const Ceilings &ceilings, bool isCold)
{
    return std::make_unique<CpuTimeModel>(device, ceilings, isCold);
}

} // namespace kernelpad
