#include "core/model/Comparison.h"

#include <gmock/gmock.h>

#include <numeric>
#include <random>

// Properties of the default tolerance, on seeded data.

namespace kernelpad::test {
namespace {

using Values = std::vector<double>;

constexpr int seeds = 20;
constexpr std::array powers{1e-20, 1e-9, 1e-3, 1.0, 1e4, 1e18};

template<typename T = float>
Buffer scaled(const Values &values, double factor = 1)
{
    std::vector<T> numbers;
    for (const double value : values)
        numbers.push_back(static_cast<T>(value * factor));
    return {ElementType::of(sizeof(T) == 4 ? ScalarType::Float : ScalarType::Double),
            {values.size()},
            std::make_shared<Bytes>(std::as_bytes(std::span(numbers)))};
}

/// Floats between the two ends, the same with every standard library.
Values randomValues(int seed, std::size_t count, double low, double high, double factor = 1)
{
    std::mt19937 random(seed);
    Values values(count);
    for (double &value : values)
        value = float((low + (high - low) * double(random()) / 0x1p32) * factor);
    return values;
}

std::uint64_t wrongIn(const Values &got, const Values &expected, double factor = 1,
                      const std::vector<Buffer> &inputs = {})
{
    return compare(scaled(got, factor), scaled(expected, factor), {}, {}, inputs).mismatches.count;
}

double treeSum(std::span<const double> terms)
{
    const std::size_t half = terms.size() / 2;
    return half == 0 ? terms[0] : float(treeSum(terms.first(half))) + float(treeSum(terms.subspan(half)));
}

/// Exactly, and in floats forwards, backwards and as a tree.
Values sumsOf(std::span<const double> terms)
{
    const auto add = [](float sum, double term) { return sum + float(term); };
    return {std::accumulate(terms.begin(), terms.end(), 0.0), std::accumulate(terms.begin(), terms.end(), 0.0F, add),
            std::accumulate(terms.rbegin(), terms.rend(), 0.0F, add), treeSum(terms)};
}

TEST(DefaultTolerance, GivesOneVerdictAtEveryPowerOfTen)
{
    for (int seed = 0; seed < seeds; ++seed) {
        const Values expected = randomValues(seed, 3 + 17 * seed, seed % 2 ? -1 : 0.1, 1);
        Values got = expected;
        for (double &value : got)
            value *= 1 + 3e-6;
        Values wrong = got;
        wrong[seed] += 1e-3;
        for (const double power : powers) {
            EXPECT_EQ(wrongIn(got, expected, power), 0U) << seed << " " << power;
            EXPECT_EQ(wrongIn(wrong, expected, power), 1U) << seed << " " << power;
            EXPECT_EQ(compare(scaled<double>(got, power), scaled<double>(expected, power), {}).mismatches.count,
                      got.size());
        }
    }
}

TEST(DefaultTolerance, LetsNoLargeValueHideAnError)
{
    for (int seed = 0; seed < seeds; ++seed) {
        Values expected = randomValues(seed, 2 + seed * seed, seed % 2 ? -1 : 0.1, 1);
        for (std::size_t index = 0; index < expected.size(); index += seed % 3 == 2 ? 2 : expected.size())
            expected[index] = 1e12;
        Values got = expected;
        got[1] += 1e-2;
        EXPECT_EQ(wrongIn(got, expected), 1U) << seed;
    }
    EXPECT_EQ(wrongIn({1e9, 1, 0, 0}, {1e9, 0, 0, 0}), 1U);
    Values ramp(1 << 18);
    std::iota(ramp.begin(), ramp.end(), 0);
    Values got = ramp;
    got[0] = got[3] = 2.5;
    EXPECT_EQ(wrongIn(got, ramp), 2U);
}

TEST(DefaultTolerance, NeverTakesZerosForSmallValues)
{
    Values decay;
    for (int index = 0; index < 150; ++index)
        decay.push_back(std::pow(0.8, index));
    for (const double power : powers) {
        EXPECT_EQ(wrongIn(Values(decay.size()), decay, power), decay.size());
        EXPECT_EQ(wrongIn({1, 2, 3, 0}, {1, 2, 3, 1e-12}, power), 1U);
        for (int seed = 0; seed < seeds; ++seed)
            EXPECT_EQ(wrongIn(Values(1 + seed), randomValues(seed, 1 + seed, -1, 1), power), 1U + seed);
    }
    const Buffer terms = scaled({1e8, 1, -1e8});
    EXPECT_EQ(wrongIn({0}, {1}, 1, {terms}), 1U);
    EXPECT_EQ(wrongIn({1}, {0}, 1, {terms}), 0U); // The reference has lost the 1.
}

TEST(DefaultTolerance, PassesEveryOrderOfOneSumButNoLostTerm)
{
    for (int seed = 0; seed < seeds; ++seed) {
        const double power = powers.at(seed % powers.size());
        Values terms = randomValues(seed, 4096, seed % 4 ? -1 : 0, 1, power);
        terms[0] = float(0.75 * power);
        if (seed % 2) // All but a thousandth of one term cancels.
            terms.back() = float(terms.back() - sumsOf(terms)[0] + 1e-3 * power);
        const std::vector inputs{scaled(terms)};
        for (const double expected : sumsOf(terms)) {
            for (const double got : sumsOf(terms))
                EXPECT_EQ(wrongIn({got}, {expected}, 1, inputs), 0U) << seed;
            EXPECT_EQ(wrongIn({sumsOf(std::span(terms).subspan(1))[1]}, {expected}, 1, inputs), 1U) << seed;
        }
    }
    const Values many = randomValues(1, 1 << 20, 0, 1);
    const Values sums = sumsOf(many);
    EXPECT_EQ(wrongIn({sums[1]}, {sums[0]}, 1, {scaled(many)}), 0U);
    EXPECT_EQ(wrongIn({sums[0] - 256}, {sums[0]}, 1, {scaled(many)}), 1U);
}

TEST(DefaultTolerance, PassesEveryOrderOfManySumsWithoutKnowingTheirTerms)
{
    constexpr std::size_t length = 256;
    for (int seed = 0; seed < 4; ++seed) {
        const Values terms = randomValues(seed, 1024 * length, -1, 1, powers.at(seed));
        std::array<Values, 4> orders;
        for (std::size_t first = 0; first < terms.size(); first += length) {
            for (std::size_t order = 0; const double sum : sumsOf(std::span(terms).subspan(first, length)))
                orders.at(order++).push_back(sum);
        }
        EXPECT_GT(compare(scaled(orders[1]), scaled(orders[0]), {.relative = 1e-5}).mismatches.count, 0U);
        for (const Values &expected : orders) {
            for (const Values &got : orders)
                EXPECT_EQ(wrongIn(got, expected), 0U) << seed;
        }
    }
}

TEST(DefaultTolerance, TakesNoScaleFromAnInputThatItIsNotTheSumOf)
{
    const Values terms = randomValues(1, 256, 1, 2);
    EXPECT_EQ(wrongIn({1e-10}, {2.5e-8}, 1, {scaled(terms)}), 1U);
}

TEST(DefaultTolerance, MarksTheCellsThatItCounts)
{
    const Values values = randomValues(1, 200, -1, 1);
    Values moved = values;
    for (std::size_t index = 0; index < moved.size(); ++index)
        moved[index] += 3e-7 * double(index);
    const Buffer got = scaled(moved);
    const Buffer expected = scaled(values);
    const Comparison comparison = compare(got, expected, {});
    std::uint64_t marked = 0;
    for (std::uint64_t element = 0; element < values.size(); ++element)
        marked += matches(got, expected, {element}, comparison.tolerance) ? 0 : 1;
    EXPECT_GT(marked, 0U);
    EXPECT_EQ(marked, comparison.mismatches.count);
    EXPECT_TRUE(comparison.looksLikeRounding);
    EXPECT_NEAR(comparison.largestError, 199 * 3e-7, 1e-7);
    EXPECT_FALSE(compare(scaled({1.01}), scaled({1}), {}).looksLikeRounding);
}

TEST(DefaultTolerance, LeavesAToleranceThatIsSetAlone)
{
    const Buffer expected = scaled({1, -1, 1, 1e-7});
    EXPECT_EQ(compare(scaled({1, -1, 1, 2e-7}), expected, {}).mismatches.count, 0U);
    EXPECT_EQ(compare(scaled({1, -1, 1, 2e-7}), expected, {.relative = 1e-5}).mismatches.count, 1U);
    EXPECT_EQ(compare(scaled({0}), scaled({1e-7}), {.absolute = 1e-6}).mismatches.count, 0U);
}

} // namespace
} // namespace kernelpad::test
