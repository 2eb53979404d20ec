#pragma once

#include "core/engine/JobContext.h"
#include "core/engine/LaunchRequest.h"

namespace kernelpad {

class LaunchPreparer;
class WorkerPool;

/// What a job works with while it runs. All of it outlives the job.
template<typename Request>
struct JobScope
{
    LaunchPreparer &preparer;
    WorkerPool &workers; ///< The workers of the chosen device.
    const Request &request;
    const JobContext &job;
};

/// Runs another request as a part of a job, which hears only of its progress. Returns its last result.
template<typename Request, typename Outer>
typename Request::Result resultOf(const Request &request, const JobScope<Outer> &context)
{
    typename Request::Result result;
    const JobContext inner{context.job.stop, [&](const JobEvent &event) {
                               if (const auto *published = std::get_if<FeatureResult>(&event))
                                   published->copyTo(result);
                               else if (std::holds_alternative<WorkProgress>(event))
                                   context.job.report(event);
                           }};
    execute(JobScope<Request>{context.preparer, context.workers, request, inner});
    return result;
}

/// A feature's request, in the form that the engine takes.
///
/// A feature defines a type for the request, and the function `void execute(const JobScope<Request> &)`. That function
/// blocks, publishes a `Request::Result` whenever it has one, and throws if the job fails. The log calls the job
/// by `Request::name`.
class FeatureJob
{
public:
    template<typename Request>
    requires requires { typename Request::Result; }
    FeatureJob(Request request)
        : m_name(Request::name)
        , m_work([request = std::move(request)](LaunchPreparer &preparer, WorkerPool &workers, const JobContext &job) {
            execute(JobScope<Request>{preparer, workers, request, job});
        })
    {}

    const char *name() const { return m_name; }
    void operator()(LaunchPreparer &preparer, WorkerPool &workers, const JobContext &job) const
    {
        m_work(preparer, workers, job);
    }

private:
    const char *m_name;
    std::function<void(LaunchPreparer &, WorkerPool &, const JobContext &)> m_work;
};

} // namespace kernelpad
