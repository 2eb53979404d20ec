#pragma once

#include "core/helpers/analyzer/inference/Atoms.h"

namespace kernelpad::inference {

/// What each uniform atom stands for in one launch: a number, or a polynomial in other atoms.
class Values
{
public:
    explicit Values(Atoms &atoms)
        : m_atoms(&atoms)
    {}

    void define(AtomId atom, Polynomial value);
    const Polynomial *definitionOf(AtomId atom) const;

    /// The polynomial's number in this launch. Returns nothing if it varies, or if an atom in it is not defined.
    std::optional<std::int64_t> tryOf(const Polynomial &value) const;
    /// Like tryOf(), but returns 0 if the value is unknown.
    std::int64_t of(const Polynomial &value) const { return tryOf(value).value_or(0); }

    /// Replaces each atom by its definition, also inside operands, except the atoms for which `keeps` is true.
    Polynomial expanded(const Polynomial &value, const std::function<bool(AtomId)> &keeps) const;
    /// Replaces a term such as `64 * (n / 64)` by `n` wherever the division leaves no remainder in this launch.
    Polynomial withExactQuotients(const Polynomial &value) const;

    bool operator==(const Values &other) const { return m_definitions == other.m_definitions; }

private:
    std::optional<std::int64_t> valueOf(AtomId atom) const;

    Atoms *m_atoms;
    std::map<AtomId, Polynomial> m_definitions;
    mutable std::map<AtomId, std::optional<std::int64_t>> m_known;
};

} // namespace kernelpad::inference
