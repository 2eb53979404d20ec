#pragma once

#include "core/ipc/Channel.h"

#include <atomic>
#include <mutex>
#include <thread>

namespace kernelpad {

/// A second thread of the worker, which keeps working while the main thread is inside the driver. It forwards what
/// kernels print, explains memory faults, and ends the process when the engine has gone. A process has one monitor for
/// all its life.
class Monitor
{
public:
    using FaultExplainer = std::function<std::optional<Outcome>(const void *address, std::string_view verb)>;

    /// Takes over the standard output.
    explicit Monitor(protocol::Channel &channel);

    /// Safe from any thread.
    void send(protocol::Message message);
    /// Until endRun(), memory faults go to `explainer`, and output is forwarded unless `quiet`.
    void beginRun(FaultExplainer explainer, bool quiet);
    /// Forwards the last of the output.
    void endRun();
    /// From now on, sends pulses while setServing() says that a request is being served.
    void startPulses();
    void setServing(bool isServing) { m_isServing = isServing; }

private:
    [[noreturn]] void watch();
    [[noreturn]] void reportFault();
    void readOutput();
    void forwardOutput();

    protocol::Channel &m_channel;
    Pipe m_output = Pipe::open();
    Pipe m_faults = Pipe::open();
    std::atomic<bool> m_isServing = false;
    std::recursive_mutex m_mutex; ///< Guards the channel's sending end and the members below.
    FaultExplainer m_explainer;
    bool m_forwarding = false;
    std::size_t m_room = 0;
    protocol::Printed m_unsent;
    bool m_hasNews = false;
};

} // namespace kernelpad
