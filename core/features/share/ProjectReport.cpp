#include "core/features/share/ProjectReport.h"

#include "core/base/Files.h"
#include "core/features/check/CheckRequest.h"
#include "core/features/measure/HistoryFile.h"
#include "core/features/measure/MeasureRequests.h"
#include "core/project/OutputGuard.h"
#include "core/project/ProjectFile.h"

namespace kernelpad {
namespace {

/// Runs one part of the report, and keeps what it produces even if it fails half way.
template<typename Request>
Outcome gather(const Request &request, const JobScope<ReportRequest> &context, ProjectFacts &facts)
{
    const auto keepFirst = []<typename Pointer>(const JobEvent &event, Pointer &kept) {
        if (const auto *given = std::get_if<Pointer>(&event); given && !kept)
            kept = *given;
    };
    const auto keep = [&](const JobEvent &event) {
        keepFirst(event, facts.build);
        keepFirst(event, facts.plan);
        keepFirst(event, facts.result);
        if (const auto *published = std::get_if<FeatureResult>(&event)) {
            published->copyTo(facts.profile);
            published->copyTo(facts.inspection);
            published->copyTo(facts.advice);
        } else if (std::holds_alternative<WorkProgress>(event)) {
            context.job.report(event);
        }
    };
    const JobContext part{context.job.stop, keep};
    Outcome outcome = attempt([&] { execute(JobScope<Request>{context.preparer, context.workers, request, part}); });
    throwIfStopped(context.job.stop);
    return outcome;
}

} // namespace

std::string ProjectFacts::verdict() const
{
    const std::string ran = !run.ok()              ? run.message
                            : result->wasChecked() ? i18n("the output matches ") + result->closeness()
                                                   : i18n("it ran, with no expectation to compare its output with");
    const bool hasChecked =
        inspection && (check.ok() || check.status == Status::Findings || check.status == Status::Partial);
    return hasChecked ? i18n("{}; the check found {}", ran, inspection->headline()) : ran;
}

void execute(const JobScope<ReportRequest> &context)
{
    const ReportRequest &request = context.request;
    OutputGuard(request.project).check(request.file);
    const StagedFile writable(request.file, ""); // The measurements should not be for nothing.

    const auto facts = std::make_shared<ProjectFacts>(ProjectFacts{request.project, request.device});
    facts->tuning = request.tuning;
    if (const std::filesystem::path history = historyPathOf(request.project); !history.empty())
        facts->history = loadHistory(history, context.job.stop);
    facts->run = gather(ProfileRequest{request}, context, *facts);
    if (waitsForUser(facts->run))
        throw Error(facts->run);
    if (facts->plan && facts->plan->problem.outcome.ok())
        facts->check = gather(CheckRequest::of(request, {.isSample = true}), context, *facts);
    if (!facts->isFaulty())
        facts->advising = gather(AdviseRequest{request, {}, facts->profile}, context, *facts);
    StagedFile(request.file, reportPage(*facts)).commit();
    context.job.publish(ReportRequest::Result(facts));
}

} // namespace kernelpad
