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
        std::unique_ptr<TimedLaunch> timed; ///< Set while the candidate is still being timed.
    };

    /// `afterRound` is called between rounds, when the trials are up to date.
    CandidateRanking(const BenchOptions &options, const JobContext &job, std::function<void()> afterRound);

    /// Adds a candidate whose ratio an earlier sweep measured. Candidates must outlive this object, and must not move.
    void recall(Candidate &candidate);

    /// Times new candidates in turns with the fastest one so far, and drops the clearly slower ones.
    void screen(std::vector<Candidate *> newcomers);

    /// Times the remaining candidates on one worker, until each is slower than another or ties with the best. `untuned`
    /// runs with them and cannot win; it may be null.
    void decide(WorkerPool &workers, Candidate *untuned);

    /// Returns the trial with its times scaled, so that its median is the fastest candidate's latest time multiplied by
    /// the trial's ratio. The trial's own samples may have been taken while the machine was faster or slower.
    Trial steadied(Trial trial) const;

private:
    using Field = std::vector<Candidate *>;

    /// A candidate for which `work` fails is removed from `field`.
    void forEach(Field &field, const std::function<void(TimedLaunch &)> &work);
    void takeRound(Field &field);
    Interval ratioOf(const Candidate *candidate, const Candidate *other);
    Candidate *leaderOf(const Field &field);

    /// Gives every candidate so far its ratio to a new leader, which was timed in turns with `field`.
    void rank(const Field &field, Candidate *leader);
    /// The candidates that can still win, which excludes the untuned configuration.
    Field contending() const;

    const BenchOptions &m_options;
    const JobContext &m_job;
    std::function<void()> m_afterRound;
    Field m_all;
    Candidate *m_leader = nullptr;
    /// Each round's time, for the candidates that were timed last.
    std::map<const Candidate *, std::vector<double>> m_times;
};

} // namespace kernelpad
