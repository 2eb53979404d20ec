#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

namespace kernelpad::inference {

using AtomId = std::uint32_t;
/// A product of atoms, sorted.
using Monomial = std::vector<AtomId>;

/// A sum of products with whole coefficients. Indexes, bounds and sizes are all written as these.
class Polynomial
{
public:
    struct Term
    {
        Monomial atoms;
        std::int64_t factor = 0;

        auto operator<=>(const Term &) const = default;
    };

    // NOLINTNEXTLINE(google-explicit-constructor): numbers mix with polynomials as they do on paper
    Polynomial(std::int64_t constant = 0);
    explicit Polynomial(Term term);
    static Polynomial of(AtomId atom) { return Polynomial(Term{{atom}, 1}); }

    /// The terms of the highest degree come first, so the constant is last.
    const std::vector<Term> &terms() const { return m_terms; }
    bool isConstant() const { return m_terms.empty() || m_terms[0].atoms.empty(); }
    std::int64_t constant() const
    {
        return !m_terms.empty() && m_terms.back().atoms.empty() ? m_terms.back().factor : 0;
    }
    /// The atom, if the polynomial is exactly one atom.
    std::optional<AtomId> atom() const;
    bool has(AtomId atom) const;
    /// The greatest common divisor of the coefficients; 1 for zero.
    std::int64_t content() const;

    Polynomial where(const std::function<bool(const Term &)> &keeps) const;
    /// The polynomial that multiplies the atom. If the atom is squared, the result still contains it.
    Polynomial coefficientOf(AtomId atom) const;
    Polynomial without(AtomId atom) const;
    Polynomial replaced(const std::function<Polynomial(AtomId)> &replacement) const;
    Polynomial replaced(AtomId atom, const Polynomial &replacement) const;
    /// The quotient, and the terms that are left over.
    std::pair<Polynomial, Polynomial> dividedBy(const Polynomial &divisor) const;
    std::optional<Polynomial> exactlyOver(const Polynomial &divisor) const;

    Polynomial operator-() const { return *this * -1; }
    friend Polynomial operator+(Polynomial a, const Polynomial &b);
    friend Polynomial operator-(const Polynomial &a, const Polynomial &b) { return a + -b; }
    friend Polynomial operator*(const Polynomial &a, const Polynomial &b);
    auto operator<=>(const Polynomial &) const = default;

private:
    void add(Term term);

    std::vector<Term> m_terms;
};

/// These functions saturate at plus or minus 2^60, far beyond any size.
std::int64_t saturatedSum(std::int64_t a, std::int64_t b);
std::int64_t saturatedProduct(std::int64_t a, std::int64_t b);

} // namespace kernelpad::inference
