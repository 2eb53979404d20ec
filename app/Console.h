#pragma once

#include "core/engine/Engine.h"

#include <QSocketNotifier>

namespace kernelpad {

struct Report;

/// Runs the engine's jobs for a subcommand, one at a time, and waits for each. Ctrl-C stops the job.
class Console
{
public:
    /// If `remotes` is not empty, only their devices are used, so that nothing falls back to this machine unnoticed.
    explicit Console(std::vector<std::string> remotes = {});
    ~Console();

    Engine &engine() { return m_engine; }
    /// Waits for the job to end, and throws unless it succeeded.
    void await(JobId job);
    /// Stops the job, and makes every wait fail from now on.
    void interrupt();
    bool isInterrupted() const { return m_interrupted; }
    /// They are listed once.
    std::vector<PlatformInfo> platforms();

    /// The devices like this one on the other machines that platforms() has listed.
    std::vector<DeviceInfo> peersOf(const DeviceInfo &device) const;

    /// Runs a feature's job. It throws as await() does, and leaves the last published result in `result` even then.
    template<typename Request>
    void execute(const Request &request, std::optional<typename Request::Result> &result, Report &report)
    {
        const QObject scope;
        m_engine.onPublished<typename Request::Result>(&scope, [&](JobId, const auto &value) { result = value; });
        execute(request, report);
    }

private:
    void execute(FeatureJob job, Report &report);

    std::vector<PlatformInfo> m_platforms;
    std::vector<std::string> m_remotes;
    Pipe m_interrupts = Pipe::open();
    QSocketNotifier m_notifier{m_interrupts.readEnd.get(), QSocketNotifier::Read};
    bool m_interrupted = false;
    Engine m_engine{Engine::Spare::None};
};

} // namespace kernelpad
