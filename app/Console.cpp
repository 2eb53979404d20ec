#include "app/Console.h"

#include <QEventLoop>

#include <unistd.h>

#include <csignal>

namespace kernelpad {
namespace {

/// A signal handler can be given nothing but globals.
int interruptPipe = -1;

void onInterrupt(int)
{
    [[maybe_unused]] const ssize_t written = ::write(interruptPipe, "!", 1);
}

} // namespace

Console::Console()
{
    interruptPipe = m_interrupts.writeEnd.get();
    std::signal(SIGINT, onInterrupt);
    std::signal(SIGTERM, onInterrupt);
    QObject::connect(&m_notifier, &QSocketNotifier::activated, &m_engine, [this] {
        m_notifier.setEnabled(false);
        m_interrupted = true;
        m_engine.stop();
        m_engine.stopSaving();
    });
}

Console::~Console()
{
    std::signal(SIGINT, SIG_DFL);
    std::signal(SIGTERM, SIG_DFL);
}

void Console::await(JobId job)
{
    QEventLoop loop;
    Outcome result;
    QObject::connect(&m_engine, &Engine::finished, &loop, [&](JobId ended, const Outcome &outcome) {
        if (ended == job) {
            result = outcome;
            loop.quit();
        }
    });
    loop.exec();
    if (m_interrupted)
        fail(Status::Cancelled, "stopped by a signal");
    if (!result.ok())
        throw Error(result);
}

std::vector<PlatformInfo> Console::platforms()
{
    std::vector<PlatformInfo> result;
    const QObject scope;
    QObject::connect(&m_engine, &Engine::devicesListed, &scope, [&](JobId, const auto &listed) { result = listed; });
    await(m_engine.listDevices());
    return result;
}

} // namespace kernelpad
