#pragma once

#include "core/engine/Results.h"
#include "core/model/DeviceInfo.h"

#include <any>
#include <variant>

namespace kernelpad {

enum class Stage { Building, Filling, Running };

/// How far a long piece of work has come.
struct WorkProgress
{
    std::string what; ///< The work under way, such as "reading data.csv"; empty once it is over.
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

/// A result of a type that only its feature knows. The engine carries it to the listener unread.
struct FeatureResult
{
    std::any value;

    /// Returns null if the result has another type.
    template<typename Result>
    const Result *as() const
    {
        return std::any_cast<Result>(&value);
    }

    /// Returns false, and leaves `target` alone, if the result has another type.
    template<typename Result>
    bool copyTo(Result &target) const
    {
        if (as<Result>())
            target = *as<Result>();
        return as<Result>() != nullptr;
    }
};

using JobEvent = std::variant<Stage, std::vector<PlatformInfo>, BuildResultPtr, PlanPtr, RunResultPtr, SampleBatch,
                              PrintedText, WorkProgress, InputPreview, JobNotes, FeatureResult>;

/// What a running job gets from the engine.
struct JobContext
{
    std::stop_token stop;
    std::function<void(JobEvent)> report;
    /// Returns once all that was reported has been dealt with, or the job is stopped. It keeps a fast job from flooding
    /// a slow window.
    std::function<void()> awaitListener = [] {};

    /// Reports a feature's result, or a snapshot of it.
    void publish(std::any result) const { report(FeatureResult{std::move(result)}); }
    /// Returns a callback that reports progress a few times a second, and not at all for work that ends at once.
    Progress progressOf(const std::string &what) const;

    /// A context that stops with this one, and reports nothing.
    JobContext silenced() const
    {
        return {stop, [](const JobEvent &) {}};
    }
    /// A context that stops with this one, and passes on only progress. This one must outlive it.
    JobContext progressOnly() const;
};

} // namespace kernelpad
