#include "core/engine/LaunchPreparer.h"
#include "core/engine/PlanExecutor.h"
#include "core/features/export/ExportRequest.h"
#include "core/languages/Comments.h"
#include "core/languages/cuda/CudaLanguage.h"
#include "core/notation/Expression.h"
#include "core/notation/Value.h"
#include "core/project/OutputGuard.h"

namespace kernelpad {
namespace {

/// What drivers get has no comments. A reader should have them, unless headers had to be put in place.
ProgramSource forReading(ProgramSource built, const std::string &written)
{
    if (isCuda(built.options))
        return built;
    const std::string bare(trimmed(withoutComments(written)));
    if (const std::string_view text = trimmed(built.text); text.ends_with(bare)) {
        const std::string_view defines = trimmed(text.substr(0, text.size() - bare.size()));
        built.text = format("{}{}{}", defines, defines.empty() ? "" : "\n\n", written);
    }
    return built;
}

/// The macros that the plan's sizes name, for the planner to work out.
NamedList<std::string> macrosInSizesOf(const Plan &plan, const Setup &setup)
{
    std::vector<std::string> texts{plan.launch.global, plan.launch.grid, plan.launch.local, plan.launch.offset};
    for (const PlannedArgument &argument : plan.arguments) {
        if (argument.info.isPointer())
            texts.push_back(join(BufferValue::parse(argument.text).shape, ", "));
    }
    for (const auto &[name, value] : setup.parameters)
        texts.push_back(value);
    std::set<std::string> names;
    for (const std::string &text : texts) {
        for (const std::string &size : splitList(text))
            attempt([&] { Expression::parse(size).collectNames(names); });
    }
    NamedList<std::string> macros;
    for (const std::string &name : names) {
        if (!plan.find(name) && !setup.parameters.find(name) && !isOneOf(name, localNames) && name != "auto")
            macros[name] = name;
    }
    return macros;
}

void exportFunction(const JobScope<ExportRequest> &context, const LaunchPreparer::Built &built,
                    const ExportedKernel &kernel)
{
    if (!kernel.moduleForPocl.empty())
        fail(Status::Refused, "PoCL 3 would compile a jump in this kernel wrongly. Export a program, which works "
                              "around that, or choose the device that the function is for");
    LaunchRequest request = context.request;
    Setup &setup = request.project.setup;
    setup.expectations = {};
    setup.bench = {};
    request.counts =
        macrosInSizesOf(*context.preparer.plan(request, built.result->program, context.job.progressOnly()), setup);
    const PlanPtr plan = context.preparer.plan(request, built.result->program, context.job.progressOnly());
    const ExportOptions &options = context.request.exporting;
    context.job.publish(ExportedFunction{
        options.folder
        / writeHostFunction(*plan, setup, kernel.source, options, OutputGuard(context.request.project))});
}

} // namespace

void execute(const JobScope<ExportRequest> &context)
{
    const ExportRequest &request = context.request;
    const JobContext &job = context.job;
    const LaunchPreparer::Built built = context.preparer.build(request, context.workers, job);
    const std::string &mended = built.result->mendedSource;
    ExportedKernel kernel{mended.empty() ? forReading(built.source, request.project.source.text)
                                         : ProgramSource{mended, built.source.options}};
    if (request.device.quirks.miscompilesBarrierBranches && !isCuda(built.source.options))
        kernel.moduleForPocl = built.worker.precompiled().module;
    if (request.exporting.isFunction) {
        exportFunction(context, built, kernel);
        return;
    }
    const PlanPtr plan = context.preparer.withReferences(context.preparer.plan(request, built.result->program, job),
                                                         request, built, job);
    ScriptLog log;
    if (plan->script) {
        job.report(WorkProgress{i18n("recording the script's commands")});
        log = PlanExecutor(built.worker, request.limits.run, job).record(*plan, Script::noLimit, true).log;
    }
    job.report(WorkProgress{i18n("writing the program")});
    std::vector<std::string> notes =
        writeHostProgram(*plan, kernel, log, request.exporting, OutputGuard(request.project));
    if (!kernel.moduleForPocl.empty())
        notes.push_back(i18n("PoCL 3 would compile a jump in this kernel wrongly, so on that driver the program runs "
                             "data/kernel.spir; export again after you change the kernel"));
    if (!mended.empty())
        notes.push_back(i18n("the exported kernel has lost its comments, and has the extra statements that Run adds "
                             "to work around a fault in the compiler of {}",
                             request.device.name));
    job.report(JobNotes{std::move(notes)});
}

} // namespace kernelpad
