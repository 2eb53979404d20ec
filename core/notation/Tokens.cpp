#include "core/notation/Tokens.h"

#include "core/base/Outcome.h"

#include <charconv>

namespace kernelpad {
namespace {

template<typename T, typename Format>
T parseAll(std::string_view digits, Format form, std::string_view token)
{
    T value{};
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value, form);
    if (error == std::errc::result_out_of_range)
        fail(Status::BadInput, "the number {} is out of range", shortened(token));
    if (error != std::errc() || end != digits.data() + digits.size()) {
        const bool octal = std::is_integral_v<T> && token.size() > 1 && token[0] == '0' && isDigit(token[1]);
        fail(Status::BadInput, "'{}' is not a number{}", shortened(token),
             octal ? i18n(": a leading 0 means octal") : "");
    }
    return value;
}

Number parseReal(std::string_view digits, bool hex, std::string_view token)
{
    const auto form = hex ? std::chars_format::hex : std::chars_format::general;
    const char suffix = digits.back();
    if (suffix == 'f' || suffix == 'h')
        digits.remove_suffix(1);
    if (suffix == 'f')
        return double(parseAll<float>(digits, form, token));
    const auto value = parseAll<double>(digits, form, token);
    if (suffix == 'h' && !fits<Half>(value))
        failToFit(ScalarType::Half, value);
    return suffix == 'h' ? double(static_cast<Half>(value)) : value;
}

Number parseLiteral(std::string_view token)
{
    const std::string lower = lowercase(token);
    std::string_view digits = lower;
    const bool hex = digits.starts_with("0x");
    const bool binary = digits.starts_with("0b");
    if (hex || binary)
        digits.remove_prefix(2);
    if (!binary && digits.find_first_of(hex ? ".p" : ".e") != std::string_view::npos)
        return parseReal(digits, hex, token);

    const std::string_view suffix = digits.substr(digits.find_last_not_of("ul") + 1);
    if (isOneOf(suffix, "u l ul lu ll ull llu"))
        digits.remove_suffix(suffix.size());
    const int base = hex ? 16 : binary ? 2 : digits.starts_with('0') ? 8 : 10;
    const auto value = parseAll<std::uint64_t>(digits, base, token);
    if (contains(suffix, "u") || !std::in_range<std::int64_t>(value))
        return value;
    return static_cast<std::int64_t>(value);
}

} // namespace

Tokens::Tokens(std::string_view text)
    : m_rest(text)
{
    take();
}

std::string_view Tokens::take()
{
    const std::string_view taken = m_token;
    m_rest = trimmed(m_rest.substr(m_token.size()));
    if (m_rest.empty()) {
        m_kind = Kind::End;
        m_token = m_rest;
    } else if (isDigit(m_rest[0]) || (m_rest.size() > 1 && m_rest[0] == '.' && isDigit(m_rest[1]))) {
        readNumber();
    } else if (m_rest[0] == '\'') {
        readCharacter();
    } else if (isNameStart(m_rest[0])) {
        m_kind = Kind::Name;
        m_token = leadingName(m_rest);
    } else {
        std::size_t length = m_rest[0] != ',' && isOneOf(m_rest.substr(0, 2), "<< >> <= >= == != && || **") ? 2 : 1;
        while (length < m_rest.size() && (static_cast<unsigned char>(m_rest[length]) & 0xC0) == 0x80)
            ++length;
        m_kind = Kind::Symbol;
        m_token = m_rest.substr(0, length);
    }
    return taken;
}

void Tokens::readNumber()
{
    const std::string_view exponents = m_rest.starts_with("0x") || m_rest.starts_with("0X") ? "pP" : "eE";
    std::size_t length = 1;
    for (; length < m_rest.size(); ++length) {
        const char c = m_rest[length];
        const bool exponentSign = (c == '+' || c == '-') && contains(exponents, m_rest.substr(length - 1, 1));
        if (!isNamePart(c) && c != '.' && !exponentSign)
            break;
    }
    m_kind = Kind::Number;
    m_token = m_rest.substr(0, length);
    m_number = parseLiteral(m_token);
}

void Tokens::readCharacter()
{
    constexpr std::string_view letters = "0abtnvfr\\'\"";
    constexpr std::string_view meanings("\0\a\b\t\n\v\f\r\\'\"", letters.size());
    const bool escaped = m_rest.starts_with("'\\");
    m_token = m_rest.substr(0, escaped ? 4 : 3);
    if (m_token.size() != (escaped ? 4U : 3U) || !m_token.ends_with('\'')
        || (escaped && !contains(letters, m_token.substr(2, 1)))) {
        fail(Status::BadInput, "a character is written like 'a' or '\\n', not {}", shortened(m_rest, 12));
    }
    m_kind = Kind::Number;
    m_number = std::int64_t{escaped ? meanings[letters.find(m_token[2])] : m_token[1]};
}

bool Tokens::accept(std::string_view symbol)
{
    if (m_kind != Kind::Symbol || m_token != symbol)
        return false;
    take();
    return true;
}

void Tokens::expect(std::string_view symbol)
{
    if (!accept(symbol))
        unexpected(format("'{}'", symbol));
}

void Tokens::unexpected(std::string_view wanted) const
{
    if (m_kind == Kind::End)
        fail(Status::BadInput, "{} is missing at the end", wanted);
    if (m_token == "**")
        fail(Status::BadInput, "C has no '**': write pow(a, b)");
    fail(Status::BadInput, "expected {} before '{}'", wanted, shortened(m_rest, 24));
}

} // namespace kernelpad
