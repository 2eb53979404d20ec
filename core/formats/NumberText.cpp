#include "core/formats/NumberText.h"

#include "core/base/Outcome.h"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>

namespace kernelpad {
namespace {

template<typename T, typename... Form>
bool parseAll(std::string_view text, T &value, Form... form)
{
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, form...);
    return error == std::errc() && end == text.data() + text.size();
}

/// Whether `text` is digits in groups of three, such as "-1,234,567".
bool isGrouped(std::string_view text, char separator)
{
    text.remove_prefix(text.starts_with('-') || text.starts_with('+') ? 1 : 0);
    const auto groups = split(text, separator);
    const auto digits = [](std::string_view group) { return std::ranges::all_of(group, isDigit); };
    const auto three = [](std::string_view group) { return group.size() == 3; };
    return groups.size() > 1 && !groups[0].empty() && groups[0].size() <= 3 && groups[0][0] != '0'
           && std::ranges::all_of(groups, digits) && std::all_of(groups.begin() + 1, groups.end(), three);
}

/// The same number as from_chars reads it.
std::string plainSpelling(std::string_view original, char decimalMark)
{
    std::string text = lowercase(original);
    for (const auto &[fancy, plain] :
         {std::pair{"\u2212", "-"}, {"\u00A0", " "}, {"\u202F", " "}, {"\u2019", "'"}, {"\xA0", " "}}) {
        for (std::size_t at = 0; (at = text.find(fancy)) != std::string::npos;)
            text.replace(at, std::strlen(fancy), plain);
    }
    text = trimmed(text);
    if (text.size() > 1 && text[0] == '+' && text[1] != '-')
        text.erase(0, 1);
    const std::string whole = text.substr(0, text.find(decimalMark));
    for (const char separator : {decimalMark == '.' ? ',' : '.', ' ', '\''}) {
        if (isGrouped(whole, separator)) {
            const auto end = text.begin() + std::ssize(whole);
            text.erase(std::remove(text.begin(), end, separator), end);
        }
    }
    if (decimalMark == ',' && contains(text, "."))
        return {};
    std::ranges::replace(text, decimalMark, '.');
    return text;
}

std::optional<Number> parsePlain(std::string_view text, ScalarType type)
{
    std::int64_t whole = 0;
    std::uint64_t large = 0;
    float single = 0;
    double real = 0;
    const bool negative = text.starts_with('-');
    if (text.substr(negative ? 1 : 0).starts_with("0x")) {
        text.remove_prefix(negative ? 3 : 2);
        // As in C, the digits may be the bits of a negative number.
        if (const std::size_t bits = 8 * sizeOf(type); !negative && isOneOf(nameOf(type), "char short int long")
                                                       && parseAll(text, large, 16) && large >> (bits - 1) == 1)
            return static_cast<std::int64_t>(large | ~std::uint64_t{0} << (bits - 1));
        if (parseAll(text, large, 16) && (!negative || large <= std::uint64_t{1} << 63))
            return negative ? Number(static_cast<std::int64_t>(0 - large)) : Number(large);
        if (!text.starts_with('-') && parseAll(text, real, std::chars_format::hex))
            return negative ? -real : real;
        return {};
    }
    if (!isFloating(type)) {
        // Through a double, "9007199254740993.0" would lose its last digit.
        const std::string_view digits = text.substr(0, text.find_last_not_of('0') + 1);
        const std::string_view integer = digits.ends_with('.') ? digits.substr(0, digits.size() - 1) : text;
        if (parseAll(integer, whole))
            return whole;
        if (parseAll(integer, large))
            return large;
    }
    if (type == ScalarType::Float && parseAll(text, single))
        return double(single);
    return parseAll(text, real) ? std::optional<Number>(real) : std::nullopt;
}

/// Beyond what a float can hold, it is only roughly right.
double powerOfTen(std::int64_t exponent)
{
    static const auto powers = [] {
        std::array<double, 201> table{};
        for (std::size_t index = 0; index < table.size(); ++index)
            table.at(index) = std::pow(10.0, double(index) - 100);
        return table;
    }();
    return powers.at(std::clamp<std::int64_t>(exponent, -100, 100) + 100);
}

/// The quick answer for most cells: whether floats near `value` are closer together than the text's last digit.
bool isCoarserThanFloat(std::string_view text, char decimalMark, float value)
{
    std::int64_t decimals = 0;
    auto last = text.rbegin();
    for (; last != text.rend() && isDigit(*last); ++last)
        ++decimals;
    const double spacing = double(std::bit_cast<float>(std::bit_cast<std::uint32_t>(value) & 0x7F800000)) * 0x1p-23;
    const bool isPlain = last == text.rend() || *last == decimalMark;
    return isPlain && spacing > 0 && spacing <= powerOfTen(last == text.rend() ? 0 : -decimals);
}

} // namespace

MarkEvidence markEvidence(std::string_view text)
{
    const std::size_t last = text.find_last_of(".,");
    if (last == std::string_view::npos)
        return MarkEvidence::None;
    const bool point = text[last] == '.';
    if (!isGrouped(text, text[last]))
        return point ? MarkEvidence::Point : MarkEvidence::Comma;
    if (text.find(text[last]) != last)
        return point ? MarkEvidence::Comma : MarkEvidence::Point;
    return point ? MarkEvidence::WeakPoint : MarkEvidence::WeakComma;
}

bool isNumberText(std::string_view text)
{
    return parsePlain(plainSpelling(text, '.'), ScalarType::Double)
           || parsePlain(plainSpelling(text, ','), ScalarType::Double);
}

void readNumberText(std::string_view text, char decimalMark, ScalarType type, std::byte *out)
{
    auto number = decimalMark == '.' ? parsePlain(text, type) : std::nullopt;
    if (!number)
        number = parsePlain(plainSpelling(text, decimalMark), type);
    if (number)
        return store(type, *number, out);
    if (text.empty())
        fail(Status::BadInput, "the cell is empty");
    if (isNumberText(text)) {
        fail(Status::BadInput, "'{}' does not go with the decimal {} of the other numbers", shortened(text),
             decimalMark == '.' ? "point" : "comma");
    }
    fail(Status::BadInput, "'{}' is not a number", shortened(text));
}

std::size_t readPlainNumber(std::string_view text, char decimalMark, ScalarType type, std::byte *out)
{
    std::array<char, 32> respelt;
    if (decimalMark == ',') {
        text = text.substr(0, respelt.size());
        std::ranges::transform(text, respelt.begin(), [](char c) { return c == ',' ? '.' : c == '.' ? ',' : c; });
        text = {respelt.data(), text.size()};
    }
    return withType(type, [&]<typename T>(T) -> std::size_t {
        std::conditional_t<std::is_same_v<T, Half>, double, T> value{};
        const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
        if (error != std::errc() || (std::is_same_v<T, Half> && !fits<Half>(double(value))))
            return 0;
        const auto narrowed = static_cast<T>(value);
        std::memcpy(out, &narrowed, sizeof narrowed);
        return end - text.data();
    });
}

bool losesDigits(std::string_view text, char decimalMark, ScalarType type, const std::byte *stored)
{
    if (type == ScalarType::Float ? isCoarserThanFloat(text, decimalMark, loadAs<float>(stored))
                                  : type != ScalarType::Half)
        return false;

    // The digits as a whole number, without the zeros at their end, and the power of ten of the last one.
    double digits = 0;
    int power = 0;
    std::size_t at = 0;
    int zeros = 0;
    for (bool isFraction = false; at < text.size() && (text[at] | 0x20) != 'e'; ++at) {
        const char c = text[at];
        if ((c | 0x20) == 'x' || (c | 0x20) == 'n') // Hexadecimal, nan or inf.
            return false;
        power -= isFraction && isDigit(c) ? 1 : 0;
        isFraction = isFraction || c == decimalMark;
        if (c == '0') {
            ++zeros;
        } else if (isDigit(c)) {
            for (; zeros > 0; --zeros)
                digits *= 10;
            digits = digits * 10 + (c - '0');
        }
    }
    int exponent = 0;
    if (const std::string_view rest = text.substr(std::min(at + 1, text.size())); !rest.empty())
        parseAll(rest.substr(rest[0] == '+' ? 1 : 0), exponent);

    const double unit = powerOfTen(std::int64_t{power} + zeros + exponent);
    const double value =
        std::abs(type == ScalarType::Float ? double(loadAs<float>(stored)) : double(loadAs<Half>(stored)));
    return std::abs(value - digits * unit) > unit / 2 + value * 1e-14;
}

} // namespace kernelpad
