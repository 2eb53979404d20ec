#pragma once

#include "core/engine/DeviceWorker.h"

namespace kernelpad {

/// The nanoseconds that may have gone into compiling, which some drivers do at a kernel's first launch.
std::uint64_t timeSpentCompiling(const Timeline &timeline);

/// A slot in which no worker keeps a launch yet.
std::uint64_t newSlot();

/// Runs plans on a worker that has built their program. Each call waits, and throws if the kernel fails.
class PlanExecutor
{
public:
    struct Outputs
    {
        protocol::Ran ran;
        std::map<std::string, CellCount> unwritten; ///< The unwritten cells of each `noinit` buffer, by name.
    };

    /// `seconds` is the limit of one run.
    PlanExecutor(DeviceWorker &worker, double seconds, const JobContext &job);

    /// With a `slot`, the worker keeps the launch in that slot, and `plan` must live until the slot is released.
    Outputs once(const Plan &plan, bool quiet, std::uint64_t slot = 0) const;
    /// Runs a script up to a step.
    protocol::Ran record(const Plan &plan, std::uint64_t stepLimit, bool listsSteps) const;
    /// If much of a script's run went into compiling, replaces the times in `ran` with those of a second run.
    void leaveOutCompiling(const Plan &plan, protocol::Ran &ran) const;
    /// Repeats a launch after its first run, until the job is stopped. Reports the times, and any result that differs
    /// from the previous one.
    [[noreturn]] void repeat(const PlanPtr &plan, Outputs shown, const std::string &identity) const;

private:
    std::map<std::string, CellCount> findUnwritten(const Plan &plan, const std::vector<BytesPtr> &outputs) const;

    DeviceWorker &m_worker;
    double m_seconds;
    const JobContext &m_job;
};

} // namespace kernelpad
