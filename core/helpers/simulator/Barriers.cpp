#include "core/helpers/simulator/Barriers.h"

namespace kernelpad::tracer {

Barriers::Barriers(const KernelMap &map, std::uint64_t groupSize, std::uint64_t firstItem)
    : m_map(map)
    , m_firstItem(firstItem)
    , m_waits(groupSize)
    , m_rounds(groupSize * map.loops().size())
    , m_leftAt(groupSize, UINT32_MAX)
    , m_laps(groupSize)
{}

void Barriers::goRound(const Site &site, const oclgrind::WorkItem &workItem, std::uint16_t item)
{
    const bool comesBack = m_map.siteOf(workItem.getPreviousBlock()->getTerminator(), nullptr).index >= site.index;
    std::uint32_t &round = m_rounds[item * m_map.loops().size() + site.loopFromOne - 1];
    round = comesBack ? round + 1 : 0;

    const KernelMap::Loop &loop = m_map.loops()[site.loopFromOne - 1];
    const auto isInside = [&](const Site *step) { return loop.first <= step->index && step->index <= loop.last; };
    if (comesBack && site.loopFromOne < nextCall && std::ranges::any_of(m_lastWay, isInside))
        m_laps[item] = {static_cast<Lap>(site.loopFromOne), workItem.getCallStack().size()};
}

void Barriers::call(const Site &site, const oclgrind::WorkItem &workItem, std::uint16_t item)
{
    const std::size_t depth = workItem.getCallStack().size();
    const auto isInside = [&](const Site *step) {
        return step->instruction->getFunction() == llvm::cast<llvm::CallInst>(site.instruction)->getCalledFunction();
    };
    if (lapWithin(site, depth - 1, item) == 0 && std::ranges::any_of(m_lastWay, isInside))
        m_laps[item] = {nextCall, depth};
}

Barriers::Lap Barriers::lapWithin(const Site &site, std::size_t depth, std::uint16_t item)
{
    Progress &progress = m_laps[item];
    const KernelMap::Loop *loop =
        progress.lap == 0 || progress.lap == nextCall ? nullptr : &m_map.loops()[progress.lap - 1];
    if (depth < progress.depth
        || (loop && depth == progress.depth && (site.index < loop->first || site.index > loop->last)))
        progress = {};
    return progress.lap;
}

void Barriers::release()
{
    if (first()->fences != Recording::Barrier::forCopies) {
        std::ranges::fill(m_laps, Progress());
        std::swap(m_lastWay, m_way);
    }
    m_way.clear();
    std::ranges::fill(m_waits, Wait());
}

void Barriers::arrive(const Site &site, const oclgrind::WorkItem &workItem, std::uint16_t item)
{
    std::uint64_t way = 0;
    const bool isFirst = m_way.empty();
    const auto pass = [&](const Site &step) {
        if (isFirst)
            m_way.push_back(&step);
        way = llvm::hash_combine(way, step.index);
        for (std::size_t index = 0; const KernelMap::Loop &loop : m_map.loops()) {
            if (loop.first <= step.index && step.index <= loop.last)
                way = llvm::hash_combine(way, m_rounds[item * m_map.loops().size() + index]);
            ++index;
        }
    };
    pass(site);
    if (!workItem.getCallStack().empty()) {
        for (auto calls = workItem.getCallStack(); !calls.empty(); calls.pop())
            pass(m_map.siteOf(calls.top(), nullptr));
    }
    const std::uint32_t fences =
        site.builtIn == "wait_group_events"
            ? Recording::Barrier::forCopies
            : workItem.getOperand(site.instruction->getOperand(0)).getUInt() % Recording::Barrier::forCopies;
    m_waits[item] = {&site, fences, way};
}

void Barriers::leave(const Site &site, const oclgrind::WorkItem &workItem, std::uint16_t item)
{
    const llvm::BasicBlock *last = site.instruction->getParent();
    const llvm::BasicBlock *previous = workItem.getPreviousBlock();
    if (!m_map.isCuda() || !previous || &last->front() != site.instruction)
        return;
    const bool hasReturned = previous->getSingleSuccessor() && previous->getNextNode() != last;
    m_leftAt[item] = hasReturned ? 0 : m_map.siteOf(previous->getTerminator(), nullptr).index;
}

const Barriers::Wait *Barriers::first() const
{
    const auto waiting = std::ranges::find_if(m_waits, &Wait::site);
    return waiting == m_waits.end() ? nullptr : &*waiting;
}

std::optional<Incident> Barriers::divergence() const
{
    const Wait *one = first();
    const auto other = std::ranges::find_if(m_waits, [&](const Wait &wait) {
        return one && wait != *one && (wait.site || !isExcused(&wait - m_waits.data(), *one->site));
    });
    if (other == m_waits.end())
        return {};
    return Incident{.cause = Incident::Cause::Divergence,
                    .first = {m_firstItem + (one - m_waits.data()), one->site->line},
                    .second = {m_firstItem + (other - m_waits.begin()), other->site ? other->site->line : 0},
                    .value = std::ranges::count(m_waits, *one),
                    .limit = m_waits.size()};
}

} // namespace kernelpad::tracer
