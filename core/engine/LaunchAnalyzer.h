#pragma once

#include "core/ipc/WorkerProcess.h"

#include <mutex>

namespace kernelpad {

/// The engine's end of the analyzer that infers launches. Any thread may call it. A call throws if the analyzer is
/// missing, fails or takes too long, and the next call starts another.
class LaunchAnalyzer
{
public:
    explicit LaunchAnalyzer(protocol::HelperCommand command);

    /// Has the analyzer compile the source while the driver builds it. This call neither waits nor throws.
    void prepare(const protocol::Analyze &program);
    SourceDescription describe(const protocol::Analyze &program, const std::stop_token &stop);
    InferredLaunch infer(const protocol::Analyze &program, const LaunchQuestion &question, const std::stop_token &stop);
    /// Diagnostics and hints, as the editor gets them.
    Precompiled precompile(const protocol::Analyze &program, CompileTarget target, const std::stop_token &stop);
    CodeAnswer review(const protocol::AskAboutCode &request, const std::stop_token &stop);

private:
    void post(protocol::Message request);
    protocol::Message await(const std::stop_token &stop);
    template<typename Reply>
    Reply ask(protocol::Message request, const std::stop_token &stop);

    protocol::HelperCommand m_command;
    std::mutex m_mutex;
    std::unique_ptr<protocol::WorkerProcess> m_process;
    std::size_t m_unanswered = 0;
    std::optional<protocol::Analyze> m_prepared;
    std::optional<std::pair<protocol::Analyze, SourceDescription>> m_described;
    std::optional<std::pair<protocol::AskAboutCode, CodeAnswer>> m_reviewed;
};

} // namespace kernelpad
