#include "ui/window/Workspaces.h"
#include "tests/support/Coder.h"
#include "ui/widgets/Banner.h"

#include <QAction>
#include <QTabBar>

using namespace kernelpad;
using namespace kernelpad::test;

namespace {

QString visibleTabsBesideTheEditor(WindowDriver &user)
{
    QCoreApplication::processEvents();
    QStringList titles;
    for (const char *name : {"inputTabs", "outputTabs", "chartTabs"}) {
        const auto &tabs = user.find<QTabWidget>(name);
        for (int index = 0; index < tabs.count() && tabs.isVisible(); ++index) {
            if (tabs.isTabVisible(index))
                titles += tabs.tabText(index);
        }
    }
    return titles.join(u", ");
}

QRect placeOf(const QWidget &widget)
{
    QCoreApplication::processEvents();
    return {widget.mapTo(widget.window(), QPoint()), widget.size()};
}

} // namespace

class WorkspacesTest : public QObject
{
    Q_OBJECT

private slots:
    void eachShowsItsOwnPanelsBesideAnEditorThatStaysInPlace()
    {
        WindowDriver user;
        const QRect editor = placeOf(user.source());
        QVERIFY(editor.height() / user.source().textHeight(0) >= 32);
        QVERIFY(user.find("workspaces").width() < editor.width() / 6);
        const QStringList expected{
            "Arguments, Options, Device, Buffers, Build log, printf",
            "Inspector, Arguments, Buffers, Build log, printf",
            "Arguments, Options, Measure, Sweep, Profile, Advice, Timeline, Roofline, Scaling, History, Tuning, Kernel",
            "Labs, Arguments, Options, Buffers, Build log, printf"};
        for (const int index : {0, 1, 2, 3, 0}) {
            user.press(Qt::CTRL | Qt::ALT | static_cast<Qt::Key>(Qt::Key_1 + index));
            QCOMPARE(visibleTabsBesideTheEditor(user), expected[index]);
            QCOMPARE(placeOf(user.source()), editor);
            for (const QAction *action : user.find<Workspaces>().switches())
                QVERIFY(!action->icon().pixmap(22).isNull());
        }
    }

    void aCommandGoesToItsWorkspaceAndRunStaysInAny()
    {
        WindowDriver user;
        const auto workspaceAfter = [&](const QKeySequence &keys) {
            user.press(keys);
            user.waitUntilIdle();
            return user.find<Workspaces>().current();
        };
        QCOMPARE(workspaceAfter(Qt::CTRL | Qt::Key_K), Workspace::Debug);
        QCOMPARE(workspaceAfter(Qt::Key_F5), Workspace::Debug);
        QCOMPARE(workspaceAfter(Qt::Key_F9), Workspace::Optimise);
        QCOMPARE(workspaceAfter(Qt::Key_F5), Workspace::Optimise);
        QCOMPARE(workspaceAfter(Qt::CTRL | Qt::Key_E), Workspace::Write);
        QVERIFY(user.table().isVisible() && !user.find("arguments").isVisible());
        QCOMPARE(workspaceAfter(Qt::CTRL | Qt::Key_L), Workspace::Lab);
        QVERIFY(user.find("inputTabs").isVisible());
    }

    void noBannerOrViewMovesAnything()
    {
        WindowDriver user;
        const auto places = [&] {
            return QList<QPoint>{placeOf(user.source()).topLeft(), placeOf(user.find("arguments")).topLeft(),
                                 placeOf(user.find("global")).topLeft(), placeOf(user.find("outputTabs")).topLeft(),
                                 placeOf(user.table()).topLeft()};
        };
        const QList<QPoint> before = places();
        for (const char *name : {"fileBanner", "runBanner", "recoveryBanner", "problemBanner", "bufferBanner"}) {
            auto &banner = user.find<Banner>(name);
            banner.say(Severity::Error, QString("A long message. ").repeated(8), {{"One way out", [] {}}});
            QVERIFY2(places() == before && banner.isVisible(), name);
            banner.hide();
        }
        for (const Qt::Key view : {Qt::Key_2, Qt::Key_3, Qt::Key_4, Qt::Key_1}) {
            user.press(Qt::CTRL | view);
            QCOMPARE(places(), before);
        }
    }

    void anEditLeavesTheMarginOfCostsItsWidth()
    {
        WindowDriver user;
        user.press(Qt::CTRL | Qt::Key_K);
        user.waitUntilIdle();
        user.click("Cost");
        const int width = user.source().marginWidth(2);
        QVERIFY(width > 0);
        user.source().setFocus();
        user.type(" ");
        QCOMPARE(user.source().marginWidth(2), width);
    }

    void aFileThatAnotherEditorSavesIsReloadedAtOnce()
    {
        const Scratch folder;
        WindowDriver user(folder.write("k.cl", kernels::add));
        QVERIFY(user.window.isActiveWindow());
        folder.write("k.cl", "// theirs");
        user.waitUntil([&] { return user.source().text() == "// theirs"; });
        QCOMPARE(user.banner("outsideBanner"), "");
        QVERIFY(!user.window.isWindowModified());
        user.source().undo();
        QCOMPARE(user.source().text(), kernels::add);
    }

    void savingLeavesResultsFresh()
    {
        const Scratch folder;
        const std::filesystem::path header = folder.write("h.h", "#define VALUE 1\n");
        folder.write("x.csv", "1\n2\n");
        folder.write("k.cl", "#include \"h.h\"\nkernel void k(global int *x) { x[get_global_id(0)] += VALUE; }");
        Coder user(folder.write("k.kpad", "source = 'k.cl'\n[args]\nx = '@x.csv'\n"));
        ResultStore &results = user.window.state().results();
        const auto isFresh = [&] {
            user.waitUntilIdle();
            results.lookAtHeaders();
            return !results.isResultStale() && !results.isBuildStale() && user.window.measurements().inspection()
                   && !user.window.measurements().isStale(Study::Check);
        };
        user.pane().openToEdit(header);
        user.pane().current().replaceText("#define VALUE 20\n");
        user.run();
        QCOMPARE(user.cells(2), "21 22");
        user.press(QKeySequence::Save);
        QCOMPARE(folder.read("h.h"), "#define VALUE 20\n");
        QVERIFY(isFresh());
        user.press(Qt::CTRL | Qt::Key_B);
        QVERIFY(isFresh());

        user.answering({qPath(user.scratch.path("moved.kpad"))}, [&] { user.chooseFromMenu("Save As"); });
        QVERIFY(isFresh());
        folder.write("x.csv", "5\n6\n7\n");
        user.press(Qt::CTRL | Qt::Key_B);
        QVERIFY(!isFresh());
    }
};

const WindowSuite<WorkspacesTest> workspacesSuite;
#include "WorkspacesTest.moc"
