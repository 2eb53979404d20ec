#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <span>
#include <vector>

namespace kernelpad {

/// Which clock timed a run. The host's stands in where the device's timestamps are false.
enum class Clock { Device, Host };

inline const char *nameOf(Clock clock)
{
    return clock == Clock::Device ? "device" : "host";
}

/// The times of one run, in nanoseconds.
struct Sample
{
    std::uint64_t upload = 0;
    std::uint64_t kernel = 0;
    std::uint64_t download = 0;
};

/// Any number of durations in bounded memory. Those within 0.1 % of each other share a bucket.
class Distribution
{
public:
    void add(std::uint64_t nanoseconds);

    std::uint64_t count() const { return m_count; }
    std::size_t bucketCount() const { return m_buckets.size(); }
    /// Interpolates between the two nearest samples; 0 when there are none.
    double quantile(double fraction) const;
    double median() const { return quantile(0.5); }
    /// The counts of samples in `bins` equal steps from `low` to `high`. Samples outside are left out.
    std::vector<double> histogram(double low, double high, std::size_t bins) const;

private:
    struct Bucket
    {
        std::uint64_t count = 0;
        double sum = 0;

        double mean() const { return sum / double(count); }
    };

    std::map<std::uint64_t, Bucket> m_buckets;
    std::uint64_t m_count = 0;
};

/// The times of one unchanged launch. It keeps the distributions of all runs, and a series of the latest ones.
class SampleHistory
{
public:
    /// The kernel times of one batch of runs.
    struct Point
    {
        std::uint64_t lastRun = 0; ///< The number of the batch's last run, from 1.
        double low = 0;            ///< The lower quartile.
        double median = 0;
        double high = 0; ///< The upper quartile.
    };

    static constexpr std::size_t maxPoints = 300;

    void add(std::span<const Sample> batch);

    const std::deque<Point> &trace() const { return m_trace; }
    const Distribution &upload() const { return m_upload; }
    const Distribution &kernel() const { return m_kernel; }
    const Distribution &download() const { return m_download; }

private:
    std::deque<Point> m_trace;
    Distribution m_upload;
    Distribution m_kernel;
    Distribution m_download;
};

} // namespace kernelpad
