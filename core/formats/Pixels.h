#pragma once

#include "core/formats/DataFile.h"

namespace kernelpad {

/// A decoded picture on its way between a file and a buffer. Rows run from the top, with the channels of each pixel
/// together.
struct Pixels
{
    std::uint64_t height = 0;
    std::uint64_t width = 0;
    std::size_t channels = 1; ///< 1 for grey, 3 for colour, 4 for colour and alpha.
    unsigned white = 255;     ///< The largest level.
    std::vector<std::uint16_t> levels;

    /// Throws if this computer cannot hold that many pixels.
    void allocate();

    /// Floats get 0 to 1, normalized integers their whole range, and other integers the levels themselves.
    LoadedData toBuffer(const DataRequest &request) const;
    /// Turns a buffer into a picture. Adds a note for whatever would not read back the same.
    static Pixels of(const Buffer &whole, unsigned largestWhite, std::vector<std::string> &notes,
                     const std::stop_token &stop);
};

} // namespace kernelpad
