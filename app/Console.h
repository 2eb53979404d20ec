#pragma once

#include "core/engine/Engine.h"

#include <QSocketNotifier>

namespace kernelpad {

struct Report;

/// The engine as a subcommand uses it: one job at a time, each waited for, with Ctrl-C as Stop.
class Console
{
public:
    /// With `remotes`, the devices are theirs alone, so that nothing falls back to this machine unnoticed.
    explicit Console(std::vector<std::string> remotes = {});
    ~Console();

    Engine &engine() { return m_engine; }
    /// Throws unless the job ends well.
    void await(JobId job);
    std::vector<PlatformInfo> platforms();

    /// Throws as await() does, and leaves the last of what was measured in `result` even then.
    template<typename Result>
    void study(const JobRequest &request, Study kind, std::optional<Result> &result, Report &report)
    {
        study(
            request, kind, [&](const Measurement &measurement) { result = std::get<Result>(measurement); }, report);
    }

private:
    void study(const JobRequest &request, Study study, const std::function<void(const Measurement &)> &take,
               Report &report);

    std::vector<std::string> m_remotes;
    Pipe m_interrupts = Pipe::open();
    QSocketNotifier m_notifier{m_interrupts.readEnd.get(), QSocketNotifier::Read};
    bool m_interrupted = false;
    Engine m_engine{Engine::Spare::None};
};

} // namespace kernelpad
