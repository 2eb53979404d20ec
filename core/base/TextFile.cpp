#include "core/base/TextFile.h"

#include "core/base/Files.h"
#include "core/base/Outcome.h"

#include <iconv.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <optional>

namespace kernelpad {
namespace {

struct Codec
{
    const char *name;
    std::string_view mark;
};

/// In the order of Encoding.
constexpr std::array<Codec, 5> codecs{{
    {"UTF-8", ""},
    {"UTF-8", "\xEF\xBB\xBF"},
    {"UTF-16LE", "\xFF\xFE"},
    {"UTF-16BE", "\xFE\xFF"},
    {"ISO-8859-1", ""},
}};

const Codec &codecOf(Encoding encoding)
{
    return codecs.at(static_cast<std::size_t>(encoding));
}

/// Eight bytes at a time, since data files are large.
bool isAscii(std::string_view bytes)
{
    std::uint64_t seen = 0;
    std::size_t at = 0;
    for (std::uint64_t word = 0; at + sizeof word <= bytes.size(); at += sizeof word) {
        std::memcpy(&word, &bytes[at], sizeof word);
        seen |= word;
    }
    for (; at < bytes.size(); ++at)
        seen |= static_cast<unsigned char>(bytes[at]);
    return (seen & 0x8080808080808080) == 0;
}

std::optional<std::string> convert(std::string_view bytes, const char *from, const char *to)
{
    iconv_t converter = ::iconv_open(to, from);
    if (reinterpret_cast<std::intptr_t>(converter) == -1)
        return {};
    std::string result(bytes.size() * 2, '\0');
    char *in = const_cast<char *>(bytes.data());
    char *out = result.data();
    std::size_t inLeft = bytes.size();
    std::size_t outLeft = result.size();
    const bool converted = bytes.empty() || ::iconv(converter, &in, &inLeft, &out, &outLeft) == 0;
    ::iconv_close(converter);
    result.resize(result.size() - outLeft);
    return converted ? std::optional(std::move(result)) : std::nullopt;
}

} // namespace

TextFile TextFile::decode(std::string bytes)
{
    TextFile file;
    for (const Encoding marked : {Encoding::Utf8WithMark, Encoding::Utf16Little, Encoding::Utf16Big}) {
        if (bytes.starts_with(codecOf(marked).mark))
            file.encoding = marked;
    }
    const Codec &codec = codecOf(file.encoding);
    if (isAscii(bytes)) {
        file.text = std::move(bytes);
    } else if (auto text = convert(std::string_view(bytes).substr(codec.mark.size()), codec.name, "UTF-8")) {
        file.text = std::move(*text);
    } else if (file.encoding == Encoding::Utf8) {
        file.encoding = Encoding::Latin1;
        file.text = convert(bytes, codecOf(file.encoding).name, "UTF-8").value_or(bytes);
    } else {
        fail(Status::BadInput, "it is marked as {} but is not valid in that encoding", codec.name);
    }
    if (file.text.find('\0') != std::string::npos)
        fail(Status::BadInput, "it has zero bytes, so it is not text, or is UTF-16 without a byte-order mark");
    return file;
}

bool TextFile::isPlain(std::string_view bytes)
{
    return isAscii(bytes) && bytes.find('\0') == std::string_view::npos;
}

TextFile TextFile::read(const std::filesystem::path &path, std::uint64_t limit)
{
    std::string bytes = readFile(path, limit);
    return within("cannot read " + path.string(), [&] { return decode(std::move(bytes)); });
}

std::string TextFile::encode() const
{
    const Codec &codec = codecOf(encoding);
    const auto bytes = convert(text, "UTF-8", codec.name);
    return bytes ? std::string(codec.mark) + *bytes : text;
}

} // namespace kernelpad
