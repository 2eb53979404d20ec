#pragma once

#include "app/Report.h"
#include "core/engine/FeatureJob.h"
#include "core/engine/PlanExecutor.h"

#include <set>

namespace kernelpad {

/// A run that the Python package can repeat with other floating-point data, without planning it again.
///
/// The worker keeps the launch. Its inputs are blocks of shared memory, which the package rewrites between two runs.
/// A CPU device works in those blocks, and leaves its outputs there. Other data may decide an inferred size, so it is
/// not rewritten.
class HeldRun
{
public:
    /// Null if the run needs a new plan each time, as one with an expectation does. `given` has the arguments whose
    /// values are the package's own arrays and numbers.
    static std::shared_ptr<HeldRun> of(const Report &run, const std::set<std::string> &given);

    /// The arguments that a repeat may change.
    const std::vector<std::string> &arrays() const { return m_arrays; }
    const std::vector<std::string> &numbers() const { return m_numbers; }
    /// Whether the project, the source and its headers are as they were.
    bool isCurrent() const;
    /// Takes a block for each of arrays(), before the first repeat.
    void adopt(const std::vector<Descriptor> &blocks);
    /// Returns whether that changes the number. The worker must then be given the launch again.
    bool setNumber(const std::string &name, double number);
    std::uint64_t slot() const { return m_slot; }

    struct Outputs
    {
        std::vector<std::pair<std::string, Buffer>> arrays; ///< The next repeat overwrites them.
        std::uint64_t nanoseconds = 0;
    };

    Outputs repeat(LaunchPreparer &preparer, WorkerPool &workers, const JobContext &job) const;

private:
    PlannedArgument &argumentNamed(const std::string &name);

    LaunchRequest m_request;
    ProgramSource m_source;
    Plan m_plan;
    HeaderStamps m_stamps;
    std::vector<std::string> m_arrays;
    std::vector<std::string> m_numbers;
    std::uint64_t m_slot = newSlot();
};

struct RepeatRequest
{
    using Result = HeldRun::Outputs;
    static constexpr auto name = "repeat";

    std::shared_ptr<const HeldRun> run;  ///< It may be null.
    std::vector<std::uint64_t> released; ///< The slots of runs that are no longer held.
};

void execute(const JobScope<RepeatRequest> &context);

} // namespace kernelpad
