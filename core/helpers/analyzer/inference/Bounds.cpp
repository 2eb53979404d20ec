#include "core/helpers/analyzer/inference/Bounds.h"

#include <algorithm>
#include <bit>

namespace kernelpad::inference {

using Kind = Atom::Kind;

Bounds::Bounds(Atoms &atoms, const Values &values, DataBound dataBound)
    : m_atoms(atoms)
    , m_values(values)
    , m_dataBound(std::move(dataBound))
{}

bool Bounds::canHold(const Conditions &guards) const
{
    return std::ranges::all_of(guards, [&](const Condition &guard) {
        const auto value = m_values.tryOf(guard.value);
        return !value || (guard.isNotZero ? *value != 0 : *value >= 0);
    });
}

Polynomial Bounds::decided(const Polynomial &value) const
{
    return value.replaced([&](AtomId atom) {
        const std::vector<Conditions> &cases = m_atoms[atom].cases;
        const auto isOpen = std::bind_front(&Bounds::canHold, this);
        if (m_atoms[atom].kind != Kind::Choice || std::ranges::count_if(cases, isOpen) != 1)
            return Polynomial::of(atom);
        return decided(m_atoms[atom].operands[std::ranges::find_if(cases, isOpen) - cases.begin()]);
    });
}

std::optional<Polynomial> Bounds::highest(const Polynomial &value, const Conditions &guards)
{
    constexpr int mostSteps = 250;
    const int outerSteps = std::exchange(m_stepsLeft, m_stepsLeft > 0 ? m_stepsLeft : mostSteps);
    Bound bound = eliminate(value, guards);
    m_stepsLeft = outerSteps > 0 ? m_stepsLeft : 0;
    return bound;
}

Bounds::Bound Bounds::lowest(const Polynomial &value, const Conditions &guards)
{
    const Bound bound = eliminate(-value, guards);
    return bound ? Bound(-*bound) : std::nullopt;
}

/// Of two equal ones, the first.
Bounds::Bound Bounds::pick(const Bound &a, const Bound &b, bool wantsLower) const
{
    if (!a || !b)
        return a ? a : b;
    return (wantsLower ? m_values.of(*b) < m_values.of(*a) : m_values.of(*b) > m_values.of(*a)) ? b : a;
}

/// What varies is taken not to be negative. 0 if there is no one sign.
int Bounds::signOf(const Polynomial &weight) const
{
    std::vector<Digit> digits = m_atoms.digitsOf(weight);
    digits.push_back({{}, m_atoms.uniformPart(weight)});
    const auto has = [&](int sign) {
        return std::ranges::any_of(digits, [&](const Digit &digit) { return sign * m_values.of(digit.weight) > 0; });
    };
    return !has(-1) ? 1 : !has(1) ? -1 : 0;
}

Bounds::Bound Bounds::eliminate(const Polynomial &value, const Conditions &guards)
{
    // The rounds go first, since their guards cancel what their loops start from.
    std::optional<std::pair<bool, AtomId>> latest;
    for (const Polynomial::Term &term : value.terms()) {
        for (const AtomId atom : term.atoms) {
            if (!m_atoms[atom].isUniform)
                latest = std::max(latest, {std::pair(m_atoms[atom].kind == Kind::Round, atom)});
        }
    }
    if (!latest)
        return m_values.tryOf(value) ? Bound(value) : std::nullopt;
    const AtomId atom = latest->second;
    const Atom &own = m_atoms[atom];
    const Polynomial weight = value.coefficientOf(atom);
    if (m_values.tryOf(weight) == 0)
        return eliminate(value.without(atom), guards);
    const int sign = signOf(weight);
    if (sign == 0 || m_stepsLeft <= 1)
        return {};
    --m_stepsLeft;

    Bound natural;
    if (own.kind == Kind::Choice || own.kind == Kind::Min || own.kind == Kind::Max)
        natural = byCases(value, atom, sign, guards);
    else if (const Bound limit = byNature(own, sign, guards))
        natural = eliminate(value.replaced(atom, *limit), guards);
    Bound best;
    for (std::size_t guard = 0; guard < guards.size(); ++guard)
        best = pick(best, byGuard(value, atom, sign, guards, guard), true);
    if (!best && own.kind == Kind::Round && sign > 0 && !own.cases.empty()) {
        Conditions all = own.cases[0];
        std::ranges::copy_if(guards, std::back_inserter(all),
                             [&](const Condition &guard) { return !guard.value.has(atom); });
        for (std::size_t guard = 0; guard < own.cases[0].size(); ++guard)
            best = pick(best, byGuard(value, atom, sign, all, guard), true);
    }
    return pick(best, natural, true);
}

Bounds::Bound Bounds::byGuard(const Polynomial &value, AtomId atom, int sign, const Conditions &guards,
                              std::size_t guard)
{
    // Data that a test compares an id with say nothing about a buffer's size.
    if (!guards[guard].value.has(atom)
        || ((m_atoms[atom].isId() || guards[guard].isHalfOfEquality)
            && m_atoms.hasKind(guards[guard].value, Kind::Loaded) && !m_atoms.hasKind(value, Kind::Loaded)))
        return {};
    Polynomial known = guards[guard].value;
    const auto weightIn = [&] { return known.coefficientOf(atom) * -sign; };
    Conditions others = guards;
    others.erase(others.begin() + static_cast<std::ptrdiff_t>(guard));
    if (guards[guard].isNotZero) { // It tells something only if it takes one end off the range, as `i != n - 1` does.
        known = m_values.of(weightIn()) > 0 ? known : -known;
        if (const Bound least = lowest(known, others); !least || m_values.of(*least) != 0)
            return {};
        known = known - 1;
    }
    // Where all that varies is a multiple of 4, `x < n` stops at the last multiple below `n`.
    const Polynomial varying = known - m_atoms.uniformPart(known);
    if (const std::int64_t unit = varying.content();
        unit > 1 && m_atoms.digitsOf(varying).size() > 1 && m_values.of(known - varying) > 0)
        known = varying + (m_atoms.apply(Kind::RoundedUpQuotient, known - varying + 1, unit) - 1) * unit;
    // The guard says that sign * weight * atom <= rest.
    const Polynomial weight = weightIn();
    const Polynomial rest = known.without(atom);
    if (m_values.of(weight) <= 0)
        return {};
    const auto ratio = value.coefficientOf(atom).exactlyOver(weight);
    const auto [whole, left] = (rest - rest.constant()).dividedBy(weight);
    if (weight.isConstant() && left == 0) {
        const std::int64_t step = weight.constant();
        const std::int64_t floor = rest.constant() / step - (rest.constant() % step < 0 ? 1 : 0);
        return eliminate(value.replaced(atom, (whole + floor) * sign), others);
    }
    Bound rounded;
    if (sign > 0 && (!ratio || m_atoms.isUniform(rest))) {
        if (const Bound most = eliminate(rest, others))
            rounded =
                eliminate(value.replaced(atom, m_atoms.apply(Kind::RoundedUpQuotient, *most + 1, weight) - 1), others);
    }
    return pick(ratio && !ratio->has(atom) ? eliminate(value.without(atom) + *ratio * rest * sign, others)
                                           : std::nullopt,
                rounded, true);
}

Bounds::Bound Bounds::byCases(const Polynomial &value, AtomId atom, int sign, const Conditions &guards)
{
    const Atom &own = m_atoms[atom];
    const bool needsAll = own.kind == Kind::Choice || (own.kind == Kind::Max) == (sign > 0);
    Bound best;
    for (std::size_t index = own.operands.size(); index-- > 0;) {
        Conditions all = guards;
        if (own.kind == Kind::Choice && !canHold(own.cases[index]))
            continue;
        for (Condition &guard : all)
            guard.value = guard.value.has(atom) && own.kind == Kind::Choice
                              ? guard.value.replaced(atom, own.operands[index])
                              : guard.value;
        for (const Condition &guard : own.kind == Kind::Choice ? own.cases[index] : Conditions()) {
            if (std::ranges::count(all, guard.value, &Condition::value) == 0)
                all.push_back(guard);
        }
        const Bound bound = eliminate(value.replaced(atom, own.operands[index]), all);
        if (!bound && needsAll)
            return {};
        best = pick(best, bound, !needsAll);
    }
    return best;
}

Bounds::Bound Bounds::byNature(const Atom &atom, int sign, const Conditions &guards)
{
    const auto below = [&](Kind size) { return sign > 0 ? m_atoms.make(size, atom.number) - 1 : 0; };
    switch (atom.kind) {
    case Kind::GlobalId: return below(Kind::GlobalSize);
    case Kind::LocalId: return below(Kind::LocalSize);
    case Kind::GroupId: return below(Kind::GroupCount);
    case Kind::Ticket: return sign > 0 ? lastTicket(atom, guards) : 0;
    case Kind::Loaded: return m_dataBound ? m_dataBound(atom, sign > 0, guards) : std::nullopt;
    case Kind::Round: return sign > 0 ? std::nullopt : Bound(0);
    case Kind::Unknown: return atom.operands.empty() ? std::nullopt : Bound(sign > 0 ? atom.operands[0] : 0);
    case Kind::Address: return {};
    default: return ofOperation(atom, sign, guards);
    }
}

/// Every work-item may count once in each round.
Bounds::Bound Bounds::lastTicket(const Atom &atom, const Conditions &guards)
{
    const auto global = [&](std::size_t dimension) { return m_atoms.make(Kind::GlobalSize, dimension); };
    Polynomial count;
    for (const Conditions &rounds : atom.cases) {
        Polynomial draws = global(0) * global(1) * global(2);
        for (const Condition &round : rounds) {
            const Bound last = eliminate(round.value, guards);
            if (!last)
                return {};
            draws = draws * (*last + 1);
        }
        count = count + draws;
    }
    return count - 1;
}

Bounds::Bound Bounds::ofOperation(const Atom &atom, int sign, const Conditions &guards)
{
    const auto most = [&](std::size_t operand) { return eliminate(atom.operands[operand], guards); };
    const bool divides = atom.kind == Kind::Quotient || atom.kind == Kind::RoundedUpQuotient;
    const Polynomial &divisor = atom.operands[1];
    if (sign < 0) {
        const Bound least = divides && m_atoms.isUniform(divisor) ? lowest(atom.operands[0], guards) : std::nullopt;
        return least ? m_atoms.apply(atom.kind, *least, divisor) : atom.kind == Kind::PowerOfTwo ? 1 : 0;
    }
    if (atom.kind == Kind::Remainder)
        return most(1) ? Bound(*most(1) - 1) : std::nullopt;
    if (atom.kind == Kind::And) {
        const auto mask = [&](std::size_t operand) {
            const Bound bound = most(operand);
            return bound && m_values.of(*bound) >= 0 ? bound : std::nullopt;
        };
        return pick(mask(1), mask(0), true);
    }
    Bound first = most(0);
    if (!first || (divides && !m_atoms.isUniform(divisor)))
        return first;
    if (atom.kind == Kind::Quotient)
        return m_atoms.apply(Kind::RoundedUpQuotient, *first + 1, divisor) - 1;
    if (atom.kind != Kind::Or && atom.kind != Kind::Xor)
        return m_atoms.apply(atom.kind, *first, divisor);
    // Neither sets a bit above the highest of its operands.
    const Bound second = most(1);
    if (!second)
        return {};
    const Polynomial larger = *pick(first, second, false);
    return std::has_single_bit(std::uint64_t(m_values.of(larger) + 1)) ? larger : *first + *second;
}

} // namespace kernelpad::inference
