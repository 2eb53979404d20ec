#pragma once

#include "core/helpers/analyzer/inference/Polynomial.h"
#include "core/helpers/analyzer/lowering/ScalarCode.h"

#include <deque>
#include <map>
#include <set>

namespace kernelpad::inference {

/// A test in the source that is known to hold.
struct Condition
{
    Polynomial value;         ///< The condition says that this value is at least 0.
    bool isNotZero = false;   ///< If set, the condition says instead that `value` is not 0.
    bool isInclusive = false; ///< Whether the source writes the test as `a <= b` rather than `a < b`.
    Place place;
    bool isHalfOfEquality = false;
};

using Conditions = std::vector<Condition>;

/// A whole number that a polynomial does not take apart.
struct Atom
{
    enum class Kind {
        // Each launch has one value for these. `number` is an argument or a dimension.
        Scalar,    ///< An integer setting. `detail` is its position among the argument's numbers.
        ImageSize, ///< `detail` is the dimension.
        GivenSize, ///< Size number `detail` of a given buffer's shape, or its element count if `detail` is -1.
        GivenGlobal,
        Length, ///< The length of a dimension that no argument bounds.
        GlobalSize,
        LocalSize,
        GroupCount,
        Element, ///< Lane `detail` of the element of an argument's buffer whose index is the operand.
        // These are the same for all work-items if their operands are.
        Quotient,
        RoundedUpQuotient,
        Remainder,
        Root, ///< The second operand is its degree.
        PowerOfTwo,
        And,
        Or,
        Xor,
        Min,
        Max,
        // These vary.
        GroupId,
        LocalId,
        GlobalId,
        Round,  ///< The rounds done so far by the loop whose header is block `number`. Its one case limits them.
        Loaded, ///< The value loaded from input `number`. The operand is the index.
        /// The value that an atomic counter returns. Each atomic on that counter is a case, which lists the rounds of
        /// the loops around it.
        Ticket,
        Choice,  ///< One of the operands, each under the conditions of its case.
        Unknown, ///< The unknown value of register `number`. An operand, if there is one, is its upper bound.
        Address, ///< The address of object `number`.
    };

    Kind kind = Kind::Unknown;
    std::uint32_t number = 0;
    std::int64_t detail = 0;
    std::vector<Polynomial> operands;
    std::vector<Conditions> cases;
    bool isUniform = false;
    int depth = 0;

    bool isId() const { return kind >= Kind::GroupId && kind <= Kind::GlobalId; }
};

/// The terms of a polynomial that have the same varying atoms.
struct Digit
{
    Monomial atoms;
    Polynomial weight; ///< The uniform factor that multiplies `atoms`.
};

/// Holds each atom once. An atom comes after those in its operands.
class Atoms
{
public:
    const Atom &operator[](AtomId atom) const { return m_atoms[atom]; }
    AtomId idOf(Atom::Kind kind, std::size_t number, std::int64_t detail = 0, std::vector<Polynomial> operands = {});
    Polynomial make(Atom::Kind kind, std::size_t number, std::int64_t detail = 0, std::vector<Polynomial> operands = {})
    {
        return Polynomial::of(idOf(kind, number, detail, std::move(operands)));
    }
    /// Applies one of the operations, and simplifies the result as far as that is exact.
    Polynomial apply(Atom::Kind kind, const Polynomial &a, const Polynomial &b = 0);
    void setCases(AtomId atom, std::vector<Conditions> cases) { m_atoms[atom].cases = std::move(cases); }

    bool isUniform(const Polynomial &value) const { return uniformPart(value) == value; }
    Polynomial uniformPart(const Polynomial &value) const;
    std::vector<Digit> digitsOf(const Polynomial &value) const;
    /// The atoms in `value` and in their operands, except for those in the index of a load.
    std::set<AtomId> within(const Polynomial &value) const;
    /// If the atom is a scalar, or a scalar divided by a constant, returns the scalar and the divisor, which is 1 for a
    /// plain scalar.
    std::optional<std::pair<AtomId, std::int64_t>> scaledScalar(AtomId atom) const;
    bool hasKind(const Polynomial &value, Atom::Kind kind) const;

private:
    std::deque<Atom> m_atoms;
    std::map<std::tuple<Atom::Kind, std::size_t, std::int64_t, std::vector<Polynomial>>, AtomId> m_ids;
};

/// The result of an operation on numbers, if it has one.
std::optional<std::int64_t> compute(Atom::Kind kind, std::int64_t a, std::int64_t b);

} // namespace kernelpad::inference
