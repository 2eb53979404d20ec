// Times the editor's messages beside the driver's build, and Run after a pause beside a PyOpenCL script, and
// edits of every line of a long source.

#include "benchmarks/Measuring.h"
#include "benchmarks/VectorSum.h"
#include "ui/panels/editor/CodeEditor.h"
#include "ui/panels/editor/FindBar.h"
#include "ui/panels/editor/LiveDiagnostics.h"
#include "ui/state/PauseBuilder.h"

#include <QApplication>
#include <QLineEdit>
#include <QTest>
#include <QToolButton>

#include <ctime>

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
    auto *liveDiagnostics = sum.window.findChild<LiveDiagnostics *>();
    const QString name = QStringLiteral("missing%1").arg(round);
    sum.write(name);
    liveDiagnostics->review();
    processWhile([liveDiagnostics] { return !liveDiagnostics->isCurrent(); });
    editor->viewport()->repaint();
    if (!editor->annotation(4).contains(name))
        fail(Status::Mismatch, "the editor does not show the error");
}

double threadNanoseconds()
{
    timespec time{};
    ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return 1e9 * double(time.tv_sec) + double(time.tv_nsec);
}

/// Each until it is in the document and painted.
void measureLongSource(VectorSum &sum)
{
    constexpr int lines = 50000;
    constexpr double targetNanoseconds = 5e8;
    auto *editor = sum.window.findChild<CodeEditor *>(QStringLiteral("source"));
    const std::string &source = sum.window.state().document().project().source.text;
    editor->setText(QStringLiteral("    total += weight[i] * weight[i + 1];\n").repeated(lines));
    editor->setFocus();
    const auto measure = [&](const char *what, const std::function<void()> &edit) {
        editor->selectAll();
        const std::size_t before = source.size();
        const double start = threadNanoseconds();
        const double time = nanosecondsOf([&] {
            edit();
            editor->viewport()->repaint();
        });
        if (source.size() == before || std::ssize(source) != editor->length())
            fail(Status::Mismatch, "{} has not changed the document", what);
        report(format("{}, {} lines", what, formatCount(lines)),
               format("{} ({} busy)", formatDuration(time), formatDuration(threadNanoseconds() - start)),
               time / targetNanoseconds, 1);
    };
    measure("Comment", [&] { editor->toggleComment(); });
    measure("Uncomment", [&] { editor->toggleComment(); });
    measure("Indent", [&] { QTest::keyClick(editor, Qt::Key_Tab); });
    measure("Unindent", [&] { QTest::keyClick(editor, Qt::Key_Backtab); });
    measure("Undo", [&] { editor->undo(); });
    measure("Redo", [&] { editor->redo(); });
    const auto *bar = sum.window.findChild<FindBar *>();
    bar->findChild<QLineEdit *>(QStringLiteral("find"))->setText(QStringLiteral("weight"));
    bar->findChild<QLineEdit *>(QStringLiteral("replacement"))->setText(QStringLiteral("w"));
    for (QToolButton *button : bar->findChildren<QToolButton *>()) {
        if (button->text() == u"Replace all")
            measure("Replace All", [&] { button->click(); });
    }
}

} // namespace

void measureEditor(const std::string &wantedDevice)
{
    VectorSum sum(wantedDevice);
    const AppState &state = sum.window.state();

    Distribution builds;
    Distribution messages;
    Distribution scripts;
    Distribution runs;
    for (int round = 1; round <= editorRounds; ++round) {
        scripts.add(std::llround(nanosecondsOf([&] { sum.runScript(1000 + round); })));
        messages.add(std::llround(nanosecondsOf([&] { mistypeAndPaint(sum, round); })));
        sum.write(QString::number(round));
        processWhile([&] { return sum.window.findChild<PauseBuilder *>()->isPending(); });
        if (!state.results().isNewestBuildCurrent())
            fail(Status::Mismatch, "nothing was built in the pause");
        builds.add(state.results().newestBuild()->nanoseconds);
        runs.add(std::llround(nanosecondsOf([&] { sum.runAndPaint(round); })));
    }
    std::puts(format("{}, medians of {} interleaved rounds", sum.device.name, editorRounds).c_str());
    reportBaseline("The driver's build, on a warm worker", formatDuration(builds.median()));
    report("Edit, error painted, without the pause", formatDuration(messages.median()),
           messages.median() / builds.median(), 0.1);
    reportBaseline("PyOpenCL script, newly edited kernel", formatDuration(scripts.median()));
    report("Run after a pause, result painted", formatDuration(runs.median()), runs.median() / scripts.median(), 0.1);
    measureLongSource(sum);
}

} // namespace kernelpad
