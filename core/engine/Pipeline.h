#pragma once

#include "core/engine/WorkerPool.h"

#include <mutex>

namespace kernelpad {

/// The stages from a project to its results, and the caches that let a stage be skipped. Each function is a whole job:
/// it waits, reports what it produces, and throws if it fails. All but plan() belong to one thread.
class Pipeline
{
public:
    Pipeline(std::filesystem::path workerProgram, bool keepsSpare);

    void listDevices(const JobContext &job);
    void build(const JobRequest &request, const JobContext &job);
    PlanPtr plan(const JobRequest &request, const Signatures &program, const JobContext &job);
    void run(const JobRequest &request, Repetition repetition, const JobContext &job);
    /// For between jobs.
    void tidy() { m_workers.tidy(); }

private:
    struct Built
    {
        DeviceWorker &worker;
        BuildResultPtr result;
        std::string identity;
    };

    Built buildStage(const JobRequest &request, const JobContext &job);

    WorkerPool m_workers;
    std::mutex m_inputsMutex;
    InputCache m_inputs;
};

} // namespace kernelpad
