#include "core/base/Files.h"
#include "tests/support/WindowDriver.h"
#include "ui/panels/arguments/ArgumentModel.h"
#include "ui/panels/arguments/StudyPages.h"
#include "ui/panels/compiled/KernelPanel.h"
#include "ui/panels/measure/TimeChart.h"
#include "ui/widgets/RowTable.h"

#include <QComboBox>
#include <QHeaderView>
#include <QJsonArray>
#include <QJsonDocument>
#include <QMenu>
#include <QPlainTextEdit>
#include <QScrollBar>
#include <QTabBar>
#include <QTabWidget>
#include <QTextBlock>

using namespace kernelpad;
using namespace kernelpad::test;

namespace {

/// It wastes time in proportion to `rounds`.
QString sourceWith(const QString &rounds, const QString &factor = "2")
{
    return QString(
               "kernel void scale(global const float *x, global float *y, int n)\n{\n    volatile float waste = 0;\n"
               "    for (int k = 0; k < %1; ++k) waste += k;\n    int i = get_global_id(0);\n    if (i < n) y[i] = %2 "
               "* x[i];\n}\n")
        .arg(rounds, factor);
}

struct MeasuringUser : WindowDriver
{
    explicit MeasuringUser(const QString &text, const std::string &more = "")
    {
        scratch.write("k.cl", text.toStdString());
        open(scratch.write(
            "k.kpad", "source = 'k.cl'\n[args]\nn = 512\nx = '[n] i + 1'\ny = '[n]'\n[bench]\nseconds = 0.1\n" + more));
    }

    void open(const std::filesystem::path &path)
    {
        answering({qPath(path)}, [this] { press(QKeySequence::Open); });
    }

    void command(const QKeySequence &keys)
    {
        press(keys);
        waitUntilIdle();
    }

    void show(const QString &page)
    {
        auto &tabs = find<QTabWidget>("chartTabs");
        for (int index = 0; index < tabs.count(); ++index) {
            if (tabs.tabText(index) == page)
                QTest::mouseClick(tabs.tabBar(), Qt::LeftButton, {}, tabs.tabBar()->tabRect(index).center());
        }
        QTest::qWait(50);
    }

    void chooseTarget(const QString &picker, const QString &target)
    {
        auto &box = find<QComboBox>(picker);
        box.showPopup();
        box.view()->setCurrentIndex(box.model()->index(box.findData(target), 0));
        QTest::keyClick(box.view(), Qt::Key_Return);
        waitUntilIdle();
    }

    QStringList column(const QString &table, int number)
    {
        QStringList cells;
        const QAbstractItemModel &model = *find<RowTable>(table).model();
        for (int row = 0; row < model.rowCount(); ++row)
            cells += model.index(row, number).data().toString().trimmed();
        return cells;
    }

    std::string saved(const QString &entry, const std::string &name)
    {
        answering({qPath(scratch.path(name))}, [&] { chooseFromMenu(entry); });
        return scratch.read(name);
    }

    /// Whether the open page is saved in all three ways.
    void checkSaving(const std::string &name, const std::string &inTable)
    {
        const QImage picture = QImage::fromData(QByteArray::fromStdString(saved("PNG", name + ".png")));
        QVERIFY(picture.width() >= 1600 && !picture.allGray());
        QVERIFY(saved("PDF", name + ".pdf").starts_with("%PDF"));
        QVERIFY(contains(saved("CSV Table", name + ".csv"), inTable));
    }

    MeasurementStore &measurements() { return window.measurements(); }
};

} // namespace

class MeasuringTest : public QObject
{
    Q_OBJECT

private slots:
    void aProfileFillsItsChartsWhileItRuns()
    {
        MeasuringUser user(sourceWith("10"));
        user.press(Qt::ALT | Qt::Key_8);
        user.typeInField("flops", "2 * m");
        QVERIFY(user.label("measureStatus").contains("unknown name 'm'"));
        user.typeInField("flops", "2 * n");
        user.typeInField("seconds", "600");
        user.typeInField("precision", "0");
        user.click("Cold");
        user.click("Profile");
        auto &chart = user.find<TimeChart>();
        user.waitUntil([&] { return chart.pointCount() > 0; });
        const int first = chart.pointCount();
        user.waitUntil([&] { return chart.pointCount() > first; });
        user.click("Stop");
        QVERIFY(user.label("method").contains("cold caches: stopped · first launch"));
        user.chooseFromMenu("Look for Devices");
        user.waitUntilIdle();
        QVERIFY(user.measurements().history().versions().empty());

        user.typeInField("seconds", "0.2");
        user.command(Qt::Key_F9);
        QVERIFY(user.label("spread").contains("% interval"));
        QVERIFY(user.label("transfers").contains(QRegularExpression("^[0-9.]+ .?FLOP/s")));
        QCOMPARE(user.cells(3), "2 4 6");
        const Profile::Point sample = user.measurements().profile()->samples.front();
        QVERIFY(chart.tipAt(chart.positionOf(sample.at, user.measurements().profile()->timing.time.median))
                    .startsWith("Sample "));
        user.checkSaving("samples", "sample,at_ns,time_ns\n1,0,");

        user.show("Timeline");
        auto &timeline = user.find<ChartView>("timelineChart");
        const Command &kernel = user.measurements().profile()->steadyRun.at(2);
        QVERIFY(timeline.tipAt(timeline.positionOf(double(kernel.start), 2))
                    .contains(QRegularExpression(
                        "kernel scale: .*\nQueued at .*\nSubmitted at .*\nStarted at .*\nEnded at")));
        user.checkSaving("timeline", "steady run,kernel,scale");
        QVERIFY(!QJsonDocument::fromJson(QByteArray::fromStdString(user.saved("Chrome Trace", "t.json")))["traceEvents"]
                     .toArray()
                     .isEmpty());

        user.press(Qt::ALT | Qt::Key_2);
        user.setArgument(2, "256");
        QVERIFY(user.label("spread").startsWith("Stale"));
        user.run();
        QVERIFY(user.label("spread").contains("one run"));
        QVERIFY(user.label("timelineSummary").startsWith("The kernel is"));
    }

    void theWheelZoomsAndADoubleClickFits()
    {
        MeasuringUser user(sourceWith("10"));
        user.command(Qt::Key_F9);
        auto &chart = user.find<TimeChart>();
        QWidget *plot = chart.findChild<QWidget *>();
        const auto scale = [&] { return (chart.positionOf(1e6, 0) - chart.positionOf(0, 0)).x(); };
        QTest::qWait(50);
        const double fitted = scale();
        const QPoint middle = plot->rect().center();
        QWheelEvent wheel(middle, plot->mapToGlobal(middle), {}, {0, 600}, {}, {}, Qt::NoScrollPhase, false);
        QApplication::sendEvent(plot, &wheel);
        QVERIFY(scale() > 1.5 * fitted);
        QTest::mouseDClick(plot, Qt::LeftButton);
        QTRY_VERIFY(std::abs(scale() / fitted - 1) < 0.05);
    }

    void versionsAreComparedRestoredAndKept()
    {
        MeasuringUser user(sourceWith("9000"));
        user.command(Qt::Key_F9);
        user.show("History");
        user.click("Pin as Baseline");
        user.pasteSource(sourceWith("1"));
        user.command(Qt::Key_F9);
        QVERIFY(
            user.label("verdict0").contains(QRegularExpression("× faster \\(.*\\) than version 1; the outputs agree")));
        user.pasteSource(sourceWith("1", "3"));
        user.command(Qt::Key_F9);
        QCOMPARE(user.column("versions", 3), QStringList({"✗ wrong", "✓ right", "unchecked"}));
        QCOMPARE(user.column("versions", 2).last(), "★ the baseline");
        user.checkSaving("history", ",right,version 1,faster,");

        user.pasteSource("// not yet measured");
        user.clickCell(user.find<RowTable>("versions"), 1, 0);
        QVERIFY(user.find<QPlainTextEdit>("versionSource").toPlainText().startsWith(sourceWith("1")));
        user.click("Restore");
        user.waitUntilIdle();
        QCOMPARE(user.source().text(), sourceWith("1"));
        QCOMPARE(user.column("versions", 1).first(), "not timed");
        user.run();
        QCOMPARE(user.cells(2), "2 4");

        user.answering({qPath(user.scratch.path("copy.kpad"))}, [&] { user.chooseFromMenu("Save As"); });
        user.press(QKeySequence::New);
        QVERIFY(user.column("versions", 0).isEmpty());
        user.open(user.scratch.path("copy.kpad"));
        QCOMPARE(user.column("versions", 0), QStringList({"4", "3", "2", "1"}));
        QCOMPARE(user.measurements().history().baseline, 1);
    }

    void theStepsOfALadderShareAHistory()
    {
        WindowDriver user;
        for (const char *step : {"Triad 1", "Triad 3"}) {
            user.chooseFromMenu(step);
            user.waitUntilIdle();
            user.press(Qt::Key_F9);
            user.waitUntilIdle();
            if (!user.window.measurements().history().baseline)
                user.chooseFromMenu("Pin or Unpin");
        }
        QVERIFY(user.label("verdict0").contains("version 1; the outputs agree"));
        user.chooseFromMenu("Transpose 1");
        QVERIFY(user.window.measurements().history().versions().empty());
    }

    void theRooflinePlacesTheKernel()
    {
        MeasuringUser user(sourceWith("10"), "flops = '2 * n'\nbytes = '8 * n'\n");
        user.chooseFromMenu("Measure the Ceilings");
        user.waitUntilIdle();
        user.command(Qt::Key_F9);
        QVERIFY(user.label("share").contains(QRegularExpression("^scale reaches [0-9.]+ % of the \\w+ ceiling")));
        auto &chart = user.find<ChartView>("rooflineChart");
        QVERIFY(chart.tipAt(chart.positionOf(0.25, 1024e9 / user.measurements().profile()->timing.time.median))
                    .startsWith("scale: "));
        user.checkSaving("roofline", "\nkernel scale,");
        QCOMPARE(WindowDriver().window.measurements().ceilings()->bandwidth, user.measurements().ceilings()->bandwidth);
    }

    void scalingHasALineForEachDevice()
    {
        MeasuringUser user(sourceWith("1"));
        user.press(Qt::ALT | Qt::Key_8);
        QMenu *targets = user.find<MeasurePage>().findChild<QMenu *>();
        emit targets->aboutToShow();
        targets->actions().last()->trigger();
        user.show("Scaling");
        user.typeInField("vary", "n = 16..64");
        const ScalingPtr scaling = user.measurements().scaling();
        QCOMPARE(scaling->lines.size(), 2U);
        auto &chart = user.find<ChartView>("scalingChart");
        QTest::qWait(50);
        QVERIFY(chart.tipAt(chart.positionOf(32, scaling->lines[1].points.at(1).timing.time.median))
                    .startsWith("device Oclgrind Simulator, n = 32"));
        QVERIFY(std::abs((chart.positionOf(64, 1) + chart.positionOf(16, 1) - 2 * chart.positionOf(32, 1)).x()) < 0.01);
        user.checkSaving("scaling", "Simulator,64,ok,");
    }

    void oneClickTunesTheLocalSize()
    {
        MeasuringUser user(sourceWith("10"));
        user.click("Tune");
        user.waitUntilIdle();
        QCOMPARE(user.column("configurations", 0).size(), 8);
        const QString best = user.column("configurations", 0).first();
        QCOMPARE(user.column("configurations", 1).first(), "★ best");
        user.click("Apply Best");
        user.waitUntilIdle();
        QCOMPARE(qString(user.window.state().document().setup().launch().local), best);
        QVERIFY(!user.label("tuningDetail").startsWith("Stale"));
        user.pasteSource(sourceWith("11"));
        QVERIFY(user.label("tuningDetail").startsWith("Stale"));
    }

    void aSweepIsTypedSortedMappedAndSaved()
    {
        MeasuringUser user(sourceWith("ROUNDS", "FACTOR"), "[defines]\nROUNDS = 9000\nFACTOR = 2\n");
        user.press(Qt::ALT | Qt::Key_9);
        for (const int row : {0, 1}) {
            user.clickCell(user.find<QTableView>("sweep"), row, 0);
            user.type(row == 0 ? "ROUNDS=30000,1,9000\n" : "FACTOR=2,3,oops\n");
        }
        user.typeInField("constraints", "ROUNDS != 9000");
        QTRY_COMPARE(user.label("sweepStatus"), "9 combinations, of which Tune (Ctrl+T) tries 6");
        user.command(Qt::CTRL | Qt::Key_T);
        QCOMPARE(user.column("configurations", 2).mid(0, 2), QStringList({"★ best", "dropped"}));
        QCOMPARE(user.column("configurations", 2).filter("✗ wrong").size(), 2);
        QCOMPARE(user.column("configurations", 5).filter("undeclared identifier 'oops'").size(), 2);
        QVERIFY(user.label("tuningDetail").contains("faster"));

        QHeaderView *header = user.find<RowTable>("configurations").horizontalHeader();
        QTest::mouseClick(header->viewport(), Qt::LeftButton, {}, {header->sectionSize(0) / 2, 5});
        QCOMPARE(user.column("configurations", 0).join(' '), "1 1 1 30000 30000 30000");
        user.click("Heat Map");
        QTest::qWait(50);
        auto &map = user.find<ChartView>("heatMap");
        QVERIFY(map.tipAt(map.positionOf(0, 1)).contains(QRegularExpression("^ROUNDS=1 FACTOR=2\n.*best")));
        user.checkSaving("tuning", "\n1,2,ok,best,");
        QCOMPARE(QJsonDocument::fromJson(QByteArray::fromStdString(user.saved("JSON", "t.json")))["best"][0]["ROUNDS"],
                 1);

        user.click("Apply Best");
        user.waitUntilIdle();
        user.press(QKeySequence::Save);
        const std::string project = user.scratch.read("k.kpad");
        QVERIFY(contains(project, "ROUNDS = 1\n") && contains(project, "[sweep]\nROUNDS = \"30000,1,9000\""));
    }

    void aStoppedSweepGoesOn()
    {
        MeasuringUser user(sourceWith("9 + 0 * SAME"), "[defines]\nSAME = 1\n[sweep]\nSAME = '1..40+1'\n");
        user.press(Qt::ALT | Qt::Key_8);
        user.typeInField("precision", "0");
        user.typeInField("seconds", "600");
        user.chooseFromMenu("Tune Afresh");
        const auto isAny = [&](auto test) {
            return user.measurements().tuning() && std::ranges::any_of(user.measurements().tuning()->trials, test);
        };
        user.waitUntil([&] { return isAny([](const Trial &trial) { return trial.ratio.median > 0; }); });
        user.click("Stop");
        QVERIFY(user.label("tuningDetail").startsWith("Stopped"));
        user.click("Tune");
        user.waitUntil([&] { return isAny(&Trial::isResumed); });
        user.click("Stop");
        user.run();
        QCOMPARE(user.cells(2), "2 4");
    }

    void theKernelPageShowsFactsAndCode()
    {
        MeasuringUser user(sourceWith("1"));
        QVERIFY(user.label("facts").contains("Preferred group"));
        user.chooseFromMenu("Show Compiled Code");
        user.waitUntilIdle();
        const auto &code = user.find<QPlainTextEdit>("compiledCode");
        QVERIFY(code.isVisible() && code.toPlainText().contains("_pocl_kernel_scale:"));
        user.pasteSource(sourceWith("2"));
        QVERIFY(user.label("codeNote").startsWith("Stale"));
    }

    void theCodeOfATargetIsLinkedWithTheSource()
    {
        MeasuringUser user(sourceWith("1"));
        user.show("Kernel");
        user.chooseTarget("codeTarget", "sm_90");
        QVERIFY(user.label("facts").contains("Registers"));
        auto &code = user.find<QPlainTextEdit>("compiledCode");
        user.source().setCursorPosition(5, 0);
        QTRY_VERIFY(!code.extraSelections().isEmpty());
        for (const QTextEdit::ExtraSelection &mark : code.extraSelections())
            QVERIFY(mark.cursor.block().text().startsWith("   6 "));

        int wanted = 0;
        connect(&user.find<KernelPanel>(), &KernelPanel::lineWanted, this,
                [&](const SourceLine &line) { wanted = line.line; });
        const QTextCursor found = code.document()->find(QRegularExpression("^   5 "));
        QVERIFY(!found.isNull());
        code.verticalScrollBar()->setValue(found.blockNumber());
        QTest::mouseClick(code.viewport(), Qt::LeftButton, {}, code.cursorRect(found).center());
        QCOMPARE(wanted, 5);
        user.click("Occupancy");
        user.checkSaving("occupancy", "32,0.5,group-count");
    }

    void adviceLeadsToItsLineAndItsExample()
    {
        MeasuringUser user(sourceWith("1"));
        user.chooseFromMenu("Transpose 1");
        user.waitUntilIdle();
        user.command(Qt::SHIFT | Qt::Key_F9);
        user.waitUntil([&] { return user.measurements().advice() != nullptr; });
        user.waitUntilIdle();
        QVERIFY(user.label("adviceSummary").startsWith("transpose takes"));
        QVERIFY(user.measurements().ceilings() && user.measurements().code());

        user.chooseTarget("adviceTarget", "sm_90");
        QVERIFY(user.label("adviceTitle").startsWith("Scattered accesses on line"));
        user.click("Go to the line");
        int line = 0;
        int column = 0;
        user.source().getCursorPosition(&line, &column);
        QVERIFY(user.source().text(line).contains("out["));
        user.click("Open “Transpose 2: Tiles in local memory”");
        QTRY_VERIFY(user.source().text().contains("local float"));
        QVERIFY(!user.measurements().advice());
    }

    void versionsAreNamedAndTheirChangesShown()
    {
        MeasuringUser user(sourceWith("7"));
        user.command(Qt::Key_F9);
        user.show("History");
        user.click("Name…");
        user.typeInDialog("first\n");
        QTRY_COMPARE(user.column("versions", 0), QStringList{"1 first"});
        user.pasteSource(sourceWith("8"));
        user.command(Qt::Key_F9);
        user.show("History");
        user.click("Changes");
        QVERIFY(
            user.find<QPlainTextEdit>("versionChanges")
                .toPlainText()
                .contains(
                    "\n-    for (int k = 0; k < 7; ++k) waste += k;\n+    for (int k = 0; k < 8; ++k) waste += k;\n"));
    }
};

const WindowSuite<MeasuringTest> measuringSuite;
#include "MeasuringTest.moc"
