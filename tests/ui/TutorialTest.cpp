#include "tests/support/WindowDriver.h"
#include "ui/panels/arguments/ArgumentModel.h"

#include <QProcess>
#include <QTabBar>
#include <QTabWidget>
#include <QToolButton>

using namespace kernelpad;
using namespace kernelpad::test;

namespace {

/// The texts that the tutorial gives its reader to paste or type, so that the test follows the page as it is.
struct TutorialPage
{
    QString text = resourceText(SOURCE_ROOT "/docs/tutorial.md");

    QString block(int number) const { return text.split("```").at(2 * number + 1).section(u'\n', 1).trimmed(); }
    QString valueOf(const QString &argument) const
    {
        return text.section(QString("| `%1` | `").arg(argument), 1).section(u'`', 0, 0);
    }
    QString kernel() const { return block(0); }
    QString expectation() const { return block(1); }
    QString fix() const { return block(2); }
    QString sweep() const { return block(3); }
    QStringList commands() const { return block(4).split(u'\n'); }
};

struct Newcomer : WindowDriver
{
    void command(const QKeySequence &keys)
    {
        press(keys);
        waitUntilIdle();
    }

    void clickTab(const QString &title)
    {
        QTabBar *bar = find<QTabWidget>("inputTabs").tabBar();
        for (int index = 0; index < bar->count(); ++index) {
            if (bar->tabText(index) == title)
                QTest::mouseClick(bar, Qt::LeftButton, {}, bar->tabRect(index).center());
        }
    }

    /// With KERNELPAD_PICTURES=FOLDER, the test takes the tutorial's pictures.
    void takePicture(const QString &name)
    {
        if (const QString folder = qEnvironmentVariable("KERNELPAD_PICTURES"); !folder.isEmpty()) {
            QTest::qWait(1500);
            QVERIFY(window.grab().save(QString("%1/tutorial-%2.png").arg(folder, name)));
        }
    }
};

} // namespace

class TutorialTest : public QObject
{
    Q_OBJECT

private slots:
    void leadsFromAPasteThroughAFaultToATunedKernel()
    {
        const TutorialPage page;
        Newcomer user;
        user.pasteSource(page.kernel());
        QCOMPARE(user.argument(1, ArgumentModel::Name), "out");
        user.run();

        user.setArgument(2, page.valueOf("n"));
        user.setArgument(0, page.valueOf("in"));
        user.clickCell(user.find<QTableView>("arguments"), 1, ArgumentModel::Name);
        user.typeInField("expectation", page.expectation());
        user.run();
        QCOMPARE(user.argument(1, ArgumentModel::State), "✗ 16 wrong");
        user.takePicture("wrong");

        user.command(Qt::CTRL | Qt::Key_K);
        MeasurementStore &measurements = user.window.measurements();
        QCOMPARE(measurements.inspection()->findings.size(), 1U);
        user.takePicture("race");
        user.click("Replay work-item (1, 0)");
        user.waitUntilIdle();
        QVERIFY(measurements.replay());
        QVERIFY(user.find("inspector").isAncestorOf(user.window.focusWidget()));
        user.press(Qt::SHIFT | Qt::Key_F10);

        user.source().setFocus();
        user.source().setCursorPosition(11, 0);
        user.press(Qt::Key_End);
        user.type(u'\n' + page.fix());
        user.run();
        const QString badge = user.find<QToolButton>("verdict").text();
        QVERIFY2(page.text.contains(u'"' + badge + u'"') && badge.startsWith("Matches"), qPrintable(badge));

        user.clickTab("Arguments");
        user.setArgument(2, "1024");
        user.command(Qt::Key_F9);
        user.clickTab("Sweep");
        user.clickCell(user.find<QTableView>("sweep"), 0, 0);
        user.type(page.sweep() + u'\n');
        user.command(Qt::CTRL | Qt::Key_T);
        QCOMPARE(std::ranges::count_if(measurements.tuning()->trials, &Trial::isTimed), 5);
        user.takePicture("tuned");
        user.click("Apply Best");
        user.waitUntilIdle();
        QVERIFY(user.window.state().document().setup().defines.find("TILE"));
        user.command(Qt::Key_F9);
        QCOMPARE(measurements.history().versions().size(), 2U);

        user.answering({qPath(user.scratch.path("transpose.kpad"))}, [&] { user.press(QKeySequence::Save); });
        user.answering({qPath(user.scratch.path("transpose.kpad"))}, [&] { user.press(QKeySequence::Open); });
        user.command(Qt::CTRL | Qt::Key_T);
        QCOMPARE(std::ranges::count_if(measurements.tuning()->trials, &Trial::isTimed), 5);
    }

    void itsCommandsSucceed()
    {
        const TutorialPage page;
        const Scratch folder;
        QStringList lines = page.kernel().split(u'\n');
        lines.insert(12, page.fix());
        folder.write("transpose.cl", lines.join(u'\n').toStdString());
        QCOMPARE(page.commands().size(), 3);
        for (const QString &command : page.commands()) {
            QProcess shell;
            shell.setWorkingDirectory(qPath(folder.path()));
            shell.start("sh", {"-c", "PATH='" BINARY_FOLDER "':$PATH; " + command});
            QVERIFY(shell.waitForFinished(120000));
            QVERIFY2(shell.exitCode() == 0, shell.readAllStandardError());
        }
    }
};

const WindowSuite<TutorialTest> tutorialSuite;
#include "TutorialTest.moc"
