// Times the editor's messages beside the driver's build, and Run after a pause beside a PyOpenCL script.

#include "benchmarks/Measuring.h"
#include "ui/buffers/BufferTable.h"
#include "ui/common/Strings.h"
#include "ui/document/PauseBuilder.h"
#include "ui/editor/CodeEditor.h"
#include "ui/editor/Reviewer.h"

#include <QApplication>
#include <QTest>

namespace kernelpad {
namespace {

constexpr int editorRounds = 15;

/// Each `term` is new code to the driver, whose cache starts empty.
QString sourceAdding(const QString &term)
{
    return QStringLiteral(
               "kernel void vector_add(global const float *a, global const float *b, global float *c, int n)\n"
               "{\n    int i = get_global_id(0);\n    if (i < n)\n        c[i] = b[i] + a[i] + %1;\n}\n")
        .arg(term);
}

void processWhile(const std::function<bool()> &condition)
{
    while (condition())
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
}

/// From the edit until its error is painted, with the pause left out.
void mistypeAndPaint(MainWindow &window, int round)
{
    auto *editor = window.findChild<CodeEditor *>(QStringLiteral("source"));
    auto *reviewer = window.findChild<Reviewer *>();
    const QString name = QStringLiteral("missing%1").arg(round);
    editor->setText(sourceAdding(name));
    reviewer->review();
    processWhile([reviewer] { return !reviewer->isCurrent(); });
    editor->viewport()->repaint();
    if (!editor->annotation(4).contains(name))
        fail(Status::Mismatch, "the editor does not show the error");
}

void runAfterPause(MainWindow &window, int round)
{
    QTest::keyClick(&window, Qt::Key_F5);
    waitUntilIdle(window.workbench());
    QCoreApplication::processEvents(); // The chart's queued drawing.
    window.repaint();
    if (window.findChild<BufferTable *>(QStringLiteral("cells"))->cells().index(0, 1).data().toInt() != round + 2)
        fail(Status::Mismatch, "the table does not show the edited kernel's result");
}

} // namespace

void measureEditor(const std::string &wantedDevice)
{
    MainWindow window;
    openWindow(window, wantedDevice);
    Workbench &workbench = window.workbench();
    workbench.document().edit({}, [](Setup &setup) {
        setup = {};
        setup.arguments["a"] = {"[1024] i"};
        setup.arguments["b"] = {"[1024] i"};
    });
    const DeviceInfo device = workbench.device().value();
    const auto runScript = [&](int term) {
        runPython(QStringLiteral("vector_add.py"),
                  {qString(device.platform), qString(device.name), sourceAdding(QString::number(term))});
    };
    runScript(0); // Loads Python's files, while the workers warm up.
    QTest::qWait(3000);

    Distribution builds;
    Distribution messages;
    Distribution scripts;
    Distribution runs;
    for (int round = 1; round <= editorRounds; ++round) {
        scripts.add(std::llround(nanosecondsOf([&] { runScript(1000 + round); })));
        messages.add(std::llround(nanosecondsOf([&] { mistypeAndPaint(window, round); })));
        window.findChild<CodeEditor *>(QStringLiteral("source"))->setText(sourceAdding(QString::number(round)));
        processWhile([&] { return window.findChild<PauseBuilder *>()->isPending(); });
        if (!workbench.isNewestBuildCurrent())
            fail(Status::Mismatch, "nothing was built in the pause");
        builds.add(workbench.newestBuild()->nanoseconds);
        runs.add(std::llround(nanosecondsOf([&] { runAfterPause(window, round); })));
    }
    std::puts(format("{}, medians of {} interleaved rounds", device.name, editorRounds).c_str());
    reportBaseline("The driver's build, on a warm worker", formatDuration(builds.median()));
    report("Edit, error painted, without the pause", formatDuration(messages.median()),
           messages.median() / builds.median(), 0.1);
    reportBaseline("PyOpenCL script, newly edited kernel", formatDuration(scripts.median()));
    report("Run after a pause, result painted", formatDuration(runs.median()), runs.median() / scripts.median(), 0.1);
}

} // namespace kernelpad
