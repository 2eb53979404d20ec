#include "core/engine/Pacing.h"
#include "core/features/tune/CandidateRanking.h"
#include "core/features/tune/CompilePool.h"
#include "core/features/tune/GuidedSearch.h"
#include "core/features/tune/OutputValidator.h"
#include "core/features/tune/SpaceSearch.h"
#include "core/features/tune/SweepCheckpoint.h"

namespace kernelpad {
namespace {

using Candidate = CandidateRanking::Candidate;
using Standing = Trial::Standing;

/// A wave of compiling ends with workers waiting for the last one, so waves are long. The first shows times soon.
constexpr double firstWaveSeconds = 2;
constexpr double laterWaveSeconds = 10;
constexpr std::size_t largestWave = 64;

/// Under a shorter time limit, the other workers alone may be why a run does not finish.
constexpr double shortLimitSeconds = 10;

/// So many configurations are compared with each other when the untuned kernel does not work.
constexpr std::size_t mostCompared = 7;

/// Compiles and verifies in parallel, then times with nothing else running, wave after wave.
class Tuner
{
public:
    explicit Tuner(const TuneScope &context)
        : m_context(context)
        , m_request(context.request)
        , m_job(context.job)
        , m_options(BenchOptions::parse(setup().bench))
        , m_budget(Budget::parse(setup().tune.budget))
        , m_tuning{Space::of(setup())}
        , m_checkpoint(m_request.project, m_request.device,
                       format("{} {}", m_request.limits.build, m_request.limits.run))
        , m_compilePool(context, m_tuning.space.axes.empty() ? UINT64_MAX : m_tuning.space.combinations())
        , m_ranking(m_options, m_job, [this] { showIfDue(i18n("timing")); })
    {}

    void run()
    {
        prepareUntuned();
        SpaceChoice choice = searchSpace(m_tuning.space, setup(), kernel(), m_request.limits.build, m_job.stop);
        std::ranges::move(choice.notes, std::back_inserter(m_tuning.notes));
        m_tuning.planned = choice.configurations.size();
        if (choice.sample.size() > GuidedSearch::randomTries
            && (m_budget.seconds > 0 || choice.sample.size() > m_tuning.planned)) {
            m_guide.emplace(m_tuning.space.values(), std::move(choice.sample),
                            constraintTestOf(m_tuning.space, setup(), kernel(), m_job.stop), setup().seed);
            choice.configurations.resize(std::min(choice.configurations.size(), GuidedSearch::randomTries));
        }
        for (Configuration &values : choice.configurations)
            enqueue(std::move(values));
        if (!m_request.isFresh)
            resume();

        const Outcome outcome = attempt([&] { search(); });
        m_tuning.isFinished = outcome.ok();
        const TuningPtr last = snapshot();
        m_job.publish(last);
        if (outcome.ok() || !m_validator.dispute().ok())
            m_checkpoint.forget();
        else
            remember();
        if (!outcome.ok())
            throw Error(outcome);
        if (last->best().empty()) { // Then all have failed, since any other would have been revived.
            const Trial &first = last->trials.at(0);
            fail(first.outcome.ok() ? Status::Crashed : first.outcome.status, "no configuration works; {}: {}",
                 m_tuning.space.describe(first.values), first.outcome.message);
        }
    }

private:
    const Setup &setup() const { return m_request.project.setup; }
    const KernelInfo *kernel() const { return m_tuning.kernel ? &*m_tuning.kernel : nullptr; }

    void enqueue(Configuration values)
    {
        m_queue.push_back(&m_candidates.emplace_back(Candidate{{std::move(values)}}));
    }

    /// Has the guide choose the next few, once all earlier ones are timed. Returns whether there are any.
    bool askGuide()
    {
        if (!m_guide || !m_queue.empty() || isLate() || !m_revived.empty())
            return false;
        for (const Candidate &candidate : m_candidates) {
            if (const auto point = m_tuning.space.pointOf(candidate.trial.values))
                m_guide->tell(*point, candidate.trial.isTimed() ? candidate.trial.ratio.median : 0);
        }
        while (m_queue.size() < m_compilePool.size()
               && (m_budget.configurations == 0 || m_candidates.size() < m_budget.configurations)) {
            const std::optional<Point> point = m_guide->next();
            if (!point)
                break;
            enqueue(m_tuning.space.configurationAt(*point));
        }
        m_tuning.planned = std::max<std::uint64_t>(m_tuning.planned, m_candidates.size());
        return !m_queue.empty();
    }

    void prepareUntuned()
    {
        m_job.report(WorkProgress{i18n("running the untuned kernel")});
        m_untuned.timed = std::make_unique<TimedLaunch>(m_context.preparer, m_context.workers, m_request, m_job);
        TimedLaunch &timed = *m_untuned.timed;
        Outcome outcome = attempt([&] { timed.makePlan(); });
        throwIfStopped(m_job.stop);
        if (timed.build() && setup().script())
            m_tuning.kernel = timed.build()->program.subjectOf(setup());
        else if (const KernelInfo *found = timed.build() ? timed.build()->program.findOrFirst(setup().kernel) : nullptr)
            m_tuning.kernel = *found;
        if (m_tuning.space.axes.empty() && !timed.plan())
            throw Error(outcome);
        if (m_tuning.space.axes.empty())
            m_tuning.space = Space::automatic(*timed.plan(), setup(), m_request.device);
        checkNames();

        m_like = timed.plan();
        if (m_like) {
            m_compilePool.shrinkTo(room() / (4 * std::max<std::uint64_t>(bytesOf({&m_untuned}), 1)));
            m_untuned.trial.work = m_like->work;
            m_validator.takeExpectationsOf(*m_like);
        }
        if (m_validator.isReady()) { // Nothing waits for its output, so it can run beside the others.
            m_untuned.timed.reset();
            m_queue.push_back(&m_untuned);
            return;
        }
        RunResultPtr result;
        if (m_like)
            outcome = attempt([&] { result = timed.prepare(); });
        throwIfStopped(m_job.stop);
        if (result && result->verdict.ok()) {
            m_validator.trust(result);
            noteFirstRun(timed);
        } else {
            giveUp(m_untuned, result ? result->verdict : outcome);
        }
    }

    void noteFirstRun(const TimedLaunch &timed)
    {
        for (const Command &command : timed.firstRun())
            m_firstRunSeconds = std::max(m_firstRunSeconds, double(command.end) / 1e9);
    }

    void checkNames()
    {
        for (const Axis &axis : m_tuning.space.axes) {
            axis.checkOverridable(m_request.project, kernel());
            if (!axis.isUsedIn(m_request.project))
                m_tuning.notes.push_back(i18n("neither the source nor a value uses '{}'{}", axis.name,
                                              suggestion(axis.name, setup().defines.names())));
        }
    }

    /// Without expectations or an untuned kernel that works, configurations from all over the space stand in.
    void findReference()
    {
        std::vector<OutputValidator::ConfigurationRun> witnesses;
        const std::size_t stride = m_candidates.size() / mostCompared | 1; // Odd, so as to vary the last axis too.
        const auto needsMore = [&] {
            return !m_validator.isReady() && witnesses.size() < mostCompared
                   && (witnesses.empty() || !OutputValidator::speaksForItself(*witnesses.front().result));
        };
        for (std::size_t start = 0; start < stride; ++start) {
            for (std::size_t index = start; index < m_candidates.size() && needsMore(); index += stride) {
                if (const RunResultPtr result = runAlone(m_candidates[index]))
                    witnesses.push_back({m_tuning.space.describe(m_candidates[index].trial.values), result});
            }
        }
        if (!m_validator.isReady() && !witnesses.empty())
            m_validator.hear(witnesses, m_job.stop);
        throwIfDisputed();
    }

    /// Null if it fails, or misses an expectation.
    RunResultPtr runAlone(Candidate &candidate)
    {
        if (candidate.trial.standing == Standing::Failed && candidate.trial.outcome.status != Status::Mismatch)
            return nullptr;
        RunResultPtr result;
        const Outcome outcome =
            attempt([&] { result = launchFor(candidate, m_context.workers)->prepare(false, m_like.get()); });
        throwIfStopped(m_job.stop);
        if (result)
            m_validator.takeExpectationsOf(*result->plan);
        if (result && result->verdict.ok())
            return result;
        giveUp(candidate, result ? result->verdict : outcome);
        std::erase(m_queue, &candidate);
        showIfDue(i18n("compiling and checking"));
        return nullptr;
    }

    void throwIfDisputed() const
    {
        if (const Outcome dispute = m_validator.dispute(); !dispute.ok())
            throw Error(dispute);
    }

    void resume()
    {
        std::map<Configuration, Trial> known;
        for (Trial &trial : m_checkpoint.read())
            known[trial.values] = std::move(trial);
        for (const auto &[values, trial] : known) { // The guide has chosen some, which no seed gives again.
            const auto isSame = [&](const Candidate &candidate) { return candidate.trial.values == trial.values; };
            if (m_guide && m_candidates.size() < m_tuning.planned && std::ranges::none_of(m_candidates, isSame))
                enqueue(values);
        }
        std::deque<Candidate *> queue;
        for (Candidate *candidate : m_queue) {
            const auto found = known.find(candidate->trial.values);
            if (found == known.end()) {
                queue.push_back(candidate);
                continue;
            }
            candidate->trial = found->second;
            m_ranking.recall(*candidate);
            if (candidate->trial.standing == Standing::Contending) // It has to be on a worker again.
                queue.push_front(candidate);
        }
        m_queue = std::move(queue);
    }

    void search()
    {
        findReference();
        do {
            m_isInFinal = false;
            for (double seconds = firstWaveSeconds; hasMore() || askGuide(); seconds = laterWaveSeconds) {
                const std::vector<Candidate *> wave = compileWave(seconds);
                throwIfDisputed();
                const auto quiet = m_context.workers.quiet();
                m_ranking.screen(wave);
                remember();
            }
            const auto quiet = m_context.workers.quiet();
            m_isInFinal = true;
            m_ranking.decide(m_context.workers, &m_untuned);
        } while (revive());
    }

    /// What beat a loser may have failed since, or lie outside a resumed search. Queues the losers that may be best
    /// after all, each once, with the winners.
    bool revive()
    {
        std::deque<Candidate *> winners;
        std::deque<Candidate *> losers;
        for (Candidate &candidate : m_candidates) {
            if (candidate.trial.standing >= Standing::Tied)
                winners.push_back(&candidate);
            else if (candidate.trial.isTimed() && !m_revived.contains(&candidate))
                losers.push_back(&candidate);
        }
        std::erase_if(losers,
                      [&](const Candidate *loser) { return !winners.empty() && loser->trial.ratio.median >= 1; });
        if (losers.empty())
            return false;
        std::ranges::sort(losers, {}, [](const Candidate *loser) { return loser->trial.rank(); });
        losers.resize(std::min<std::size_t>(losers.size(), 4));
        m_revived.insert(losers.begin(), losers.end());
        m_queue = losers;
        m_queue.insert(m_queue.end(), winners.begin(), winners.end());
        if (m_untuned.trial.outcome.ok())
            m_queue.push_back(&m_untuned);
        for (Candidate *candidate : m_queue)
            candidate->trial.standing = Standing::Contending;
        return true;
    }

    bool isLate() const
    {
        return m_budget.seconds > 0 && m_watch.seconds() > m_budget.seconds && m_hasBegun && m_revived.empty();
    }

    bool hasMore() const
    {
        return !m_queue.empty() && (!isLate() || m_queue.front()->trial.isResumed || m_queue.front() == &m_untuned);
    }

    std::vector<Candidate *> compileWave(double seconds)
    {
        std::vector<Candidate *> wave;
        std::vector<Candidate *> doubted;
        const Stopwatch watch;
        const double limit = m_request.limits.run;
        const auto doubtsTimeouts = [&] {
            return m_compilePool.size() > 1 && limit < std::max(shortLimitSeconds, 4 * m_firstRunSeconds);
        };
        const auto isFull = [&] {
            return !wave.empty()
                   && (watch.seconds() > seconds || wave.size() >= largestWave || bytesOf(wave) > room() / 4);
        };
        const auto work = [&](WorkerPool &workers) {
            for (std::unique_lock lock(m_mutex); hasMore() && !isFull() && !m_job.stop.stop_requested();) {
                Candidate &candidate = *m_queue.front();
                m_queue.pop_front();
                m_hasBegun = m_hasBegun || &candidate != &m_untuned;
                lock.unlock();
                std::unique_ptr<TimedLaunch> timed;
                const Outcome outcome = attempt([&] { timed = verified(candidate, workers); });
                lock.lock();
                if (outcome.status == Status::Timeout && doubtsTimeouts())
                    doubted.push_back(&candidate);
                else
                    admit(candidate, std::move(timed), outcome, wave);
            }
        };
        m_compilePool.runAll(work, [&] { showIfDue(i18n("compiling and checking")); });
        for (Candidate *candidate : doubted) {
            std::unique_ptr<TimedLaunch> timed;
            const Outcome outcome = attempt([&] { timed = verified(*candidate, m_context.workers); });
            admit(*candidate, std::move(timed), outcome, wave);
        }
        throwIfStopped(m_job.stop);
        return wave;
    }

    std::unique_ptr<TimedLaunch> launchFor(const Candidate &candidate, WorkerPool &workers) const
    {
        LaunchRequest request = m_request;
        if (&candidate != &m_untuned)
            request.project.setup = m_tuning.space.applied(candidate.trial.values, setup(), kernel());
        return std::make_unique<TimedLaunch>(m_context.preparer, workers, std::move(request), m_job);
    }

    /// On any thread.
    std::unique_ptr<TimedLaunch> verified(const Candidate &candidate, WorkerPool &workers)
    {
        std::unique_ptr<TimedLaunch> timed = launchFor(candidate, workers);
        const std::string name =
            &candidate == &m_untuned ? i18n("the untuned kernel") : m_tuning.space.describe(candidate.trial.values);
        m_validator.check({name, timed->prepare(false, m_like.get())}, m_job.stop);
        return timed;
    }

    void admit(Candidate &candidate, std::unique_ptr<TimedLaunch> timed, const Outcome &outcome,
               std::vector<Candidate *> &wave)
    {
        if (outcome.ok()) {
            candidate.trial.work = timed->plan()->work;
            noteOtherWork(candidate.trial.work);
            noteFirstRun(*timed);
            candidate.timed = std::move(timed);
            if (&candidate != &m_untuned)
                wave.push_back(&candidate);
        } else if (!m_job.stop.stop_requested()) {
            giveUp(candidate, outcome);
        }
    }

    void noteOtherWork(const Workload &work)
    {
        const std::string note = i18n("the configurations do different amounts of work, so the fastest need not be the "
                                      "best; Scaling and bench --vary chart a problem's size");
        const auto differ = [](double a, double b) { return std::max(a, b) > 1.5 * std::min(a, b); };
        const Workload &usual = m_like ? m_like->work : work;
        // A configuration may well move fewer bytes for the same operations.
        if ((usual.flops > 0 ? differ(work.flops, usual.flops) : differ(work.bytes, usual.bytes))
            && std::ranges::count(m_tuning.notes, note) == 0)
            m_tuning.notes.push_back(note);
    }

    static void giveUp(Candidate &candidate, const Outcome &outcome)
    {
        candidate = {{candidate.trial.values,
                      {.status = outcome.status, .message = outcome.message, .kind = outcome.kind},
                      Standing::Failed}};
    }

    std::uint64_t room() const { return std::min(availableMemory(), m_request.device.globalMemory); }

    /// Of the buffers that they have, counting those that they share once.
    static std::uint64_t bytesOf(const std::vector<Candidate *> &candidates)
    {
        std::set<const Bytes *> seen;
        std::uint64_t bytes = 0;
        for (const Candidate *candidate : candidates) {
            for (const PlannedArgument &argument : candidate->timed->plan()->arguments) {
                if (argument.hasContents() && seen.insert(argument.data.bytes.get()).second)
                    bytes += argument.data.bytes->size();
            }
        }
        return bytes;
    }

    TuningPtr snapshot()
    {
        const std::scoped_lock lock(m_mutex);
        auto tuning = std::make_shared<Tuning>(m_tuning);
        std::ranges::copy(m_validator.doubts(), std::back_inserter(tuning->notes));
        for (const Candidate &candidate : m_candidates) {
            if (candidate.timed || candidate.trial.standing != Standing::Verified)
                tuning->trials.push_back(m_ranking.steadied(candidate.trial));
        }
        if (!m_validator.dispute().ok()) {
            for (Trial &trial : tuning->trials) {
                if (trial.outcome.ok() || trial.outcome.kind == FailureKind::DiffersFromReference)
                    trial = {trial.values,
                             {Status::BadInput,
                              i18n("its output cannot be checked, since there is no expectation or trusted reference")},
                             Standing::Failed};
            }
        }
        if (m_untuned.trial.standing != Standing::Verified)
            tuning->untuned = m_ranking.steadied(m_untuned.trial);
        return tuning;
    }

    void showIfDue(const char *activity)
    {
        if (!m_pacer.isDue())
            return;
        const TuningPtr tuning = snapshot();
        const double byTime = m_budget.seconds > 0 ? std::min(1.0, m_watch.seconds() / m_budget.seconds) : 0;
        const std::string what =
            m_isInFinal ? i18n("timing the finalists")
                        : i18n("{}, {} of {} configurations", activity, tuning->trials.size(), tuning->planned);
        m_pacer.show(tuning, {what, std::max(byTime, double(tuning->trials.size()) / double(tuning->planned))});
    }

    void remember()
    {
        const Outcome outcome = attempt([&] { m_checkpoint.write(snapshot()->trials); });
        if (!outcome.ok() && !std::exchange(m_hasToldOfJournal, true))
            m_tuning.notes.push_back(i18n("a stopped sweep cannot be resumed: ") + outcome.message);
    }

    const TuneScope &m_context;
    const TuneRequest &m_request;
    const JobContext &m_job;
    BenchOptions m_options;
    Budget m_budget;
    Tuning m_tuning; ///< Without the trials.
    SweepCheckpoint m_checkpoint;
    Stopwatch m_watch;
    Pacer m_pacer{m_job};
    CompilePool m_compilePool;

    PlanPtr m_like; ///< The untuned one.
    double m_firstRunSeconds = 0;
    OutputValidator m_validator{m_options.tolerance};
    std::optional<GuidedSearch> m_guide; ///< Unset if every configuration is to be tried.
    std::set<const Candidate *> m_revived;
    bool m_isInFinal = false;
    bool m_hasToldOfJournal = false;

    std::mutex m_mutex; ///< During a wave, for what follows.
    Candidate m_untuned;
    std::deque<Candidate> m_candidates;
    std::deque<Candidate *> m_queue;
    bool m_hasBegun = false;
    CandidateRanking m_ranking;
};

} // namespace

void execute(const TuneScope &context)
{
    Tuner(context).run();
}

} // namespace kernelpad
