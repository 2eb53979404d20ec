#include "core/base/Files.h"
#include "tests/support/WindowDriver.h"
#include "ui/panels/arguments/ArgumentModel.h"
#include "ui/state/PauseBuilder.h"

#include <QLabel>
#include <QTabWidget>
#include <QTableView>

using namespace kernelpad;
using namespace kernelpad::test;

namespace {

QString typical(const std::string &name)
{
    return qString(readFile(format(SOURCE_ROOT "/tests/data/typical/{}.cl", name), UINT32_MAX));
}

} // namespace

class PasteTest : public QObject
{
    Q_OBJECT

private slots:
    void theTableFollowsWithoutABuild()
    {
        WindowDriver driver;
        driver.find<PauseBuilder>().setEnabled(false);
        const BuildResultPtr before = driver.window.state().results().lastBuild();
        driver.pasteSource(typical("graph"));
        driver.waitUntilIdle();
        QCOMPARE(driver.window.state().results().lastBuild(), before);
        QCOMPARE(driver.argument(0, ArgumentModel::Value), "[n] {.first = 4 * i, .degree = randint(0, 5)}");
        QCOMPARE(driver.find<QLabel>("inferenceReason").text(), "The global size is inferred: line 6 tests i >= n.");

        WindowDriver::clickCell(driver.find<QTableView>("arguments"), 2, ArgumentModel::Name);
        QCOMPARE(driver.find<QLabel>("inferenceReason").text(),
                 "weights is inferred: line 10 reads weights[edges[nodes[i].first + e]].");
    }

    void typingLeavesTheTableAlone()
    {
        WindowDriver driver;
        driver.find<PauseBuilder>().setEnabled(false);
        driver.pasteSource("kernel void k(global int *first) { first[0] = 1; }");
        driver.waitUntilIdle();
        driver.source().setCursorPosition(0, 31);
        WindowDriver::type(", int second");
        driver.waitUntilIdle();
        QCOMPARE(driver.find<QTableView>("arguments").model()->rowCount(), 1);
    }

    void oneKeyRunsItOrShowsItsFault_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("right");
        QTest::addColumn<QString>("wrong");
        QTest::addColumn<int>("line");
        QTest::newRow("softmax") << "softmax"
                                 << "    barrier(CLK_LOCAL_MEM_FENCE); // The"
                                 << "// The" << 17;
        QTest::newRow("histogram") << "histogram"
                                   << " atomic_inc(&own[pixels[i]]);"
                                   << " own[pixels[i]]++;" << 12;
        QTest::newRow("sparse") << "sparse"
                                << "k < starts["
                                << "k <= starts[" << 14;
        QTest::newRow("tiled") << "tiled"
                               << "  barrier(CLK_LOCAL_MEM_FENCE); // Before"
                               << "// Before" << 18;
    }

    void oneKeyRunsItOrShowsItsFault()
    {
        QFETCH(QString, name);
        QFETCH(QString, right);
        QFETCH(QString, wrong);
        QFETCH(int, line);
        WindowDriver driver;
        const RunChecker &checker = driver.window.state().jobs().runChecker();
        QString source = typical(name.toStdString());
        driver.pasteSource(source);
        driver.run();
        QVERIFY(driver.window.state().jobs().outcome().ok());
        QVERIFY(checker.result()->inspection->findings.empty());
        QVERIFY(checker.result()->inspection->hasCounts());

        driver.pasteSource(source.replace(right, wrong));
        driver.run();
        const auto isOnLine = [&](const Finding &finding) {
            return finding.where.line == line || finding.other.line == line;
        };
        QVERIFY(std::ranges::any_of(checker.result()->inspection->findings, isOnLine));
    }

    void aPastedKernelDoesNotKeepTheExamplesName()
    {
        WindowDriver driver;
        const auto tabName = [&] {
            return driver.window.findChild<EditorPane *>()->findChild<QTabWidget *>()->tabText(0);
        };
        QCOMPARE(tabName(), "vector_add.cl");
        driver.pasteSource("kernel void k(global int *x) { x[0] = missing; }");
        driver.run();
        QCOMPARE(tabName(), "untitled.cl");
        QCOMPARE(driver.window.state().results().lastBuild()->diagnostics.at(0).file, "untitled.cl");
        driver.source().undo();
        QCOMPARE(tabName(), "vector_add.cl");
    }

    void aLongerBufferIsSaidInPlainSight()
    {
        WindowDriver driver;
        driver.pasteSource("kernel void k(global const int *x, global int *y, int n)\n{ int i = get_global_id(0); if "
                           "(i < n) y[i] = x[i + 1]; }");
        driver.waitUntilIdle();
        QCOMPARE(driver.argument(0, ArgumentModel::State), "⚠ lengthened");
        QVERIFY(
            driver.banner("problemBanner").startsWith("x: line 2 reads x[i + 1], so the buffer is made longer than n"));
    }

    void sizesThatDisagreeWithABufferCanFollowIt()
    {
        WindowDriver driver;
        driver.pasteSource(kernels::add);
        driver.waitUntilIdle();
        driver.setArgument(3, "2");
        driver.setArgument(0, "1, 2, 3");
        driver.waitUntilIdle();
        QCOMPARE(driver.argument(0, ArgumentModel::State), "⚠ partly used");
        driver.click("Infer n");
        driver.waitUntilIdle();
        QCOMPARE(driver.argument(3, ArgumentModel::Value), "count(a)");
        QCOMPARE(driver.banner("problemBanner"), "");
    }

    void aSavedProjectFollowsAnotherFile()
    {
        WindowDriver driver;
        const auto file = driver.scratch.write("x.csv", "1,2,3\n4,5,6\n");
        driver.pasteSource(typical("softmax"));
        driver.waitUntilIdle();
        driver.window.state().document().edit({}, [&](Setup &setup) { setup.arguments["x"] = {"@" + file.string()}; });
        driver.run();
        driver.answering({qPath(driver.scratch.path("p.kpad"))}, [&] { driver.press(QKeySequence::Save); });
        QVERIFY(contains(driver.scratch.read("p.kpad"), "rows(x)"));

        driver.scratch.write("x.csv", "1,2\n3,4\n5,6\n");
        WindowDriver reopened(driver.scratch.path("p.kpad"));
        reopened.run();
        QCOMPARE(reopened.window.state().results().result()->buffers.at("y").after.shape, Shape({3, 2}));
        QCOMPARE(reopened.window.state().results().result()->buffers.at("y").changed.count, 6U);
    }
};

const WindowSuite<PasteTest> pasteSuite;
#include "PasteTest.moc"
#include "ui/panels/editor/EditorPane.h"
