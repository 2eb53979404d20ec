#include "tests/support/WindowDriver.h"
#include "ui/panels/arguments/ArgumentModel.h"
#include "ui/panels/editor/EditorPane.h"
#include "ui/panels/measure/TimelineChart.h"

#include <QComboBox>
#include <QProcess>
#include <QSpinBox>
#include <QTabWidget>
#include <Qsci/qscilexerlua.h>

using namespace kernelpad;
using namespace kernelpad::test;

namespace {

constexpr auto twoKernels = "kernel void add(global int *x, int v) { x[get_global_id(0)] += v; }\n"
                            "kernel void shift(global const int *from, global int *to) {\n"
                            "    to[get_global_id(0)] = from[get_global_id(0) + 1];\n"
                            "}\n";

struct Scripter : WindowDriver
{
    CodeEditor &script() { return find<CodeEditor>("script"); }
    bool showsScript() { return &find<EditorPane>().current() == &script(); }

    void openPipeline(const std::string &steps, const std::string &more = {})
    {
        scratch.write("k.cl", twoKernels);
        scratch.write("k.lua", steps);
        const auto path =
            scratch.write("k.kpad", "source = 'k.cl'\nhost = 'k.lua'\n[buffers]\nx = 'int[4] i'\n" + more);
        answering({qPath(path)}, [this] { press(QKeySequence::Open); });
        waitUntilIdle();
    }

    void rewrite(const QString &text)
    {
        script().setFocus();
        press(QKeySequence::SelectAll);
        paste(text);
    }

    void typeInArguments(int row, int column, const QString &text)
    {
        clickCell(find<QTableView>("arguments"), row,
                  ArgumentModel::State); // A click on the current cell would delay F2.
        clickCell(find<QTableView>("arguments"), row, column);
        press(Qt::Key_F2);
        press(QKeySequence::SelectAll);
        press(Qt::Key_Backspace);
        type(text + '\n');
        waitUntilIdle();
    }

    void goToStep(int step)
    {
        find<QSpinBox>("stepNumber").setFocus();
        press(QKeySequence::SelectAll);
        type(QString::number(step) + '\n');
        waitUntilIdle();
    }
};

} // namespace

class PipelinesTest : public QObject
{
    Q_OBJECT

private slots:
    void anErrorAboutAMissingBufferOffersToCreateIt()
    {
        Scripter user;
        user.openPipeline("local spare = buffers.spare\n");
        user.run();
        QCOMPARE(user.window.state().jobs().outcome().kind, FailureKind::MissingBuffer);
        user.click("Create the buffer spare");
        user.waitUntilIdle();
        QCOMPARE(user.argument(1, ArgumentModel::Name), "spare");
        user.run();
        QCOMPARE(user.window.state().jobs().outcome().message, "");
    }

    void aLaunchTurnsIntoAScriptThatIsSavedAndUndone()
    {
        Scripter user;
        user.pasteSource("kernel void add(global int *x, int v) { x[get_global_id(0)] += v; }");
        user.run();
        user.setArgument(0, "[4] i");
        user.setArgument(1, "10");
        user.chooseFromMenu("Turn into a Script");
        user.waitUntil([&] { return user.showsScript(); });
        QVERIFY(user.script().text().contains("kernels.add("));
        user.run();
        QCOMPARE(user.cells(4), "10 11 12 13");

        user.script().append("buffers.x[0] = 7\n");
        QVERIFY(user.window.state().results().isResultStale());
        user.window.state().document().undoStack().undo();
        QVERIFY(!user.showsScript());
        user.window.state().document().undoStack().redo();
        QVERIFY(user.script().text().endsWith("buffers.x[0] = 7\n"));

        user.answering({qPath(user.scratch.path("mine.kpad"))}, [&] { user.chooseFromMenu("Save As…"); });
        QCOMPARE(qString(user.scratch.read("mine.lua")), user.script().text());
        QVERIFY(!user.window.isWindowModified());
        WindowDriver later(user.scratch.path("mine.kpad"));
        later.run();
        QCOMPARE(later.cells(4), "7 11 12 13");
    }

    void aProjectGoesBackToASingleLaunch()
    {
        Scripter user;
        user.openPipeline("-- mine\n", "spare = 'int[4] 0'\n");
        user.chooseFromMenu("Back to a Single Launch");
        QVERIFY(!user.showsScript());
        user.waitUntilIdle();
        user.setArgument(1, "5");
        user.press(QKeySequence::Save);
        QVERIFY(!contains(user.scratch.read("k.kpad"), "spare"));
        QCOMPARE(user.scratch.read("k.lua"), "-- mine\n");
        WindowDriver later(user.scratch.path("k.kpad"));
        later.run();
        QCOMPARE(later.cells(4), "5 6 7 8");
    }

    void undoingAValueLeavesWhatWasTypedSince()
    {
        Scripter user;
        user.openPipeline("kernels.add(4, nil, buffers.x, 1)\n");
        user.typeInArguments(0, ArgumentModel::Value, "[4] 5");
        QCOMPARE(user.argument(0, ArgumentModel::Value), "int[4] 5");
        user.rewrite("kernels.add(4, nil, buffers.x, 2)\n");
        user.window.state().document().undoStack().undo();
        user.run();
        QCOMPARE(user.cells(4), "2 3 4 5");
    }

    void aScriptThatAnotherProgramChangedIsNotOverwrittenUnasked()
    {
        Scripter user;
        user.openPipeline("-- first\n");
        user.scratch.write("k.lua", "-- from elsewhere\n");
        user.typeInArguments(0, ArgumentModel::Value, "[4] 5");
        user.press(QKeySequence::Save);
        QCOMPARE(user.scratch.read("k.lua"), "-- from elsewhere\n");
        user.rewrite("-- mine\n");
        user.answering({"No"}, [&] { user.press(QKeySequence::Save); });
        QCOMPARE(user.scratch.read("k.lua"), "-- from elsewhere\n");
        user.answering({"Yes"}, [&] { user.press(QKeySequence::Save); });
        QCOMPARE(user.scratch.read("k.lua"), "-- mine\n");
    }

    void errorsAreOnTheirLinesAndStopEndsALoop()
    {
        Scripter user;
        user.openPipeline("local x = buffers.x\nfor t = 1 do end\n");
        QVERIFY(user.showsScript());
        QVERIFY(user.script().isUnderlined(2, 1));
        user.script().recolor();
        QCOMPARE(user.script().SendScintilla(QsciScintilla::SCI_GETSTYLEAT, 0), QsciLexerLua::Keyword);

        user.rewrite("local x = buffers.x\n\nkernels.add(4, nil, x)\n");
        user.run();
        QVERIFY(user.script().isUnderlined(3, 1));
        QVERIFY(!user.script().isUnderlined(2, 1));
        QVERIFY2(user.script().annotation(2).contains("add"), qPrintable(user.script().annotation(2)));

        user.rewrite("while true do end");
        user.press(Qt::Key_F5);
        user.waitUntil([&] { return user.window.state().jobs().activity() == JobController::Activity::Running; });
        user.click("Stop");
        QCOMPARE(user.label("status"), "Stopped");
        user.press(Qt::CTRL | Qt::Key_Slash);
        QCOMPARE(user.script().text(), "-- while true do end");
        user.run();
        QVERIFY(user.window.state().jobs().outcome().ok());
    }

    void buffersAreAddedRenamedAndRemovedInTheTable()
    {
        Scripter user;
        user.openPipeline("buffers.x:copy_from(buffers.y)\n", "[expect]\nx = '[4] 9'\n");
        QCOMPARE(user.argument(1, ArgumentModel::Name), "Add…");
        user.typeInArguments(1, ArgumentModel::Name, "x");
        QCOMPARE(user.banner("problemBanner"), "There is a buffer “x” already.");
        user.typeInArguments(1, ArgumentModel::Name, "y");
        user.setArgument(1, "int[4] 9");
        user.run();
        QCOMPARE(user.argument(0, ArgumentModel::State), "✓ matches");
        QCOMPARE(user.argument(1, ArgumentModel::Type), "int");

        const Setup &setup = user.window.state().document().setup();
        user.typeInArguments(0, ArgumentModel::Name, "z");
        QVERIFY(setup.expectations.find("z") && !setup.expectations.find("x"));
        user.typeInArguments(0, ArgumentModel::Name, "");
        QCOMPARE(user.argument(0, ArgumentModel::Name), "y");
        QVERIFY(setup.expectations.empty());
    }

    void buffersAreShownAfterAnyStep()
    {
        Scripter user;
        user.openPipeline("for t = 1, 3 do\n  kernels.add(4, nil, buffers.x, 10)\nend\nbuffers.x:resize(2)\n",
                          "[expect]\nx = '[2] i + 30'\n");
        user.run();
        QVERIFY(user.label("status").contains("output matches"));
        for (const char *side : {"Expected", "Error", "After"})
            user.click(side);
        QCOMPARE(user.cells(2), "30 31");
        user.goToStep(2);
        QCOMPARE(user.cells(4), "20 21 22 23");
        QCOMPARE(user.label("scriptStep"), "add, on line 2");
        user.goToStep(0);
        QCOMPARE(user.cells(4), "0 1 2 3");
        user.goToStep(4);
        QVERIFY(user.label("status").contains("output matches"));
    }

    void theTimelineHasEveryCommandAndEachMemoryMode()
    {
        Scripter user;
        user.openPipeline("for t = 1, 5 do\n  kernels.add(4, nil, buffers.x, 1)\nend\n");
        user.chooseFromMenu("Pinned, for Faster Copies");
        user.run();
        QCOMPARE(user.argument(0, ArgumentModel::Type), "int (pinned)");
        user.chooseFromMenu("Timeline");
        QVERIFY(user.label("timelineSummary").endsWith("launches: 5"));
        const Timeline &timeline = user.window.state().results().timeline();
        auto &chart = user.find<TimelineChart>();
        const auto tipOf = [&](const Command &command, int row) {
            return chart.tipAt(chart.positionOf(double(command.start + command.end) / 2, row));
        };
        QVERIFY(tipOf(timeline.front(), 0).startsWith("upload x (pinned): "));
        QVERIFY(tipOf(timeline.at(3), 1).contains("From line 2 of the script"));
    }

    void aPipelineIsProfiledAndTuned()
    {
        Scripter user;
        user.openPipeline(
            "for t = 1, 6 // params.by do kernels.add(4, nil, buffers.x, params.by) end\n",
            "[params]\nby = 1\n[expect]\nx = '[4] i + 6'\n[sweep]\nby = '1, 4, 6'\n[bench]\nseconds = 0.2\n");
        user.click("Profile");
        user.waitUntilIdle();
        QVERIFY(user.window.measurements().profile()->timing.samples > 0);
        QVERIFY(user.label("verdict0").contains("whole script"));
        user.click("Tune");
        user.waitUntilIdle();
        QCOMPARE(user.window.measurements().tuning()->trials.size(), 3);
        user.chooseFromMenu("Apply the Best Configuration");
        QVERIFY(*user.window.state().document().setup().parameters.find("by") != "4"); // It adds too little.
    }

    void checkLeadsIntoTheLaunchThatIsAtFault()
    {
        Scripter user;
        user.openPipeline("kernels.add(4, nil, buffers.x, 1)\nkernels.shift(4, nil, buffers.x, buffers.y)\n",
                          "y = 'int[4] 0'\n");
        user.click("Check");
        user.waitUntilIdle();
        QVERIFY(user.source().isUnderlined(3, 5));
        user.click("Replay work-item 3");
        user.waitUntil([&] { return user.source().stepLine() == 3; });
        QCOMPARE(user.find<QComboBox>("checkedLaunch").currentText(), "Step 2: shift, on line 2");

        user.chooseFromMenu("Arguments");
        user.clickCell(user.find<QTableView>("arguments"), 0, ArgumentModel::Name);
        user.clickCell(user.table(), 0, 0);
        user.press(Qt::Key_F4);
        user.waitUntil([&] { return user.source().stepLine() == 1; });
        QCOMPARE(user.find<QComboBox>("checkedLaunch").currentText(), "Step 1: add, on line 1");
    }

    void theMenuExportsAProgramThatRuns()
    {
        Scripter user;
        user.openPipeline("kernels.add(4, nil, buffers.x, 1)\n", "[expect]\nx = '[4] i + 1'\n");
        user.chooseFromMenu("Export a Host Program…");
        user.find<QComboBox>("exportLanguage").setCurrentIndex(1);
        user.typeInDialog("out\n");
        user.waitUntilIdle();
        QVERIFY2(user.banner("fileBanner").contains("python3 main.py"), qPrintable(user.banner("runBanner")));
        QProcess python;
        python.setWorkingDirectory(qPath(user.scratch.path("out")));
        python.start("/usr/bin/python3", {"main.py"});
        QVERIFY(python.waitForFinished(60000));
        QVERIFY2(python.exitCode() == 0, python.readAllStandardError());
    }
};

const WindowSuite<PipelinesTest> pipelinesSuite;
#include "PipelinesTest.moc"
