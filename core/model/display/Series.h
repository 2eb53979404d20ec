#pragma once

#include "core/model/Buffer.h"

#include <array>
#include <bit>
#include <span>

namespace kernelpad {

enum class Radix { Decimal, Hex, Bits };

/// Formats one value of `type`. Hex and bits show it as it is stored, and bits set a float's sign, exponent and
/// fraction apart.
std::string formatStored(ScalarType type, const std::byte *address, Radix radix);

/// The numbers that a view shows: a buffer's own, or how far they are from another's. A difference is worked out as it
/// is read, so it takes no memory.
struct Series
{
    Buffer values;
    /// The buffer to show the differences from. It has the same type and count as `values`.
    std::optional<Buffer> base;
    /// A cell that is filled with this byte was never written, and has no number.
    std::optional<std::byte> poison;

    /// What read() gives for such a cell: a NaN that no arithmetic makes.
    static double unwritten() { return std::bit_cast<double>(unwrittenBits); }
    static bool isUnwritten(double value) { return std::bit_cast<std::uint64_t>(value) == unwrittenBits; }
    static constexpr std::uint64_t unwrittenBits = 0x7FFDCDCDCDCDCDCD;

    /// One lane of the elements from `first` on. Two cells with the same bits, or two NaNs, differ by 0.
    void read(std::size_t lane, std::uint64_t first, std::span<double> out) const;
    double at(Cell cell) const;
    /// Exact, also for 64-bit integers. In hex and bits, a difference is the bits that differ.
    std::string text(Cell cell, Radix radix = Radix::Decimal) const;

    /// Calls `visit(element, value)` for one lane of `count` elements.
    template<typename Visit>
    void forEach(std::size_t lane, std::uint64_t first, std::uint64_t count, Visit visit) const
    {
        std::array<double, 512> block;
        for (const std::uint64_t end = first + count; first < end; first += block.size()) {
            const std::size_t size = std::min<std::uint64_t>(block.size(), end - first);
            read(lane, first, {block.data(), size});
            for (std::size_t at = 0; at < size; ++at)
                visit(first + at, block[at]);
        }
    }

    /// The chosen lane if `choice` is set, and otherwise all lanes.
    std::vector<std::size_t> lanes(std::optional<std::size_t> choice) const;
};

} // namespace kernelpad
