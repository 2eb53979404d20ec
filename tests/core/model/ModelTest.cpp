#include "core/model/Comparison.h"
#include "core/model/Statistics.h"
#include "tests/support/Support.h"

#include <gmock/gmock.h>

#include <random>

namespace kernelpad::test {
namespace {

using testing::HasSubstr;

template<typename T>
Buffer bufferOf(const char *type, const std::vector<T> &values)
{
    const ElementType element = ElementType::builtIn(type).value();
    return {
        element, {values.size() * sizeof(T) / element.size}, std::make_shared<Bytes>(std::as_bytes(std::span(values)))};
}

std::string stored(ScalarType type, const Number &number)
{
    std::array<std::byte, 8> room{};
    const std::string error = errorOf([&] { store(type, number, room.data()); });
    return error.empty() ? formatNumber(load(type, room.data()), type) : error;
}

TEST(ElementTypes, HaveOpenClsLayout)
{
    EXPECT_EQ(ElementType::builtIn("float3").value().size, 16U);
    EXPECT_EQ(ElementType::builtIn("float3").value().lanes.size(), 3U);
    EXPECT_EQ(ElementType::builtIn("long16").value().size, 128U);
    EXPECT_EQ(ElementType::builtIn("unsigned char").value().name, "uchar");
    EXPECT_EQ(ElementType::builtIn("int16").value().laneNamed("sA"), 10U);
    EXPECT_FALSE(ElementType::builtIn("float5"));
    EXPECT_FALSE(ElementType::builtIn("real"));
}

TEST(Scalars, TakeOnlyWhatFits)
{
    EXPECT_EQ(stored(ScalarType::UChar, 255.0), "255");
    EXPECT_EQ(stored(ScalarType::UChar, std::int64_t{300}), "300 does not fit in uchar (0 to 255)");
    EXPECT_EQ(stored(ScalarType::Int, 1.5), "1.5 is not a whole number, which int needs");
    EXPECT_EQ(stored(ScalarType::ULong, UINT64_MAX), "18446744073709551615");
    EXPECT_THAT(stored(ScalarType::Long, 0x1p63), HasSubstr("does not fit"));
    EXPECT_THAT(stored(ScalarType::UInt, std::int64_t{-1}), HasSubstr("does not fit"));
    EXPECT_THAT(stored(ScalarType::Int, NAN), HasSubstr("not a whole number"));
    EXPECT_THAT(stored(ScalarType::Float, 1e39), HasSubstr("does not fit"));
    EXPECT_EQ(stored(ScalarType::Float, 0.1), "0.1");
    EXPECT_EQ(stored(ScalarType::Half, 0.1), "0.1");
    EXPECT_EQ(stored(ScalarType::Half, 65504.0), "65504");
}

TEST(Comparing, FollowsTheTolerance)
{
    const Buffer expected = bufferOf<float>("float", {100, 100, 0});
    const Buffer got = bufferOf<float>("float", {100.0005F, 101, 1e-7F});
    EXPECT_EQ(compare(got, expected, {}).mismatches.count, 1U);
    EXPECT_EQ(compare(got, expected, {.relative = 0.01}).mismatches.first.element, 2U);
    EXPECT_EQ(compare(got, expected, {.absolute = 1}).mismatches.count, 0U);
    EXPECT_EQ(compare(got, expected, {.absolute = 0}).mismatches.count, 3U);
    EXPECT_EQ(compare(got, expected, {.absolute = 0}).worst.element, 1U);

    const Buffer twoUp = bufferOf<float>("float", {std::nextafter(std::nextafter(1.0F, 2.0F), 2.0F)});
    EXPECT_FALSE(matches(twoUp, bufferOf<float>("float", {1}), {}, {.ulps = 1}));
    EXPECT_TRUE(matches(twoUp, bufferOf<float>("float", {1}), {}, {.ulps = 2}));
}

TEST(Comparing, NeverPassesByAccident)
{
    const Tolerance loose{1e30, 1e30, 1e18};
    EXPECT_EQ(compare(bufferOf<float>("float", {NAN, 1, INFINITY, -INFINITY}),
                      bufferOf<float>("float", {1, NAN, 1, INFINITY}), loose)
                  .mismatches.count,
              4U);
    EXPECT_EQ(compare(bufferOf<float>("float", {NAN, INFINITY}), bufferOf<float>("float", {NAN, INFINITY}), {})
                  .mismatches.count,
              0U);
    EXPECT_FALSE(matches(bufferOf<std::uint64_t>("ulong", {UINT64_MAX}),
                         bufferOf<std::uint64_t>("ulong", {UINT64_MAX - 1}), {}, loose));
}

TEST(Comparing, PassesOverPadding)
{
    const CellCount changed =
        changedCells(bufferOf<int>("int3", {1, 2, 3, 0, 4, 5, 6, 0}), bufferOf<int>("int3", {1, 2, 3, 9, 4, 7, 6, 9}));
    EXPECT_EQ(changed.count, 1U);
    EXPECT_EQ(changed.first, (Cell{1, 1}));
}

TEST(Distributions, AreExactForFewSamples)
{
    Distribution times;
    for (const std::uint64_t time : {4000123, 1000001, 3000007, 2000003})
        times.add(time);
    EXPECT_EQ(times.median(), 2500005);
    EXPECT_EQ(times.quantile(0), 1000001);
    EXPECT_EQ(times.quantile(1), 4000123);
    EXPECT_THAT(times.histogram(1e6, 4e6, 2), testing::ElementsAre(2, 1));
}

TEST(SampleHistories, StayBoundedAndAccurate)
{
    std::mt19937_64 random(1);
    std::lognormal_distribution<double> time(12, 1);
    SampleHistory history;
    std::vector<std::uint64_t> all;
    for (int batch = 0; batch < 2000; ++batch) {
        std::vector<Sample> samples(100);
        for (Sample &sample : samples)
            all.push_back(sample.kernel = static_cast<std::uint64_t>(time(random)));
        history.add(samples);
    }
    std::ranges::sort(all);
    EXPECT_EQ(history.trace().size(), SampleHistory::maxPoints);
    EXPECT_EQ(history.trace().back().lastRun, all.size());
    EXPECT_LT(history.kernel().bucketCount(), all.size() / 10);
    for (const double fraction : {0.25, 0.5, 0.75})
        EXPECT_NEAR(history.kernel().quantile(fraction) / double(all[std::size_t(fraction * double(all.size()))]), 1,
                    0.001);
}

} // namespace
} // namespace kernelpad::test
