#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace kernelpad {

/// A file's text, with its line ends untouched.
///
/// A file with a byte-order mark is converted to UTF-8. Any other keeps its bytes, even those that are not UTF-8, so
/// that saving gives them back.
struct TextFile
{
    std::string text;
    std::string encoding; ///< What the file's mark stood for, such as "UTF-16LE"; empty if it had none.

    /// Throws if the bytes are not text.
    static TextFile decode(std::string bytes);
    /// Whether decode() would leave the bytes as they are.
    static bool isPlain(std::string_view bytes);
    static TextFile read(const std::filesystem::path &path, std::uint64_t limit);

    /// The bytes to save.
    std::string encode() const;
    bool operator==(const TextFile &) const = default;
};

} // namespace kernelpad
