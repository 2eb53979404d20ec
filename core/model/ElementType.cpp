#include "core/model/ElementType.h"

#include "core/base/Text.h"

#include <algorithm>

namespace kernelpad {

std::string withoutIndexes(std::string_view path)
{
    std::string plain;
    for (bool isInIndex = false; const char c : path) {
        if (!isInIndex && c != '[')
            plain += c;
        isInIndex = c == '[' || (isInIndex && c != ']');
    }
    return plain;
}

std::optional<ElementType> ElementType::builtIn(std::string_view name)
{
    std::string spelling(trimmed(name));
    if (spelling.starts_with("unsigned "))
        spelling.replace(0, 9, "u");
    else if (spelling.starts_with("signed "))
        spelling.erase(0, 7);
    const std::size_t digits = std::min(spelling.find_first_of("0123456789"), spelling.size());
    const auto scalar = scalarTypeNamed(std::string_view(spelling).substr(0, digits));
    const std::string width = spelling.substr(digits);
    if (!scalar || !(width.empty() || isOneOf(width, "2 3 4 8 16")))
        return {};
    return of(*scalar, width.empty() ? 1 : std::stoul(width));
}

ElementType ElementType::of(ScalarType type, std::size_t width)
{
    // A three-component vector takes the room of four.
    ElementType element{std::string(nameOf(type)), sizeOf(type) * (width == 3 ? 4 : width)};
    if (width > 1)
        element.name += std::to_string(width);
    for (std::size_t lane = 0; lane < width; ++lane) {
        std::string laneName = width == 1 ? "" : width <= 4 ? std::string(1, "xyzw"[lane]) : format("s{:x}", lane);
        element.lanes.push_back({std::move(laneName), type, lane * sizeOf(type)});
    }
    return element;
}

std::optional<std::size_t> ElementType::laneNamed(std::string_view laneName) const
{
    const auto find = [this](std::string_view wanted) -> std::optional<std::size_t> {
        const auto found = std::ranges::find(lanes, wanted, &Lane::name);
        return wanted.empty() || found == lanes.end() ? std::nullopt : std::optional(found - lanes.begin());
    };
    if (const auto lane = find(laneName); lane || isRecord || lanes.size() == 1)
        return lane;
    for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
        if (lowercase(laneName) == format("s{:x}", lane))
            return lane;
    }
    constexpr std::string_view letters = "xyzwrgba";
    const std::size_t letter = laneName.size() == 1 ? letters.find(laneName[0]) : std::string_view::npos;
    return letter == std::string_view::npos ? std::nullopt : find(letters.substr((letter + 4) % 8, 1));
}

std::string ElementType::key() const
{
    std::string text = format("{} {} {}", name, size, isNormalized);
    for (const Lane &lane : lanes)
        text += format(" {}:{}@{}", lane.name, nameOf(lane.type), lane.offset);
    return text;
}

} // namespace kernelpad
