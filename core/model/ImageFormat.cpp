#include "core/model/ImageFormat.h"

#include "core/base/Outcome.h"

#include <algorithm>
#include <array>

namespace kernelpad {
namespace {

struct Order
{
    std::string_view name;
    std::string_view channels; ///< As stored; "v" is the one value of a grey or depth image.
};

/// OpenCL numbers these in turn, from CL_R. What has no channels is stored only in packed types.
constexpr std::uint32_t firstOrder = 0x10B0;
constexpr std::array<Order, 20> orders{{
    {"r", "r"},       {"a", "a"},       {"rg", "rg"},      {"ra", "ra"},       {"rgb", ""},
    {"rgba", "rgba"}, {"bgra", "bgra"}, {"argb", "argb"},  {"intensity", "v"}, {"luminance", "v"},
    {"rx", "r"},      {"rgx", "rg"},    {"rgbx", ""},      {"depth", "v"},     {"", ""},
    {"", ""},         {"", ""},         {"srgba", "rgba"}, {"sbgra", "bgra"},  {"abgr", "abgr"},
}};

struct ChannelType
{
    std::string_view name;
    ScalarType scalar;
    PixelFamily family = PixelFamily::Float;
    bool isPacked = false;
};

/// And these from CL_SNORM_INT8.
constexpr std::uint32_t firstChannelType = 0x10D0;
constexpr std::array<ChannelType, 15> channelTypes{{
    {"snorm_int8", ScalarType::Char},
    {"snorm_int16", ScalarType::Short},
    {"unorm_int8", ScalarType::UChar},
    {"unorm_int16", ScalarType::UShort},
    {"unorm_short_565", ScalarType::UShort, PixelFamily::Float, true},
    {"unorm_short_555", ScalarType::UShort, PixelFamily::Float, true},
    {"unorm_int_101010", ScalarType::UInt, PixelFamily::Float, true},
    {"signed_int8", ScalarType::Char, PixelFamily::Signed},
    {"signed_int16", ScalarType::Short, PixelFamily::Signed},
    {"signed_int32", ScalarType::Int, PixelFamily::Signed},
    {"unsigned_int8", ScalarType::UChar, PixelFamily::Unsigned},
    {"unsigned_int16", ScalarType::UShort, PixelFamily::Unsigned},
    {"unsigned_int32", ScalarType::UInt, PixelFamily::Unsigned},
    {"half_float", ScalarType::Half},
    {"float", ScalarType::Float},
}};

constexpr std::array<std::string_view, 5> addressingNames{"none", "clamp_to_edge", "clamp", "repeat",
                                                          "mirrored_repeat"};

/// In lower case, and without the prefixes of OpenCL's constants.
std::vector<std::string> wordsOf(std::string_view text)
{
    std::string spaced = lowercase(text);
    std::ranges::replace_if(
        spaced, [](char c) { return c == ',' || c == '|' || isSpace(c); }, ' ');
    std::vector<std::string> words;
    for (std::string_view word : split(spaced, ' ')) {
        for (const std::string_view prefix : {"clk_", "cl_", "address_", "filter_"})
            word.remove_prefix(word.starts_with(prefix) ? prefix.size() : 0);
        if (!word.empty())
            words.emplace_back(word);
    }
    return words;
}

template<typename Table>
std::uint32_t positionIn(const Table &table, const std::string &word, std::string_view what)
{
    std::vector<std::string> names;
    for (const auto &entry : table) {
        if (entry.name == word)
            return static_cast<std::uint32_t>(&entry - table.data());
        if (!entry.name.empty())
            names.emplace_back(entry.name);
    }
    fail(Status::BadInput, "'{}' is no {}; there are {}", shortened(word), what, join(names, ", "));
}

} // namespace

std::string_view suffixOf(PixelFamily family)
{
    return std::array{"f", "i", "ui"}.at(static_cast<std::size_t>(family));
}

ImageFormat ImageFormat::parse(std::string_view text)
{
    const std::vector<std::string> words = wordsOf(text);
    if (words.size() != 2)
        fail(Status::BadInput, "an image format is a channel order and a type, such as rgba unorm_int8, not '{}'",
             shortened(text));
    const ImageFormat parsed{firstOrder + positionIn(orders, words[0], i18n("channel order")),
                             firstChannelType + positionIn(channelTypes, words[1], i18n("channel type"))};
    if (!parsed.isKnown())
        fail(Status::BadInput,
             "OpenCL has no format {} {}: rgb and rgbx need a packed type, and packed types need rgb or rgbx", words[0],
             words[1]);
    return parsed;
}

std::optional<ImageFormat> ImageFormat::storing(const ElementType &type, PixelFamily family)
{
    const std::size_t lanes = type.lanes.size();
    std::optional<ImageFormat> found;
    for (const ChannelType &channel : channelTypes) {
        const bool stores = channel.scalar == type.lanes[0].type && !channel.isPacked && lanes <= 4 && lanes != 3;
        if (stores && (!found || channel.family == family))
            found = parse(format("{} {}", std::string_view("rgba").substr(0, lanes), channel.name));
    }
    return found;
}

bool ImageFormat::isKnown() const
{
    if (order - firstOrder >= orders.size() || channelType - firstChannelType >= channelTypes.size())
        return false;
    const Order &known = orders.at(order - firstOrder);
    return !known.name.empty() && known.channels.empty() == channelTypes.at(channelType - firstChannelType).isPacked;
}

std::string ImageFormat::text() const
{
    return format("{} {}", orders.at(order - firstOrder).name, channelTypes.at(channelType - firstChannelType).name);
}

PixelFamily ImageFormat::family() const
{
    return channelTypes.at(channelType - firstChannelType).family;
}

ElementType ImageFormat::element() const
{
    const std::string_view channels = orders.at(order - firstOrder).channels;
    const ChannelType &channel = channelTypes.at(channelType - firstChannelType);
    ElementType type = ElementType::of(channel.scalar, std::max<std::size_t>(channels.size(), 1));
    for (std::size_t lane = 0; lane < channels.size() && channels.size() > 1; ++lane)
        type.lanes[lane].name = channels[lane];
    type.isNormalized = contains(channel.name, "norm") && !channel.isPacked;
    return type;
}

Sampler Sampler::parse(std::string_view text)
{
    const std::vector<std::string> words = wordsOf(text);
    if (words.empty())
        fail(Status::BadInput, "the value is empty; a sampler is written like normalized, clamp, linear");
    Sampler sampler;
    std::array<std::string, 3> given;
    for (const std::string &word : words) {
        const auto *mode = std::ranges::find(addressingNames, word);
        std::size_t setting = 0;
        if (isOneOf(word, "normalized unnormalized normalized_coords_true normalized_coords_false")) {
            sampler.isNormalized = word == "normalized" || word.ends_with("true");
        } else if (mode != addressingNames.end()) {
            sampler.addressing = static_cast<Addressing>(mode - addressingNames.begin());
            setting = 1;
        } else if (isOneOf(word, "nearest linear")) {
            sampler.isLinear = word == "linear";
            setting = 2;
        } else {
            fail(Status::BadInput,
                 "'{}' is not a sampler setting. A sampler is normalized or unnormalized; none, clamp_to_edge, clamp, "
                 "repeat or mirrored_repeat; and nearest or linear",
                 shortened(word));
        }
        if (!given.at(setting).empty() && given.at(setting) != word)
            fail(Status::BadInput, "a sampler cannot be both {} and {}", given.at(setting), word);
        given.at(setting) = word;
    }
    if (sampler.addressing >= Addressing::Repeat && !sampler.isNormalized)
        fail(Status::BadInput, "{0} works only with normalized coordinates: write normalized, {0}", given[1]);
    return sampler;
}

std::string Sampler::text() const
{
    return format("{}, {}, {}", isNormalized ? "normalized" : "unnormalized",
                  addressingNames.at(static_cast<std::size_t>(addressing)), isLinear ? "linear" : "nearest");
}

} // namespace kernelpad
