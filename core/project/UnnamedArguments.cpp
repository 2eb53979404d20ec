#include "core/project/UnnamedArguments.h"

#include "core/base/Outcome.h"

namespace kernelpad {

Project withNamedArguments(Project project, const KernelInfo &kernel)
{
    if (!project.unnamed || project.unnamed->kernel != kernel.name)
        return project;
    const std::shared_ptr<const UnnamedArguments> given = std::exchange(project.unnamed, nullptr);
    if (given->arguments.size() != kernel.arguments.size())
        fail(Status::BadInput, "{} gives {}, but {} takes {}", given->file,
             formatCount(given->arguments.size(), "argument"), kernel.name, kernel.arguments.size());
    for (std::size_t index = 0; index < kernel.arguments.size(); ++index)
        given->arguments[index].addTo(kernel, index, project.setup);
    return project;
}

std::vector<std::string> printedArguments(const Project &project, const KernelInfo &kernel)
{
    std::vector<std::string> names;
    const UnnamedArguments *given = project.unnamed.get();
    const bool applies = given && given->kernel == kernel.name;
    for (std::size_t index = 0; applies && index < std::min(kernel.arguments.size(), given->arguments.size());
         ++index) {
        if (given->arguments[index].isPrinted && kernel.arguments[index].isBuffer())
            names.push_back(kernel.arguments[index].name);
    }
    return names;
}

std::string literalOfNumber(const Number &number, ScalarType type)
{
    const std::string text = formatNumber(number, type);
    return text == "-0" ? "-0.0" : text == "-9223372036854775808" ? "(-9223372036854775807 - 1)" : text;
}

std::string listOfValues(const Buffer &buffer)
{
    std::string text;
    for (std::uint64_t element = 0; element < buffer.count(); ++element) {
        for (std::size_t lane = 0; lane < buffer.type.lanes.size(); ++lane)
            text +=
                (text.empty() ? "" : ", ") + literalOfNumber(buffer.at({element, lane}), buffer.type.lanes[lane].type);
    }
    return text;
}

} // namespace kernelpad
