#include "core/base/Files.h"
#include "tests/support/WindowDriver.h"
#include "ui/panels/capture/CaptureDialog.h"
#include "ui/widgets/RowTable.h"

#include <QLineEdit>
#include <QPlainTextEdit>

#include <csignal>
#include <fstream>

using namespace kernelpad;
using namespace kernelpad::test;

class SharingTest : public QObject
{
    Q_OBJECT

    /// The processes that were started with this file as their argument.
    static std::vector<int> windowsOf(const std::filesystem::path &file)
    {
        std::vector<int> ids;
        for (const auto &entry : std::filesystem::directory_iterator("/proc")) {
            std::ifstream words(entry.path() / "cmdline");
            std::string word;
            if (std::getline(words, word, '\0') && std::getline(words, word, '\0') && word == file)
                ids.push_back(std::stoi(entry.path().filename()));
        }
        return ids;
    }

private slots:
    void aPackHoldsUnsavedWorkAndOpensInAFolderOfItsOwn()
    {
        WindowDriver user;
        user.type("// mine\n");
        const std::string source = user.source().contents();
        const std::filesystem::path pack = user.scratch.path("work.kpack");
        user.answering({qPath(pack)}, [&] { user.chooseFromMenu("Pack into One File"); });
        QVERIFY(user.banner("fileBanner").startsWith("work.kpack is written"));

        user.answering({"Discard"}, [&] { user.press(QKeySequence::New); });
        user.answering({qPath(pack)}, [&] { user.press(QKeySequence::Open); });
        user.waitUntil([&] { return user.source().contents() == source; });
        QCOMPARE(user.window.state().document().path().parent_path(), user.scratch.path("work"));
        user.run();
        QVERIFY(user.window.state().results().result()->wasChecked());
    }

    void aReportAndAFunctionAreExported()
    {
        const Scratch folder;
        WindowDriver user(folder.write("k.cl", kernels::add));
        user.answering({qPath(folder.path("r.html"))}, [&] { user.chooseFromMenu("Export a Report"); });
        QCOMPARE(user.banner("fileBanner"), "r.html is written.");
        QVERIFY(contains(folder.read("r.html"), "No fault found"));

        user.chooseFromMenu("Export a Host Program");
        user.click("Write a function that takes arrays and sizes instead");
        user.click("Export");
        user.waitUntilIdle();
        QVERIFY(user.banner("fileBanner").contains("has the function run_add"));
        QVERIFY(contains(folder.read("k-host/run_add.hpp"), "inline void run_add("));
    }

    void aFurtherProjectGetsAWindowOfItsOwn()
    {
        WindowDriver user;
        const std::string source = user.source().contents();
        const std::filesystem::path other = user.scratch.write("other.cl", kernels::add);
        user.answering({qPath(other)}, [&] { user.chooseFromMenu("Open in a New Window"); });
        user.waitUntil([&] { return windowsOf(other).size() == 1; });
        ::kill(windowsOf(other).at(0), SIGKILL);
        QCOMPARE(user.source().contents(), source);
    }

    void aProgramIsCapturedAndItsKernelOpened()
    {
        WindowDriver user;
        user.chooseFromMenu("Capture a Program's Kernels");
        user.find<QLineEdit>("captureStartFolder").setText(qPath(user.scratch.path()));
        user.find<QLineEdit>("captureCommand").setText("absent-program");
        QTest::keyClick(&user.find("captureCommand"), Qt::Key_Return);
        user.waitUntil([&] { return user.banner("captureBanner").contains("cannot be started"); });

        user.find<QLineEdit>("captureCommand")
            .setText("/usr/bin/python3 '" SOURCE_ROOT "/tests/data/capture/program.py' steps");
        user.click("Capture");
        user.waitUntil([&] { return user.banner("captureBanner").startsWith("Saw 2 kernels, and wrote 2 projects."); });
        QVERIFY(user.find<QPlainTextEdit>("capturedOutput").toPlainText().contains("sum 16128"));
        QCOMPARE(user.find<RowTable>("capturedKernels").model()->index(1, 3).data().toString().trimmed(), "300");
        user.click("Open the Project");
        user.waitUntilIdle();
        QCOMPARE(user.window.state().document().path(), canonicalPath(user.scratch.path("captured/slow/slow.kpad")));
    }
};

const WindowSuite<SharingTest> sharingSuite;
#include "SharingTest.moc"
