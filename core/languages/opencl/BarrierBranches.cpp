#include "core/languages/opencl/BarrierBranches.h"

#include "core/base/Text.h"
#include "core/languages/SourceTokens.h"

#include <algorithm>
#include <functional>
#include <map>
#include <optional>
#include <set>

namespace kernelpad {
namespace {

/// LLVM's own empty statement. Unlike inline assembly, it leaves a loop free to be vectorised.
constexpr std::string_view joinStatement =
    " { void kernelpad_join(void) __asm__(\"llvm.sideeffect\"); __attribute__((nomerge)) kernelpad_join(); } ";
/// Deeper code is left as it is, which bounds the stack and the time.
constexpr int deepestNesting = 64;

using Tokens = std::vector<std::string_view>;

bool isJump(std::string_view token)
{
    return isOneOf(token, "continue return goto");
}

/// Finds the branches that hold a barrier, in the code and in the bodies of macros.
class BranchFinder
{
public:
    explicit BranchFinder(std::string_view source)
    {
        if (std::ranges::none_of(m_barrierNames, std::bind_front(mentions, source)))
            return;
        SourceTokens tokens = SourceTokens::of(source);
        m_code = std::move(tokens.code);
        for (auto &[name, body] : tokens.macros)
            m_macros.emplace(name, std::move(body));
        findBarrierNames();
        visit(m_code, 0);
        for (const auto &[name, body] : m_macros)
            visit(body, 0);
    }

    /// What to put in front of each place of the source.
    const std::multimap<const char *, std::string> &insertions() const { return m_insertions; }
    /// Null if there is none.
    const char *firstJump() const { return m_jumps.empty() ? nullptr : *m_jumps.begin(); }

private:
    /// Adds the macros and the functions that lead to a barrier.
    void findBarrierNames()
    {
        std::multimap<std::string_view, std::string_view> users;
        const auto addUser = [&](std::string_view name, TokenSpan body) {
            for (const std::string_view token : std::set(body.begin(), body.end()))
                users.emplace(token, name);
        };
        for (const auto &[name, body] : m_macros)
            addUser(name, body);
        for (const auto &[name, body] : functionsIn(m_code))
            addUser(name, body);
        for (Tokens waiting(m_barrierNames.begin(), m_barrierNames.end()); !waiting.empty();) {
            const auto [first, last] = users.equal_range(waiting.back());
            waiting.pop_back();
            for (auto user = first; user != last; ++user) {
                if (m_barrierNames.insert(user->second).second)
                    waiting.push_back(user->second);
            }
        }
    }

    TokenSpan::iterator firstBarrier(TokenSpan tokens) const
    {
        return std::ranges::find_if(tokens, [&](std::string_view token) { return m_barrierNames.contains(token); });
    }
    bool hasBarrier(TokenSpan tokens) const { return firstBarrier(tokens) != tokens.end(); }

    /// The position after the statement at `at`, unless a macro may hide where it ends.
    std::optional<std::size_t> statementEnd(TokenSpan tokens, std::size_t at, int depth = 0) const
    {
        if (at >= tokens.size() || depth > deepestNesting)
            return {};
        if (tokens[at] == "{") {
            const std::size_t close = closingBracket(tokens, at);
            return close < tokens.size() ? std::optional(close + 1) : std::nullopt;
        }
        if (isOneOf(tokens[at], "if for while switch")) {
            const auto end = statementEnd(tokens, closingBracket(tokens, at + 1) + 1, depth + 1);
            const bool hasElse = tokens[at] == "if" && end && *end < tokens.size() && tokens[*end] == "else";
            return hasElse ? statementEnd(tokens, *end + 1, depth + 1) : end;
        }
        if (m_macros.contains(tokens[at]))
            return {};
        const auto end =
            std::ranges::find_if(tokens.subspan(at), [](auto token) { return isOneOf(token, "; { } do"); });
        return end != tokens.end() && *end == ";" ? std::optional<std::size_t>(end - tokens.begin() + 1) : std::nullopt;
    }

    void visit(TokenSpan tokens, int depth)
    {
        for (std::size_t at = 0; at < tokens.size() && depth <= deepestNesting; ++at) {
            auto end = isOneOf(tokens[at], "if {") ? statementEnd(tokens, at) : std::nullopt;
            if (!end && tokens[at] == "if") // Its first side may still be plain.
                end = statementEnd(tokens, closingBracket(tokens, at + 1) + 1);
            if (!end)
                continue;
            const TokenSpan statement = tokens.subspan(at, *end - at);
            if (hasBarrier(statement) && tokens[at] == "if")
                visitIf(statement, depth + 1);
            else if (hasBarrier(statement))
                visitBlock(statement, depth + 1);
            at = *end - 1;
        }
    }

    /// PoCL adds a barrier to the side that has none, so both are joined.
    void visitIf(TokenSpan statement, int depth)
    {
        const TokenSpan sides = statement.subspan(closingBracket(statement, 1) + 1);
        const std::size_t firstSize = statementEnd(sides, 0).value_or(sides.size());
        for (const TokenSpan side : {sides.first(firstSize), sides.subspan(std::min(firstSize + 1, sides.size()))}) {
            if (side.empty())
                continue;
            visit(side.front() == "{" ? side.subspan(1, side.size() - 2) : side, depth);
            joinBeforeJumps({firstBarrier(side), side.end()});
            joinAtEnd(side);
        }
    }

    /// The rest of a block is a branch too, behind a jump or a `case`.
    void visitBlock(TokenSpan block, int depth)
    {
        const TokenSpan inside = block.subspan(1, block.size() - 2);
        visit(inside, depth);
        const auto fork = std::ranges::find_if(inside, [](auto token) { return isJump(token) || token == "case"; });
        if (const TokenSpan rest(fork, inside.end()); hasBarrier(rest)) {
            joinBeforeJumps({firstBarrier(rest), rest.end()});
            joinAtEnd(block);
        }
    }

    void joinAtEnd(TokenSpan statement)
    {
        const auto behindBarrier = std::ranges::find(statement.rbegin(), statement.rend(), "barrier").base();
        if (behindBarrier != statement.begin() && std::count(behindBarrier, statement.end(), ";") == 1)
            return; // It ends with the barrier itself, as a step of a reduction does.
        const char *end = statement.back().data() + statement.back().size();
        if (statement.front() == "{") {
            m_insertions.emplace(end - 1, joinStatement);
        } else if (!contains({statement.front().data(), end}, "#")) {
            m_insertions.emplace(statement.front().data(), "{");
            m_insertions.emplace(end, format("{}}}", joinStatement));
        }
    }

    void joinBeforeJumps(TokenSpan behindBarrier)
    {
        for (std::size_t at = 1; at < behindBarrier.size(); ++at) {
            const std::string_view token = behindBarrier[at];
            if (!isJump(token) && token != "break")
                continue;
            if (m_jumps.insert(token.data()).second && isOneOf(behindBarrier[at - 1], "; }"))
                m_insertions.emplace(token.data(), joinStatement);
        }
    }

    Tokens m_code;
    std::multimap<std::string_view, Tokens> m_macros;
    std::set<std::string_view> m_barrierNames{"barrier", "work_group_barrier", "wait_group_events"};
    std::multimap<const char *, std::string> m_insertions;
    std::set<const char *> m_jumps;
};

} // namespace

std::string withJoinedBranches(std::string_view source)
{
    const BranchFinder finder(source);
    std::string text;
    const char *copied = source.data();
    for (const auto &[place, insertion] : finder.insertions()) {
        text.append(copied, place).append(insertion);
        copied = place;
    }
    return text.append(copied, source.data() + source.size());
}

int lineOfJumpFromBarrierBranch(std::string_view source)
{
    const char *jump = BranchFinder(source).firstJump();
    return jump ? 1 + static_cast<int>(std::count(source.data(), jump, '\n')) : 0;
}

} // namespace kernelpad
