#include "core/project/Plan.h"

#include "core/project/Scripts.h"

#include <algorithm>
#include <ranges>

namespace kernelpad {

const PlannedArgument *Plan::find(std::string_view name) const
{
    const ArgumentInfo *info = kernel.find(name);
    return info ? &arguments[info - kernel.arguments.data()] : nullptr;
}

std::vector<Buffer> Plan::inputs() const
{
    std::vector<Buffer> buffers;
    for (const PlannedArgument &argument : arguments) {
        if (argument.hasContents() && argument.binding == Binding::Buffer && !argument.noInit)
            buffers.push_back(argument.data);
    }
    return buffers;
}

bool Plan::feedsItself() const
{
    return std::ranges::any_of(arguments, [](const PlannedArgument &argument) { return !argument.feed.empty(); });
}

std::string Plan::premiseOf(std::string_view argument, std::uint32_t line, bool dependsOnGroups) const
{
    constexpr std::size_t mostNamed = 4;
    std::vector<std::string> values;
    const PlannedArgument *own = find(argument);
    if (own && own->isDefault && !own->data.shape.empty())
        values.push_back(i18n("{} of {}", own->info.name, formatCount(own->data.count(), "element")));
    if (dependsOnGroups && !localReason.empty() && !range.local.empty())
        values.push_back(i18n("local size ") + formatShape(range.local));
    if (!dependsOnGroups && !globalReason.empty() && values.empty())
        values.push_back(i18n("global size ") + formatShape(range.global));
    for (const std::uint32_t index : premises.contains(line) ? premises.at(line) : std::vector<std::uint32_t>()) {
        const PlannedArgument *other = index < arguments.size() ? &arguments[index] : nullptr;
        if (!other || !other->isDefault || other == own || !other->data.bytes || values.size() == mostNamed)
            continue;
        const bool isNumber = other->binding == Binding::Value && other->data.type.lanes.size() == 1;
        values.push_back(isNumber ? format("{} = {}", other->info.name, other->data.text({}))
                                  : i18n("values of ") + other->info.name);
    }
    if (values.empty())
        return {};
    const std::string last = values.back();
    values.pop_back();
    return i18n("with the inferred {}{}{}, ", join(values, ", "), values.empty() ? "" : i18n(" and "), last);
}

Launch Plan::toLaunch() const
{
    Launch result{kernel.name, range};
    if (script)
        result.script = *script;
    for (const PlannedArgument &argument : arguments) {
        const bool carriesBytes = argument.binding == Binding::Value || argument.binding == Binding::Buffer;
        const Buffer &data = argument.data;
        result.arguments.push_back(
            {argument.info.name, argument.binding, carriesBytes ? data.bytes : nullptr, data.type.size, false,
             argument.binding == Binding::Local ? data.count() * data.type.size : 0, argument.aliasOf});
        result.arguments.back().sampler = argument.sampler;
        result.arguments.back().isNoInit = argument.noInit;
        result.arguments.back().mayRunInPlace = argument.mayRunInPlace;
        result.arguments.back().access = argument.access;
        result.arguments.back().memory = argument.memory;
        if (script)
            result.arguments.back().type = data.type;
        if (argument.imageFormat)
            result.arguments.back().image = {*argument.imageFormat, data.shape, argument.info.isBufferImage()};
    }
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        const PlannedArgument &argument = arguments[index];
        if (!argument.hasContents())
            continue;
        LaunchArgument &owner = result.arguments[argument.binding == Binding::Alias ? argument.aliasOf : index];
        owner.download = owner.download || argument.info.isWritable();
        owner.image.isRead = owner.image.isRead || argument.info.access != Access::Write;
        owner.image.isWritten = owner.download;
    }
    return result;
}

Setup Plan::writtenOut(Setup setup) const
{
    if (script)
        return setup;
    setup.kernel = kernel.name;
    for (const PlannedArgument &argument : arguments) {
        const bool isSized = argument.info.declared == Declared::AsSharedArray && !setup.launch().shared.empty();
        if (argument.problem.ok() && !setup.givesValue(argument.info.name) && !isSized)
            setup.arguments[argument.info.name].value = argument.text;
    }
    if (setup.launch().global.empty() && setup.launch().grid.empty())
        setup.setLaunch(launch.grid.empty() ? &LaunchText::global : &LaunchText::grid,
                        launch.grid.empty() ? launch.global : launch.grid);
    if (setup.launch().local.empty())
        setup.setLaunch(&LaunchText::local, launch.local);
    return setup;
}

const KernelInfo *Signatures::find(std::string_view name) const
{
    const auto isNamed = [&](const KernelInfo &kernel) {
        const auto letters = std::views::filter(std::not_fn(isSpace));
        return std::ranges::equal(kernel.name | letters, name | letters);
    };
    const auto isInstance = [&](const KernelInfo &kernel) { return templateNameOf(kernel.name) == name; };
    auto found = std::ranges::find_if(kernels, isNamed);
    if (found == kernels.end() && std::ranges::count_if(kernels, isInstance) == 1)
        found = std::ranges::find_if(kernels, isInstance);
    return found == kernels.end() ? nullptr : &*found;
}

const KernelInfo *Signatures::findOrFirst(std::string_view name) const
{
    return name.empty() && !kernels.empty() ? kernels.data() : find(name);
}

std::vector<std::string> Signatures::names() const
{
    std::vector<std::string> result;
    result.reserve(kernels.size());
    for (const KernelInfo &kernel : kernels)
        result.push_back(kernel.name);
    return result;
}

const KernelInfo &Signatures::choose(const std::string &name) const
{
    if (kernels.empty())
        fail(Status::BadInput, "the source has no kernel: a kernel is a function that starts with 'kernel void'");
    if (name.empty() && kernels.size() > 1)
        fail(Status::BadInput, "the source has several kernels; choose one with --kernel: {}", join(names(), ", "));
    const KernelInfo *kernel = findOrFirst(name);
    if (!kernel)
        fail(Status::BadInput, "there is no kernel '{}' among {}{}", name, join(names(), ", "),
             suggestion(name, names()));
    if (!kernel->obstacle.empty())
        fail(Status::Refused, "{}", kernel->obstacle);
    return *kernel;
}

KernelInfo Signatures::subjectOf(const Setup &setup) const
{
    return setup.script() ? standInFor(setup, *this) : choose(setup.kernel);
}

} // namespace kernelpad
