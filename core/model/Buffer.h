#pragma once

#include "core/model/Bytes.h"
#include "core/model/ElementType.h"

#include <functional>

namespace kernelpad {

/// Counts of elements, slowest dimension first, as in NumPy.
using Shape = std::vector<std::uint64_t>;

/// The product of the sizes; the largest number if that overflows.
std::uint64_t productOf(const std::vector<std::uint64_t> &sizes);
/// "512 × 256"
std::string formatShape(const std::vector<std::uint64_t> &sizes);
/// Each size as the value notation spells it.
std::vector<std::string> textsOf(const std::vector<std::uint64_t> &sizes);

/// One scalar of a buffer.
struct Cell
{
    std::uint64_t element = 0;
    std::size_t lane = 0;

    auto operator<=>(const Cell &) const = default;
};

/// An immutable snapshot of typed data. Copies share the bytes. A scalar or vector value has an empty shape.
struct Buffer
{
    ElementType type;
    Shape shape;
    BytesPtr bytes;

    std::uint64_t count() const { return productOf(shape); }
    std::uint64_t valueCount() const { return count() * type.lanes.size(); }
    std::size_t offsetOf(Cell cell) const { return cell.element * type.size + type.lanes[cell.lane].offset; }
    Number at(Cell cell) const { return load(type.lanes[cell.lane].type, bytes->data() + offsetOf(cell)); }
    std::string text(Cell cell) const { return formatNumber(at(cell), type.lanes[cell.lane].type); }
    /// Whether the cell has the same bits in `other`, which has the same type.
    bool sameAt(Cell cell, const Buffer &other) const;
    /// Whether both buffers have the same number of elements and the same layout, so that their bytes are
    /// interchangeable.
    bool isLike(const Buffer &other) const;
    /// "[3]" or "[3].y"
    std::string subscript(Cell cell) const;
};

/// The cells of a buffer whose file is still being read.
struct BufferPreview
{
    ElementType type;
    Shape shape;
    /// Reads one cell from the file, on any thread. Returns nothing if that fails, or if the number does not fit.
    std::function<std::optional<Number>(Cell)> at;
};

/// NumPy holds a picture as scalars shaped [height, width, 3 or 4]. This returns such a buffer as [height, width]
/// pixels that share its bytes, and any other buffer as it is.
Buffer withChannelsAsLanes(const Buffer &buffer);

} // namespace kernelpad
