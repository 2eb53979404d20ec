#include "core/notation/Bits.h"

#include "core/notation/Fill.h"
#include "core/notation/Functions.h"
#include "core/notation/Operators.h"

#include <algorithm>
#include <bit>

namespace kernelpad::notation {
namespace {

using Kind = Expression::Kind;

IntegerKind kindOf(ScalarType type)
{
    return {isFloating(type) ? 64 : 8 * static_cast<int>(sizeOf(type)), nameOf(type).starts_with('u')};
}

IntegerKind kindOf(const Number &number)
{
    const bool isUnsigned = std::holds_alternative<Unsigned>(number);
    const bool isNarrow = std::visit(
        [&](auto value) { return isUnsigned ? fits<std::uint32_t>(value) : fits<std::int32_t>(value); }, number);
    return {isNarrow ? 32 : 64, isUnsigned};
}

IntegerKind kindOfLiteral(const Expression &literal)
{
    const std::string text = lowercase(literal.text);
    IntegerKind kind = kindOf(literal.value);
    kind.isPattern = text.size() > 1 && text[0] == '0' && !std::holds_alternative<double>(literal.value);
    if (contains(text, "l") && !text.starts_with('\''))
        kind.bits = 64;
    else if (kind.isPattern && kind.bits == 64 && toDouble(literal.value) < 0x1p32)
        kind = {32, true, true};
    return kind;
}

IntegerKind promoted(IntegerKind kind)
{
    return kind.bits < 32 ? IntegerKind{32, false, kind.isPattern} : kind;
}

IntegerKind common(IntegerKind a, IntegerKind b)
{
    return {std::max(a.bits, b.bits), (a.bits >= b.bits && a.isUnsigned) || (b.bits >= a.bits && b.isUnsigned),
            a.isPattern || b.isPattern};
}

Unsigned lowBits(Signed value, int bits)
{
    return static_cast<Unsigned>(value) & ~Unsigned{0} >> (64 - bits);
}

Signed signExtended(Unsigned value, int bits)
{
    return static_cast<Signed>(value << (64 - bits)) >> (64 - bits);
}

} // namespace

IntegerKind IntegerKinds::of(const Expression &expression)
{
    const auto operand = [&](std::size_t index) { return promoted(of(expression.operands.at(index))); };
    const std::string &text = expression.text;
    switch (expression.kind) {
    case Kind::Literal: return kindOfLiteral(expression);
    case Kind::Name:
    case Kind::Index: return ofName(expression);
    case Kind::Cast: return kindOf(scalarTypeNamed(text).value_or(ScalarType::Double));
    case Kind::Call: return ofCall(expression);
    case Kind::Conditional: return common(operand(1), operand(2));
    case Kind::Unary:
    case Kind::Binary: break;
    }
    if (isOneOf(text, "! && || == != < <= > >="))
        return {};
    const bool followsFirst = expression.kind == Kind::Unary || isOneOf(text, "<< >>");
    IntegerKind kind = followsFirst ? operand(0) : common(operand(0), operand(1));
    kind.isPattern = kind.isPattern && isOneOf(text, "~ & | ^ << >>");
    return kind;
}

IntegerKind IntegerKinds::ofName(const Expression &expression)
{
    const std::string &name = expression.text;
    if (std::ranges::count(m_counters, name) > 0 || (isFillName(name) && !m_target.shape.empty())
        || (name == "lane" && m_target.hasLanes))
        return {};
    const std::optional<Symbol> symbol = m_scope.find(name);
    if (!symbol)
        return kindOf(builtInConstant(name).value_or(Signed{0}));
    if (const auto *buffer = std::get_if<Buffer>(&*symbol)) {
        // The components of a field that is a vector or an array all have one type.
        const auto &lanes = buffer->type.lanes;
        const auto part = std::ranges::find_if(lanes, [&](const Lane &lane) {
            return lane.name.starts_with(expression.member + ".") || lane.name.starts_with(expression.member + "[");
        });
        const std::size_t other =
            part != lanes.end() ? part - lanes.begin() : std::min(m_target.lane, lanes.size() - 1);
        return kindOf(
            lanes[expression.member.empty() ? other : buffer->type.laneNamed(expression.member).value_or(other)].type);
    }
    if (const auto type = m_scope.declaredTypeOf(name))
        return kindOf(*type);
    const std::string *definition = m_scope.definitionOf(name);
    const auto [known, isNew] = m_definitions.try_emplace(name, kindOf(std::get<Number>(*symbol)));
    if (definition && isNew) {
        // A parameter such as 1 << 40 has the bits that its value needs.
        const IntegerKind written = of(Expression::parse(*definition));
        const bool isWider =
            written.bits == 32 && std::abs(toDouble(std::get<Number>(*symbol))) >= 0x1p32 && !written.isUnsigned;
        known->second = {isWider ? 64 : written.bits, written.isUnsigned, written.isPattern};
    }
    return known->second;
}

IntegerKind IntegerKinds::ofCall(const Expression &expression)
{
    const auto &operands = expression.operands;
    if (expression.text == "sum") {
        m_counters.push_back(operands.at(0).text);
        const IntegerKind term = promoted(of(operands.at(3)));
        m_counters.pop_back();
        return {term.bits, term.isUnsigned};
    }
    if (!isBitFunction(expression.text) && !isOneOf(expression.text, "abs min max clamp ceil_div round_up randint"))
        return {};
    IntegerKind kind = of(operands.at(0));
    for (std::size_t index = 1; index < operands.size() && !isBitFunction(expression.text); ++index)
        kind = common(kind, of(operands[index]));
    return {kind.bits, kind.isUnsigned};
}

bool isBitFunction(std::string_view name)
{
    return isOneOf(name, "popcount clz ctz rotate");
}

AnyColumn callBitFunction(const std::string &name, std::vector<AnyColumn> arguments, IntegerKind first)
{
    requireArguments(name, arguments.size(), name == "rotate" ? 2 : 1);
    const int bits = isRealColumn(arguments[0]) ? 64 : first.bits;
    Column<Signed> values = wholeNumbers(std::move(arguments[0]));
    if (name == "popcount")
        return map([bits](Signed a) { return Signed{std::popcount(lowBits(a, bits))}; }, std::move(values));
    if (name == "clz")
        return map([bits](Signed a) { return Signed{std::countl_zero(lowBits(a, bits)) - (64 - bits)}; },
                   std::move(values));
    if (name == "ctz")
        return map([bits](Signed a) { return Signed{std::min(bits, std::countr_zero(lowBits(a, bits)))}; },
                   std::move(values));
    const auto rotate = [bits, isUnsigned = first.isUnsigned](Signed a, Signed by) {
        const Signed count = by & (bits - 1);
        const Unsigned value = lowBits(a, bits);
        const auto turned = static_cast<Signed>(count == 0 ? value : value << count | value >> (bits - count));
        return isUnsigned ? static_cast<Signed>(lowBits(turned, bits)) : signExtended(turned, bits);
    };
    Column<Signed> turned = map(rotate, std::move(values), wholeNumbers(std::move(arguments[1])));
    return first.isUnsigned && bits >= 32 ? AnyColumn(convert<Unsigned>(std::move(turned))) : std::move(turned);
}

AnyColumn patternAs(ScalarType type, AnyColumn pattern)
{
    const IntegerKind kind = kindOf(type);
    if (isRealColumn(pattern) || isFloating(type))
        return pattern;
    if (kind.bits == 64 && kind.isUnsigned)
        return convert<Unsigned>(std::move(pattern));
    // With a negative operand, or after `~`, the bits above the type's are all ones.
    const auto read = [kind](Signed value) {
        if (kind.bits == 64 || (value >> kind.bits != 0 && value >> kind.bits != -1))
            return value;
        return kind.isUnsigned ? static_cast<Signed>(lowBits(value, kind.bits)) : signExtended(value, kind.bits);
    };
    return map(read, convert<Signed>(std::move(pattern)));
}

} // namespace kernelpad::notation
