#include "core/data/ElementType.h"

#include "core/base/Text.h"

namespace kernelpad {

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
    for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
        if (!lanes[lane].name.empty() && (lanes[lane].name == laneName || lowercase(laneName) == format("s{:x}", lane)))
            return lane;
    }
    return {};
}

} // namespace kernelpad
