#include "core/helpers/analyzer/inference/Spelling.h"

#include "core/base/Text.h"
#include "core/notation/Fill.h"

#include <algorithm>

namespace kernelpad::inference {
namespace {

using Kind = Atom::Kind;

std::string argumentName(const KnownArgument &argument)
{
    return isFillName(argument.name) ? "args." + argument.name : argument.name;
}

} // namespace

std::string formulaFor(const Task &task, const LaunchDraft &draft, std::uint32_t object,
                       const std::function<std::string(const Polynomial &)> &spell)
{
    const ElementType &type = task.arguments[object].type;
    std::vector<std::string> fields;
    std::set<std::string> texts;
    for (std::size_t number = 0; number < draft.fills.size(); ++number) {
        const Input &input = task.model.flow.inputs()[number];
        if (input.object != object)
            continue;
        const std::string text = draft.fills[number].text(spell);
        texts.insert(text);
        fields.push_back(format(".{} = {}", type.lanes[input.lane % type.lanes.size()].field(), text));
    }
    if (texts.size() > 1 && !type.lanes[0].field().empty())
        return format("{{{}}}", join(fields, ", "));
    return texts.empty() || *texts.rbegin() == "0" ? "" : *texts.rbegin();
}

Spelling::Spelling(const Task &task, const Choices &choices, const LaunchDraft &draft)
    : m_task(task)
    , m_atoms(task.model.atoms)
    , m_choices(choices)
    , m_draft(draft)
{}

Polynomial Spelling::named(const Polynomial &value, Names names, bool simplifies) const
{
    const Polynomial result = m_draft.values.expanded(value, [&](AtomId atom) {
        switch (m_atoms[atom].kind) {
        case Kind::Scalar: return names == Names::All || m_task.arguments[m_atoms[atom].number].isGiven;
        case Kind::LocalSize:
            return names == Names::All && m_draft.hasLocal && m_atoms[atom].number < m_task.dimensions
                   && !m_task.ranges.at(m_atoms[atom].number).isOneWide;
        case Kind::GivenSize:
        case Kind::GivenGlobal: return true;
        case Kind::Element: return names == Names::All;
        default: return false;
        }
    });
    return simplifies ? m_draft.values.withExactQuotients(result) : result;
}

std::string Spelling::nameOf(AtomId atom) const
{
    const Atom &own = m_atoms[atom];
    if (own.kind != Kind::Scalar)
        return {};
    const KnownArgument &argument = m_task.arguments[own.number];
    const std::size_t lanes = argument.type.lanes.size();
    return argumentName(argument)
           + (m_task.model.code.objects[own.number].isPointer ? format("[{}]", own.detail / lanes) : "")
           + argument.type.lanes[own.detail % lanes].suffix();
}

std::string Spelling::textOf(AtomId atom) const
{
    const Atom &own = m_atoms[atom];
    const auto call = [&](std::string_view name) {
        return format("{}({}, {})", name, textOf(own.operands[0]), textOf(own.operands[1]));
    };
    const auto infix = [&](std::string_view sign) {
        return format("({} {} {})", factorOf(own.operands[0]), sign, factorOf(own.operands[1]));
    };
    const auto given = [](const std::string &text) {
        return std::ranges::count(text, ' ') == 0 ? text : format("({})", text);
    };
    switch (own.kind) {
    case Kind::Scalar: return nameOf(atom);
    case Kind::GivenSize:
        return given(own.detail < 0 ? m_task.arguments[own.number].countText
                                    : m_task.arguments[own.number].shapeTexts.at(own.detail));
    case Kind::GivenGlobal: return given(m_task.question.globalTexts.at(own.number));
    case Kind::LocalSize: return format("local_{}", "xyz"[own.number]);
    case Kind::Element:
        return format("{}[{}]{}", argumentName(m_task.arguments[own.number]), textOf(named(own.operands[0])),
                      m_task.arguments[own.number].type.lanes[own.detail].suffix());
    case Kind::Quotient: return infix("/");
    case Kind::RoundedUpQuotient: return call("ceil_div");
    case Kind::Remainder: return infix("%");
    case Kind::Root:
        return format("(long)round({}({}))",
                      own.operands[1] == 2   ? "sqrt"
                      : own.operands[1] == 3 ? "cbrt"
                                             : "pow",
                      own.operands[1].constant() > 3
                          ? format("{}, 1.0 / {}", textOf(own.operands[0]), own.operands[1].constant())
                          : textOf(own.operands[0]));
    case Kind::PowerOfTwo: return format("(1 << {})", factorOf(own.operands[0]));
    case Kind::And: return infix("&");
    case Kind::Or: return infix("|");
    case Kind::Xor: return infix("^");
    case Kind::Min: return call("min");
    case Kind::Max: return call("max");
    default: return std::to_string(m_draft.values.of(Polynomial::of(atom)));
    }
}

std::string Spelling::productOf(const Polynomial::Term &term) const
{
    Polynomial rest({term.atoms, std::abs(term.factor)});
    std::vector<std::string> factors;
    for (const AtomId atom : term.atoms) {
        const Atom &own = m_atoms[atom];
        const auto others = own.kind == Kind::RoundedUpQuotient
                                ? rest.exactlyOver(Polynomial::of(atom) * own.operands[1])
                                : std::nullopt;
        if (others) {
            factors.push_back(format("round_up({}, {})", textOf(own.operands[0]), textOf(own.operands[1])));
            rest = *others;
        }
    }
    const Polynomial::Term &left = rest.terms()[0];
    for (const AtomId atom : left.atoms)
        factors.push_back(textOf(atom));
    if (left.factor != 1 || factors.empty())
        factors.insert(factors.begin(), std::to_string(left.factor));
    return join(factors, " * ");
}

std::string Spelling::textOf(const Polynomial &value) const
{
    // What is added comes first, so that an unsigned sum never passes below zero.
    std::vector<Polynomial::Term> terms = value.terms();
    std::ranges::stable_partition(terms, [](const Polynomial::Term &term) { return term.factor > 0; });
    std::string text;
    for (const Polynomial::Term &term : terms)
        text += (term.factor < 0 ? (text.empty() ? "-" : " - ") : text.empty() ? "" : " + ") + productOf(term);
    const auto alone = value.atom();
    const bool isBracketed = alone && text.starts_with('(') && m_atoms[*alone].kind != Kind::Root
                             && (!m_atoms[*alone].operands.empty() || m_atoms[*alone].kind == Kind::GivenGlobal)
                             && text.ends_with(')') && contains(text, " ");
    return text.empty() ? "0" : isBracketed ? text.substr(1, text.size() - 2) : text;
}

std::string Spelling::factorOf(const Polynomial &value) const
{
    if (const auto alone = value.atom())
        return textOf(*alone);
    return value.isConstant() ? textOf(value) : format("({})", textOf(value));
}

std::string Spelling::settingsOf(std::uint32_t argument) const
{
    const DataFlow &flow = m_task.model.flow;
    const ElementType &type = m_task.arguments[argument].type;
    const std::size_t count = flow.settingElements(argument) * type.lanes.size();
    const bool isPointer = m_task.model.code.objects[argument].isPointer;
    std::vector<std::string> texts;
    for (std::size_t at = 0; at < count; ++at) {
        const std::size_t number = flow.inputOf(argument, at);
        const Input &input = flow.inputs()[number];
        const std::string real = format("{}", m_choices.realOf(number));
        const Polynomial value =
            isFloating(input.type) ? 0 : *m_draft.values.definitionOf(m_task.model.scalarFor(input));
        const bool namesOthers =
            count == 1 && std::ranges::none_of(m_atoms.within(named(value)), [&](AtomId atom) {
                return m_atoms[atom].kind == Kind::LocalSize && !m_draft.values.definitionOf(atom)->isConstant();
            });
        texts.push_back(isFloating(input.type) ? real + (contains(real, ".") ? "" : ".0")
                                               : textOf(named(value, namesOthers ? Names::All : Names::OnlyGiven)));
    }
    if (!type.isRecord || count > type.lanes.size())
        return join(texts, ", ");
    std::vector<std::string> fields;
    for (std::size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && type.lanes[end].field() == type.lanes[first].field())
            ++end;
        const std::vector<std::string> own(texts.begin() + std::ptrdiff_t(first), texts.begin() + std::ptrdiff_t(end));
        const bool isUniform = std::ranges::count(own, own[0]) == std::ssize(own);
        fields.push_back(
            format(".{} = {}", type.lanes[first].field(), isUniform ? own[0] : format("{{{}}}", join(own, ", "))));
    }
    return format("{}{{{}}}", isPointer ? "[1] " : "", join(fields, ", "));
}

std::string Spelling::valueOf(std::uint32_t argument) const
{
    const Object &object = m_task.model.code.objects[argument];
    const std::string type = object.isPointer && m_task.question.arguments[argument].type.lanes.empty()
                                 ? m_task.arguments[argument].type.name
                                 : "";
    if (object.isSampler)
        return Sampler().text();
    if (m_task.model.flow.settingElements(argument) > 0)
        return type + (type.empty() ? "" : " ") + settingsOf(argument);
    if (!object.isPointer && object.imageDimensions == 0)
        return "1";
    std::vector<std::string> shape;
    for (const Polynomial &size : m_draft.extents[argument].shape)
        shape.push_back(sizeOf(size));
    std::string formula = formulaFor(m_task, m_draft, argument, [&](const Polynomial &value) {
        const Polynomial own = named(value);
        return own.terms().size() > 1 ? factorOf(own) : textOf(own);
    });
    for (const MemoryAccess &access : m_task.model.accesses) {
        if (access.object == argument && access.reads && object.imageDimensions > 0)
            formula = m_task.model.code[access.site].isReal ? "rand()" : "randint(0, 10)";
    }
    return format("{}[{}]{}{}", type, join(shape, ", "), formula.empty() ? "" : " ", formula);
}

/// `n / 4` for `4 * ceil_div(n, 16)`, if 16 divides `n`.
Polynomial Spelling::withoutRounding(const Polynomial &size) const
{
    const auto atom = size.dividedBy(size.content()).first.atom();
    if (!atom || m_atoms[*atom].kind != Kind::RoundedUpQuotient)
        return size;
    const std::vector<Polynomial> &operands = m_atoms[*atom].operands;
    const std::int64_t divisor = m_draft.values.of(operands[1]);
    return divisor > 0 && m_draft.values.of(operands[0]) % divisor == 0
               ? m_task.model.atoms.apply(Kind::Quotient, operands[0] * size.content(), operands[1])
               : size;
}

std::string Spelling::globalSize() const
{
    std::vector<std::string> sizes;
    for (std::size_t dimension = 0; dimension < m_task.dimensions; ++dimension) {
        const std::vector<std::uint64_t> &offset = m_task.question.range.offset;
        const auto start = static_cast<std::int64_t>(dimension < offset.size() ? offset[dimension] : 0);
        const Polynomial global = m_task.model.atom(Kind::GlobalSize, dimension);
        const bool startsInside = !m_draft.hasLocal && start < m_draft.values.of(global);
        // Whole tiles need no rounding, and then often no local size either.
        const bool isGuarded = m_task.ranges.at(dimension).isGuarded;
        const Polynomial size = named(global - (startsInside ? start : 0), Names::All, !isGuarded);
        const bool isRounded = !isGuarded && m_atoms.hasKind(size, Kind::RoundedUpQuotient) && !startsInside;
        sizes.push_back(textOf(isRounded ? withoutRounding(named(m_draft.plain(m_atoms, global))) : size));
    }
    return join(sizes, ", ");
}

std::string Spelling::localSize() const
{
    std::vector<std::string> sizes;
    for (std::size_t dimension = 0; dimension < m_task.dimensions && m_draft.hasLocal; ++dimension)
        sizes.push_back(
            textOf(named(*m_draft.values.definitionOf(m_task.model.atoms.idOf(Kind::LocalSize, dimension)))));
    return join(sizes, ", ");
}

} // namespace kernelpad::inference
