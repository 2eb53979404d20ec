#include "core/features/check/Replay.h"

#include "core/base/Text.h"

#include <map>

namespace kernelpad {

namespace {

using EventKind = TraceEvent::Kind;

bool overlaps(const TraceEvent &event, std::uint32_t object, std::int64_t offset, std::uint64_t size)
{
    return event.object == object && event.offset < offset + static_cast<std::int64_t>(size)
           && offset < event.offset + event.size;
}

std::vector<TraceEvent> notableAmong(std::span<const TraceEvent> events, const TracedLaunch &launch)
{
    std::vector<TraceEvent> notable;
    for (const TraceEvent &event : events) {
        const bool isPrivate = launch.objects[event.object].space == AddressSpace::Private;
        if (event.kind == EventKind::Declaration || (isPrivate && event.kind == EventKind::Access))
            continue;
        // The simulator takes pixels, and stores vectors, a component at a time.
        TraceEvent *last = notable.empty() ? nullptr : &notable.back();
        const std::uint64_t elementSize = std::max<std::uint64_t>(1, launch.objects[event.object].type.size);
        if (last
            && std::tie(last->object, last->step, last->use, last->kind)
                   == std::tie(event.object, event.step, event.use, event.kind)
            && last->offset + last->size == event.offset && last->data + last->size == event.data
            && event.offset % std::int64_t(elementSize) != 0)
            last->size += event.size;
        else
            notable.push_back(event);
    }
    return notable;
}

template<typename Keep>
void markAmong(std::span<const TraceEvent> events, const TracedLaunch &launch, CellMarks &marks, std::uint32_t object,
               Keep keep)
{
    std::vector<CellMarks::Run> read;
    std::vector<CellMarks::Run> written;
    for (const TraceEvent &event : events) {
        if (event.object != object || event.kind == EventKind::Outside || !keep(event))
            continue;
        if (event.use != Use::Write)
            read.push_back(launch.valuesOf(object, event.offset, event.size));
        if (event.use != Use::Read)
            written.push_back(launch.valuesOf(object, event.offset, event.size));
    }
    marks.set(CellMarks::Read, std::move(read));
    marks.set(CellMarks::Written, std::move(written));
}

std::span<const TraceEvent> eventsAt(const Recording &recording, std::size_t step)
{
    return std::ranges::equal_range(recording.events, step, {},
                                    [](const TraceEvent &event) { return std::size_t{event.step}; });
}

} // namespace

std::vector<Replay::Contents> Replay::variablesAt(std::size_t step) const
{
    const std::vector<std::uint32_t> &inScope = recording.scopes[recording.steps.at(step).scope].variables;
    std::vector<Contents> all;
    std::vector<bool> areDeclared(inScope.size());
    std::vector<std::size_t> positions(launch.objects.size(), SIZE_MAX);
    for (const std::uint32_t object : inScope) {
        positions[object] = all.size();
        all.push_back({object});
    }
    for (auto event = recording.events.begin(); event != recording.events.end() && event->step <= step; ++event) {
        const std::size_t position = positions[event->object];
        const bool isDeclaration = event->kind == EventKind::Declaration;
        if (position == SIZE_MAX
            || !(isDeclaration || (event->kind == EventKind::Access && event->data != TraceEvent::noData)))
            continue;
        Contents &contents = all[position];
        contents.bytes.resize(launch.objects[event->object].size);
        contents.isSet.resize(contents.bytes.size());
        if (!isDeclaration)
            std::copy_n(&recording.data[event->data], event->size, &contents.bytes[event->offset]);
        std::fill_n(contents.isSet.begin() + event->offset, event->size, std::byte{!isDeclaration});
        contents.isChanged = event->step == step && step > 0;
        areDeclared[position] = areDeclared[position] || isDeclaration;
    }
    std::erase_if(all, [&](const Contents &contents) { return !areDeclared[positions[contents.object]]; });
    return all;
}

std::vector<TraceEvent> Replay::accessesAt(std::size_t step) const
{
    return notableAmong(eventsAt(recording, step), launch);
}

std::vector<TraceEvent> Replay::accesses() const
{
    return notableAmong(recording.events, launch);
}

const Recording::Barrier *Replay::barrierAt(std::size_t step) const
{
    const auto next = std::ranges::upper_bound(
        recording.barriers, step, {}, [](const Recording::Barrier &barrier) { return std::size_t{barrier.step}; });
    return next == recording.barriers.begin() ? nullptr : &*std::prev(next);
}

std::vector<Replay::Contents> Replay::localMemoryAt(const Recording::Barrier &barrier) const
{
    std::vector<Contents> all;
    std::size_t at = barrier.data;
    for (std::uint32_t object = 0; object < launch.objects.size() && barrier.data != TraceEvent::noData; ++object) {
        if (launch.objects[object].space != AddressSpace::Local)
            continue;
        const std::uint64_t size = launch.objects[object].size;
        const std::byte *start = recording.data.data() + at;
        all.push_back({object, {start, start + size}, {start + size, start + 2 * size}});
        at += 2 * size;
    }
    return all;
}

std::string Replay::valueOf(const TraceEvent &event) const
{
    if (event.kind != EventKind::Access)
        return event.kind == EventKind::Outside ? i18n("out of bounds") : i18n("not set");
    if (event.data == TraceEvent::noData)
        return {};
    const std::string value = launch.textOf(event.object, event.offset, {&recording.data[event.data], event.size});
    return event.use == Use::Atomic ? i18n("was ") + value : value;
}

std::string Replay::describe(const Recording::Barrier &barrier) const
{
    const std::array flags{"0", "CLK_LOCAL_MEM_FENCE", "CLK_GLOBAL_MEM_FENCE",
                           "CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE"};
    const std::uint64_t size = launch.space.groupSize();
    return format("{}{}",
                  barrier.fences == Recording::Barrier::forCopies ? "wait_group_events()"
                  : launch.isCuda                                 ? "__syncthreads()"
                                  : format("barrier({})", flags.at(barrier.fences % flags.size())),
                  barrier.arrived == size
                      ? ""
                      : i18n(", reached by only {} of {}", barrier.arrived, formatCount(size, "work-item")));
}

std::string Replay::caveat() const
{
    const auto isGlobalAtomic = [&](const TraceEvent &event) {
        return event.use == Use::Atomic && launch.objects[event.object].space == AddressSpace::Global;
    };
    if (recording.areStepsCut)
        return i18n("only the first {} fit within the trace's cap of {}", formatCount(recording.steps.size(), "step"),
                    formatBytes(double(launch.memoryCap)));
    if (halt.cause != Halt::Cause::None)
        return i18n("the replay ends early: ") + launch.explain(halt);
    if (recording.areTouchesCut)
        return i18n(
            "only the group's first {} accesses fit within the trace's cap of {}, so some cells are not highlighted",
            formatCount(recording.touches.size()), formatBytes(double(launch.memoryCap)));
    if (launch.space.groupCount() > 1 && std::ranges::any_of(recording.touches, isGlobalAtomic))
        return i18n("the group is replayed alone, so its atomics do not see what other groups add");
    return {};
}

std::size_t Replay::stepOf(std::uint32_t line, std::uint32_t object, std::int64_t offset) const
{
    // A write is looked for from the end, since the last one is what stays.
    std::optional<std::size_t> found;
    for (const TraceEvent &event : recording.events) {
        if (event.line != line || event.kind == EventKind::Declaration || !overlaps(event, object, offset, 1))
            continue;
        if (event.kind != EventKind::Access)
            return event.step;
        found = !found || event.use != Use::Read ? event.step : found;
    }
    const auto first =
        std::find_if(recording.steps.begin() + (recording.steps.size() > 1 ? 1 : 0), recording.steps.end(),
                     [&](const Recording::Step &step) { return step.line == line; });
    return found.value_or(std::min<std::size_t>(first - recording.steps.begin(), recording.steps.size() - 1));
}

std::vector<TraceEvent> Replay::writesTo(std::uint32_t object, std::uint64_t offset, std::uint64_t size,
                                         const TraceEvent *before) const
{
    // The touches have no steps, so that read is found as the n-th of the work-item's that are like it.
    const auto isLike = [&](const TraceEvent &event) {
        return std::tie(event.item, event.object, event.offset, event.use)
               == std::tie(before->item, before->object, before->offset, before->use);
    };
    auto earlier =
        before ? std::ranges::count_if(
            recording.events, [&](const TraceEvent &event) { return event.step < before->step && isLike(event); })
               : 0;
    std::vector<TraceEvent> writes;
    for (const TraceEvent &touch : recording.touches) {
        if (before && isLike(touch) && earlier-- == 0)
            break;
        if (touch.use != Use::Read && overlaps(touch, object, static_cast<std::int64_t>(offset), size))
            writes.push_back(touch);
    }
    return writes;
}

void Replay::mark(CellMarks &marks, std::uint32_t object, std::uint64_t first, std::uint64_t count) const
{
    const std::uint64_t start = first - group() * launch.space.groupSize();
    const bool isOwn = first == item && count == 1 && !recording.areStepsCut;
    markAmong(isOwn ? recording.events : recording.touches, launch, marks, object,
              [&](const TraceEvent &event) { return event.item - start < count; });
}

void Replay::markStep(CellMarks &marks, std::uint32_t object, std::size_t step) const
{
    markAmong(eventsAt(recording, step), launch, marks, object, [](const TraceEvent &) { return true; });
}

} // namespace kernelpad
