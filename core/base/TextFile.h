#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace kernelpad {

enum class Encoding { Utf8, Utf8WithMark, Utf16Little, Utf16Big, Latin1 };

/// Text in UTF-8, with its line ends untouched, and the encoding that it came in.
struct TextFile
{
    std::string text;
    Encoding encoding = Encoding::Utf8;

    /// Follows a byte-order mark; without one, bytes that are not UTF-8 are Latin-1. Throws if they are not text.
    static TextFile decode(std::string bytes);
    /// Whether decode() would leave the bytes as they are, because they are ASCII text.
    static bool isPlain(std::string_view bytes);
    static TextFile read(const std::filesystem::path &path, std::uint64_t limit);

    /// The bytes in the original encoding, or in UTF-8 when that cannot hold the text.
    std::string encode() const;
    bool operator==(const TextFile &) const = default;
};

} // namespace kernelpad
