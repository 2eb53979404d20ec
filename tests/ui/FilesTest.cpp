#include "tests/support/WindowDriver.h"

using namespace kernelpad;
using namespace kernelpad::test;

class FilesTest : public QObject
{
    Q_OBJECT

private slots:
    void closingAsksAboutUnsavedWork()
    {
        const Scratch folder;
        WindowDriver user(folder.write("k.cl", kernels::add));
        QVERIFY(!user.window.isWindowModified());
        user.type("// mine\n");
        QVERIFY(user.window.isWindowModified());
        user.answering({"Cancel"}, [&] { user.press(Qt::CTRL | Qt::Key_Q); });
        QVERIFY(user.window.isVisible());
        user.answering({"Cancel"}, [&] { user.chooseFromMenu("Saxpy"); });
        user.answering({"Save"}, [&] { user.window.close(); });
        QVERIFY(!user.window.isVisible());
        QCOMPARE(folder.read("k.cl"), std::string("// mine\n") + kernels::add);
        QVERIFY(!std::filesystem::exists(folder.path("k.kpad")));
    }

    void aSourceKeepsItsEncodingAndLineEnds()
    {
        const Scratch folder;
        WindowDriver user(folder.write("k.cl", "// gr\xF6\xDF"
                                               "e\r\nkernel void k() {}\r\n"));
        QVERIFY(user.source().contents().starts_with("// gr\xF6\xDF"));
        user.type("\n");
        user.press(QKeySequence::Save);
        QCOMPARE(folder.read("k.cl"), "\r\n// gr\xF6\xDF"
                                      "e\r\nkernel void k() {}\r\n");
    }

    void valuesGetAProjectFileWithTheDefaultsWrittenOut()
    {
        const Scratch folder;
        WindowDriver user(folder.write("k.cl", kernels::add));
        user.setArgument(3, "8");
        user.press(QKeySequence::Save);
        QVERIFY(!user.window.isWindowModified());
        QCOMPARE(qString(folder.read("k.kpad")),
                 "format = 1\nsource = \"k.cl\"\nkernel = \"add\"\nglobal = [\"n\"]\n\n[args]\nn = 8\n"
                 "a = \"[n] randint(-9, 10)\"\nb = \"[n] randint(-9, 10)\"\nc = \"[n]\"\n");
        user.press(QKeySequence::New);
        user.chooseFromMenu("k.kpad");
        user.waitUntilIdle();
        QCOMPARE(user.label("bufferSummary"), "float[8]");
    }

    void aBrokenProjectIsReportedAndLeftAlone()
    {
        WindowDriver user;
        const std::string broken = "source = \"k.cl\"\n[args\n";
        const QString path = qPath(user.scratch.write("p.kpad", broken));
        user.type("// mine\n");
        user.answering({path}, [&] { user.press(QKeySequence::Open); });
        QVERIFY(user.banner("fileBanner").contains("p.kpad, line 2:"));
        QVERIFY(user.source().text().startsWith("// mine"));
        user.answering({path, "Yes"}, [&] { user.press(QKeySequence::Save); });
        QVERIFY(user.banner("fileBanner").startsWith("Nothing was saved"));
        QCOMPARE(user.scratch.read("p.kpad"), broken);
        QVERIFY(user.window.isWindowModified());
    }

    void savingKeepsWhatAnotherProgramChanged()
    {
        const Scratch folder;
        folder.write("k.cl", kernels::add);
        WindowDriver user(folder.write("k.kpad", "source = 'k.cl'\n"));
        user.setArgument(3, "8");
        folder.write("k.cl", "// theirs");
        user.press(QKeySequence::Save);
        QVERIFY(!user.window.isWindowModified());
        QCOMPARE(folder.read("k.cl"), "// theirs");
        user.pasteSource("// mine");
        folder.write("k.cl", "// theirs again");
        user.answering({"No"}, [&] { user.press(QKeySequence::Save); });
        QCOMPARE(folder.read("k.cl"), "// theirs again");
        user.answering({"Yes"}, [&] { user.press(QKeySequence::Save); });
        QCOMPARE(folder.read("k.cl"), "// mine");
    }

    void aKernelThatTheSourceLacksIsNotReplaced()
    {
        const Scratch folder;
        folder.write("k.cl", kernels::add);
        folder.write("k.kpad", "source = 'k.cl'\nkernel = 'ad'\n");
        WindowDriver user(folder.path("k.cl"));
        user.click("Open the project");
        user.run();
        QVERIFY(user.banner("runBanner").endsWith("did you mean 'add'?"));
        QVERIFY(!user.window.state().results().result());
    }

    void aHeaderThatBreaksMakesTheResultStale()
    {
        const Scratch folder;
        folder.write("h.h", "");
        WindowDriver user(folder.write("k.cl", std::string("#include \"h.h\"\n") + kernels::add));
        user.run();
        QVERIFY(!user.label("bufferSummary").startsWith("Stale"));
        folder.write("h.h", "broken");
        user.click("Build");
        user.waitUntilIdle();
        QVERIFY(user.label("bufferSummary").startsWith("Stale"));
    }

    void savingAsksBeforeReplacingAnotherSource()
    {
        WindowDriver user;
        user.scratch.write("p.cl", "another");
        user.answering({qPath(user.scratch.path("p.kpad")), "No"}, [&] { user.press(QKeySequence::Save); });
        QCOMPARE(user.scratch.read("p.cl"), "another");
    }
};

const WindowSuite<FilesTest> filesSuite;
#include "FilesTest.moc"
