#include "tests/support/Coder.h"
#include "ui/panels/arguments/ArgumentModel.h"

#include <QLineEdit>
#include <QSignalSpy>
#include <QTabWidget>

using namespace kernelpad;
using namespace kernelpad::test;

namespace {

constexpr auto usesHeader = "#include \"h.h\"\nkernel void k(global int *x) { x[0] = VALUE; }\n";

/// As when the user is in another program, and comes back.
void whileAway(Coder &user, const std::function<void()> &work)
{
    QWidget other;
    other.show();
    other.activateWindow();
    Coder::waitUntil([&] { return !user.window.isActiveWindow(); });
    work();
    other.hide();
    user.window.activateWindow();
    Coder::waitUntil([&] { return user.window.isActiveWindow(); });
}

CodeEditor &openHeader(Coder &user)
{
    user.source().setFocus();
    user.source().setCursorPosition(0, 0);
    user.press(Qt::Key_F12);
    return user.pane().current();
}

} // namespace

/// What happens between commands: builds in pauses, edited headers, and other programs' changes.
class PausesTest : public QObject
{
    Q_OBJECT

private slots:
    void aPauseBuildsWithoutDisturbingAnything()
    {
        Coder user;
        user.chooseFromMenu("Build in Pauses");
        AppState &state = user.window.state();
        const Setup setup = state.document().setup();
        const RunResultPtr result = state.results().result();
        user.source().setText("kernel void other(global int *x) { x[0] = nope; }");
        user.clickCell(user.find<QTableView>("arguments"), 0, ArgumentModel::Value);
        user.press(Qt::Key_F2);
        user.type("1 +");
        const QPointer<QLineEdit> field = qobject_cast<QLineEdit *>(QApplication::focusWidget());
        user.settle();
        QVERIFY(user.label("buildSummary").startsWith("The build failed"));
        QVERIFY(user.messageAt(1).contains("nope"));
        QCOMPARE(user.find<QTabWidget>("outputTabs").currentIndex(), 0);

        user.source().setText("kernel void other(global int *x) { x[0] = 42; }");
        user.settle();
        QVERIFY(user.label("buildSummary").startsWith("Built in"));
        QVERIFY(field && field->hasFocus() && field->text() == "1 +");
        QVERIFY(state.document().setup() == setup && state.results().result() == result);

        const std::uint64_t compileTime = state.results().newestBuild()->nanoseconds;
        user.press(Qt::Key_Escape);
        user.run();
        QCOMPARE(user.cells(1), "42");
        QCOMPARE(state.results().lastBuild()->nanoseconds, compileTime);
        QVERIFY(user.label("status").startsWith("Built in"));
    }

    void theFirstKernelToBuildInAPauseShowsItsArguments()
    {
        const Scratch files;
        Coder user(files.write("k.cl", "kernel void k(global int *x, int n) { x[0] = nope; }"));
        user.chooseFromMenu("Build in Pauses");
        const QAbstractItemModel &arguments = *user.find<QTableView>("arguments").model();
        QCOMPARE(arguments.rowCount(), 0);
        user.source().setText("kernel void k(global int *x, int n) { x[0] = n; }");
        user.settle();
        QTRY_COMPARE(arguments.rowCount(), 2);
        QVERIFY(!user.window.state().results().result());
    }

    void nothingIsBuiltUnderLiveUntilItEnds()
    {
        Coder user;
        user.chooseFromMenu("Build in Pauses");
        AppState &state = user.window.state();
        const QSignalSpy builds(&state.jobs().ahead(), &AheadBuild::built);
        user.press(Qt::Key_F6);
        Coder::waitUntil([&] { return state.jobs().activity() == JobController::Activity::Live; });
        user.write("kernel void k() { nope; }|");
        QVERIFY(user.messageAt(1).contains("nope"));
        QVERIFY(state.jobs().isLive() && builds.isEmpty());
        user.press(Qt::Key_F6);
        user.settle();
        QCOMPARE(builds.size(), 1);
    }

    void runsAfterAGoodBuildOnlyIfAskedAndNeverOnOpening()
    {
        Coder user;
        AppState &state = user.window.state();
        const QSignalSpy launches(&state.jobs(), &JobController::launched);
        user.chooseFromMenu("Build in Pauses");
        user.chooseFromMenu("Run After Each Good Build");
        const QString path = qPath(user.scratch.write("k.cl", "kernel void k(global int *x) { x[0] = 1; }"));
        user.answering({path}, [&] { user.press(QKeySequence::Open); });
        user.settle();
        user.write("kernel void k(global int *x) { x[0] = |; }");
        user.waitUntilIdle();
        QVERIFY(launches.isEmpty());
        user.type("5");
        user.settle();
        user.waitUntilIdle();
        QCOMPARE(user.cells(1), "5");
        QCOMPARE(launches.size(), 1);
        QVERIFY(user.source().hasFocus());
    }

    void anEditedHeaderIsBuiltAndSaved()
    {
        const Scratch folder;
        folder.write("h.h", "#define VALUE 1\r\n");
        Coder user(folder.write("k.cl", usesHeader));
        user.run();
        CodeEditor &header = openHeader(user);
        header.setCursorPosition(0, 15);
        user.type("2");
        user.click("Edit it");
        user.type("2");
        QVERIFY(user.window.isWindowModified() && user.window.state().results().isResultStale());
        user.run();
        QCOMPARE(user.cells(1), "12");
        QCOMPARE(folder.read("h.h"), "#define VALUE 1\r\n");
        user.press(QKeySequence::Save);
        QCOMPARE(folder.read("h.h"), "#define VALUE 12\r\n");
        QVERIFY(!user.window.isWindowModified() && !user.window.state().results().isResultStale());

        user.type("\nnope x;");
        user.settle();
        QVERIFY(header.isUnderlined(2, 1));
        user.answering({"Discard"}, [&] { user.press(Qt::CTRL | Qt::Key_W); });
        QVERIFY(!user.window.isWindowModified());
        user.run();
        QCOMPARE(user.cells(1), "12");
    }

    void filesThatAnotherEditorChangesAreReloaded()
    {
        const Scratch folder;
        folder.write("h.h", "#define VALUE 1\n");
        folder.write("k.cl", usesHeader);
        folder.write("k.lua", "-- first\n");
        Coder user(folder.write("k.kpad", "source = 'k.cl'\nhost = 'k.lua'\n"));
        user.pane().goTo({"", 1});
        const CodeEditor &header = openHeader(user);
        whileAway(user, [&] {
            folder.write("h.h", "#define VALUE 2\n");
            folder.write("k.lua", "-- second\n");
            std::filesystem::rename(folder.write("new.cl", usesHeader + std::string("// theirs")), folder.path("k.cl"));
            Coder::waitUntil([&] { return user.source().text().endsWith("// theirs"); });
        });
        QCOMPARE(header.text(), "#define VALUE 2\n");
        QCOMPARE(user.pane().script().text(), "-- second\n");
        QVERIFY(!user.window.isWindowModified() && user.window.state().results().isBuildStale());
        QCOMPARE(user.banner("outsideBanner"), "");
    }

    void aHeaderWithoutATabMakesResultsStaleWhenItChanges()
    {
        const Scratch folder;
        folder.write("h.h", "#define VALUE 1\n");
        Coder user(folder.write("k.cl", usesHeader));
        const AppState &state = user.window.state();
        user.run();
        user.press(Qt::CTRL | Qt::Key_K);
        user.waitUntilIdle();
        QVERIFY(!state.results().isResultStale() && !user.window.measurements().isStale(Study::Check));
        folder.write("h.h", "#define VALUE 2\n");
        Coder::waitUntil([&] { return state.results().isResultStale(); });
        QVERIFY(state.results().isBuildStale() && user.window.measurements().isStale(Study::Check));
        user.click("Build");
        user.waitUntilIdle();
        QVERIFY(!state.results().isBuildStale() && state.results().isResultStale());
        user.run();
        QVERIFY(!state.results().isResultStale());
        QCOMPARE(user.cells(1), "2");

        // In a tab, it shows what a build would read, though the user is at work in the window.
        const CodeEditor &header = openHeader(user);
        folder.write("h.h", "#define VALUE 3\n");
        Coder::waitUntil([&] { return header.text() == "#define VALUE 3\n"; });
        QCOMPARE(user.banner("outsideBanner"), "");
    }

    void aChangeOnBothSidesIsAskedAbout()
    {
        const Scratch folder;
        Coder user(folder.write("k.cl", kernels::add));
        user.pasteSource("// mine");
        whileAway(user, [&] { folder.write("k.cl", "// theirs"); });
        QCOMPARE(user.banner("outsideBanner"), "Another program has changed k.cl, and you have unsaved changes to it.");
        user.click("Keep mine");
        whileAway(user, [] {});
        QCOMPARE(user.banner("outsideBanner"), "");
        QCOMPARE(user.source().text(), "// mine");

        whileAway(user, [&] { folder.write("k.cl", "// theirs again"); });
        user.click("Reload it");
        QCOMPARE(user.source().text(), "// theirs again");
        QVERIFY(!user.window.isWindowModified());
        user.source().undo();
        QCOMPARE(user.source().text(), "// mine");
    }
};

const WindowSuite<PausesTest> pausesSuite;
#include "PausesTest.moc"
