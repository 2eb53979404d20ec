#pragma once

#include "core/engine/Engine.h"

#include <QSocketNotifier>

namespace kernelpad {

/// The engine as a subcommand uses it: one job at a time, each waited for, with Ctrl-C as Stop.
class Console
{
public:
    Console();
    ~Console();

    Engine &engine() { return m_engine; }
    /// Throws unless the job ends well.
    void await(JobId job);
    std::vector<PlatformInfo> platforms();

private:
    Pipe m_interrupts = Pipe::open();
    QSocketNotifier m_notifier{m_interrupts.readEnd.get(), QSocketNotifier::Read};
    bool m_interrupted = false;
    Engine m_engine{Engine::Spare::None};
};

} // namespace kernelpad
