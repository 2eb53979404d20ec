#pragma once

#include "core/engine/TypeResolver.h"
#include "core/engine/WorkerPool.h"

#include <mutex>

namespace kernelpad {

/// The stages from a project to its results, and the caches that let a stage be skipped. Each function is a whole job:
/// it waits, reports what it produces, and throws if it fails. All but plan() belong to one thread.
class Pipeline
{
public:
    Pipeline(const std::filesystem::path &workerProgram, bool keepsSpare);

    void listDevices(const JobContext &job);
    void build(const JobRequest &request, const JobContext &job);
    PlanPtr plan(const JobRequest &request, const Signatures &program, const JobContext &job);
    void run(JobRequest request, Repetition repetition, const JobContext &job);
    /// For between jobs.
    void tidy();

private:
    struct Built
    {
        DeviceWorker &worker;
        BuildResultPtr result;
        std::string identity;
    };

    Built buildStage(const JobRequest &request, WorkerPool &workers, const JobContext &job);
    /// The plan with the outputs of its references as expected values.
    PlanPtr withReferences(const PlanPtr &plan, const JobRequest &request, const Built &built, const JobContext &job);
    std::vector<BytesPtr> runReference(const Reference &reference, JobRequest request, const Built &built,
                                       const JobContext &job);

    WorkerPool m_workers;
    WorkerPool m_referenceWorkers; ///< For another device.
    TypeResolver m_types;
    std::vector<PlatformInfo> m_platforms;
    std::map<std::string, std::vector<BytesPtr>>
        m_references; ///< The outputs for the latest plan, by all that they depend on.
    std::mutex m_inputsMutex;
    InputCache m_inputs;
};

} // namespace kernelpad
