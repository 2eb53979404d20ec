#include "tests/support/WindowDriver.h"
#include "ui/common/Theme.h"
#include "ui/editor/EditorPane.h"
#include "ui/editor/OpenClLexer.h"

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
        QCOMPARE(styleOf("__global"), OpenClLexer::Keyword);
        QCOMPARE(styleOf("float4"), OpenClLexer::typeStyle);
        QCOMPARE(styleOf("convert_int4_sat"), OpenClLexer::builtInStyle);
        QCOMPARE(styleOf("get_local_id"), OpenClLexer::builtInStyle);
        QCOMPARE(styleOf("x ="), OpenClLexer::Identifier);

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

QTEST_MAIN(EditorTest)
#include "EditorTest.moc"
