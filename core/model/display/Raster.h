#pragma once

#include "core/model/Comparison.h"
#include "core/model/display/Series.h"

namespace kernelpad {

/// A rectangle of a buffer that is laid out as a grid, with `step` × `step` elements to each pixel.
struct RasterRequest
{
    Series series;
    std::vector<std::size_t> lanes;
    /// Whether the three lanes are red, green and blue. Otherwise the lane of the largest magnitude is shown.
    bool isColour = false;
    std::optional<Buffer> expected;
    Tolerance tolerance;

    std::uint64_t first = 0; ///< The element at the top left.
    std::uint64_t rowLength = 0;
    std::uint64_t columns = 0;
    std::uint64_t rows = 0;
    std::uint64_t step = 1;
};

/// A pixel shows the mean of its elements, or the largest if they are differences. A single NaN, wrong or unwritten
/// cell marks the whole pixel, so that it cannot hide in a large buffer.
struct Raster
{
    /// The marks are listed from the least to the most important.
    enum class Mark : std::uint8_t { Empty, Plain, Infinite, Nan, Wrong, Unwritten };

    struct Pixel
    {
        std::array<double, 3> values{}; ///< Only the first is used, unless the raster is in colour.
        Mark mark = Mark::Empty;
        Cell cell; ///< The cell that gave the mark or the largest difference; otherwise the pixel's first cell.
    };

    std::size_t width = 0;
    std::size_t height = 0;
    std::vector<Pixel> pixels;
};

Raster rasterOf(const RasterRequest &request, const std::stop_token &stop = {});

} // namespace kernelpad
