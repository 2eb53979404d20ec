#include "core/engine/Race.h"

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

void leave(Race::Entrant &entrant, Standing standing, StopReason reason = StopReason::Decided)
{
    entrant.trial.standing = standing;
    entrant.trial.timing.stopReason = reason;
    entrant.contender.reset();
}

} // namespace

Race::Race(const BenchOptions &options, const JobContext &job, std::function<void()> afterRound)
    : m_options(options)
    , m_job(job)
    , m_afterRound(std::move(afterRound))
{}

void Race::recall(Entrant &entrant)
{
    m_all.push_back(&entrant);
    if (entrant.trial.standing == Standing::Contending
        && (!m_leader || entrant.trial.ratio.median < m_leader->trial.ratio.median))
        m_leader = &entrant;
}

void Race::forEach(Field &field, const std::function<void(Contender &)> &work)
{
    for (Entrant *entrant : shuffled(field)) {
        const Outcome outcome = attempt([&] { work(*entrant->contender); });
        throwIfStopped(m_job.stop);
        if (!outcome.ok()) {
            entrant->trial = {entrant->trial.values, Error(outcome).within("after a good first run").outcome(),
                              Standing::Failed};
            entrant->contender.reset();
            m_times.erase(entrant);
            std::erase(field, entrant);
        }
    }
}

void Race::takeRound(Field &field)
{
    forEach(field, &Contender::takeTurn);
    std::vector<Contender *> contenders;
    std::ranges::transform(field, std::back_inserter(contenders),
                           [](const Entrant *entrant) { return entrant->contender.get(); });
    Contender::shareClock(contenders);
    for (Entrant *entrant : field) {
        m_times[entrant] = entrant->contender->times();
        entrant->trial.timing = entrant->contender->timing();
        entrant->trial.ownMedian = 0;
        entrant->trial.standing = Standing::Contending;
    }
}

Interval Race::ratioOf(const Entrant *entrant, const Entrant *other)
{
    return ratioInterval(m_times.at(entrant), m_times.at(other));
}

Race::Entrant *Race::leaderOf(const Field &field)
{
    Entrant *leader = field.front();
    for (Entrant *entrant : field)
        leader = ratioOf(entrant, leader).median < 1 ? entrant : leader;
    return leader;
}

void Race::rank(const Field &field, Entrant *leader)
{
    // Those that sat out are tied to the new leader through the old one.
    const bool isLinked = m_leader && m_times.contains(m_leader) && m_leader->trial.ratio.median > 0;
    const double factor = isLinked ? ratioOf(m_leader, leader).median / m_leader->trial.ratio.median : 0;
    for (Entrant *entrant : field) {
        if (std::ranges::count(m_all, entrant) == 0)
            m_all.push_back(entrant);
    }
    for (Entrant *entrant : m_all) {
        Trial &trial = entrant->trial;
        if (m_times.contains(entrant))
            trial.ratio = {ratioOf(entrant, leader).median};
        else if (trial.isTimed())
            trial.ratio = {isLinked ? trial.ratio.median * factor
                                    : trial.timing.time.median / leader->trial.timing.time.median};
    }
    m_leader = leader;
}

Race::Field Race::contending() const
{
    Field field;
    std::ranges::copy_if(m_all, std::back_inserter(field),
                         [](const Entrant *entrant) { return entrant->contender && !entrant->trial.values.empty(); });
    std::ranges::stable_sort(field, {}, [](const Entrant *entrant) { return entrant->trial.ratio.median; });
    return field;
}

Trial Race::steadied(Trial trial) const
{
    Interval &time = trial.timing.time;
    trial.ownMedian = trial.ownMedian > 0 ? trial.ownMedian : time.median;
    if (m_leader && m_leader->trial.isTimed() && trial.ratio.median > 0 && time.median > 0) {
        const double factor = m_leader->trial.timing.time.median * trial.ratio.median / time.median;
        time = {time.median * factor, time.low * factor, time.high * factor, time.confidence};
    }
    return trial;
}

void Race::screen(std::vector<Entrant *> newcomers)
{
    if (!newcomers.empty() && m_leader && m_leader->contender && std::ranges::count(newcomers, m_leader) == 0)
        newcomers.push_back(m_leader);
    m_times.clear();
    Field field = newcomers;
    forEach(field, &Contender::forgetSamples);
    for (std::size_t round = 1; round <= fewestSamples; ++round) {
        takeRound(field);
        if (field.empty())
            return;
        Entrant *leader = leaderOf(field);
        rank(newcomers, leader);
        std::ranges::sort(field, {}, [](const Entrant *entrant) { return entrant->trial.ratio.median; });
        const auto hasEnough = [&](const Entrant *entrant) {
            return double(round) * entrant->trial.timing.time.median >= enoughTime;
        };
        for (std::size_t place = field.size(); place-- > 1;) {
            Entrant *entrant = field[place];
            const double lead =
                std::min(entrant->trial.ratio.median,
                         std::ranges::min(m_times[entrant]) / std::max(std::ranges::min(m_times[leader]), 1.0));
            const bool isHopeless = lead > dropRatios[0] && (round >= 3 || hasEnough(entrant));
            const bool loses = lead > dropRatios.at(std::min(round, dropRatios.size()) - 1)
                               && (hasEnough(entrant) || paceOf(ratioOf(entrant, leader)) == Pace::Slower);
            if (entrant != leader && (isHopeless || (loses && place >= fewestFinalists))) {
                leave(*entrant, Standing::Dropped);
                std::erase(field, entrant);
            }
        }
        m_afterRound();
        if (field.size() == 1 || (round >= dropRatios.size() && std::ranges::all_of(field, hasEnough)))
            break;
    }
    for (Field left = contending(); left.size() > maxFinalists; left.pop_back())
        leave(*left.back(), Standing::Dropped);
}

void Race::decide(WorkerPool &workers, Entrant *untuned)
{
    Field field = contending();
    if (untuned && untuned->contender && !field.empty())
        field.push_back(untuned);
    forEach(field, [&](Contender &contender) { contender.moveTo(workers); });
    forEach(field, &Contender::forgetSamples);
    m_times.clear();
    const Field finalists = field;

    Entrant *leader = nullptr;
    const auto isFirst = [&](const Entrant *entrant) {
        return entrant == leader || (entrant == untuned && paceOf(ratioOf(entrant, leader)) == Pace::Faster);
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
        std::erase_if(field, [&](Entrant *entrant) {
            const bool loses = paceOf(ratioOf(entrant, leader)) == Pace::Slower;
            if (loses)
                leave(*entrant, Standing::Slower);
            return loses;
        });
        const bool isTight = std::ranges::all_of(
            field, [&](const Entrant *entrant) { return ratioOf(entrant, leader).isWithin(m_options.precision / 2); });
        const bool isDecided = std::ranges::all_of(field, isFirst);
        reason = isDecided ? StopReason::Decided : isTight ? StopReason::Tight : isLate ? StopReason::TimeUp : reason;
    }
    for (Entrant *entrant : finalists) {
        if (m_times.contains(entrant))
            entrant->trial.ratio = ratioOf(entrant, leader);
    }
    for (Entrant *entrant : field)
        leave(*entrant, isFirst(entrant) ? Standing::Best : Standing::Tied, reason);
}

} // namespace kernelpad
