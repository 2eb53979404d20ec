#include "core/base/Files.h"
#include "core/features/measure/HistoryFile.h"
#include "core/project/ProjectFile.h"
#include "tests/support/WindowDriver.h"
#include "ui/panels/editor/EditorPane.h"

namespace fs = std::filesystem;

using namespace kernelpad;
using namespace kernelpad::test;

namespace {

constexpr auto projectText = "# mine\nsource='k.cl'\n\n[args]\nn = 0x10  # few\na = '[n] i'\n";

/// Leaves the draft that a crash after `work` would.
void crashAfter(const fs::path &file, const std::function<void(WindowDriver &)> &work)
{
    std::string draft;
    {
        WindowDriver user(file);
        work(user);
        const Document &document = user.window.state().document();
        const std::string wanted = draftText(document.project(), document.fileStates());
        user.waitUntil([&] {
            for (const QFileInfo &info : QDir(qPath(Autosave::folder())).entryInfoList({"*.draft"}))
                draft = readFile(toPath(info.filePath()), 1 << 20);
            return draft == wanted;
        });
    }
    writeFile(Autosave::folder() / "left.draft", draft);
}

} // namespace

/// What the window does about files that other programs change or delete, and about those that it must not replace.
class RecoveryTest : public QObject
{
    Q_OBJECT

private slots:
    void init()
    {
        qputenv("XDG_DATA_HOME", m_folder.emplace().path("data").c_str());
        m_folder->write("k.cl", kernels::add);
        m_project = m_folder->write("k.kpad", projectText);
    }

    void aDraftLeavesWhatOnlyAnotherProgramChanged()
    {
        crashAfter(m_project, [](WindowDriver &user) { user.type("// typed\n"); });
        const std::string theirs = std::string(projectText) + "b = '[n] 7'\n";
        m_folder->write("k.kpad", theirs);
        WindowDriver user;
        user.click("Restore them");
        user.run();
        QCOMPARE(user.cells(2), "7 8");
        user.press(QKeySequence::Save);
        QCOMPARE(m_folder->read("k.cl"), std::string("// typed\n") + kernels::add);
        QCOMPARE(m_folder->read("k.kpad"), theirs);
    }

    void aDraftOfValuesTakesTheNewerSource()
    {
        crashAfter(m_project, [](WindowDriver &user) { user.setArgument(3, "8"); });
        const std::string theirs = std::string("// theirs\n") + kernels::add;
        m_folder->write("k.cl", theirs);
        WindowDriver user;
        user.click("Restore them");
        user.waitUntilIdle();
        QCOMPARE(user.source().text(), qString(theirs));
        user.press(QKeySequence::Save);
        QCOMPARE(m_folder->read("k.cl"), theirs);
        QCOMPARE(qString(m_folder->read("k.kpad")), QString(projectText).replace("0x10", "8"));
    }

    void aFileThatBothChangedIsAskedAboutEvenAfterASecondCrash()
    {
        crashAfter(m_project, [](WindowDriver &user) { user.pasteSource("// mine"); });
        m_folder->write("k.cl", "// theirs");
        crashAfter({}, [](WindowDriver &user) {
            user.click("Restore them");
            user.waitUntilIdle();
        });
        WindowDriver user;
        user.click("Restore them");
        user.waitUntil([&] { return user.banner("outsideBanner").contains("k.cl, and you have unsaved changes"); });
        QCOMPARE(user.source().text(), "// mine");
        user.answering({"No"}, [&] { user.press(QKeySequence::Save); });
        QCOMPARE(m_folder->read("k.cl"), "// theirs");
        user.answering({"Yes"}, [&] { user.press(QKeySequence::Save); });
        QCOMPARE(m_folder->read("k.cl"), "// mine");
    }

    void aKeptTextIsUnsavedWorkThoughItsEditsWereUndone()
    {
        m_folder->write("k.lua", "-- mine\n");
        WindowDriver user(m_folder->write("k.kpad", "source = 'k.cl'\nhost = 'k.lua'\n"));
        for (const std::string name : {"k.cl", "k.lua"}) {
            CodeEditor &editor = user.find<CodeEditor>(name == "k.cl" ? "source" : "script");
            const std::string mine = m_folder->read(name);
            editor.insert("\n");
            m_folder->write(name, "\n");
            user.waitUntil([&] { return user.banner("outsideBanner").contains(qString(name)); });
            editor.undo();
            user.click("Keep mine");
            QVERIFY(user.window.isWindowModified());
            user.press(QKeySequence::Save);
            QCOMPARE(m_folder->read(name), mine);
        }
    }

    void aDraftBringsBackTheScript()
    {
        m_folder->write("k.lua", "-- old\n");
        m_folder->write("k.kpad", "source = 'k.cl'\nhost = 'k.lua'\n");
        crashAfter(m_project, [](WindowDriver &user) { user.find<CodeEditor>("script").append("-- new\n"); });
        WindowDriver user;
        user.click("Restore them");
        QCOMPARE(user.find<CodeEditor>("script").text(), "-- old\n-- new\n");
        user.press(QKeySequence::Save);
        QCOMPARE(m_folder->read("k.lua"), "-- old\n-- new\n");
    }

    void aDeletedFileIsNoticedAndSavedOnQuitting()
    {
        WindowDriver user(m_project);
        fs::remove(m_project);
        user.waitUntil([&] { return user.banner("missingBanner").contains("k.kpad"); });
        QVERIFY(user.window.isWindowModified());
        m_folder->write("k.kpad", projectText);
        user.waitUntil([&] { return user.banner("missingBanner").isEmpty() && !user.window.isWindowModified(); });

        fs::remove_all(m_folder->path());
        user.answering({"Cancel"}, [&] { user.window.close(); });
        QVERIFY(user.window.isVisible());
        user.answering({"Save"}, [&] { user.window.close(); });
        QCOMPARE(m_folder->read("k.cl"), kernels::add);
        QCOMPARE(m_folder->read("k.kpad"), projectText);
    }

    void deletedFilesOutlastACrash()
    {
        const fs::path header = m_folder->write("lib/h.h", "// kept\n");
        crashAfter(m_project, [&](WindowDriver &user) {
            user.find<EditorPane>().openToEdit(header);
            for (const char *name : {"lib", "k.cl", "k.kpad"})
                fs::remove_all(m_folder->path(name));
            user.waitUntil([&] { return user.window.state().document().missingFiles().size() == 3; });
        });
        WindowDriver user;
        user.click("Restore them");
        user.press(QKeySequence::Save);
        QCOMPARE(m_folder->read("lib/h.h"), "// kept\n");
        QCOMPARE(m_folder->read("k.cl"), kernels::add);
        QCOMPARE(m_folder->read("k.kpad"), projectText);
        QVERIFY(!user.window.isWindowModified());
    }

    void nothingIsSavedOverAnInputAndACopyOfTheFolderFindsIt()
    {
        const fs::path input = m_folder->write("a.csv", "1, 2");
        WindowDriver user(m_project);
        user.setArgument(3, "2");
        // QTest types only ASCII, and the folder's name has more.
        user.window.state().document().edit(
            "a file", [&](kernelpad::Setup &setup) { setup.arguments["a"].value = "@" + input.string(); });
        user.waitUntilIdle();
        user.run();
        user.answering({qPath(input), "Yes"}, [&] { user.click("Save…"); });
        QVERIFY(user.banner("fileBanner").contains("data files"));
        user.answering({qPath(input), "Yes"}, [&] { user.chooseFromMenu("Save As"); });
        QVERIFY(user.banner("fileBanner").startsWith("Nothing was saved"));
        QCOMPARE(m_folder->read("a.csv"), "1, 2");
        user.press(QKeySequence::Save);
        QVERIFY(contains(m_folder->read("k.kpad"), "a = '@a.csv'"));
    }

    void aLargeHistoryIsReadBesideTheWindowAndAProfileWaitsForIt()
    {
        m_folder->write("k.kpad", std::string(projectText) + "[bench]\nseconds = 0.1\n");
        changeHistory(m_folder->path("k.history"), [&](History &history) {
            Project project = openProject(m_project).project;
            history.baseline = history.keep(project);
            for (int count = 0; count < 20; ++count) {
                project.source.text = format("// {}{}", count, std::string(100000, ' '));
                history.keep(project);
            }
        });
        WindowDriver user;
        MeasurementStore &measurements = user.window.measurements();
        user.window.state().document().replace(openProject(m_project).project);
        QVERIFY(measurements.isHistoryBusy() && measurements.history().versions().empty());
        measurements.start(Study::Profile);
        QVERIFY(measurements.isWaiting());
        user.window.state().jobs().stop();
        QVERIFY(!measurements.isWaiting());
        measurements.start(Study::Profile);
        user.waitUntil([&] { return measurements.history().versions().size() == 22; });
        QCOMPARE(measurements.history().at(22).timeComparison->version, 1);
        QCOMPARE(loadHistory(m_folder->path("k.history")).versions().size(), 22U);
        QCOMPARE(user.banner("fileBanner"), "");
    }

private:
    std::optional<Scratch> m_folder;
    fs::path m_project;
};

const WindowSuite<RecoveryTest> recoverySuite;
#include "RecoveryTest.moc"
