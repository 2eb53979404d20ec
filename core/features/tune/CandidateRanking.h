#pragma once

#include "core/features/measure/TimedLaunch.h"
#include "core/features/tune/Tuning.h"

namespace kernelpad {

/// Ranks the configurations of a sweep by samples that alternate between them. Only such samples are ever compared,
/// since a machine's speed drifts.
class CandidateRanking
{
public:
    struct Candidate
    {
        Trial trial;
        std::unique_ptr<TimedLaunch> timed; ///< While it is in the race.
    };

    /// `afterRound` is called between rounds, when the trials are up to date.
    CandidateRanking(const BenchOptions &options, const JobContext &job, std::function<void()> afterRound);

    /// Takes one whose ratio is from an earlier race. The candidates outlive the race, and do not move.
    void recall(Candidate &candidate);

    /// Times the newcomers beside the leader, and drops those that clearly lose.
    void screen(std::vector<Candidate *> newcomers);

    /// Times those that are left on one worker, until each is slower than another or ties with the best. `untuned`
    /// runs with them and cannot win; it may be null.
    void decide(WorkerPool &workers, Candidate *untuned);

    /// With its times as they would have been beside the leader's latest, by their ratio. Its own samples may be from
    /// a faster or a slower spell of the machine.
    Trial steadied(Trial trial) const;

private:
    using Field = std::vector<Candidate *>;

    /// One for which `work` fails leaves the field.
    void forEach(Field &field, const std::function<void(TimedLaunch &)> &work);
    void takeRound(Field &field);
    Interval ratioOf(const Candidate *candidate, const Candidate *other);
    Candidate *leaderOf(const Field &field);

    /// Gives every candidate so far its ratio to a new leader, which `field` has raced with.
    void rank(const Field &field, Candidate *leader);
    /// Without the untuned one.
    Field contending() const;

    const BenchOptions &m_options;
    const JobContext &m_job;
    std::function<void()> m_afterRound;
    Field m_all;
    Candidate *m_leader = nullptr;
    std::map<const Candidate *, std::vector<double>> m_times; ///< By round, of the latest field.
};

} // namespace kernelpad
