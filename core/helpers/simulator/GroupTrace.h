#pragma once

#include "core/helpers/simulator/Barriers.h"
#include "core/helpers/simulator/Copies.h"
#include "core/helpers/simulator/LaneUse.h"
#include "core/helpers/simulator/Lineage.h"
#include "core/helpers/simulator/Patterns.h"
#include "core/helpers/simulator/Races.h"
#include "core/helpers/simulator/Recorder.h"
#include "core/helpers/simulator/SpinLocks.h"
#include "core/helpers/simulator/WarpWatch.h"

#include <atomic>
#include <chrono>

namespace kernelpad::tracer {

/// What the groups of one round share. Only `firstHalted` changes while they run.
struct Round
{
    const KernelMap &map;
    const Launch &launch;
    const IndexSpace &space;
    const TraceOptions &options;
    const TraceOrder &order;
    std::chrono::steady_clock::time_point deadline;
    std::uint64_t groupMemory = 0;       ///< The cap on one group's trace.
    std::uint64_t groupInstructions = 0; ///< The most instructions of one group that the simulator has room for.
    /// The position in the order of the first group that halted. The groups after it are of no use.
    std::atomic<std::size_t> firstHalted = SIZE_MAX;
};

/// The results of simulating one group.
struct GroupResult
{
    Tally tally; ///< The tally counts one group if the group ran to its end.
    std::vector<Incident> incidents;
    std::vector<PlacedFootprint> footprints;
    Halt halt;
    Recording recording;
};

/// Watches one group, on the thread that simulates it. To halt the group, a call throws Oclgrind's own error.
class GroupTrace final : WarpObserver
{
public:
    GroupTrace(Round &round, std::size_t position, const oclgrind::WorkGroup &group, GroupResult &result);
    GroupTrace(const GroupTrace &) = delete;
    GroupTrace &operator=(const GroupTrace &) = delete;
    ~GroupTrace() = default;

    /// `workItem` is null for an asynchronous copy. `data` is null unless the access is a plain write.
    void access(const oclgrind::Memory &memory, const oclgrind::WorkItem *workItem, Use use, std::uint64_t address,
                std::uint64_t size, const std::uint8_t *data);
    void executed(const oclgrind::WorkItem &workItem, const llvm::Instruction *instruction,
                  const oclgrind::TypedValue &result);
    void passBarrier();
    /// Takes one of the simulator's own messages. Returns whether it ends the group.
    bool take(std::string_view message, const oclgrind::WorkItem *workItem);
    void finish();

private:
    void arriveAtMeeting(const oclgrind::WorkItem &workItem) override;
    void arriveAtEnd(const oclgrind::WorkItem &workItem) override;
    void rest(const oclgrind::WorkItem &workItem) override { m_resting = &workItem; }
    void meet(const Meeting &meeting) override { m_warps.meet(meeting); }
    void failAssertion(const oclgrind::WorkItem &workItem) override;

    void turnTo(const oclgrind::WorkItem &workItem);
    void enter(const oclgrind::WorkItem &workItem, const llvm::Instruction *instruction)
    {
        if (&workItem != m_workItem) [[unlikely]]
            turnTo(workItem);
        m_site = &m_map.siteOf(instruction, m_site);
        if (m_recorder && m_recorder->follows(m_item)) [[unlikely]]
            m_recorder->enter(*m_site);
    }
    Place placeOf(AddressSpace space, std::uint64_t address, std::uint64_t size) const;
    Party partyAt(const Site &site, Use use = Use::Read) const { return {m_firstItem + m_item, site.line, use}; }
    void report(const Incident &incident) { addTo(m_result.incidents, incident); }

    // GroupAccesses.cpp has these, and access().
    void checkAlignment(const Site &site, const Place &place, const Party &party);
    Touch touchOf(const Site &site, const Place &place, Use use, const std::uint8_t *data);
    void checkBounds(const Site &site, const Place &place, const Party &party);
    /// `data` is what a plain write stores, or what an atomic finds.
    void accessShared(const Site &site, Place place, const Party &party, const std::uint8_t *data,
                      std::uint32_t lineage);
    /// Whether the access can be part of a race. A buffer that the kernel may not write has no race among its reads,
    /// which make up most accesses.
    bool canRace(const Place &place, Use use) const;
    void count(const Site &site, const Place &place, Use use);
    void record(const Site &site, const Place &place, Use use, TraceEvent::Kind kind, const void *data);

    void playRole(const Site &site, const oclgrind::WorkItem &workItem, const oclgrind::TypedValue &result);
    void declare(const Site &site, const oclgrind::WorkItem &workItem);
    void call(const Site &site, const oclgrind::WorkItem &workItem);
    void checkPixel(const Site &site, const oclgrind::WorkItem &workItem);
    void checkArithmetic(const Site &site, const oclgrind::WorkItem &workItem, const oclgrind::TypedValue &result);
    void startCopy(const Site &site, const oclgrind::WorkItem &workItem, std::uint64_t event);
    void meetCopy(const Copies::Copy &copy, const Copies::End &end, Use use);
    void checkLimits();
    [[noreturn]] void endExcerpt(bool isInLoop);
    void noteExcerpt(bool isInLoop);
    /// An excerpt ends only with a whole sub-group.
    void endItem();
    /// At a barrier, and at the group's end.
    void endPhase();
    void addUpLines();
    void noteHalt(Halt::Cause cause);
    [[noreturn]] void halt(Halt::Cause cause);

    Round &m_round;
    const KernelMap &m_map;
    std::size_t m_position;
    const oclgrind::WorkGroup &m_group;
    GroupResult &m_result;
    std::uint64_t m_firstItem;

    Ordering m_ordering;
    GroupRaces m_races;
    Definedness m_definedness;
    Patterns m_patterns;
    LaneUse m_laneUse;
    Barriers m_barriers;
    Lineage m_lineage;
    Copies m_copies;
    SpinLocks m_locks;
    WarpWatch m_warps;
    std::optional<Recorder> m_recorder;

    std::vector<std::uint32_t> m_localObjects; ///< The object in each slot of local memory.

    const oclgrind::WorkItem *m_workItem = nullptr;
    std::uint16_t m_item = 0;
    const Site *m_site = nullptr;
    bool m_isNextAtomicNarrow = false;
    bool m_hasMissed = false; ///< The instruction under way has read outside its object.

    std::uint32_t m_divergences = 0;
    const oclgrind::WorkItem *m_resting = nullptr;
    std::uint32_t m_begunItems = 0;
    std::uint32_t m_endedItems = 0;
    std::uint64_t m_turnStart = 0; ///< The count of instructions when the current work-item took over.
    bool m_isCutShort = false;     ///< A work-item was too long for the excerpt.
    std::vector<bool> m_hasWarned; ///< Whether each site has had its warning.

    std::uint64_t m_instructions = 0;
    std::vector<std::uint64_t> m_stepsSinceBarrier; ///< By work-item.
    std::vector<std::uint64_t> m_counts;            ///< How often each site has run.
    /// `m_counts` as it was at the last two checks of the limits.
    std::array<std::vector<std::uint64_t>, 2> m_earlierCounts;
    std::vector<LineTally> m_lines;
};

} // namespace kernelpad::tracer
