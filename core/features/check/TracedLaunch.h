#pragma once

#include "core/languages/LineMap.h"
#include "core/model/CellMarks.h"
#include "core/model/Trace.h"

namespace kernelpad {

/// What is needed to put a trace into words.
struct TracedLaunch
{
    std::string kernel;
    IndexSpace space;
    MemoryModel model;
    std::uint64_t memoryCap = 0;
    std::string sourcePath;
    LineMap lines;
    /// An argument's shape is its count of elements, since the kernel indexes it so.
    std::vector<TracedObject> objects;
    bool isCuda = false;

    SourceLine sourceOf(std::uint32_t line) const { return lines.origin(static_cast<int>(line)); }
    /// "line 7", or "line 7 of util.h" outside the main file.
    std::string lineName(std::uint32_t line) const;

    /// Names the cell at those bytes: "out[1001]", "tile[3][5]", "bodies[2].mass", "x[4…7]" or "sum". The bytes may lie
    /// outside the object.
    std::string cellName(std::uint32_t object, std::int64_t offset, std::uint64_t size) const;
    /// The values of the object that those bytes touch.
    CellMarks::Run valuesOf(std::uint32_t object, std::uint64_t offset, std::uint64_t size) const;
    /// The offset and the size of one value.
    std::pair<std::uint64_t, std::uint64_t> bytesOf(std::uint32_t object, std::uint64_t value) const;
    /// Formats the bytes, as "0.5" or "1, 2, 3, 4". If `isSet` is given, it says which bytes have a value.
    std::string textOf(std::uint32_t object, std::uint64_t offset, std::span<const std::byte> bytes,
                       std::span<const std::byte> isSet = {}) const;
    /// "work-item 0 was still in the loop on line 3"
    std::string placeOf(const Halt &halt) const;
    /// Why a group was not simulated to its end.
    std::string explain(const Halt &halt) const;
};

/// "reads", "writes" or "atomically updates"
std::string_view verbOf(Use use);

} // namespace kernelpad
