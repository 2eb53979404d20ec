#include "tests/support/WindowDriver.h"
#include "ui/panels/editor/EditorPane.h"
#include "ui/panels/editor/KernelLexer.h"
#include "ui/widgets/Theme.h"

#include <QLineEdit>

using namespace kernelpad;
using namespace kernelpad::test;

class EditorTest : public QObject
{
    Q_OBJECT

private slots:
    void highlightsOpenClInEitherTheme()
    {
        WindowDriver user;
        user.pasteSource("#ifdef TILE\n__global float4 x = convert_int4_sat(get_local_id(0));\n#endif");
        CodeEditor &editor = user.source();
        editor.recolor();
        const auto styleOf = [&](const QString &word) {
            return editor.SendScintilla(CodeEditor::SCI_GETSTYLEAT, int(editor.text().indexOf(word)));
        };
        QCOMPARE(styleOf("__global"), KernelLexer::Keyword);
        QCOMPARE(styleOf("float4"), KernelLexer::typeStyle);
        QCOMPARE(styleOf("convert_int4_sat"), KernelLexer::builtInStyle);
        QCOMPARE(styleOf("get_local_id"), KernelLexer::builtInStyle);
        QCOMPARE(styleOf("x ="), KernelLexer::Identifier);

        const auto paper = [&] { return editor.grab().toImage().pixelColor(editor.rect().center()); };
        QCOMPARE(paper(), QColor(Qt::white));
        user.chooseFromMenu("Dark");
        QTRY_VERIFY(paper().lightness() < 64);
        QCOMPARE(paper(), Theme::current().base);
    }

    void indentsAndMatchesBraces()
    {
        WindowDriver user;
        user.press(QKeySequence::SelectAll);
        user.type("void f() {\nif (a) {\nb();\nc();\n}\n}");
        QCOMPARE(user.source().text(), "void f() {\n    if (a) {\n        b();\n        c();\n    }\n}");
        user.source().moveToMatchingBrace();
        QTRY_VERIFY(user.label("cursor").startsWith("Line 1,"));
    }

    void togglesCommentsAndUndoes()
    {
        WindowDriver user;
        const QString original = "  a; // é\n\n    b;\n";
        user.pasteSource(original);
        user.press(QKeySequence::SelectAll);
        user.press(Qt::CTRL | Qt::Key_Slash);
        const QString commented = "  // a; // é\n\n  //   b;\n";
        QCOMPARE(user.source().text(), commented);
        user.press(Qt::CTRL | Qt::Key_Slash);
        QCOMPARE(user.source().text(), original);
        user.press(QKeySequence::Undo);
        QCOMPARE(user.source().text(), commented);
    }

    void findsAndReplaces()
    {
        WindowDriver user;
        user.pasteSource("é x X xx x");
        user.press(Qt::CTRL | Qt::Key_H);
        user.type("x");
        QCOMPARE(user.label("findCount"), "1 of 5");
        user.press(Qt::SHIFT | Qt::Key_F3);
        QCOMPARE(user.label("findCount"), "5 of 5");
        user.click("Match case");
        user.click("Whole words");
        QCOMPARE(user.label("findCount"), "2 of 2");
        user.find("replacement").setFocus();
        user.type("x \\1\n");
        QCOMPARE(user.source().text(), "é x X xx x \\1");
        user.click("Replace all");
        QCOMPARE(user.source().text(), "é x \\1 X xx x \\1 \\1");
        user.press(Qt::Key_Escape);
        QVERIFY(user.source().hasFocus());
    }

    void editsEveryLineOfALongSourceAsOneChange()
    {
        WindowDriver user;
        const Document &document = user.window.state().document();
        for (const int lines : {3, 900, 5000}) {
            const auto all = [&](const char *line) { return QString::fromUtf8(line).repeated(lines); };
            user.source().setText(all("  é = old;\n\n"));
            user.source().setFocus();
            int changes = 0;
            const QObject scope;
            connect(&user.source(), &CodeEditor::textChanged, &scope, [&] { ++changes; });
            const auto gives = [&](const QKeySequence &keys, const char *line) {
                user.press(keys);
                return user.source().text() == all(line) && qString(document.project().source.text) == all(line);
            };
            user.press(QKeySequence::SelectAll);
            QVERIFY(gives(Qt::CTRL | Qt::Key_Slash, "  // é = old;\n\n"));
            QVERIFY(gives(Qt::Key_Tab, "      // é = old;\n\n"));
            QVERIFY(gives(Qt::CTRL | Qt::Key_Slash, "      é = old;\n\n"));
            QVERIFY(gives(Qt::SHIFT | Qt::Key_Backtab, "  é = old;\n\n"));
            QVERIFY(gives(QKeySequence::Undo, "      é = old;\n\n"));
            QVERIFY(gives(Qt::CTRL | Qt::Key_Y, "  é = old;\n\n"));
            user.press(Qt::CTRL | Qt::Key_H);
            user.find<QLineEdit>("find").setText("old");
            user.find<QLineEdit>("replacement").setText("young");
            user.click("Replace all");
            QVERIFY(qString(document.project().source.text) == all("  é = young;\n\n"));
            user.press(Qt::Key_Escape);
            QVERIFY(gives(QKeySequence::Undo, "  é = old;\n\n"));
            QVERIFY(lines == 3 || changes == 8);
        }
    }

    void opensAProjectWithAnEndlessConstraint()
    {
        const Scratch folder;
        folder.write("k.cl", kernels::add);
        WindowDriver user(folder.write("k.kpad",
                                       "source = 'k.cl'\n[sweep]\nA = '1..1000+1'\nB = '1..1000+1'\nC = '1..1000+1'\n"
                                       "[tune]\nconstraints = 'sum(k, 0, 1e18, A) > 0'\n"));
        QCOMPARE(user.label("sweepStatus"), "1,000,000,000 combinations");
        user.window.state().document().edit({}, [](Setup &setup) { setup.tune.constraints = "A + B + C <= 7"; });
        QTRY_COMPARE(user.label("sweepStatus"), "1,000,000,000 combinations, of which Tune (Ctrl+T) tries 35");
    }

    void zooms()
    {
        WindowDriver user;
        const int height = user.source().textHeight(0);
        for (int step = 0; step < 3; ++step)
            user.press(Qt::CTRL | Qt::Key_Equal);
        QVERIFY(user.source().textHeight(0) > height);
        user.press(Qt::CTRL | Qt::Key_0);
        QCOMPARE(user.source().textHeight(0), height);
    }

    void messagesLeadToTheirFileAndFollowEdits()
    {
        const Scratch folder;
        folder.write("h.h", "\nint f() { return bad; }\n");
        WindowDriver user(folder.write("k.cl", "#include \"h.h\"\nkernel void k() { nope; }\n"));
        QVERIFY(user.source().isUnderlined(2, 19));
        user.type("\n\n");
        user.press(Qt::Key_F8);
        const EditorPane &pane = user.find<EditorPane>();
        QVERIFY(&pane.current() != &user.source());
        QVERIFY(pane.current().isUnderlined(2, 18));
        user.press(Qt::Key_F8);
        QVERIFY(user.source().hasFocus());
        QTRY_COMPARE(user.label("cursor"), "Line 4, column 19");
    }
};

const WindowSuite<EditorTest> editorSuite;
#include "EditorTest.moc"
