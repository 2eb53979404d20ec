#include "tests/support/WindowDriver.h"
#include "ui/panels/arguments/ArgumentModel.h"
#include "ui/panels/buffers/DataFiles.h"

#include <QLineEdit>
#include <QMimeData>
#include <QProgressBar>

using namespace kernelpad;
using namespace kernelpad::test;

namespace {

void build(WindowDriver &user, const QString &source)
{
    user.pasteSource(source);
    user.press(Qt::CTRL | Qt::Key_B);
    user.waitUntilIdle();
}

/// Through the window, which chooses the widget that gets it, as for a real drag.
void drop(WindowDriver &user, const std::filesystem::path &file, const QWidget &target, QPoint point)
{
    QMimeData data;
    data.setUrls({QUrl::fromLocalFile(qPath(file))});
    const QPoint at = target.mapTo(&user.window, point);
    QDragEnterEvent enter(at, Qt::CopyAction, &data, Qt::LeftButton, {});
    QCoreApplication::sendEvent(user.window.windowHandle(), &enter);
    QDropEvent release(at, Qt::CopyAction, &data, Qt::LeftButton, {});
    QCoreApplication::sendEvent(user.window.windowHandle(), &release);
    QCoreApplication::processEvents();
    user.waitUntilIdle();
}

} // namespace

class DataTest : public QObject
{
    Q_OBJECT

private slots:
    void filesAreDroppedWhereTheyBelong()
    {
        WindowDriver user;
        drop(user, user.scratch.write("add.cl", kernels::add), user.source(), {50, 50});
        QCOMPARE(user.source().text(), kernels::add);

        auto &arguments = user.find<QTableView>("arguments");
        drop(user, user.scratch.write("b.csv", "x\n10\n20\n0.123456789012"), *arguments.viewport(),
             arguments.visualRect(arguments.model()->index(1, 0)).center());
        QCOMPARE(user.argument(1, ArgumentModel::Value), "@b.csv");
        QCOMPARE(user.cells(3), "10 20 0.12345679");
        QVERIFY(user.label("bufferSummary").contains("lost precision as float"));

        user.clickCell(arguments, 0, 0);
        drop(user, user.scratch.write("a.pgm", "P2 3 1 10  0 5 10"), user.table(), {50, 50});
        QCOMPARE(user.cells(3), "0 0.5 1");
        user.clickCell(arguments, 2, 0);
        drop(user, user.scratch.write("c.txt", "10 20.5 7"), user.find("expectation"), {5, 5});
        user.run();
        QCOMPARE(user.label("verdict"), "✗ 1 wrong");

        auto &button = user.find<SaveButton>();
        QCOMPARE(
            describeFile(button.fileOf(user.table().cells().view().shown, "c.csv"), ElementType::of(ScalarType::Float)),
            "3: 10 20.5 1.1234568");
    }

    void aFilesPathLeadsThroughLinks()
    {
        const Scratch folder;
        folder.write("deep/real/k.cl", "");
        std::filesystem::create_directory_symlink(folder.path("deep/real"), folder.path("link"));
        QCOMPARE(qString(fileValue(folder.write("x.csv", "1"), {.sourcePath = folder.path("link/k.cl")})),
                 "@../../x.csv");
    }

    void aPinnedRunTravelsWithTheProject()
    {
        WindowDriver user;
        build(user, "kernel void k(global int *x) { x[get_global_id(0)] *= 2; }");
        user.setArgument(0, "1, 2, 3");
        user.run();
        user.chooseFromMenu("Pin This Run's Output");
        user.waitUntil([&] { return !user.window.state().document().setup().expectations.empty(); });
        user.run();
        QCOMPARE(user.label("verdict"), "✓ matches");

        user.pasteSource("kernel void k(global int *x) { x[get_global_id(0)] += 2; }");
        user.answering({qPath(user.scratch.path("p.kpad"))}, [&] { user.chooseFromMenu("Save As"); });
        const Scratch elsewhere;
        std::filesystem::copy(user.scratch.path(), elsewhere.path(), std::filesystem::copy_options::recursive);
        QVERIFY(contains(elsewhere.read("p.kpad"), "x = \"@p.pinned/x-"));
        drop(user, elsewhere.path("p.kpad"), user.source(), {50, 50});
        user.run();
        QCOMPARE(user.label("verdict"), "✗ 2 wrong");
        user.click("Error");
        QCOMPARE(user.cells(3), "1 0 -1");
    }

    void referencesAreChosenFromMenusAndFollowTheirInputs()
    {
        WindowDriver user;
        build(user, "kernel void k(global int *x) { x[get_global_id(0)] *= 2; }\nkernel void other(global int *x) { "
                    "x[get_global_id(0)] += 2; }");
        user.setArgument(0, "2, 2");
        user.chooseFromMenu("other");
        user.run();
        QCOMPARE(user.label("verdict"), "✓ matches");
        user.setArgument(0, "2, 5");
        user.run();
        user.click("Expected");
        QCOMPARE(user.cells(2), "4 7");
        user.chooseFromMenu("Oclgrind Simulator");
        QCOMPARE(user.find<QLineEdit>("expectation").text(), "device:sim");
        user.run();
        QCOMPARE(user.label("verdict"), "✓ matches");
    }

    void typesAndFormatsArePickedAndKept()
    {
        WindowDriver user;
        build(user, "typedef struct { int a; float b; } P;\nkernel void k(global void *raw, write_only image2d_t out) "
                    "{ write_imagef(out, (int2)(0, 0), 0.5f); }");
        user.setArgument(0, "[4]");
        user.click("Use int");
        user.waitUntilIdle();
        QVERIFY(user.argument(0, ArgumentModel::Value).startsWith("int["));
        user.chooseFromMenu("struct P");
        user.waitUntilIdle();
        QCOMPARE(user.table().cells().headerData(1, Qt::Horizontal, Qt::DisplayRole), "b");

        user.clickCell(user.find<QTableView>("arguments"), 1, 0);
        user.chooseFromMenu("r unorm_int16");
        user.setArgument(1, "[1, 2]");
        user.run();
        QCOMPARE(user.cells(2), "32768 0");
        user.answering({qPath(user.scratch.path("out.bmp"))}, [&] { user.chooseFromMenu("Save Buffer As"); });
        user.waitUntil([&] { return !user.window.state().saves().isBusy(); });
        QCOMPARE(user.banner("fileBanner"), "out.bmp is saved, but not exactly: 1 value rounded to 256 levels.");
        user.answering({qPath(user.scratch.path("p.kpad"))}, [&] { user.chooseFromMenu("Save As"); });
        QVERIFY(contains(user.scratch.read("p.kpad"), "out = { value = \"[1, 2]\", format = \"r unorm_int16\" }"));
    }

    void aLargeFileShowsBeforeItIsRead()
    {
        WindowDriver user;
        build(user, "kernel void k(global int *x) {}");
        user.setArgument(0, "[20000000] i");
        AppState &state = user.window.state();
        for (const auto *name : {"large.npy", "second.bin"}) // The second waits for the first.
            state.saves().add(user.table().cells().view().shown, user.scratch.path(name));
        state.jobs().setLive(false);
        user.waitUntil([&] { return !state.saves().isBusy(); });
        user.setArgument(0, "0");
        QString previewed;
        connect(&user.window.state().results(), &ResultStore::previewChanged, this, [&] {
            user.table().setFocus();
            QTest::keyClick(&user.table(), Qt::Key_End, Qt::ControlModifier);
            previewed =
                user.table().cells().view().shown.bytes ? QString() : user.table().currentIndex().data().toString();
        });
        drop(user, user.scratch.path("large.npy"), user.table(), {50, 50});
        QCOMPARE(previewed, "19999999");
        QCOMPARE(user.table().currentIndex().data().toString(), "19999999");
        QVERIFY(user.table().cells().view().isEditable);
    }

    void longWorkShowsProgressAndStops()
    {
        WindowDriver user;
        build(user, "kernel void k(global int *x) {}");
        user.window.state().document().edit(
            {}, [](Setup &setup) { setup.arguments["x"] = {"[1000000] sum(k, 0, 2000, k % 3)"}; });
        auto &bar = user.find<QProgressBar>("progress");
        user.waitUntil([&] { return bar.isVisible() && bar.value() > 0; });
        QVERIFY(user.label("status").startsWith("Filling x… "));
        QVERIFY(user.label("status").endsWith("Stop (Shift+F5) ends it"));
        user.press(Qt::SHIFT | Qt::Key_F5);
        QCOMPARE(user.label("status"), "Stopped");
        QVERIFY(!bar.isVisible());
    }
};

const WindowSuite<DataTest> dataSuite;
#include "DataTest.moc"
