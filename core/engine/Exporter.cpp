#include "core/engine/Launcher.h"
#include "core/engine/Studies.h"

namespace kernelpad {

void exportProgram(const StudyContext &context)
{
    const JobRequest &request = context.request;
    const JobContext &job = context.job;
    const Stages::Built built = context.stages.build(request, context.workers, job);
    const PlanPtr plan =
        context.stages.withReferences(context.stages.plan(request, built.result->program, job), request, built, job);
    ScriptLog log;
    if (plan->script) {
        job.report(WorkProgress{"recording the script's commands"});
        log = Launcher(built.worker, request.limits.run, job).record(*plan, Script::noLimit, true).log;
    }
    job.report(WorkProgress{"writing the program"});
    job.report(JobNotes{writeHostProgram(*plan, built.source, log, request.exporting)});
}

} // namespace kernelpad
