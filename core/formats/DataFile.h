#pragma once

#include "core/base/Work.h"
#include "core/model/Buffer.h"

#include <functional>
#include <stop_token>

namespace kernelpad {

struct DataRequest
{
    ElementType type;
    Shape shape; ///< If empty, the file's own shape is used.
    /// Receives the size in bytes before anything is allocated, and throws to refuse it.
    std::function<void(std::uint64_t)> admit;
    std::stop_token stop;
    Progress progress;
    /// Receives a preview of a large binary file before the file is read.
    std::function<void(BufferPreview)> preview;
    bool isImage = false;   ///< If set, an element is a whole pixel, even if it has one lane.
    std::string array;      ///< Which array of a `.npz` file to read.
    std::string usualArray; ///< The array to read if none is named and the file has several.
    bool notesRounding = true;
};

struct LoadedData
{
    Buffer buffer;
    std::vector<std::string> notes; ///< What the user should know about how the file was read.

    /// Ignores an empty note.
    void addNote(std::string note)
    {
        if (!note.empty())
            notes.push_back(std::move(note));
    }
};

/// The endings of the files that can be written, all of which can be read too.
constexpr std::string_view dataEndings = ".csv .tsv .txt .npy .bin .raw .png .jpg .jpeg .bmp .pgm .ppm";

/// Reads a file of numbers, or a picture. The ending says which kind it is, and an unknown ending means text.
LoadedData readDataFile(const std::filesystem::path &path, const DataRequest &request);

/// The pixel type of a NumPy array that is read as an image with that many dimensions. Returns nothing for a faulty
/// file, or a file of another kind.
std::optional<ElementType> pixelOfFile(const std::filesystem::path &path, const DataRequest &request,
                                       std::size_t dimensions);
bool isPicturePath(const std::filesystem::path &path);
/// Throws unless writeDataFile() knows the ending.
void checkWritableKind(const std::filesystem::path &path);
/// Replaces the file only once all of it is written. Returns a note for whatever would not read back bit for bit.
std::vector<std::string> writeDataFile(const std::filesystem::path &path, const Buffer &buffer,
                                       const std::stop_token &stop = {}, const Progress &progress = {});

/// Throws unless `values` numbers make whole elements, and as many as `shape` has if it is given. Returns the shape.
Shape shapeForValues(std::uint64_t values, const ElementType &type, const Shape &shape);
/// Like shapeForValues(), for a table. The shape has two dimensions if each row holds several elements.
Shape shapeForTable(std::uint64_t rows, std::uint64_t columns, const ElementType &type, const Shape &shape);

/// Returns a warning if rows of this many values split the elements, as three columns split a `float4`. Otherwise it is
/// empty.
std::string noteOnRows(std::uint64_t columns, const ElementType &type);

} // namespace kernelpad
