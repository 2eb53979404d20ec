#pragma once

#include "core/model/display/Series.h"

#include <stop_token>

namespace kernelpad {

/// The extremes and the mean are those of the finite values, and mean nothing if there are none.
struct Summary
{
    std::uint64_t finite = 0;
    std::uint64_t nans = 0;
    std::uint64_t infinities = 0;
    std::uint64_t unwritten = 0;
    double low = 0;
    double high = 0;
    double mean = 0;
    Cell lowest; ///< Where `low` is.
    Cell highest;
};

/// Summarises one lane, or all lanes if `lane` is not given.
Summary summarise(const Series &series, std::optional<std::size_t> lane, const std::stop_token &stop = {});

/// The finite values in bins of one width. Each bin holds its lower end, and the last one its upper end too.
struct Histogram
{
    struct Bin
    {
        std::uint64_t count = 0;
        Cell first;
    };

    double low = 0;
    double width = 1;
    bool isWhole = false; ///< The values are integers, and so are the bins' ends.
    std::vector<Bin> bins;
};

Histogram histogramOf(const Series &series, std::optional<std::size_t> lane, const Summary &summary,
                      const std::stop_token &stop = {});

} // namespace kernelpad
