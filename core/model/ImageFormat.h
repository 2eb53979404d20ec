#pragma once

#include "core/model/ElementType.h"

#include <cstdint>

namespace kernelpad {

/// Which of `read_imagef`, `read_imagei` and `read_imageui`, and of their `write_image` twins, suit an image.
enum class PixelFamily { Float, Signed, Unsigned };

/// "f", "i" or "ui"
std::string_view suffixOf(PixelFamily family);

/// How an image holds its pixels, by OpenCL's own numbers.
struct ImageFormat
{
    std::uint32_t order = 0;
    std::uint32_t channelType = 0;

    /// Reads "rgba unorm_int8", also with OpenCL's capitals and `CL_`, and with a comma. Throws if it is no format.
    static ImageFormat parse(std::string_view text);
    /// The format that stores a built-in type of 1, 2 or 4 components, if there is one.
    static std::optional<ImageFormat> storing(const ElementType &type, PixelFamily family);

    /// False for a vendor's own format, or an illegal pair of order and channel type. The functions below need a known
    /// format.
    bool isKnown() const;
    std::string text() const;
    PixelFamily family() const;
    /// A pixel as it is stored, with a lane for each channel. A format that packs its channels has one lane.
    ElementType element() const;

    bool operator==(const ImageFormat &) const = default;
};

struct Sampler
{
    enum class Addressing { None, ClampToEdge, Clamp, Repeat, MirroredRepeat };

    bool isNormalized = false;
    Addressing addressing = Addressing::ClampToEdge;
    bool isLinear = false;

    /// Reads "normalized, clamp, linear" in any order, or OpenCL C's constants joined by `|`.
    static Sampler parse(std::string_view text);
    std::string text() const;
    bool operator==(const Sampler &) const = default;
};

} // namespace kernelpad
