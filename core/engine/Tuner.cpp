#include "core/engine/Crew.h"
#include "core/engine/Pacing.h"
#include "core/engine/Race.h"
#include "core/engine/Referee.h"
#include "core/study/Journal.h"
#include "core/study/SpaceSearch.h"

namespace kernelpad {
namespace {

using Entrant = Race::Entrant;
using Standing = Trial::Standing;

/// A wave of compiling ends with workers waiting for the last one, so waves are long. The first shows times soon.
constexpr double firstWaveSeconds = 2;
constexpr double laterWaveSeconds = 10;
constexpr std::size_t largestWave = 64;

/// Under a shorter time limit, the other workers alone may be why a run does not finish.
constexpr double shortLimitSeconds = 10;

/// So many configurations are compared with each other when the untuned kernel does not work.
constexpr std::size_t mostWitnesses = 7;

/// Compiles and verifies in parallel, then times with nothing else running, wave after wave.
class Tuner
{
public:
    explicit Tuner(const StudyContext &context)
        : m_context(context)
        , m_request(context.request)
        , m_job(context.job)
        , m_options(BenchOptions::parse(setup().bench))
        , m_budget(Budget::parse(setup().tune.budget))
        , m_tuning{Space::of(setup())}
        , m_journal(m_request.project, m_request.device, format("{} {}", m_request.limits.build, m_request.limits.run))
        , m_crew(context, m_tuning.space.axes.empty() ? UINT64_MAX : m_tuning.space.combinations())
        , m_race(m_options, m_job, [this] { showIfDue("timing"); })
    {}

    void run()
    {
        prepareUntuned();
        SpaceChoice choice = searchSpace(m_tuning.space, setup(), kernel(), m_request.limits.build, m_job.stop);
        std::ranges::move(choice.notes, std::back_inserter(m_tuning.notes));
        for (Configuration &values : choice.configurations)
            m_queue.push_back(&m_entrants.emplace_back(Entrant{{std::move(values)}}));
        m_tuning.planned = m_entrants.size();
        if (!m_request.isFresh)
            resume();

        const Outcome outcome = attempt([&] { search(); });
        m_tuning.isFinished = outcome.ok();
        const TuningPtr last = snapshot();
        m_job.report(Measurement(last));
        if (outcome.ok() || !m_referee.dispute().ok())
            m_journal.forget();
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

    void prepareUntuned()
    {
        m_job.report(WorkProgress{"running the untuned kernel"});
        m_untuned.contender = std::make_unique<Contender>(m_context.stages, m_context.workers, m_request, m_job);
        Contender &contender = *m_untuned.contender;
        Outcome outcome = attempt([&] { contender.makePlan(); });
        throwIfStopped(m_job.stop);
        if (contender.build() && setup().hasScript())
            m_tuning.kernel = contender.build()->program.subjectOf(setup());
        else if (const KernelInfo *found =
                     contender.build() ? contender.build()->program.findOrFirst(setup().kernel) : nullptr)
            m_tuning.kernel = *found;
        if (m_tuning.space.axes.empty() && !contender.plan())
            throw Error(outcome);
        if (m_tuning.space.axes.empty())
            m_tuning.space = Space::automatic(*contender.plan(), setup(), m_request.device);
        checkNames();

        m_like = contender.plan();
        if (m_like) {
            m_crew.shrinkTo(room() / (4 * std::max<std::uint64_t>(bytesOf({&m_untuned}), 1)));
            m_untuned.trial.work = m_like->work;
            m_referee.takeExpectationsOf(*m_like);
        }
        if (m_referee.isReady()) { // Nothing waits for its output, so it can run beside the others.
            m_untuned.contender.reset();
            m_queue.push_back(&m_untuned);
            return;
        }
        RunResultPtr result;
        if (m_like)
            outcome = attempt([&] { result = contender.prepare(); });
        throwIfStopped(m_job.stop);
        if (result && result->verdict.ok()) {
            m_referee.trust(result);
            noteFirstRun(contender);
        } else {
            giveUp(m_untuned, result ? result->verdict : outcome);
        }
    }

    void noteFirstRun(const Contender &contender)
    {
        for (const Command &command : contender.firstRun())
            m_firstRunSeconds = std::max(m_firstRunSeconds, double(command.end) / 1e9);
    }

    void checkNames()
    {
        for (const Axis &axis : m_tuning.space.axes) {
            axis.checkOverridable(m_request.project, kernel());
            if (!axis.isUsedIn(m_request.project))
                m_tuning.notes.push_back(format("neither the source nor a value uses '{}'{}", axis.name,
                                                suggestion(axis.name, setup().defines.names())));
        }
    }

    /// Without expectations or an untuned kernel that works, configurations from all over the space stand in.
    void findReference()
    {
        std::vector<Referee::Witness> witnesses;
        const std::size_t stride = m_entrants.size() / mostWitnesses | 1; // Odd, so as to vary the last axis too.
        const auto needsMore = [&] {
            return !m_referee.isReady() && witnesses.size() < mostWitnesses
                   && (witnesses.empty() || !Referee::speaksForItself(*witnesses.front().result));
        };
        for (std::size_t start = 0; start < stride; ++start) {
            for (std::size_t index = start; index < m_entrants.size() && needsMore(); index += stride) {
                if (const RunResultPtr result = runAlone(m_entrants[index]))
                    witnesses.push_back({m_tuning.space.describe(m_entrants[index].trial.values), result});
            }
        }
        if (!m_referee.isReady() && !witnesses.empty())
            m_referee.hear(witnesses, m_job.stop);
        throwIfDisputed();
    }

    /// Null if it fails, or misses an expectation.
    RunResultPtr runAlone(Entrant &entrant)
    {
        if (entrant.trial.standing == Standing::Failed && entrant.trial.outcome.status != Status::Mismatch)
            return nullptr;
        RunResultPtr result;
        const Outcome outcome =
            attempt([&] { result = contenderFor(entrant, m_context.workers)->prepare(false, m_like.get()); });
        throwIfStopped(m_job.stop);
        if (result)
            m_referee.takeExpectationsOf(*result->plan);
        if (result && result->verdict.ok())
            return result;
        giveUp(entrant, result ? result->verdict : outcome);
        std::erase(m_queue, &entrant);
        showIfDue("compiling and checking");
        return nullptr;
    }

    void throwIfDisputed() const
    {
        if (const Outcome dispute = m_referee.dispute(); !dispute.ok())
            throw Error(dispute);
    }

    void resume()
    {
        std::map<Configuration, Trial> known;
        for (Trial &trial : m_journal.read())
            known[trial.values] = std::move(trial);
        std::deque<Entrant *> queue;
        for (Entrant *entrant : m_queue) {
            const auto found = known.find(entrant->trial.values);
            if (found == known.end()) {
                queue.push_back(entrant);
                continue;
            }
            entrant->trial = found->second;
            m_race.recall(*entrant);
            if (entrant->trial.standing == Standing::Contending) // It has to be on a worker again.
                queue.push_front(entrant);
        }
        m_queue = std::move(queue);
    }

    void search()
    {
        findReference();
        do {
            m_isInFinal = false;
            for (double seconds = firstWaveSeconds; hasMore(); seconds = laterWaveSeconds) {
                const std::vector<Entrant *> wave = compileWave(seconds);
                throwIfDisputed();
                const auto quiet = m_context.workers.quiet();
                m_race.screen(wave);
                remember();
            }
            const auto quiet = m_context.workers.quiet();
            m_isInFinal = true;
            m_race.decide(m_context.workers, &m_untuned);
        } while (revive());
    }

    /// What beat a loser may have failed since, or lie outside a resumed search. Queues the losers that may be best
    /// after all, each once, with the winners.
    bool revive()
    {
        std::deque<Entrant *> winners;
        std::deque<Entrant *> losers;
        for (Entrant &entrant : m_entrants) {
            if (entrant.trial.standing >= Standing::Tied)
                winners.push_back(&entrant);
            else if (entrant.trial.isTimed() && !m_revived.contains(&entrant))
                losers.push_back(&entrant);
        }
        std::erase_if(losers, [&](const Entrant *loser) { return !winners.empty() && loser->trial.ratio.median >= 1; });
        if (losers.empty())
            return false;
        std::ranges::sort(losers, {}, [](const Entrant *loser) { return loser->trial.rank(); });
        losers.resize(std::min<std::size_t>(losers.size(), 4));
        m_revived.insert(losers.begin(), losers.end());
        m_queue = losers;
        m_queue.insert(m_queue.end(), winners.begin(), winners.end());
        if (m_untuned.trial.outcome.ok())
            m_queue.push_back(&m_untuned);
        for (Entrant *entrant : m_queue)
            entrant->trial.standing = Standing::Contending;
        return true;
    }

    bool hasMore() const
    {
        const bool isLate =
            m_budget.seconds > 0 && m_watch.seconds() > m_budget.seconds && m_hasBegun && m_revived.empty();
        return !m_queue.empty() && (!isLate || m_queue.front()->trial.isResumed || m_queue.front() == &m_untuned);
    }

    std::vector<Entrant *> compileWave(double seconds)
    {
        std::vector<Entrant *> wave;
        std::vector<Entrant *> doubted;
        const Stopwatch watch;
        const double limit = m_request.limits.run;
        const auto doubtsTimeouts = [&] {
            return m_crew.size() > 1 && limit < std::max(shortLimitSeconds, 4 * m_firstRunSeconds);
        };
        const auto isFull = [&] {
            return !wave.empty()
                   && (watch.seconds() > seconds || wave.size() >= largestWave || bytesOf(wave) > room() / 4);
        };
        const auto work = [&](WorkerPool &workers) {
            for (std::unique_lock lock(m_mutex); hasMore() && !isFull() && !m_job.stop.stop_requested();) {
                Entrant &entrant = *m_queue.front();
                m_queue.pop_front();
                m_hasBegun = m_hasBegun || &entrant != &m_untuned;
                lock.unlock();
                std::unique_ptr<Contender> contender;
                const Outcome outcome = attempt([&] { contender = verified(entrant, workers); });
                lock.lock();
                if (outcome.status == Status::Timeout && doubtsTimeouts())
                    doubted.push_back(&entrant);
                else
                    admit(entrant, std::move(contender), outcome, wave);
            }
        };
        m_crew.runAll(work, [&] { showIfDue("compiling and checking"); });
        for (Entrant *entrant : doubted) {
            std::unique_ptr<Contender> contender;
            const Outcome outcome = attempt([&] { contender = verified(*entrant, m_context.workers); });
            admit(*entrant, std::move(contender), outcome, wave);
        }
        throwIfStopped(m_job.stop);
        return wave;
    }

    std::unique_ptr<Contender> contenderFor(const Entrant &entrant, WorkerPool &workers) const
    {
        JobRequest request = m_request;
        if (&entrant != &m_untuned)
            request.project.setup = m_tuning.space.applied(entrant.trial.values, setup(), kernel());
        return std::make_unique<Contender>(m_context.stages, workers, std::move(request), m_job);
    }

    /// On any thread.
    std::unique_ptr<Contender> verified(const Entrant &entrant, WorkerPool &workers)
    {
        std::unique_ptr<Contender> contender = contenderFor(entrant, workers);
        const std::string name =
            &entrant == &m_untuned ? "the untuned kernel" : m_tuning.space.describe(entrant.trial.values);
        m_referee.check({name, contender->prepare(false, m_like.get())}, m_job.stop);
        return contender;
    }

    void admit(Entrant &entrant, std::unique_ptr<Contender> contender, const Outcome &outcome,
               std::vector<Entrant *> &wave)
    {
        if (outcome.ok()) {
            entrant.trial.work = contender->plan()->work;
            noteOtherWork(entrant.trial.work);
            noteFirstRun(*contender);
            entrant.contender = std::move(contender);
            if (&entrant != &m_untuned)
                wave.push_back(&entrant);
        } else if (!m_job.stop.stop_requested()) {
            giveUp(entrant, outcome);
        }
    }

    void noteOtherWork(const Workload &work)
    {
        const std::string note = "the configurations do different amounts of work, so the fastest need not be the "
                                 "best; Scaling and bench --vary chart a problem's size";
        const auto differ = [](double a, double b) { return std::max(a, b) > 1.5 * std::min(a, b); };
        const Workload &usual = m_like ? m_like->work : work;
        // A configuration may well move fewer bytes for the same operations.
        if ((usual.flops > 0 ? differ(work.flops, usual.flops) : differ(work.bytes, usual.bytes))
            && std::ranges::count(m_tuning.notes, note) == 0)
            m_tuning.notes.push_back(note);
    }

    static void giveUp(Entrant &entrant, const Outcome &outcome)
    {
        entrant = {{entrant.trial.values, {outcome.status, outcome.message}, Standing::Failed}};
    }

    std::uint64_t room() const { return std::min(availableMemory(), m_request.device.globalMemory); }

    /// Of the buffers that they have, counting those that they share once.
    static std::uint64_t bytesOf(const std::vector<Entrant *> &entrants)
    {
        std::set<const Bytes *> seen;
        std::uint64_t bytes = 0;
        for (const Entrant *entrant : entrants) {
            for (const PlannedArgument &argument : entrant->contender->plan()->arguments) {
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
        std::ranges::copy(m_referee.doubts(), std::back_inserter(tuning->notes));
        for (const Entrant &entrant : m_entrants) {
            if (entrant.contender || entrant.trial.standing != Standing::Verified)
                tuning->trials.push_back(m_race.steadied(entrant.trial));
        }
        if (!m_referee.dispute().ok()) {
            for (Trial &trial : tuning->trials) {
                if (trial.outcome.ok() || trial.outcome.message.starts_with("against "))
                    trial = {trial.values,
                             {Status::BadInput, "nothing tells whether its output is right"},
                             Standing::Failed};
            }
        }
        if (m_untuned.trial.standing != Standing::Verified)
            tuning->untuned = m_race.steadied(m_untuned.trial);
        return tuning;
    }

    void showIfDue(const char *activity)
    {
        if (!m_pacer.isDue())
            return;
        const TuningPtr tuning = snapshot();
        const double byTime = m_budget.seconds > 0 ? std::min(1.0, m_watch.seconds() / m_budget.seconds) : 0;
        const std::string what =
            m_isInFinal ? "timing the finalists"
                        : format("{}, {} of {} configurations", activity, tuning->trials.size(), tuning->planned);
        m_pacer.show(tuning, {what, std::max(byTime, double(tuning->trials.size()) / double(tuning->planned))});
    }

    void remember()
    {
        const Outcome outcome = attempt([&] { m_journal.write(snapshot()->trials); });
        if (!outcome.ok() && !std::exchange(m_hasToldOfJournal, true))
            m_tuning.notes.push_back("a stopped sweep cannot be resumed: " + outcome.message);
    }

    const StudyContext &m_context;
    const JobRequest &m_request;
    const JobContext &m_job;
    BenchOptions m_options;
    Budget m_budget;
    Tuning m_tuning; ///< Without the trials.
    Journal m_journal;
    Stopwatch m_watch;
    Pacer m_pacer{m_job};
    Crew m_crew;

    PlanPtr m_like; ///< The untuned one.
    double m_firstRunSeconds = 0;
    Referee m_referee{m_options.tolerance};
    std::set<const Entrant *> m_revived;
    bool m_isInFinal = false;
    bool m_hasToldOfJournal = false;

    std::mutex m_mutex; ///< During a wave, for what follows.
    Entrant m_untuned;
    std::deque<Entrant> m_entrants;
    std::deque<Entrant *> m_queue;
    bool m_hasBegun = false;
    Race m_race;
};

} // namespace

void tune(const StudyContext &context)
{
    Tuner(context).run();
}

} // namespace kernelpad
