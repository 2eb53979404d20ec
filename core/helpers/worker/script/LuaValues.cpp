#include "core/helpers/worker/script/LuaValues.h"

#include "core/base/Outcome.h"

#include <lua.hpp>

#include <algorithm>

namespace kernelpad::script {
namespace {

constexpr int deepestTable = 8;

Number toNumber(lua_State *state, int index)
{
    if (lua_isinteger(state, index))
        return std::int64_t{lua_tointeger(state, index)};
    if (lua_isboolean(state, index))
        return std::int64_t{lua_toboolean(state, index)};
    if (lua_type(state, index) != LUA_TNUMBER)
        fail(Status::BadInput, "a number is needed, not {}", describeValue(state, index));
    return lua_tonumber(state, index);
}

void storeIn(const Lane &lane, const Number &number, std::vector<std::byte> &bytes)
{
    // Lua has only signed integers, so the upper half of a ulong's values is negative there.
    const auto *whole = std::get_if<std::int64_t>(&number);
    store(lane.type, whole && lane.type == ScalarType::ULong ? Number(std::uint64_t(*whole)) : number,
          &bytes[lane.offset]);
}

void flatten(lua_State *state, int index, std::vector<Number> &numbers, std::size_t most, int depth)
{
    if (!lua_istable(state, index) || depth == deepestTable) {
        numbers.push_back(toNumber(state, index));
        return;
    }
    const auto length = static_cast<lua_Integer>(lua_rawlen(state, index));
    for (lua_Integer at = 1; at <= length && numbers.size() <= most; ++at) {
        lua_rawgeti(state, index, at);
        flatten(state, lua_gettop(state), numbers, most, depth + 1);
        lua_pop(state, 1);
    }
}

void toLanes(lua_State *state, int index, std::span<const Lane> lanes, std::string_view name,
             std::vector<std::byte> &bytes)
{
    if (!lua_istable(state, index)) {
        for (const Lane &lane : lanes)
            storeIn(lane, toNumber(state, index), bytes);
        return;
    }
    std::vector<Number> numbers;
    flatten(state, index, numbers, lanes.size(), 0);
    if (numbers.size() != lanes.size())
        fail(Status::BadInput, "{} has {}, and the list has {}", name, formatCount(lanes.size(), "number"),
             numbers.size() > lanes.size() ? "more" : std::to_string(numbers.size()));
    for (std::size_t lane = 0; lane < lanes.size(); ++lane)
        storeIn(lanes[lane], numbers[lane], bytes);
}

/// Those of the outermost field that `first` belongs to.
std::span<const Lane> fieldFrom(std::span<const Lane>::iterator first, std::span<const Lane> lanes)
{
    return {first, std::find_if(first, lanes.end(), [&](const Lane &lane) { return lane.field() != first->field(); })};
}

void pushLanes(lua_State *state, std::span<const Lane> lanes, std::span<const std::byte> bytes)
{
    if (lanes.size() > 1)
        lua_createtable(state, static_cast<int>(lanes.size()), 0);
    for (lua_Integer at = 1; const Lane &lane : lanes) {
        const Number number = load(lane.type, &bytes[lane.offset]);
        if (isFloating(lane.type))
            lua_pushnumber(state, toDouble(number));
        else
            lua_pushinteger(state, std::visit([](auto value) { return static_cast<lua_Integer>(value); }, number));
        if (lanes.size() > 1)
            lua_rawseti(state, -2, at++);
    }
}

void toSizes(lua_State *state, int index, std::string_view what, std::vector<std::uint64_t> &sizes)
{
    constexpr lua_Integer mostDimensions = 3;
    sizes.clear();
    if (!lua_istable(state, index)) {
        if (!lua_isnoneornil(state, index))
            sizes.push_back(toCount(state, index, what));
        return;
    }
    const auto length = static_cast<lua_Integer>(lua_rawlen(state, index));
    if (length < 1 || length > mostDimensions)
        fail(Status::BadInput, "{} has 1 to 3 numbers, not {}", what, length);
    for (lua_Integer at = 1; at <= length; ++at) {
        lua_rawgeti(state, index, at);
        sizes.push_back(toCount(state, -1, what));
        lua_pop(state, 1);
    }
}

} // namespace

std::string describeValue(lua_State *state, int index)
{
    if (lua_isnoneornil(state, index))
        return "nil";
    if (lua_type(state, index) == LUA_TNUMBER)
        return i18n("the number ") + formatNumber(toNumber(state, index));
    return lua_isuserdata(state, index) ? i18n("a buffer") : format("a {}", luaL_typename(state, index));
}

std::uint64_t toCount(lua_State *state, int index, std::string_view what)
{
    int isWhole = 0;
    const lua_Integer count = lua_type(state, index) == LUA_TNUMBER ? lua_tointegerx(state, index, &isWhole) : 0;
    if (!isWhole || count < 0)
        fail(Status::BadInput, "{} must be a whole number from 0, not {}{}", what, describeValue(state, index),
             lua_type(state, index) == LUA_TNUMBER && !isWhole ? i18n("; // divides without a remainder") : "");
    return count;
}

void toRange(lua_State *state, Range &range)
{
    toSizes(state, 1, i18n("the global size"), range.global);
    toSizes(state, 2, i18n("the local size"), range.local);
    if (range.global.empty())
        fail(Status::BadInput, "a launch starts with its global size, and then its local size or nil");
    range.offset.clear();
    if (lua_istable(state, 1)) {
        lua_pushliteral(state, "offset");
        lua_rawget(state, 1);
        toSizes(state, lua_gettop(state), i18n("the offset"), range.offset);
        lua_pop(state, 1);
    }
}

void toElement(lua_State *state, int index, const ElementType &type, std::vector<std::byte> &bytes)
{
    bytes.assign(type.size, {});
    if (!type.isRecord || !lua_istable(state, index) || lua_rawlen(state, index) > 0) {
        toLanes(state, index, type.lanes, type.name, bytes);
        return;
    }
    const std::span<const Lane> lanes = type.lanes;
    for (lua_pushnil(state); lua_next(state, index); lua_pop(state, 1)) {
        const std::string name =
            lua_type(state, -2) == LUA_TSTRING ? lua_tostring(state, -2) : describeValue(state, -2);
        const auto first = std::ranges::find(lanes, name, &Lane::field);
        if (first == lanes.end())
            fail(Status::BadInput, "{} has no field '{}'", type.name, shortened(name));
        toLanes(state, lua_gettop(state), fieldFrom(first, lanes), name, bytes);
    }
}

void pushElement(lua_State *state, const ElementType &type, std::span<const std::byte> bytes)
{
    const std::span<const Lane> lanes = type.lanes;
    if (!type.isRecord || lanes[0].field().empty()) {
        pushLanes(state, lanes, bytes);
        return;
    }
    lua_newtable(state);
    for (auto first = lanes.begin(); first != lanes.end(); first += std::ssize(fieldFrom(first, lanes))) {
        pushLanes(state, fieldFrom(first, lanes), bytes);
        lua_setfield(state, -2, std::string(first->field()).c_str());
    }
}

} // namespace kernelpad::script
