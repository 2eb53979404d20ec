#include "core/notation/Expression.h"

#include "core/base/Outcome.h"
#include "core/notation/Tokens.h"

#include <algorithm>
#include <array>

namespace kernelpad {
namespace {

using Kind = Expression::Kind;

/// Bounds the recursion of the parser and of everything that walks a tree.
constexpr int maxDepth = 200;

void checkDepth(int depth)
{
    if (depth > maxDepth)
        fail(Status::BadInput, "the expression is nested more than {} levels deep", maxDepth);
}

/// From 1, loosest first; 0 for what is no binary operator.
int precedence(std::string_view symbol)
{
    constexpr std::array levels{"||", "&&", "|", "^", "&", "== !=", "< <= > >=", "<< >>", "+ -", "* / %"};
    for (std::size_t level = 0; level < levels.size() && !symbol.empty(); ++level) {
        if (isOneOf(symbol, levels[level]))
            return static_cast<int>(level) + 1;
    }
    return 0;
}

void addOperand(Expression &parent, Expression operand)
{
    parent.depth = std::max(parent.depth, operand.depth + 1);
    checkDepth(parent.depth);
    parent.operands.push_back(std::move(operand));
}

Expression node(Kind kind, std::string_view text, Expression operand)
{
    Expression parent{kind, std::string(text)};
    addOperand(parent, std::move(operand));
    return parent;
}

class Parser
{
public:
    explicit Parser(std::string_view source)
        : m_tokens(source)
    {}

    Expression whole()
    {
        Expression result = conditional(0);
        if (m_tokens.text() == ",")
            fail(Status::BadInput, "one value is expected here, not a list; the decimal mark is a point");
        if (m_tokens.kind() != Tokens::Kind::End)
            m_tokens.unexpected(i18n("an operator or a comma"));
        return result;
    }

private:
    Expression conditional(int depth)
    {
        Expression condition = binary(1, depth);
        if (!m_tokens.accept("?"))
            return condition;
        Expression result = node(Kind::Conditional, "?", std::move(condition));
        addOperand(result, conditional(depth + 1));
        m_tokens.expect(":");
        addOperand(result, conditional(depth + 1));
        return result;
    }

    Expression binary(int loosest, int depth)
    {
        Expression left = unary(depth);
        for (int level = 0; (level = precedence(m_tokens.text())) >= loosest;) {
            left = node(Kind::Binary, m_tokens.take(), std::move(left));
            addOperand(left, binary(level + 1, depth + 1));
        }
        return left;
    }

    Expression unary(int depth)
    {
        checkDepth(depth);
        if (m_tokens.accept("-"))
            return negation(depth);
        if (m_tokens.kind() == Tokens::Kind::Symbol && isOneOf(m_tokens.text(), "+ ! ~")) {
            const std::string_view symbol = m_tokens.take();
            return node(Kind::Unary, symbol, unary(depth + 1));
        }
        if (!m_tokens.accept("("))
            return primary(depth);
        if (scalarTypeNamed(m_tokens.text())) {
            const std::string_view type = m_tokens.take();
            m_tokens.expect(")");
            return node(Kind::Cast, type, unary(depth + 1));
        }
        Expression inner = conditional(depth + 1);
        m_tokens.expect(")");
        return inner;
    }

    /// A literal too large for `long` is unsigned, so its minus sign would wrap around without this.
    Expression negation(int depth)
    {
        const auto *large = std::get_if<std::uint64_t>(&m_tokens.number());
        if (m_tokens.kind() != Tokens::Kind::Number || !large || contains(lowercase(m_tokens.text()), "u"))
            return node(Kind::Unary, "-", unary(depth + 1));
        if (*large != std::uint64_t{1} << 63)
            fail(Status::BadInput, "the number -{} is out of range", m_tokens.text());
        m_tokens.take();
        return {.value = std::numeric_limits<std::int64_t>::min()};
    }

    Expression primary(int depth)
    {
        if (m_tokens.kind() == Tokens::Kind::Number) {
            Expression literal{.value = m_tokens.number()};
            literal.text = m_tokens.take(); // Its base and its suffix decide its type.
            return literal;
        }
        Expression result{Kind::Name, name(i18n("a value"))};
        if (result.text == "args" && m_tokens.accept("."))
            result.text += "." + name(i18n("an argument's name"));
        if (m_tokens.accept("(")) {
            result.kind = Kind::Call;
            if (m_tokens.accept(")"))
                return result;
            do
                addOperand(result, conditional(depth + 1));
            while (m_tokens.accept(","));
            m_tokens.expect(")");
            return result;
        }
        if (m_tokens.accept("[")) {
            result.kind = Kind::Index;
            addOperand(result, conditional(depth + 1));
            if (m_tokens.text() == ",")
                fail(Status::BadInput, "{0}[…] takes one flat index, such as {0}[row * width + col]", result.text);
            m_tokens.expect("]");
        }
        result.member = member();
        return result;
    }

    /// A path such as ".path[2].y", without its first point.
    std::string member()
    {
        std::string path;
        while (m_tokens.accept(".")) {
            path += (path.empty() ? "" : ".") + name(i18n("the name of a component or field"));
            while (m_tokens.accept("[")) {
                if (m_tokens.kind() != Tokens::Kind::Number)
                    m_tokens.unexpected(i18n("a plain number, as the index of a field,"));
                path += format("[{}]", m_tokens.take());
                m_tokens.expect("]");
            }
        }
        return path;
    }

    std::string name(std::string_view wanted)
    {
        if (m_tokens.kind() != Tokens::Kind::Name)
            m_tokens.unexpected(wanted);
        return std::string(m_tokens.take());
    }

    Tokens m_tokens;
};

} // namespace

Expression Expression::parse(std::string_view source)
{
    return Parser(source).whole();
}

void Expression::collectNames(std::set<std::string> &names) const
{
    if (kind == Kind::Name || kind == Kind::Index)
        names.insert(text);
    if (kind == Kind::Call && text == "sum" && operands.size() == 4) {
        std::set<std::string> inBody;
        operands[3].collectNames(inBody);
        inBody.erase(operands[0].text);
        names.merge(inBody);
        operands[1].collectNames(names);
        operands[2].collectNames(names);
        return;
    }
    for (const Expression &operand : operands)
        operand.collectNames(names);
}

std::vector<std::string> splitList(std::string_view text)
{
    std::vector<std::string> parts;
    if (trimmed(text).empty())
        return parts;
    int depth = 0;
    std::size_t start = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char c = text[at];
        if (c == '\'') {
            at += text.substr(at, 2) == "'\\" ? 3 : 2;
        } else if (c == '(' || c == '[' || c == '{') {
            ++depth;
        } else if (c == ')' || c == ']' || c == '}') {
            --depth;
        } else if (c == ',' && depth == 0) {
            parts.emplace_back(trimmed(text.substr(start, at - start)));
            start = at + 1;
        }
    }
    parts.emplace_back(trimmed(text.substr(start)));
    return parts;
}

std::string productText(std::vector<std::string> factors)
{
    for (std::string &factor : factors) {
        if (factors.size() > 1 && !std::ranges::all_of(factor, isNamePart))
            factor = format("({})", factor);
    }
    return join(factors, " * ");
}

} // namespace kernelpad
