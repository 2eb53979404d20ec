#include "core/helpers/worker/script/Sandbox.h"

#include <lua.hpp>

#include <charconv>
#include <filesystem>

namespace kernelpad::script {
namespace {

constexpr std::size_t mostBytes = std::size_t{256} << 20;
constexpr int instructionsPerLook = 10000;
/// How Lua starts a message about a line of the chunk "=script".
constexpr std::string_view linePrefix = "script:";

/// Where the registry has the error of the last `assert` that failed, which the script may have caught.
constexpr const char *lastAssertion = "last assertion";

/// Whether the error on top of the stack is that one. A coroutine puts its own position before a text.
bool isFailedAssertion(lua_State *state)
{
    const int type = lua_getfield(state, LUA_REGISTRYINDEX, lastAssertion);
    const bool isIt = type == LUA_TSTRING && lua_type(state, -2) == LUA_TSTRING
                          ? std::string_view(lua_tostring(state, -2)).ends_with(lua_tostring(state, -1))
                          : type != LUA_TNIL && lua_rawequal(state, -1, -2);
    lua_pop(state, 1);
    return isIt;
}

void openSafeLibraries(lua_State *state)
{
    for (const luaL_Reg &library : {luaL_Reg{LUA_GNAME, luaopen_base},
                                    {LUA_MATHLIBNAME, luaopen_math},
                                    {LUA_STRLIBNAME, luaopen_string},
                                    {LUA_TABLIBNAME, luaopen_table},
                                    {LUA_UTF8LIBNAME, luaopen_utf8},
                                    {LUA_COLIBNAME, luaopen_coroutine}}) {
        luaL_requiref(state, library.name, library.func, 1);
        lua_pop(state, 1);
    }
    // `load` takes compiled chunks too, which Lua does not verify.
    for (const char *name : {"dofile", "loadfile", "load"}) {
        lua_pushnil(state);
        lua_setglobal(state, name);
    }
}

} // namespace

Sandbox::Sandbox(std::string path, double seconds)
    : m_path(std::move(path))
    , m_seconds(seconds)
    , m_state(lua_newstate(allocate, this))
{
    if (!m_state)
        fail(Status::Refused, "there is no memory for the script");
    *static_cast<Sandbox **>(lua_getextraspace(m_state)) = this;
    openSafeLibraries(m_state);
    lua_register(m_state, "assert", checkAssertion);
    lua_sethook(
        m_state, [](lua_State *state, lua_Debug *) { of(state).checkLimits(state); }, LUA_MASKCOUNT,
        instructionsPerLook);
}

Sandbox::~Sandbox()
{
    m_end = m_end.value_or(Outcome()); // Finalisers may still call in.
    lua_close(m_state);
}

Sandbox &Sandbox::of(lua_State *state)
{
    return **static_cast<Sandbox **>(lua_getextraspace(state));
}

void *Sandbox::allocate(void *sandbox, void *block, std::size_t oldSize, std::size_t size)
{
    std::size_t &bytes = static_cast<Sandbox *>(sandbox)->m_bytes;
    SpareBlocks &spares = static_cast<Sandbox *>(sandbox)->m_spares;
    const std::size_t others = bytes - (block ? oldSize : 0);
    if (size == 0) {
        if (block)
            spares.give(block, oldSize);
        bytes = others;
        return nullptr;
    }
    if (size > mostBytes - others)
        return nullptr;
    void *moved = block ? std::realloc(block, size) : spares.take(size);
    bytes = moved ? others + size : bytes;
    return moved;
}

void Sandbox::push(Function function)
{
    lua_pushinteger(m_state, std::ssize(m_functions));
    m_functions.push_back(std::move(function));
    lua_pushcclosure(m_state, call, 1);
}

int Sandbox::call(lua_State *state)
{
    Sandbox &sandbox = of(state);
    if (sandbox.m_end)
        sandbox.end(state, *sandbox.m_end);
    Outcome outcome;
    try {
        return sandbox.m_functions[lua_tointeger(state, lua_upvalueindex(1))](state);
    } catch (const Error &error) {
        outcome = error.outcome();
    } catch (const std::bad_alloc &) {
        outcome = {Status::Refused, i18n("there is not enough memory")};
    }
    // A script may catch its own mistakes, but not the device's.
    if (outcome.status != Status::BadInput)
        sandbox.end(state, sandbox.placed(outcome, lineOf(state)));
    lua_pushlstring(state, outcome.message.data(), outcome.message.size());
    sandbox.m_lastMistake = outcome;
    return lua_error(state);
}

void Sandbox::checkLimits(lua_State *state)
{
    if (m_end)
        end(state, *m_end);
    if (std::chrono::duration<double>(std::chrono::steady_clock::now() - m_start).count() > m_seconds)
        end(state, placed({Status::Timeout,
                           i18n("the script was here at the time limit of {:.3g} s, and was stopped. Look for a loop "
                                "that never ends, or raise the limit",
                                m_seconds)},
                          lineOf(state)));
}

void Sandbox::end(lua_State *state, const Outcome &outcome)
{
    m_end = m_end.value_or(outcome);
    lua_sethook(state, lua_gethook(state), LUA_MASKCOUNT, 1); // Or a loop around pcall would go on for ever.
    lua_pushnil(state);
    lua_error(state);
    std::abort();
}

int Sandbox::lineOf(lua_State *state)
{
    lua_Debug frame{};
    for (int level = 0; lua_getstack(state, level, &frame); ++level) {
        if (lua_getinfo(state, "l", &frame) && frame.currentline > 0)
            return frame.currentline;
    }
    return 0;
}

int Sandbox::checkAssertion(lua_State *state)
{
    if (lua_toboolean(state, 1))
        return lua_gettop(state);
    luaL_checkany(state, 1);
    if (lua_isnoneornil(state, 2)) {
        lua_settop(state, 1);
        lua_pushliteral(state, "assertion failed!");
    }
    lua_settop(state, 2);
    lua_pushvalue(state, 2);
    lua_setfield(state, LUA_REGISTRYINDEX, lastAssertion);
    return lua_error(state);
}

int Sandbox::noteLine(lua_State *state)
{
    of(state).m_errorLine = lineOf(state);
    return 1;
}

Outcome Sandbox::placed(Outcome outcome, int line) const
{
    const std::string name = std::filesystem::path(m_path).filename();
    outcome.diagnostics = {{m_path, line, 0, Severity::Error, outcome.message}};
    outcome.message.insert(0, line > 0 ? format("{}:{}: ", name, line) : format("{}: ", name));
    return outcome;
}

void Sandbox::failWithError(int code, Status status)
{
    if (code == LUA_ERRMEM)
        throw Error(
            placed({Status::Refused, i18n("the script's own values need more than {}; keep large data in buffers",
                                          formatBytes(mostBytes))},
                   0));
    std::string_view message =
        lua_isstring(m_state, -1) ? lua_tostring(m_state, -1) : i18n("the script raised an error that is not a string");
    if (message.starts_with(linePrefix)) {
        message.remove_prefix(linePrefix.size());
        message.remove_prefix(std::from_chars(message.data(), message.data() + message.size(), m_errorLine).ptr
                              - message.data());
        message = trimmed(message.substr(message.starts_with(':') ? 1 : 0));
    }
    std::string text = shortened(message, 1000);
    for (const std::string &name : splitWords("io os require package debug dofile loadfile load"))
        text += contains(message, format("nil value (global '{}')", name))
                    ? i18n("; a script has no files, processes or modules")
                    : "";
    const bool isUncaught = !m_lastMistake.ok() && status == m_lastMistake.status && message == m_lastMistake.message;
    throw Error(placed(isUncaught ? m_lastMistake : Outcome{status, text}, m_errorLine));
}

void Sandbox::compile(const std::string &text)
{
    lua_pushcfunction(m_state, noteLine);
    if (const int code = luaL_loadbufferx(m_state, text.data(), text.size(), "=script", "t"); code != LUA_OK)
        failWithError(code, Status::BuildFailed);
}

void Sandbox::run()
{
    const int code = lua_pcall(m_state, 0, 0, -2);
    if (m_end && !m_end->ok())
        throw Error(*m_end);
    if (code != LUA_OK && !m_end)
        failWithError(code, isFailedAssertion(m_state) ? Status::Mismatch : Status::BadInput);
}

} // namespace kernelpad::script
