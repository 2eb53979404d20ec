#include "core/helpers/analyzer/inference/Atoms.h"

#include <algorithm>
#include <numeric>

namespace kernelpad::inference {

using Kind = Atom::Kind;

std::optional<std::int64_t> compute(Kind kind, std::int64_t a, std::int64_t b)
{
    if (b <= 0 && kind >= Kind::Quotient && kind <= Kind::Root)
        return {};
    switch (kind) {
    case Kind::Quotient: return a / b;
    case Kind::RoundedUpQuotient: return a > 0 ? (a + b - 1) / b : a / b;
    case Kind::Remainder: return a % b;
    case Kind::Root: return std::llround(std::pow(double(std::max<std::int64_t>(a, 0)), 1 / double(b)));
    case Kind::PowerOfTwo: return a >= 0 && a < 60 ? std::optional(std::int64_t{1} << a) : std::nullopt;
    case Kind::And: return a & b;
    case Kind::Or: return a | b;
    case Kind::Xor: return a ^ b;
    case Kind::Min: return std::min(a, b);
    case Kind::Max: return std::max(a, b);
    default: return {};
    }
}

AtomId Atoms::idOf(Kind kind, std::size_t number, std::int64_t detail, std::vector<Polynomial> operands)
{
    const auto [place, isNew] = m_ids.try_emplace({kind, number, detail, operands}, m_atoms.size());
    if (!isNew)
        return place->second;
    Atom atom{kind, static_cast<std::uint32_t>(number), detail, std::move(operands), {}, kind < Kind::GroupId};
    for (const Polynomial &operand : atom.operands) {
        for (const Polynomial::Term &term : operand.terms()) {
            for (const AtomId inner : term.atoms) {
                atom.isUniform = atom.isUniform && m_atoms[inner].isUniform;
                atom.depth = std::max(atom.depth, m_atoms[inner].depth + 1);
            }
        }
    }
    m_atoms.push_back(std::move(atom));
    return place->second;
}

Polynomial Atoms::apply(Kind kind, const Polynomial &a, const Polynomial &b)
{
    if (const auto number = a.isConstant() && b.isConstant() ? compute(kind, a.constant(), b.constant()) : std::nullopt)
        return *number;
    if ((kind == Kind::Min || kind == Kind::Max) && (a - b).isConstant())
        return ((a - b).constant() < 0) == (kind == Kind::Min) ? a : b;
    if (kind == Kind::Quotient || kind == Kind::RoundedUpQuotient) {
        if (const auto exact = a.exactlyOver(b))
            return *exact;
        const std::int64_t common = std::gcd(a.content(), b.content());
        if (common > 1)
            return apply(kind, a.dividedBy(common).first, b.dividedBy(common).first);
        // This is how a quotient is rounded up in C.
        const auto [whole, rest] = (a + 1).dividedBy(b);
        if (kind == Kind::Quotient && whole == 1 && !rest.isConstant() && isUniform(a))
            return apply(Kind::RoundedUpQuotient, rest, b);
        if (kind == Kind::Quotient && b.isConstant() && b.constant() > 1 && isUniform(a) && a.content() == 1
            && (a.constant() + 1) % b.constant() == 0 && a.constant() != 0)
            return apply(Kind::RoundedUpQuotient, a - a.constant(), b) + ((a.constant() + 1) / b.constant() - 1);
    }
    return make(kind, 0, 0, {a, b});
}

Polynomial Atoms::uniformPart(const Polynomial &value) const
{
    return value.where([&](const Polynomial::Term &term) {
        return std::ranges::all_of(term.atoms, [&](AtomId atom) { return m_atoms[atom].isUniform; });
    });
}

std::vector<Digit> Atoms::digitsOf(const Polynomial &value) const
{
    std::vector<Digit> digits;
    for (const Polynomial::Term &term : value.terms()) {
        Monomial varying;
        Polynomial::Term weight{{}, term.factor};
        for (const AtomId atom : term.atoms)
            (m_atoms[atom].isUniform ? weight.atoms : varying).push_back(atom);
        if (varying.empty())
            continue;
        auto digit = std::ranges::find(digits, varying, &Digit::atoms);
        digit = digit == digits.end() ? digits.insert(digit, {varying}) : digit;
        digit->weight = digit->weight + Polynomial(weight);
    }
    return digits;
}

std::set<AtomId> Atoms::within(const Polynomial &value) const
{
    std::set<AtomId> found;
    for (std::vector<const Polynomial *> open{&value}; !open.empty();) {
        const Polynomial &next = *open.back();
        open.pop_back();
        for (const Polynomial::Term &term : next.terms()) {
            for (const AtomId atom : term.atoms) {
                if (!found.insert(atom).second || m_atoms[atom].kind == Kind::Loaded)
                    continue;
                for (const Polynomial &operand : m_atoms[atom].operands)
                    open.push_back(&operand);
            }
        }
    }
    return found;
}

std::optional<std::pair<AtomId, std::int64_t>> Atoms::scaledScalar(AtomId atom) const
{
    const Atom &own = m_atoms[atom];
    const auto inner = own.kind == Kind::Quotient && own.operands[1].isConstant() ? own.operands[0].atom() : atom;
    if (!inner || m_atoms[*inner].kind != Kind::Scalar)
        return {};
    return std::pair(*inner, *inner == atom ? 1 : own.operands[1].constant());
}

bool Atoms::hasKind(const Polynomial &value, Kind kind) const
{
    return std::ranges::any_of(within(value), [&](AtomId atom) { return m_atoms[atom].kind == kind; });
}

} // namespace kernelpad::inference
