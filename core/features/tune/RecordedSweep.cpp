#include "core/features/tune/GuidedSearch.h"
#include "core/features/tune/T4Results.h"
#include "core/features/tune/TuneRequest.h"

namespace kernelpad {
namespace {

/// The trials that a search under the budget takes, in its order.
std::vector<Trial> searched(const Tuning &recorded, std::uint64_t budget, std::uint64_t seed, const JobContext &job)
{
    std::map<Point, const Trial *> trials;
    std::vector<Point> sample;
    std::mt19937_64 random(seed);
    for (const Trial &trial : recorded.trials) {
        trials[sample.emplace_back(recorded.space.pointOf(trial.values).value_or(Point()))] = &trial;
        std::swap(sample.back(), sample[random() % sample.size()]);
    }
    GuidedSearch search(
        recorded.space.values(), std::move(sample), [&](const Point &point) { return trials.contains(point); },
        random());
    std::vector<Trial> tried;
    const Progress progress = job.progressOf(i18n("searching the recorded results"));
    for (std::optional<Point> point; tried.size() < budget && (point = search.next());) {
        throwIfStopped(job.stop);
        search.tell(*point, tried.emplace_back(*trials.at(*point)).timing.time.median);
        progress(double(tried.size()) / double(budget));
    }
    return tried;
}

/// 0 if none has a time.
double shortestTimeOf(const std::vector<Trial> &trials)
{
    double shortest = 0;
    for (const Trial &trial : trials) {
        if (trial.outcome.ok() && (shortest == 0 || trial.timing.time.median < shortest))
            shortest = trial.timing.time.median;
    }
    return shortest;
}

} // namespace

void execute(const JobScope<RecordedSweepRequest> &context)
{
    const Setup &setup = context.request.project.setup;
    const Budget budget = Budget::parse(setup.tune.budget);
    if (budget.seconds > 0)
        fail(Status::BadInput,
             "recorded results take no time to try, so give the budget as a number of configurations");
    Tuning tuning = readT4(context.request.file, context.job.stop);
    tuning.recordedBest = shortestTimeOf(tuning.trials);
    if (budget.isSet() && budget.configurations < tuning.trials.size())
        tuning.trials = searched(tuning, budget.configurations, setup.seed, context.job);
    tuning.planned = tuning.trials.size();
    tuning.isFinished = true;

    const double shortest = shortestTimeOf(tuning.trials);
    bool hasBest = false;
    for (Trial &trial : tuning.trials) {
        if (!trial.outcome.ok())
            continue;
        trial.ratio = {trial.timing.time.median / shortest};
        trial.standing = trial.timing.time.median > shortest ? Trial::Standing::Slower
                         : std::exchange(hasBest, true)      ? Trial::Standing::Tied
                                                             : Trial::Standing::Best;
    }
    context.job.publish(std::make_shared<const Tuning>(tuning));
    if (!hasBest)
        fail(tuning.trials[0].outcome.status, "no configuration works among the {} that were tried",
             tuning.trials.size());
}

} // namespace kernelpad
