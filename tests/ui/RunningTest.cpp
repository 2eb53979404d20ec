#include "tests/support/WindowDriver.h"
#include "ui/panels/arguments/ArgumentModel.h"
#include "ui/panels/measure/TimeChart.h"
#include "ui/state/Gallery.h"

#include <QComboBox>
#include <QPlainTextEdit>
#include <QRegularExpression>
#include <QTextBrowser>
#include <QTreeView>

using namespace kernelpad;
using namespace kernelpad::test;

class RunningTest : public QObject
{
    Q_OBJECT

private slots:
    void fromATypoToASavedResult()
    {
        WindowDriver user;
        user.press(QKeySequence::New);
        user.press(QKeySequence::SelectAll);
        user.type("kernel void twice(global const int *in, global int *out) {\nint i = get_global_id(0);\nout[i] = 2 * "
                  "in[j];\n}");
        user.press(Qt::CTRL | Qt::Key_Home);
        user.click("Run");
        user.waitUntilIdle();
        QVERIFY(user.source().isUnderlined(3, 21));
        QVERIFY(!user.source().isUnderlined(2, 9));

        user.clickCell(user.find<QTreeView>("diagnostics"), 0, 1);
        QTRY_COMPARE(user.label("cursor"), "Line 3, column 21");
        user.press(Qt::Key_Delete);
        user.type("i");
        user.press(Qt::CTRL | Qt::Key_B);
        user.waitUntilIdle();
        QVERIFY(!user.source().isUnderlined(3, 21));

        user.setArgument(0, "1, 2, 3, 4");
        user.press(Qt::ALT | Qt::Key_5);
        user.clickCell(user.table(), 0, 2);
        user.type("21\n");
        user.run();
        QCOMPARE(user.find<QComboBox>("buffer").currentText(), "out");
        QCOMPARE(user.cells(4), "2 4 42 8");

        const TimeChart &chart = user.find<TimeChart>();
        QCOMPARE(chart.pointCount(), 1);
        user.run();
        QCOMPARE(chart.pointCount(), 2);
        QVERIFY(user.label("status").startsWith("No rebuild needed · ran in"));
        user.click("Live");
        user.waitUntil([&] { return chart.pointCount() > 6; });
        user.click("Stop");
        QVERIFY(user.label("spread").contains("middle half"));
        QVERIFY(user.label("transfers").contains("from the device's events"));

        user.answering({qPath(user.scratch.path("twice.kpad"))}, [&] { user.press(QKeySequence::Save); });
        user.press(QKeySequence::New);
        user.answering({qPath(user.scratch.path("twice.kpad"))}, [&] { user.press(QKeySequence::Open); });
        QVERIFY(!user.window.state().results().result());
        user.run();
        QCOMPARE(user.cells(4), "2 4 42 8");
    }

    void aCrashAndAHangCostNothing()
    {
        WindowDriver user;
        user.pasteSource(kernels::crash);
        user.run();
        QVERIFY(user.banner("runBanner").startsWith("The kernel crashed (a segmentation fault"));
        QCOMPARE(user.source().text(), kernels::crash);

        user.pasteSource(kernels::endless);
        user.press(Qt::Key_F5);
        user.waitUntil([&] { return user.label("status").contains(QRegularExpression("Running… [0-9]+ s")); });
        user.type(" // typed meanwhile");
        user.click("Stop");
        QCOMPARE(user.label("status"), "Stopped");
        QVERIFY(user.source().text().endsWith("// typed meanwhile"));

        user.chooseFromMenu("Time Limits");
        user.typeInDialog("0.5\n");
        user.run();
        QVERIFY(user.banner("runBanner").contains("time limit of 0.5 s"));

        user.window.state().jobs().setLimits({});
        user.pasteSource("kernel void k(global int *out) { out[get_global_id(0)] = get_global_id(0) * 3; }");
        user.run();
        QCOMPARE(user.banner("runBanner"), "");
        QCOMPARE(user.cells(3), "0 3 6");
    }

    void everyGalleryEntryRunsAndMatches()
    {
        WindowDriver user;
        QVERIFY(user.label("status").contains("output matches"));
        QVERIFY(galleryProjects().size() >= 7);
        for (const Project &example : galleryProjects()) {
            user.chooseFromMenu(qString(example.setup.title));
            user.waitUntilIdle();
            QCOMPARE(user.find<QComboBox>("kernel").currentText(),
                     example.setup.script() ? "by the script" : qString(example.setup.kernel));
            QVERIFY(user.window.state().results().result()->verdict.ok());
            QCOMPARE(user.label("verdict"), example.setup.expectations.empty() ? "" : "✓ matches");
        }
        QVERIFY(user.window.minimumSizeHint().width() < 1000);
        QVERIFY(user.window.minimumSizeHint().height() < 600);
    }

    void aPastedKernelNeedsNoSetUp()
    {
        WindowDriver user;
        user.pasteSource(
            "kernel void grid(float a, global float *c, int n) { c[get_global_id(1) * n + get_global_id(0)] = a; }");
        user.run();
        QCOMPARE(user.cells(2), "1 1");
        QCOMPARE(user.argument(1, ArgumentModel::Value), "[n, n]");
        QCOMPARE(user.label("launchSummary"), "64 × 64 = 4,096 work-items, in groups that the driver chooses");
    }

    void valuesSurviveARebuildAndAChangeOfKernel()
    {
        WindowDriver user;
        user.pasteSource("kernel void k(global int *x, int v) { x[get_global_id(0)] = v; }");
        user.run();
        user.setArgument(1, "6 * 7");
        QCOMPARE(user.argument(1, ArgumentModel::State), "= 42");
        QVERIFY(user.label("bufferSummary").startsWith("Stale"));
        user.pasteSource("kernel void k(short v, global int *x) { x[get_global_id(0)] = v; }\n"
                         "kernel void other(global int *x, int v) { x[get_global_id(0)] = -v; }");
        user.run();
        QCOMPARE(user.cells(1), "42");
        user.find("kernel").setFocus();
        user.press(Qt::Key_Down);
        user.run();
        QCOMPARE(user.cells(1), "-42");
    }

    void anIllegalLaunchOffersItsFix()
    {
        WindowDriver user;
        user.typeInField("global", "1000");
        QCOMPARE(user.banner("problemBanner"),
                 "Global 1000 is not a multiple of local 64: use 1024 with a bounds check, or local 50.");
        user.click("Use local 50");
        user.run();
        QCOMPARE(user.label("launchSummary"), "1,000 work-items, in 20 groups of 50");
        QCOMPARE(user.label("verdict"), "✓ matches");
        user.find("global").setFocus();
        user.press(QKeySequence::Undo);
        user.press(QKeySequence::Undo);
        user.waitUntilIdle();
        QCOMPARE(user.label("launchSummary"), "1,024 work-items, in 16 groups of 64");
    }

    void runTakesWhatIsStillBeingTyped()
    {
        WindowDriver user;
        user.clickCell(user.find<QTableView>("arguments"), 3, ArgumentModel::Value);
        user.type("3");
        user.run();
        QCOMPARE(user.label("bufferSummary"), "float[3] · 3 changed");
    }

    void liveFollowsEdits()
    {
        WindowDriver user;
        user.press(Qt::Key_F6);
        user.setArgument(1, "[n] 100");
        user.waitUntil([&] { return user.cells(2) == "100 101"; });
        QVERIFY(user.window.state().jobs().isLive());
        user.setArgument(3, "nonsense");
        user.waitUntilIdle();
        QVERIFY(user.banner("problemBanner").contains("unknown name 'nonsense'"));
    }

    void definesAndOptionsReachTheBuild()
    {
        WindowDriver user;
        user.pasteSource("kernel void k(global int *x) { x[get_global_id(0)] = A + B; }");
        user.press(Qt::ALT | Qt::Key_3);
        user.typeInField("options", "-DA=1 -DB=2");
        auto &defines = user.find<QTableView>("defines");
        user.clickCell(defines, 0, 0);
        user.type("2B\n");
        QVERIFY(user.banner("optionsBanner").contains("is not a valid name"));
        user.type("B=20\n");
        user.run();
        QCOMPARE(user.cells(1), "21");
        user.press(QKeySequence::Undo);
        user.run();
        QCOMPARE(defines.model()->rowCount(), 1);
        QCOMPARE(user.cells(1), "3");
        user.typeInField("options", "-DA=1");
        QVERIFY(user.find<QPlainTextEdit>("rawLog").toPlainText().contains("undeclared identifier 'B'"));
    }

    void printfHasItsOwnCappedPane()
    {
        WindowDriver user;
        const auto &pane = user.find<QPlainTextEdit>("printf");
        user.pasteSource(kernels::flood);
        user.run();
        QCOMPARE(pane.toPlainText().size(), 256 * 1024);
        QVERIFY(user.banner("printfBanner").startsWith("The printf output was cut"));
        user.pasteSource(R"(kernel void hello() { printf("<b>hi</b>\n"); })");
        user.run();
        QVERIFY(pane.isVisible());
        QCOMPARE(pane.toPlainText(), "<b>hi</b>\n");
        QCOMPARE(user.banner("printfBanner"), "");
    }

    void anotherDeviceCanBePicked()
    {
        const EveryDriver drivers;
        WindowDriver user;
        auto &platforms = user.find<QComboBox>("platform");
        QVERIFY(platforms.findText("rusticl (no devices)") >= 0);
        platforms.setFocus();
        user.type("Ocl");
        user.waitUntilIdle();
        QCOMPARE(user.find<QComboBox>("device").currentText(), "Oclgrind Simulator");
        QVERIFY(user.label("spread").startsWith("Stale"));
        const QString page = user.find<QTextBrowser>("devicePage").toPlainText();
        QVERIFY(page.contains("Local memory\n32 KiB") && page.contains("Arithmetic in double."));
        user.run();
        QCOMPARE(user.label("verdict"), "✓ matches");
    }

    void withNoDeviceItSaysWhatToInstall()
    {
        const Scratch vendors;
        const ScopedVariable variable("OCL_ICD_VENDORS", vendors.path());
        WindowDriver user;
        QVERIFY(user.banner("runBanner").contains("sudo apt install pocl-opencl-icd"));
        QVERIFY(user.source().text().contains("vector_add"));
        std::filesystem::copy("/etc/OpenCL/vendors/pocl.icd", vendors.path());
        user.click("Look again");
        user.run();
        QCOMPARE(user.label("verdict"), "✓ matches");
    }
};

const WindowSuite<RunningTest> runningSuite;
#include "RunningTest.moc"
