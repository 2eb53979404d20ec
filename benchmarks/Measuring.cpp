#include "benchmarks/Measuring.h"

#include <QCoreApplication>
#include <QElapsedTimer>
#include <QProcess>

namespace kernelpad {

double nanosecondsOf(const std::function<void()> &work)
{
    QElapsedTimer timer;
    timer.start();
    work();
    return double(timer.nsecsElapsed());
}

void waitUntilIdle(AppState &state)
{
    while (state.jobs().activity() != JobController::Activity::Idle || state.jobs().isPlanning())
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    if (!state.jobs().outcome().ok())
        throw Error(state.jobs().outcome());
}

void waitForRunCheck(AppState &state)
{
    while (state.jobs().runChecker().isBusy())
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    const std::optional<RunCheck> &check = state.jobs().runChecker().result();
    if (!check || !check->inspection || !check->inspection->isWhole())
        fail(Status::Partial, "the run was not checked in full: {}", check ? check->headline() : "it had no check");
}

void openWindow(MainWindow &window, const std::string &device)
{
    window.setWindowState({});
    window.resize(1366, 768);
    window.show();
    window.start({}, device);
    waitUntilIdle(window.state());
}

std::string runPython(const QString &script, const QStringList &arguments, const QString &interpreter)
{
    QProcess python;
    python.start(interpreter, QStringList{QStringLiteral(BENCHMARK_FOLDER "/") + script} + arguments);
    if (!python.waitForFinished(-1) || python.exitCode() != 0)
        fail(Status::Crashed, "the baseline failed: {}", python.readAllStandardError().toStdString());
    return python.readAllStandardOutput().toStdString();
}

void reportBaseline(std::string_view what, const std::string &figure)
{
    std::puts(format("{:<52}{:>9}", what, figure).c_str());
}

void report(std::string_view what, const std::string &figure, double ratio, double target)
{
    std::puts(format("{:<52}{:>9}   ratio {:.3f}   target {}   {}", what, figure, ratio, target,
                     ratio <= target ? "met" : "MISSED")
                  .c_str());
}

} // namespace kernelpad
