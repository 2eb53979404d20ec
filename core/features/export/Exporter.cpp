#include "core/engine/LaunchPreparer.h"
#include "core/engine/PlanExecutor.h"
#include "core/features/export/ExportRequest.h"
#include "core/languages/Comments.h"
#include "core/project/OutputGuard.h"

namespace kernelpad {
namespace {

/// What drivers get has no comments. A reader should have them, unless headers had to be put in place.
ProgramSource forReading(ProgramSource built, const std::string &written)
{
    const std::string bare(trimmed(withoutComments(written)));
    if (const std::string_view text = trimmed(built.text); text.ends_with(bare)) {
        const std::string_view defines = trimmed(text.substr(0, text.size() - bare.size()));
        built.text = format("{}{}{}", defines, defines.empty() ? "" : "\n\n", written);
    }
    return built;
}

} // namespace

void execute(const JobScope<ExportRequest> &context)
{
    const ExportRequest &request = context.request;
    const JobContext &job = context.job;
    const LaunchPreparer::Built built = context.preparer.build(request, context.workers, job);
    const PlanPtr plan = context.preparer.withReferences(context.preparer.plan(request, built.result->program, job),
                                                         request, built, job);
    ScriptLog log;
    if (plan->script) {
        job.report(WorkProgress{"recording the script's commands"});
        log = PlanExecutor(built.worker, request.limits.run, job).record(*plan, Script::noLimit, true).log;
    }
    job.report(WorkProgress{"writing the program"});
    job.report(JobNotes{writeHostProgram(*plan, forReading(built.source, request.project.source.text), log,
                                         request.exporting, OutputGuard(request.project))});
}

} // namespace kernelpad
