#include "tests/support/WindowDriver.h"
#include "ui/panels/arguments/ArgumentModel.h"

#include <QAbstractItemModelTester>
#include <QClipboard>
#include <QStatusBar>

using namespace kernelpad;
using namespace kernelpad::test;

namespace {

/// Shows the input of a kernel with one buffer, which doubles its second element.
void openBuffer(WindowDriver &user, const QString &type, const QString &value)
{
    user.pasteSource(
        QStringLiteral("kernel void k(global %1 *x) { if (get_global_id(0) == 0) x[1] += x[1]; }").arg(type));
    user.press(Qt::CTRL | Qt::Key_B);
    user.waitUntilIdle();
    user.setArgument(0, value);
    user.click("Before");
    user.clickCell(user.table(), 0, 0);
}

bool has(WindowDriver &user, int column, BufferModel::Role role)
{
    return user.table().cells().index(0, column).data(role).toBool();
}

} // namespace

class BuffersTest : public QObject
{
    Q_OBJECT

private slots:
    void typedCellsCanBeUndone()
    {
        WindowDriver user;
        openBuffer(user, "uchar", "1, 2, 3");
        user.type("300\n");
        QCOMPARE(user.banner("bufferBanner"), "Cell [0] is unchanged: 300 does not fit in uchar (0 to 255).");
        user.type("1 << 4\n");
        user.waitUntilIdle();
        QCOMPARE(user.cells(3), "16 2 3");
        QVERIFY(has(user, 0, BufferModel::EditedRole));
        user.press(QKeySequence::Undo);
        user.waitUntilIdle();
        QCOMPARE(user.cells(3), "1 2 3");
        user.press(Qt::CTRL | Qt::Key_Y);
        user.waitUntilIdle();
        QCOMPARE(user.cells(3), "16 2 3");
    }

    void outputsMarkWhatChangedAndWhatIsWrong()
    {
        WindowDriver user;
        openBuffer(user, "int", "1, 2, 3");
        user.typeInField("expectation", "1, 4, 5");
        user.run();
        QCOMPARE(user.cells(3), "1 4 3");
        QVERIFY(!has(user, 0, BufferModel::ChangedRole) && has(user, 1, BufferModel::ChangedRole));
        QVERIFY(!has(user, 1, BufferModel::WrongRole) && has(user, 2, BufferModel::WrongRole));
        QCOMPARE(user.argument(0, ArgumentModel::State), "✗ 1 wrong");
        user.click("Expected");
        QCOMPARE(user.cells(3), "1 4 5");
        user.click("Show first");
        QCOMPARE(user.table().currentIndex().data().toString(), "3");
        user.click("Before");
        QCOMPARE(user.cells(3), "1 2 3");
    }

    void theToleranceCanBeLoosened()
    {
        WindowDriver user;
        openBuffer(user, "float", "1, 2");
        user.typeInField("expectation", "1.25, 4");
        user.run();
        QCOMPARE(user.label("verdict"), "✗ 1 wrong");
        user.click("Tolerance…");
        user.typeInDialog("\t-\n\b0.3\n");
        user.run();
        QCOMPARE(user.label("verdict"), "✓ matches");
    }

    void aResultLeavesTheCellBeingTypedInAlone()
    {
        WindowDriver user;
        user.clickCell(user.find<QTableView>("arguments"), 0, ArgumentModel::Name);
        user.click("Before");
        user.clickCell(user.table(), 0, 1);
        user.source().append("constant int changed = 1;");
        user.window.state().jobs().run();
        user.type("777");
        user.waitUntilIdle();
        user.type("\n");
        user.waitUntilIdle();
        QCOMPARE(user.cells(3), "0 777 2");
    }

    void aStoppedFillShowsNoOldValues()
    {
        WindowDriver user;
        user.clickCell(user.find<QTableView>("arguments"), 0, ArgumentModel::Value);
        user.type("[2] sum(k, 0, 1 << 60, 1)\n");
        user.click("Before");
        user.click("Stop");
        QCOMPARE(user.cells(1), "");
        QVERIFY(!user.window.state().results().currentPlan());
    }

    void aSumInACellIsWorkedOutAsideAndCanBeStopped()
    {
        WindowDriver user;
        openBuffer(user, "int", "[2]");
        user.clickCell(user.table(), 0, 1);
        user.type("sum(k, 0, 30000000, k % 2)\n");
        user.waitUntilIdle();
        QCOMPARE(user.cells(2), "0 15000000");

        user.clickCell(user.table(), 0, 0);
        user.type("sum(k, 0, 1 << 60, 1)\n");
        user.click("Stop");
        QVERIFY(!user.window.state().results().currentPlan());
        user.window.state().document().undoStack().undo();
        user.waitUntilIdle();
        QCOMPARE(user.cells(2), "0 15000000");
    }

    void blocksGoToAndFromASpreadsheet()
    {
        WindowDriver user;
        openBuffer(user, "float", "[3, 3]");
        user.clickCell(user.table(), 1, 1);
        user.paste("1.5\t2\r\n-3\t4e2\r\n");
        QCOMPARE(user.cells(9), "0 0 0 0 1.5 2 0 -3 400");
        user.press(Qt::SHIFT | Qt::Key_Right);
        user.press(Qt::SHIFT | Qt::Key_Down);
        user.press(QKeySequence::Copy);
        QCOMPARE(QApplication::clipboard()->text(), "1.5\t2\n-3\t400\n");

        user.paste("7\tx\n");
        QCOMPARE(user.banner("bufferBanner"), "Nothing was pasted: row 1, column 2: 'x' is not a number.");
        user.paste("9");
        QCOMPARE(user.cells(9), "0 0 0 0 9 9 0 9 9");
        user.paste("1\t2\t3\t4\n5\t6\t7\t8\n");
        user.click("Replace the whole buffer");
        user.waitUntilIdle();
        QCOMPARE(user.argument(0, ArgumentModel::Value), "[2, 4] 1, 2, 3, 4, 5, 6, 7, 8");
    }

    void aFoldedBufferIsOneColumnOnAGermanDesktop()
    {
        WindowDriver user;
        QLocale::setDefault(QLocale(QLocale::German));
        openBuffer(user, "float", "[11] i + 0.5");
        user.press(QKeySequence::SelectAll);
        user.press(QKeySequence::Copy);
        QCOMPARE(QApplication::clipboard()->text(), "0,5\n1,5\n2,5\n3,5\n4,5\n5,5\n6,5\n7,5\n8,5\n9,5\n10,5\n");
        user.clickCell(user.table(), 0, 6);
        user.paste("0,25\n1,125\n7\n");
        user.clickCell(user.table(), 0, 0);
        user.type("9,75\n");
        user.waitUntilIdle();
        QCOMPARE(user.cells(11), "9.75 1.5 2.5 3.5 4.5 5.5 0.25 1.125 7 9.5 10.5");
    }

    void vectorsHaveAColumnForEachComponent()
    {
        WindowDriver user;
        openBuffer(user, "int3", "[2] lane");
        QCOMPARE(user.table().cells().headerData(2, Qt::Horizontal, Qt::DisplayRole).toString(), "z");
        user.clickCell(user.table(), 1, 2);
        user.type("8\n");
        user.run();
        QCOMPARE(user.cells(6), "0 1 2 0 2 16");
    }

    void theFillMenuWritesTheNotation()
    {
        WindowDriver user;
        openBuffer(user, "int", "1, 2, 3");
        const auto fill = [&](const QString &kind, const QString &keys) {
            user.chooseFromMenu(kind);
            user.typeInDialog(keys);
            user.waitUntilIdle();
            return user.argument(0, ArgumentModel::Value) + " gives " + user.cells(3);
        };
        QCOMPARE(fill("Constant", "7\n"), "[3] 7 gives 7 7 7");
        QCOMPARE(fill("Ramp", "10\t-2\n"), "[3] 10 + i * (-2) gives 10 8 6");
        QCOMPARE(fill("Random", "4\t5\n"), "[3] randint(4, 5) gives 4 4 4");
        QCOMPARE(fill("Expression", "i * i\n"), "[3] i * i gives 0 1 4");
        user.answering({qPath(user.scratch.write("x.csv", "5;6;7"))}, [&] { user.chooseFromMenu("From a File"); });
        QCOMPARE(user.cells(3), "5 6 7");
    }

    void theBufferOnShowCanBeSaved()
    {
        WindowDriver user;
        openBuffer(user, "int", "[2, 2] i");
        user.run();
        user.answering({qPath(user.scratch.path("x.tsv"))}, [&] { user.chooseFromMenu("Save Buffer As"); });
        QTRY_COMPARE(user.window.statusBar()->currentMessage(), "Saved x.tsv");
        QCOMPARE(user.scratch.read("x.tsv"), "0\t2\n2\t3\n");
        user.answering({qPath(user.scratch.path("x.doc"))}, [&] { user.chooseFromMenu("Save Buffer As"); });
        QTRY_VERIFY(user.banner("fileBanner").startsWith("x.doc was not saved"));
    }

    void theEndOfAVeryLongBufferCanBeReached()
    {
        WindowDriver user;
        // The tester visits a million rows at each change, so here it checks the last page only.
        delete user.table().cells().findChild<QAbstractItemModelTester *>();
        openBuffer(user, "uchar", "[20000000] i == 19999999");
        QVERIFY(user.table().cells().pageCount() > 1);
        user.typeInField("expectation", "[20000000]");
        user.typeInField("global", "1");
        user.run();
        user.click("Show first");
        QCOMPARE(user.table().currentIndex().data(Qt::ToolTipRole).toString(),
                 "[19999999] = 1\nunchanged\nexpected: 0");
        const QAbstractItemModelTester tester(&user.table().cells());
    }
};

const WindowSuite<BuffersTest> buffersSuite;
#include "BuffersTest.moc"
