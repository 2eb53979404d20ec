#include "core/features/advise/Rules.h"

#include <cmath>

namespace kernelpad {
namespace {

using WorkLine = KernelWork::Line;

std::string formatAverage(double count)
{
    return count < 10 ? format("{:.2g}", count) : formatCount(std::llround(count));
}

double inactiveStepsOf(const WorkLine &line)
{
    return line.activeShare < 0.8 ? line.steps / line.activeShare - line.steps : 0;
}

/// The line for which `change` alone would save the most time. There must be one that `applies`.
std::size_t costliestLine(const Evidence &evidence, const std::function<bool(const WorkLine &)> &applies,
                          const std::function<void(WorkLine &)> &change)
{
    KernelWork changed = evidence.work;
    std::pair best{std::numeric_limits<double>::infinity(), std::size_t{0}};
    for (std::size_t index = 0; index < changed.lines.size(); ++index) {
        if (!applies(changed.lines[index]))
            continue;
        change(changed.lines[index]);
        best = std::min(best, {evidence.model.timeOf(changed), index});
        changed.lines[index] = evidence.work.lines[index];
    }
    return best.second;
}

/// Moves a line's operations of one kind to another, which takes `each` operations for one of them.
void replace(WorkLine &line, Operation from, Operation to, double each = 1)
{
    line[to] += each * std::exchange(line[from], 0);
}

struct SlowOperation
{
    Operation kind;
    std::string what;
    std::string fix;
};

std::vector<SlowOperation> slowOperations(const Evidence &evidence)
{
    const std::string native = evidence.launch.isCuda ? i18n("intrinsics such as __expf and __sinf")
                                                      : i18n("functions such as native_exp and native_sin");
    const std::string reuse = i18n("compute each value once and keep it, outside the loop where you can");
    const std::string approximate = evidence.isGpu()
                                        ? i18n("{}. If less precision will do, use {}", reuse, native)
                                        : i18n("{}, and call the function on vectors such as float8", reuse);
    return {
        {Operation::DoubleConversion, i18n("conversions between float and double, as a constant such as 0.5 causes"),
         i18n("write constants as floats, such as 0.5f, so that the arithmetic stays in single precision")},
        {Operation::Power, i18n("calls of pow or a similar function"),
         i18n("multiply for a small whole power, as in x * x, and use sqrt for a power of 0.5")},
        {Operation::LongFunction, i18n("calls of a function such as sin or log"), approximate},
        {Operation::Function, i18n("calls of a function such as exp or sqrt"), approximate},
        {Operation::IntegerDivision, i18n("divisions of integers by a variable"),
         i18n("make the divisor a constant with a define, or launch in two dimensions so that no index is divided")},
        {Operation::Division, i18n("divisions"), i18n("compute 1 / x once, and multiply by it")}};
}

void speedUp(WorkLine &line, Operation kind, bool isGpu)
{
    if (kind == Operation::DoubleConversion) {
        line[kind] = 0;
        replace(line, Operation::DoubleArithmetic, Operation::Arithmetic);
    } else if (kind != Operation::Function && kind != Operation::LongFunction) {
        replace(line, kind, Operation::Arithmetic, kind == Operation::Division ? 0.5 : 2);
    } else if (isGpu) {
        replace(line, kind, Operation::NativeFunction);
    } else {
        line[kind] /= 2;
    }
}

} // namespace

std::optional<Proposal> findInactiveLanes(const Evidence &evidence)
{
    const WorkLine *worst = evidence.isGpu() ? heaviestOf(evidence.work.lines, inactiveStepsOf) : nullptr;
    if (!worst)
        return {};
    const double lanes = evidence.launch.model.lanes;
    const double subGroups = std::ceil(evidence.work.groupSize / lanes);
    KernelWork changed = evidence.work;
    double inactive = 0;
    double idle = 0;
    for (std::size_t index = 0; index < changed.lines.size(); ++index) {
        WorkLine &line = changed.lines[index];
        if (inactiveStepsOf(line) == 0)
            continue;
        inactive += inactiveStepsOf(line);
        idle += inactiveStepsOf(line) * line.idleShare;
        for (KernelWork::Access &access : changed.accesses) {
            if (access.line != index)
                continue;
            access.requests *= line.activeShare;
            access.newRequests = std::min(access.requests, access.newSectors);
            access.least = std::min(
                access.least, std::max(access.requests, access.accesses * access.size / (access.isLocal ? 128 : 32)));
            access.used = std::min(access.used, std::max(access.least, access.newSectors));
            access.cacheLines = std::min(access.cacheLines, std::max(access.requests, access.used / 4));
        }
        line.activeShare = 1;
        line.longestShare = 1 / subGroups;
    }
    const std::string message = i18n("on average, only {:.3g} of the {:.0f} lanes of a sub-group run this line",
                                     worst->activeShare * lanes, lanes);
    if (evidence.work.groupSize < 0.8 * lanes * subGroups) {
        changed.groupSize = 256;
        changed.groups = std::max(1.0, evidence.work.items() / changed.groupSize);
        for (WorkLine &line : changed.lines)
            line.longestShare = lanes / changed.groupSize;
        return Proposal{Rule::IdleLanes,
                        worst->number,
                        i18n("{}, since a group has only {}", message,
                             formatCount(std::llround(evidence.work.groupSize), "work-item")),
                        i18n("make the group size a multiple of {:.0f}, such as 256", lanes),
                        "triad_2_coalesced",
                        std::move(changed)};
    }
    if (idle > 0.75 * inactive)
        return Proposal{
            Rule::IdleLanes,
            worst->number,
            i18n("{}, while the others have nothing to do", message),
            i18n("share this work among all of the group's work-items, and combine their results in a tree"),
            "reduction_2_tree",
            std::move(changed)};
    return Proposal{
        Rule::Divergence,
        worst->number,
        i18n("{}. Neighbouring work-items go different ways, and the GPU runs each way in turn", message),
        i18n("give the work out so that {:.0f} neighbours go the same way and loop equally long. For example, "
             "test 'id < n' in place of 'id % 2 == 0'",
             lanes),
        "reduction_2_tree",
        std::move(changed)};
}

std::optional<Proposal> findManyBarriers(const Evidence &evidence)
{
    const KernelWork &work = evidence.work;
    const double barriers = work.total(Operation::Barrier) / work.items();
    const double loads = work.globalAccessesOfItem(Use::Read);
    const double arithmetic =
        (work.total(Operation::Arithmetic) + work.total(Operation::DoubleArithmetic)) / work.items();
    const WorkLine *worst = heaviestOf(work.lines, [](const WorkLine &line) { return line[Operation::Barrier]; });
    if (!worst || barriers < 2.5 || arithmetic > 6 * barriers)
        return {};
    // What is left of the tree or the scan shrinks with the barriers, while global memory moves as much as before.
    const double saving = evidence.isGpu() ? 8 : 16;
    KernelWork changed = work;
    for (std::size_t index = 0; index < changed.lines.size(); ++index) {
        const auto isGlobalHere = [&](const KernelWork::Access &access) {
            return access.line == index && !access.isLocal;
        };
        if (std::ranges::none_of(work.accesses, isGlobalHere)) {
            changed.scaleLine(index, 1 / saving);
            continue;
        }
        changed.lines[index][Operation::Barrier] /= saving;
        for (KernelWork::Access &access : changed.accesses)
            access.repeat(access.line == index && access.isLocal ? 1 / saving : 1);
    }
    evidence.coarsen(changed, loads < 4 ? saving : 1);
    return Proposal{
        Rule::Barriers,
        worst->number,
        i18n("each work-item passes {:.0f} barriers, and loads from global memory only {}{}", barriers,
             loads == 1 ? i18n("once") : i18n("{} times", formatAverage(loads)),
             evidence.isGpu() ? "" : i18n(". At each barrier, a CPU must put every work-item's variables away")),
        evidence.isGpu() ? i18n("let each work-item first work through many elements alone, so that one round "
                                "of barriers serves far more data")
                         : i18n("let each work-item work through many elements alone, in much smaller groups"),
        "reduction_3_loop",
        std::move(changed)};
}

std::optional<Proposal> findSlowArithmetic(const Evidence &evidence)
{
    const KernelWork &work = evidence.work;
    KernelWork changed = work;
    std::optional<SlowOperation> worst;
    double shortest = std::numeric_limits<double>::infinity();
    for (const SlowOperation &slow : slowOperations(evidence)) {
        if (work.total(slow.kind) == 0 || (slow.kind == Operation::DoubleConversion && work.computesDoubles))
            continue;
        KernelWork alone = work;
        for (KernelWork *each : {&alone, &changed}) {
            for (WorkLine &line : each->lines) {
                if (line[slow.kind] > 0)
                    speedUp(line, slow.kind, evidence.isGpu());
            }
        }
        if (const double time = evidence.model.timeOf(alone); time < shortest)
            std::tie(shortest, worst) = std::pair(time, slow);
    }
    if (!worst)
        return {};
    const Operation kind = worst->kind;
    const std::size_t line = costliestLine(
        evidence, [&](const WorkLine &each) { return each[kind] > 0; },
        [&](WorkLine &each) { speedUp(each, kind, evidence.isGpu()); });
    return Proposal{Rule::SlowMath,
                    work.lines[line].number,
                    i18n("the kernel makes {} {}, which is {} for each work-item",
                         formatCount(std::llround(work.total(kind))), worst->what,
                         formatAverage(work.total(kind) / work.items())),
                    worst->fix,
                    "softmax_3_registers",
                    std::move(changed)};
}

std::optional<Proposal> findScalarCode(const Evidence &evidence)
{
    const auto isScalar = [&](const WorkLine &line) {
        const double arithmetic = line[Operation::Arithmetic] + line[Operation::DoubleArithmetic]
                                  + line[Operation::Division] + line[Operation::Function]
                                  + line[Operation::LongFunction];
        return line.vectorWidth < 2 && arithmetic > 0.5 * evidence.work.items();
    };
    if (evidence.isGpu() || evidence.vectorWidth < 2 || std::ranges::none_of(evidence.work.lines, isScalar))
        return {};
    const double width = evidence.vectorWidth / (evidence.work.computesDoubles ? 2 : 1);
    const auto widen = [&](WorkLine &line) { line.vectorWidth = std::max(line.vectorWidth, width); };
    KernelWork changed = evidence.work;
    std::ranges::for_each(changed.lines, widen);
    return Proposal{
        Rule::Unvectorised,
        evidence.work.lines[costliestLine(evidence, isScalar, widen)].number,
        i18n("the machine code of this line works on one value at a time, though this CPU takes {:.0f} at once", width),
        evidence.launch.isCuda
            ? i18n("a CPU's compiler joins neighbouring work-items only in code without loops or calls, so "
                   "move what you can out of them")
            : i18n("let each work-item compute on vectors such as {}{:.0f}, which vload{:.0f} reads",
                   evidence.work.computesDoubles ? "double" : "float", width, width),
        "reduction_4_vectors",
        std::move(changed)};
}

} // namespace kernelpad
