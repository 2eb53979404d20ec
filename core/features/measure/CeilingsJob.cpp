#include "core/engine/Pacing.h"
#include "core/features/measure/MeasureRequests.h"
#include "core/features/measure/TimedLaunch.h"

#include <bit>

namespace kernelpad {
namespace {

using namespace std::chrono_literals;

/// Each reads `in` once, `count` vectors for a work-item: a group's share in one piece, or in pieces that lie far
/// apart. No sum is ever negative.
constexpr auto memorySource = R"(
#define READER(name, count, first, step) \
    kernel void name(global const float *in, global float *sink) { \
        global const T *from = (global const T *)in + first; \
        T sum = 0; \
        _Pragma("unroll") for (int k = 0; k < count; ++k) sum += from[k * step]; \
        if (any(sum < 0)) *(global T *)sink = sum; \
    }
READER(few, 2, get_group_id(0) * get_local_size(0) * 2 + get_local_id(0), get_local_size(0))
READER(near, 8, get_group_id(0) * get_local_size(0) * 8 + get_local_id(0), get_local_size(0))
READER(far, 8, get_global_id(0), get_global_size(0))

kernel void copy(global const float *in, global float *out) {
    ((global T *)out)[get_global_id(0)] = ((global const T *)in)[get_global_id(0)];
}
)";

/// Twelve independent chains hide an operation's latency, and still fit into sixteen vector registers.
constexpr auto arithmeticSource = R"(
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#define CHAINS(DO) DO(0) DO(1) DO(2) DO(3) DO(4) DO(5) DO(6) DO(7) DO(8) DO(9) DO(10) DO(11)
#define START(k) T x##k = ((global const T *)in)[k] + (T)get_global_id(0);
#define STEP(k) x##k = x##k * a + b;
#define ADD(k) + x##k
#define FOUR(steps) steps steps steps steps
kernel void chains(global const S *in, global S *sink, int rounds) {
    const T a = in[0], b = in[1];
    CHAINS(START)
    for (int round = 0; round < rounds; ++round) {
        FOUR(FOUR(CHAINS(STEP)))
    }
    const T sum = CHAINS(ADD);
    if (IS_NEGATIVE) *(global T *)sink = sum;
}
)";

/// Few enough for llvmpipe, which silently ends a loop after 65,535 rounds.
constexpr int rounds = 128;
constexpr double operationsPerLane = 2.0 * 12 * 16 * rounds;

class CeilingsMeter
{
public:
    explicit CeilingsMeter(const JobScope<CeilingsRequest> &context)
        : m_context(context)
        , m_device(context.request.device)
        , m_isCpu(m_device.type == DeviceType::Cpu)
        , m_group(std::bit_floor(std::min<std::uint64_t>(m_isCpu ? 64 : 256, m_device.maxGroupSize)))
        , m_preparer(context.preparer.workerCommand())
    {}

    Ceilings measure()
    {
        const auto quiet = m_context.workers.quiet();
        Ceilings ceilings;
        m_context.job.report(WorkProgress{i18n("measuring the memory's bandwidth"), 0});
        for (const char *kernel : {m_isCpu ? "far" : "few", "near", "copy"})
            ceilings.bandwidth = std::max(ceilings.bandwidth, bandwidthOf(kernel));
        m_context.job.report(WorkProgress{i18n("measuring the arithmetic"), 0.5});
        for (const int width : m_isCpu ? std::array{8, 16} : std::array{1, 2}) {
            ceilings.singleFlops = std::max(ceilings.singleFlops, flopsOf("float", width));
            if (m_device.has("cl_khr_fp64"))
                ceilings.doubleFlops = std::max(ceilings.doubleFlops, flopsOf("double", m_isCpu ? width / 2 : width));
        }
        return ceilings;
    }

private:
    /// A ceiling is what the device can do, so this is the time of its fastest tenth of launches.
    double secondsOf(const char *source, Setup setup, std::uint64_t items, std::chrono::nanoseconds duration)
    {
        setup.setLaunch({std::to_string(items), std::to_string(m_group)});
        setup.arguments["sink"] = {"[16]"};
        const Project project{.sourcePath = "ceilings.cl", .source = {source}, .setup = std::move(setup)};
        TimedLaunch timed(m_preparer, m_context.workers, {project, m_device}, m_context.job);
        timed.prepare();
        timed.sample(duration);
        std::vector<double> times = timed.times();
        std::ranges::sort(times);
        return std::max(times[times.size() / 10], 1.0) / 1e9;
    }

    double bandwidthOf(const std::string &kernel)
    {
        // Far more than any cache holds.
        const std::uint64_t bytes =
            std::bit_floor(std::min({std::uint64_t{m_isCpu ? 512U : 2048U} << 20, m_device.maxAllocation,
                                     m_device.globalMemory / 8, availableMemory() / 8}));
        const std::uint64_t width = m_isCpu ? 16 : 4;
        const std::uint64_t floats = bytes / sizeof(float);
        Setup setup{.kernel = kernel};
        setup.defines["T"] = format("float{}", width);
        setup.arguments["in"] = {format("[{}] i", floats)};
        setup.arguments["out"] = {format("[{}] noinit", floats / 2)};
        return double(bytes)
               / secondsOf(memorySource, setup, floats / width / (isOneOf(kernel, "few copy") ? 2 : 8), 300ms);
    }

    double flopsOf(const std::string &type, int width)
    {
        Setup setup;
        setup.defines["S"] = type;
        setup.defines["T"] = width == 1 ? type : format("{}{}", type, width);
        setup.defines["IS_NEGATIVE"] = width == 1 ? "sum < 0" : "any(sum < 0)";
        setup.arguments["in"] = {"[256] 0.5 + i / 1024.0"};
        setup.arguments["rounds"] = {std::to_string(rounds)};

        // A first small launch tells how many groups fill some milliseconds.
        const std::uint64_t few = m_group * std::max(m_device.computeUnits, 1U) * 8;
        const double factor = std::clamp(0.01 / secondsOf(arithmeticSource, setup, few, 10ms), 1.0, 4096.0);
        const std::uint64_t items = few * static_cast<std::uint64_t>(factor);
        return double(items) * width * operationsPerLane / secondsOf(arithmeticSource, setup, items, 300ms);
    }

    const JobScope<CeilingsRequest> &m_context;
    const DeviceInfo &m_device;
    bool m_isCpu;
    std::uint64_t m_group;
    LaunchPreparer m_preparer; ///< Its own, so that the project's inputs stay in their cache and these do not.
};

} // namespace

void execute(const JobScope<CeilingsRequest> &context)
{
    const DeviceInfo &device = context.request.device;
    if (device.type == DeviceType::Simulator)
        fail(Status::Refused, "the simulator's speed does not reflect a real device, so it has no roofline");
    if (const auto known = context.request.isFresh ? std::nullopt : Ceilings::recall(device)) {
        context.job.publish(*known);
        return;
    }
    const Ceilings ceilings = within(i18n("measuring the ceilings"), [&] { return CeilingsMeter(context).measure(); });
    context.job.publish(ceilings);
    if (const Outcome outcome = attempt([&] { ceilings.remember(device); }); !outcome.ok())
        context.job.report(JobNotes{{i18n("the ceilings cannot be remembered: ") + outcome.message}});
}

} // namespace kernelpad
