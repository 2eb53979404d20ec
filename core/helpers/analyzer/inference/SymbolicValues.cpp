#include "core/helpers/analyzer/inference/SymbolicValues.h"

#include <algorithm>
#include <bit>

namespace kernelpad::inference {
namespace {

using Kind = Atom::Kind;

// Beyond these a value is a hash or the like, not an index.
constexpr std::size_t mostTerms = 32;
constexpr std::size_t highestDegree = 7;
constexpr int deepest = 8;
constexpr std::int64_t largestFactor = std::int64_t{1} << 40;
constexpr std::size_t mostGuards = 48;

Conditions operator+(Conditions a, const Conditions &b)
{
    a.insert(a.end(), b.begin(), b.end());
    return a;
}

} // namespace

SymbolicValues::SymbolicValues(const ScalarCode &code, const DataFlow &flow,
                               const std::vector<KnownArgument> &arguments, Atoms &atoms)
    : m_code(code)
    , m_flow(flow)
    , m_arguments(arguments)
    , m_atoms(atoms)
    , m_values(code.instructions.size())
    , m_guards(code.blocks.size())
{
    // Bounds take the latest atom first, so the ids come before all that is made of them.
    for (const Kind kind : {Kind::GroupId, Kind::LocalId, Kind::GlobalId}) {
        for (std::size_t dimension = 3; dimension-- > 0;)
            atoms.idOf(kind, dimension);
    }
    for (std::uint32_t from = 0; from < code.blocks.size(); ++from) {
        for (const Edge &edge : code.blocks[from].edges) {
            for (const auto &[phi, value] : edge.moves)
                m_ways[phi].push_back({from, value});
        }
    }
    for (Register value = 0; value < m_values.size(); ++value) { // In order, so that the recursion stays shallow.
        guardsOf(code[value].block);
        valueOf(value);
    }
    for (std::uint32_t header = 0; header < code.blocks.size(); ++header) {
        for (const std::uint32_t last : code.blocks[header].predecessors) {
            if (last < header)
                continue;
            // What held at the end of the round before.
            const AtomId round = atoms.idOf(Kind::Round, header);
            Conditions limits = alongEdge(last, header);
            std::erase_if(limits, [&](const Condition &limit) { return !limit.value.has(round); });
            for (Condition &limit : limits)
                limit.value = limit.value.replaced(round, Polynomial::of(round) - 1);
            atoms.setCases(round, {limits});
        }
    }
}

const Polynomial &SymbolicValues::valueOf(Register value)
{
    if (m_values[value])
        return *m_values[value];
    const Instruction &step = m_code[value];
    if (step.isReal || (step.op >= Op::Store && step.op != Op::Atomic && step.op != Op::ReadPixel))
        return m_values[value].emplace(0);
    Polynomial result = compute(value);
    const auto isWild = [&](const Polynomial::Term &term) {
        return term.atoms.size() > highestDegree || std::abs(term.factor) > largestFactor
               || std::ranges::any_of(term.atoms, [&](AtomId atom) { return m_atoms[atom].depth > deepest; });
    };
    if (result.terms().size() > mostTerms || std::ranges::any_of(result.terms(), isWild))
        result = m_atoms.make(Kind::Unknown, value);
    return m_values[value].emplace(std::move(result));
}

Polynomial SymbolicValues::compute(Register value)
{
    const Instruction &step = m_code[value];
    switch (step.op) {
    case Op::Constant: return step.constant;
    case Op::Address: return m_atoms.make(Kind::Address, step.constant);
    case Op::Phi: return merged(value);
    case Op::GlobalId: return m_atoms.make(Kind::GlobalId, step.constant);
    case Op::LocalId: return m_atoms.make(Kind::LocalId, step.constant);
    case Op::GroupId: return m_atoms.make(Kind::GroupId, step.constant);
    case Op::GlobalSize: return m_atoms.make(Kind::GlobalSize, step.constant);
    case Op::LocalSize: return m_atoms.make(Kind::LocalSize, step.constant);
    case Op::GroupCount: return m_atoms.make(Kind::GroupCount, step.constant);
    case Op::GlobalOffset: return 0;
    case Op::ImageSize: return m_atoms.make(Kind::ImageSize, m_code[step.a].constant, step.constant);
    case Op::Load: return loaded(value);
    case Op::Atomic:
        return Op(step.constant) == Op::Add && valueOf(step.b) == 1 ? ticket(value)
                                                                    : m_atoms.make(Kind::Unknown, value);
    case Op::Select:
        return choice(value, {valueOf(step.b), valueOf(step.c)}, {implied(step.a, true), implied(step.a, false)});
    case Op::Resize:
        if (step.constant == 1)
            return choice(value, {1, 0}, {implied(step.a, true), implied(step.a, false)});
        if (step.bits == 8 && step.constant > 8 && !m_atoms.isUniform(valueOf(step.a)))
            return m_atoms.apply(Kind::Remainder, valueOf(step.a), 256);
        return valueOf(step.a);
    default: return arithmetic(value);
    }
}

Polynomial SymbolicValues::arithmetic(Register value)
{
    const Instruction &step = m_code[value];
    if (step.op > Op::Max)
        return m_atoms.make(Kind::Unknown, value);
    const Polynomial &a = valueOf(step.a);
    const Polynomial &b = valueOf(step.b);
    const auto masked = [&](const Polynomial &bits, const Polynomial &mask) -> std::optional<Polynomial> {
        const auto span = std::uint64_t((mask.constant() < 0 ? -mask : mask + 1).constant());
        const Polynomial size = mask + 1;
        if (mask.isConstant() && std::has_single_bit(span) && mask.constant() < 0)
            return m_atoms.apply(Kind::Quotient, bits, -mask) * -mask;
        if (mask.isConstant() ? std::has_single_bit(span) : m_atoms.isUniform(mask) && size.terms().size() == 1)
            return m_atoms.apply(Kind::Remainder, bits, size);
        return {};
    };
    switch (step.op) {
    case Op::Add: return withGlobalIds(a + b);
    case Op::Subtract: return withGlobalIds(a - b);
    case Op::Multiply: return withGlobalIds(a * b);
    case Op::Divide: return m_atoms.apply(Kind::Quotient, a, b);
    case Op::Remainder: return m_atoms.apply(Kind::Remainder, a, b);
    case Op::ShiftLeft: return a * m_atoms.apply(Kind::PowerOfTwo, b);
    case Op::ShiftRight: return m_atoms.apply(Kind::Quotient, a, m_atoms.apply(Kind::PowerOfTwo, b));
    case Op::And: return masked(a, b).value_or(masked(b, a).value_or(m_atoms.apply(Kind::And, a, b)));
    case Op::Or: return m_atoms.apply(Kind::Or, a, b);
    case Op::Xor: return b == -1 ? -a - 1 : m_atoms.apply(Kind::Xor, a, b);
    case Op::Min: return m_atoms.apply(Kind::Min, a, b);
    default: return m_atoms.apply(Kind::Max, a, b);
    }
}

/// Many kernels work out their global id and size themselves.
Polynomial SymbolicValues::withGlobalIds(Polynomial value)
{
    for (std::size_t dimension = 0; dimension < 3; ++dimension) {
        const AtomId size = m_atoms.idOf(Kind::LocalSize, dimension);
        if (!value.has(size))
            continue;
        const auto atom = [&](Kind kind) { return m_atoms.make(kind, dimension); };
        const Polynomial groups = value.dividedBy(atom(Kind::GroupCount) * atom(Kind::LocalSize)).first;
        value = value + groups * (atom(Kind::GlobalSize) - atom(Kind::GroupCount) * atom(Kind::LocalSize));
        const Polynomial weight = value.dividedBy(atom(Kind::GroupId) * atom(Kind::LocalSize)).first;
        if (weight == value.coefficientOf(m_atoms.idOf(Kind::LocalId, dimension))
            || weight == -value.coefficientOf(m_atoms.idOf(Kind::GlobalId, dimension)))
            value =
                value
                + weight * (atom(Kind::GlobalId) - atom(Kind::GroupId) * atom(Kind::LocalSize) - atom(Kind::LocalId));
    }
    return value;
}

std::optional<Polynomial> SymbolicValues::indexAt(Register address, std::uint32_t object, std::int64_t elementBytes)
{
    const AtomId start = m_atoms.idOf(Kind::Address, object);
    if (valueOf(address).coefficientOf(start) != 1)
        return {};
    const Polynomial bytes = valueOf(address).without(start);
    const std::int64_t within = (bytes.constant() % elementBytes + elementBytes) % elementBytes;
    auto [whole, rest] = (bytes - within).dividedBy(elementBytes);
    // An offset or a stride in bytes is a whole number of elements.
    for (const Polynomial::Term &term : std::vector(rest.terms())) {
        const auto scalar =
            std::ranges::find(term.atoms, Kind::Scalar, [&](AtomId atom) { return m_atoms[atom].kind; });
        if (scalar == term.atoms.end() || std::abs(term.factor) != 1)
            continue;
        whole = whole
                + Polynomial(term).coefficientOf(*scalar)
                      * m_atoms.apply(Kind::Quotient, Polynomial::of(*scalar), elementBytes);
        rest = rest - Polynomial(term);
    }
    // What is left over is a place within a struct, unless the kernel counts bytes or reads a vector's parts.
    const bool isRecord = object < m_arguments.size() && m_arguments[object].type.isRecord;
    return isRecord || rest == 0 ? whole : whole + m_atoms.apply(Kind::Quotient, rest + within, elementBytes);
}

Polynomial SymbolicValues::loaded(Register value)
{
    const auto number = m_flow.inputAt(value);
    const Input *input = number ? &m_flow.inputs()[*number] : nullptr;
    if (!input || isFloating(input->type) || 8 * sizeOf(input->type) != m_code[value].bits)
        return m_atoms.make(Kind::Unknown, value);
    if (input->isSetting)
        return m_atoms.make(Kind::Scalar, input->object, static_cast<std::int64_t>(input->lane));
    const ElementType &type = m_arguments[input->object].type;
    const auto index = indexAt(m_code[value].a, input->object, static_cast<std::int64_t>(type.size));
    // Two loads of one number are the same value, but two lanes of a vector are not.
    const std::int64_t place = valueOf(m_code[value].a).constant();
    return m_atoms.make(Kind::Loaded, *number, place, {index.value_or(m_atoms.make(Kind::Unknown, value))});
}

Polynomial SymbolicValues::ticket(Register value)
{
    std::vector<Conditions> draws;
    for (const Instruction &step : m_code.instructions) {
        if (step.op != Op::Atomic || m_flow.objectsAt(step.a) != m_flow.objectsAt(m_code[value].a))
            continue;
        Conditions &rounds = draws.emplace_back();
        for (std::uint32_t loop = m_code.blocks[step.block].loop; loop != noLoop; loop = m_code.blocks[loop].outerLoop)
            rounds.push_back({m_atoms.make(Kind::Round, loop)});
    }
    const AtomId atom = m_atoms.idOf(Kind::Ticket, value);
    m_atoms.setCases(atom, std::move(draws));
    return Polynomial::of(atom);
}

Polynomial SymbolicValues::choice(Register value, std::vector<Polynomial> operands, std::vector<Conditions> cases)
{
    // What all have in common, such as a buffer's address, stays outside.
    const Polynomial common = operands[0].where([&](const Polynomial::Term &term) {
        return !term.atoms.empty() && std::ranges::all_of(operands, [&](const Polynomial &other) {
            return std::ranges::count(other.terms(), term) > 0;
        });
    });
    if (std::ranges::count(operands, operands[0]) == std::ssize(operands))
        return operands[0];
    const bool isAddress = m_atoms.hasKind(common, Kind::Address);
    for (Polynomial &operand : operands)
        operand = isAddress ? operand - common : operand;
    const AtomId atom = m_atoms.idOf(Kind::Choice, value, 0, std::move(operands));
    m_atoms.setCases(atom, std::move(cases));
    return Polynomial::of(atom) + (isAddress ? common : 0);
}

Polynomial SymbolicValues::merged(Register phi)
{
    const std::uint32_t block = m_code[phi].block;
    const std::vector<Way> &ways = m_ways[phi];
    if (std::ranges::any_of(ways, [&](const Way &way) { return way.from >= block; }))
        return ways.size() == 2 && ways[0].from < block ? stepped(phi, ways[0], ways[1])
                                                        : m_atoms.make(Kind::Unknown, phi);
    std::vector<Polynomial> operands;
    std::vector<Conditions> cases;
    for (const Way &way : ways) {
        operands.push_back(valueOf(way.value));
        cases.push_back(alongEdge(way.from, block));
    }
    return ways.empty() ? 0 : choice(phi, std::move(operands), std::move(cases));
}

Polynomial SymbolicValues::stepped(Register phi, const Way &entry, const Way &back)
{
    const std::uint32_t header = m_code[phi].block;
    Polynomial stride;
    Register at = back.value;
    while (at != phi) {
        const Instruction &step = m_code[at];
        if (step.op == Op::Resize) {
            at = step.a;
        } else if ((step.op == Op::Add || step.op == Op::Subtract) && isInvariant(step.b, header)) {
            stride = step.op == Op::Add ? stride + valueOf(step.b) : stride - valueOf(step.b);
            at = step.a;
        } else if (step.op == Op::Add && isInvariant(step.a, header)) {
            stride = stride + valueOf(step.a);
            at = step.b;
        } else {
            const bool shrinks = (step.op == Op::ShiftRight || step.op == Op::Divide) && step.a == phi && stride == 0;
            return m_atoms.make(Kind::Unknown, phi, 0,
                                shrinks ? std::vector{valueOf(entry.value)} : std::vector<Polynomial>());
        }
    }
    return valueOf(entry.value) + withGlobalIds(stride) * m_atoms.make(Kind::Round, header);
}

bool SymbolicValues::isInvariant(Register value, std::uint32_t header, int depth) const
{
    const Instruction &step = m_code[value];
    if (step.op <= Op::Address || !m_code.isInLoop(step.block, header))
        return true;
    if (step.op == Op::Load) {
        const auto input = m_flow.inputAt(value);
        return input && m_flow.inputs()[*input].isSetting;
    }
    return step.op != Op::Phi && step.op < Op::Load && depth < deepest
           && std::ranges::all_of(std::array{step.a, step.b, step.c},
                                  [&](Register operand) { return isInvariant(operand, header, depth + 1); });
}

/// Whether it is 0, or else 1 or -1, by the outcome of some tests.
bool SymbolicValues::isTruthValue(Register value, int depth) const
{
    const Instruction &step = m_code[value];
    const auto is = [&](Register operand) { return depth < deepest && isTruthValue(operand, depth + 1); };
    if (step.op == Op::Constant)
        return std::abs(step.constant) <= 1 && depth > 0;
    if (step.op == Op::Resize)
        return is(step.a);
    if (step.op == Op::And || step.op == Op::Or || step.op == Op::Xor)
        return is(step.a) && is(step.b);
    if (step.op == Op::Select)
        return is(step.b) && is(step.c);
    return (step.op >= Op::Less && step.op <= Op::Equal)
           || (step.op == Op::Phi
               && (step.bits == 1
                   || (m_ways.contains(value) && std::ranges::all_of(m_ways.at(value), is, &Way::value))));
}

Conditions SymbolicValues::comparison(const Instruction &test, bool holds, int depth)
{
    if (test.b == 0 && test.op != Op::LessOrEqual && isTruthValue(test.a))
        return implied(test.a, holds == (test.op == Op::Less), depth + 1);
    const Polynomial gap = withGlobalIds(valueOf(test.b) - valueOf(test.a));
    if (test.op != Op::Equal) {
        const bool isInclusive = holds == (test.op == Op::LessOrEqual);
        return {{(holds ? gap : -gap) - (isInclusive ? 0 : 1), false, isInclusive, test.place}};
    }
    if (holds)
        return {{gap, false, false, test.place, true}, {-gap, false, false, test.place, true}};
    // A loop that goes on until its variable meets a value stays on one side of that.
    for (const Digit &digit : m_atoms.digitsOf(gap)) {
        if (const Atom &atom = m_atoms[digit.atoms[0]];
            atom.kind == Kind::Round && atom.number == test.block && digit.weight.isConstant())
            return {{(digit.weight.constant() < 0 ? gap : -gap) - 1, false, false, test.place}};
    }
    return {{gap, true, false, test.place}};
}

Conditions SymbolicValues::implied(Register test, bool holds, int depth)
{
    const Instruction &step = m_code[test];
    const auto of = [&](Register operand, bool truth) { return implied(operand, truth, depth + 1); };
    const auto excludes = [&](Register operand) {
        return m_code[operand].op == Op::Constant && (m_code[operand].constant != 0) != holds;
    };
    if (depth > 2 * deepest)
        return {};
    if (step.op >= Op::Less && step.op <= Op::Equal)
        return comparison(step, holds, depth);
    if (step.op == Op::Resize)
        return of(step.a, holds);
    if (step.op == Op::Xor && m_code[step.b].op == Op::Constant && step.b != 0)
        return of(step.a, !holds);
    if (step.op == (holds ? Op::And : Op::Or))
        return of(step.a, holds) + of(step.b, holds);
    if (step.op == Op::Select && (excludes(step.b) || excludes(step.c)))
        return of(step.a, excludes(step.c)) + of(excludes(step.c) ? step.b : step.c, holds);
    if (step.op == Op::Phi) {
        std::vector<Way> ways = m_ways[test];
        std::erase_if(ways, [&](const Way &way) { return excludes(way.value); });
        if (ways.size() == 1 && ways[0].from < step.block)
            return alongEdge(ways[0].from, step.block) + of(ways[0].value, holds);
    }
    return {};
}

Conditions SymbolicValues::alongEdge(std::uint32_t from, std::uint32_t to)
{
    const Block &block = m_code.blocks[from];
    Conditions all = guardsOf(from);
    if (block.edges.size() < 2 || block.edges[0].target == block.edges[1].target)
        return all;
    for (Condition &condition : implied(block.condition, block.edges[0].target == to)) {
        if (all.size() < mostGuards && !condition.value.isConstant()
            && std::ranges::count(all, condition.value, &Condition::value) == 0)
            all.push_back(std::move(condition));
    }
    return all;
}

const Conditions &SymbolicValues::guardsOf(std::uint32_t block)
{
    if (!m_guards[block]) {
        const Block &own = m_code.blocks[block];
        const auto entries = std::ranges::count_if(own.predecessors, [&](std::uint32_t from) { return from < block; });
        m_guards[block] = block == 0     ? Conditions()
                          : entries == 1 ? alongEdge(own.dominator, block)
                                         : guardsOf(own.dominator);
    }
    return *m_guards[block];
}

} // namespace kernelpad::inference
