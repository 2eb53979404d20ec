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
        std::string name; ///< Of its configuration.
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

    /// Without an untuned run, the reference is the output that most runs agree on. The others may differ only by
    /// leaving cells out, since nothing tells which of two values is right. Otherwise there is a dispute.
    void hear(const std::vector<ConfigurationRun> &witnesses, const std::stop_token &stop);

    /// Throws unless the output is right. Safe from any thread, as are the next two.
    void check(const ConfigurationRun &witness, const std::stop_token &stop);

    /// Why no configuration can be called right; ok while some can.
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

    mutable std::mutex m_mutex; ///< For what follows.
    std::set<std::string> m_doubts;
    Outcome m_dispute;
};

} // namespace kernelpad
