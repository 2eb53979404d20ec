#include "core/engine/LaunchPreparer.h"

#include "core/engine/BuildAdvice.h"
#include "core/engine/python/PythonSession.h"
#include "core/languages/BuildLog.h"
#include "core/languages/Outline.h"
#include "core/languages/Preprocessing.h"
#include "core/model/DeviceChoice.h"
#include "core/project/LaunchRules.h"
#include "core/project/Scripts.h"
#include "core/project/SetupPaths.h"
#include "core/project/UnnamedArguments.h"

#include <algorithm>

namespace kernelpad {
namespace {

std::string summariseFailure(const BuildResult &result, const std::string &openClError)
{
    const auto errors = std::ranges::count(result.diagnostics, Severity::Error, &Diagnostic::severity);
    if (errors == 0)
        return i18n("the build failed with {}{}{}", openClError, result.log.empty() ? "" : ". ",
                    shortened(result.log, 300));
    const Diagnostic &first = *std::ranges::find(result.diagnostics, Severity::Error, &Diagnostic::severity);
    return i18n("the build failed with {}: {}{}{}", formatCount(errors, "error"), first.position(),
                first.file.empty() ? "" : ": ", first.message);
}

/// Whether the source tests a macro that only the device's compiler can tell about.
bool testsCompilerMacros(const Outline &outline, const Setup &setup)
{
    return std::ranges::any_of(outline.namesInConditions(), [&](const std::string &name) {
        return name.starts_with("__") || name.starts_with("CL_") || name.starts_with("FP_FAST")
               || (!name.starts_with("cl_") && !outline.defines(name) && !setup.defines.find(name));
    });
}

/// The source behind lines that make a compiler see these macros.
ProgramSource withMacros(ProgramSource source, const DeviceMacros &macros)
{
    std::string lines;
    for (const auto &[name, value] : macros)
        lines += format("#undef {}\n{}", name, value ? format("#define {} {}\n", name, *value) : "");
    source.text.insert(0, macros.empty() ? "" : lines + "#line 1\n");
    return source;
}

/// With the macros of the device's extensions, which it lists.
Signatures withoutKernels(const Expansion &expansion, const ProgramSource &source, const Outline &outline,
                          const LaunchRequest &request)
{
    Signatures program{{}, source.text,       source.options, expansion.lines, request.project.sourcePath,
                       {}, expansion.launches};
    for (const std::string &name : outline.namesInConditions()) {
        if (name.starts_with("cl_"))
            program.testedMacros[name] = request.device.has(name) ? std::optional("1") : std::nullopt;
    }
    return program;
}

/// A program that was expanded earlier. Its host code is gone, so the launches are those of the project's source.
Expansion asExpansion(const ProgramSource &program, const Project &project)
{
    Expansion expansion{program};
    for (std::size_t line = 1, count = splitLines(program.text).size(); line <= count; ++line)
        expansion.lines.append(i18n("the expanded source"), static_cast<int>(line));
    if (languageOf(program).launchesGrids())
        attempt([&] {
            expansion.launches = expand(project.source.text, project.sourcePath, project.buildOptions()).launches;
        });
    return expansion;
}

protocol::Analyze analysisOf(const Signatures &program)
{
    protocol::Analyze analysis{program.expandedSource, program.options};
    for (const auto &[name, value] : program.testedMacros)
        analysis.macros.push_back({name, value.has_value(), value.value_or("")});
    return analysis;
}

} // namespace

bool takesSameArguments(const KernelInfo &a, const KernelInfo &b)
{
    return std::ranges::equal(a.arguments, b.arguments, [](const ArgumentInfo &x, const ArgumentInfo &y) {
        return x.name == y.name && x.isSameKind(y) && x.element() == y.element();
    });
}

Plan planMovedTo(Plan plan, const Signatures &program, const DeviceInfo &device)
{
    if (plan.script) {
        Script script = *plan.script;
        script.kernels = kernelsForScript(program);
        plan.script = std::make_shared<const Script>(std::move(script));
        return plan;
    }
    const KernelInfo &kernel = program.choose(plan.kernel.name);
    if (!takesSameArguments(kernel, plan.kernel))
        fail(Status::Refused, "the kernel's arguments have different types on that device");
    plan.kernel = kernel;
    for (std::size_t index = 0; index < kernel.arguments.size(); ++index)
        plan.arguments[index].info = kernel.arguments[index];
    if (const Problem problem = checkLaunch(plan, device); !problem.outcome.ok())
        throw Error(problem.outcome);
    return plan;
}

LaunchPreparer::LaunchPreparer(const protocol::HelperCommand &worker, std::shared_ptr<PythonSession> python)
    : m_worker(worker)
    , m_simulatorWorkers(worker, false)
    , m_types(worker.sibling("kernelpad-analyzer"))
    , m_launches(worker.sibling("kernelpad-analyzer"))
    , m_referenceWorkers(worker, false)
    , m_python(std::move(python))
{}

JobLane &LaunchPreparer::sideLane(std::size_t index)
{
    while (m_sideLanes.size() <= index)
        m_sideLanes.emplace_back();
    return m_sideLanes[index];
}

void LaunchPreparer::listDevices(const JobContext &job, const std::string &launcher)
{
    const std::scoped_lock lock(m_referencesMutex);
    m_platforms.erase(launcher);
    job.report(platformsAt(launcher, job));
}

const std::vector<PlatformInfo> &LaunchPreparer::platformsAt(const std::string &launcher, const JobContext &job)
{
    if (!m_platforms.contains(launcher))
        m_platforms.emplace(launcher, m_referenceWorkers.listPlatforms(job.stop, launcher));
    return m_platforms.at(launcher);
}

DeviceInfo LaunchPreparer::otherDevice(std::string_view name, const DeviceInfo &own, const JobContext &job)
{
    const std::scoped_lock lock(m_referencesMutex);
    std::vector<PlatformInfo> platforms = platformsAt(own.address.launcher, job);
    if (own.isRemote())
        std::ranges::copy(platformsAt({}, job), std::back_inserter(platforms));
    DeviceInfo other = chooseDevice(platforms, name);
    if (other.address == own.address)
        fail(Status::BadInput, "the kernel already runs on {}; choose a different device", own.name);
    return other;
}

DeviceInfo LaunchPreparer::tracedSimulator(const JobContext &job, const DeviceInfo &own)
{
    const std::scoped_lock lock(m_referencesMutex);
    const auto hasSimulator = [](const PlatformInfo &platform) {
        return std::ranges::count(platform.devices, DeviceType::Simulator, &DeviceInfo::type) > 0;
    };
    const bool isHere = std::ranges::any_of(platformsAt({}, job), hasSimulator);
    for (const PlatformInfo &platform : platformsAt(isHere ? "" : own.address.launcher, job)) {
        for (DeviceInfo device : platform.devices) {
            if (device.type != DeviceType::Simulator)
                continue;
            device.address.isTraced = true;
            device.globalMemory = device.maxAllocation = std::uint64_t{1} << 46; // The computer's memory is the limit.
            device.localMemory = tracedLocalMemory;
            device.constantMemory = tracedConstantMemory;
            device.maxGroupSize = tracedGroupSize;
            device.maxItemSizes.assign(3, tracedGroupSize);
            return device;
        }
    }
    fail(Status::NoDevice, "the simulator Oclgrind is not among the devices. To install it: sudo apt install oclgrind");
}

void LaunchPreparer::tidy()
{
    m_referenceWorkers.tidy();
    m_simulatorWorkers.tidy();
    m_simulatorWorkers.release(0);
}

Expansion LaunchPreparer::expandSource(const LaunchRequest &request, WorkerPool *workers, const JobContext &job,
                                       const DeviceMacros &imitated)
{
    const Project &project = request.project;
    const BuildOptions options = project.buildOptions();
    const auto preprocess = [&](const ProgramSource &directives) {
        std::vector<protocol::Macro> macros;
        if (workers) {
            DeviceWorker &worker =
                workers->acquire(request.device, expand(project.source.text, project.sourcePath, options).program);
            const std::scoped_lock lock(m_typesMutex);
            macros = m_types.macrosFor(directives, Outline(directives.text), worker, request.limits.build, job);
        }
        for (const auto &[name, value] : imitated)
            macros.push_back({name, value.has_value(), value.value_or("")});
        // Without an answer, the include stays an error, which matters only if it is live.
        CodeAnswer answer;
        attempt([&] { answer = m_launches.review(preprocessingOf(directives, macros, request.device), job.stop); });
        throwIfStopped(job.stop);
        return answer.diagnostics;
    };
    // The files of a submission were gathered without a preprocessor.
    return expand(project.source.text, project.sourcePath, options, project.sourceReader ? Preprocessor() : preprocess);
}

void LaunchPreparer::advise(BuildResult &result, const LaunchRequest &request, const JobContext &job)
{
    const Signatures &program = result.program;
    const bool isTraced = request.device.address.isTraced;
    const bool hasObstacle =
        std::ranges::any_of(program.kernels, [](const KernelInfo &kernel) { return !kernel.obstacle.empty(); });
    const bool prints = !request.project.sourceReader && mentions(program.expandedSource, "printf");
    // The simulator's build follows the device's, which has had its advice.
    if (result.succeeded && (isTraced || (!hasObstacle && !prints)))
        return;
    CodeAnswer review;
    attempt([&] { review = m_launches.review(reviewOf(analysisOf(program), request.device), job.stop); });
    throwIfStopped(job.stop);
    const ProgramSource source{program.expandedSource, program.options};
    addFeatureHints(review, source, languageOf(source), request.device);
    explainBuild(result, review, languageOf(source), request.device);
}

Precompiled LaunchPreparer::precompile(const protocol::Analyze &program, CompileTarget target, const JobContext &job)
{
    Precompiled precompiled;
    const Outcome outcome = attempt([&] { precompiled = m_launches.precompile(program, target, job.stop); });
    throwIfStopped(job.stop);
    if (!outcome.ok() && languageOf({.options = program.options}).launchesGrids())
        throw Error(outcome).within(i18n("CUDA cannot be compiled"));
    // The driver still builds OpenCL C, for the sake of its own messages.
    return outcome.ok() ? precompiled : Precompiled{.log = outcome.message};
}

LaunchPreparer::Built LaunchPreparer::build(const LaunchRequest &request, WorkerPool &workers, const JobContext &job,
                                            const BuildExtras &extras)
{
    const DeviceMacros &imitated = extras.imitated;
    // Expanded each time, since a header may have changed on disk.
    const Project &project = request.project;
    const Expansion expansion =
        request.program ? asExpansion(*request.program, project) : expandSource(request, &workers, job, imitated);
    const ProgramSource &written = expansion.program;
    const ProgramSource source = withMacros(written, imitated);

    DeviceWorker &worker = workers.acquire(request.device, source);
    const auto result = std::make_shared<BuildResult>();
    result->reused = worker.holds(source) && !worker.isBuilding(source);
    if (!result->reused)
        job.report(Stage::Building);
    const Outline outline(written.text);
    result->program = withoutKernels(expansion, written, outline, request);
    const Language &language = languageOf(source);
    const CompileTarget target = language.targetFor(source, request.device);
    std::uint64_t precompiling = 0;
    Precompiled precompiled;
    if (target != CompileTarget::None && !worker.holds(source)) {
        protocol::Analyze analysis = analysisOf(result->program);
        analysis.source = source.text;
        if (testsCompilerMacros(outline, project.setup) && target != CompileTarget::Simulator) {
            const std::scoped_lock lock(m_typesMutex);
            analysis.macros = m_types.macrosFor(source, outline, worker, request.limits.build, job);
        }
        if (target == CompileTarget::Signatures)
            worker.beginLikelyBuild(source);
        const std::uint64_t start = hostNanoseconds();
        precompiled = precompile(analysis, target, job);
        precompiling = hostNanoseconds() - start;
    }
    // A submission is never planned, and the simulator's build follows the device's.
    if (!project.sourceReader && !request.device.address.isTraced)
        m_launches.prepare(analysisOf(result->program));
    const protocol::Built &built = worker.build(source, std::move(precompiled), request.limits.build, job);

    result->succeeded = built.error.empty();
    result->program.kernels = built.kernels;
    result->sourcePath = project.sourcePath;
    result->log = built.log;
    result->mendedSource = built.mendedSource;
    result->headers = expansion.headers;
    result->diagnostics = parseBuildLog(built.log, expansion.lines);
    if (const HostScript *script = project.setup.script()) {
        const std::vector<Diagnostic> errors = worker.parseScript({project.scriptPath(), script->text}, job);
        result->diagnostics.insert(result->diagnostics.end(), errors.begin(), errors.end());
        result->succeeded = result->succeeded && errors.empty();
    }
    result->nanoseconds = built.nanoseconds + precompiling;
    std::ranges::stable_sort(result->program.kernels, {},
                             [&](const KernelInfo &kernel) { return outline.position(templateNameOf(kernel.name)); });
    {
        const std::scoped_lock lock(m_typesMutex);
        m_types.resolve(result->program.kernels, source, outline, &worker, request.limits.build, job);
        const bool isForPlans =
            result->succeeded && !project.sourceReader && testsCompilerMacros(outline, project.setup);
        if (extras.wantsMacros || isForPlans) {
            for (const protocol::Macro &macro : m_types.macrosFor(source, outline, worker, request.limits.build, job))
                result->macros[macro.name] = macro.isDefined ? std::optional(macro.value) : std::nullopt;
        }
        if (isForPlans)
            result->program.testedMacros = result->macros;
    }
    for (const auto &[name, value] : imitated)
        result->program.testedMacros[name] = value;
    advise(*result, request, job);
    job.report(BuildResultPtr(result));
    if (!result->succeeded)
        fail(Status::BuildFailed, "{}", summariseFailure(*result, built.error));
    return {worker, result, source,
            format("{}{} {} {}", request.device.address.launcher, request.device.id,
                   std::hash<std::string>()(source.text), source.options),
            expansion.lines};
}

DeviceMacros LaunchPreparer::macrosTested(const LaunchRequest &request, WorkerPool &workers, const JobContext &job)
{
    const Project &project = request.project;
    const Expansion expansion = expandSource(request, &workers, job);
    const Outline outline(expansion.program.text);
    DeviceMacros macros = withoutKernels(expansion, expansion.program, outline, request).testedMacros;
    if (testsCompilerMacros(outline, project.setup) || !macros.empty()) {
        const std::vector<std::string> names = outline.namesInConditions();
        const std::scoped_lock lock(m_typesMutex);
        for (const protocol::Macro &macro :
             m_types.macrosFor(expansion.program, outline, workers.acquire(request.device, expansion.program),
                               request.limits.build, job)) {
            if (std::ranges::count(names, macro.name) > 0)
                macros[macro.name] = macro.isDefined ? std::optional(macro.value) : std::nullopt;
        }
    }
    return macros;
}

Signatures LaunchPreparer::cudaSignatures(const LaunchRequest &request, int architecture, const JobContext &job)
{
    const DeviceMacros macros{{"__CUDA_ARCH__", std::to_string(10 * architecture)}};
    const Expansion expansion = expandSource(request, nullptr, job, macros);
    const Outline outline(expansion.program.text);
    Signatures program = withoutKernels(expansion, expansion.program, outline, request);
    program.testedMacros = macros;
    program.kernels = precompile(analysisOf(program), CompileTarget::Signatures, job).kernels;
    std::ranges::stable_sort(program.kernels, {},
                             [&](const KernelInfo &kernel) { return outline.position(templateNameOf(kernel.name)); });
    const std::scoped_lock lock(m_typesMutex);
    m_types.resolve(program.kernels, expansion.program, outline, nullptr, request.limits.build, job);
    return program;
}

void LaunchPreparer::describe(const LaunchRequest &request, const JobContext &job)
{
    const Project &project = request.project;
    const Expansion expansion = expandSource(request, nullptr, job);
    const Outline outline(expansion.program.text);
    BuildResult result{true, withoutKernels(expansion, expansion.program, outline, request), project.sourcePath};
    result.program.kernels = m_launches.describe(analysisOf(result.program), job.stop).kernels;
    for (KernelInfo &kernel : result.program.kernels) {
        kernel.maxGroupSize = request.device.maxGroupSize;
        for (ArgumentInfo &argument : kernel.arguments) { // Every device with images has these.
            for (const char *name :
                 {"rgba float", "rgba signed_int32", "rgba unsigned_int32", "rgba unorm_int8", "rgba unsigned_int8"})
                argument.imageFormats.insert(argument.imageFormats.end(), argument.isImage() ? 1 : 0,
                                             ImageFormat::parse(name));
        }
    }
    {
        const std::scoped_lock lock(m_typesMutex);
        m_types.resolve(result.program.kernels, expansion.program, outline, nullptr, request.limits.build, job);
    }
    job.report(std::make_shared<const BuildResult>(std::move(result)));
}

PlanPtr LaunchPreparer::plan(const LaunchRequest &request, const Signatures &program, const JobContext &job)
{
    const std::scoped_lock lock(m_inputsMutex);
    const TimedStop limit(job.stop, protocol::deadlineIn(request.limits.build));
    const auto showWork = [&](std::string what) { job.report(WorkProgress{std::move(what)}); };
    const auto python =
        m_python ? m_python->functionsFor(request.project, request.python, limit.token(), showWork) : nullptr;
    const PlanExtras extras{
        request.feedback,
        request.steps,
        [&](const std::string &what) { return job.progressOf(what); },
        [&](const std::string &argument, BufferPreview cells) {
            job.report(InputPreview{argument, std::move(cells)});
        },
        request.stepLimit,
        request.counts,
        [&] { return m_launches.describe(analysisOf(program), limit.token()); },
        [&](const LaunchQuestion &question) { return m_launches.infer(analysisOf(program), question, limit.token()); },
        python.get()};
    PlanPtr plan;
    try {
        plan = std::make_shared<const Plan>(makePlan(
            request.project.unnamed ? withNamedArguments(request.project, program.choose(request.project.setup.kernel))
                                    : request.project,
            program, request.device, m_inputs, limit.token(), extras));
    } catch (const Error &error) {
        if (error.status() != Status::Cancelled || job.stop.stop_requested())
            throw;
        fail(Status::Timeout,
             "the values were not worked out within the time limit of {:.3g} s. Look in the values for {}, or raise "
             "the limit for builds",
             request.limits.build,
             pythonFilesOf(request.project).empty() ? i18n("a huge sum() or a huge file")
                                                    : i18n("a Python function that takes long"));
    }
    job.report(plan);
    if (!plan->problem.outcome.ok())
        throw Error(plan->problem.outcome);
    return plan;
}

} // namespace kernelpad
