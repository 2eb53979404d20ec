#include "core/notation/Compiler.h"

#include "core/notation/Bits.h"
#include "core/notation/Fill.h"
#include "core/notation/Functions.h"
#include "core/notation/Operators.h"
#include "core/notation/Random.h"

#include <numeric>
#include <ranges>

namespace kernelpad::notation {
namespace {

using Kind = Expression::Kind;
using Counter = std::shared_ptr<std::vector<Signed>>;

AnyColumn constantOf(const Number &number)
{
    return std::visit([](auto value) { return AnyColumn(constant(value)); }, number);
}

Column<Signed> elementIndexes()
{
    return [values = std::vector<Signed>()](const Block &block) mutable {
        values.resize(block.size);
        std::iota(values.begin(), values.end(), static_cast<Signed>(block.first));
        return values.data();
    };
}

Column<Signed> valuesOf(const Counter &counter)
{
    return [counter](const Block &) { return counter->data(); };
}

AnyColumn gather(const std::string &name, const Buffer &buffer, std::size_t lane, Column<Signed> indexes)
{
    return withType(buffer.type.lanes[lane].type, [&]<typename T>(T) -> AnyColumn {
        const auto read = [name, owner = buffer.bytes, start = buffer.bytes->data() + buffer.offsetOf({0, lane}),
                           stride = buffer.type.size, count = buffer.count()](Signed index) {
            if (static_cast<Unsigned>(index) >= count)
                fail(Status::BadInput, "{}[{}] is outside its {}", name, index, formatCount(count, "element"));
            return static_cast<Widened<T>>(loadAs<T>(start + static_cast<Unsigned>(index) * stride));
        };
        return map(read, std::move(indexes));
    });
}

/// Runs the loops of all of a block's elements in step, each until its own bound.
template<typename T>
Column<T> summation(Counter counter, Column<Signed> from, Column<Signed> to, Column<T> term, std::stop_token stop)
{
    return [counter = std::move(counter), from = std::move(from), to = std::move(to), term = std::move(term),
            stop = std::move(stop), mask = std::vector<std::uint8_t>(),
            totals = std::vector<T>()](const Block &block) mutable {
        const std::size_t size = block.size;
        const Signed *starts = from(block);
        const Signed *ends = to(block);
        counter->assign(starts, starts + size);
        totals.assign(size, T{});
        mask.resize(size);
        Signed *values = counter->data();
        std::uint8_t *active = mask.data();
        for (;;) {
            std::size_t running = 0;
            for (std::size_t j = 0; j < size; ++j)
                running += active[j] = (!block.active || block.active[j]) && values[j] < ends[j];
            if (running == 0)
                return totals.data();
            throwIfStopped(stop);
            const T *terms = term({block.first, size, running == size ? nullptr : active});
            for (std::size_t j = 0; j < size; ++j) {
                if (active[j]) {
                    totals[j] = add(totals[j], terms[j]);
                    ++values[j];
                }
            }
        }
    };
}

[[noreturn]] void failWithoutLane(const ElementType &type, const std::string &member)
{
    std::vector<std::string> names;
    for (const Lane &lane : type.lanes) {
        if (lane.name.starts_with(member + ".") || lane.name.starts_with(member + "["))
            fail(Status::BadInput, ".{} has several numbers: name one, such as .{}", member, lane.name);
        names.push_back(lane.name);
    }
    fail(Status::BadInput, "{} has no part named '{}'{}", type.name, member,
         type.isRecord ? suggestion(member, names) : "");
}

class Compiler
{
public:
    Compiler(Scope &scope, const Target &target)
        : m_scope(scope)
        , m_target(target)
    {}

    AnyColumn compile(const Expression &expression)
    {
        if (expression.kind == Kind::Call && expression.text == "sum")
            return sum(expression);
        if (expression.kind == Kind::Call && isOneOf(expression.text, "count slices rows cols"))
            return extent(expression);
        // Left to right, so that the random calls are numbered alike by every C++ compiler.
        std::vector<AnyColumn> in;
        in.reserve(expression.operands.size());
        for (const Expression &operand : expression.operands)
            in.push_back(compile(operand));

        if (expression.kind == Kind::Binary && isOneOf(expression.text, "== !=") && comparesBitsOfInt(expression)) {
            for (AnyColumn &operand : in)
                operand = isRealColumn(in[0]) || isRealColumn(in[1]) ? operand : patternAs(ScalarType::Int, operand);
        }
        switch (expression.kind) {
        case Kind::Literal: return constantOf(expression.value);
        case Kind::Name: return name(expression);
        case Kind::Unary: return unary(expression.text, std::move(in[0]));
        case Kind::Binary: return binary(expression.text, std::move(in[0]), std::move(in[1]));
        case Kind::Conditional: return conditional(std::move(in[0]), std::move(in[1]), std::move(in[2]));
        case Kind::Cast: return cast(scalarTypeNamed(expression.text).value_or(ScalarType::Double), std::move(in[0]));
        case Kind::Index: return index(expression, std::move(in[0]));
        case Kind::Call: break;
        }
        if (isRandomFunction(expression.text))
            return callRandom(expression.text, nextRandomBits(), std::move(in), m_target.type);
        if (isBitFunction(expression.text))
            return callBitFunction(expression.text, std::move(in),
                                   expression.operands.empty() ? IntegerKind() : kindOf(expression.operands[0]));
        return call(expression.text, std::move(in));
    }

    IntegerKind kindOf(const Expression &expression)
    {
        IntegerKinds kinds(m_scope, m_target);
        for (const auto &[counterName, counter] : m_counters)
            kinds.addCounter(counterName);
        return kinds.of(expression);
    }

private:
    /// In C, the int -1 equals 0xffffffff.
    bool comparesBitsOfInt(const Expression &comparison)
    {
        const IntegerKind a = kindOf(comparison.operands[0]);
        const IntegerKind b = kindOf(comparison.operands[1]);
        return std::max(a.bits, b.bits) == 32 && ((a.isPattern && a.isUnsigned) || (b.isPattern && b.isUnsigned));
    }

    std::optional<AnyColumn> ownName(const std::string &text) const
    {
        for (const auto &[counterName, counter] : m_counters | std::views::reverse) {
            if (counterName == text)
                return valuesOf(counter);
        }
        const Shape &shape = m_target.shape;
        if (text == "lane" && (m_target.hasLanes || !shape.empty()))
            return constant(static_cast<Signed>(m_target.lane));
        if (shape.empty() || !isFillName(text))
            return {};
        if (text == "i")
            return elementIndexes();
        const auto columns = static_cast<Signed>(shape.back());
        const auto rows = static_cast<Signed>(shape.size() > 1 ? shape[shape.size() - 2] : 1);
        const Signed step = text == "col" ? 1 : text == "row" ? columns : columns * rows;
        const Signed period = text == "col" ? columns : text == "row" ? rows : std::numeric_limits<Signed>::max();
        return map([=](Signed element) { return element / step % period; }, elementIndexes());
    }

    Symbol lookUp(const std::string &text)
    {
        if (auto symbol = m_scope.find(text))
            return *symbol;
        if (const auto number = builtInConstant(text))
            return *number;
        if (isFillName(text))
            fail(Status::BadInput, "'{}' has a meaning only in a fill, which starts with a shape such as [n]", text);
        std::vector<std::string> names = m_scope.names();
        if (!m_target.shape.empty())
            names.insert(names.end(), {"i", "row", "col", "slice", "lane"});
        fail(Status::BadInput, "unknown name '{}'{}", shortened(text), suggestion(text, names));
    }

    std::size_t laneOf(const Expression &expression, const ElementType &type) const
    {
        if (!expression.member.empty()) {
            // A field that is a vector or an array gives the component that is being filled.
            const std::string_view filled = m_target.laneName;
            const std::size_t last = filled.find_last_of(".[");
            const std::string component =
                last == std::string_view::npos ? format(".{}", filled) : std::string(filled.substr(last));
            auto lane = type.laneNamed(expression.member);
            lane = lane ? lane : type.laneNamed(expression.member + component);
            if (!lane)
                failWithoutLane(type, expression.member);
            return *lane;
        }
        if (type.lanes.size() == 1)
            return 0;
        if (!m_target.hasLanes || m_target.lane >= type.lanes.size()) {
            fail(Status::BadInput, "'{}' holds {}: name a part, such as .{}", expression.text, type.name,
                 type.lanes[0].name);
        }
        return m_target.lane;
    }

    AnyColumn name(const Expression &expression)
    {
        auto column = ownName(expression.text);
        if (!column) {
            const Symbol symbol = lookUp(expression.text);
            if (const auto *buffer = std::get_if<Buffer>(&symbol)) {
                if (!buffer->shape.empty())
                    fail(Status::BadInput, "'{0}' is a buffer and needs an index, as in {0}[i]", expression.text);
                return constantOf(buffer->at({0, laneOf(expression, buffer->type)}));
            }
            column = constantOf(std::get<Number>(symbol));
        }
        if (!expression.member.empty())
            fail(Status::BadInput, "'{}' is one number and has no part named '{}'", expression.text, expression.member);
        return std::move(*column);
    }

    AnyColumn index(const Expression &expression, AnyColumn position)
    {
        const Symbol symbol = ownName(expression.text) ? Symbol() : lookUp(expression.text);
        const auto *buffer = std::get_if<Buffer>(&symbol);
        if (!buffer || buffer->shape.empty())
            fail(Status::BadInput, "'{}' is not a buffer, so it takes no index", expression.text);
        return gather(expression.text, *buffer, laneOf(expression, buffer->type), wholeNumbers(std::move(position)));
    }

    /// A size of a buffer's shape, which is 1 where the shape has no such dimension.
    AnyColumn extent(const Expression &expression)
    {
        const auto &operands = expression.operands;
        const Symbol symbol =
            operands.size() == 1 && operands[0].kind == Kind::Name ? lookUp(operands[0].text) : Symbol();
        const auto *buffer = std::get_if<Buffer>(&symbol);
        if (!buffer || buffer->shape.empty())
            fail(Status::BadInput, "{0}() takes the name of a buffer or an image, as in {0}(x)", expression.text);
        const Shape &shape = buffer->shape;
        const std::size_t fromLast = expression.text == "cols" ? 1 : expression.text == "rows" ? 2 : 3;
        const std::uint64_t size = fromLast <= shape.size() ? shape[shape.size() - fromLast] : 1;
        return constant(static_cast<Signed>(expression.text == "count" ? buffer->count() : size));
    }

    AnyColumn sum(const Expression &expression)
    {
        const auto &operands = expression.operands;
        if (operands.size() != 4 || operands[0].kind != Kind::Name)
            fail(Status::BadInput, "a sum is written sum(k, from, to, expression)");
        Column<Signed> from = wholeNumbers(compile(operands[1]));
        Column<Signed> to = wholeNumbers(compile(operands[2]));
        const auto counter = std::make_shared<std::vector<Signed>>();
        m_counters.emplace_back(operands[0].text, counter);
        AnyColumn term = compile(operands[3]);
        m_counters.pop_back();
        return std::visit(
            [&](auto &column) {
                return AnyColumn(summation(counter, std::move(from), std::move(to), std::move(column), m_target.stop));
            },
            term);
    }

    /// Independent bits for each call in the text, lane, element and turn of an enclosing sum.
    Column<Unsigned> nextRandomBits()
    {
        const Unsigned stream = randomBits(randomBits(m_target.randomStream, m_target.lane), m_randomCalls++);
        Column<Unsigned> bits = [stream, values = std::vector<Unsigned>()](const Block &block) mutable {
            values.resize(block.size);
            for (Unsigned element = block.first, own = stream; Unsigned & value : values)
                value = randomBits(own, element++);
            return values.data();
        };
        for (const auto &[counterName, counter] : m_counters)
            bits = map([](Unsigned outer, Signed turn) { return randomBits(outer, turn); }, std::move(bits),
                       valuesOf(counter));
        return bits;
    }

    Scope &m_scope;
    const Target &m_target;
    std::vector<std::pair<std::string, Counter>> m_counters;
    Unsigned m_randomCalls = 0;
};

} // namespace

AnyColumn compile(const Expression &expression, Scope &scope, const Target &target)
{
    Compiler compiler(scope, target);
    AnyColumn column = compiler.compile(expression);
    if (!isFloating(target.type) && !isRealColumn(column) && compiler.kindOf(expression).isPattern)
        return patternAs(target.type, std::move(column));
    return column;
}

} // namespace kernelpad::notation
