#include "core/model/Statistics.h"

#include <algorithm>
#include <bit>
#include <cmath>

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

double Distribution::quantile(double fraction) const
{
    double rank = fraction * (double(m_count) - 1);
    for (auto at = m_buckets.begin(); at != m_buckets.end(); ++at) {
        const Bucket &bucket = at->second;
        rank -= double(bucket.count);
        if (rank <= -1)
            return bucket.mean();
        if (rank < 0) // Between this bucket's last sample and the next one's first.
            return std::lerp(bucket.mean(), std::next(at)->second.mean(), rank + 1);
    }
    return 0;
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
