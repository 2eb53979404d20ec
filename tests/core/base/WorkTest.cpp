#include "core/base/Work.h"
#include "tests/support/Support.h"

#include <gmock/gmock.h>

namespace kernelpad::test {
namespace {

TEST(Pieces, CoverEachIndexOnceAndReportProgress)
{
    std::vector<int> visits(1003);
    std::vector<double> reports;
    const Pieces pieces(visits.size(), 10);
    pieces.run(
        {}, [&](double fraction) { reports.push_back(fraction); },
        [&](std::uint64_t first, std::uint64_t count, std::size_t thread) {
            EXPECT_LT(thread, pieces.threads());
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
            for (std::uint64_t index = first; index < first + count; ++index)
                ++visits.at(index);
        });
    EXPECT_THAT(visits, testing::Each(1));
    EXPECT_FALSE(reports.empty());
    EXPECT_TRUE(std::ranges::is_sorted(reports));
}

TEST(Pieces, PassOnTheEarliestErrorAndStop)
{
    const auto failLate = [](std::uint64_t first, std::uint64_t, std::size_t) {
        std::this_thread::sleep_for(std::chrono::milliseconds(first == 0 ? 30 : 0));
        fail(Status::BadInput, "piece {}", first);
    };
    EXPECT_EQ(errorOf([&] { Pieces(100, 1).run({}, {}, failLate); }), "piece 0");

    std::stop_source stop;
    const auto stopAtOnce = [&](std::uint64_t, std::uint64_t, std::size_t) { stop.request_stop(); };
    EXPECT_EQ(attempt([&] { Pieces(100, 1).run(stop.get_token(), {}, stopAtOnce); }).status, Status::Cancelled);
}

} // namespace
} // namespace kernelpad::test
