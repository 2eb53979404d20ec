#include "core/model/IndexSpace.h"
#include "core/project/Grids.h"
#include "core/project/InferredValues.h"
#include "core/project/LaunchRules.h"
#include "core/project/Plan.h"
#include "core/project/References.h"
#include "core/project/Resolver.h"
#include "core/project/Scripts.h"
#include "core/project/SumTerms.h"

namespace kernelpad {
namespace {

SourceDescription describe(const PlanExtras &extras)
{
    SourceDescription source;
    attempt([&] { source = extras.describe ? extras.describe() : source; });
    return source;
}

std::string sentenceOf(const Remark &remark, const Signatures &program)
{
    if (remark.line == 0)
        return remark.text;
    const SourceLine where = program.lines.origin(static_cast<int>(remark.line));
    const std::string file =
        where.file == program.sourcePath ? "" : i18n(" of ") + std::filesystem::path(where.file).filename().string();
    return i18n("line {}{} {}", where.line, file, remark.text);
}

class Planner
{
public:
    Planner(const Project &project, const Signatures &program, const DeviceInfo &device, InputCache &cache,
            const std::stop_token &stop, const PlanExtras &extras)
        : m_project(project)
        , m_setup(project.setup)
        , m_program(program)
        , m_device(device)
        , m_feedback(extras.feedback)
        , m_checkedStep(extras.checkedStep)
        , m_stepLimit(extras.stepLimit)
        , m_counts(extras.counts)
        , m_plan{program.subjectOf(m_setup)}
        , m_source(describe(extras))
        , m_context{project, m_plan.kernel, m_source, device, cache, stop, extras}
        , m_inferred(m_setup.script() ? InferredLaunch() : inferValues(m_context))
        , m_resolver(m_context)
    {}

    Plan run()
    {
        const auto &arguments = m_plan.kernel.arguments;
        m_inferred.arguments.resize(arguments.size());
        for (std::size_t index = 0; index < arguments.size(); ++index)
            m_resolver.setDefault(arguments[index].name,
                                  m_setup.script() ? "float[1024]" : m_inferred.arguments[index].value.text);
        m_resolver.setLocalSize(m_inferred.local.text);
        m_resolver.admitBuffers();
        for (std::size_t index = 0; index < arguments.size(); ++index)
            addArgument(arguments[index], m_inferred.arguments[index]);
        const Outcome sizes = attempt([&] { m_setup.script() ? resolveScript() : resolveLaunch(); });

        for (const bool throughOthers : {false, true}) {
            for (const ArgumentInfo &argument : arguments) {
                if (const auto &resolved = m_resolver.resolve(argument); resolved.failedThroughOther == throughOthers)
                    noteArgumentProblem(resolved.argument);
            }
        }
        for (std::size_t index = 0; index < arguments.size(); ++index)
            noteConflict(arguments[index].name, m_inferred.arguments[index].conflict);
        checkVariables();
        note({sizes});
        if (sizes.ok())
            note(checkLaunch(m_plan, m_device));
        const Range &range = m_plan.range;
        m_plan.identity += format("{} {}/{}/{}", m_plan.kernel.name, formatShape(range.global),
                                  formatShape(range.local), formatShape(range.offset));
        connectFeeds();
        if (m_stepLimit == Script::noLimit)
            resolveExpectations();
        m_plan.workProblem = attempt([&] { countWork(); });
        m_plan.files = format("{} {}", std::hash<std::string>()(m_program.expandedSource), m_resolver.fileStamps());
        return std::move(m_plan);
    }

private:
    std::string textOf(const Remark &remark) const { return sentenceOf(remark, m_program); }

    void note(Problem problem)
    {
        if (m_plan.problem.outcome.ok())
            m_plan.problem = std::move(problem);
    }

    void noteArgumentProblem(const PlannedArgument &argument)
    {
        if (argument.problem.ok())
            return;
        if (waitsForUser(argument.problem)) {
            note({argument.problem});
            return;
        }
        const std::string name = argument.info.name;
        Problem problem{Error(argument.problem).aboutArgument(name).outcome()};
        if (const ArgumentValue *given = m_setup.arguments.find(name); given && !given->edits.empty())
            problem.fixes.push_back(
                {i18n("Drop the cell edits"), [=](Setup &setup) { setup.arguments[name].edits.clear(); }});
        if (argument.info.isPointer() && !argument.info.element() && argument.text.starts_with('[')) {
            for (const auto *type : {"float", "int", "uchar"}) {
                const std::string text = withTypeInFront(argument.text, type);
                problem.fixes.push_back(
                    {i18n("Use {}", type), [=](Setup &setup) { setup.arguments[name].assign(text); }});
            }
        }
        if (m_setup.arguments.find(name) && !m_setup.script())
            problem.fixes.push_back({i18n("Use the default"), [=](Setup &setup) { setup.arguments.erase(name); }});
        note(std::move(problem));
    }

    void checkVariables()
    {
        for (const PlannedArgument &argument : m_plan.arguments) {
            const ArgumentInfo &info = argument.info;
            if (info.declared == Declared::AsVariable && argument.problem.ok()
                && (!argument.hasContents() || argument.data.bytes->size() != info.variableBytes))
                note({Error({Status::BadInput, i18n("the variable has {}, so its value must have the shape {}",
                                                    formatBytes(double(info.variableBytes)),
                                                    info.usualValue.substr(0, info.usualValue.find(']') + 1))})
                          .aboutArgument(info.name)
                          .outcome(),
                      {{i18n("Use the default"), [name = info.name](Setup &setup) { setup.arguments.erase(name); }}}});
        }
    }

    void noteConflict(const std::string &name, const Remark &conflict)
    {
        if (!conflict.text.empty())
            note({Error({Status::BadInput, textOf(conflict)}).aboutArgument(name).outcome(),
                  {{i18n("Infer {}", name), [=](Setup &setup) { setup.arguments.erase(name); }}}});
    }

    void addArgument(const ArgumentInfo &info, const InferredArgument &answer)
    {
        const InferredValue &inferred = answer.value;
        PlannedArgument &argument = m_plan.arguments.emplace_back(m_resolver.resolve(info).argument);
        m_plan.identity += argument.recipe + "\n";
        argument.reason = textOf(inferred.reason);
        for (const std::uint32_t index : answer.sizes)
            argument.sizeArguments.push_back(m_plan.kernel.arguments.at(index).name);
        if (argument.doubt == Doubt::None)
            std::tie(argument.doubt, argument.warning) = std::pair(inferred.doubt, textOf(inferred.warning));
    }

    void resolveScript()
    {
        Script script{m_project.scriptPath()};
        const Outcome outcome = attempt([&] { script = scriptOf(m_project, m_program, m_resolver); });
        script.stepLimit = m_stepLimit;
        m_plan.identity += format("{} {} {}\n", script.seed, script.stepLimit, script.text);
        for (const Script::Parameter &parameter : script.parameters)
            m_plan.identity += format("{}={}\n", parameter.name, parameter.text);
        m_plan.script = std::make_shared<const Script>(std::move(script));
        if (!outcome.ok())
            throw Error(outcome);
    }

    void resolveLaunch()
    {
        LaunchText &text = m_plan.launch = m_setup.launch();
        const auto sizes = [&](std::string_view what, const std::string &list) {
            return within(what, [&] { return m_resolver.sizes(splitList(list), 0); });
        };
        if (trimmed(text.global).empty())
            std::tie(text.global, m_plan.globalReason) =
                std::pair(m_inferred.global.text, textOf(m_inferred.global.reason));
        if (trimmed(text.local).empty())
            std::tie(text.local, m_plan.localReason) =
                std::pair(m_inferred.local.text, textOf(m_inferred.local.reason));
        m_plan.launchWarning = textOf(m_inferred.global.warning);
        m_plan.premises = m_inferred.premises;
        m_plan.range.global = sizes(i18n("global size"), text.global);
        if (m_plan.kernel.isCuda() && trimmed(text.local).empty()) {
            text.local = join(textsOf(localSizeToSimulate(m_plan.range.global)), ", ");
            m_plan.localReason = i18n("any block that divides the grid will do");
        }
        m_plan.range.local = sizes(i18n("local size"), trimmed(text.local) == "auto" ? "" : text.local);
        m_plan.range.offset = sizes(i18n("offset"), text.offset);
    }

    void countWork()
    {
        Workload &work = m_plan.work;
        for (const PlannedArgument &argument : m_plan.arguments) {
            if (argument.problem.ok() && argument.binding == Binding::Buffer) {
                work.bytes += double(argument.data.bytes->size());
                work.isDouble =
                    work.isDouble || std::ranges::count(argument.data.type.lanes, ScalarType::Double, &Lane::type) > 0;
            }
        }
        const auto count = [&](std::string_view what, const std::string &text) {
            return within(what, [&] {
                const double number = toDouble(evaluate(text, m_resolver.contextFor({})));
                if (!std::isfinite(number) || number < 0)
                    fail(Status::BadInput, "it must be at least 0, not {}", number);
                return number;
            });
        };
        work.isEstimate = trimmed(m_setup.bench.bytes).empty();
        if (!work.isEstimate)
            work.bytes = count(i18n("the count of bytes"), m_setup.bench.bytes);
        if (!trimmed(m_setup.bench.flops).empty())
            work.flops = count(i18n("the count of operations"), m_setup.bench.flops);
        for (const auto &[name, text] : m_counts)
            m_plan.counts[name] = count(name, text);
    }

    /// Checks what feeds what, and puts the last run's outputs in place if they descend from today's values.
    void connectFeeds()
    {
        bool continues = !m_feedback.inputs.empty();
        std::size_t feeds = 0;
        for (PlannedArgument &argument : m_plan.arguments) {
            const std::string &name = argument.info.name;
            const ArgumentValue *given = m_setup.arguments.find(name);
            if (!given || given->feed.empty() || !m_plan.problem.outcome.ok())
                continue;
            if (const Outcome outcome = attempt([&] { checkFeed(argument, given->feed); }); !outcome.ok()) {
                note({Error(outcome).within(i18n("'{}' cannot feed '{}'", given->feed, name)).outcome(),
                      {{i18n("Stop feeding it"), [=](Setup &setup) { setup.arguments[name].feed.clear(); }}}});
                return;
            }
            argument.feed = given->feed;
            ++feeds;
            continues =
                continues && m_feedback.inputs.contains(name) && m_feedback.inputs.at(name).recipe == argument.recipe;
        }
        if (!continues || feeds != m_feedback.inputs.size())
            return;

        m_plan.step = m_feedback.steps + 1;
        m_plan.stepSerial = m_feedback.serial;
        for (PlannedArgument &argument : m_plan.arguments) {
            const PlannedArgument &owner = m_plan.ownerOf(argument);
            if (!owner.feed.empty()) {
                argument.data.bytes = m_feedback.inputs.at(owner.info.name).bytes;
                argument.noInit = false;
                m_resolver.replace(argument, format("fed {}", m_feedback.serial));
            }
        }
    }

    void checkFeed(const PlannedArgument &input, const std::string &name) const
    {
        const PlannedArgument *output = m_plan.find(name);
        if (!output)
            fail(Status::BadInput, "the kernel has no such argument{}",
                 suggestion(name, m_plan.kernel.argumentNames()));
        if (input.binding != Binding::Buffer || !output->hasContents() || !output->info.isWritable())
            fail(Status::BadInput, "the output must be a buffer that the kernel may write, and the input a buffer with "
                                   "a value of its own");
        if (!output->data.isLike(input.data))
            fail(Status::BadInput, "the output is {}[{}], but the input is {}[{}]; they must match",
                 output->data.type.name, formatShape(output->data.shape), input.data.type.name,
                 formatShape(input.data.shape));
    }

    void resolveExpectation(PlannedArgument &argument, const Expectation &expectation)
    {
        if (!argument.hasContents())
            fail(Status::BadInput, "only a global or constant buffer, or an image, can have an expectation");
        argument.tolerance = expectation.tolerance;
        if (const auto reference = ReferenceValue::parse(expectation.value)) {
            if (m_plan.problem.outcome.ok())
                m_plan.references.push_back(
                    planReference(*reference, argument.info.name, m_plan, m_setup, m_program, m_device, m_resolver));
        } else if (!m_plan.feedsItself() || m_plan.step == m_checkedStep
                   || m_resolver.readsAny(expectation.value, fedArguments())) {
            InputCache::Input expected = m_resolver.expected(argument, expectation.value);
            argument.expected = std::move(expected.buffer);
            if (argument.tolerance == Tolerance())
                argument.tolerance.scale = scaleOfSumFormula(argument, expectation.value, m_resolver);
            for (const std::string &note : expected.notes)
                argument.notes.push_back(i18n("in its expectation, ") + note);
        } else if (m_plan.step > m_checkedStep) {
            argument.notes.push_back(i18n(
                "its expectation does not depend on a fed input, so it was checked only in step {}", m_checkedStep));
        }
    }

    std::set<std::string> fedArguments() const
    {
        std::set<std::string> names;
        for (const PlannedArgument &argument : m_plan.arguments) {
            if (!m_plan.ownerOf(argument).feed.empty())
                names.insert(argument.info.name);
        }
        return names;
    }

    void resolveExpectations()
    {
        for (const auto &entry : m_setup.expectations) {
            const std::string &name = entry.first;
            const auto argument =
                std::ranges::find_if(m_plan.arguments, [&](const auto &a) { return a.info.name == name; });
            const Outcome outcome = attempt([&] {
                if (argument != m_plan.arguments.end() && argument->problem.ok()) {
                    resolveExpectation(*argument, entry.second);
                } else if (m_plan.script && argument == m_plan.arguments.end()) {
                    fail(Status::BadInput, "the script has no buffer of that name{}",
                         suggestion(name, m_plan.kernel.argumentNames()));
                } else if (argument == m_plan.arguments.end()) {
                    // Passing over it would let a misspelt name, or the choice of another kernel, pass every run.
                    fail(Status::BadInput, "'{}' is not an argument of '{}'{}", name, m_plan.kernel.name,
                         suggestion(name, m_plan.kernel.argumentNames()));
                }
            });
            if (outcome.kind == FailureKind::AwaitsPython)
                continue; // The plan is only for show, and can do without.
            if (argument != m_plan.arguments.end() && m_plan.problem.outcome.ok() && !waitsForUser(outcome))
                argument->expectationProblem = outcome;
            if (waitsForUser(outcome))
                note({outcome});
            else if (!outcome.ok())
                note({Error(outcome).within(i18n("the expectation for '{}'", name)).outcome(),
                      fixesForExpectation(name)});
        }
    }

    std::vector<Fix> fixesForExpectation(const std::string &name) const
    {
        constexpr std::size_t mostOffered = 2;
        std::vector<Fix> fixes;
        for (const PlannedArgument &argument : m_plan.arguments) {
            const std::string other = argument.info.name;
            if (m_plan.find(name) || !argument.hasContents() || !argument.info.isWritable()
                || m_setup.expectations.find(other) || fixes.size() == mostOffered)
                continue;
            fixes.push_back({i18n("Expect it of {}", other), [=](Setup &setup) {
                                 const Expectation moved = setup.expectations[name];
                                 setup.expectations.erase(name);
                                 setup.expectations[other] = moved;
                             }});
        }
        if (m_plan.script && !m_plan.find(name) && isName(name))
            fixes.push_back({i18n("Create the buffer {}", name),
                             [=](Setup &setup) { setup.arguments[name].value = newScriptBuffer; }});
        fixes.push_back({i18n("Remove the expectation"), [=](Setup &setup) { setup.expectations.erase(name); }});
        return fixes;
    }

    const Project &m_project;
    const Setup &m_setup;
    const Signatures &m_program;
    const DeviceInfo &m_device;
    const Feedback &m_feedback;
    std::uint64_t m_checkedStep;
    std::uint64_t m_stepLimit;
    const NamedList<std::string> &m_counts;
    Plan m_plan;
    SourceDescription m_source;
    Resolver::Context m_context;
    InferredLaunch m_inferred;
    Resolver m_resolver;
};

/// Takes as much from the host code's launch as gives a plan without a problem.
Plan planWithGrid(const Project &project, const Signatures &program, const DeviceInfo &device, InputCache &cache,
                  const std::stop_token &stop, const PlanExtras &extras)
{
    const KernelInfo &kernel = program.choose(project.setup.kernel);
    const SourceDescription source = describe(extras);
    Project plain = project;
    Plan plan;
    for (const LaunchSeed &seed : seedsFor({project, kernel, source, device, cache, stop, extras}, program.launches)) {
        plain.setup = withoutGrid(project.setup, seed, kernel);
        plan = Planner(plain, program, device, cache, stop, extras).run();
        describeGrid(plan, project.setup.launch(), seed,
                     sentenceOf({static_cast<std::uint32_t>(seed.line), i18n("launches the kernel so")}, program));
        if (plan.problem.outcome.ok())
            break;
    }
    return plan;
}

} // namespace

Plan makePlan(const Project &project, const Signatures &program, const DeviceInfo &device, InputCache &cache,
              const std::stop_token &stop, const PlanExtras &extras)
{
    const LaunchText &launch = project.setup.launch();
    const bool hasGrid =
        !project.setup.script()
        && (program.choose(project.setup.kernel).isCuda() || !launch.grid.empty() || !launch.shared.empty());
    Plan plan = hasGrid ? planWithGrid(project, program, device, cache, stop, extras)
                        : Planner(project, program, device, cache, stop, extras).run();
    throwIfStopped(stop);
    cache.dropUnused();
    return plan;
}

} // namespace kernelpad
