#pragma once

#include "core/base/Translation.h"

#include <fmt/core.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// Text helpers. Numbers are written in the same way in every locale.
namespace kernelpad {

std::string formatArguments(fmt::string_view pattern, fmt::format_args arguments);

template<typename... Values>
std::string format(fmt::format_string<Values...> pattern, Values &&...values)
{
    return formatArguments(pattern, fmt::make_format_args(values...));
}

/// "1,000,000"
std::string formatCount(std::uint64_t count);
/// "1 element", "1,024 elements"
std::string formatCount(std::uint64_t count, std::string_view noun);
/// "412 µs", to three significant digits.
std::string formatDuration(double nanoseconds);
/// "29.1 GB/s" for the unit "B/s", to three significant digits.
std::string formatRate(double perSecond, std::string_view unit);

/// "4 KiB", "1.5 GiB"
std::string formatBytes(double bytes);

inline bool isDigit(char c)
{
    return c >= '0' && c <= '9';
}

inline bool isNameStart(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

inline bool isNamePart(char c)
{
    return isNameStart(c) || isDigit(c);
}

inline bool isSpace(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

inline bool contains(std::string_view text, std::string_view part)
{
    return text.find(part) != std::string_view::npos;
}

/// Whether `text` is a C identifier.
bool isName(std::string_view text);
/// The identifier that `text` starts with, which may be empty.
std::string_view leadingName(std::string_view text);
/// Whether `text` has that identifier, other than as part of a longer one.
bool mentions(std::string_view text, std::string_view name);

/// Whether `word` is one of the space-separated `words`.
bool isOneOf(std::string_view word, std::string_view words);
std::string_view trimmed(std::string_view text);
std::string lowercase(std::string_view text);
/// Replaces what is not UTF-8 with U+FFFD.
std::string validUtf8(std::string_view text);
/// Like validUtf8(), but also replaces control characters other than tabs and line ends.
std::string printable(std::string_view bytes);
/// Cuts text that is too long to quote in a message, at a character boundary.
std::string shortened(std::string_view text, std::size_t limit = 60);
std::vector<std::string_view> split(std::string_view text, char separator);
/// Splits at LF, CRLF and CR. A final line break starts no further line.
std::vector<std::string_view> splitLines(std::string_view text);
/// Splits at white space, honouring quotes and backslashes as a shell does. Throws on an open quote.
std::vector<std::string> splitWords(std::string_view text);
std::string join(const std::vector<std::string> &parts, std::string_view separator);

/// "; did you mean 'x'?" for the candidate nearest to `name`, or nothing when none is near.
std::string suggestion(std::string_view name, const std::vector<std::string> &candidates);

} // namespace kernelpad
