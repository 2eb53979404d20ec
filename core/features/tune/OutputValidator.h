#pragma once

#include "core/engine/Results.h"

#include <mutex>
#include <set>

namespace kernelpad {

/// Decides whether a configuration's outputs are right: each by its expectation, or else by a reference run.
class OutputValidator
{
public:
    struct ConfigurationRun
    {
        std::string name; ///< The name of the run's configuration.
        RunResultPtr result;
    };

    explicit OutputValidator(const Tolerance &tolerance)
        : m_tolerance(tolerance)
    {}

    /// Whether there is an expectation or a reference for every buffer that the kernel may write.
    bool isReady() const { return m_expectsAll || m_reference; }

    void takeExpectationsOf(const Plan &plan);

    /// Takes the untuned project's run, which has met its expectations, as the reference.
    void trust(const RunResultPtr &untuned);

    /// Whether a run's expectations cover all that it has changed, so that it needs no other run to confirm it.
    static bool speaksForItself(const RunResult &result);

    /// Chooses a reference when there is no untuned run: the output that most runs agree on. The other runs may differ
    /// only by leaving cells out, since nothing tells which of two values is right. Any other difference raises a
    /// dispute.
    void hear(const std::vector<ConfigurationRun> &witnesses, const std::stop_token &stop);

    /// Throws unless the output is right. Any thread may call this and the next two functions.
    void check(const ConfigurationRun &witness, const std::stop_token &stop);

    /// The reason why no configuration can be called right. It is ok as long as some can.
    Outcome dispute() const;

    /// The ways in which a wrong configuration may pass.
    std::set<std::string> doubts() const;

private:
    /// Compares the outputs that have no expectation. Returns a mismatch if they differ, and bad input if they cannot
    /// be compared.
    Outcome compareWithReference(const RunResult &result, bool &onlyLeavesOut, const std::stop_token &stop);
    void takeReference(const RunResultPtr &result, std::string name);
    void addDoubt(std::string doubt);
    void raiseDispute(Status status, const std::string &cause);

    Tolerance m_tolerance;
    bool m_expectsAll = false;
    bool m_isTrusted = false;
    RunResultPtr m_reference;
    std::string m_referenceName;

    mutable std::mutex m_mutex; ///< Guards the members below.
    std::set<std::string> m_doubts;
    Outcome m_dispute;
};

} // namespace kernelpad
