#include "core/base/Text.h"

#include "core/base/Outcome.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <numeric>

namespace kernelpad {
namespace {

std::string threeDigits(double value)
{
    return format("{:.{}f}", value, value < 9.995 ? 2 : value < 99.95 ? 1 : 0);
}

std::size_t editDistance(std::string_view a, std::string_view b)
{
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 1; j < row.size(); ++j) {
            const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
            diagonal = row[j];
            row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
        }
    }
    return row.back();
}

} // namespace

std::string formatArguments(fmt::string_view pattern, fmt::format_args arguments)
{
    return fmt::vformat(pattern, arguments);
}

std::string formatCount(std::uint64_t count)
{
    std::string text = std::to_string(count);
    for (std::size_t at = text.size(); at > 3; at -= 3)
        text.insert(at - 3, 1, ',');
    return text;
}

std::string formatCount(std::uint64_t count, std::string_view noun)
{
    return format("{} {}", formatCount(count), nounFor(count, noun));
}

std::string formatDuration(double nanoseconds)
{
    if (nanoseconds < 999.5)
        return format("{:.0f} ns", nanoseconds);
    if (nanoseconds < 999.5e3)
        return threeDigits(nanoseconds / 1e3) + " µs";
    if (nanoseconds < 999.5e6)
        return threeDigits(nanoseconds / 1e6) + " ms";
    return threeDigits(nanoseconds / 1e9) + " s";
}

std::string formatRate(double perSecond, std::string_view unit)
{
    constexpr std::array prefixes{"", "k", "M", "G", "T", "P"};
    std::size_t prefix = 0;
    for (; perSecond >= 999.5 && prefix + 1 < prefixes.size(); ++prefix)
        perSecond /= 1000;
    return format("{} {}{}", threeDigits(perSecond), prefixes.at(prefix), unit);
}

std::string formatBytes(double bytes)
{
    constexpr std::array units{"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    std::size_t unit = 0;
    for (; bytes >= 1024 && unit + 1 < units.size(); ++unit)
        bytes /= 1024;
    std::string number = threeDigits(bytes);
    while (contains(number, ".") && (number.ends_with('0') || number.ends_with('.')))
        number.pop_back();
    return number + " " + units[unit];
}

bool isName(std::string_view text)
{
    return !text.empty() && leadingName(text).size() == text.size();
}

std::string_view leadingName(std::string_view text)
{
    if (text.empty() || !isNameStart(text.front()))
        return {};
    return {text.begin(), std::ranges::find_if_not(text, isNamePart)};
}

bool isOneOf(std::string_view word, std::string_view words)
{
    const auto all = split(words, ' ');
    return !word.empty() && std::ranges::find(all, word) != all.end();
}

std::string_view trimmed(std::string_view text)
{
    while (!text.empty() && isSpace(text.front()))
        text.remove_prefix(1);
    while (!text.empty() && isSpace(text.back()))
        text.remove_suffix(1);
    return text;
}

std::string lowercase(std::string_view text)
{
    std::string result(text);
    for (char &c : result) {
        if (c >= 'A' && c <= 'Z')
            c = static_cast<char>(c - 'A' + 'a');
    }
    return result;
}

std::string validUtf8(std::string_view text)
{
    using nlohmann::json;
    return json::parse(json(text).dump(-1, ' ', false, json::error_handler_t::replace)).get<std::string>();
}

std::string printable(std::string_view bytes)
{
    const std::string text = validUtf8(bytes);
    std::string result;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const auto byte = static_cast<unsigned char>(text[at]);
        const bool isC1Control = byte == 0xC2 && static_cast<unsigned char>(text[at + 1]) < 0xA0;
        if (byte == '\r' && text[at + 1] == '\n')
            continue;
        if (isC1Control || byte == 0x7F || (byte < ' ' && byte != '\t' && byte != '\n'))
            result += "\uFFFD";
        else
            result += text[at];
        at += isC1Control ? 1 : 0;
    }
    return result;
}

std::string shortened(std::string_view text, std::size_t limit)
{
    if (text.size() <= limit)
        return std::string(text);
    while (limit > 0 && (static_cast<unsigned char>(text[limit]) & 0xC0) == 0x80)
        --limit;
    return std::string(text.substr(0, limit)) + "…";
}

std::vector<std::string_view> split(std::string_view text, char separator)
{
    std::vector<std::string_view> parts;
    for (std::size_t at = 0; (at = text.find(separator)) != std::string_view::npos; text.remove_prefix(at + 1))
        parts.push_back(text.substr(0, at));
    parts.push_back(text);
    return parts;
}

std::vector<std::string_view> splitLines(std::string_view text)
{
    std::vector<std::string_view> lines;
    for (std::size_t start = 0, feed = 0, carriage = 0; start < text.size();) {
        // Each kind of break is looked for again only once it is passed, so that no stretch is searched twice.
        feed = start == 0 || feed < start ? text.find('\n', start) : feed;
        carriage = start == 0 || carriage < start ? text.find('\r', start) : carriage;
        const std::size_t end = std::min({feed, carriage, text.size()});
        lines.push_back(text.substr(start, end - start));
        start = end + (end == carriage && feed == end + 1 ? 2 : 1);
    }
    return lines;
}

std::vector<std::string> splitWords(std::string_view text)
{
    std::vector<std::string> words;
    bool inWord = false;
    char quote = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char c = text[at];
        if (!quote && isSpace(c)) {
            inWord = false;
            continue;
        }
        if (!inWord)
            words.emplace_back();
        inWord = true;
        if (c == '\\' && quote != '\'' && at + 1 < text.size() && (!quote || contains("\"\\", text.substr(at + 1, 1))))
            words.back() += text[++at];
        else if (quote && c == quote)
            quote = 0;
        else if (!quote && (c == '"' || c == '\''))
            quote = c;
        else
            words.back() += c;
    }
    if (quote)
        fail(Status::BadInput, "a {} quote is never closed in: {}", quote, shortened(text));
    return words;
}

std::string join(const std::vector<std::string> &parts, std::string_view separator)
{
    return fmt::to_string(fmt::join(parts, separator));
}

std::string suggestion(std::string_view name, const std::vector<std::string> &candidates)
{
    const std::string *nearest = nullptr;
    std::size_t best = std::max<std::size_t>(1, (name.size() + 1) / 2) + 1;
    const std::string wanted = lowercase(name.substr(0, 100));
    for (const std::string &candidate : candidates) {
        const std::size_t distance = editDistance(wanted, lowercase(candidate));
        if (distance < best && candidate != name) {
            best = distance;
            nearest = &candidate;
        }
    }
    return nearest ? i18n("; did you mean '{}'?", *nearest) : std::string();
}

bool mentions(std::string_view text, std::string_view name)
{
    for (std::size_t at = text.find(name); at != std::string_view::npos; at = text.find(name, at + 1)) {
        const std::size_t end = at + name.size();
        if ((at == 0 || !isNamePart(text[at - 1])) && (end == text.size() || !isNamePart(text[end])))
            return true;
    }
    return false;
}

} // namespace kernelpad
