#include "core/model/Trace.h"

#include "core/base/Outcome.h"

namespace kernelpad {

namespace {

void requireSound(bool condition)
{
    if (!condition)
        fail(Status::Crashed, "the simulator's trace is damaged");
}

void validateRecording(const Recording &recording, const std::vector<TracedObject> &objects, const IndexSpace &space)
{
    const auto hasData = [&](std::uint32_t at, std::uint64_t size) {
        return at == TraceEvent::noData || at + size <= recording.data.size();
    };
    for (const Recording::Step &step : recording.steps)
        requireSound(step.scope < recording.scopes.size());
    for (const Recording::Scope &scope : recording.scopes)
        requireSound(
            std::ranges::all_of(scope.variables, [&](std::uint32_t object) { return object < objects.size(); }));

    std::uint64_t localBytes = 0;
    for (const TracedObject &object : objects)
        localBytes += object.space == AddressSpace::Local ? 2 * object.size : 0;
    for (const Recording::Barrier &barrier : recording.barriers)
        requireSound(barrier.step < recording.steps.size() && hasData(barrier.data, localBytes));

    for (const auto *events : {&recording.events, &recording.touches}) {
        for (const TraceEvent &event : *events) {
            requireSound(event.object < objects.size() && event.item < space.groupSize() && event.use <= Use::Atomic
                         && event.kind <= TraceEvent::Kind::Declaration && hasData(event.data, event.size));
            requireSound(
                event.kind == TraceEvent::Kind::Outside
                || (event.offset >= 0 && std::uint64_t(event.offset) + event.size <= objects[event.object].size));
            requireSound(events == &recording.touches || event.step < recording.steps.size());
        }
    }
}

} // namespace

void Incident::add(const Incident &other)
{
    const auto rank = [](const Incident &of) {
        return std::tuple(of.text.empty(), of.isInWarp, !of.isBetweenWriters(), of.isLucky,
                          of.isRace() ? of.cause : Cause::Race, of.first.isAhead || of.second.isAhead, of.first.item,
                          of.second.item, of.offset);
    };
    const std::uint64_t total = count + other.count;
    if (rank(other) < rank(*this))
        *this = other;
    count = total;
}

void LineTally::add(const LineTally &other)
{
    for (const auto count : counts)
        this->*count += other.*count;
    std::ranges::transform(operations, other.operations, operations.begin(), std::plus());
}

std::uint64_t LineTally::costlyOperations() const
{
    std::uint64_t count = 0;
    for (auto kind = std::size_t(Operation::Division); kind <= std::size_t(Operation::Power); ++kind)
        count += operations.at(kind);
    return count;
}

void AccessPattern::add(const AccessPattern &other)
{
    for (const auto count : counts)
        this->*count += other.*count;
    lowestOffset = std::min(lowestOffset, other.lowestOffset);
    highestOffset = std::max(highestOffset, other.highestOffset);
    cost = {cost.used + other.cost.used, cost.least + other.cost.least};
    if (std::pair(other.exampleCost.used, exampleItem) > std::pair(exampleCost.used, other.exampleItem)) {
        example = other.example;
        exampleItem = other.exampleItem;
        exampleCost = other.exampleCost;
    }
}

void Tally::add(const Tally &other)
{
    groups += other.groups;
    instructions += other.instructions;
    criticalPath = std::max(criticalPath, other.criticalPath);
    for (const LineTally &line : other.lines)
        addTo(lines, line);
    for (const AccessPattern &pattern : other.patterns)
        addTo(patterns, pattern);
}

void ReachableCode::add(const ReachableCode &other)
{
    lines.insert(lines.end(), other.lines.begin(), other.lines.end());
    std::ranges::sort(lines);
    lines.erase(std::unique(lines.begin(), lines.end()), lines.end());
    hasOutputStore = hasOutputStore || other.hasOutputStore;
    hasAtomics = hasAtomics || other.hasAtomics;
}

void TraceRound::validate(const IndexSpace &space) const
{
    for (const TracedObject &object : objects) {
        requireSound(object.size < std::uint64_t{1} << 48 && std::ranges::count(object.shape, 0) == 0);
        requireSound(object.type.lanes.empty()
                     || productOf({productOf(object.shape), object.type.size}) <= object.size);
        requireSound(!object.isPointer || object.size == sizeof(TracedPointer));
        for (const Lane &lane : object.type.lanes)
            requireSound(lane.type <= ScalarType::Double && lane.offset < object.type.size
                         && lane.offset + sizeOf(lane.type) <= object.type.size);
    }
    for (const Incident &incident : incidents) {
        requireSound(incident.cause <= Incident::Cause::Reported
                     && (incident.object < objects.size() || incident.object == noObject));
        for (const Party &party : {incident.first, incident.second})
            requireSound(party.item < space.itemCount() && party.use <= Use::Atomic);
    }
    for (const AccessPattern &pattern : tally.patterns)
        requireSound(pattern.object < objects.size() && pattern.use <= Use::Atomic && pattern.size > 0
                     && pattern.requests > 0 && !pattern.example.empty() && pattern.exampleItem < space.itemCount()
                     && std::ranges::all_of(pattern.example,
                                            [&](const LaneAccess &access) { return access.object < objects.size(); }));
    for (const Written &write : writes)
        requireSound(write.object < objects.size() && write.item < space.itemCount() && write.use <= Use::Atomic
                     && write.size > 0 && write.offset < objects[write.object].size);
    requireSound(halt.cause <= Halt::Cause::Unsupported && halt.item < space.itemCount());
    validateRecording(recording, objects, space);
}

} // namespace kernelpad
