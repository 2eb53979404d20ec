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
    Polynomial value;         ///< It is at least 0.
    bool isNotZero = false;   ///< It is anything but 0 instead.
    bool isInclusive = false; ///< It is written as `a <= b`, not as `a < b`.
    Place place;
    bool isHalfOfEquality = false;
};

using Conditions = std::vector<Condition>;

/// A whole number that a polynomial does not take apart.
struct Atom
{
    enum class Kind {
        // Each launch has one value for these. `number` is an argument or a dimension.
        Scalar,    ///< `detail` is its place among the argument's numbers.
        ImageSize, ///< `detail` is the dimension.
        GivenSize, ///< Of a given buffer: size `detail` of its shape, or its count if that is -1.
        GivenGlobal,
        Length, ///< Of a dimension that no argument bounds.
        GlobalSize,
        LocalSize,
        GroupCount,
        Element, ///< Of an argument's buffer, at the operand, in lane `detail`.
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
        Round,   ///< How often the loop with the header `number` has gone round. Its one case limits that.
        Loaded,  ///< The input `number`, at the index that is the operand.
        Ticket,  ///< What an atomic counter gives back. Each place that counts is a case, with its loops' rounds.
        Choice,  ///< One of the operands, each under the conditions of its case.
        Unknown, ///< The register `number`. If there is an operand, it is at most that.
        Address, ///< Of the object `number`.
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
    Polynomial weight; ///< Uniform.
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
    /// One of the operations, worked out as far as that is exact.
    Polynomial apply(Atom::Kind kind, const Polynomial &a, const Polynomial &b = 0);
    void setCases(AtomId atom, std::vector<Conditions> cases) { m_atoms[atom].cases = std::move(cases); }

    bool isUniform(const Polynomial &value) const { return uniformPart(value) == value; }
    Polynomial uniformPart(const Polynomial &value) const;
    std::vector<Digit> digitsOf(const Polynomial &value) const;
    /// The atoms in `value` and in their operands, except for those in the index of a load.
    std::set<AtomId> within(const Polynomial &value) const;
    /// For a scalar, or a scalar over a constant: that scalar, and the constant or 1.
    std::optional<std::pair<AtomId, std::int64_t>> scaledScalar(AtomId atom) const;
    bool hasKind(const Polynomial &value, Atom::Kind kind) const;

private:
    std::deque<Atom> m_atoms;
    std::map<std::tuple<Atom::Kind, std::size_t, std::int64_t, std::vector<Polynomial>>, AtomId> m_ids;
};

/// The result of an operation on numbers, if it has one.
std::optional<std::int64_t> compute(Atom::Kind kind, std::int64_t a, std::int64_t b);

} // namespace kernelpad::inference
