#include "core/languages/opencl/BarrierBranches.h"

#include "core/base/Text.h"
#include "core/languages/opencl/BarrierCode.h"

#include <algorithm>
#include <functional>

namespace kernelpad {
namespace {

bool isJump(std::string_view token)
{
    return isOneOf(token, "continue return goto");
}

/// Finds the branches that hold a barrier, in the code and in the bodies of macros.
class BranchFinder
{
public:
    explicit BranchFinder(const BarrierCode &code)
        : m_code(code)
    {
        visit(code.tokens(), 0);
        for (const auto &[name, body] : code.macros())
            visit(body, 0);
    }

    const Insertions &insertions() const { return m_insertions; }

private:
    void visit(TokenSpan tokens, int depth)
    {
        for (std::size_t at = 0; at < tokens.size() && depth <= BarrierCode::deepestNesting; ++at) {
            auto end = isOneOf(tokens[at], "if {") ? m_code.statementEnd(tokens, at) : std::nullopt;
            if (!end && tokens[at] == "if") // Its first side may still be plain.
                end = m_code.statementEnd(tokens, closingBracket(tokens, at + 1) + 1);
            if (!end)
                continue;
            const TokenSpan statement = tokens.subspan(at, *end - at);
            if (m_code.hasBarrier(statement) && tokens[at] == "if")
                visitIf(statement, depth + 1);
            else if (m_code.hasBarrier(statement))
                visitBlock(statement, depth + 1);
            at = *end - 1;
        }
    }

    /// PoCL adds a barrier to the side that has none, so both are joined.
    void visitIf(TokenSpan statement, int depth)
    {
        const TokenSpan sides = statement.subspan(closingBracket(statement, 1) + 1);
        const std::size_t firstSize = m_code.statementEnd(sides, 0).value_or(sides.size());
        for (const TokenSpan side : {sides.first(firstSize), sides.subspan(std::min(firstSize + 1, sides.size()))}) {
            if (side.empty())
                continue;
            visit(side.front() == "{" ? side.subspan(1, side.size() - 2) : side, depth);
            joinBeforeJumps({m_code.firstBarrier(side), side.end()});
            joinAtEnd(side);
        }
    }

    /// The rest of a block is a branch too, behind a jump or a `case`.
    void visitBlock(TokenSpan block, int depth)
    {
        const TokenSpan inside = block.subspan(1, block.size() - 2);
        visit(inside, depth);
        const auto fork = std::ranges::find_if(
            inside, [this](auto token) { return isJump(token) || token == "case" || m_code.isJumpMacro(token); });
        if (const TokenSpan rest(fork, inside.end()); m_code.hasBarrier(rest)) {
            joinBeforeJumps({m_code.firstBarrier(rest), rest.end()});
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
            if (!isJump(token) && token != "break" && !m_code.isJumpMacro(token))
                continue;
            if (m_jumps.insert(token.data()).second && isOneOf(behindBarrier[at - 1], "; }"))
                m_insertions.emplace(token.data(), joinStatement);
        }
    }

    const BarrierCode &m_code;
    Insertions m_insertions;
    std::set<const char *> m_jumps;
};

} // namespace

std::string withJoinedBranches(std::string_view source)
{
    const BarrierCode code(source);
    return withInsertions(source, BranchFinder(code).insertions());
}

bool mayJumpBehindBarrier(std::string_view source)
{
    const auto has = std::bind_front(mentions, source);
    return std::ranges::any_of(split("barrier work_group_barrier wait_group_events", ' '), has)
           && std::ranges::any_of(split("break continue goto return", ' '), has);
}

} // namespace kernelpad
