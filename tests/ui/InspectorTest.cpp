#include "core/formats/TextFile.h"
#include "tests/support/WindowDriver.h"
#include "ui/panels/arguments/ArgumentModel.h"
#include "ui/panels/buffers/views/PictureView.h"
#include "ui/panels/check/IndexGrid.h"
#include "ui/panels/check/LaneDiagram.h"
#include "ui/widgets/RowTable.h"

#include <QComboBox>
#include <QProgressBar>
#include <QTabWidget>
#include <qcustomplot.h>

using namespace kernelpad;
using namespace kernelpad::test;

namespace {

struct InspectingUser : WindowDriver
{
    void openExample(const QString &title)
    {
        chooseFromMenu(title);
        waitUntilIdle();
    }

    void openSource(const std::string &source, const std::string &project)
    {
        scratch.write("k.cl", source);
        open(scratch.write("k.kpad", "source = 'k.cl'\n" + project));
    }

    void open(const std::filesystem::path &path)
    {
        answering({qPath(path)}, [this] { press(QKeySequence::Open); });
    }

    /// A check may be followed by a replay, and that by another.
    void settle()
    {
        for (int round = 0; round < 3; ++round) {
            QCoreApplication::processEvents();
            waitUntilIdle();
        }
    }

    void command(const QKeySequence &keys)
    {
        press(keys);
        settle();
    }

    void check() { command(Qt::CTRL | Qt::Key_K); }

    void pick(const QString &grid, std::uint64_t cell)
    {
        QCoreApplication::processEvents();
        auto &view = find<IndexGrid>(grid);
        QTest::mouseClick(&view, Qt::LeftButton, {}, view.rectOf(cell).center().toPoint());
        settle();
    }

    QStringList rows(const QString &name)
    {
        const QAbstractItemModel *model = find<RowTable>(name).model();
        QStringList texts;
        for (int row = 0; row < model->rowCount(); ++row) {
            QStringList cells;
            for (int column = 0; column < model->columnCount(); ++column)
                cells += model->index(row, column).data().toString().trimmed();
            texts += cells.join(u'|');
        }
        return texts;
    }

    /// The indexes of the table's cells that have the mark.
    QList<int> marked(CellMarks::Kind kind, const QString &name = "cells")
    {
        const BufferModel &model = find<BufferTable>(name).cells();
        QList<int> indexes;
        for (int index = 0; index < model.rowCount() * model.columnCount(); ++index) {
            if (model.index(index / model.columnCount(), index % model.columnCount())
                    .data(BufferModel::MarksRole)
                    .toInt()
                & 1 << kind)
                indexes += index;
        }
        return indexes;
    }

    void showBuffer(const QString &name)
    {
        auto &names = find<QComboBox>("buffer");
        names.setCurrentText(name);
        emit names.activated(names.currentIndex());
    }

    int cursorLine()
    {
        int line = 0;
        int column = 0;
        source().getCursorPosition(&line, &column);
        return line + 1;
    }

    QString ids() { return QTextDocumentFragment::fromHtml(label("ids")).toPlainText().simplified(); }
    QString buffer() { return find<QComboBox>("buffer").currentText(); }
    QStringList costsAt(int line) { return source().findChild<CostMargin *>()->textsAt(line); }
};

} // namespace

class InspectorTest : public QObject
{
    Q_OBJECT

private slots:
    void goesFromAWrongCellToTheFaultyLine()
    {
        InspectingUser user;
        user.openExample("A wrong index");
        user.press(Qt::Key_F7);
        user.command(Qt::Key_F4);
        QCOMPARE(user.label("authorship"), "out[24] was written by work-item (0, 1) on line 11");
        QCOMPARE(user.rows("accesses"), QStringList({"5|10|reads|in[39]|115", "6|11|writes|out[24]|115"}));
        QCOMPARE(user.marked(CellMarks::Written), {24});
        QCOMPARE(user.source().stepLine(), 11);

        user.press(Qt::SHIFT | Qt::Key_F10);
        QCOMPARE(user.buffer(), "in");
        QCOMPARE(user.marked(CellMarks::Read), {39});
        user.click("◂ Back");
        QVERIFY(user.source().text(user.source().stepLine() - 1).contains("row * rows"));
        QCOMPARE(user.rows("variables").mid(0, 3), QStringList({"start|16 ◂ set by this line", "row|1", "col|0"}));
        user.press(Qt::Key_F10);
        QCOMPARE(user.label("step"), "Work-item (0, 1) · step 5 of 7 · line 10 in mirror()");

        // A replay of the old source has nothing to say of the new.
        user.pasteSource(user.source().text().replace("row * rows", "row * cols"));
        QCOMPARE(user.source().stepLine(), 0);
        QVERIFY(user.marked(CellMarks::Read).isEmpty());
        QVERIFY(user.label("checkHeadline").startsWith("Stale"));
        user.run();
        QVERIFY(user.label("status").contains("output matches"));
    }

    void marksFindingsUntilTheyAreMended()
    {
        InspectingUser user;
        user.openExample("A missing barrier");
        user.click("Check");
        user.settle();
        QCOMPARE(user.label("status"), "Check: 1 finding in all 8 groups");
        QCOMPARE(user.label("findingTitle"), "Data race on line 11 · 504 times");
        QVERIFY(user.label("findingFix").contains("barrier(CLK_LOCAL_MEM_FENCE)"));
        QVERIFY(user.source().isUnderlined(11, 8) && user.source().isUnderlined(10, 8));
        QVERIFY(user.source().annotation(10).simplified().contains("work-item 0 writes on line 10"));
        QCOMPARE(user.banner("runBanner"), "");
        user.run();
        QVERIFY(user.source().isUnderlined(11, 8));

        user.click("Replay work-item 1");
        user.settle();
        QCOMPARE(user.rows("stepAccesses"), {"reads|tile[0]|0|work-item 0 on line 10"});
        InspectingUser::clickCell(user.find<RowTable>("stepAccesses"), 0, 3);
        user.command(Qt::Key_Return);
        QVERIFY(user.label("step").startsWith("Work-item 0 ") && user.source().stepLine() == 10);

        user.source().insertAt("    barrier(CLK_LOCAL_MEM_FENCE);\n", 10, 0);
        user.click("Findings");
        user.click("Go to the line");
        QCOMPARE(user.cursorLine(), 12);
        user.click("Check Again");
        user.settle();
        QCOMPARE(user.label("checkHeadline"), "✓ No faults in all 8 groups");
        QVERIFY(!user.source().isUnderlined(12, 8));
    }

    void picksWorkItemsInThreeDimensions()
    {
        InspectingUser user;
        user.openSource(
            "kernel void k(global const int *x, global int *y)\n{\n"
            "    int i = ((get_global_id(2) - 30) * 8 + get_global_id(1) - 20) * 16 + get_global_id(0) - 10;\n    y[i] "
            "= x[i] + x[511 - i];\n}",
            "global = [16, 8, 4]\nlocal = [8, 4, 2]\noffset = [10, 20, 30]\n[args]\nx = '[512] i'\ny = '[512]'");
        user.run();
        user.check();
        user.click("Work-items");
        user.pick("groupGrid", 5);
        user.pick("itemGrid", 42);
        QCOMPARE(user.ids(), "global id (20, 21, 33) linear 410 offset (10, 20, 30) local id (2, 1, 1) linear 42 lane "
                             "10 of sub-group 1 group id (1, 0, 1) linear 5");
        QCOMPARE(user.marked(CellMarks::Written), {410});
        user.showBuffer("x");
        QCOMPARE(user.marked(CellMarks::Read), QList({101, 410}));
        user.click("Sub-group");
        QCOMPARE(user.marked(CellMarks::Read).size(), 64);
        user.click("Group");
        QCOMPARE(user.marked(CellMarks::Read).size(), 128);

        user.click("Work-item");
        user.find("itemGrid").setFocus();
        user.command(Qt::Key_Right);
        QVERIFY(user.ids().startsWith("global id (21, 21, 33)"));
        user.typeInField("globalId", "10, 20, 30");
        QCOMPARE(user.marked(CellMarks::Read), QList({0, 511}));
        user.typeInField("globalId", "0, 0, 0");
        QVERIFY2(user.label("accessNote").contains("10"), qPrintable(user.label("accessNote")));

        user.press(Qt::CTRL | Qt::Key_3);
        const auto *plot = user.find("plot").findChild<QCustomPlot *>();
        QCOMPARE(plot->graph(plot->graphCount() - 1)->name(), "read");
        QCOMPARE(plot->graph(plot->graphCount() - 1)->dataCount(), 2);
        user.press(Qt::CTRL | Qt::Key_2);
        const QImage lit = user.find("picture").grab().toImage();
        user.chooseFromMenu("Arguments");
        QVERIFY(user.find("picture").grab().toImage() != lit);
        QVERIFY(user.find("arguments").isVisible());
    }

    void outlastsHastyPicksAndLeavesRunsAlone()
    {
        InspectingUser user;
        user.openExample("A wrong index");
        user.command(Qt::Key_F4);
        user.find("itemGrid").setFocus();
        user.press(Qt::Key_Right);
        user.command(Qt::Key_Left);
        user.press(Qt::Key_F10);
        QVERIFY(user.label("step").startsWith("Work-item (0, 1) · step 2"));

        user.click("Work-items");
        user.find("itemGrid").setFocus();
        user.press(Qt::Key_Right);
        user.command(Qt::SHIFT | Qt::Key_F5);
        QVERIFY(!user.label("accessNote").startsWith("Replaying"));
        user.command(Qt::Key_F10);
        QVERIFY(user.label("step").startsWith("Work-item (1, 1)"));

        user.click("Work-items");
        user.showBuffer("out");
        user.press(Qt::Key_F6);
        InspectingUser::clickCell(user.table(), 2, 2);
        QVERIFY(user.window.state().jobs().isLive());
        user.command(Qt::Key_F6);

        // The output on show still has rows of 24.
        user.chooseFromMenu("Arguments");
        user.setArgument(3, "8");
        user.check();
        user.command(Qt::Key_F10);
        user.click("Work-items");
        user.showBuffer("out");
        QVERIFY(user.marked(CellMarks::Written).isEmpty());
        user.click("Before");
        QCOMPARE(user.marked(CellMarks::Written), {0});
    }

    void cellsOfNobodyAndOfSeveralStandOut()
    {
        InspectingUser user;
        user.openSource("kernel void k(global int *x) { x[get_global_id(0) / 2 * 2] = 1; }",
                        "global = [5]\n[args]\nx = '[6]'");
        user.run();
        user.check();
        QCOMPARE(user.marked(CellMarks::Nobody), QList({1, 3, 5}));
        QCOMPARE(user.marked(CellMarks::Several), QList({0, 2}));
        user.click("Work-items");
        user.click("3 written by nobody");
        QCOMPARE(user.label("authorship"), "no work-item wrote x[1]");
        InspectingUser::clickCell(user.table(), 0, 2);
        user.settle();
        QVERIFY(user.label("authorship").startsWith("x[2] was written by several work-items"));
    }

    void showsLocalMemoryAtEachBarrier()
    {
        InspectingUser user;
        user.openSource(TextFile::read(SOURCE_ROOT "/kernels/gallery/05-reduction/reduction.cl", 1 << 20).text,
                        "global = [4]\nlocal = [4]\n[args]\nx = '[4] i + 1'\nsums = '[1]'\nterms = '[5]'\nn = 4");
        user.check();
        user.command(Qt::Key_F10);
        const auto local = [&] {
            const BufferModel &model = user.find<BufferTable>("localCells").cells();
            QStringList texts;
            for (std::uint64_t element = 0; element < 5; ++element)
                texts += qString(model.text({element}));
            return texts.join(u' ');
        };
        QVERIFY(user.label("barrier").startsWith("It has 2 barriers"));
        user.press(Qt::Key_F11);
        QVERIFY(user.label("barrier").startsWith("At barrier 1 of 2")
                && user.label("barrier").endsWith("barrier(CLK_LOCAL_MEM_FENCE)"));
        QCOMPARE(local(), "1 2 3 4 ?");
        user.press(Qt::Key_F11);
        QCOMPARE(local(), "4 6 3 4 ?");
        user.press(Qt::Key_F10);
        user.press(Qt::Key_F10);
        QCOMPARE(user.marked(CellMarks::Read, "localCells"), QList({0, 1}));
        user.press(Qt::SHIFT | Qt::Key_F11);
        user.press(Qt::SHIFT | Qt::Key_F11);
        QCOMPARE(local(), "1 2 3 4 ?");
    }

    void stepsIntoAHeader()
    {
        InspectingUser user;
        user.scratch.write("util.h", "int at(global int *x, int i)\n{\n    return x[i];\n}\n");
        user.openSource("#include \"util.h\"\nkernel void k(global int *x)\n{\n    x[0] = at(x, 4);\n}",
                        "global = [1]\n[args]\nx = '[4]'");
        user.check();
        QCOMPARE(user.label("findingTitle"), "Out of bounds on line 3 of util.h · 1 time");
        user.click("Replay work-item 0");
        user.settle();
        const CodeEditor &header = *user.window.findChildren<CodeEditor *>().constLast();
        QVERIFY(header.isVisible() && header.isReadOnly() && header.isUnderlined(3, 8));
        QCOMPARE(header.stepLine(), 3);
        user.press(Qt::Key_F10);
        QVERIFY(user.source().isVisible() && user.source().stepLine() == 4);
    }

    void costsFillTheMarginAndTheRoofline()
    {
        InspectingUser user;
        user.openExample("Matrix multiply, naive");
        user.setArgument(3, "64");
        user.check();
        const int line = static_cast<int>(user.source().text().section("sum +=", 0, 0).count(u'\n')) + 1;
        QVERIFY(user.costsAt(line).isEmpty());
        user.click("Cost");
        QCOMPARE(user.costsAt(line), QStringList({"262k", "524k", "·", "524k"}));
        QVERIFY(user.rows("costs").contains(QString("%1|262,144|524,288||||524,288|||100 %").arg(line)));
        user.chooseFromMenu("Cost in the Margin");
        QVERIFY(user.costsAt(line).isEmpty());

        if (!user.window.measurements().ceilings()) { // Another test may have left them in the cache.
            user.chooseFromMenu("Measure the Ceilings");
            user.settle();
            user.chooseFromMenu("Inspector");
        }
        user.click("Show on the Roofline");
        user.settle();
        QVERIFY(user.find("share").isVisible());
        QCOMPARE(user.window.measurements().profile()->work.flops, 524288);
        QCOMPARE(user.window.measurements().history().versions().back().work.flops, 524288);

        // Counts of another size are not used, and a later check reaches an earlier profile.
        user.setArgument(3, "32");
        user.command(Qt::Key_F9);
        QCOMPARE(user.window.measurements().profile()->work.flops, 0);
        user.click("Count");
        user.settle();
        QCOMPARE(user.window.measurements().profile()->work.flops, 65536);
        QVERIFY(user.find("share").isVisible());
    }

    void drawsLanesAgainstAddresses()
    {
        InspectingUser user;
        user.openExample("Transpose 2");
        user.setArgument(2, "64");
        user.check();
        user.click("Memory");
        QCOMPARE(user.rows("patterns").at(2), "15|reads tile|local|128|32-way bank conflict");
        const std::vector<LaneDiagram::Box> &boxes = user.find<LaneDiagram>().boxes();
        QCOMPARE(std::ranges::count(boxes, 0, &LaneDiagram::Box::column), 32);
        InspectingUser::clickCell(user.find<RowTable>("patterns"), 0, 1);
        QCOMPARE(boxes.size(), 4U);
        QCOMPARE(user.cursorLine(), 12);

        user.find("modelSector").setFocus();
        user.command(Qt::Key_Down);
        QCOMPARE(user.rows("patterns").at(0), "12|reads in|global|128|coalesced: 2 sectors");
    }

    void aLongCheckShowsProgressAndCanBeStopped()
    {
        InspectingUser user;
        user.openSource("kernel void k(global int *x) { for (int i = 0; i < 500; ++i) x[get_global_id(0)] += i; }",
                        "local = [8]\n[args]\nx = '[4000000]'");
        user.chooseFromMenu("Check Every Group");
        InspectingUser::waitUntil([&] { return user.window.measurements().inspection() != nullptr; });
        QVERIFY(user.find<QProgressBar>("progress").isVisible());
        InspectingUser::waitUntil([&] { return user.label("status").endsWith(" s · Stop (Shift+F5) ends it"); });
        QVERIFY(user.label("status").startsWith("Checking: "));
        user.click("Stop");
        InspectingUser::waitUntil([&] { return user.label("coverage").startsWith("It was stopped after"); });
        QVERIFY(user.label("checkHeadline").endsWith("of 500,000 groups; the others are not checked"));

        user.table().select({1234567});
        user.command(Qt::Key_F4);
        QCOMPARE(user.label("authorship"), "x[1234567] was written by work-item 1234567 on line 1");
    }

    void explainsACrashAndAHang()
    {
        InspectingUser user;
        user.openSource("kernel void k(global int *x)\n{\n    x[get_global_id(0) + 1] = 1;\n}",
                        "global = [1001]\n[args]\nx = '[1001]'");
        user.run();
        QVERIFY(user.banner("runBanner").contains("x[1001] is past its 1,001 elements"));
        QVERIFY(user.banner("runBanner").contains("Check finds the cause on line 3"));
        QVERIFY(user.source().isUnderlined(3, 8));
        user.click("Show the findings");
        QCOMPARE(user.label("findingTitle"), "Out of bounds on line 3 · 1 time");

        user.window.state().jobs().setLimits({60, 1});
        user.pasteSource("kernel void k(global volatile int *x)\n{\n    while (x[0] == 0) {}\n}");
        user.run();
        user.click("Find the line with Check");
        user.settle();
        QCOMPARE(user.label("checkHeadline"), "Not checked");
        QVERIFY(user.label("coverage").contains("line 3"));
    }

    void opensASimFileAsAProject()
    {
        InspectingUser user;
        std::filesystem::copy(SOURCE_ROOT "/tests/data/sim", user.scratch.path());
        user.open(user.scratch.path("scale.sim"));
        QCOMPARE(user.argument(0, ArgumentModel::Value), "[12] i");
        QCOMPARE(user.argument(2, ArgumentModel::Value), "2.5");
        QVERIFY(!user.window.isWindowModified());
        user.check();
        QCOMPARE(user.label("findingTitle"), "Out of bounds on line 3 · 2 times");
        user.press(QKeySequence::Save);
        QVERIFY(contains(user.scratch.read("scale.kpad"), "x = \"[12] i\""));

        user.open(user.scratch.write("bad.sim", "scale.cl scale 1 1 1 1 1 1\n<size=4> 1"));
        QVERIFY(user.banner("runBanner").contains("bad.sim gives 1 argument, but scale takes 3"));
    }
};

const WindowSuite<InspectorTest> inspectorSuite;
#include "InspectorTest.moc"
