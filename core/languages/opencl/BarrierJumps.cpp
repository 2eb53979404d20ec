#include "core/languages/opencl/BarrierJumps.h"

#include "core/base/Text.h"
#include "core/languages/opencl/BarrierBranches.h"
#include "core/languages/opencl/BarrierCode.h"

#include <algorithm>
#include <utility>

namespace kernelpad {
namespace {

/// Each block takes a pass over the source, so this bounds the time.
constexpr int mostDeferringBlocks = 64;

/// Positions of tokens. `end` is the position after the last one.
struct TokenRange
{
    std::size_t first = 0;
    std::size_t end = 0;

    bool holds(std::size_t at) const { return first <= at && at < end; }
};

/// Defers the jumps of one block. They are in its tail, which is what follows the last statement with a barrier. A jump
/// in front of a barrier needs no help, since all work-items must take it or none.
class JumpDeferrer
{
public:
    JumpDeferrer(const BarrierCode &code, int number)
        : m_code(code)
        , m_tokens(code.tokens())
        , m_jumps(jumpsFromBarrierBranches(code))
        , m_way(format("kernelpad_way{}", number))
        , m_label(format("kernelpad_end{}", number))
        , m_value(format("kernelpad_value{}", number))
    {}

    /// Takes the block that ends first, because its deferred jumps may land in the tail of the block around it.
    Insertions deferNextBlock()
    {
        for (std::size_t at = 0; at < m_tokens.size() && !m_jumps.empty() && m_insertions.empty(); ++at) {
            if (m_tokens[at] == "{") {
                m_open.push_back(at);
            } else if (m_tokens[at] == "}" && !m_open.empty()) {
                if (m_open.size() <= BarrierCode::deepestNesting)
                    deferIn({m_open.back(), at + 1});
                m_open.pop_back();
            }
        }
        return std::move(m_insertions);
    }

    /// The first jump that deferNextBlock() has had to leave, or null.
    const char *undeferred() const
    {
        for (const auto &[name, body] : m_code.macros()) {
            for (std::size_t at = 1; at < body.size() && !m_undeferred; ++at) {
                if (m_jumps.contains(body[at].data()) && m_code.isJumpMacro(name) && !isOneOf(body[at - 1], "; }"))
                    return body[at].data();
            }
        }
        return m_undeferred;
    }

private:
    TokenSpan tokensIn(TokenRange range) const { return m_tokens.subspan(range.first, range.end - range.first); }
    const char *endOf(std::size_t at) const { return m_tokens[at].data() + m_tokens[at].size(); }
    void insertBefore(std::size_t at, std::string text) { m_insertions.emplace(m_tokens[at].data(), std::move(text)); }
    void insertAfter(std::size_t at, std::string text) { m_insertions.emplace(endOf(at), std::move(text)); }

    /// Empty if the block has no barrier.
    TokenRange tailOf(TokenRange block) const
    {
        std::size_t first = block.end - 1;
        bool awaitsEnd = false;
        for (std::size_t at = block.first + 1; at + 1 < block.end; ++at) {
            const std::size_t last = isOneOf(m_tokens[at], "( {") ? closingBracket(m_tokens, at) : at;
            if (last + 1 >= block.end)
                return {};
            awaitsEnd = awaitsEnd || m_code.hasBarrier(tokensIn({at, last + 1}));
            const bool goesOn = m_tokens[last + 1] == "else" || (m_tokens[at - 1] == "do" && m_tokens[at] == "{");
            if (isOneOf(m_tokens[last], "; }") && !goesOn && std::exchange(awaitsEnd, false))
                first = last + 1;
            at = last;
        }
        return {awaitsEnd ? block.end - 1 : first, block.end - 1};
    }

    /// The `if` statement that has the block as one of its sides, or the block itself if that stands alone. Nothing if
    /// it is the body of anything else.
    std::optional<TokenRange> statementAround(TokenRange block) const
    {
        if (m_open.size() < 2)
            return {};
        if (isOneOf(m_tokens[block.first - 1], "; { }"))
            return block;
        for (std::size_t at = block.first - 1; at > m_open[m_open.size() - 2]; --at) {
            if (m_tokens[at] != "if")
                continue;
            const std::size_t side = closingBracket(m_tokens, at + 1) + 1;
            const bool isElse = m_tokens[block.first - 1] == "else"
                                && m_code.statementEnd(m_tokens, side) == std::optional(block.first - 1);
            if (const auto end = side == block.first || isElse ? m_code.statementEnd(m_tokens, at) : std::nullopt)
                return TokenRange{at, *end};
        }
        return {};
    }

    bool isInLoop(std::size_t position) const
    {
        for (std::size_t at = m_open.front(); at < position; ++at) {
            // A `while` that ends a `do` statement has an empty body, so it holds nothing.
            const std::size_t body = m_tokens[at] == "do"                 ? at + 1
                                     : isOneOf(m_tokens[at], "for while") ? closingBracket(m_tokens, at + 1) + 1
                                                                          : 0;
            if (body != 0 && TokenRange{body, m_code.statementEnd(m_tokens, body).value_or(0)}.holds(position))
                return true;
        }
        return false;
    }

    /// Whether the preprocessor might keep one of the two tokens, and drop the other.
    bool areSeparatedByCondition(std::size_t first, std::size_t second) const
    {
        int depth = 0;
        for (const std::string_view line : splitLines({m_tokens[first].data(), m_tokens[second].data()})) {
            const std::string_view text = trimmed(line);
            const std::string_view directive = text.starts_with('#') ? leadingName(trimmed(text.substr(1))) : "";
            if (depth == 0 && isOneOf(directive, "elif else endif"))
                return true;
            depth += directive.starts_with("if") ? 1 : directive == "endif" ? -1 : 0;
        }
        return depth != 0;
    }

    /// What stands in front of the name of the function that the block is in, without its specifiers.
    std::string returnType() const
    {
        std::size_t first = m_open.front();
        while (first > 0 && !isOneOf(m_tokens[first - 1], "; }"))
            --first;
        std::string type;
        for (std::size_t at = first; at + 1 < m_open.front(); ++at) {
            if (m_tokens[at] == "__attribute__")
                at = closingBracket(m_tokens, at + 1);
            else if (m_tokens[at + 1] == "(")
                break;
            else if (!isOneOf(m_tokens[at], "static inline __inline extern"))
                type += format("{} ", m_tokens[at]);
        }
        return type;
    }

    /// Makes each `return` and `goto` note its number and go to the tail's end. Returns the
    /// statements that take these jumps.
    std::string deferReturnsAndGotos(TokenRange tail)
    {
        const TokenSpan tokens = tokensIn(tail);
        std::string jumps;
        bool returnsValue = false;
        for (std::size_t at = tail.first; at < tail.end; ++at) {
            if (!isOneOf(m_tokens[at], "return goto"))
                continue;
            const std::size_t last =
                tail.first + (std::ranges::find(tokens.subspan(at - tail.first), ";") - tokens.begin());
            if (last >= tail.end)
                continue;
            const bool hasValue = m_tokens[at] == "return" && last > at + 1;
            const std::size_t number = at + 3;
            // The jump's own text stays where it is, behind a `goto` that passes it over.
            const std::string value = hasValue ? format("{} = ({}); ", m_value, textOf({at + 1, last})) : "";
            insertBefore(at, format("{{ {}{} = {}; goto {}; ", value, m_way, number, m_label));
            insertAfter(last, " }");
            jumps += format("if ({} == {}) {}; ", m_way, number, hasValue ? "return " + m_value : textOf({at, last}));
            returnsValue = returnsValue || hasValue;
        }
        if (returnsValue) {
            insertAfter(m_open.front(), format(" {}{}; ", returnType(), m_value));
            m_endOfFunction = format(" return {}; ", m_value); // Or the compiler would warn that one is missing.
        }
        return jumps;
    }

    /// On one line.
    std::string textOf(TokenRange range) const
    {
        std::string text(m_tokens[range.first].data(), endOf(range.end - 1));
        std::ranges::replace(text, '\n', ' ');
        return text;
    }

    /// Notes the tail's jumps that stay as they are: those in macros, and if `isLeft`, all that have a condition.
    void noteJumps(TokenRange tail, bool isLeft)
    {
        for (std::size_t at = tail.first, depth = 0; at < tail.end && !m_undeferred; ++at) {
            depth += (m_tokens[at] == "{") - (m_tokens[at] == "}");
            const bool hasCondition = depth > 0 || isOneOf(m_tokens[at - 1], ") else");
            if (m_jumps.contains(m_tokens[at].data()) && (m_code.isJumpMacro(m_tokens[at]) || (isLeft && hasCondition)))
                m_undeferred = m_tokens[at].data();
        }
    }

    void deferIn(TokenRange block)
    {
        const TokenRange tail = tailOf(block);
        const TokenSpan tokens = tokensIn(tail);
        const auto isAtRisk = [&](std::string_view token) { return m_jumps.contains(token.data()); };
        const auto isDone = [](std::string_view token) { return token == "__label__"; };
        if (std::ranges::none_of(tokens, isAtRisk) || std::ranges::any_of(tokens, isDone))
            return;
        noteJumps(tail, false);
        const std::optional<TokenRange> statement = statementAround(block);
        const TokenRange whole = statement.value_or(block);
        const std::size_t functionEnd = closingBracket(m_tokens, m_open.front());
        if (hasLabel(tail) || functionEnd >= m_tokens.size() || areSeparatedByCondition(whole.first, tail.first - 1)
            || areSeparatedByCondition(tail.first - 1, tail.end) || areSeparatedByCondition(tail.end, whole.end - 1)) {
            noteJumps(tail, true);
            return;
        }

        // With several insertions at one place, their order here is their order in the text.
        const bool needsBraces = statement && !isOneOf(m_tokens[statement->first - 1], "; { }");
        const bool loops = isInLoop(block.first);
        // Unless the variable is volatile, the optimiser turns the tests of it back into the original jumps.
        const std::string declaration = format("{} volatile int {} = 0; ", needsBraces ? "{" : "", m_way);
        statement ? insertBefore(statement->first, declaration) : insertAfter(tail.first - 1, declaration);
        // A loop that runs once catches exactly those `continue` and `break` statements that would leave the tail.
        insertAfter(tail.first - 1,
                    format("{{ __label__ {}; {}", m_label, loops ? format("{} = 2; do {{ ", m_way) : ""));
        std::string jumps = deferReturnsAndGotos(tail);
        if (jumps.empty() && !loops) {
            m_insertions.clear();
            return;
        }
        jumps += loops ? format("if ({0} == 1) continue; if ({0} == 2) break; ", m_way) : "";
        insertBefore(tail.end,
                     format("{} {}:; }}{}", loops ? format(" {0} = 0; break; }} while ({0} = 1, 0);", m_way) : "",
                            m_label, statement ? "" : std::string(joinStatement) + jumps));
        if (statement)
            insertAfter(statement->end - 1, format(" {}{}", jumps, needsBraces ? "}" : ""));
        insertBefore(functionEnd, m_endOfFunction);
    }

    /// Whether a `goto`, or a `switch` around the tail, can jump into it.
    bool hasLabel(TokenRange tail) const
    {
        for (std::size_t at = tail.first; at < tail.end; ++at) {
            if (m_tokens[at] == "switch")
                at = m_code.statementEnd(m_tokens, at).value_or(at + 1) - 1;
            else if (m_tokens[at] == "case" || (m_tokens[at + 1] == ":" && isOneOf(m_tokens[at - 1], "; { } ) else")))
                return true;
        }
        return false;
    }

    const BarrierCode &m_code;
    TokenSpan m_tokens;
    std::set<const char *> m_jumps;
    std::string m_way; ///< The variable that says which jump to take: 0 for none, 1 for `continue` and 2 for `break`.
    std::string m_label;
    std::string m_value; ///< The variable that holds what is to be returned.
    std::string m_endOfFunction;
    std::vector<std::size_t> m_open; ///< The braces around the block, from the function's inwards, and its own.
    Insertions m_insertions;
    const char *m_undeferred = nullptr;
};

/// The rewritten text, and the line of the first jump that is left.
std::pair<std::string, int> deferJumps(std::string_view source)
{
    std::string text(source);
    int line = 0;
    for (int number = 0; number < mostDeferringBlocks; ++number) {
        const BarrierCode code(text);
        JumpDeferrer deferrer(code, number);
        const Insertions insertions = deferrer.deferNextBlock();
        if (const char *left = line == 0 ? deferrer.undeferred() : nullptr)
            line = 1 + static_cast<int>(std::count(text.c_str(), left, '\n'));
        if (insertions.empty())
            break;
        text = withInsertions(text, insertions);
    }
    return {text, line};
}

} // namespace

std::string withDeferredJumps(std::string_view source)
{
    return deferJumps(source).first;
}

int lineOfUndeferredJump(std::string_view source)
{
    return deferJumps(source).second;
}

std::string explainUndeferredJump()
{
    return i18n(
        "PoCL 3.1 would compile this jump wrongly, because it follows a barrier in a branch. Replace it with an "
        "'if' around the code that it skips, or choose another device");
}

} // namespace kernelpad
