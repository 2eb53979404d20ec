#include "core/helpers/analyzer/inference/Polynomial.h"

#include <algorithm>
#include <numeric>

namespace kernelpad::inference {
namespace {

__extension__ using Wide = __int128;

std::int64_t saturated(Wide value)
{
    constexpr Wide limit = Wide{1} << 60;
    return static_cast<std::int64_t>(std::clamp(value, -limit, limit));
}

bool comesFirst(const Monomial &a, const Monomial &b)
{
    return a.size() != b.size() ? a.size() > b.size() : a < b;
}

} // namespace

std::int64_t saturatedSum(std::int64_t a, std::int64_t b)
{
    return saturated(Wide{a} + b);
}

std::int64_t saturatedProduct(std::int64_t a, std::int64_t b)
{
    return saturated(Wide{a} * b);
}

Polynomial::Polynomial(std::int64_t constant)
{
    add({{}, saturated(constant)});
}

Polynomial::Polynomial(Term term)
{
    add(std::move(term));
}

void Polynomial::add(Term term)
{
    const auto place = std::ranges::lower_bound(m_terms, term.atoms, comesFirst, &Term::atoms);
    if (place == m_terms.end() || place->atoms != term.atoms) {
        if (term.factor != 0)
            m_terms.insert(place, std::move(term));
        return;
    }
    place->factor = saturatedSum(place->factor, term.factor);
    if (place->factor == 0)
        m_terms.erase(place);
}

std::optional<AtomId> Polynomial::atom() const
{
    const bool isOne = m_terms.size() == 1 && m_terms[0].factor == 1 && m_terms[0].atoms.size() == 1;
    return isOne ? std::optional(m_terms[0].atoms[0]) : std::nullopt;
}

bool Polynomial::has(AtomId atom) const
{
    return std::ranges::any_of(m_terms, [&](const Term &term) { return std::ranges::binary_search(term.atoms, atom); });
}

std::int64_t Polynomial::content() const
{
    std::int64_t divisor = 0;
    for (const Term &term : m_terms)
        divisor = std::gcd(divisor, term.factor);
    return std::max<std::int64_t>(1, divisor);
}

Polynomial Polynomial::where(const std::function<bool(const Term &)> &keeps) const
{
    Polynomial result;
    std::ranges::copy_if(m_terms, std::back_inserter(result.m_terms), keeps);
    return result;
}

Polynomial Polynomial::coefficientOf(AtomId atom) const
{
    return dividedBy(of(atom)).first;
}

Polynomial Polynomial::without(AtomId atom) const
{
    return where([&](const Term &term) { return !std::ranges::binary_search(term.atoms, atom); });
}

Polynomial Polynomial::replaced(const std::function<Polynomial(AtomId)> &replacement) const
{
    Polynomial result;
    for (const Term &term : m_terms) {
        Polynomial product = term.factor;
        for (const AtomId atom : term.atoms)
            product = product * replacement(atom);
        result = std::move(result) + product;
    }
    return result;
}

Polynomial Polynomial::replaced(AtomId atom, const Polynomial &replacement) const
{
    return without(atom)
           + (*this - without(atom)).replaced([&](AtomId each) { return each == atom ? replacement : of(each); });
}

std::pair<Polynomial, Polynomial> Polynomial::dividedBy(const Polynomial &divisor) const
{
    if (divisor.m_terms.empty())
        return {0, *this};
    // Taking a multiple of the divisor away changes only later terms, so one pass is enough.
    const Term &lead = divisor.m_terms[0];
    Polynomial quotient;
    Polynomial rest = *this;
    for (std::size_t at = 0; at < rest.m_terms.size();) {
        const Term &term = rest.m_terms[at];
        if (term.factor % lead.factor != 0 || !std::ranges::includes(term.atoms, lead.atoms)) {
            ++at;
            continue;
        }
        Term part{{}, term.factor / lead.factor};
        std::ranges::set_difference(term.atoms, lead.atoms, std::back_inserter(part.atoms));
        rest = std::move(rest) + -(Polynomial(part) * divisor);
        quotient.add(std::move(part));
    }
    return {quotient, rest};
}

std::optional<Polynomial> Polynomial::exactlyOver(const Polynomial &divisor) const
{
    auto [quotient, rest] = dividedBy(divisor);
    return rest == 0 && divisor != 0 ? std::optional(std::move(quotient)) : std::nullopt;
}

Polynomial operator+(Polynomial a, const Polynomial &b)
{
    for (const Polynomial::Term &term : b.m_terms)
        a.add(term);
    return a;
}

Polynomial operator*(const Polynomial &a, const Polynomial &b)
{
    Polynomial result;
    for (const Polynomial::Term &x : a.m_terms) {
        for (const Polynomial::Term &y : b.m_terms) {
            Polynomial::Term product{{}, saturatedProduct(x.factor, y.factor)};
            std::ranges::merge(x.atoms, y.atoms, std::back_inserter(product.atoms));
            result.add(std::move(product));
        }
    }
    return result;
}

} // namespace kernelpad::inference
