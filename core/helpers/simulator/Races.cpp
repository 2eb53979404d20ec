#include "core/helpers/simulator/Races.h"

namespace kernelpad::tracer {

namespace {

/// A race between two writers says the most, so those are looked for first.
constexpr std::array usesByWeight{Touch::Write, Touch::Atomic, Touch::Read, Touch::Peek};

constexpr std::size_t indexOf(Touch use)
{
    return static_cast<std::size_t>(use);
}

bool conflict(Touch a, Touch b, bool valuesDiffer)
{
    if (a == Touch::Peek || b == Touch::Peek)
        return a == Touch::Write || b == Touch::Write;
    return a != b || (a == Touch::Write && valuesDiffer);
}

Use useOf(Touch touch)
{
    return touch == Touch::Peek ? Use::Read : static_cast<Use>(touch);
}

Party partyOf(const Witness &witness, Touch use, std::uint64_t firstItem)
{
    const bool isCopy = witness.item == copyingGroup;
    return {firstItem + (isCopy ? 0 : witness.item), witness.line, useOf(use), isCopy};
}

/// The reader comes first, or else the one on the later line.
Incident raceOf(Incident::Cause cause, Party a, Party b, std::uint32_t object, std::uint64_t offset, std::uint32_t size)
{
    const auto rank = [](const Party &party) { return std::tuple(party.use != Use::Read, ~party.line, party.item); };
    if (rank(b) < rank(a))
        std::swap(a, b);
    return {cause, a, b, object, static_cast<std::int64_t>(offset), size};
}

} // namespace

GroupRaces::GroupRaces(const KernelMap &map, const Ordering &ordering, std::uint64_t firstItem,
                       std::vector<Incident> &incidents)
    : m_map(map)
    , m_ordering(ordering)
    , m_firstItem(firstItem)
    , m_incidents(incidents)
{}

const Witness *GroupRaces::opponentOf(const Word &word, Touch use, std::uint16_t item, bool changesValue,
                                      Touch &otherUse) const
{
    for (const Touch other : usesByWeight) {
        if (!conflict(use, other, changesValue || word.hasVariedRecently))
            continue;
        for (const Witness &witness : word.recent[indexOf(other)]) {
            if (witness.line != 0 && witness.item != item && !precedes(witness, other, item)) {
                otherUse = other;
                return &witness;
            }
        }
    }
    return nullptr;
}

Incident GroupRaces::raceBetween(const Witness &self, Touch use, const Witness &other, Touch otherUse,
                                 const Place &place) const
{
    std::array parties{partyOf(self, use, m_firstItem), partyOf(other, otherUse, m_firstItem)};
    const bool isUnfenced = other.time < m_ordering.lastBarrier();
    std::uint32_t lap = 0;
    if (!isUnfenced && self.lap != other.lap && self.item != copyingGroup) {
        // Of two loops, the outer one has the lower number.
        const bool isOtherAhead = self.lap == 0 || (other.lap != 0 && other.lap < self.lap);
        parties[isOtherAhead ? 1 : 0].isAhead = true;
        lap = isOtherAhead ? other.lap : self.lap;
    }
    Incident race = raceOf(isUnfenced ? Incident::Cause::Unfenced : Incident::Cause::Race, parties[0], parties[1],
                           place.object, place.offset, place.size);
    race.value = m_barrierLine;
    race.isInWarp = m_map.isCuda() && self.item / warps::laneCount == other.item / warps::laneCount;
    if (lap != 0 && lap != Barriers::nextCall)
        race.loopLine = m_map.sites()[m_map.loops()[lap - 1].last].line;
    return race;
}

void GroupRaces::meetCopy(const Place &place, Touch use, std::uint32_t line)
{
    Memory &memory = place.space == AddressSpace::Local ? m_local : m_global;
    memory.words.visit(
        place.object, place.offset, place.size, [&](const Word &word, std::uint64_t offset, std::uint32_t size) {
            Touch otherUse = use;
            if (const Witness *other =
                    word.epoch == memory.epoch ? opponentOf(word, use, copyingGroup, true, otherUse) : nullptr)
                addTo(m_incidents,
                      raceBetween({line, 0, copyingGroup, m_ordering.now()}, use, *other, otherUse,
                                  {.object = place.object, .offset = static_cast<std::int64_t>(offset), .size = size}));
        });
}

bool GroupRaces::access(const Place &place, const Access &access)
{
    Memory &memory = place.space == AddressSpace::Local ? m_local : m_global;
    const Touch use = access.use;
    const std::uint16_t item = access.item;
    const std::uint8_t *data = access.data;
    const Witness self{access.line, access.lap, item, m_ordering.now()};
    bool isReported = false;
    bool isOvertaken = false;
    memory.words.visit(
        place.object, place.offset, place.size, [&](Word &word, std::uint64_t offset, std::uint32_t size) {
            if (std::exchange(word.epoch, memory.epoch) != memory.epoch) {
                word.recent = {};
                word.hasVariedRecently = false;
            }
            std::uint8_t *value = &word.ever.value[offset % 4];
            const bool changesValue =
                use == Touch::Write && std::memcmp(value, data + (offset - place.offset), size) != 0;
            const bool changesLineage =
                use == Touch::Write && std::exchange(word.ever.lineage, access.lineage) != access.lineage;
            Touch otherUse = use;
            if (const Witness *other =
                    isReported ? nullptr : opponentOf(word, use, item, changesValue || changesLineage, otherUse)) {
                Incident race =
                    raceBetween(self, use, *other, otherUse,
                                {.object = place.object, .offset = static_cast<std::int64_t>(offset), .size = size});
                race.isLucky = otherUse == use && !changesValue && !word.hasVariedRecently;
                isOvertaken = use == Touch::Read && race.second.isAhead;
                addTo(m_incidents, race);
                isReported = true;
            }

            std::array<Witness, 2> &recent = word.recent[indexOf(use)];
            // An access that comes before this one needs no remembering, since this one stands for it.
            for (Witness &earlier : recent) {
                if (earlier.line != 0 && precedes(earlier, use, item))
                    earlier = &earlier == recent.data() && !precedes(recent[1], use, item)
                                  ? std::exchange(recent[1], {})
                                  : Witness();
            }
            word.ever.hasNarrowAtomic = word.ever.hasNarrowAtomic || access.isNarrow;
            if (changesValue) {
                word.hasVariedRecently = word.hasVariedRecently || recent[0].line != 0;
                word.ever.hasVaried = word.ever.hasVaried || word.ever.latest[indexOf(use)].line != 0;
                std::memcpy(value, data + (offset - place.offset), size);
            }
            if (item != copyingGroup) // The simulator copies at the wait, which all that follows comes after.
                recent[recent[0].line == 0 || recent[0].item == item ? 0 : 1] = self;
            word.ever.latest[indexOf(use)] = self;
            if (auto &writers = word.ever.writers; useOf(use) != Use::Read)
                writers = {self, writers[0].item == item ? writers[1] : writers[0]};
        });
    return isOvertaken;
}

void GroupRaces::passBarrier(std::uint32_t fences, std::uint32_t line)
{
    m_barrierLine = line;
    m_local.epoch += fences & CLK_LOCAL_MEM_FENCE ? 1 : 0;
    m_global.epoch += fences & CLK_GLOBAL_MEM_FENCE ? 1 : 0;
}

std::vector<PlacedFootprint> GroupRaces::footprints() const
{
    std::vector<PlacedFootprint> touched;
    m_global.words.forEach([&](const Word &word, std::uint32_t object, std::uint64_t offset, std::uint32_t size) {
        if (std::ranges::none_of(word.ever.latest, [](const Witness &witness) { return witness.line != 0; }))
            return;
        PlacedFootprint &placed = touched.emplace_back(PlacedFootprint{word.ever, offset, object, size});
        for (std::size_t use = 0; use < touchCount; ++use) {
            const Witness &latest = word.ever.latest.at(use);
            placed.released |= m_ordering.isReleased(latest.item, latest.time) << use;
            placed.acquired |= m_ordering.isAcquired(latest.item, latest.time) << use;
        }
    });
    return touched;
}

void LaunchRaces::addGroup(const std::vector<PlacedFootprint> &footprints, std::uint64_t firstItem, TraceRound &round)
{
    std::optional<Incident> last;
    for (const PlacedFootprint &placed : footprints) {
        const Footprint &own = placed.footprint;
        m_words.visit(
            placed.object, placed.offset, placed.size, [&](Word &word, std::uint64_t offset, std::uint32_t size) {
                const bool differs = own.hasVaried || word.hasVaried
                                     || std::memcmp(&own.value[offset % 4], &word.value[offset % 4], size) != 0;
                std::optional<Incident> race;
                for (const Touch use : usesByWeight) {
                    for (const Touch other : usesByWeight) {
                        const std::size_t at = indexOf(other);
                        if (race || own.latest[indexOf(use)].line == 0 || word.lines[at] == 0)
                            continue;
                        const bool isOrdered = ((placed.acquired >> indexOf(use) & word.released >> at)
                                                | (placed.released >> indexOf(use) & word.acquired >> at))
                                               & 1;
                        const bool lacksScope =
                            use == Touch::Atomic && other == use && (own.hasNarrowAtomic || word.hasNarrowAtomic);
                        if (lacksScope || (!isOrdered && conflict(use, other, differs || own.lineage != word.lineage)))
                            race = raceOf(Incident::Cause::GroupRace, partyOf(own.latest[indexOf(use)], use, firstItem),
                                          {word.items[at], word.lines[at], useOf(other), word.areCopies[at]},
                                          placed.object, offset, size);
                    }
                }
                if (race)
                    race->isLucky = !differs && race->first.use == Use::Write && race->second.use == Use::Write;
                // The words of one vector are one race.
                if (race
                    && !(last && last->key() == race->key() && last->first.item == race->first.item
                         && last->second.item == race->second.item && last->offset + last->size == race->offset))
                    addTo(round.incidents, *race);
                last = std::move(race);

                for (const Touch use : usesByWeight) {
                    if (const std::size_t at = indexOf(use); word.lines[at] == 0 && own.latest[at].line != 0) {
                        const Party party = partyOf(own.latest[at], use, firstItem);
                        std::tie(word.items[at], word.lines[at], word.areCopies[at]) =
                            std::tie(party.item, party.line, party.isCopy);
                        word.released |= placed.released & 1U << at;
                        word.acquired |= placed.acquired & 1U << at;
                        word.hasNarrowAtomic = word.hasNarrowAtomic || own.hasNarrowAtomic;
                        if (use == Touch::Write)
                            std::tie(word.value, word.lineage, word.hasVaried) =
                                std::tie(own.value, own.lineage, own.hasVaried);
                    }
                }
            });
        for (const Witness &writer : {own.writers[1], own.writers[0]}) {
            const Touch use = own.latest[indexOf(Touch::Write)].line == 0 ? Touch::Atomic : Touch::Write;
            if (writer.line != 0)
                round.writes.push_back({placed.offset, partyOf(writer, use, firstItem).item, writer.line,
                                        static_cast<std::uint16_t>(placed.object),
                                        static_cast<std::uint8_t>(placed.size), useOf(use)});
        }
    }
}

} // namespace kernelpad::tracer
