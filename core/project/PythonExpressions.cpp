#include "core/project/PythonExpressions.h"

#include "core/base/Outcome.h"
#include "core/notation/Fill.h"

#include <algorithm>
#include <cmath>

namespace kernelpad {
namespace {

constexpr int deepestPython = 50;
constexpr std::size_t longestPython = 100000;
constexpr std::size_t mostPythonValues = 10000;

class LoopVariable : public Scope
{
public:
    std::optional<Symbol> find(const std::string &wanted) override
    {
        return wanted == name ? std::optional<Symbol>(value) : std::nullopt;
    }
    std::vector<std::string> names() const override { return {}; }

    Number valueOf(const std::string &expression) { return evaluate(expression, {*this}); }

    std::string name;
    Number value;
};

class PythonReader
{
public:
    PythonReader(std::string_view text, const PythonLists &lists)
        : m_rest(text)
        , m_lists(lists)
    {
        advance();
    }

    std::string wholeExpression() { return atEnd(expression().text); }
    std::vector<std::string> wholeList() { return atEnd(list()); }

private:
    /// Every operation is in brackets, since C ranks some operators otherwise.
    struct Term
    {
        std::string text;
        bool isReal = false;
    };

    template<typename Result>
    Result atEnd(Result result) const
    {
        if (!m_token.empty())
            refuse();
        return result;
    }

    [[noreturn]] void refuse() const
    {
        fail(Status::BadInput, "Kernelpad reads only simple Python, and cannot go on at {}",
             m_token.empty() ? i18n("the end") : format("'{}'", shortened(m_token)));
    }

    std::string_view advance()
    {
        m_rest = trimmed(m_rest);
        std::size_t length = std::min<std::size_t>(m_rest.size(), 1);
        if (isOneOf(m_rest.substr(0, 2), "** // == != <= >= << >>")) {
            length = 2;
        } else if (length > 0 && (m_rest[0] == '\'' || m_rest[0] == '"')) {
            length = std::min(m_rest.find(m_rest[0], 1), m_rest.size() - 1) + 1;
        } else if (length > 0 && isNamePart(m_rest[0])) {
            const auto goesOn = [&](char c, char before) {
                return isNamePart(c) || (isDigit(m_rest[0]) && (c == '.' || (c == '-' && before == 'e')));
            };
            while (length < m_rest.size() && goesOn(m_rest[length], m_rest[length - 1]))
                ++length;
        }
        const std::string_view next = m_rest.substr(0, length);
        m_rest.remove_prefix(length);
        return std::exchange(m_token, next);
    }

    bool accept(std::string_view token) { return m_token == token && !advance().empty(); }

    void expect(std::string_view token)
    {
        if (!accept(token))
            refuse();
    }

    bool mayBeNegative(const Term &term) const
    {
        return contains(term.text, "-") || std::ranges::any_of(m_lists, [&](const auto &list) {
                   return contains(term.text, list.first) && contains(join(list.second, ""), "-");
               });
    }

    Term joined(const Term &a, std::string_view symbol, const Term &b) const
    {
        const bool isReal = a.isReal || b.isReal;
        if (a.text.size() + b.text.size() > longestPython)
            fail(Status::BadInput, "the expression is too long");
        if (symbol == "/")
            return {format("((double){} / {})", a.text, b.text), true};
        // Python rounds down where C rounds towards 0. C's operators are kept where the two agree, since a sweep can
        // rule out whole ranges with them.
        if (isOneOf(symbol, "// %") && (isReal || mayBeNegative(a) || mayBeNegative(b))) {
            const std::string quotient = format("(long)floor((double){} / {})", a.text, b.text);
            return symbol == "//" ? Term{quotient} : Term{format("({} - {} * {})", a.text, b.text, quotient), isReal};
        }
        if (symbol == "//")
            return {format("({} / {})", a.text, b.text)};
        if (symbol == "**")
            return {format("{}pow({}, {})", isReal ? "" : "(long)", a.text, b.text), isReal};
        return {format("({} {} {})", a.text,
                       symbol == "and"  ? "&&"
                       : symbol == "or" ? "||"
                                        : symbol,
                       b.text),
                isReal && isOneOf(symbol, "+ - *")};
    }

    Term expression()
    {
        Term value = operation(0);
        if (!accept("if"))
            return value;
        const Term condition = operation(0);
        expect("else");
        const Term other = nested([this] { return expression(); });
        return {format("({} ? {} : {})", condition.text, value.text, other.text), value.isReal || other.isReal};
    }

    template<typename Read>
    std::invoke_result_t<Read> nested(Read read)
    {
        if (++m_depth > deepestPython)
            fail(Status::BadInput, "the expression is nested more than {} levels deep", deepestPython);
        auto result = read();
        --m_depth;
        return result;
    }

    Term operation(std::size_t level)
    {
        constexpr std::array levels{"or", "and", "not", "|", "^", "&", "<< >>", "+ -", "* / // %"};
        if (level == levels.size())
            return signedPower();
        if (levels.at(level) == std::string_view("not"))
            return accept("not") ? Term{format("(!{})", nested([&] { return operation(level); }).text)}
                                 : comparison(level + 1);
        Term value = operation(level + 1);
        while (!m_token.empty() && isOneOf(m_token, levels.at(level))) {
            const std::string_view symbol = advance();
            value = joined(value, symbol, operation(level + 1));
        }
        return value;
    }

    /// In Python, `a <= b <= c` compares b with both.
    Term comparison(std::size_t level)
    {
        Term left = operation(level);
        if (const bool isNegated = accept("not"); isNegated || m_token == "in") {
            expect("in");
            Term found{"0"};
            for (const std::string &value : list())
                found = joined(found, "or", joined(left, "==", {value}));
            return {format("({}{})", isNegated ? "!" : "", found.text)};
        }
        std::optional<Term> all;
        while (!m_token.empty() && isOneOf(m_token, "== != < <= > >=")) {
            const std::string_view symbol = advance();
            const Term right = operation(level);
            const Term one = joined(std::exchange(left, right), symbol, right);
            all = all ? joined(*all, "and", one) : one;
        }
        return all.value_or(left);
    }

    Term signedPower()
    {
        if (accept("-")) {
            const Term value = nested([this] { return signedPower(); });
            return {format("(-{})", value.text), value.isReal};
        }
        const Term base = nested([this] { return primary(); });
        return accept("**") ? joined(base, "**", nested([this] { return signedPower(); })) : base;
    }

    Term primary()
    {
        if (accept("(")) {
            Term inner = expression();
            expect(")");
            return inner;
        }
        if (m_token.empty() || !isNamePart(m_token[0]))
            refuse();
        std::string name(advance());
        if (isDigit(name[0]))
            return {name, !name.starts_with("0x") && name.find_first_of(".e") != std::string::npos};
        if (isOneOf(name, "math np numpy") && accept("."))
            name = advance();
        if (accept("("))
            return call(name);
        if (!accept("["))
            return {name == "True" ? "1" : name == "False" ? "0" : name};
        const auto index = static_cast<std::size_t>(wholeNumber());
        expect("]");
        if (!m_lists.contains(name) || index >= m_lists.at(name).size())
            fail(Status::BadInput, "there is no {}[{}]", name, index);
        return {m_lists.at(name)[index]};
    }

    Term call(const std::string &name)
    {
        std::vector<Term> arguments;
        do
            arguments.push_back(expression());
        while (accept(","));
        expect(")");
        if (isOneOf(name, "min max") && arguments.size() == 1 && m_lists.contains(arguments[0].text)) {
            const auto numberOf = [](const std::string &text) { return toDouble(LoopVariable().valueOf(text)); };
            const auto [least, most] = std::ranges::minmax(m_lists.at(arguments[0].text), {}, numberOf);
            return {name == "min" ? least : most};
        }
        if (isOneOf(name, "int ceil floor round") && arguments.size() == 1)
            return {format("(long){}((double){})",
                           name == "int"     ? ""
                           : name == "round" ? "rint"
                                             : name,
                           arguments[0].text)};
        if (isOneOf(name, "abs sqrt log2") && arguments.size() == 1)
            return {format("{}({})", name, arguments[0].text), name != "abs" || arguments[0].isReal};
        if (!isOneOf(name, "min max") || arguments.size() < 2)
            fail(Status::BadInput, "Kernelpad reads only simple Python, and does not know this call of {}()", name);
        Term value = arguments[0];
        for (const Term &next : std::span(arguments).subspan(1))
            value = {format("{}({}, {})", name, value.text, next.text), value.isReal || next.isReal};
        return value;
    }

    std::int64_t wholeNumber()
    {
        const double number = toDouble(LoopVariable().valueOf(expression().text));
        if (!(std::abs(number) < 1e15) || number != std::trunc(number))
            fail(Status::BadInput, "{} is not a whole number that Kernelpad can count to", number);
        return static_cast<std::int64_t>(number);
    }

    static void add(std::vector<std::string> &values, std::string value)
    {
        if (values.size() == mostPythonValues)
            fail(Status::BadInput, "the list has more than {} values", formatCount(mostPythonValues));
        values.push_back(std::move(value));
    }

    std::vector<std::string> list()
    {
        std::vector<std::string> values;
        do {
            for (std::string &value : nested([this] { return listPart(); }))
                add(values, std::move(value));
        } while (accept("+"));
        return values;
    }

    std::vector<std::string> range()
    {
        expect("(");
        std::vector<std::int64_t> numbers;
        do
            numbers.push_back(wholeNumber());
        while (numbers.size() < 3 && accept(","));
        expect(")");
        if (numbers.size() == 1)
            numbers.insert(numbers.begin(), 0);
        numbers.resize(3, 1);
        std::vector<std::string> values;
        for (std::int64_t value = numbers[0]; numbers[2] > 0 ? value < numbers[1] : value > numbers[1];
             value += numbers[2])
            add(values, std::to_string(value));
        return values;
    }

    std::vector<std::string> listPart()
    {
        if (accept("range"))
            return range();
        std::vector<std::string> values;
        if (accept("list")) {
            expect("(");
            values = list();
            expect(")");
            return values;
        }
        const std::string_view closing = accept("(") ? ")" : "]";
        if (closing == "]")
            expect("[");
        while (m_token != closing) {
            if (m_token.size() >= 2 && (m_token[0] == '\'' || m_token[0] == '"')) {
                const std::string_view quoted = advance();
                add(values, std::string(quoted.substr(1, quoted.size() - 2)));
            } else if (const Term value = expression(); values.empty() && accept("for")) {
                values = comprehension(value);
                break;
            } else {
                add(values, formatNumber(LoopVariable().valueOf(value.text)));
            }
            if (!accept(","))
                break;
        }
        expect(closing);
        return values;
    }

    std::vector<std::string> comprehension(const Term &value)
    {
        LoopVariable variable;
        variable.name = advance();
        expect("in");
        const std::vector<std::string> inputs = list();
        const Term condition = accept("if") ? operation(0) : Term{"1"};
        std::vector<std::string> values;
        for (const std::string &input : inputs) {
            variable.value = variable.valueOf(input);
            if (toDouble(variable.valueOf(condition.text)) != 0)
                values.push_back(formatNumber(variable.valueOf(value.text)));
        }
        return values;
    }

    std::string_view m_rest;
    std::string_view m_token;
    const PythonLists &m_lists;
    int m_depth = 0;
};

} // namespace

std::string notationOfPython(std::string_view expression, const PythonLists &lists)
{
    return within(format("'{}'", shortened(expression)),
                  [&] { return PythonReader(expression, lists).wholeExpression(); });
}

std::vector<std::string> valuesOfPythonList(std::string_view list)
{
    return within(format("'{}'", shortened(list)), [&] { return PythonReader(list, {}).wholeList(); });
}

} // namespace kernelpad
