#include "core/model/TypeLayout.h"

#include "core/base/Outcome.h"

#include <algorithm>

namespace kernelpad {
namespace {

/// Each is a column of the table.
constexpr std::size_t maxLanes = 1 << 16;

std::string pathTo(const std::string &outer, const std::string &member)
{
    return outer.empty() || member.empty() ? outer + member : outer + "." + member;
}

/// Whether `pick` names `path`, or something inside it.
bool leadsThrough(const std::string &pick, const std::string &path)
{
    return pick == path || pick.starts_with(path + ".");
}

void addPicks(const TypeLayout &type, const std::string &path, std::vector<std::string> &picks)
{
    for (const TypeLayout &member : type.members) {
        const std::string inner = pathTo(path, member.name);
        if (type.kind == TypeLayout::Kind::Union && !member.name.empty())
            picks.push_back(inner);
        addPicks(member, inner, picks);
    }
}

/// `path` has no indexes in it, since a pick holds for every item of an array.
const TypeLayout &pickedMember(const TypeLayout &type, const std::string &path, const std::vector<std::string> &picks)
{
    for (const TypeLayout &member : type.members) {
        const auto names = [&](const std::string &pick) { return leadsThrough(pick, pathTo(path, member.name)); };
        if (!member.name.empty() && std::ranges::any_of(picks, names))
            return member;
    }
    return *std::ranges::max_element(type.members, {}, &TypeLayout::size);
}

struct Flattener
{
    const std::vector<std::string> &picks;
    ElementType element;
    std::size_t steps = 0;

    void add(const TypeLayout &type, std::uint64_t offset, const std::string &name, const std::string &path)
    {
        if (element.lanes.size() > maxLanes || ++steps > 16 * maxLanes)
            fail(Status::BadInput, "{} has more than {} numbers in it", element.name, formatCount(maxLanes));
        const auto addMember = [&](const TypeLayout &member) {
            add(member, offset + member.offset, pathTo(name, member.name), pathTo(path, member.name));
        };
        if (type.kind == TypeLayout::Kind::BuiltIn) {
            addBuiltIn(type, offset, name);
        } else if (type.members.empty()) {
            return;
        } else if (type.kind == TypeLayout::Kind::Struct) {
            std::ranges::for_each(type.members, addMember);
        } else if (type.kind == TypeLayout::Kind::Union) {
            addMember(pickedMember(type, path, picks));
        } else if (const TypeLayout &item = type.members[0]; type.kind == TypeLayout::Kind::Array && item.size > 0) {
            for (std::uint64_t index = 0; index < type.size / item.size; ++index)
                add(item, offset + index * item.size, format("{}[{}]", name, index), path);
        }
    }

    void addBuiltIn(const TypeLayout &type, std::uint64_t offset, const std::string &name)
    {
        const auto builtIn = ElementType::builtIn(type.plainName);
        if (!builtIn || offset > element.size || builtIn->size > element.size - offset)
            fail(Status::BadInput, "the layout of {} makes no sense at '{}'", element.name, name);
        for (const Lane &lane : builtIn->lanes)
            element.lanes.push_back({pathTo(name, lane.name), lane.type, offset + lane.offset});
    }
};

void addRows(const TypeLayout &type, const LayoutRow &outer, std::vector<LayoutRow> &rows)
{
    const int depth = outer.depth + 1;
    std::uint64_t end = 0;
    const auto padTo = [&](std::uint64_t offset) {
        if (offset > end)
            rows.push_back({"", "", outer.offset + end, offset - end, depth});
    };
    if (const auto vector = ElementType::builtIn(type.plainName); vector && type.kind == TypeLayout::Kind::BuiltIn) {
        for (const Lane &lane : vector->lanes) {
            end = lane.offset + sizeOf(lane.type);
            rows.push_back({lane.name.empty() ? "value" : pathTo(outer.name, lane.name), std::string(nameOf(lane.type)),
                            outer.offset + lane.offset, sizeOf(lane.type), depth});
        }
    }
    for (const TypeLayout &member : type.members) {
        padTo(member.offset);
        const TypeLayout *item = &member;
        while (item->kind == TypeLayout::Kind::Array && !item->members.empty())
            item = item->members.data();
        const bool hasHiddenLane = member.kind == TypeLayout::Kind::BuiltIn && member.plainName.ends_with('3');
        const LayoutRow row{type.kind == TypeLayout::Kind::Array ? outer.name + "[0]" : pathTo(outer.name, member.name),
                            member.typeName,
                            outer.offset + member.offset,
                            member.size,
                            depth,
                            item->members.empty() && !hasHiddenLane};
        rows.push_back(row);
        if (!row.isLeaf)
            addRows(member, row, rows);
        end = std::max(end, type.kind == TypeLayout::Kind::Array ? type.size : member.offset + member.size);
    }
    padTo(type.size);
}

} // namespace

TypeLayout TypeLayout::of(const ElementType &builtIn)
{
    return {TypeLayout::Kind::BuiltIn, builtIn.name, builtIn.name, builtIn.size, builtIn.size};
}

ElementType TypeLayout::flattened(const std::vector<std::string> &picks) const
{
    const std::vector<std::string> possible = picks.empty() ? picks : possiblePicks();
    for (const std::string &pick : picks) {
        if (std::ranges::count(possible, pick) == 0)
            fail(Status::BadInput, "no union in {} has a member '{}'{}", typeName, pick, suggestion(pick, possible));
    }
    Flattener flattener{picks, {kind == TypeLayout::Kind::BuiltIn ? plainName : typeName, size}};
    flattener.element.isRecord = kind != TypeLayout::Kind::BuiltIn;
    flattener.add(*this, 0, "", "");
    if (flattener.element.lanes.empty())
        fail(Status::BadInput, "{} holds no numbers", typeName);
    return std::move(flattener.element);
}

std::vector<std::string> TypeLayout::possiblePicks() const
{
    std::vector<std::string> picks;
    if (kind != TypeLayout::Kind::Void)
        addPicks(*this, "", picks);
    return picks;
}

std::vector<LayoutRow> rowsOf(const TypeLayout &layout)
{
    std::vector<LayoutRow> rows;
    if (layout.kind != TypeLayout::Kind::Void && layout.kind != TypeLayout::Kind::Opaque)
        addRows(layout, {.depth = -1}, rows);
    return rows;
}

} // namespace kernelpad
