#pragma once

#include "core/model/display/Series.h"

#include <stop_token>

namespace kernelpad {

/// A long line cut down to what a screen can show. Every point is a real cell, and no spike is lost.
struct Envelope
{
    struct Point
    {
        std::uint64_t element = 0;
        double value = 0;
    };

    std::vector<Point> points;            ///< The lowest and the highest point of each stretch, in order.
    std::vector<std::uint64_t> nonFinite; ///< The first NaN or infinity of each stretch that has one.
};

/// The envelope of one lane of `count` elements from `first` on, in at most `stretches` stretches.
Envelope envelopeOf(const Series &series, std::size_t lane, std::uint64_t first, std::uint64_t count,
                    std::size_t stretches, const std::stop_token &stop = {});

} // namespace kernelpad
