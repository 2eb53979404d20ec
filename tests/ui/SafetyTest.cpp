#include "core/base/Files.h"
#include "core/project/Draft.h"
#include "tests/support/SshServer.h"
#include "tests/support/WindowDriver.h"
#include "ui/panels/editor/EditorPane.h"
#include "ui/widgets/Strings.h"
#include "ui/window/FileCommands.h"

#include <QComboBox>
#include <QLineEdit>
#include <QSettings>
#include <QSplitter>
#include <QSplitterHandle>
#include <sys/fsuid.h>
#include <sys/resource.h>

#include <csignal>

using namespace kernelpad;
using namespace kernelpad::test;

namespace {

constexpr auto victimVariable = "KERNELPAD_TEST_VICTIM";
constexpr auto typedSource = "kernel void k(global int *out, int n) { out[get_global_id(0)] = n; } // Zoë\n";

QFileInfoList drafts()
{
    return QDir(qPath(Autosave::folder())).entryInfoList({"*.draft"});
}

bool draftHas(const std::function<bool(const Project &)> &condition)
{
    return std::ranges::any_of(
        drafts(), [&](const QFileInfo &draft) { return condition(readDraft(toPath(draft.filePath())).project); });
}

/// In another process: types into a project, or into an untitled one, and is killed.
bool killWhileEditing(const std::filesystem::path &file)
{
    QProcess victim;
    victim.setEnvironment(QProcess::systemEnvironment() << QString("%1=+%2").arg(victimVariable, qPath(file)));
    victim.start(QCoreApplication::applicationFilePath(), {"SafetyTest"});
    return victim.waitForFinished(120000) && victim.exitStatus() == QProcess::CrashExit && victim.exitCode() == SIGKILL;
}

} // namespace

/// What keeps work from being lost: drafts, and remotes that fail.
class SafetyTest : public QObject
{
    Q_OBJECT

private slots:
    /// The victim's part.
    void initTestCase()
    {
        if (!qEnvironmentVariableIsSet(victimVariable))
            return;
        WindowDriver driver(toPath(qEnvironmentVariable(victimVariable).mid(1)));
        driver.pasteSource(typedSource);
        driver.press(Qt::CTRL | Qt::Key_B);
        driver.waitUntilIdle();
        driver.setArgument(1, "41");
        driver.chooseFromMenu("Turn into a Script");
        driver.waitUntil([] { return draftHas([](const Project &draft) { return draft.setup.script() != nullptr; }); });
        std::raise(SIGKILL);
    }

    void init() { qputenv("XDG_DATA_HOME", m_data.emplace().path().c_str()); }

    void untitledWorkComesBackAfterAKill()
    {
        QVERIFY(killWhileEditing({}));
        {
            WindowDriver undecided;
            QVERIFY(undecided.banner("recoveryBanner").contains("did not close properly"));
            WindowDriver second;
            QCOMPARE(second.banner("recoveryBanner"), "");
        }
        WindowDriver driver;
        driver.click("Restore them");
        driver.waitUntilIdle();
        QCOMPARE(driver.banner("recoveryBanner"), "");
        QCOMPARE(driver.source().text(), typedSource);
        QVERIFY(driver.window.isWindowModified() && !driver.window.state().results().result());
        QVERIFY(driver.find<CodeEditor>("script").text().contains("kernels.k("));
        QCOMPARE(drafts().size(), 1);
        driver.run();
        QCOMPARE(driver.cells(2), "41 41");
    }

    void aProjectsFilesStayAsTheyWereUntilTheDraftIsSaved()
    {
        const Scratch scratch;
        scratch.write("k.cl", kernels::add);
        const auto project = scratch.write("k.kpad", "source = 'k.cl'\nmine = 1 # kept\n");
        QVERIFY(killWhileEditing(project));
        QCOMPARE(scratch.read("k.cl"), kernels::add);
        WindowDriver driver;
        QVERIFY(driver.banner("recoveryBanner").contains(qPath(project)));
        driver.click("Restore them");
        driver.waitUntilIdle();
        driver.press(QKeySequence::Save);
        QCOMPARE(scratch.read("k.cl"), typedSource);
        QVERIFY(contains(scratch.read("k.kpad"), "mine = 1 # kept") && contains(scratch.read("k.lua"), "kernels.k("));
        driver.waitUntil([] { return drafts().isEmpty(); });
    }

    void anEditedHeaderComesBackInItsTab()
    {
        const Scratch scratch;
        const auto header = scratch.write("n.h", "#define N 1\n");
        Project draft{.sourcePath =
                          scratch.write("k.cl", "#include \"n.h\"\nkernel void k(global int *out) { out[0] = N; }\n")};
        draft.source.text = scratch.read("k.cl");
        draft.headers[header] = "#define N 7\n";
        writeFile(Autosave::folder() / "left.draft", draftText(draft));
        WindowDriver driver;
        driver.click("Restore them");
        driver.run();
        QCOMPARE(driver.find<EditorPane>().current().text(), "#define N 7\n");
        QCOMPARE(driver.cells(1), "7");
        QCOMPARE(scratch.read("n.h"), "#define N 1\n");
    }

    void aDraftIsDiscardedOnRequestAndARunningWindowsIsNotOffered()
    {
        QVERIFY(killWhileEditing({}));
        {
            WindowDriver driver;
            driver.click("Discard them");
            QVERIFY(drafts().isEmpty());
            driver.typeInField("global", "round_up(n");
            driver.waitUntil([] {
                return draftHas([](const Project &draft) { return draft.setup.launch().global == "round_up(n"; });
            });
            QCOMPARE(WindowDriver().banner("recoveryBanner"), "");
        }
        QVERIFY(drafts().isEmpty());
    }

    void aSavedDraftOfFormat1OpensAndADamagedOneIsMentioned()
    {
        const std::string sample = readFile(SOURCE_ROOT "/tests/data/format-1/unsaved.draft", 1 << 16);
        writeFile(Autosave::folder() / "whole.draft", sample);
        writeFile(Autosave::folder() / "cut.draft", sample.substr(0, sample.size() / 2));
        WindowDriver driver;
        driver.click("Restore them");
        QVERIFY(driver.banner("recoveryBanner").endsWith("cut.draft is damaged."));
        driver.run();
        QCOMPARE(driver.source().text(), typedSource);
        QCOMPARE(driver.cells(2), "41 41");
        QVERIFY(std::filesystem::exists(Autosave::folder() / "cut.draft"));
    }

    void aFullDiskOrAReadOnlyFolderLeavesTheFileWhole()
    {
        namespace fs = std::filesystem;
        const Scratch scratch;
        WindowDriver driver(scratch.write("k.cl", kernels::add));
        driver.pasteSource(typedSource);
        const auto saveFailsWith = [&](const QString &cause) {
            driver.find<FileCommands>().save();
            return driver.banner("fileBanner").startsWith("Nothing was saved")
                   && driver.banner("fileBanner").contains(cause);
        };

        rlimit usual{};
        ::getrlimit(RLIMIT_FSIZE, &usual);
        const rlimit tiny{8, usual.rlim_max};
        std::signal(SIGXFSZ, SIG_IGN);
        ::setrlimit(RLIMIT_FSIZE, &tiny);
        const bool toldOfRoom = saveFailsWith("too large");
        ::setrlimit(RLIMIT_FSIZE, &usual);

        fs::permissions(scratch.path(), fs::perms(0555));
        const int user = ::setfsuid(65534); // Root may write anywhere.
        const bool toldOfRights = saveFailsWith("ermission denied");
        ::setfsuid(user);
        fs::permissions(scratch.path(), fs::perms::owner_all);

        QVERIFY(toldOfRoom);
        QVERIFY(toldOfRights);
        QCOMPARE(scratch.read("k.cl"), kernels::add);
        QCOMPARE(std::distance(fs::directory_iterator(scratch.path()), {}), 1);
        QVERIFY(driver.window.isWindowModified());
        driver.press(QKeySequence::Save);
        QCOMPARE(scratch.read("k.cl"), typedSource);
    }

    void aDraftThatCannotBeWrittenIsMentioned()
    {
        m_data->write("kernelpad", "a file in the folder's way");
        WindowDriver driver;
        driver.pasteSource(typedSource);
        driver.waitUntil([&] { return driver.banner("fileBanner").startsWith("No draft of your unsaved work"); });
    }

    void aRemoteJoinsThePickerAndItsLossCostsNothing()
    {
        const EveryDriver drivers; // As on the remote machine.
        const SshServer server;
        WindowDriver driver;
        AppState &state = driver.window.state();
        const int localCount = driver.find<QComboBox>("platform").count();
        driver.chooseFromMenu("Remote Devices");
        driver.find<QLineEdit>("launcher").setText("no-such-launcher");
        driver.click("Add");
        driver.waitUntil([&] { return driver.label("remoteProblem").startsWith("Cannot start no-such-launcher"); });
        driver.click("Remove");
        driver.find<QLineEdit>("launcher").setText(qString(server.launcher()));
        driver.click("Add");
        driver.waitUntil([&] { return state.devices().current()->isRemote(); });
        driver.click("Close");
        QCOMPARE(driver.find<QComboBox>("platform").count(), 2 * localCount);
        QCOMPARE(QSettings().value("remotes").toStringList(), QStringList{qString(server.launcher())});

        driver.pasteSource(kernels::endless);
        driver.press(Qt::Key_F5);
        driver.waitUntil([&] { return state.jobs().activity() == JobController::Activity::Running; });
        server.dropConnections();
        driver.waitUntilIdle();
        QVERIFY2(driver.banner("runBanner").contains("was lost"), qPrintable(driver.banner("runBanner")));
        QCOMPARE(driver.source().text(), kernels::endless);
        driver.pasteSource(kernels::add);
        driver.run();
        QVERIFY(state.jobs().outcome().ok() && state.devices().current()->isRemote());

        driver.chooseFromMenu("Remote Devices");
        driver.click("Remove");
        driver.waitUntilIdle();
        QVERIFY(!state.devices().current()->isRemote());
        QCOMPARE(driver.find<QComboBox>("platform").count(), localCount);
    }

    void everyRemoteOnTheCommandLineIsToldOfIfItFails()
    {
        WindowDriver driver;
        driver.window.start({}, "pocl", {format("env 'PATH={}:/usr/bin'", BINARY_FOLDER), "no-such-launcher"});
        driver.waitUntil([&] { return driver.banner("fileBanner").contains("Cannot start no-such-launcher"); });
        driver.waitUntil([&] { return driver.window.state().devices().current()->isRemote(); });
    }

    void theLayoutIsRememberedAndCanBeReset()
    {
        WindowDriver driver;
        auto &middle = driver.find<QSplitter>("middle");
        const int usual = middle.sizes()[0];
        QTest::mousePress(middle.handle(1), Qt::LeftButton, {}, {1, 100});
        QTest::mouseMove(middle.handle(1), {41, 100});
        QTest::mouseRelease(middle.handle(1), Qt::LeftButton);
        QVERIFY(middle.sizes()[0] > usual + 30);
        MainWindow next;
        next.setWindowState({});
        next.resize(driver.window.size());
        next.show();
        QTRY_VERIFY(std::abs(next.findChild<QSplitter *>("middle")->sizes()[0] - middle.sizes()[0]) <= 2);
        driver.chooseFromMenu("Reset the Layout");
        QVERIFY(std::abs(middle.sizes()[0] - usual) <= 2);
    }

private:
    std::optional<Scratch> m_data;
};

const WindowSuite<SafetyTest> safetySuite;
#include "SafetyTest.moc"
