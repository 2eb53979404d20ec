// Times the editor's messages beside the driver's build, and Run after a pause beside a PyOpenCL script.

#include "benchmarks/Measuring.h"
#include "benchmarks/VectorSum.h"
#include "ui/document/PauseBuilder.h"
#include "ui/editor/CodeEditor.h"
#include "ui/editor/Reviewer.h"

#include <QApplication>

namespace kernelpad {
namespace {

constexpr int editorRounds = 15;

void processWhile(const std::function<bool()> &condition)
{
    while (condition())
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
}

/// From the edit until its error is painted, with the pause left out.
void mistypeAndPaint(const VectorSum &sum, int round)
{
    auto *editor = sum.window.findChild<CodeEditor *>(QStringLiteral("source"));
    auto *reviewer = sum.window.findChild<Reviewer *>();
    const QString name = QStringLiteral("missing%1").arg(round);
    sum.write(name);
    reviewer->review();
    processWhile([reviewer] { return !reviewer->isCurrent(); });
    editor->viewport()->repaint();
    if (!editor->annotation(4).contains(name))
        fail(Status::Mismatch, "the editor does not show the error");
}

} // namespace

void measureEditor(const std::string &wantedDevice)
{
    VectorSum sum(wantedDevice);
    const Workbench &workbench = sum.window.workbench();

    Distribution builds;
    Distribution messages;
    Distribution scripts;
    Distribution runs;
    for (int round = 1; round <= editorRounds; ++round) {
        scripts.add(std::llround(nanosecondsOf([&] { sum.runScript(1000 + round); })));
        messages.add(std::llround(nanosecondsOf([&] { mistypeAndPaint(sum, round); })));
        sum.write(QString::number(round));
        processWhile([&] { return sum.window.findChild<PauseBuilder *>()->isPending(); });
        if (!workbench.isNewestBuildCurrent())
            fail(Status::Mismatch, "nothing was built in the pause");
        builds.add(workbench.newestBuild()->nanoseconds);
        runs.add(std::llround(nanosecondsOf([&] { sum.runAndPaint(round); })));
    }
    std::puts(format("{}, medians of {} interleaved rounds", sum.device.name, editorRounds).c_str());
    reportBaseline("The driver's build, on a warm worker", formatDuration(builds.median()));
    report("Edit, error painted, without the pause", formatDuration(messages.median()),
           messages.median() / builds.median(), 0.1);
    reportBaseline("PyOpenCL script, newly edited kernel", formatDuration(scripts.median()));
    report("Run after a pause, result painted", formatDuration(runs.median()), runs.median() / scripts.median(), 0.1);
}

} // namespace kernelpad
