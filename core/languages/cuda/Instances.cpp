#include "core/languages/cuda/Instances.h"

#include "core/base/Outcome.h"
#include "core/model/KernelInfo.h"

#include <algorithm>

namespace kernelpad {
namespace {

/// Empty if a number is missing.
std::string seededName(const Declaration &kernel, const std::vector<HostLaunch> &launches)
{
    const auto launch = std::ranges::find(launches, kernel.names[0], &HostLaunch::kernel);
    std::vector<std::string> arguments =
        launch == launches.end() ? std::vector<std::string>() : launch->templateArguments;
    const std::vector<TokenSpan> parameters = splitAtCommas(kernel.templateParameters);
    for (std::size_t index = 0; index < parameters.size(); ++index) {
        const TokenSpan parameter = parameters[index];
        if (index >= arguments.size() && std::ranges::count(parameter, "=") > 0)
            break;
        arguments.resize(std::max(arguments.size(), index + 1));
        if (arguments[index].empty() && (parameter.empty() || !isOneOf(parameter[0], "typename class")))
            return "";
        arguments[index] = arguments[index].empty() ? "float" : arguments[index];
    }
    return format("{}{}<{}>", kernel.scope, kernel.names[0], join(arguments, ", "));
}

/// Whether an explicit instantiation makes a kernel of the template already.
bool isInstantiated(const Declarations &source, std::string_view name)
{
    return std::ranges::any_of(source.all(), [&](const Declaration &other) {
        return other.tokens.size() > 1 && other.tokens[0] == "template" && other.tokens[1] != "<"
               && std::ranges::count(other.names, name) > 0;
    });
}

/// The name goes into the source.
void checkInstanceName(const std::string &name)
{
    const auto isAllowed = [](char c) { return isNamePart(c) || contains(" <>(),:*+-/%.&|!", {&c, 1}); };
    if (!std::ranges::all_of(name, isAllowed) || !name.ends_with('>') || contains(name, "//") || contains(name, "/*")
        || std::ranges::count(name, '(') != std::ranges::count(name, ')'))
        fail(Status::BadInput, "'{}' cannot be the name of a kernel; write it as in reduce<float, 64>",
             shortened(name));
}

} // namespace

std::vector<Instance> instancesOf(const Declarations &source, const std::vector<HostLaunch> &launches,
                                  const std::vector<std::string> &wanted)
{
    std::vector<Instance> instances;
    for (const Declaration &kernel : source.all()) {
        if (!kernel.isKernel || !kernel.isTemplate() || kernel.kind != Declaration::Kind::Function)
            continue;
        const auto add = [&](const std::string &name) {
            if (!name.empty() && std::ranges::count(instances, name, &Instance::name) == 0)
                instances.push_back({name, source.lineOf(kernel.names[0])});
        };
        const std::string fullName = kernel.scope + std::string(kernel.names[0]);
        for (const std::string &name : wanted.empty() ? std::vector{fullName} : wanted) {
            if (templateNameOf(name) != fullName)
                continue;
            if (name != fullName)
                checkInstanceName(name);
            add(name != fullName ? name : isInstantiated(source, kernel.names[0]) ? "" : seededName(kernel, launches));
        }
    }
    return instances;
}

} // namespace kernelpad
