#include "core/runtimes/ArgumentChecks.h"

#include "core/base/Outcome.h"

namespace kernelpad {

void checkArgumentCount(const KernelInfo &kernel, std::size_t count)
{
    if (count != kernel.arguments.size())
        fail(Status::BadInput, "{}({}) takes {}, and is given {}", kernel.name, join(kernel.argumentNames(), ", "),
             formatCount(kernel.arguments.size(), "argument"), count);
}

std::string describeArgument(const KernelInfo &kernel, std::size_t index)
{
    const ArgumentInfo &argument = kernel.arguments.at(index);
    return i18n("argument {} of {}, {} {}", index + 1, kernel.name, argument.declaration(), argument.name);
}

void refuseArgument(const KernelInfo &kernel, std::size_t index, std::string_view given)
{
    fail(Status::BadInput, "{}, cannot take {}", describeArgument(kernel, index), given);
}

bool canPointTo(const ElementType &wanted, const ElementType &given)
{
    if (wanted.lanes.empty())
        return true;
    if (wanted.isRecord || given.isRecord || given.lanes.empty())
        return wanted.size == given.size && wanted.isRecord == given.isRecord;
    return wanted.lanes[0].type == given.lanes[0].type;
}

} // namespace kernelpad
