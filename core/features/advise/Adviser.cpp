#include "core/engine/LaunchPreparer.h"
#include "core/features/advise/CodeFit.h"
#include "core/features/advise/Rules.h"
#include "core/features/advise/ScriptRules.h"
#include "core/features/advise/WorkSample.h"
#include "core/features/check/Simulation.h"
#include "core/features/measure/MeasureRequests.h"

#include <cmath>
#include <set>

namespace kernelpad {
namespace {

/// A kernel that reaches this share of a ceiling has too little to gain.
constexpr double nearLimit = 0.7;
/// In times of an empty kernel.
constexpr double tinyLaunch = 5;
constexpr double smallestGain = 1.1;
constexpr std::size_t mostItems = 5;

constexpr std::array rules{findScatteredAccesses, findCacheMisses,    findBankConflicts,  findContendedAtomics,
                           findRepeatedLoads,     findRepeatedStores, findNarrowAccesses, findInactiveLanes,
                           findManyBarriers,      findSlowArithmetic, findScalarCode,     findSmallLaunch,
                           findLowOccupancy,      findSpills};

class Adviser
{
public:
    explicit Adviser(const JobScope<AdviseRequest> &context)
        : m_context(context)
        , m_launch(context.request)
        , m_target(context.request.target)
        , m_profile(context.request.profile)
    {
        if (m_target.empty() && m_launch.device.type == DeviceType::Simulator) {
            m_target = "sm_90";
            m_advice.notes.emplace_back(
                i18n("the simulator's speed is no real device's, so this advice is for a target"));
        }
    }

    Advice advise()
    {
        const bool hasScript = m_launch.project.setup.script() != nullptr;
        if (hasScript && !m_target.empty())
            fail(Status::BadInput, "a host script must be measured, so it gets advice only on a real device");
        if (m_target.empty())
            measure();
        if (hasScript)
            chooseScriptsKernel();
        fetchCode();
        chooseModel();
        const Outcome outcome = attempt([&] { adviseOn(sample()); });
        throwIfStopped(m_context.job.stop);
        if (outcome.status == Status::BadInput || outcome.status == Status::BuildFailed)
            throw Error(outcome);
        if (!outcome.ok())
            adviseWithoutTrace(outcome);
        if (hasScript)
            addScriptsAdvice();
        rank();
        return std::move(m_advice);
    }

private:
    void measure()
    {
        m_profile = m_profile ? m_profile : resultOf(ProfileRequest{m_launch}, m_context);
        if (const Correctness check = m_profile->correctness(); check.isWrong())
            fail(Status::Mismatch, "there is no advice on the speed of a kernel that is wrong: {}", check.message);
        m_advice.hardware = m_launch.device.name;
        m_advice.measuredTime = m_kernelTime = m_profile->timing.time.median;
        m_advice.ceilings = resultOf(CeilingsRequest{m_launch}, m_context);
    }

    void chooseScriptsKernel()
    {
        const Command longest = longestKernelOf(*m_profile);
        if (longest.name.empty())
            fail(Status::BadInput, "the script launches no kernel");
        m_launch.project.setup.kernel = longest.name;
        m_kernelTime = double(longest.duration()) / double(longest.count);
        m_kernelShare = std::min(1.0, double(longest.duration()) / m_advice.measuredTime);
    }

    void fetchCode()
    {
        const Outcome outcome = attempt([&] {
            m_advice.code = resultOf(CompiledCodeRequest{m_launch, m_target}, m_context);
        });
        if (outcome.status != Status::Ok && outcome.status != Status::NoDevice && outcome.status != Status::Refused)
            throw Error(outcome);
        if (!outcome.ok())
            m_advice.notes.push_back(i18n("registers and spills are left out: {}", outcome.message));
        else
            m_advice.kernel = m_advice.code->kernel.name;
    }

    void chooseModel()
    {
        const bool isCold = BenchOptions::parse(m_launch.project.setup.bench).isCold;
        if (!m_target.empty()) {
            const GpuModel &gpu = GpuModel::named(m_target);
            m_advice.hardware = format("{} ({})", gpu.target, gpu.card);
            m_model = makeGpuTimeModel(gpu, ceilingsOf(gpu), isCold);
        } else if (m_launch.device.type == DeviceType::Cpu) {
            m_model = makeCpuTimeModel(m_launch.device, m_advice.ceilings.value_or(Ceilings()), isCold);
        } else {
            GpuModel gpu = GpuModel::of(m_launch.device, {});
            if (m_advice.code && m_advice.code->gpu)
                gpu = *m_advice.code->gpu;
            else if (m_profile->kernel.preferredMultiple == 64)
                gpu.lanes = 64;
            m_model = makeGpuTimeModel(gpu, m_advice.ceilings.value_or(Ceilings()), isCold);
        }
    }

    WorkSample sample() const
    {
        CheckOptions options{.isSample = true};
        options.model.lanes = m_model->gpu() ? m_model->gpu()->lanes : options.model.lanes;
        const CheckRequest request = CheckRequest::of(m_launch, options);
        const JobContext progress = m_context.job.progressOnly();
        const CheckScope scope{m_context.preparer, m_context.workers, request, progress};
        if (!m_launch.project.setup.script())
            return sampleWork(scope, nullptr);
        const InspectionPtr whole = checkScript(scope, CheckBudget::of(request));
        for (const ScriptCheck::Launch &launch : whole->script->launches) {
            if (launch.inspection->plan->kernel.name == m_launch.project.setup.kernel)
                return sampleWork(scope, launch.inspection->plan);
        }
        fail(Status::Refused, "the simulator did not reach a launch of {}", m_launch.project.setup.kernel);
    }

    /// Adds what the launch and the compiled code tell of the work.
    void complete(WorkSample &sample)
    {
        KernelWork &work = sample.work;
        if (m_advice.code)
            fitToCode(work, *m_advice.code, m_model->gpu() != nullptr);
        if (sample.plan->range.local.empty()) { // Drivers choose large groups.
            const double factor =
                std::clamp(work.items(), work.groupSize, std::max(256.0, work.groupSize)) / work.groupSize;
            work.groupSize *= factor;
            work.groups /= factor;
            for (KernelWork::Line &line : work.lines)
                line.longestShare /= factor;
        }
        const std::string &options = m_launch.project.setup.options;
        for (KernelWork::Line &line : work.lines) {
            if (m_model->gpu() && (contains(options, "fast-relaxed-math") || contains(options, "fast_math")))
                line[Operation::NativeFunction] +=
                    std::exchange(line[Operation::Function], 0) + std::exchange(line[Operation::LongFunction], 0);
        }
        if (sample.isBeginning)
            extend(sample);
    }

    /// Scales the beginning of the groups up to their whole length, if anything tells how long that is.
    void extend(WorkSample &sample)
    {
        KernelWork &work = sample.work;
        const double flops = sample.plan->work.flops;
        const double factor = flops > 0 && work.flops > 0 ? flops / work.flops : m_kernelTime / m_model->timeOf(work);
        work.scale(std::max(factor, 1.0));
        m_knowsTotals = flops > 0;
        m_advice.notes.emplace_back(
            i18n("the groups are too long for the simulator, so the advice rests on their beginning"));
    }

    void adviseOn(WorkSample sample)
    {
        m_advice.kernel = sample.launch.kernel;
        complete(sample);
        const KernelWork &work = sample.work;
        if (sample.hasFaults)
            m_advice.notes.emplace_back(i18n("the kernel has a fault, which Check shows; mend that first"));
        if (m_profile && !sample.isBeginning && !m_launch.project.setup.script())
            m_advice.work = counted(m_profile->work, sample);
        noteTransfers();

        m_advice.modelTime = m_model->timeOf(work);
        const double time = m_kernelTime > 0 ? m_kernelTime : m_advice.modelTime;
        const double forMemory = m_model->memoryTimeOf(work);
        const double forArithmetic = m_model->arithmeticTimeOf(work);
        if (m_knowsTotals) {
            m_advice.share = {std::max(forMemory, forArithmetic) / time, forMemory >= forArithmetic};
            m_advice.isNearLimit = m_advice.share->fraction >= nearLimit;
        }
        if (m_advice.isNearLimit)
            return;

        const bool isTiny = !m_launch.project.setup.script() && m_knowsTotals
                            && std::max(time, m_advice.modelTime) < tinyLaunch * m_model->emptyTime();
        if (isTiny)
            adviseOnLargerProblem(sample);
        else
            applyRules(work, sample.launch, time);
        if (m_advice.items.empty() && !m_launch.project.setup.script())
            adviseOnTinyLaunch(work.groups, m_model->groupsToFill(work), sample.launch.sourceOf(work.firstLine()),
                               time);
    }

    double leastTimeOf(const KernelWork &work) const
    {
        return std::max(m_model->memoryTimeOf(work), m_model->arithmeticTimeOf(work));
    }

    void applyRules(const KernelWork &work, const TracedLaunch &launch, double time)
    {
        const Evidence evidence{work, launch, *m_model, double(m_launch.device.vectorWidth)};
        for (const auto rule : rules) {
            std::optional<Proposal> proposal = rule(evidence);
            if (!proposal)
                continue;
            const double gain = std::min(m_model->timeOf(work) / m_model->timeOf(proposal->changed),
                                         time / (m_model->emptyTime() + leastTimeOf(work)));
            m_advice.items.push_back({proposal->rule, launch.sourceOf(proposal->line), proposal->message, proposal->fix,
                                      proposal->example, 1 / (1 - m_kernelShare + m_kernelShare / gain)});
        }
        rank();
    }

    /// A pasted kernel starts with a small problem, whose time would hide every fault.
    void adviseOnLargerProblem(const WorkSample &sample)
    {
        constexpr double largeProblem = 1 << 24;
        KernelWork larger = sample.work;
        const double factor = std::ceil(largeProblem / larger.items());
        larger.addGroups(factor);
        if (const double time = m_model->timeOf(larger); leastTimeOf(larger) < nearLimit * time)
            applyRules(larger, sample.launch, time);
        if (!m_advice.items.empty())
            m_advice.notes.push_back(
                i18n("this problem is too small to show any gain, so the advice and its figures are for one with {} "
                     "times as many groups. Make the problem larger before you profile again",
                     formatCount(std::llround(factor))));
    }

    static Workload counted(Workload work, const WorkSample &sample)
    {
        if (work.flops <= 0)
            std::tie(work.flops, work.isCounted) = std::pair(sample.work.flops, true);
        if (work.isEstimate)
            std::tie(work.bytes, work.areBytesCounted) = std::pair(sample.globalBytes, true);
        return work;
    }

    /// No change to the kernel helps a problem that is too small. The gain is then in the time for each element.
    void adviseOnTinyLaunch(double groups, double groupsToFill, const SourceLine &where, double time)
    {
        const double gain =
            std::max(groupsToFill / groups, m_model->emptyTime() / std::max(time - m_model->emptyTime(), time / 10));
        if (gain >= 2)
            m_advice.items.push_back(
                {Rule::SmallLaunch, where,
                 i18n("the launch has only {}, so its time goes into starting and waiting, not into work",
                      formatCount(std::llround(groups), "group")),
                 i18n("measure a larger problem, or put many small ones into one launch. The gain is in the time for "
                      "each element"),
                 "triad_2_coalesced", std::min(gain, 100.0)});
    }

    void noteTransfers()
    {
        double moving = 0;
        for (const Command &command : m_profile ? m_profile->steadyRun : Timeline())
            moving += command.kind == Command::Kind::Upload || command.kind == Command::Kind::Download
                          ? double(command.duration())
                          : 0;
        if (m_model->gpu() && moving > 2 * m_advice.measuredTime)
            m_advice.notes.push_back(
                i18n("copying the buffers to the device and back takes {}, so a program gains little from a "
                     "faster kernel unless it keeps its data on the device",
                     formatDuration(moving)));
    }

    void adviseWithoutTrace(const Outcome &cause)
    {
        if (!m_advice.code && !m_profile)
            throw Error(cause);
        m_advice.notes.push_back(i18n("most rules need the simulator, and were not tried: {}", cause.message));
        m_advice.isUntraced = true;
        if (m_profile && m_advice.ceilings && (m_profile->work.flops > 0 || m_profile->work.movedBytes() > 0)) {
            // Tensor cores are far faster than the ceiling that was measured.
            const bool hasNone =
                m_advice.code && !m_advice.code->listing.empty()
                && std::ranges::count(m_advice.code->listing, InstructionKind::Tensor, &CodeLine::kind) == 0;
            if (const auto share = m_advice.ceilings->shareOf(m_profile->work, m_kernelTime);
                share.isMemoryBound || hasNone) {
                m_advice.share = share;
                m_advice.isNearLimit = share.fraction >= nearLimit;
            }
        }
        if (const auto occupancy = m_advice.code ? m_advice.code->occupancyFor(m_advice.code->groupSize) : std::nullopt)
            m_advice.notes.push_back(i18n("the occupancy is {}", occupancy->text()));
        if (const std::uint64_t spilled = m_advice.code ? m_advice.code->resources.spillStores.value_or(0) : 0)
            m_advice.notes.push_back(
                i18n("the compiler spills {} of each work-item's variables to memory", formatBytes(double(spilled))));
    }

    void addScriptsAdvice()
    {
        std::ranges::move(adviceForScript(*m_profile), std::back_inserter(m_advice.items));
        m_advice.notes.push_back(
            i18n("of the script's kernels, {} takes the most time, and is the one that was examined",
                 m_launch.project.setup.kernel));
        m_advice.kernel = m_profile->kernel.name;
        m_advice.share.reset();
        m_advice.isNearLimit = m_advice.isNearLimit && m_kernelShare >= nearLimit;
    }

    /// Keeps the largest gain of each rule.
    void rank()
    {
        std::vector<AdviceItem> &items = m_advice.items;
        std::ranges::stable_sort(items, std::greater(), &AdviceItem::speedup);
        std::set<Rule> seen;
        std::erase_if(items, [&](const AdviceItem &item) {
            return !(item.speedup >= smallestGain) || !seen.insert(item.rule).second;
        });
        items.resize(std::min(items.size(), mostItems));
    }

    const JobScope<AdviseRequest> &m_context;
    LaunchRequest m_launch;
    std::string m_target;
    ProfilePtr m_profile;
    std::unique_ptr<TimeModel> m_model;
    double m_kernelTime = 0;  ///< The measured time of one launch; 0 for a target.
    double m_kernelShare = 1; ///< The kernel's share of a script's time.
    bool m_knowsTotals = true;
    Advice m_advice;
};

} // namespace

void execute(const JobScope<AdviseRequest> &context)
{
    context.job.publish(std::make_shared<const Advice>(Adviser(context).advise()));
}

} // namespace kernelpad
