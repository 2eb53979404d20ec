#include "core/data/Statistics.h"

#include <algorithm>
#include <bit>

namespace kernelpad {

void Distribution::add(std::uint64_t nanoseconds)
{
    constexpr int keptBits = 11;
    const int dropped = std::max(0, static_cast<int>(std::bit_width(nanoseconds)) - keptBits);
    Bucket &bucket = m_buckets[nanoseconds >> dropped << dropped];
    ++bucket.count;
    bucket.sum += double(nanoseconds);
    ++m_count;
}

double Distribution::valueAtRank(std::uint64_t rank) const
{
    for (const auto &[start, bucket] : m_buckets) {
        if (rank < bucket.count)
            return bucket.mean();
        rank -= bucket.count;
    }
    return 0;
}

double Distribution::quantile(double fraction) const
{
    if (m_count == 0)
        return 0;
    const double rank = fraction * double(m_count - 1);
    const auto below = static_cast<std::uint64_t>(rank);
    const double low = valueAtRank(below);
    return low + (rank - double(below)) * (valueAtRank(std::min(below + 1, m_count - 1)) - low);
}

std::vector<double> Distribution::histogram(double low, double high, std::size_t bins) const
{
    std::vector<double> counts(bins);
    for (const auto &[start, bucket] : m_buckets) {
        const double position = (bucket.mean() - low) / (high - low);
        if (position > 1)
            break;
        if (position >= 0)
            counts[std::min(bins - 1, static_cast<std::size_t>(position * double(bins)))] += double(bucket.count);
    }
    return counts;
}

void SampleHistory::add(std::span<const Sample> batch)
{
    if (batch.empty())
        return;
    Distribution latest;
    for (const Sample &sample : batch) {
        m_upload.add(sample.upload);
        m_kernel.add(sample.kernel);
        m_download.add(sample.download);
        latest.add(sample.kernel);
    }
    m_trace.push_back({m_kernel.count(), latest.quantile(0.25), latest.median(), latest.quantile(0.75)});
    if (m_trace.size() > maxPoints)
        m_trace.pop_front();
}

} // namespace kernelpad
