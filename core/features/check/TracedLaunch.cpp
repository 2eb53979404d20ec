#include "core/features/check/TracedLaunch.h"

#include "core/base/Text.h"

#include <filesystem>

namespace kernelpad {

namespace {

constexpr std::uint64_t mostValuesTold = 16;

std::int64_t flooredQuotient(std::int64_t a, std::int64_t b)
{
    return a / b - (a % b < 0 ? 1 : 0);
}

} // namespace

std::string_view verbOf(Use use)
{
    return use == Use::Read ? i18n("reads") : use == Use::Write ? i18n("writes") : i18n("atomically updates");
}

std::string TracedLaunch::lineName(std::uint32_t line) const
{
    const SourceLine source = sourceOf(line);
    return i18n("line {}{}", source.line,
                source.file == sourcePath ? "" : i18n(" of ") + std::filesystem::path(source.file).filename().string());
}

std::string TracedLaunch::cellName(std::uint32_t object, std::int64_t offset, std::uint64_t size) const
{
    if (object == noObject || objects[object].name.empty())
        return i18n("a temporary value");
    const TracedObject &of = objects[object];
    if (of.type.size == 0)
        return of.name;
    const auto elementSize = static_cast<std::int64_t>(of.type.size);
    const std::int64_t element = flooredQuotient(offset, elementSize);
    const std::int64_t last =
        flooredQuotient(offset + static_cast<std::int64_t>(std::max<std::uint64_t>(size, 1)) - 1, elementSize);

    std::string subscripts;
    std::int64_t rest = element;
    for (std::size_t d = of.shape.size(); d-- > 0;) {
        const std::int64_t outer = d == 0 ? 0 : flooredQuotient(rest, static_cast<std::int64_t>(of.shape[d]));
        const std::int64_t index = rest - outer * static_cast<std::int64_t>(of.shape[d]);
        subscripts.insert(0, subscripts.empty() && last > element ? format("[{}…{}]", index, index + last - element)
                                                                  : format("[{}]", index));
        rest = outer;
    }
    if (of.shape.empty() && element != 0)
        return format("(&{})[{}]", of.name, element);

    const CellMarks::Run lanes =
        last == element ? valuesOf(object, offset - element * elementSize, size) : CellMarks::Run();
    std::string part;
    if (lanes.end == lanes.first + 1)
        part = of.type.lanes[lanes.first].suffix();
    else if (lanes.end > lanes.first && of.type.isRecord
             && of.type.lanes[lanes.first].field() == of.type.lanes[lanes.end - 1].field())
        part = "." + std::string(of.type.lanes[lanes.first].field());
    return of.name + subscripts + part;
}

CellMarks::Run TracedLaunch::valuesOf(std::uint32_t object, std::uint64_t offset, std::uint64_t size) const
{
    const ElementType &type = objects[object].type;
    if (type.lanes.empty() || size == 0)
        return {};
    const std::uint64_t last = offset + size - 1;
    const auto first = std::ranges::find_if(
        type.lanes, [&](const Lane &lane) { return lane.offset + sizeOf(lane.type) > offset % type.size; });
    const auto end = std::ranges::find_if(type.lanes, [&](const Lane &lane) { return lane.offset > last % type.size; });
    return {offset / type.size * type.lanes.size() + (first - type.lanes.begin()),
            last / type.size * type.lanes.size() + (end - type.lanes.begin())};
}

std::pair<std::uint64_t, std::uint64_t> TracedLaunch::bytesOf(std::uint32_t object, std::uint64_t value) const
{
    const ElementType &type = objects[object].type;
    const Lane &lane = type.lanes.at(value % type.lanes.size());
    return {value / type.lanes.size() * type.size + lane.offset, sizeOf(lane.type)};
}

std::string TracedLaunch::textOf(std::uint32_t object, std::uint64_t offset, std::span<const std::byte> bytes,
                                 std::span<const std::byte> isSet) const
{
    const TracedObject &of = objects[object];
    if (!isSet.empty() && std::ranges::count(isSet, std::byte{0}) == std::ssize(isSet))
        return i18n("not set");
    if (of.isPointer && bytes.size() == sizeof(TracedPointer)) {
        const auto pointer = loadAs<TracedPointer>(bytes.data());
        if (pointer.objectFromOne == 0 || pointer.objectFromOne > objects.size())
            return pointer.offset == 0 ? "null" : i18n("an unknown address");
        const std::uint32_t target = pointer.objectFromOne - 1;
        const std::uint64_t elementSize = std::max<std::uint64_t>(1, objects[target].type.size);
        return "&"
               + cellName(target, pointer.offset, pointer.offset % std::int64_t(elementSize) == 0 ? elementSize : 1);
    }

    const CellMarks::Run values = valuesOf(object, offset, bytes.size());
    std::vector<std::string> texts;
    for (std::uint64_t value = values.first; value < std::min(values.end, values.first + mostValuesTold); ++value) {
        const auto [start, size] = bytesOf(object, value);
        const Lane &lane = of.type.lanes[value % of.type.lanes.size()];
        std::string text = i18n("part of it");
        if (start >= offset && start + size <= offset + bytes.size()) {
            const bool hasValue = isSet.empty() || isSet[start - offset] != std::byte{0};
            text = hasValue ? formatNumber(load(lane.type, &bytes[start - offset]), lane.type) : "?";
        }
        texts.push_back(of.type.isRecord && values.end > values.first + 1 ? format("{} = {}", lane.name, text) : text);
    }
    return join(texts, ", ") + (values.end > values.first + mostValuesTold ? ", …" : "");
}

std::string TracedLaunch::placeOf(const Halt &halt) const
{
    return i18n("{} was still {} {}", space.nameOf(halt.item), halt.isInLoop ? i18n("in the loop on") : i18n("on"),
                lineName(halt.line));
}

std::string TracedLaunch::explain(const Halt &halt) const
{
    const std::string where = placeOf(halt);
    const char *advice = i18n("If that loop is meant to end, check its condition; if it is only long, make the problem "
                              "or the groups smaller");
    switch (halt.cause) {
    case Halt::Cause::Time: return i18n("at the time limit, {}. {}", where, advice);
    case Halt::Cause::Length:
        return i18n("when its group had run as many instructions as the simulator has room for, {}. {}", where, advice);
    case Halt::Cause::Memory:
        return i18n(
            "one group accesses too much memory for the trace's cap of {}; raise the cap, or make the problem smaller",
            formatBytes(double(memoryCap)));
    case Halt::Cause::Fault: return i18n("the simulator cannot go on after that fault");
    case Halt::Cause::Unsupported:
        return halt.line == 0 ? halt.text
                              : i18n("the simulator cannot run {}: {}", lineName(halt.line), shortened(halt.text, 200));
    case Halt::Cause::Excerpt:
    case Halt::Cause::None: break;
    }
    return {};
}

} // namespace kernelpad
