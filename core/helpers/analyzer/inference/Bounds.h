#pragma once

#include "core/helpers/analyzer/inference/Values.h"

namespace kernelpad::inference {

/// Finds the largest value that an index takes, as a uniform polynomial. It replaces one varying atom after another by
/// a bound that follows from a guard or from the atom's kind. Among several bounds, the launch's numbers decide.
class Bounds
{
public:
    /// Gives the lowest or the highest value of what is loaded, if that is known.
    using DataBound = std::function<std::optional<Polynomial>(const Atom &loaded, bool isUpper, const Conditions &)>;

    Bounds(Atoms &atoms, const Values &values, DataBound dataBound = {});

    std::optional<Polynomial> highest(const Polynomial &value, const Conditions &guards);
    /// Returns `value` with each Choice atom replaced by its operand, if only one of its cases can hold in this launch.
    Polynomial decided(const Polynomial &value) const;
    /// False if a guard is known not to hold in this launch.
    bool canHold(const Conditions &guards) const;

private:
    using Bound = std::optional<Polynomial>;

    Bound eliminate(const Polynomial &value, const Conditions &guards);
    Bound lowest(const Polynomial &value, const Conditions &guards);
    Bound byGuard(const Polynomial &value, AtomId atom, int sign, const Conditions &guards, std::size_t guard);
    Bound byCases(const Polynomial &value, AtomId atom, int sign, const Conditions &guards);
    Bound byNature(const Atom &atom, int sign, const Conditions &guards);
    Bound lastTicket(const Atom &atom, const Conditions &guards);
    Bound ofOperation(const Atom &atom, int sign, const Conditions &guards);
    Bound pick(const Bound &a, const Bound &b, bool wantsLower) const;
    int signOf(const Polynomial &weight) const;

    Atoms &m_atoms;
    const Values &m_values;
    DataBound m_dataBound;
    int m_stepsLeft = 0;
};

} // namespace kernelpad::inference
