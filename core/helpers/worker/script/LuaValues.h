#pragma once

#include "core/model/ElementType.h"
#include "core/model/Range.h"

#include <span>

struct lua_State;

// Converts between Lua's values and the device's. A value that does not fit throws Error.
namespace kernelpad::script {

/// "a number", "a table" or "nil"
std::string describeValue(lua_State *state, int index);
/// Reads a whole number that is at least 0. `what` names the value in an error.
std::uint64_t toCount(lua_State *state, int index, std::string_view what);
/// Reads the global and the local size from a call's first two arguments. The global size may have a field `offset`.
void toRange(lua_State *state, Range &range);

/// A number stands for every component, a list for the scalars in order, and a table with names for a struct's fields.
void toElement(lua_State *state, int index, const ElementType &type, std::vector<std::byte> &bytes);
/// A scalar is a number, a vector a list, and a struct a table of those.
void pushElement(lua_State *state, const ElementType &type, std::span<const std::byte> bytes);

} // namespace kernelpad::script
