#pragma once

#include "core/languages/SourceTokens.h"

#include <map>
#include <optional>
#include <set>
#include <string>

namespace kernelpad {

/// A source without comments, read far enough to tell where its statements end and which of them reach a barrier. The
/// tokens point into the source.
class BarrierCode
{
public:
    /// Code that is nested more deeply is not read, which bounds the stack and the time.
    static constexpr int deepestNesting = 64;

    /// A source that has no barrier gives no tokens.
    explicit BarrierCode(std::string_view source);

    TokenSpan tokens() const { return m_code; }
    const std::multimap<std::string_view, std::vector<std::string_view>> &macros() const { return m_macros; }

    /// The first use of a barrier, or of a macro or a function that leads to one.
    TokenSpan::iterator firstBarrier(TokenSpan tokens) const;
    bool hasBarrier(TokenSpan tokens) const { return firstBarrier(tokens) != tokens.end(); }
    /// Whether the name is a macro that can leave the statement that it is used in.
    bool isJumpMacro(std::string_view name) const { return m_jumpMacros.contains(name); }
    /// The position after the statement at `at`, unless a macro may hide where it ends.
    std::optional<std::size_t> statementEnd(TokenSpan tokens, std::size_t at, int depth = 0) const;

private:
    void findBarrierNames();
    void findStatementMacros();

    std::vector<std::string_view> m_code;
    std::multimap<std::string_view, std::vector<std::string_view>> m_macros;
    std::set<std::string_view> m_statementMacros; ///< The macros that may stand for more than one statement.
    std::set<std::string_view> m_jumpMacros;
    std::set<std::string_view> m_barrierNames{"barrier", "work_group_barrier", "wait_group_events"};
};

/// LLVM's own empty statement, which no optimiser removes. Unlike inline assembly, it leaves a loop free to be
/// vectorised.
constexpr std::string_view joinStatement =
    " { void kernelpad_join(void) __asm__(\"llvm.sideeffect\"); __attribute__((nomerge)) kernelpad_join(); } ";

/// Texts to put into a source, by the character that each goes in front of.
using Insertions = std::multimap<const char *, std::string>;

std::string withInsertions(std::string_view source, const Insertions &insertions);

} // namespace kernelpad
