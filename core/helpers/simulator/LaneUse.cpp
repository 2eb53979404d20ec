#include "core/helpers/simulator/LaneUse.h"

namespace kernelpad::tracer {
namespace {

constexpr std::size_t longestPath = 1 << 18;
constexpr unsigned headBits = 26;
constexpr std::size_t deepestCall = 62;

} // namespace

LaneUse::LaneUse(const KernelMap &map, std::uint32_t lanes)
    : m_paths(lanes)
    , m_blocks(map.sites().size())
{}

void LaneUse::enter(const Site &head, std::size_t depth, std::uint16_t item)
{
    if (const std::uint32_t subGroup = item / m_paths.size(); subGroup != m_subGroup) {
        endSubGroup();
        m_subGroup = subGroup;
    }
    std::vector<std::uint32_t> &path = m_paths[item % m_paths.size()];
    if (path.size() < longestPath)
        path.push_back((deepestCall - std::min(depth, deepestCall)) << headBits | head.index);
    else
        ++m_unkept[head.index];
}

void LaneUse::issue(std::uint32_t head, std::uint32_t active, bool isInFront, std::uint64_t times)
{
    m_issuesOfSubGroup[head] += times;
    m_blocks[head].idleLanes += isInFront ? times * (m_paths.size() - active) : 0;
}

void LaneUse::endSubGroup()
{
    // Lanes with the same path move together, and most sub-groups have only one or two paths.
    struct Party
    {
        std::span<const std::uint32_t> rest;
        std::uint32_t lanes = 0;
        std::uint32_t end = 0; ///< One more than its last lane.
    };
    std::vector<Party> parties;
    std::uint32_t longLanes = 0;
    for (std::uint32_t lane = 0; lane < m_paths.size(); ++lane) {
        auto party = std::ranges::find_if(
            parties, [&](const Party &other) { return std::ranges::equal(other.rest, m_paths[lane]); });
        party = party == parties.end() ? parties.insert(party, {m_paths[lane]}) : party;
        *party = {party->rest, party->lanes + 1, lane + 1};
        longLanes += m_paths[lane].size() == longestPath ? 1 : 0;
    }
    llvm::SmallVector<std::uint32_t, 4> ways; // Where the lanes that have just run a block go next.
    const auto noteWay = [&](const Party &party) {
        if (!party.rest.empty() && !llvm::is_contained(ways, party.rest[0]))
            ways.push_back(party.rest[0]);
    };
    const auto countParting = [&](std::uint32_t head) { m_blocks[head].partings += ways.size() > 1 ? 1 : 0; };
    std::ranges::for_each(parties, noteWay);
    countParting(m_barriersHead);
    while (std::erase_if(parties, [](const Party &party) { return party.rest.empty(); }), !parties.empty()) {
        const std::uint32_t next =
            std::ranges::min(parties, {}, [](const Party &party) { return party.rest[0]; }).rest[0];
        Party active;
        ways.clear();
        for (Party &party : parties) {
            if (party.rest[0] == next) {
                active = {{}, active.lanes + party.lanes, std::max(active.end, party.end)};
                party.rest = party.rest.subspan(1);
                noteWay(party);
            }
        }
        m_lastHead = next & ((1U << headBits) - 1);
        issue(m_lastHead, active.lanes, active.end == active.lanes);
        countParting(m_lastHead);
    }
    for (const auto &[head, count] : m_unkept)
        issue(head, longLanes, true, (count - 1) / std::max(longLanes, 1U) + 1);

    for (const auto &[head, issues] : m_issuesOfSubGroup) {
        m_blocks[head].issues += issues;
        m_mostIssues[head] = std::max(m_mostIssues[head], issues);
    }
    m_issuesOfSubGroup.clear();
    m_unkept.clear();
    for (std::vector<std::uint32_t> &path : m_paths)
        path.clear();
}

void LaneUse::flush()
{
    endSubGroup();
    m_barriersHead = m_lastHead;
    for (const auto &[head, issues] : m_mostIssues)
        m_blocks[head].longestIssues += issues;
    m_mostIssues.clear();
}

} // namespace kernelpad::tracer
