#pragma once

#include "core/model/Statistics.h"
#include "core/model/Timeline.h"

#include <span>
#include <string_view>

// What samples allow one to say. Nothing here assumes a shape for their distribution.
namespace kernelpad {

constexpr double wantedConfidence = 0.99;

/// With fewer samples, not even their whole range has the wanted confidence.
constexpr std::size_t fewestSamples = 8;

/// Where code and data happen to lie in memory makes differences of this size, which no number of samples removes.
constexpr double smallestDifference = 0.01;

/// A median with its confidence interval.
struct Interval
{
    double median = 0;
    double low = 0;
    double high = 0;
    double confidence = 0;

    /// The longer arm, as a fraction of the median.
    double spread() const;
    bool isWithin(double fraction) const { return confidence >= wantedConfidence && spread() <= fraction; }
};

double medianOf(std::span<const double> values);

/// `values` are in the order of their measuring. A machine has slow and fast spells, so neighbours are alike, and the
/// interval is widened to cover that of the medians of consecutive blocks.
Interval medianInterval(std::span<const double> values);

/// Of `a[i] / b[i]`, over the pairs that both have.
Interval ratioInterval(std::span<const double> a, std::span<const double> b);

enum class Pace { Indistinguishable, Faster, Slower };

std::string_view nameOf(Pace pace);

/// For a ratio of times.
Pace paceOf(const Interval &ratio);

/// The device's clock, if it was trusted so far and these launches agree with the host's.
Clock soundClock(Clock trusted, std::span<const LaunchTime> launches);

} // namespace kernelpad
