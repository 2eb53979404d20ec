#pragma once

#include "core/model/Statistics.h"
#include "core/model/Timeline.h"

#include <span>
#include <string_view>

// Confidence intervals for measured times. Nothing here assumes a shape for the samples' distribution.
namespace kernelpad {

constexpr double wantedConfidence = 0.99;

/// With fewer samples than this, even the range from the smallest to the largest lacks the wanted confidence.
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

    /// The distance from the median to the farther end of the interval, as a fraction of the median.
    double spread() const;
    bool isWithin(double fraction) const { return confidence >= wantedConfidence && spread() <= fraction; }
};

double medianOf(std::span<const double> values);

/// `values` must be in the order in which they were measured. A machine has slow and fast spells, so neighbouring
/// samples are alike. The interval is therefore widened to cover the one for the medians of consecutive blocks of
/// samples.
Interval medianInterval(std::span<const double> values);

/// The interval of the ratios `a[i] / b[i]`, up to the length of the shorter list.
Interval ratioInterval(std::span<const double> a, std::span<const double> b);

enum class Pace { Indistinguishable, Faster, Slower };

std::string_view nameOf(Pace pace);

/// Judges a ratio of times. A ratio that is clearly below 1 is Faster.
Pace paceOf(const Interval &ratio);

/// Returns the device's clock if it was trusted so far and agrees with the host's on these launches, and otherwise the
/// host's.
Clock soundClock(Clock trusted, std::span<const LaunchTime> launches);

} // namespace kernelpad
