#pragma once

#include "core/base/JobLane.h"
#include "core/engine/LaunchAnalyzer.h"
#include "core/engine/TypeResolver.h"
#include "core/engine/WorkerPool.h"

#include <deque>
#include <mutex>

namespace kernelpad {

class PythonSession;

/// What some builds need beyond their request.
struct BuildExtras
{
    DeviceMacros imitated;    ///< The compiler sees these macros in place of its own.
    bool wantsMacros = false; ///< Whether the result should hold the device's macros that the source tests.
};

/// The stages before a launch, and the caches that let them be skipped. Each call waits, reports what it produces, and
/// throws if it fails. Threads may share it, each with workers of its own.
class LaunchPreparer
{
public:
    struct Built
    {
        DeviceWorker &worker;
        BuildResultPtr result;
        ProgramSource source;
        std::string identity;
        LineMap lines;
    };

    /// Without a session, a plan cannot use Python.
    explicit LaunchPreparer(const protocol::HelperCommand &worker, std::shared_ptr<PythonSession> python = {});

    const protocol::HelperCommand &workerCommand() const { return m_worker; }

    void listDevices(const JobContext &job, const std::string &launcher = {});

    /// Finds a device by name, as `--device` does, looking first on the machine of `own`. Throws if it finds `own`
    /// itself.
    DeviceInfo otherDevice(std::string_view name, const DeviceInfo &own, const JobContext &job);

    /// Returns the Oclgrind device with the tracer loaded, and with limits high enough for any other device's launch.
    /// If this machine has no Oclgrind, the machine of `own` is searched. Throws if none is found.
    DeviceInfo tracedSimulator(const JobContext &job, const DeviceInfo &own = {});
    /// The simulator's workers, kept apart from the chosen device's. Only the thread that runs jobs may use them.
    WorkerPool &simulatorWorkers() { return m_simulatorWorkers; }

    Built build(const LaunchRequest &request, WorkerPool &workers, const JobContext &job,
                const BuildExtras &extras = {});
    /// The device's values for the macros that the source's `#if` lines test, where those depend on the device.
    DeviceMacros macrosTested(const LaunchRequest &request, WorkerPool &workers, const JobContext &job);
    /// Reports the kernels as the analyzer alone sees them, which is enough to plan with.
    void describe(const LaunchRequest &request, const JobContext &job);
    /// The kernels of a CUDA source as an NVIDIA GPU of that architecture, such as 90, would have them. They lack the
    /// limits that only a driver tells.
    Signatures cudaSignatures(const LaunchRequest &request, int architecture, const JobContext &job);
    PlanPtr plan(const LaunchRequest &request, const Signatures &program, const JobContext &job);

    /// Returns the plan with the outputs of its reference runs filled in as expected values.
    PlanPtr withReferences(const PlanPtr &plan, const LaunchRequest &request, const Built &built,
                           const JobContext &job);

    /// A thread for work beside the job's own. Such threads are kept, since a helper process ends with the thread that
    /// started it.
    JobLane &sideLane(std::size_t index);

    /// Call this only between jobs.
    void tidy();

private:
    /// Without workers, the device is taken to have no macros of its own.
    Expansion expandSource(const LaunchRequest &request, WorkerPool *workers, const JobContext &job,
                           const DeviceMacros &imitated = {});
    Precompiled precompile(const protocol::Analyze &program, CompileTarget target, const JobContext &job);
    /// Has the analyzer explain what went wrong, or may go wrong.
    void advise(BuildResult &result, const LaunchRequest &request, const JobContext &job);
    const std::vector<PlatformInfo> &platformsAt(const std::string &launcher, const JobContext &job);
    std::vector<BytesPtr> runReference(const Reference &reference, LaunchRequest request, const Built &built,
                                       const JobContext &job);

    protocol::HelperCommand m_worker;
    std::deque<JobLane> m_sideLanes;

    WorkerPool m_simulatorWorkers;

    std::mutex m_typesMutex;
    TypeResolver m_types;
    LaunchAnalyzer m_launches;

    std::recursive_mutex m_referencesMutex;                       ///< Guards the next three members.
    WorkerPool m_referenceWorkers;                                ///< The workers for reference runs on another device.
    std::map<std::string, std::vector<PlatformInfo>> m_platforms; ///< The platforms that each launcher reaches.
    /// The outputs of the latest plan's reference runs, under keys that cover all that they depend on.
    std::map<std::string, std::vector<BytesPtr>> m_references;

    std::mutex m_inputsMutex;
    InputCache m_inputs;
    std::shared_ptr<PythonSession> m_python;
};

/// Adapts a plan to another build, in which other macros or another author may have changed the kernel. Throws unless
/// that kernel takes the same arguments and the launch suits the device.
Plan planMovedTo(Plan plan, const Signatures &program, const DeviceInfo &device);
/// Whether a plan for one kernel can be used for the other kernel.
bool takesSameArguments(const KernelInfo &a, const KernelInfo &b);

} // namespace kernelpad
