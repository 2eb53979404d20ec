#include "core/project/Plan.h"

#include "core/project/Defaults.h"
#include "core/project/LaunchRules.h"
#include "core/project/Resolver.h"

namespace kernelpad {
namespace {

class Planner
{
public:
    Planner(const Project &project, const Signatures &program, const DeviceInfo &device, InputCache &cache,
            const std::stop_token &stop)
        : m_setup(project.setup)
        , m_program(program)
        , m_device(device)
        , m_plan{program.choose(m_setup.kernel)}
        , m_resolver(project, m_plan.kernel, device, cache, stop)
        , m_defaults(m_plan.kernel,
                     scanKernel(Outline(program.expandedSource), m_plan.kernel, project.buildOptions().defines),
                     m_setup, givenSizes(Resolver(project, m_plan.kernel, device, cache, stop)))
    {}

    Plan run()
    {
        const auto &arguments = m_plan.kernel.arguments;
        m_plan.arguments.resize(arguments.size());
        for (const ArgumentInfo &argument : arguments) {
            if (argument.space != AddressSpace::Local)
                m_resolver.setDefault(argument.name, m_defaults.value(argument));
        }
        m_resolver.admitBuffers();
        // The default launch follows the buffers, and the default for local memory follows the launch.
        resolveArguments(false);
        const Outcome sizes = attempt([&] { resolveLaunch(); });
        resolveArguments(true);

        for (const bool throughOthers : {false, true}) {
            for (const ArgumentInfo &argument : arguments) {
                if (const auto &resolved = m_resolver.resolve(argument); resolved.failedThroughOther == throughOthers)
                    noteArgumentProblem(resolved.argument);
            }
        }
        note({sizes});
        if (sizes.ok())
            note(checkLaunch(m_plan, m_device));
        resolveExpectations();

        m_plan.files = format("{} {}", std::hash<std::string>()(m_program.expandedSource), m_resolver.fileStamps());
        const Range &range = m_plan.range;
        m_plan.identity += format("{} {}/{}/{}", m_plan.kernel.name, formatShape(range.global),
                                  formatShape(range.local), formatShape(range.offset));
        return std::move(m_plan);
    }

private:
    GivenSizes givenSizes(Resolver withoutDefaults) const
    {
        GivenSizes given;
        for (const ArgumentInfo &argument : m_plan.kernel.arguments) {
            if (const auto shape = argument.isBuffer() ? withoutDefaults.givenShape(argument) : std::nullopt)
                given.buffers[argument.name] = *shape;
        }
        // What depends on a default is no guide to it; any other fault is reported later.
        attempt([&] {
            given.global = withoutDefaults.sizes(splitList(m_setup.launch.global), 1);
            const auto offset = withoutDefaults.sizes(splitList(m_setup.launch.offset), 0);
            for (std::size_t d = 0; d < std::min(offset.size(), given.global.size()); ++d)
                given.global[d] += offset[d];
        });
        return given;
    }

    void note(Problem problem)
    {
        if (m_plan.problem.outcome.ok())
            m_plan.problem = std::move(problem);
    }

    void noteArgumentProblem(const PlannedArgument &argument)
    {
        if (argument.problem.ok())
            return;
        const std::string name = argument.info.name;
        Problem problem{Error(argument.problem).within(format("argument '{}'", name)).outcome()};
        if (const ArgumentValue *given = m_setup.arguments.find(name); given && !given->edits.empty())
            problem.fixes.push_back(
                {"Drop the cell edits", [=](Setup &setup) { setup.arguments[name].edits.clear(); }});
        if (!argument.isDefault)
            problem.fixes.push_back({"Use the default", [=](Setup &setup) { setup.arguments.erase(name); }});
        note(std::move(problem));
    }

    void resolveArguments(bool local)
    {
        for (std::size_t index = 0; index < m_plan.arguments.size(); ++index) {
            const ArgumentInfo &argument = m_plan.kernel.arguments[index];
            if ((argument.space == AddressSpace::Local) != local)
                continue;
            if (local)
                m_resolver.setDefault(argument.name, Defaults::localMemory(m_plan.launch.local));
            const Resolver::Resolved &resolved = m_resolver.resolve(argument);
            m_plan.arguments[index] = resolved.argument;
            m_plan.identity += resolved.key + "\n";
            if (resolved.argument.hasContents())
                warnIfShort(m_plan.arguments[index]);
        }
    }

    /// A read just past the end lands in a guard zone, and gives nonsense instead of a fault.
    void warnIfShort(PlannedArgument &argument)
    {
        const std::string &length = m_defaults.use().buffers.at(argument.info.name).length;
        attempt([&] {
            if (const std::uint64_t needed = m_resolver.sizes({length}, 0)[0]; needed > argument.data.count()) {
                argument.warning = format("it has {}, but the kernel seems to use {} = {}",
                                          formatCount(argument.data.count(), "element"), length, formatCount(needed));
            }
        });
    }

    void resolveLaunch()
    {
        LaunchText &text = m_plan.launch = m_setup.launch;
        const auto sizes = [&](std::string_view what, const std::string &list) {
            return within(what, [&] { return m_resolver.sizes(splitList(list), 0); });
        };
        if (trimmed(text.global).empty())
            text.global = m_defaults.global(m_plan.arguments);
        m_plan.range.global = sizes("global size", text.global);
        if (trimmed(text.local).empty() && m_plan.range.global.size() <= 3)
            text.local = m_defaults.local(m_plan.range.global, m_device);
        m_plan.range.local = sizes("local size", trimmed(text.local) == "auto" ? "" : text.local);
        m_plan.range.offset = sizes("offset", text.offset);
    }

    void resolveExpectations()
    {
        for (const auto &entry : m_setup.expectations) {
            const std::string &name = entry.first;
            const auto argument =
                std::ranges::find_if(m_plan.arguments, [&](const auto &a) { return a.info.name == name; });
            const Outcome outcome = attempt([&] {
                if (argument != m_plan.arguments.end() && argument->problem.ok()) {
                    argument->tolerance = entry.second.tolerance;
                    argument->expected = m_resolver.expected(*argument, entry.second.value);
                } else if (std::ranges::none_of(m_program.kernels, [&](const KernelInfo &k) { return k.find(name); })) {
                    // Passing over it would let a misspelt name pass every run.
                    fail(Status::BadInput, "no kernel has an argument of that name{}",
                         suggestion(name, m_plan.kernel.argumentNames()));
                }
            });
            if (argument != m_plan.arguments.end() && m_plan.problem.outcome.ok())
                argument->expectationProblem = outcome;
            if (!outcome.ok()) {
                note({Error(outcome).within(format("the expectation for '{}'", name)).outcome(),
                      {{"Remove the expectation", [=](Setup &setup) { setup.expectations.erase(name); }}}});
            }
        }
    }

    const Setup &m_setup;
    const Signatures &m_program;
    const DeviceInfo &m_device;
    Plan m_plan;
    Resolver m_resolver;
    Defaults m_defaults;
};

} // namespace

const PlannedArgument *Plan::find(std::string_view name) const
{
    const ArgumentInfo *info = kernel.find(name);
    return info ? &arguments[info - kernel.arguments.data()] : nullptr;
}

Launch Plan::toLaunch() const
{
    Launch result{kernel.name, range};
    for (const PlannedArgument &argument : arguments) {
        const bool carriesBytes = argument.binding == Binding::Value || argument.binding == Binding::Buffer;
        const Buffer &data = argument.data;
        result.arguments.push_back(
            {argument.info.name, argument.binding, carriesBytes ? data.bytes : nullptr, data.type.size, false,
             argument.binding == Binding::Local ? data.count() * data.type.size : 0, argument.aliasOf});
    }
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        const PlannedArgument &argument = arguments[index];
        if (argument.hasContents() && argument.info.isWritable())
            result.arguments[argument.binding == Binding::Alias ? argument.aliasOf : index].download = true;
    }
    return result;
}

Setup Plan::writtenOut(Setup setup) const
{
    setup.kernel = kernel.name;
    for (const PlannedArgument &argument : arguments) {
        if (argument.problem.ok() && !setup.arguments.find(argument.info.name))
            setup.arguments[argument.info.name].value = argument.text;
    }
    if (setup.launch.global.empty())
        setup.launch.global = launch.global;
    if (setup.launch.local.empty())
        setup.launch.local = launch.local;
    return setup;
}

const KernelInfo *Signatures::find(std::string_view name) const
{
    const auto found = std::ranges::find(kernels, name, &KernelInfo::name);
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
    return *kernel;
}

Plan makePlan(const Project &project, const Signatures &program, const DeviceInfo &device, InputCache &cache,
              const std::stop_token &stop)
{
    Plan plan = Planner(project, program, device, cache, stop).run();
    throwIfStopped(stop);
    cache.dropUnused();
    return plan;
}

} // namespace kernelpad
