#pragma once

#include "core/engine/DeviceWorker.h"

namespace kernelpad {

class Outline;

/// Gives layouts to the arguments that have named types, through `kernelpad-analyzer`, which is started only when there
/// are some. It belongs to one thread.
class TypeResolver
{
public:
    explicit TypeResolver(protocol::HelperCommand analyzer);

    /// A missing or failing analyzer is no error: the arguments then say why they have no layout.
    /// Without a worker to ask, the device is taken to have no macros of its own.
    void resolve(std::vector<KernelInfo> &kernels, const ProgramSource &source, const Outline &outline,
                 DeviceWorker *worker, double seconds, const JobContext &job);
    /// The device's macros that the source tests. Empty if the device cannot be asked.
    std::vector<protocol::Macro> macrosFor(const ProgramSource &source, const Outline &outline, DeviceWorker &worker,
                                           double seconds, const JobContext &job);

private:
    const protocol::Analysis &analyze(const protocol::Analyze &request, double seconds, const std::stop_token &stop);

    protocol::HelperCommand m_command;
    std::unique_ptr<protocol::WorkerProcess> m_analyzer;
    /// The macros probed so far, by device and options, and then by name.
    std::map<std::string, std::map<std::string, protocol::Macro>> m_macros;
    std::optional<std::pair<protocol::Analyze, protocol::Analysis>> m_last;
};

} // namespace kernelpad
