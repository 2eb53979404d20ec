#include "core/model/Interval.h"

#include <gmock/gmock.h>

#include <numeric>
#include <random>

namespace kernelpad::test {
namespace {

std::vector<double> oneTo(std::size_t count)
{
    std::vector<double> values(count);
    std::iota(values.begin(), values.end(), 1);
    return values;
}

/// Skewed times with a median of 1,000, in spells of about `spell` samples that are up to 30 % faster or slower.
class Machine
{
public:
    explicit Machine(int spell)
        : m_change(1.0 / spell)
    {}

    double next()
    {
        if (m_change(m_random))
            m_level = std::uniform_real_distribution(-0.3, 0.3)(m_random);
        return 1000 * std::exp(m_level + std::normal_distribution(0.0, 0.05)(m_random));
    }

private:
    std::mt19937_64 m_random{4};
    std::bernoulli_distribution m_change;
    double m_level = 0;
};

TEST(Interval, HasTheRanksOfTheBinomialTables)
{
    for (const auto &[count, lowest] : {std::pair{8, 1}, {12, 2}, {20, 4}, {21, 5}, {30, 8}, {40, 12}}) {
        const Interval interval = medianInterval(oneTo(count));
        EXPECT_EQ(interval.median, (count + 1) / 2.0);
        EXPECT_EQ(interval.low, lowest) << count;
        EXPECT_EQ(interval.high, count + 1 - lowest);
        EXPECT_EQ(interval.confidence, 0.99);
    }
}

TEST(Interval, SaysHowLittleFewSamplesProve)
{
    EXPECT_NEAR(medianInterval(oneTo(1)).confidence, 0, 1e-12);
    EXPECT_NEAR(medianInterval(oneTo(5)).confidence, 0.9375, 1e-12);
    EXPECT_FALSE(medianInterval(std::vector<double>(fewestSamples - 1, 5)).isWithin(0.01));
    EXPECT_TRUE(medianInterval(std::vector<double>(fewestSamples, 5)).isWithin(0.01));
    EXPECT_EQ(paceOf(ratioInterval(std::vector<double>(7, 900), std::vector<double>(7, 100))), Pace::Indistinguishable);
}

TEST(Interval, CoversTheMedianThoughTheMachineHasSpells)
{
    for (const int spell : {1, 20}) {
        Machine machine(spell);
        int misses = 0;
        for (int trial = 0; trial < 200; ++trial) {
            std::vector<double> times(2000);
            std::ranges::generate(times, [&] { return machine.next(); });
            const Interval interval = medianInterval(times);
            misses += interval.low > 1000 || interval.high < 1000;
            EXPECT_LT(interval.spread(), spell == 1 ? 0.06 : 0.35);
        }
        EXPECT_LE(misses, 4) << spell;
    }
}

TEST(Interval, PairsFindASmallSlowdownAndInventNone)
{
    Machine machine(50);
    std::map<double, std::map<Pace, int>> verdicts;
    for (const double factor : {1.0, 1.05, 0.95}) {
        for (int trial = 0; trial < 100; ++trial) {
            std::vector<double> own;
            std::vector<double> other;
            for (int round = 0; round < 300; ++round) {
                own.push_back(factor * machine.next());
                other.push_back(machine.next());
            }
            ++verdicts[factor][paceOf(ratioInterval(own, other))];
        }
    }
    EXPECT_GE(verdicts[1.0][Pace::Indistinguishable], 99);
    EXPECT_GE(verdicts[1.05][Pace::Slower], 95);
    EXPECT_GE(verdicts[0.95][Pace::Faster], 95);
}

TEST(Interval, DistrustsAClockThatDisagreesWithTheHosts)
{
    const auto clockOf = [](std::uint64_t device, std::uint64_t host) {
        return soundClock(Clock::Device, std::vector<LaunchTime>(5, {0, device, host}));
    };
    EXPECT_EQ(clockOf(213'000'000, 213'020'000), Clock::Device);
    EXPECT_EQ(clockOf(2'000, 20'000), Clock::Device); // A short kernel is mostly overhead.
    EXPECT_EQ(clockOf(1, 213'000'000), Clock::Host);
    EXPECT_EQ(clockOf(0, 20'000), Clock::Host);
    EXPECT_EQ(clockOf(42 * 1'000'000, 1'000'000), Clock::Host);
    EXPECT_EQ(clockOf(213'000'000 / 42, 213'000'000), Clock::Host);
    const std::vector<LaunchTime> oneLate{{0, 1000, 20'000}, {0, 1000, 90'000'000}, {0, 1000, 20'000}};
    EXPECT_EQ(soundClock(Clock::Device, oneLate), Clock::Device);
    EXPECT_EQ(soundClock(Clock::Host, oneLate), Clock::Host);
}

} // namespace
} // namespace kernelpad::test
