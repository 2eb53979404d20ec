#pragma once

#include "core/engine/Results.h"
#include "core/features/export/Export.h"
#include "core/features/check/RunCheck.h"
#include "core/features/labs/Grade.h"
#include "core/features/measure/ComparisonTarget.h"

namespace kernelpad {

/// In seconds.
struct TimeLimits
{
    double build = 60; ///< Also for working out the inputs.
    double run = 30;
};

/// A job has its own copy of all that it reads, so the user can go on editing.
struct JobRequest
{
    Project project;
    DeviceInfo device;
    TimeLimits limits;
    Feedback feedback;                    ///< From the last result, to go on from there.
    std::uint64_t steps = 1;              ///< How often a single run launches, each time fed by the last.
    std::optional<ProgramSource> program; ///< Is built in place of the project's source.
    std::vector<ComparisonTarget> targets;            ///< For a profile or a scaling.
    bool isFresh = false;                 ///< Neither resumes a sweep nor recalls ceilings.
    CheckOptions check;
    std::uint64_t stepLimit = Script::noLimit; ///< A run ends its script after so many steps.
    ExportOptions exporting;
    NamedList<std::string> counts; ///< Expressions that the plan works out too.
    std::vector<DeviceInfo> peers; ///< Of the same kind, on other machines. A sweep spreads over them.
    bool wantsMacros = false;      ///< A build also asks the device for those that the source tests.
    /// A build has the simulator build beside it, and a run leaves its launch for Engine::checkLastRun(). Live checks
    /// its first step itself.
    bool checksRun = false;
};

struct LabRequest
{
    /// A check ends as a mismatch unless every case passes, and a validation if the lab has a fault.
    enum class Task { Check, Validate, Handout, Grade };

    Task task = Task::Check;
    LabPtr lab;
    DeviceInfo device;
    Submission work; ///< To check.
    std::filesystem::path submissions;
    std::filesystem::path out;     ///< For the handout or the grades. Those go beside the submissions if it is empty.
    bool isSandboxed = true;       ///< Only grading ever is.
    std::size_t jobs = SIZE_MAX;   ///< The most submissions at a time. There is never more than one for each core.
    std::vector<DeviceInfo> peers; ///< Of the same kind, on other machines. A class spreads over them.
};

/// Live runs again and again, until it is stopped or superseded.
enum class Repetition { Once, Live };

enum class Study { Profile, Scaling, Tuning, Ceilings, CompiledCode, Check, Replay, Export };

enum class Stage { Building, Filling, Running };

/// How far a long piece of work has come.
struct WorkProgress
{
    std::string what; ///< "reading data.csv"; empty once it is over.
    std::optional<double> fraction;
};

struct InputPreview
{
    std::string argument;
    BufferPreview cells;
};

/// What the user should know about a job that ends well.
struct JobNotes
{
    std::vector<std::string> notes;
};

using JobEvent = std::variant<Stage, std::vector<PlatformInfo>, BuildResultPtr, PlanPtr, RunResultPtr, SampleBatch,
                              PrintedText, WorkProgress, InputPreview, JobNotes, Measurement, GradebookPtr, RunCheck>;

/// What a running job gets from the engine.
struct JobContext
{
    std::stop_token stop;
    std::function<void(JobEvent)> report;
    /// Returns once all that was reported has been dealt with, or the job is stopped. It keeps a fast job from flooding
    /// a slow window.
    std::function<void()> awaitListener = [] {};

    /// Reports a few times a second, and nothing for work that is over at once.
    Progress progressOf(const std::string &what) const;

    /// One that stops with this one, and reports nothing.
    JobContext silenced() const
    {
        return {stop, [](const JobEvent &) {}};
    }
};

} // namespace kernelpad
