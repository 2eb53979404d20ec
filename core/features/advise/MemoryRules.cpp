#include "core/features/advise/Rules.h"

#include <cmath>

namespace kernelpad {
namespace {

using MemoryAccess = KernelWork::Access;

/// How many times a group reads each byte of the object, on average.
double reuseOf(const Evidence &evidence, const MemoryAccess &access)
{
    double read = 0;
    double brought = 0;
    for (const MemoryAccess &other : evidence.work.accesses) {
        if (other.object != access.object)
            continue;
        read += other.use == Use::Read ? other.accesses * other.size : 0;
        if (other.isLocal)
            brought += other.use == Use::Write ? other.accesses * other.size : 0;
        else
            brought += other.use == Use::Read ? other.newSectors * evidence.launch.model.sectorBytes : 0;
    }
    return brought > 0 ? read / brought : 0;
}

} // namespace

std::optional<Proposal> findScatteredAccesses(const Evidence &evidence)
{
    const auto weightOf = [](const MemoryAccess &access) {
        return access.isLocal ? 0 : access.waste() * (access.use == Use::Write ? 3 : 1);
    };
    const MemoryAccess *worst = evidence.isGpu() ? heaviestOf(evidence.work.accesses, weightOf) : nullptr;
    if (!worst)
        return {};
    KernelWork changed = evidence.work;
    changed.coalesce();
    const bool hasGoodOnes = std::ranges::any_of(evidence.work.accesses, [&](const MemoryAccess &access) {
        return !access.isLocal && access.waste() == 0 && 2 * access.accesses > worst->accesses && !access.isUniform;
    });
    // A row that a whole group shares also gives the GPU more to do at once.
    const bool walksRows = !hasGoodOnes && worst->accesses >= evidence.work.groupSize * evidence.work.items();
    if (walksRows)
        changed.groups = std::clamp(evidence.model.groupsToFill(changed), changed.groups, evidence.work.items());
    return Proposal{
        Rule::Uncoalesced,
        evidence.lineOf(*worst),
        i18n("neighbouring work-items access '{}' far apart, so a {} touches {:.3g} sectors of memory where {:.3g} "
             "would do",
             evidence.nameOf(*worst), evidence.subGroup(), worst->used / worst->requests,
             worst->least / worst->requests),
        hasGoodOnes
            ? i18n("other accesses already run along rows, so pass the data through a tile in local memory, and "
                   "both read and write global memory along rows")
            : i18n("let neighbours in dimension 0 take neighbouring elements: swap the ids, let a loop step by "
                   "the number of work-items, or have a whole group share each row"),
        hasGoodOnes ? "transpose_2_tiled"
        : walksRows ? "softmax_2_groups"
                    : "triad_2_coalesced",
        std::move(changed)};
}

std::optional<Proposal> findCacheMisses(const Evidence &evidence)
{
    const auto weightOf = [](const MemoryAccess &access) {
        return access.use != Use::Atomic && 8 * access.jumps > access.accesses ? access.jumps : 0;
    };
    const MemoryAccess *worst = evidence.isGpu() ? nullptr : heaviestOf(evidence.work.accesses, weightOf);
    if (!worst)
        return {};
    KernelWork changed = evidence.work;
    for (MemoryAccess &access : changed.accesses) {
        if (weightOf(access) == 0)
            continue;
        access.jumps /= 32;
        if (access.use == Use::Write) // The compiler can make vectors of stores along a row.
            changed.lines[access.line].vectorWidth = evidence.vectorWidth;
    }
    return Proposal{
        Rule::Uncoalesced,
        evidence.lineOf(*worst),
        i18n("{:.0f} % of the accesses to '{}' jump to a line of memory that is not in the cache, and use only "
             "a part of it",
             100 * worst->jumps / worst->accesses, evidence.nameOf(*worst)),
        i18n("a CPU runs a group's work-items in turn, so let each one walk along a row, or work on square "
             "tiles that fit in the cache"),
        "transpose_2_tiled",
        std::move(changed)};
}

std::optional<Proposal> findBankConflicts(const Evidence &evidence)
{
    const auto weightOf = [](const MemoryAccess &access) { return access.isLocal ? access.waste() : 0; };
    const MemoryAccess *worst = evidence.isGpu() ? heaviestOf(evidence.work.accesses, weightOf) : nullptr;
    if (!worst)
        return {};
    KernelWork changed = evidence.work;
    for (MemoryAccess &access : changed.accesses)
        access.used -= weightOf(access);
    return Proposal{
        Rule::BankConflicts,
        evidence.lineOf(*worst),
        i18n("{:.3g} work-items at a time want different words from one bank of '{}', and are served in turn",
             worst->used / worst->least, evidence.nameOf(*worst)),
        i18n("add one unused element to each row of '{}', or let neighbours use neighbouring elements",
             evidence.nameOf(*worst)),
        "transpose_3_padded",
        std::move(changed)};
}

std::optional<Proposal> findContendedAtomics(const Evidence &evidence)
{
    const double groups = evidence.work.groups;
    const auto placesOf = [&](const MemoryAccess &access) {
        return access.isLocal ? access.accesses * access.least / access.used : access.span / access.size;
    };
    const auto weightOf = [&](const MemoryAccess &access) {
        return access.use == Use::Atomic && access.accesses > 4 * placesOf(access)
                   ? access.accesses * (access.isLocal ? 0.01 : 1)
                   : 0;
    };
    const MemoryAccess *worst = heaviestOf(evidence.work.accesses, weightOf);
    if (!worst)
        return {};
    KernelWork changed = evidence.work;
    evidence.coarsen(changed, 32);
    std::vector<MemoryAccess> inLocalMemory;
    for (MemoryAccess &access : changed.accesses) {
        if (weightOf(access) == 0)
            continue;
        if (!access.isLocal && placesOf(access) > 4)
            inLocalMemory.push_back({access.line, access.object, Use::Atomic, true, false, false, access.size,
                                     access.accesses, access.requests, 2 * access.requests, access.requests});
        access.repeat(access.isLocal ? 1.0 / 16 : std::min(1.0, changed.groups * placesOf(access) / access.accesses));
    }
    changed.accesses.insert(changed.accesses.end(), inLocalMemory.begin(), inLocalMemory.end());
    const bool isSum = worst->isLocal || placesOf(*worst) <= 4;
    return Proposal{
        Rule::AtomicContention,
        evidence.lineOf(*worst),
        worst->isLocal
            ? i18n("each group makes {:.0f} atomic updates of '{}', and those of one place wait for each other",
                   worst->accesses / groups, evidence.nameOf(*worst))
            : i18n("{} atomic updates go to only {} of '{}', and wait for each other",
                   formatCount(std::llround(worst->accesses)), formatCount(std::llround(placesOf(*worst)), "element"),
                   evidence.nameOf(*worst)),
        isSum
            ? i18n("let each work-item combine many values in a variable, combine those within the group, and make one "
                   "atomic update for the whole group")
            : i18n(
                "give each group its own copy in local memory, let each work-item take many values, and add the copy "
                "to global memory once"),
        isSum ? "reduction_3_loop" : "histogram",
        std::move(changed)};
}

std::optional<Proposal> findRepeatedLoads(const Evidence &evidence)
{
    // A load that feeds many operations costs little, however often it is repeated.
    const auto weightOf = [&](const MemoryAccess &access) {
        return access.use == Use::Read && access.accesses > 2 * evidence.work.items() && reuseOf(evidence, access) >= 3
                   ? access.accesses
                   : 0;
    };
    const bool hasRepeats = std::ranges::any_of(evidence.work.accesses, weightOf);
    if (!hasRepeats)
        return {};
    const MemoryAccess *worst = heaviestOf(evidence.work.accesses, [&](const MemoryAccess &access) {
        return weightOf(access) * (access.isLocal ? 1 : 2);
    });
    KernelWork changed = evidence.work;
    const double reuse = reuseOf(evidence, *worst);
    // Several results for each work-item leave fewer groups, which a small problem cannot spare.
    const double room = std::max(1.5, evidence.work.groups / evidence.model.groupsToFill(evidence.work));
    const double saving = std::min({reuse, room, reuse >= 16 ? 5.0 : 2.5});
    for (MemoryAccess &access : changed.accesses) {
        const bool sharesLine = access.use == Use::Read && access.line == worst->line;
        // Scattered accesses are another rule's, so what they waste stays.
        if ((weightOf(access) == 0 && !sharesLine) || access.waste() > 0)
            continue;
        // A group that has more results also shares more of what it fetches.
        const double fetched = std::clamp(
            access.span / evidence.launch.model.sectorBytes / std::max(access.newSectors, 1.0), 1 / saving, 1.0);
        access.newSectors *= fetched;
        access.newRequests *= fetched;
        access.repeat(1 / saving);
    }
    for (KernelWork::Line &line : changed.lines)
        line[Operation::Indexing] /= saving;
    evidence.coarsen(changed, saving);
    const bool hasBlocks = worst->isLocal && evidence.isGpu() && evidence.work.registers >= 64;
    return Proposal{
        Rule::RepeatedLoads,
        evidence.lineOf(*worst),
        i18n("a group loads each element of '{}' {:.0f} times, and uses it for little each time",
             evidence.nameOf(*worst), reuse),
        hasBlocks ? i18n("lay the tiles out so that a work-item's values lie side by side, and read them as vectors "
                         "such as float4. A larger block of results for each work-item also helps")
        : worst->isLocal || !evidence.isGpu()
            ? i18n("let each work-item compute several neighbouring results, such as 4 × 4, so that a value "
                   "that it has loaded into a variable serves them all")
            : i18n("load a tile into local memory once, and let each work-item compute several neighbouring "
                   "results, such as 4 × 4, from the values that it has loaded"),
        hasBlocks          ? "sgemm_4_vectors"
        : evidence.isGpu() ? "sgemm_3_registers"
                           : "sgemm_7_cpu",
        std::move(changed)};
}

std::optional<Proposal> findRepeatedStores(const Evidence &evidence)
{
    const auto timesOf = [&](const MemoryAccess &access) {
        return access.isGlobal(Use::Write) && access.accesses > 2 * evidence.work.items()
                   ? access.accesses * access.size
                         / std::max(access.newSectors * evidence.launch.model.sectorBytes, 1.0)
                   : 0;
    };
    const MemoryAccess *worst = heaviestOf(evidence.work.accesses, timesOf);
    if (!worst || timesOf(*worst) < 3)
        return {};
    KernelWork changed = evidence.work;
    for (MemoryAccess &access : changed.accesses)
        access.repeat(access.object == worst->object && access.line == worst->line ? 1 / timesOf(*worst) : 1);
    return Proposal{
        Rule::RepeatedLoads,
        evidence.lineOf(*worst),
        i18n("each element of '{}' is written {:.0f} times. The compiler must keep every one of those stores, "
             "since another buffer might be the same memory",
             evidence.nameOf(*worst), timesOf(*worst)),
        i18n("keep the value in a variable during the loop, and store it once afterwards"),
        "sgemm_1_naive",
        std::move(changed)};
}

std::optional<Proposal> findNarrowAccesses(const Evidence &evidence)
{
    constexpr double widest = 16;
    const auto weightOf = [&](const MemoryAccess &access) {
        const bool isRun = !access.isLocal && access.use != Use::Atomic && !access.isUniform && access.waste() == 0;
        const bool isStreamed = access.use == Use::Write || reuseOf(evidence, access) < 3.5;
        return isRun && isStreamed && access.size < widest && 2 * access.accesses >= evidence.work.items()
                   ? access.accesses
                   : 0;
    };
    const MemoryAccess *worst = evidence.isGpu() ? heaviestOf(evidence.work.accesses, weightOf) : nullptr;
    if (!worst)
        return {};
    KernelWork changed = evidence.work;
    for (MemoryAccess &access : changed.accesses) {
        if (weightOf(access) == 0)
            continue;
        for (double *count : {&access.accesses, &access.requests, &access.newRequests})
            *count *= access.size / widest;
        access.cacheLines = access.used / 4;
        access.size = widest;
    }
    // With a loop, each work-item just takes fewer rounds. Groups that are too small are another rule's.
    if (worst->accesses < 2 * evidence.work.items())
        evidence.coarsen(changed,
                         std::clamp(widest / worst->size * evidence.work.groupSize / 256, 1.0, widest / worst->size));
    changed.localBytes *= evidence.work.groups / changed.groups;
    return Proposal{
        Rule::Unvectorised,
        evidence.lineOf(*worst),
        i18n("a work-item moves only {} of '{}' at a time, so too little data is under way to keep the memory busy",
             formatCount(std::llround(worst->size), "byte"), evidence.nameOf(*worst)),
        i18n("let each work-item load {:.0f} elements before it uses them, best as one vector of 16 bytes such as a "
             "float4",
             widest / worst->size),
        evidence.work.total(Operation::Barrier) > 0 ? "transpose_4_batched" : "triad_3_vectors",
        std::move(changed)};
}

} // namespace kernelpad
