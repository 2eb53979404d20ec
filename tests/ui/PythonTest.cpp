#include "tests/support/WindowDriver.h"
#include "ui/panels/editor/EditorPane.h"

using namespace kernelpad;
using namespace kernelpad::test;

class PythonTest : public QObject
{
    Q_OBJECT

    const WithNumPy m_numPy;

    static std::filesystem::path writeProject(const Scratch &folder)
    {
        folder.write("k.cl", kernels::add);
        folder.write("terms.py", "extra = 0\n");
        folder.write("ref.py", "open('calls', 'a').write('i')\nimport terms\ndef add(a, b):\n"
                               "    open('calls', 'a').write('c')\n    return a + b + terms.extra\n");
        return folder.write("k.kpad", "source = 'k.cl'\n[args]\nn = 4\n[expect]\nc = 'python:ref.py:add'\n");
    }

    static void trustAndRun(WindowDriver &user)
    {
        user.run();
        QVERIFY(user.banner("runBanner").contains("runs the Python file ref.py"));
        user.click("Trust it, and run");
        user.waitUntilIdle();
    }

    static bool hasPassed(WindowDriver &user)
    {
        const ResultStore &results = user.window.state().results();
        return user.window.state().jobs().outcome().ok() && results.result() && results.result()->wasChecked()
               && !results.isResultStale();
    }

private slots:
    void pythonRunsOnlyOnRunAndAfterTheQuestion()
    {
        const Scratch folder;
        WindowDriver user(writeProject(folder));
        user.setArgument(3, "5");
        user.run();
        user.press(Qt::Key_F9);
        user.waitUntilIdle();
        QVERIFY(!std::filesystem::exists(folder.path("calls")));

        trustAndRun(user);
        QVERIFY(hasPassed(user));
        QCOMPARE(folder.read("calls"), "ic");
        user.setArgument(3, "6");
        QCOMPARE(folder.read("calls"), "ic");
        user.run();
        QVERIFY(hasPassed(user));
        QCOMPARE(folder.read("calls"), "icc");
    }

    void itIsCalledAgainOnlyWhenItsCodeOrItsInputsChange()
    {
        const Scratch folder;
        WindowDriver user(writeProject(folder));
        trustAndRun(user);
        user.pasteSource(QString(kernels::add).replace("a[i] + b[i]", "b[i] + a[i]"));
        user.run();
        QVERIFY(hasPassed(user));
        QCOMPARE(folder.read("calls"), "ic");

        folder.write("terms.py", "extra = 1\n");
        user.run();
        QCOMPARE(user.window.state().jobs().outcome().status, Status::Mismatch);
    }

    void itsTabShowsAnExceptionOnItsLineAndItsEditsCount()
    {
        const Scratch folder;
        WindowDriver user(writeProject(folder));
        trustAndRun(user);
        auto &pane = user.find<EditorPane>();
        CodeEditor &editor = *pane.openToEdit(folder.path("ref.py"));
        editor.selectAll();
        user.type("def add(a, b):\nreturn a + q");
        QVERIFY(user.window.state().results().isResultStale());
        pane.openToEdit({});
        user.run();
        QCOMPARE(&pane.current(), &editor);
        QVERIFY(editor.isUnderlined(2, 5));
        QVERIFY(editor.annotation(1).contains("NameError"));

        editor.replaceText("def add(a, b):\n    return a + b\n");
        user.run();
        QVERIFY(hasPassed(user) && !editor.hasMessages());
        user.press(QKeySequence::Save);
        QCOMPARE(folder.read("ref.py"), "def add(a, b):\n    return a + b\n");
    }

    void aReferenceThatIsMadeHereNeedsNoQuestion()
    {
        const Scratch folder;
        WindowDriver user(folder.write("k.cl", kernels::add));
        user.clickCell(user.find<QAbstractItemView>("arguments"), 2, 0);
        user.answering({qPath(folder.path("new.py"))}, [&] { user.chooseFromMenu("What a Python Function Gives"); });
        QCOMPARE(user.window.state().document().setup().expectations.find("c")->value, "python:new.py:expected_c");
        user.run();
        QVERIFY(user.banner("problemBanner").contains("write this function"));
    }

    void aRestoredVersionIsNotTrusted()
    {
        const Scratch folder;
        writeProject(folder);
        WindowDriver user(folder.path("k.cl"));
        Project old = user.window.state().document().project();
        old.setup.arguments["a"].value = "python:ref.py:add";
        user.window.state().jobs().restore(old);
        user.waitUntilIdle();
        QCOMPARE(user.argument(0, 3), "awaits Run");
        user.run();
        QVERIFY(user.banner("runBanner").contains("ref.py"));
        QVERIFY(!std::filesystem::exists(folder.path("calls")));
    }
};

const WindowSuite<PythonTest> pythonSuite;
#include "PythonTest.moc"
