#pragma once

#include "core/formats/DataFile.h"

// Binary files of numbers, which are read a piece at a time, straight into their buffer.

namespace kernelpad {

/// The contents of a file, for any thread to read.
struct ByteSource
{
    std::uint64_t size = 0;
    std::function<void(std::uint64_t offset, std::span<std::byte> out)> read;

    /// The result points into `contents`, and does not copy it.
    static ByteSource of(std::string_view contents);
};

/// Where a file has its numbers.
struct ArrayLayout
{
    /// One number of an item. A structured or complex item has several.
    struct Field
    {
        ScalarType type;
        std::size_t offset;
        bool isBigEndian;
        std::string name; ///< The field's path without indexes, such as "path.x", if the file has names.
    };

    std::vector<Field> fields;
    std::size_t itemSize = 0;
    Shape shape;
    bool isFortranOrder = false;
    std::uint64_t dataOffset = 0;
};

/// Converts the numbers to the wanted type, in order. A number that does not fit is an error, and rounding gets a note.
/// `shape` must have as many values as the file.
LoadedData readArray(const ByteSource &source, const ArrayLayout &layout, const Shape &shape,
                     const DataRequest &request);

/// Reads a file that holds nothing but values of the wanted type, in the machine's byte order.
LoadedData readRaw(const ByteSource &source, const DataRequest &request);

} // namespace kernelpad
