#pragma once

#include "core/base/Outcome.h"
#include "core/helpers/worker/script/SpareBlocks.h"

#include <chrono>
#include <optional>

struct lua_State;

namespace kernelpad::script {

/// A Lua state with no way to files, processes, the network or native code, and with limits on memory and time.
class Sandbox
{
public:
    /// Returns the count of its results, and may throw Error.
    using Function = std::function<int(lua_State *)>;

    /// `path` names the script in errors.
    Sandbox(std::string path, double seconds);
    Sandbox(const Sandbox &) = delete;
    Sandbox &operator=(const Sandbox &) = delete;
    ~Sandbox();

    lua_State *state() const { return m_state; }
    void push(Function function);
    /// compile() and run() throw with the script's line if they fail.
    void compile(const std::string &text);
    void run();

    /// The line that the script is running.
    static int lineOf(lua_State *state);
    /// Called from a Function to end the script, even if the script catches errors. run() then throws unless `outcome`
    /// is ok.
    [[noreturn]] void end(lua_State *state, const Outcome &outcome);

private:
    static Sandbox &of(lua_State *state);
    static void *allocate(void *sandbox, void *block, std::size_t oldSize, std::size_t size);
    static int call(lua_State *state);
    /// Lua's `assert`, but its failure can be told from other errors.
    static int checkAssertion(lua_State *state);
    static int noteLine(lua_State *state);
    void checkLimits(lua_State *state);
    Outcome placed(Outcome outcome, int line) const;
    [[noreturn]] void failWithError(int code, Status status);

    std::string m_path;
    double m_seconds;
    std::chrono::steady_clock::time_point m_start = std::chrono::steady_clock::now();
    std::size_t m_bytes = 0;
    SpareBlocks m_spares;
    std::vector<Function> m_functions;
    std::optional<Outcome> m_end;
    Outcome m_lastMistake; ///< The last error that a Function handed to the script, which may have caught it.
    int m_errorLine = 0;
    lua_State *m_state;
};

} // namespace kernelpad::script
