#include "core/data/KernelInfo.h"

#include "core/base/Text.h"

#include <algorithm>
#include <array>

namespace kernelpad {

std::string_view nameOf(AddressSpace space)
{
    constexpr std::array names{"private", "global", "constant", "local"};
    return names.at(static_cast<std::size_t>(space));
}

std::optional<ElementType> ArgumentInfo::element() const
{
    return ElementType::builtIn(std::string_view(typeName).substr(0, typeName.size() - (isPointer() ? 1 : 0)));
}

std::string ArgumentInfo::declaration() const
{
    if (!isPointer())
        return typeName;
    return format("{} {}{}", nameOf(space), isConst && space != AddressSpace::Constant ? "const " : "", typeName);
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
