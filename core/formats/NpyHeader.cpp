#include "core/formats/NpyHeader.h"

#include "core/base/Outcome.h"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>

namespace kernelpad {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view npyMagic = "\x93NUMPY";
/// NumPy's names for the types, in the order of ScalarType.
constexpr std::array<std::string_view, 11> typeCodes{"i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f2", "f4", "f8"};
constexpr std::size_t maxFields = 1 << 17;
constexpr int maxNesting = 32;
constexpr std::size_t longestName = 256;

void requireWellFormed(bool condition)
{
    if (!condition)
        fail(Status::BadInput, "its .npy header is damaged");
}

/// The part of Python that headers use. A dictionary is a list of keys and values in turn.
struct Literal
{
    std::string_view text; ///< A string, a number, True or False.
    std::vector<Literal> items;

    std::uint64_t number() const
    {
        std::uint64_t value = 0;
        requireWellFormed(std::from_chars(text.data(), text.data() + text.size(), value).ec == std::errc());
        return value;
    }

    Shape sizes() const
    {
        Shape shape = text.empty() ? Shape() : Shape{number()};
        for (const Literal &item : items)
            shape.push_back(item.number());
        return shape;
    }

    const Literal &valueOf(std::string_view key) const
    {
        std::size_t at = 0;
        while (at + 1 < items.size() && items[at].text != key)
            at += 2;
        requireWellFormed(at + 1 < items.size());
        return items[at + 1];
    }
};

Literal takeLiteral(std::string_view &text, int depth)
{
    text = trimmed(text);
    requireWellFormed(!text.empty() && depth < maxNesting);
    Literal literal;
    const std::size_t bracket = std::string_view("([{").find(text[0]);
    if (bracket != std::string_view::npos) {
        for (text = trimmed(text.substr(1)); !text.starts_with(")]}"[bracket]);) {
            literal.items.push_back(takeLiteral(text, depth + 1));
            text = trimmed(text);
            text = trimmed(text.substr(text.starts_with(',') || text.starts_with(':') ? 1 : 0));
        }
        text.remove_prefix(1);
    } else if (text[0] == '\'' || text[0] == '"') {
        const std::size_t end = text.find(text[0], 1);
        requireWellFormed(end != std::string_view::npos);
        literal.text = text.substr(1, end - 1);
        text.remove_prefix(end + 1);
    } else {
        literal.text = {text.begin(), std::ranges::find_if_not(text, isNamePart)};
        requireWellFormed(!literal.text.empty());
        text.remove_prefix(literal.text.size());
    }
    return literal;
}

void addPlainFields(std::string_view description, NpyHeader &header)
{
    requireWellFormed(description.size() >= 2);
    const std::string_view code = description.substr(1);
    if (code[0] == 'V') { // Padding.
        header.itemSize += std::min<std::uint64_t>(Literal{code.substr(1)}.number(), UINT32_MAX);
        return;
    }
    const std::string_view part = code == "b1" ? "u1" : code == "c8" ? "f4" : code == "c16" ? "f8" : code;
    const auto *found = std::ranges::find(typeCodes, part);
    if (found == typeCodes.end())
        fail(Status::BadInput, "it holds NumPy's type '{}', and only integers, floats and complex numbers can be read",
             shortened(description));
    const auto type = static_cast<ScalarType>(found - typeCodes.begin());
    for (int count = code[0] == 'c' ? 2 : 1; count > 0; --count) {
        header.fields.push_back({type, header.itemSize, description[0] == '>'});
        header.itemSize += sizeOf(type);
    }
}

/// `budget` counts parts down, since nested arrays multiply.
void addFields(const Literal &description, NpyHeader &header, std::size_t &budget)
{
    if (budget-- == 0)
        fail(Status::BadInput, "its items have more than {} fields", formatCount(maxFields));
    if (description.items.empty())
        addPlainFields(description.text, header);
    for (const Literal &member : description.items) {
        requireWellFormed(member.items.size() >= 2);
        const std::size_t first = header.fields.size();
        for (auto count = member.items.size() > 2 ? productOf(member.items[2].sizes()) : 1; count > 0; --count)
            addFields(member.items[1], header, budget);
        // A name with a title is a pair.
        const Literal &label = member.items[0];
        const std::string name =
            withoutIndexes((label.items.empty() ? label.text : label.items.back().text).substr(0, longestName));
        for (std::size_t field = first; field < header.fields.size(); ++field) {
            std::string &path = header.fields[field].name;
            path = (path.empty() ? name : format("{}.{}", name, path)).substr(0, longestName);
        }
    }
}

std::string codeOf(ScalarType type)
{
    return format("'<{}'", typeCodes.at(static_cast<std::size_t>(type)));
}

/// A field whose lanes are of one type becomes an array. Any other gives each lane under its whole name.
std::string structuredTypeOf(const ElementType &type)
{
    std::vector<std::string> fields;
    for (auto lane = type.lanes.begin(); lane != type.lanes.end();) {
        const auto end =
            std::find_if(lane, type.lanes.end(), [&](const Lane &other) { return other.field() != lane->field(); });
        const bool isUniform = std::all_of(lane, end, [&](const Lane &other) { return other.type == lane->type; });
        if (isUniform && end - lane > 1 && !lane->field().empty()) {
            fields.push_back(format("('{}', {}, ({},))", lane->field(), codeOf(lane->type), end - lane));
            lane = end;
        }
        for (; lane != end; ++lane)
            fields.push_back(format("('{}', {})", lane->name, codeOf(lane->type)));
    }
    return "[" + join(fields, ", ") + "]";
}

} // namespace

NpyHeader NpyHeader::parse(std::string_view start, std::uint64_t fileSize)
{
    if (!start.starts_with(npyMagic) || start.size() < 12)
        fail(Status::BadInput, "it is not a .npy file{}",
             start.starts_with("PK") ? i18n(" but an archive; its name must end in .npz") : "");
    const int version = static_cast<unsigned char>(start[6]);
    if (version < 1 || version > 3)
        fail(Status::BadInput, "it is of .npy version {}, and only 1 to 3 can be read", version);
    const std::size_t lead = version == 1 ? 10 : 12;
    std::uint32_t length = 0;
    std::memcpy(&length, &start[8], lead - 8);
    requireWellFormed(length <= start.size() - lead);

    std::string_view text = start.substr(lead, length);
    const Literal dictionary = takeLiteral(text, 0);
    NpyHeader header;
    header.shape = dictionary.valueOf("shape").sizes();
    header.isFortranOrder = dictionary.valueOf("fortran_order").text == "True";
    header.dataOffset = lead + length;
    std::size_t budget = maxFields;
    addFields(dictionary.valueOf("descr"), header, budget);
    if (header.fields.empty() || std::ranges::count(header.shape, 0) > 0)
        fail(Status::BadInput, "there are no numbers in it");

    const std::uint64_t size = productOf({productOf(header.shape), header.itemSize});
    if (fileSize - header.dataOffset < size) {
        fail(Status::BadInput, "it is cut off: its shape {} needs {}, and it has {}", formatShape(header.shape),
             formatCount(size, "byte"), formatCount(fileSize - header.dataOffset));
    }
    return header;
}

std::string NpyHeader::textFor(const Buffer &buffer)
{
    std::string sizes;
    for (const std::uint64_t size : buffer.shape)
        sizes += format("{}, ", size);
    const ElementType &type = buffer.type;
    if (type.lanes.size() > 1 && !type.isRecord)
        sizes += format("{}, ", type.lanes.size());
    std::string text = format("{{'descr': {}, 'fortran_order': False, 'shape': ({}), }}",
                              type.isRecord ? structuredTypeOf(type) : codeOf(type.lanes[0].type), sizes);

    // Version 3 has room for longer headers, and reads them as UTF-8.
    const bool isPlain = text.size() < 65000 && std::ranges::all_of(text, [](unsigned char c) { return c < 0x80; });
    const std::size_t lead = isPlain ? 10 : 12;
    // The data starts at a multiple of 64 bytes, after a line break that ends the text.
    text.append((64 - (lead + text.size() + 1) % 64) % 64, ' ').push_back('\n');
    std::string start = std::string(npyMagic) + (isPlain ? '\1' : '\3') + '\0';
    for (std::size_t length = text.size(); start.size() < lead; length /= 256)
        start += static_cast<char>(length % 256);
    return start + text;
}

} // namespace kernelpad
