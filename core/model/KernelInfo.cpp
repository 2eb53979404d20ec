#include "core/model/KernelInfo.h"

#include "core/base/Outcome.h"

#include <algorithm>
#include <array>

namespace kernelpad {

std::string_view nameOf(AddressSpace space)
{
    constexpr std::array names{"private", "global", "constant", "local"};
    return names.at(static_cast<std::size_t>(space));
}

const std::string &ArgumentInfo::plainName() const
{
    return layout && layout->kind == TypeLayout::Kind::Opaque ? layout->plainName : typeName;
}

std::size_t ArgumentInfo::imageDimensions() const
{
    return isOneOf(plainName(), "image1d_t image1d_buffer_t image2d_t image3d_t") ? plainName()[5] - '0' : 0;
}

bool ArgumentInfo::isSameKind(const ArgumentInfo &other) const
{
    return isPointer() == other.isPointer() && isBuffer() == other.isBuffer() && isSampler() == other.isSampler()
           && imageDimensions() == other.imageDimensions();
}

bool ArgumentInfo::isWritable() const
{
    return isImage() ? access >= Access::Write : isBuffer() && space == AddressSpace::Global && !isConst;
}

std::string_view ArgumentInfo::unsupportedKind() const
{
    const std::string &plain = plainName();
    if (isPointer() || isImage())
        return {};
    if (isOneOf(
            plain,
            "image1d_array_t image2d_array_t image2d_array_depth_t image2d_array_msaa_t image2d_array_msaa_depth_t"))
        return i18n("image arrays");
    if (isOneOf(plain, "image2d_depth_t image2d_msaa_t image2d_msaa_depth_t"))
        return i18n("depth and multisample images");
    if (isOneOf(plain, "queue_t clk_event_t"))
        return i18n("device queues and their events");
    // Drivers give a pipe the name of its packets' type. Without a layout, a named type may as well be an image's.
    const bool isPipe = plain == "pipe" || (space != AddressSpace::Private && builtInElement());
    return isPipe ? "pipes" : "";
}

bool ArgumentInfo::hasNamedType() const
{
    return !builtInElement() && !isImage() && !isSampler() && unsupportedKind().empty();
}

std::optional<ElementType> ArgumentInfo::element() const
{
    std::optional<ElementType> type = builtInElement();
    if (!type && layout)
        attempt([&] { type = layout->flattened(); });
    return type;
}

std::optional<ElementType> ArgumentInfo::builtInElement() const
{
    return ElementType::builtIn(std::string_view(typeName).substr(0, typeName.size() - (isPointer() ? 1 : 0)));
}

std::string ArgumentInfo::declaration() const
{
    if (isImage())
        return format("{} {}",
                      access == Access::ReadWrite ? "read_write"
                      : isWritable()              ? "write_only"
                                                  : "read_only",
                      typeName);
    if (!isPointer())
        return typeName;
    const std::string_view pointee = std::string_view(typeName).substr(0, typeName.size() - 1);
    if (declared == Declared::AsVariable)
        return format("{} {}", space == AddressSpace::Constant ? "__constant__" : "__device__", pointee);
    if (declared == Declared::AsSharedArray)
        return format("__shared__ {}[]", pointee);
    if (declared == Declared::Plainly)
        return format("{}{}", isConst ? "const " : "", typeName);
    return format("{} {}{}", nameOf(space), isConst && space != AddressSpace::Constant ? "const " : "", typeName);
}

std::string_view templateNameOf(std::string_view kernel)
{
    return trimmed(kernel.substr(0, kernel.find_first_of("<(")));
}

const ArgumentInfo *KernelInfo::find(std::string_view argument) const
{
    const auto found = std::ranges::find(arguments, argument, &ArgumentInfo::name);
    return found == arguments.end() ? nullptr : &*found;
}

std::vector<std::string> KernelInfo::argumentNames() const
{
    std::vector<std::string> names;
    names.reserve(arguments.size());
    for (const ArgumentInfo &argument : arguments)
        names.push_back(argument.name);
    return names;
}

} // namespace kernelpad
