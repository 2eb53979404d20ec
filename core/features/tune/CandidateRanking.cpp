#include "core/features/tune/CandidateRanking.h"

#include "core/base/Translation.h"
#include "core/engine/Pacing.h"

namespace kernelpad {
namespace {

using Standing = Trial::Standing;

/// After so many rounds, one loses that is this much slower than the leader both in most rounds and at its best.
/// A disturbance only ever adds time, so it can hardly make a good one look bad in both ways.
constexpr std::array dropRatios{4.0, 1.6, 1.3, 1.2, 1.12};

/// Until its samples add up to this many nanoseconds, one disturbance may cover them all, and more cost little.
constexpr double enoughTime = 25e6;

/// So many stay for the final unless they are hopeless, since it is cheap with few.
constexpr std::size_t fewestFinalists = 4;
constexpr std::size_t maxFinalists = 32;

void leave(CandidateRanking::Candidate &candidate, Standing standing, StopReason reason = StopReason::Decided)
{
    candidate.trial.standing = standing;
    candidate.trial.timing.stopReason = reason;
    candidate.timed.reset();
}

} // namespace

CandidateRanking::CandidateRanking(const BenchOptions &options, const JobContext &job, std::function<void()> afterRound)
    : m_options(options)
    , m_job(job)
    , m_afterRound(std::move(afterRound))
{}

void CandidateRanking::recall(Candidate &candidate)
{
    m_all.push_back(&candidate);
    if (candidate.trial.standing == Standing::Contending
        && (!m_leader || candidate.trial.ratio.median < m_leader->trial.ratio.median))
        m_leader = &candidate;
}

void CandidateRanking::forEach(Field &field, const std::function<void(TimedLaunch &)> &work)
{
    for (Candidate *candidate : shuffled(field)) {
        const Outcome outcome = attempt([&] { work(*candidate->timed); });
        throwIfStopped(m_job.stop);
        if (!outcome.ok()) {
            candidate->trial = {candidate->trial.values,
                                Error(outcome).within(i18n("after a good first run")).outcome(), Standing::Failed};
            candidate->timed.reset();
            m_times.erase(candidate);
            std::erase(field, candidate);
        }
    }
}

void CandidateRanking::takeRound(Field &field)
{
    forEach(field, &TimedLaunch::takeTurn);
    std::vector<TimedLaunch *> launches;
    std::ranges::transform(field, std::back_inserter(launches),
                           [](const Candidate *candidate) { return candidate->timed.get(); });
    TimedLaunch::shareClock(launches);
    for (Candidate *candidate : field) {
        m_times[candidate] = candidate->timed->times();
        candidate->trial.timing = candidate->timed->timing();
        candidate->trial.ownMedian = 0;
        candidate->trial.standing = Standing::Contending;
    }
}

Interval CandidateRanking::ratioOf(const Candidate *candidate, const Candidate *other)
{
    return ratioInterval(m_times.at(candidate), m_times.at(other));
}

CandidateRanking::Candidate *CandidateRanking::leaderOf(const Field &field)
{
    Candidate *leader = field.front();
    for (Candidate *candidate : field)
        leader = ratioOf(candidate, leader).median < 1 ? candidate : leader;
    return leader;
}

void CandidateRanking::rank(const Field &field, Candidate *leader)
{
    // Those that sat out are tied to the new leader through the old one.
    const bool isLinked = m_leader && m_times.contains(m_leader) && m_leader->trial.ratio.median > 0;
    const double factor = isLinked ? ratioOf(m_leader, leader).median / m_leader->trial.ratio.median : 0;
    for (Candidate *candidate : field) {
        if (std::ranges::count(m_all, candidate) == 0)
            m_all.push_back(candidate);
    }
    for (Candidate *candidate : m_all) {
        Trial &trial = candidate->trial;
        if (m_times.contains(candidate))
            trial.ratio = {ratioOf(candidate, leader).median};
        else if (trial.isTimed())
            trial.ratio = {isLinked ? trial.ratio.median * factor
                                    : trial.timing.time.median / leader->trial.timing.time.median};
    }
    m_leader = leader;
}

CandidateRanking::Field CandidateRanking::contending() const
{
    Field field;
    std::ranges::copy_if(m_all, std::back_inserter(field), [](const Candidate *candidate) {
        return candidate->timed && !candidate->trial.values.empty();
    });
    std::ranges::stable_sort(field, {}, [](const Candidate *candidate) { return candidate->trial.ratio.median; });
    return field;
}

Trial CandidateRanking::steadied(Trial trial) const
{
    Interval &time = trial.timing.time;
    trial.ownMedian = trial.ownMedian > 0 ? trial.ownMedian : time.median;
    if (m_leader && m_leader->trial.isTimed() && trial.ratio.median > 0 && time.median > 0) {
        const double factor = m_leader->trial.timing.time.median * trial.ratio.median / time.median;
        time = {time.median * factor, time.low * factor, time.high * factor, time.confidence};
    }
    return trial;
}

void CandidateRanking::screen(std::vector<Candidate *> newcomers)
{
    if (!newcomers.empty() && m_leader && m_leader->timed && std::ranges::count(newcomers, m_leader) == 0)
        newcomers.push_back(m_leader);
    m_times.clear();
    Field field = newcomers;
    forEach(field, &TimedLaunch::forgetSamples);
    for (std::size_t round = 1; round <= fewestSamples; ++round) {
        takeRound(field);
        if (field.empty())
            return;
        Candidate *leader = leaderOf(field);
        rank(newcomers, leader);
        std::ranges::sort(field, {}, [](const Candidate *candidate) { return candidate->trial.ratio.median; });
        const auto hasEnough = [&](const Candidate *candidate) {
            return double(round) * candidate->trial.timing.time.median >= enoughTime;
        };
        for (std::size_t place = field.size(); place-- > 1;) {
            Candidate *candidate = field[place];
            const double lead =
                std::min(candidate->trial.ratio.median,
                         std::ranges::min(m_times[candidate]) / std::max(std::ranges::min(m_times[leader]), 1.0));
            const bool isHopeless = lead > dropRatios[0] && (round >= 3 || hasEnough(candidate));
            const bool loses = lead > dropRatios.at(std::min(round, dropRatios.size()) - 1)
                               && (hasEnough(candidate) || paceOf(ratioOf(candidate, leader)) == Pace::Slower);
            if (candidate != leader && (isHopeless || (loses && place >= fewestFinalists))) {
                leave(*candidate, Standing::Dropped);
                std::erase(field, candidate);
            }
        }
        m_afterRound();
        if (field.size() == 1 || (round >= dropRatios.size() && std::ranges::all_of(field, hasEnough)))
            break;
    }
    for (Field left = contending(); left.size() > maxFinalists; left.pop_back())
        leave(*left.back(), Standing::Dropped);
}

void CandidateRanking::decide(WorkerPool &workers, Candidate *untuned)
{
    Field field = contending();
    if (untuned && untuned->timed && !field.empty())
        field.push_back(untuned);
    forEach(field, [&](TimedLaunch &timed) { timed.moveTo(workers); });
    forEach(field, &TimedLaunch::forgetSamples);
    m_times.clear();
    const Field finalists = field;

    Candidate *leader = nullptr;
    const auto isFirst = [&](const Candidate *candidate) {
        return candidate == leader || (candidate == untuned && paceOf(ratioOf(candidate, leader)) == Pace::Faster);
    };
    StopReason reason = StopReason::Sampling;
    const Stopwatch watch;
    // Every look is a chance of a false verdict, so there are few.
    for (std::size_t round = 1, nextLook = fewestSamples; reason == StopReason::Sampling; ++round) {
        takeRound(field);
        m_afterRound();
        Field candidates = field;
        std::erase(candidates, untuned);
        if (candidates.empty())
            return;
        const bool isLate = round >= fewestSamples && watch.seconds() >= m_options.seconds;
        if (round < nextLook && !isLate)
            continue;
        nextLook *= 2;
        leader = leaderOf(candidates);
        rank(finalists, leader);
        std::erase_if(field, [&](Candidate *candidate) {
            const bool loses = paceOf(ratioOf(candidate, leader)) == Pace::Slower;
            if (loses)
                leave(*candidate, Standing::Slower);
            return loses;
        });
        const bool isTight = std::ranges::all_of(field, [&](const Candidate *candidate) {
            return ratioOf(candidate, leader).isWithin(m_options.precision / 2);
        });
        const bool isDecided = std::ranges::all_of(field, isFirst);
        reason = isDecided ? StopReason::Decided : isTight ? StopReason::Tight : isLate ? StopReason::TimeUp : reason;
    }
    for (Candidate *candidate : finalists) {
        if (m_times.contains(candidate))
            candidate->trial.ratio = ratioOf(candidate, leader);
    }
    for (Candidate *candidate : field)
        leave(*candidate, isFirst(candidate) ? Standing::Best : Standing::Tied, reason);
}

} // namespace kernelpad
