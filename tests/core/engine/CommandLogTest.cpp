#include "core/runtimes/execution/CommandLog.h"

#include <gmock/gmock.h>

namespace kernelpad::test {
namespace {

/// Only a GPU's launches are sampled, and no test has a GPU.
class PretendedGpu : public DeviceQueue
{
public:
    PretendedGpu() { m_info.type = DeviceType::Gpu; }

    const DeviceInfo &info() const override { return m_info; }
    Clock clock() const override { return Clock::Device; }
    void finish() const override {}
    std::shared_ptr<DeviceMemory> allocate(const LaunchArgument &, std::size_t) const override { return {}; }
    std::unique_ptr<DeviceKernel> createKernel(const std::string &) const override { return {}; }
    std::unique_ptr<CacheFlusher> createFlusher() const override { return {}; }

private:
    DeviceInfo m_info;
};

struct TimedEvent : DeviceEvent
{
    std::uint64_t start = 0;
    std::uint64_t nanoseconds = 0;

    void wait() const override {}
    void readTimes(Command &command) const override
    {
        command.queued = command.submitted = command.start = start;
        command.end = start + nanoseconds;
    }
};

TEST(CommandLog, TimesOnlyASampleOfAGpusShortLaunchesAndCountsThemAll)
{
    for (const std::uint64_t rounds : {128, 129, 130, 190, 5000}) {
        const PretendedGpu gpu;
        CommandLog log(gpu);
        std::map<std::string, std::uint64_t> events;
        for (std::uint64_t round = 0; round < rounds; ++round) {
            for (const auto &kernel : {std::pair{"short", 2000}, {"long", 900'000}}) {
                log.record({.name = kernel.first, .line = 1}, [&](EventSlot slot) {
                    if (!slot)
                        return;
                    auto event = std::make_unique<TimedEvent>();
                    event->start = round * 1'000'000;
                    event->nanoseconds = kernel.second;
                    *slot = std::move(event);
                    ++events[kernel.first];
                });
            }
        }
        const Timeline totals = totalsOf(log.take());
        ASSERT_EQ(totals.size(), 2U);
        EXPECT_EQ(totals[0].count, rounds);
        EXPECT_EQ(totals[0].duration(), 2000 * rounds);
        EXPECT_EQ(totals[0].isEstimate, rounds > 128);
        EXPECT_LE(events["short"], 130 + rounds / 60);
        EXPECT_EQ(events["long"], rounds);
        EXPECT_FALSE(totals[1].isEstimate);
    }
}

} // namespace
} // namespace kernelpad::test
