#include "app/Console.h"

#include "app/Report.h"
#include "core/model/DeviceChoice.h"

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

/// On a terminal only, where the line can be taken back.
void showProgress(const WorkProgress &progress)
{
    if (::isatty(STDERR_FILENO)) {
        const std::string percent = progress.fraction ? format(": {:.0f} %", 100 * *progress.fraction) : "";
        std::fputs(format("\r\033[K{}{}", progress.what, percent).c_str(), stderr);
    }
}

} // namespace

Console::Console(std::vector<std::string> remotes)
    : m_remotes(std::move(remotes))
{
    QObject::connect(&m_engine, &Engine::progressed, &m_engine,
                     [](JobId, const WorkProgress &progress) { showProgress(progress); });
    QObject::connect(&m_engine, &Engine::finished, &m_engine, [] { showProgress({}); });
    interruptPipe = m_interrupts.writeEnd.get();
    std::signal(SIGINT, onInterrupt);
    std::signal(SIGTERM, onInterrupt);
    QObject::connect(&m_notifier, &QSocketNotifier::activated, &m_engine, [this] {
        m_notifier.setEnabled(false);
        interrupt();
    });
}

void Console::interrupt()
{
    m_interrupted = true;
    m_engine.stop();
    m_engine.stopSaving();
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
    if (!m_platforms.empty())
        return m_platforms;
    std::vector<PlatformInfo> result;
    const QObject scope;
    QObject::connect(&m_engine, &Engine::devicesListed, &scope,
                     [&](JobId, const auto &listed) { result.insert(result.end(), listed.begin(), listed.end()); });
    if (m_remotes.empty())
        await(m_engine.listDevices());
    for (const std::string &launcher : m_remotes) {
        if (launcher.empty())
            fail(Status::BadInput, "--remote takes a command, such as 'ssh gpu-box'");
        await(m_engine.listDevices(launcher));
    }
    numberDevices(result);
    m_platforms = result;
    return result;
}

std::vector<DeviceInfo> Console::peersOf(const DeviceInfo &device) const
{
    return kernelpad::peersOf(device, m_platforms);
}

void Console::execute(FeatureJob job, Report &report)
{
    const QObject scope;
    QObject::connect(&m_engine, &Engine::noted, &scope, [&](JobId, const std::vector<std::string> &notes) {
        for (const std::string &note : notes)
            report.addDiagnostics({{.severity = Severity::Warning, .message = note}});
    });
    await(m_engine.start(std::move(job)));
}

} // namespace kernelpad
