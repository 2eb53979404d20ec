#pragma once

#include "core/engine/JobContext.h"
#include "core/engine/LaunchRequest.h"
#include "core/ipc/WorkerProcess.h"
#include "core/languages/Expansion.h"

namespace kernelpad {

/// The engine's end of a worker that has one device open. Each call waits for its reply, and explains any failure.
/// A call that is cancelled leaves its request running; settle() deals with that.
class DeviceWorker
{
public:
    DeviceWorker(const protocol::HelperCommand &command, const DeviceInfo &device);

    const DeviceInfo &device() const { return m_device; }
    /// False after any failure: a driver may go on failing, and a kernel may have damaged its memory.
    bool isSound() const { return m_isSound && !m_process.hasEnded(); }
    bool holds(const ProgramSource &source) const { return m_source == source; }
    /// What the analyzer has made of the source that the worker holds. Another worker can be given the same.
    const Precompiled &precompiled() const { return m_precompiled; }
    void setPaused(bool paused) const { m_process.setPaused(paused); }
    /// Whether a time limit has passed without a pulse from a remote worker since the last call of this function.
    bool takeSilence() { return std::exchange(m_wasSilent, false); }

    bool keeps(std::uint64_t slot) const { return m_kept.contains(slot); }

    /// Whether a launch that was cancelled may still be running.
    bool isLaunching() const { return std::ranges::count(m_unanswered, Task::Run) > 0; }

    /// These three functions do not wait. A later build() of the same source takes over the build that beginBuild()
    /// starts.
    void beginBuild(const ProgramSource &source, Precompiled precompiled = {});
    void warmUp();
    void releaseLaunch(std::uint64_t slot = 0);

    /// After a quick build, starts on an edited source as if its kernels had kept their signatures, and does not wait.
    /// build() takes over if the analyzer has found that they have.
    void beginLikelyBuild(const ProgramSource &source);

    void awaitChores(const JobContext &job);
    /// Gives a cancelled request a moment to end. If it does not, the worker is no longer sound.
    void settle();
    /// Whether a cancelled build of this source is still running, which build() would take over.
    bool isBuilding(const ProgramSource &source) const { return holds(source) && !m_built; }

    /// `precompiled` counts only if the worker does not hold the source already.
    const protocol::Built &build(const ProgramSource &source, Precompiled precompiled, double seconds,
                                 const JobContext &job);
    protocol::Macros probeMacros(const protocol::ProbeMacros &request, double seconds, const JobContext &job);
    std::vector<Diagnostic> parseScript(const protocol::ParseScript &request, const JobContext &job);
    protocol::Ran run(protocol::Run request, double seconds, const JobContext &job);
    /// Like run(), for a request with an instruction limit. `take` receives each launch's trace, and may throw.
    protocol::Ran runTraced(protocol::Run request, double seconds, const JobContext &job,
                            std::function<void(protocol::Traced)> take);
    protocol::Ran repeat(protocol::Repeat request, double seconds, const JobContext &job);
    protocol::Times time(protocol::Time request, TimeLimits limits, const JobContext &job);
    protocol::Inspected inspect(const std::string &kernel, double seconds, const JobContext &job);
    void beginTrace(protocol::BeginTrace request, const JobContext &job);
    TraceRound continueTrace(const TraceOrder &order, const JobContext &job);

private:
    enum class Task { Open, Chore, Build, Run };
    /// The sizes of a launch's buffers, by argument. A script may resize its buffers, so for a script these are the
    /// sizes of one element.
    struct Sizes
    {
        std::vector<std::size_t> bytes;
        std::size_t kernelCount = 0; ///< The number of kernels, if the launch is a script.
        bool isScript = false;

        /// Whether every index in the reply refers to something that exists.
        bool suit(const protocol::Ran &ran) const;
    };

    void post(Task task, protocol::Message request);
    protocol::Message await(double seconds, const JobContext &job);
    protocol::Ran launch(protocol::Message request, const Sizes *wantedOutputs, double seconds, const JobContext &job);
    Error explainTimeout(Task task, double seconds) const;
    static Error explainDeath(Task task, const protocol::Death &death);

    DeviceInfo m_device;
    protocol::WorkerProcess m_process;
    bool m_isTrusted;
    std::deque<Task> m_unanswered;
    bool m_isSound = true;
    bool m_isWarm = false;
    bool m_wasSilent = false;
    bool m_hasFlushed = false;
    bool m_floodsOutput = false;
    bool m_hasScripts = false; ///< Scripts stop at the time limit, and need a moment to report their line.
    std::optional<ProgramSource> m_source;
    std::optional<ProgramSource> m_likelySource;
    Precompiled m_precompiled;
    std::optional<protocol::Built> m_built;
    std::function<void(protocol::Traced)> m_takeTrace;
    std::map<std::uint64_t, Sizes> m_kept; ///< The sizes of each launch that the worker keeps, by slot.
};

} // namespace kernelpad
