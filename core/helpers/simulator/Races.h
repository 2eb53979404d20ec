#pragma once

#include "core/helpers/simulator/Barriers.h"
#include "core/helpers/simulator/Ordering.h"
#include "core/helpers/simulator/Shadow.h"

// Two work-items race if they touch the same byte with no barrier between them that fences that memory, unless both
// only read or both are atomic. Writing the same value twice is allowed, since any order gives one result, unless the
// two computed it from different cells of the input.
namespace kernelpad::tracer {

/// The number that takes the place of a work-item's in a copy that the whole group makes.
constexpr std::uint16_t copyingGroup = UINT16_MAX;

/// A Use, or else Peek for a read that is safe beside atomics: a compare-and-exchange that fails, or the read that
/// feeds one.
enum class Touch : std::uint8_t { Read, Write, Atomic, Peek };
constexpr std::size_t touchCount = 4;

/// An access that is remembered.
struct Witness
{
    std::uint32_t line : 24 = 0; ///< 0 if there was no access.
    std::uint32_t lap : 8 = 0;   ///< A Barriers::Lap.
    std::uint16_t item = 0;      ///< The work-item's number within the group.
    Ordering::Time time = 0;
};

/// What a group did to a word, or to a byte of it.
struct Footprint
{
    std::array<Witness, touchCount> latest;
    std::array<Witness, 2> writers;      ///< The last two work-items that changed it in any way, the latest first.
    std::array<std::uint8_t, 4> value{}; ///< The value that was last written.
    std::uint32_t lineage = 0;           ///< The lineage hash of `value`.
    bool hasVaried = false;              ///< Other values were written before.
    bool hasNarrowAtomic = false;        ///< An atomic had the scope of its own group.
};

struct PlacedFootprint
{
    Footprint footprint;
    std::uint64_t offset = 0;
    std::uint32_t object = 0;
    std::uint32_t size = 0;
    /// A bit for each Touch, which is set if Ordering::isReleased() or isAcquired() holds for the latest such access.
    std::uint8_t released = 0;
    std::uint8_t acquired = 0;
};

/// Finds the races within one group.
class GroupRaces
{
public:
    struct Access
    {
        Touch use = Touch::Read;
        std::uint16_t item = 0;
        std::uint32_t line = 0;
        Barriers::Lap lap = 0;
        const std::uint8_t *data = nullptr; ///< What a plain write stores.
        std::uint32_t lineage = 0;          ///< The lineage hash of `data`.
        bool isNarrow = false;              ///< An atomic that has the scope of its own group.
    };

    GroupRaces(const KernelMap &map, const Ordering &ordering, std::uint64_t firstItem,
               std::vector<Incident> &incidents);

    /// Returns whether the access races with a work-item that is a loop round or a call ahead.
    bool access(const Place &place, const Access &access);
    /// A copy that is under way may have touched the place at any time since the last barrier.
    void meetCopy(const Place &place, Touch use, std::uint32_t line);
    void passBarrier(std::uint32_t fences, std::uint32_t line);
    /// The group's footprints in global memory.
    std::vector<PlacedFootprint> footprints() const;
    std::uint64_t bytesHeld() const { return m_local.words.bytesHeld() + m_global.words.bytesHeld(); }

private:
    struct Word
    {
        Footprint ever;
        /// The accesses since the last fence, by Touch. Two work-items are kept, so that at least one of them differs
        /// from whichever work-item comes next.
        std::array<std::array<Witness, 2>, touchCount> recent;
        std::uint32_t epoch = 0;
        bool hasVariedRecently = false;
    };
    struct Memory
    {
        Shadow<Word> words;
        std::uint32_t epoch = 0; ///< How many fences it has had.
    };

    bool precedes(const Witness &earlier, Touch use, std::uint16_t item) const
    {
        return m_ordering.precedes(earlier.item, earlier.time, use == Touch::Read || use == Touch::Peek, item);
    }
    const Witness *opponentOf(const Word &word, Touch use, std::uint16_t item, bool changesValue,
                              Touch &otherUse) const;
    Incident raceBetween(const Witness &self, Touch use, const Witness &other, Touch otherUse,
                         const Place &place) const;

    const KernelMap &m_map;
    const Ordering &m_ordering;
    std::uint64_t m_firstItem;
    std::vector<Incident> &m_incidents;
    Memory m_local;
    Memory m_global;
    std::uint32_t m_barrierLine = 0;
};

/// Finds the races between groups, which nothing can order.
class LaunchRaces
{
public:
    /// Adds the group's races with earlier groups to `round`, along with who wrote which cell.
    void addGroup(const std::vector<PlacedFootprint> &footprints, std::uint64_t firstItem, TraceRound &round);
    std::uint64_t bytesHeld() const { return m_words.bytesHeld(); }

private:
    /// The first access of each Touch.
    struct Word
    {
        std::array<std::uint64_t, touchCount> items{};
        std::array<std::uint32_t, touchCount> lines{};
        std::array<std::uint8_t, 4> value{};
        std::uint32_t lineage = 0;
        std::array<bool, touchCount> areCopies{};
        bool hasVaried = false;
        bool hasNarrowAtomic = false;
        std::uint8_t released = 0; ///< These are as in PlacedFootprint.
        std::uint8_t acquired = 0;
    };

    Shadow<Word> m_words;
};

} // namespace kernelpad::tracer
