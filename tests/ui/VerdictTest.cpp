#include "tests/support/WindowDriver.h"

#include <QLabel>
#include <QToolButton>

using namespace kernelpad;
using namespace kernelpad::test;

namespace {

constexpr auto guarded = "kernel void k(global int *x, int n)\n{\n    if (get_global_id(0) < n)\n"
                         "        x[get_global_id(0)] = 1 + 0 * x[get_global_id(0) - (n == 3)];\n}";

struct JudgingUser : WindowDriver
{
    void openSource(const std::string &source, const std::string &project)
    {
        scratch.write("k.cl", source);
        answering({qPath(scratch.write("k.kpad", "source = 'k.cl'\n" + project))},
                  [this] { press(QKeySequence::Open); });
    }

    void check()
    {
        press(Qt::CTRL | Qt::Key_K);
        waitUntilIdle();
    }

    QString badge() { return find<QToolButton>("verdict").text(); }
    const InspectionPtr &inspection() { return window.measurements().inspection(); }
};

} // namespace

class VerdictTest : public QObject
{
    Q_OBJECT

private slots:
    void errorsNansAndAnotherKernelsExpectationAreShown()
    {
        JudgingUser user;
        user.openSource("kernel void other(global float *out) {}\n"
                        "kernel void k(global float *y) { y[get_global_id(0)] = sqrt(y[get_global_id(0)]); }",
                        "kernel = 'k'\nglobal = 2\n[args]\ny = '4, 16'\n[expect]\nout = '2, 4 + 0x1p-18'\n");
        user.waitUntilIdle();
        user.run();
        QCOMPARE(user.label("status"), "Not run");
        user.click("Expect it of y");
        user.waitUntilIdle();
        user.run();
        QVERIFY2(user.label("status").endsWith("output matches (largest error 3.81e-06, relative 9.54e-07)"),
                 qPrintable(user.label("status")));

        user.typeInField("expectation", "");
        user.setArgument(0, "4, -1");
        user.run();
        QVERIFY2(user.label("status").endsWith("'y' holds 1 NaN; the first is y[1]"), qPrintable(user.label("status")));
        QVERIFY(user.badge().startsWith("Output has NaNs"));
    }

    void aFailedAssertionIsAWrongResult()
    {
        JudgingUser user;
        user.scratch.write("s.lua", "assert(buffers.x[0] == 1, 'x is not 1')");
        user.openSource(guarded, "host = 's.lua'\nbuffers.x = 'int[4]'\n");
        user.waitUntilIdle();
        user.run();
        QCOMPARE(user.label("status"), "The script failed");
        QVERIFY2(user.badge().startsWith("Assertion failed"), qPrintable(user.badge()));
    }

    void aRunShowsItsResultAndThenItsFindings()
    {
        JudgingUser user;
        user.chooseFromMenu("A missing barrier");
        user.waitUntilIdle();
        user.source().append("\n");
        QCOMPARE(user.badge(), "Faults not checked");

        QString atTheResult;
        const AppState &state = user.window.state();
        const QObject scope;
        connect(&state.jobs(), &JobController::commandEnded, &scope, [&] { atTheResult = user.badge(); });
        user.run();
        QVERIFY2(atTheResult.endsWith("checking…", Qt::CaseInsensitive), qPrintable(atTheResult));
        QVERIFY2(user.badge().endsWith("1 finding (checked all 8 groups)"), qPrintable(user.badge()));
        QVERIFY(user.source().isUnderlined(11, 8));
        QVERIFY(!user.find("inspector").isVisible());

        user.click(user.badge());
        QCOMPARE(user.label("findingTitle"), "Data race on line 11 · 504 times");
        user.click("Replay work-item 1");
        user.waitUntilIdle();
        QCOMPARE(user.source().stepLine(), 11);

        user.source().insertAt("    barrier(CLK_LOCAL_MEM_FENCE);\n", 10, 0);
        user.run();
        QCOMPARE(user.badge(), "Matches · no faults in all 8 groups");
        QVERIFY(!user.source().isUnderlined(12, 8));
    }

    void theBadgeSaysHowMuchIsKnown()
    {
        JudgingUser user;
        user.openSource(guarded, "global = [4194304]\nlocal = [64]\n[args]\nx = '[4194304]'\nn = 4194304");
        user.run();
        QVERIFY2(user.badge().startsWith("No faults in ") && user.badge().endsWith(" of 65,536 groups"),
                 qPrintable(user.badge()));

        user.chooseFromMenu("Quick Check with Each Run");
        user.setArgument(1, "3");
        user.run();
        QCOMPARE(user.badge(), "Faults not checked");
        user.chooseFromMenu("Quick Check with Each Run");
        user.run();
        QVERIFY2(user.badge().startsWith("2 findings (checked "), qPrintable(user.badge()));
    }

    void aWarningIsShownButIsNoFault()
    {
        JudgingUser user;
        user.openSource("kernel void k(global float *x)\n{\n    x[0] = sqrt(x[0]);\n}",
                        "global = [1]\n[args]\nx = '-1'");
        user.run();
        QCOMPARE(user.badge(), "Output has NaNs · 1 warning, no faults in the one group");
        user.check();
        QVERIFY(user.window.state().jobs().outcome().ok());
        QTRY_VERIFY(std::ranges::any_of(user.window.findChildren<QLabel *>("findingTitle"), [](const QLabel *title) {
            return title->isVisible() && title->text().startsWith("Arithmetic warning on line 3");
        }));
    }

    void theSimulatorTellsItsMacrosAfterAnotherProjectsTrace()
    {
        JudgingUser user;
        user.chooseFromMenu("A missing barrier");
        user.waitUntilIdle();
        user.check();
        user.openSource(
            "kernel void k(global int *x)\n{\n#ifdef cl_khr_fp64\n    x[0] = 2;\n#else\n    x[0] = 1;\n#endif\n}",
            "global = [1]\n[args]\nx = '0'");
        user.check();
        QCOMPARE(user.badge(), "No faults in the one group");
    }

    void aRunKeepsACheckThatSawMore()
    {
        JudgingUser user;
        user.openSource(guarded, "global = [262144]\nlocal = [64]\n[args]\nx = '[262144]'\nn = 262144");
        user.run();
        QVERIFY(!user.inspection()->isWhole());
        user.check();
        user.run();
        QCOMPARE(user.badge(), "No faults in all 4,096 groups");
    }

    void linesThatNeverRanAreDimmed()
    {
        JudgingUser user;
        user.openSource(guarded, "global = [4]\n[args]\nx = '[4]'\nn = 0");
        user.run();
        QCOMPARE(user.badge(), "No store ran in the one group");
        QVERIFY(user.source().isDimmed(4) && !user.source().isDimmed(3));
        user.check();
        QCOMPARE(user.window.state().jobs().outcome().status, Status::Partial);
        QCOMPARE(user.banner("runBanner"), "");
        QCOMPARE(user.label("status"), "Check: no faults in the one group, but no store to an output ran");
        QVERIFY(user.label("coverage").contains("Line 4 never ran."));

        user.chooseFromMenu("Arguments");
        user.setArgument(1, "4");
        QVERIFY(!user.source().isDimmed(4));
    }

    void liveChecksEachChange()
    {
        JudgingUser user;
        user.openSource(guarded, "global = [4]\n[args]\nx = '[4]'\nn = 4");
        user.press(Qt::Key_F6);
        JudgingUser::waitUntil([&] { return user.badge() == "No faults in the one group"; });
        user.setArgument(1, "3");
        JudgingUser::waitUntil([&] { return user.badge().contains("finding"); });
        QVERIFY(user.source().isUnderlined(4, 12));
        JudgingUser::waitUntil([&] { return user.window.state().results().samples().kernel().count() > 1; });
        QVERIFY(user.window.state().jobs().isLive());
    }

    void aFindingIsReplayedWhileTheCheckGoesOn()
    {
        JudgingUser user;
        user.window.state().jobs().setLimits({60, 3600});
        user.openSource("kernel void k(global int *x)\n{\n    for (int i = 0; i < 500; ++i)\n"
                        "        x[get_global_id(0) + 1] += i;\n}",
                        "global = [4000000]\nlocal = [8]\n[args]\nx = '[4000000]'");
        user.press(Qt::CTRL | Qt::Key_K);
        JudgingUser::waitUntil([&] { return user.inspection() && !user.inspection()->findings.empty(); });
        user.click("Replay work-item 3999999");
        JudgingUser::waitUntil([&] { return user.source().stepLine() == 4; });
        user.press(Qt::Key_F10);
        QCOMPARE(user.source().stepLine(), 3);

        const std::size_t groups = user.inspection()->coverage.groups.size();
        JudgingUser::waitUntil([&] { return user.inspection()->coverage.groups.size() > groups; });
        QVERIFY(user.window.measurements().isRunning(Study::Check));
        QCOMPARE(user.source().stepLine(), 3);
    }

    void aScriptsFindingIsReplayedWhileItsCheckGoesOn()
    {
        JudgingUser user;
        user.window.state().jobs().setLimits({60, 3600});
        user.scratch.write("host.lua", "for t = 1, 50000 do kernels.k(2, nil, buffers.x) end\n");
        user.openSource("kernel void k(global int *x)\n{\n    x[0] += 1 + get_global_id(0);\n}",
                        "host = 'host.lua'\n[buffers]\nx = 'int[1]'");
        user.press(Qt::CTRL | Qt::Key_K);
        JudgingUser::waitUntil([&] { return user.inspection() && !user.inspection()->findings.empty(); });
        user.click("Replay work-item 1");
        JudgingUser::waitUntil([&] { return user.source().stepLine() == 3; });
        QVERIFY(user.window.measurements().isRunning(Study::Check));
    }
};

const WindowSuite<VerdictTest> verdictSuite;
#include "VerdictTest.moc"
