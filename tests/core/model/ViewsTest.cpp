#include "core/model/display/Envelope.h"
#include "core/model/display/Raster.h"
#include "core/model/display/Summary.h"

#include <gmock/gmock.h>

#include <cfloat>
#include <numeric>
#include <random>

namespace kernelpad::test {
namespace {

using Mark = Raster::Mark;
using testing::ElementsAre;

template<typename T>
Buffer typedBuffer(const char *type, const std::vector<T> &values)
{
    const ElementType element = ElementType::builtIn(type).value();
    return {element, {values.size() / element.lanes.size()}, std::make_shared<Bytes>(std::as_bytes(std::span(values)))};
}

TEST(Series, ShowValuesAsTheyAreStored)
{
    const Series real{typedBuffer<float>("float", {-1.5F})};
    EXPECT_EQ(real.text({}, Radix::Hex), "0xbfc00000");
    EXPECT_EQ(real.text({}, Radix::Bits), "1 01111111 10000000000000000000000");
    const Series whole{typedBuffer<short>("short", {-2})};
    EXPECT_EQ(whole.text({}, Radix::Hex), "0xfffe");
    EXPECT_EQ(whole.text({}, Radix::Bits), "11111111 11111110");
}

TEST(Series, GiveExactDifferences)
{
    const Series longs{typedBuffer<std::int64_t>("long", {INT64_MIN, INT64_MAX}),
                       typedBuffer<std::int64_t>("long", {INT64_MAX, INT64_MAX - 1})};
    EXPECT_EQ(longs.text({0}), "-18446744073709551615");
    EXPECT_EQ(longs.at({1}), 1);
    EXPECT_EQ(longs.text({1}, Radix::Hex), "0x0000000000000001");
    const Series floats{typedBuffer<float>("float", {NAN, INFINITY, NAN, FLT_MAX}),
                        typedBuffer<float>("float", {NAN, INFINITY, 1, -FLT_MAX})};
    EXPECT_EQ(floats.text({0}) + " " + floats.text({1}) + " " + floats.text({2}), "0 0 nan");
    EXPECT_EQ(floats.at({3}), 2.0 * FLT_MAX);
}

TEST(Summaries, LeaveOutAndCountWhatIsNotFinite)
{
    const Series series{typedBuffer<double>("double2", {1, NAN, -HUGE_VAL, 8, 3, INFINITY})};
    const Summary all = summarise(series, {});
    EXPECT_THAT((std::array{all.low, all.high, all.mean}), ElementsAre(1, 8, 4));
    EXPECT_THAT((std::array{all.finite, all.nans, all.infinities}), ElementsAre(3, 1, 2));
    EXPECT_EQ(all.highest, (Cell{1, 1}));
    EXPECT_EQ(summarise(series, 0).mean, 2);
    std::vector<int> ramp(5001);
    std::iota(ramp.begin(), ramp.end(), 0);
    std::swap(ramp[0], ramp[3000]);
    const Summary many = summarise({typedBuffer("int", ramp)}, {});
    EXPECT_THAT((std::array{many.lowest.element, many.highest.element, many.finite}), ElementsAre(3000, 5000, 5001));
    EXPECT_EQ(many.mean, 2500);
    EXPECT_EQ(summarise({typedBuffer<double>("double", {DBL_MAX, DBL_MAX})}, {}).mean, DBL_MAX);
    EXPECT_EQ(summarise({typedBuffer<std::uint64_t>("ulong", {UINT64_MAX - 1, UINT64_MAX, UINT64_MAX - 2})}, {})
                  .highest.element,
              1U);
}

TEST(Histograms, HoldEveryFiniteValueOnce)
{
    std::mt19937_64 random(11);
    for (int round = 0; round < 200; ++round) {
        std::vector<std::uint64_t> bits(1 + random() % 40);
        std::ranges::generate(bits, [&] { return round % 4 == 0 ? random() % 3 : random(); });
        const Series series{typedBuffer(std::array{"double", "long", "ulong"}.at(round % 3), bits)};
        const Summary summary = summarise(series, {});
        std::uint64_t total = 0;
        for (const Histogram::Bin &bin : histogramOf(series, {}, summary).bins)
            total += bin.count;
        ASSERT_EQ(total, summary.finite) << round;
    }
    const Series levels{typedBuffer<std::uint8_t>("uchar", {7, 5, 7})};
    const Histogram histogram = histogramOf(levels, {}, summarise(levels, {}));
    ASSERT_EQ(histogram.bins.size(), 3U);
    EXPECT_THAT((std::array{histogram.bins[0].count, histogram.bins[1].count, histogram.bins[2].count}),
                ElementsAre(1, 0, 2));
    EXPECT_EQ(histogram.bins[0].first.element, 1U);
}

TEST(Envelopes, LoseNoSpike)
{
    std::vector<float> values(100000, 1);
    values[31415] = 9;
    values[31416] = NAN;
    values[99999] = -9;
    const Envelope envelope = envelopeOf({typedBuffer("float", values)}, 0, 0, values.size(), 50);
    EXPECT_LE(envelope.points.size(), 100U);
    EXPECT_EQ(std::ranges::max(envelope.points, {}, &Envelope::Point::value).element, 31415U);
    EXPECT_EQ(envelope.points.back().value, -9);
    EXPECT_THAT(envelope.nonFinite, ElementsAre(31416));
}

TEST(Rasters, ShowOneOddCellAmongMany)
{
    const std::vector<float> expected(30 * 19 + 5, 2);
    std::vector<float> values = expected;
    values[3 * 30 + 4] = 102;
    values[15 * 30 + 29] = NAN;
    RasterRequest request{
        .series = {typedBuffer("float", values)}, .lanes = {0}, .rowLength = 30, .columns = 30, .rows = 20, .step = 10};
    Raster raster = rasterOf(request);
    ASSERT_EQ(raster.pixels.size(), 6U);
    EXPECT_NEAR(raster.pixels[0].values[0], 3, 1e-9);
    EXPECT_EQ(raster.pixels[5].mark, Mark::Nan);
    EXPECT_EQ(raster.pixels[5].cell.element, 15U * 30 + 29);

    request.expected = typedBuffer("float", expected);
    raster = rasterOf(request);
    EXPECT_THAT((std::array{raster.pixels[0].mark, raster.pixels[1].mark}), ElementsAre(Mark::Wrong, Mark::Plain));
    EXPECT_EQ(raster.pixels[0].cell.element, 94U);

    request.series.base = std::exchange(request.expected, {});
    EXPECT_EQ(rasterOf(request).pixels[0].values[0], 100);
    request.step = 1;
    EXPECT_EQ(rasterOf(request).pixels.back().mark, Mark::Empty);
}

} // namespace
} // namespace kernelpad::test
