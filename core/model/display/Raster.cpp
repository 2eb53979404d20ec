#include "core/model/display/Raster.h"

#include "core/base/Outcome.h"
#include "core/base/Work.h"

#include <algorithm>

namespace kernelpad {
namespace {

using Mark = Raster::Mark;

constexpr std::uint64_t valuesAtOnce = 1 << 18;

void mark(Raster::Pixel &pixel, Mark mark, Cell cell)
{
    if (mark > pixel.mark) {
        pixel.mark = mark;
        pixel.cell = cell;
    }
}

/// Adds one lane of one row of elements to its row of pixels.
void addRow(const RasterRequest &request, std::uint64_t first, std::uint64_t count, std::size_t channel,
            Raster::Pixel *pixel, std::array<double, 3> *counts)
{
    const std::size_t lane = request.lanes[channel];
    const bool takesLargest = !request.isColour && (request.series.base || request.lanes.size() > 1);
    const std::size_t slot = request.isColour ? channel : 0;
    std::uint64_t taken = 0;
    request.series.forEach(lane, first, count, [&](std::uint64_t element, double value) {
        const Cell cell{element, lane};
        mark(*pixel,
             std::isfinite(value)         ? Mark::Plain
             : Series::isUnwritten(value) ? Mark::Unwritten
             : std::isnan(value)          ? Mark::Nan
                                          : Mark::Infinite,
             cell);
        if (std::isfinite(value) && !takesLargest) {
            double &mean = pixel->values[slot];
            const double weight = 1 / ++(*counts)[slot];
            mean = mean * (1 - weight) + value * weight;
        } else if (std::isfinite(value) && std::abs(value) > std::abs(pixel->values[0])) {
            pixel->values[0] = value;
            pixel->cell = pixel->mark == Mark::Plain ? cell : pixel->cell;
        }
        if (++taken == request.step) {
            taken = 0;
            ++pixel;
            ++counts;
        }
    });
}

void markWrong(const RasterRequest &request, std::uint64_t first, std::uint64_t count, Raster::Pixel *pixels)
{
    // A wrong alpha counts, though it is not drawn.
    for (const std::size_t lane : request.isColour ? request.series.lanes({}) : request.lanes) {
        for (std::uint64_t at = 0; at < count; ++at) {
            if (const Cell cell{first + at, lane};
                !matches(request.series.values, *request.expected, cell, request.tolerance))
                mark(pixels[at / request.step], Mark::Wrong, cell);
        }
    }
}

} // namespace

Raster rasterOf(const RasterRequest &request, const std::stop_token &stop)
{
    const std::uint64_t step = request.step;
    Raster raster{(request.columns + step - 1) / step, (request.rows + step - 1) / step};
    raster.pixels.resize(raster.width * raster.height);
    const std::uint64_t total = request.series.values.count();
    const Pieces pieces(raster.height,
                        valuesAtOnce / std::max<std::uint64_t>(request.columns * step * request.lanes.size(), 1));
    pieces.run(stop, {}, [&](std::uint64_t top, std::uint64_t height, std::size_t) {
        std::vector<std::array<double, 3>> counts;
        for (std::uint64_t y = top; y < top + height; ++y) {
            counts.assign(raster.width, {});
            Raster::Pixel *pixels = raster.pixels.data() + y * raster.width;
            for (std::uint64_t row = y * step; row < std::min((y + 1) * step, request.rows); ++row) {
                throwIfStopped(stop);
                const std::uint64_t first = std::min(request.first + row * request.rowLength, total);
                const std::uint64_t count =
                    std::min(request.columns, total - first); // A folded buffer's last row is short.
                for (std::size_t channel = 0; channel < request.lanes.size(); ++channel)
                    addRow(request, first, count, channel, pixels, counts.data());
                if (request.expected)
                    markWrong(request, first, count, pixels);
            }
        }
    });
    return raster;
}

} // namespace kernelpad
