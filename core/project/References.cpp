#include "core/project/References.h"

#include "core/project/InferredValues.h"
#include "core/project/LaunchRules.h"

namespace kernelpad {
namespace {

bool takesTheSame(const ArgumentInfo &a, const ArgumentInfo &b)
{
    return a.isSameKind(b) && (a.typeName == b.typeName || (a.element() && a.element() == b.element()));
}

/// With its headers, which may have changed since the last run.
std::string programIn(const std::filesystem::path &file, const Setup &setup)
{
    if (!isSourcePath(file))
        fail(Status::BadInput, "{} is no kernel's source", file.filename().string());
    const Project other{.sourcePath = file, .setup = setup};
    return expand(TextFile::read(file, maxSourceBytes).text, file, other.buildOptions()).program.text;
}

void planLaunch(Plan &other, const ReferenceValue &value, const Plan &plan, Resolver &resolver)
{
    other.launch = plan.launch;
    other.range = plan.range;
    if (!value.global.empty()) {
        other.launch = {join(value.global, ", "), join(value.local, ", ")};
        other.range = {resolver.sizes(value.global, 0), resolver.sizes(value.local, 0)};
    }
    if (value.local.empty() && !other.kernel.requiredGroupSize.empty()) {
        other.range.local = other.kernel.requiredGroupSize;
        other.range.local.resize(other.range.global.size(), 1);
        other.launch.local = join(textsOf(other.range.local), ", ");
    }
}

/// Of the arguments that share a buffer, the reference may have only some. The first of those then owns it.
void shareAsIn(const Plan &plan, Plan &other)
{
    std::map<std::string, std::uint32_t> owners;
    for (std::uint32_t index = 0; index < other.arguments.size(); ++index) {
        PlannedArgument &argument = other.arguments[index];
        if (!argument.hasContents())
            continue;
        const PlannedArgument &owner = plan.ownerOf(argument);

        argument.aliasOf = owners.try_emplace(owner.info.name, index).first->second;
        argument.binding = argument.aliasOf == index ? Binding::Buffer : Binding::Alias;
        argument.noInit = owner.noInit && argument.aliasOf == index;
    }
}

Plan planOtherKernel(const ReferenceValue &value, const Plan &plan, const Setup &setup, const Signatures &program,
                     Resolver &resolver)
{
    Plan other{program.choose(value.kernel)};
    planLaunch(other, value, plan, resolver);
    for (const ArgumentInfo &info : other.kernel.arguments) {
        const PlannedArgument *same = plan.find(info.name);
        if (same
            && !(plan.script && info.isBuffer() ? info.element() == same->data.type : takesTheSame(same->info, info)))
            fail(Status::BadInput, "{} takes '{}' as {}, and {} as {}", value.kernel, info.name, info.declaration(),
                 plan.kernel.name, plan.script ? same->data.type.name : same->info.declaration());
        if (!same && !info.usualValue.empty())
            resolver.setDefault(info.name, info.usualValue);
        else if (!same && info.space == AddressSpace::Local)
            resolver.setDefault(info.name, elementForEachItem(other.launch.local));
        else if (!same && plan.script && (setup.parameters.find(info.name) || setup.defines.find(info.name)))
            resolver.setDefault(info.name, info.name);
        else if (!same && !setup.arguments.find(info.name))
            fail(Status::BadInput, "{} has no value for its argument '{}': name it as {} does, or give it one",
                 value.kernel, info.name, plan.kernel.name);

        PlannedArgument &argument = other.arguments.emplace_back(same ? *same : resolver.resolve(info).argument);
        if (!argument.problem.ok())
            throw Error(argument.problem).aboutArgument(info.name);
        argument.info = info;
        other.identity += same ? "" : argument.recipe + "\n";
    }
    shareAsIn(plan, other);
    return other;
}

} // namespace

Reference planReference(const ReferenceValue &value, const std::string &buffer, const Plan &plan, const Setup &setup,
                        const Signatures &program, const DeviceInfo &device, Resolver &resolver)
{
    if (!value.file.empty()) {
        if (plan.script)
            fail(Status::BadInput, "a script cannot be compared with a kernel in another file");
        Plan same{plan.kernel, plan.arguments};
        planLaunch(same, value, plan, resolver);
        const std::filesystem::path file = resolver.folder() / value.file;
        same.identity =
            format("{} {} {} {}/{} {}", buffer, value.kernel, std::hash<std::string>()(programIn(file, setup)),
                   formatShape(same.range.global), formatShape(same.range.local), plan.identity);
        return {buffer, "", std::make_shared<const Plan>(std::move(same)), file, value.kernel};
    }
    if (!value.kernel.empty() && program.find(value.kernel) == program.find(plan.kernel.name) && !plan.script)
        fail(Status::BadInput, "{} is the kernel that runs, and would only be compared with itself", value.kernel);
    Plan other = value.kernel.empty() ? Plan{plan.kernel, plan.arguments, plan.launch, plan.range}
                                      : planOtherKernel(value, plan, setup, program, resolver);
    other.script = value.kernel.empty() ? plan.script : nullptr;
    if (const PlannedArgument *output = other.find(buffer); !output || !output->info.isWritable())
        fail(Status::BadInput, "{} has no argument '{}' that it can write", other.kernel.name, buffer);
    if (const Problem problem = checkLaunch(other, device); !problem.outcome.ok()) {
        fail(problem.outcome.status, "{}. A reference can have a launch of its own, as in kernel:{} [GLOBAL] [LOCAL]",
             problem.outcome.message, other.kernel.name);
    }
    other.identity += format("{} {} {}/{} {}", value.device, other.kernel.name, formatShape(other.range.global),
                             formatShape(other.range.local), plan.identity);
    return {buffer, value.device, std::make_shared<const Plan>(std::move(other))};
}

} // namespace kernelpad
