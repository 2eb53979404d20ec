#pragma once

#include "core/engine/Results.h"

namespace kernelpad {

/// Decides whether a configuration's output is right: by the expectations, or else by the output of one run.
class Referee
{
public:
    explicit Referee(const Tolerance &tolerance)
        : m_tolerance(tolerance)
    {}

    /// Whether it has something to go by.
    bool isReady() const { return m_hasExpectations || m_reference; }

    void takeExpectationsOf(const Plan &plan);

    /// Goes by this run from now on, unless that was itself checked. Returns whether it does.
    bool takeReference(const RunResultPtr &result, const std::string &name);

    /// Throws unless the output is right. Safe from any thread.
    void check(const RunResult &result, const std::stop_token &stop) const;

    /// The ways in which a wrong configuration may pass.
    const std::vector<std::string> &doubts() const { return m_doubts; }

private:
    Tolerance m_tolerance;
    bool m_hasExpectations = false;
    RunResultPtr m_reference;
    std::string m_referenceName;
    std::vector<std::string> m_doubts;
};

} // namespace kernelpad
