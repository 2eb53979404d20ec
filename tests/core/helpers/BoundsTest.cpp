#include "core/helpers/analyzer/inference/Bounds.h"

#include <gmock/gmock.h>

#include <random>

namespace kernelpad::inference {
namespace {

using Kind = Atom::Kind;

class Bounding : public testing::Test
{
protected:
    int pick(int low, int high) { return std::uniform_int_distribution(low, high)(random); }

    Polynomial anyPolynomial()
    {
        Polynomial result = pick(-5, 5);
        for (int term = pick(0, 3); term > 0; --term)
            result = result + std::array{x, y, n, x * n, n * n, y * n}.at(pick(0, 5)) * pick(-4, 4);
        return result;
    }

    /// With numbers for the ids, also inside operations.
    std::int64_t valueAt(const Polynomial &value, int first, int second)
    {
        return values.of(value.replaced([&](AtomId atom) -> Polynomial {
            const Atom &own = atoms[atom];
            if (own.operands.size() == 2)
                return compute(own.kind, valueAt(own.operands[0], first, second),
                               valueAt(own.operands[1], first, second))
                    .value();
            return x.has(atom) ? first : y.has(atom) ? second : Polynomial::of(atom);
        }));
    }

    std::mt19937 random{7};
    Atoms atoms;
    Values values{atoms};
    Polynomial x = atoms.make(Kind::GlobalId, 0);
    Polynomial y = atoms.make(Kind::GlobalId, 1);
    Polynomial n = atoms.make(Kind::Scalar, 0);
};

TEST_F(Bounding, DivisionOfPolynomialsLosesNothing)
{
    for (int round = 0; round < 500; ++round) {
        const Polynomial a = anyPolynomial();
        const Polynomial b = anyPolynomial();
        const auto [quotient, rest] = a.dividedBy(b);
        ASSERT_EQ(quotient * b + rest, a);
        ASSERT_EQ((a * b).exactlyOver(b), b == 0 ? std::nullopt : std::optional(a));
    }
}

TEST_F(Bounding, AGuardGivesTheSizeByName)
{
    values.define(*n.atom(), 10);
    for (const std::size_t dimension : {0, 1})
        values.define(atoms.idOf(Kind::GlobalSize, dimension), 16);
    const Conditions inside{{n - 1 - x}, {n - 1 - y}};
    EXPECT_EQ(Bounds(atoms, values).highest(y * n + x, inside), n * n - 1);
    EXPECT_EQ(Bounds(atoms, values).highest(n - 1 - x, inside), n - 1);
    EXPECT_EQ(Bounds(atoms, values).highest(x + 1, {{n - 1 - x}, {x - n + 1, true}}), n - 1);
}

TEST_F(Bounding, NoIndexPassesItsBound)
{
    int bounded = 0;
    for (int round = 0; round < 400; ++round) {
        const std::array sizes{pick(1, 9), pick(1, 9)};
        values.define(*n.atom(), pick(1, 9));
        for (const std::size_t dimension : {0, 1})
            values.define(atoms.idOf(Kind::GlobalSize, dimension), sizes.at(dimension));
        const std::array operations{Kind::Quotient, Kind::Remainder, Kind::Min, Kind::Max,
                                    Kind::And,      Kind::Or,        Kind::Xor};
        const Polynomial part =
            atoms.apply(operations.at(pick(0, 6)), x * pick(1, 3) + y * pick(0, 2), pick(0, 1) ? n : pick(1, 7));
        const Polynomial index = anyPolynomial() + part * pick(-3, 3);
        const Conditions guards{{anyPolynomial()}, {anyPolynomial(), pick(0, 1) == 1}};
        const auto bound = Bounds(atoms, values).highest(index, guards);
        bounded += bound ? 1 : 0;
        for (int at = 0; bound && at < sizes[0] * sizes[1]; ++at) {
            const auto of = [&](const Polynomial &value) { return valueAt(value, at % sizes[0], at / sizes[0]); };
            const auto holds = [&](const Condition &guard) {
                return guard.isNotZero ? of(guard.value) != 0 : of(guard.value) >= 0;
            };
            if (std::ranges::all_of(guards, holds)) {
                ASSERT_LE(of(index), values.of(*bound)) << "in round " << round;
            }
        }
    }
    EXPECT_GT(bounded, 350);
}

} // namespace
} // namespace kernelpad::inference
