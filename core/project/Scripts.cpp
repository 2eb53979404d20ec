#include "core/project/Scripts.h"

#include "core/project/Resolver.h"

#include <algorithm>

namespace kernelpad {
namespace {

bool isRecord(const TypeLayout &layout)
{
    return layout.kind == TypeLayout::Kind::Struct || layout.kind == TypeLayout::Kind::Union;
}

/// "Body" for "struct Body".
std::string recordNameOf(const TypeLayout &record)
{
    return std::string(split(trimmed(record.typeName), ' ').back());
}

/// As for a `void*`, with the structs and unions that any kernel takes.
TypeLayout anyTypeOf(const Signatures &program)
{
    TypeLayout any{.kind = TypeLayout::Kind::Void};
    for (const KernelInfo &kernel : program.kernels) {
        for (const ArgumentInfo &argument : kernel.arguments) {
            std::vector<TypeLayout> records;
            if (argument.layout && isRecord(*argument.layout))
                records.emplace_back(*argument.layout).name = recordNameOf(*argument.layout);
            else if (argument.layout && argument.layout->kind == TypeLayout::Kind::Void)
                records = argument.layout->members;
            for (const TypeLayout &record : records) {
                if (std::ranges::count(any.members, record.name, &TypeLayout::name) == 0)
                    any.members.push_back(record);
            }
        }
    }
    return any;
}

/// Of the kind, and with the formats, of the first that a kernel takes with so many dimensions.
ArgumentInfo imageFor(const std::string &name, const ArgumentValue &value, const Signatures &program)
{
    std::size_t dimensions = 0;
    attempt([&] { dimensions = BufferValue::parse(value.value).shape.size(); });
    ArgumentInfo image{name, "image2d_t", AddressSpace::Global, false, Access::ReadWrite};
    for (const KernelInfo &kernel : program.kernels) {
        for (const ArgumentInfo &argument : kernel.arguments) {
            if (image.imageFormats.empty() && argument.isImage()
                && (dimensions == 0 || dimensions == argument.imageDimensions()))
                std::tie(image.typeName, image.layout, image.imageFormats) =
                    std::tie(argument.typeName, argument.layout, argument.imageFormats);
        }
    }
    return image;
}

} // namespace

KernelInfo standInFor(const Setup &setup, const Signatures &program)
{
    KernelInfo standIn{std::filesystem::path(setup.script()->file).filename()};
    const TypeLayout any = anyTypeOf(program);
    for (const auto &[name, value] : setup.arguments)
        standIn.arguments.push_back(
            value.format.empty()
                ? ArgumentInfo{.name = name, .typeName = "void*", .space = AddressSpace::Global, .layout = any}
                : imageFor(name, value, program));
    return standIn;
}

std::vector<Script::Kernel> kernelsForScript(const Signatures &program)
{
    std::vector<Script::Kernel> kernels;
    for (const KernelInfo &info : program.kernels) {
        Script::Kernel &kernel = kernels.emplace_back(Script::Kernel{info});
        for (const ArgumentInfo &argument : info.arguments)
            kernel.elements.push_back(argument.element().value_or(ElementType()));
    }
    return kernels;
}

Script scriptOf(const Project &project, const Signatures &program, Resolver &resolver)
{
    const Setup &setup = project.setup;
    Script script{project.scriptPath(), setup.scriptText(), {}, kernelsForScript(program), setup.seed};
    const auto numberOf = [&](const std::string &name, const std::string &text) {
        const Number number = evaluate(text, resolver.contextFor(name));
        // Lua would round a large decimal to a float, and keeps the bits of a hexadecimal one.
        const auto *whole = std::get_if<std::uint64_t>(&number);
        return Script::Parameter{name, whole ? format("{:#x}", *whole) : formatNumber(number), true};
    };
    // A define may be any text, such as a type. A parameter of the same name comes later, and wins.
    for (const auto &define : project.buildOptions().defines) {
        Script::Parameter &parameter = script.parameters.emplace_back(Script::Parameter{define.first, define.second});
        attempt([&] { parameter = numberOf(define.first, define.second); });
    }
    for (const auto &parameter : setup.parameters)
        script.parameters.push_back(within(i18n("parameter '{}'", parameter.first),
                                           [&] { return numberOf(parameter.first, parameter.second); }));
    return script;
}

std::string describeStep(const ScriptStep &step, const Plan &plan)
{
    using Kind = ScriptStep::Kind;
    if (step.kind == Kind::Launch)
        return i18n("{}, on line {}", plan.script->kernels.at(step.kernel).info.name, step.line);
    const char *what = step.kind == Kind::Fill     ? i18n("a fill of")
                       : step.kind == Kind::Copy   ? i18n("a copy to")
                       : step.kind == Kind::Resize ? i18n("a resize of")
                                                   : i18n("a write to");
    return step.kind == Kind::None
               ? ""
               : i18n("{} {}, on line {}", what, plan.arguments.at(step.buffer).info.name, step.line);
}

std::string typeSpellingOf(const PlannedArgument &argument)
{
    if (!argument.layout || !isRecord(*argument.layout))
        return argument.imageFormat ? "" : argument.data.type.name;
    const TypeLayout &record = *argument.layout;
    return format("{} {}", record.kind == TypeLayout::Kind::Union ? "union" : "struct",
                  record.name.empty() ? recordNameOf(record) : record.name);
}

} // namespace kernelpad
