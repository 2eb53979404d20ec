#include "core/helpers/analyzer/inference/Values.h"

namespace kernelpad::inference {

using Kind = Atom::Kind;

void Values::define(AtomId atom, Polynomial value)
{
    // A definition that leads back to its own atom is replaced by its number, so that none can form a cycle.
    if (m_atoms->within(expanded(value, [&](AtomId other) { return other == atom; })).contains(atom))
        value = of(value);
    m_definitions[atom] = std::move(value);
    m_known.clear();
}

const Polynomial *Values::definitionOf(AtomId atom) const
{
    const auto found = m_definitions.find(atom);
    return found == m_definitions.end() ? nullptr : &found->second;
}

std::optional<std::int64_t> Values::valueOf(AtomId atom) const
{
    if (const auto known = m_known.find(atom); known != m_known.end())
        return known->second;
    const Atom &own = (*m_atoms)[atom];
    std::optional<std::int64_t> result;
    if (const Polynomial *definition = definitionOf(atom)) {
        result = tryOf(*definition);
    } else if (own.isUniform && own.operands.size() == 2) {
        const auto a = tryOf(own.operands[0]);
        const auto b = tryOf(own.operands[1]);
        result = a && b ? compute(own.kind, *a, *b) : std::nullopt;
    }
    return m_known[atom] = result;
}

std::optional<std::int64_t> Values::tryOf(const Polynomial &value) const
{
    std::int64_t sum = 0;
    for (const Polynomial::Term &term : value.terms()) {
        std::int64_t product = term.factor;
        for (const AtomId atom : term.atoms) {
            const auto factor = valueOf(atom);
            if (!factor)
                return {};
            product = saturatedProduct(product, *factor);
        }
        sum = saturatedSum(sum, product);
    }
    return sum;
}

Polynomial Values::expanded(const Polynomial &value, const std::function<bool(AtomId)> &keeps) const
{
    return value.replaced([&](AtomId atom) {
        const Atom &own = (*m_atoms)[atom];
        if (keeps(atom) || !own.isUniform)
            return Polynomial::of(atom);
        if (const Polynomial *definition = definitionOf(atom))
            return expanded(*definition, keeps);
        return own.operands.size() == 2
                   ? m_atoms->apply(own.kind, expanded(own.operands[0], keeps), expanded(own.operands[1], keeps))
                   : Polynomial::of(atom);
    });
}

Polynomial Values::withExactQuotients(const Polynomial &value) const
{
    for (const Polynomial::Term &term : value.terms()) {
        for (const AtomId atom : term.atoms) {
            const Atom &own = (*m_atoms)[atom];
            if (!own.isUniform || (own.kind != Kind::Quotient && own.kind != Kind::RoundedUpQuotient))
                continue;
            const Polynomial dividend = withExactQuotients(own.operands[0]);
            const std::int64_t divisor = of(own.operands[1]);
            const Polynomial whole = Polynomial::of(atom) * own.operands[1];
            const auto [multiple, rest] = value.dividedBy(whole);
            if (divisor > 0 && of(dividend) % divisor == 0 && multiple != 0)
                return withExactQuotients(multiple * dividend + rest);
            if (dividend != own.operands[0])
                return withExactQuotients(value.replaced(atom, m_atoms->apply(own.kind, dividend, own.operands[1])));
        }
    }
    return value;
}

} // namespace kernelpad::inference
