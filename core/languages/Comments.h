#pragma once

#include <string>
#include <string_view>

namespace kernelpad {

/// The same program with LF line ends, and with comments and no-break spaces turned into spaces. Everything else keeps
/// its line and byte column. Some drivers reject any character outside ASCII, even in a comment.
std::string withoutComments(std::string_view source);

/// The length of the string or character literal that `text` starts with. An open one ends with its line.
std::size_t literalLength(std::string_view text);

} // namespace kernelpad
