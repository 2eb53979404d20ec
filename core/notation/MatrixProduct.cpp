#include "core/notation/MatrixProduct.h"

#include "core/base/Outcome.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <vector>

#ifdef __x86_64__
#define FOR_EACH_PROCESSOR __attribute__((target_clones("avx2", "default")))
#else
#define FOR_EACH_PROCESSOR
#endif

namespace kernelpad::notation {
namespace {

// A tile of sums fits in registers, a strip of the right factor in the first cache, and a piece's rows in the second.
constexpr std::uint64_t tileRows = 4;
constexpr std::uint64_t tileColumns = 8;
constexpr std::uint64_t stripTerms = 256;
constexpr std::uint64_t pieceRows = 128;

using TileRow = std::array<double, tileColumns>;
using Tile = std::array<TileRow, tileRows>;

/// `left` has each term's `tileRows` factors together.
FOR_EACH_PROCESSOR void addTerms(Tile &tile, const double *left, const TileRow *right, std::uint64_t terms)
{
    using Four = double __attribute__((vector_size(4 * sizeof(double))));
    struct Halves
    {
        Four low;
        Four high;
    };
    std::array<Halves, tileRows> sums{};
    std::memcpy(&sums, &tile, sizeof tile);
    for (std::uint64_t term = 0; term < terms; ++term) {
        Four low{};
        Four high{};
        std::memcpy(&low, right[term].data(), sizeof low);
        std::memcpy(&high, &right[term][4], sizeof high);
#pragma GCC unroll 4
        for (std::uint64_t row = 0; row < tileRows; ++row) {
            sums[row].low += left[term * tileRows + row] * low;
            sums[row].high += left[term * tileRows + row] * high;
        }
    }
    std::memcpy(&tile, &sums, sizeof tile);
}

void multiplyRows(const double *left, const double *right, double *out, ProductSizes sizes, const std::stop_token &stop)
{
    std::vector<double> packed(pieceRows * stripTerms);
    std::vector<TileRow> strip(stripTerms);
    for (std::uint64_t first = 0; first < sizes.terms; first += stripTerms) {
        throwIfStopped(stop);
        const std::uint64_t terms = std::min(stripTerms, sizes.terms - first);
        for (std::uint64_t row = 0; row < sizes.rows; ++row) {
            for (std::uint64_t term = 0; term < terms; ++term)
                packed[(row / tileRows * stripTerms + term) * tileRows + row % tileRows] =
                    left[row * sizes.terms + first + term];
        }
        for (std::uint64_t column = 0; column < sizes.columns; column += tileColumns) {
            const std::uint64_t width = std::min(tileColumns, sizes.columns - column);
            for (std::uint64_t term = 0; term < terms; ++term)
                std::copy_n(right + (first + term) * sizes.columns + column, width, strip[term].begin());
            for (std::uint64_t top = 0; top < sizes.rows; top += tileRows) {
                const std::uint64_t height = std::min(tileRows, sizes.rows - top);
                Tile tile{};
                for (std::uint64_t row = 0; row < height; ++row)
                    std::copy_n(out + (top + row) * sizes.columns + column, width, tile[row].begin());
                addTerms(tile, &packed[top * stripTerms], strip.data(), terms);
                for (std::uint64_t row = 0; row < height; ++row)
                    std::copy_n(tile[row].begin(), width, out + (top + row) * sizes.columns + column);
            }
        }
    }
}

} // namespace

void multiply(const double *left, const double *right, double *out, ProductSizes sizes, const std::stop_token &stop,
              const Progress &progress)
{
    Pieces(sizes.rows, pieceRows).run(stop, progress, [&](std::uint64_t top, std::uint64_t rows, std::size_t) {
        multiplyRows(left + top * sizes.terms, right, out + top * sizes.columns, {rows, sizes.terms, sizes.columns},
                     stop);
    });
}

} // namespace kernelpad::notation
