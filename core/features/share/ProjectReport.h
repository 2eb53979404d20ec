#pragma once

#include "core/engine/FeatureJob.h"
#include "core/features/advise/Advice.h"
#include "core/features/check/Inspection.h"
#include "core/features/measure/History.h"
#include "core/features/tune/Tuning.h"

namespace kernelpad {

/// What a report says about a project. A part that could not be made is null, and its outcome says why.
struct ProjectFacts
{
    Project project;
    DeviceInfo device;
    BuildResultPtr build;
    PlanPtr plan;
    RunResultPtr result;
    ProfilePtr profile;
    Outcome run;
    InspectionPtr inspection;
    Outcome check;
    AdvicePtr advice;
    Outcome advising;
    TuningPtr tuning;
    History history;

    /// One sentence on the run and the check.
    std::string verdict() const;
    bool isFaulty() const { return !run.ok() || check.status == Status::Findings; }
};

std::string reportPage(const ProjectFacts &facts);

/// Runs, measures and checks the project, and writes an HTML page about it. A faulty kernel does not fail the job.
struct ReportRequest : LaunchRequest
{
    using Result = std::shared_ptr<const ProjectFacts>;
    static constexpr auto name = "report";

    std::filesystem::path file;
    TuningPtr tuning; ///< A sweep of this project, to show as well; may be null.
};

void execute(const JobScope<ReportRequest> &context);

} // namespace kernelpad
