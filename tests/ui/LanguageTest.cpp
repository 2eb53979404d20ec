#include "tests/support/Coder.h"
#include "ui/panels/editor/Vocabulary.h"
#include "ui/state/Gallery.h"

#include <QComboBox>
#include <QHelpEvent>
#include <QMenu>
#include <QSignalSpy>
#include <QToolTip>

using namespace kernelpad;
using namespace kernelpad::test;

class LanguageTest : public QObject
{
    Q_OBJECT

private slots:
    void errorsShowAsYouTypeAndGoWhenMended()
    {
        Coder user;
        user.write("kernel void k(global int *x)\n{\n    x[0] = nope|;\n    x[1] == 2;\n}\n");
        QVERIFY(user.source().isUnderlined(3, 12));
        QVERIFY(user.messageAt(3).contains("undeclared identifier 'nope'"));
        QVERIFY(user.messageAt(4).contains("comparison result unused"));
        QVERIFY(user.window.state().results().isBuildStale());
        for (int count = 0; count < 4; ++count)
            user.press(Qt::Key_Backspace);
        user.type("1");
        user.settle();
        QCOMPARE(user.messageAt(3), "");
    }

    void theExamplesHaveNoFalseErrors()
    {
        Coder user;
        CodeAnalyzer analyzer;
        for (const std::vector<Project> &projects : {galleryProjects(), ladderProjects(), cudaProjects()}) {
            for (const Project &project : projects) {
                if (contains(project.setup.description, "It needs an")) // Without that GPU, an error is right.
                    continue;
                std::optional<CodeAnswer> found;
                analyzer.ask({project, *user.window.state().devices().current()}, {},
                             [&](const Outcome &, const CodeAnswer &answer) { found = answer; });
                Coder::waitUntil([&] { return found.has_value(); });
                QVERIFY2(found->diagnostics.empty() && !found->symbols.empty(), project.setup.title.c_str());
            }
        }
    }

    void anAnswerAboutAnEarlierTextIsDropped()
    {
        Coder user;
        user.write("|");
        user.source().setText("void f() { early; }");
        user.liveDiagnostics().review();
        user.source().setText("void f() { later; }");
        QStringList seen;
        connect(&user.liveDiagnostics(), &LiveDiagnostics::reviewed, this, [&] { seen += user.messageAt(1); });
        user.settle();
        QVERIFY(!seen.isEmpty());
        QCOMPARE(seen.filter("later"), seen);
    }

    void theDevicesMacrosChooseTheBranchAndTheDriverHasTheLastWord()
    {
        Coder user;
        // Only the device's compiler can tell that it defines the first.
        const QString source =
            "#ifndef POCL_DEVICE_ADDRESS_BITS\n#error elsewhere\n#endif\n"
            "#ifdef cl_khr_fp16\n#error halves\n#endif\nkernel void k(global int *x) { x[0] = 1;| }\n";
        user.write(source);
        QVERIFY(user.messageAt(2).contains("elsewhere"));
        QCOMPARE(user.messageAt(5), "");
        user.chooseFromMenu("Build in Pauses");
        user.settle();
        QVERIFY(!user.source().hasMessages());

        user.chooseFromMenu("Build in Pauses");
        user.type(" nope;");
        user.settle();
        QCOMPARE(user.messageAt(2), "");
        QVERIFY(user.messageAt(7).contains("nope"));

        // PoCL knows this name for sqrt, and clang does not.
        user.write("kernel void k(global int *x) { x[0] = _cl_sqrt(4.0f);| }");
        QVERIFY(user.messageAt(1).contains("_cl_sqrt"));
        user.click("Build");
        user.waitUntilIdle();
        user.liveDiagnostics().review();
        QVERIFY(QSignalSpy(&user.liveDiagnostics(), &LiveDiagnostics::reviewed).wait(120000));
        QVERIFY(!user.source().hasMessages());
    }

    void anAnalyzerThatDiesOrHangsCostsNothingElse()
    {
        Coder user;
        user.write("kernel void k(global int *x) { x[0] = 7;| }");
        user.signalAnalyzers(SIGSTOP);
        user.type(" ");
        user.liveDiagnostics().review();
        user.run();
        QCOMPARE(user.cells(1), "7");
        user.signalAnalyzers(SIGKILL);
        user.settle();
        user.type("nope;");
        user.settle();
        QVERIFY(user.messageAt(1).contains("nope"));
    }

    void aMissingOrSilentAnalyzerIsExplained()
    {
        const Scratch folder;
        const auto silent = folder.write("silent", "#!/bin/sh\nexec sleep 600\n");
        std::filesystem::permissions(silent, std::filesystem::perms::owner_all);
        for (const auto &[program, status] :
             {std::pair(folder.path("none"), Status::IoError), {silent, Status::Timeout}}) {
            CodeAnalyzer analyzer(program, 0.1);
            std::optional<Outcome> ending;
            analyzer.ask({}, {}, [&](const Outcome &outcome, const CodeAnswer &) { ending = outcome; });
            Coder::waitUntil([&] { return ending.has_value(); });
            QCOMPARE(ending->status, status);
        }
    }

    void aHintFixesItsMistake_data()
    {
        QTest::addColumn<QString>("device");
        QTest::addColumn<QString>("before");
        QTest::addColumn<QString>("button");
        QTest::addColumn<QString>("after");
        const QString halves = "kernel void k(global float *x) { half h = x[0]; x[0] = h * h; }";
        const QString doubles = "kernel void k(global double *x) { x[0] = 1; }";
        QTest::newRow("space") << "pocl"
                               << "/* é */ kernel void k(int n, const float *x) {}"
                               << "Make 'x' global"
                               << "/* é */ kernel void k(int n, global const float *x) {}";
        QTest::newRow("semicolon") << "pocl"
                                   << "kernel void k(global int *x) { x[0] = 1 }"
                                   << "Insert ;"
                                   << "kernel void k(global int *x) { x[0] = 1; }";
        QTest::newRow("spelling") << "pocl"
                                  << "kernel void k(global int *x, int count) { x[0] = coutn; }"
                                  << "Change it to count"
                                  << "kernel void k(global int *x, int count) { x[0] = count; }";
        QTest::newRow("suffix") << "pocl"
                                << "kernel void k(global float *x) { x[0] = sqrtf(x[1]); }"
                                << "Change it to sqrt"
                                << "kernel void k(global float *x) { x[0] = sqrt(x[1]); }";
        QTest::newRow("fp64") << "pocl" << doubles << "Add the pragma"
                              << "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n" + doubles;
        QTest::newRow("fp16") << "sim" << halves << "Add the pragma"
                              << "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n" + halves;
        QTest::newRow("literals")
            << "rusticl"
            << "#define H .5\n#if 0\n2.0\n#endif\nkernel void k(global float *x) { x[0xe] = H * 1e3 + 2.f; }"
            << "Add f to each"
            << "#define H .5f\n#if 0\n2.0\n#endif\nkernel void k(global float *x) { x[0xe] = H * 1e3f + 2.f; }";
        QTest::newRow("types") << "rusticl"
                               << "kernel void k(global double4 *x) { double y = x[0].x; }"
                               << "Use float"
                               << "kernel void k(global float4 *x) { float y = x[0].x; }";
    }

    void aHintFixesItsMistake()
    {
        QFETCH(QString, device);
        QFETCH(QString, before);
        QFETCH(QString, button);
        QFETCH(QString, after);
        const WithRusticl rusticl;
        Coder user({}, device.toStdString());
        user.write(before + '|');
        QVERIFY(user.banner("hintBanner").startsWith("Line 1: "));
        user.click(button);
        Coder::waitUntil([&] { return user.source().text() != before; });
        user.settle();
        QCOMPARE(user.source().text(), after);
        QCOMPARE(user.banner("hintBanner"), "");
        user.click("Build");
        user.waitUntilIdle();
        QVERIFY(user.window.state().jobs().outcome().ok());
        user.press(QKeySequence::Undo);
        QCOMPARE(user.source().text(), before);
    }

    void aFixFollowsEditsSinceItsHint()
    {
        Coder user;
        user.write("|kernel void k(float *x) {}");
        user.type("\n  ");
        user.press(Qt::ALT | Qt::Key_Return);
        Coder::waitUntil([&] { return user.source().text().contains("global"); });
        QCOMPARE(user.source().text(), "\n  kernel void k(global float *x) {}");

        user.write("kernel void k(global float *x) { half h = x[0]; }|");
        QVERIFY(user.banner("hintBanner").contains("vload_half"));
        QVERIFY(!user.liveDiagnostics().hasFix());
    }

    void completesVariablesFieldsSwizzlesAndBuiltIns()
    {
        Coder user;
        const QString source =
            "typedef float3 vec;\ntypedef struct { vec place; float mass; } Body;\nvoid f() { int total_elsewhere; }\n"
            "kernel void k(global Body *bodies, global float8 *wide, int total)\n{\n    |\n}\n";
        user.write(source);
        user.type("tot");
        QCOMPARE(user.offersWith("total"), QStringList{"total"});
        user.type("\n = bodies->");
        QCOMPARE(user.offersWith("mass"), QStringList({"mass", "place"}));
        user.type("p\t.");
        QCOMPARE(user.offersWith("xyz").join(' '), "x y z xy xyz s0 s1 s2 lo hi even odd");
        user.press(Qt::Key_Down);
        user.type("\n + fabs(wide[0].s");
        QCOMPARE(user.offersWith("s7").size(), 8);
        user.type("7) + get_gl");
        QCOMPARE(user.offersWith("get_global_id").size(), 4);
        user.type("obal_i\n");
        QCOMPARE(user.source().text(5), "    total = bodies->place.y + fabs(wide[0].s7) + get_global_id\n");

        user.write("#define ADD(a, b) a + b\nfloat f(float2 *v)\n{\n    return ADD(1, v[(0)]|\n}");
        user.type(".");
        QCOMPARE(user.offersWith("xy").mid(0, 3).join(' '), "x y xy");
    }

    void completionKeepsOutOfTheWay()
    {
        Coder user;
        user.write("void f(int x)\n{\n|\n}");
        user.type("// get_gl");
        QVERIFY(user.offers().isEmpty());
        user.type("\nx = 1.");
        QVERIFY(user.offers().isEmpty());
        user.type(";\nelse\nget_");
        QCOMPARE(user.offers().mid(0, 3).join(u' '), "get_global_id get_local_id get_group_id");
        user.press(Qt::Key_Escape);
        user.type("g\n");
        QVERIFY(user.source().text().contains("else\nget_g\n"));
        user.press(Qt::CTRL | Qt::Key_Space);
        QCOMPARE(user.offersWith("x").first(), "x");
    }

    void aSignatureFollowsTheArgument()
    {
        Coder user;
        user.write("float scaled(global float *p, float by) { return *p * by; }\nvoid f()\n{\n|\n}");
        user.type("2*clamp(1, ");
        QVERIFY(user.tip().contains("clamp(T x,<b> T low</b>, T high)"));
        user.type("scaled((0), ");
        QVERIFY(user.tip().contains("float scaled(global float *p,<b> float by</b>)"));
        user.type("1), ");
        QVERIFY(user.tip().contains("<b> T high</b>"));
        user.type("3)");
        QCOMPARE(user.tip(), "");
    }

    void explainsUnderTheMouseAndAtTheCursor()
    {
        Coder user;
        user.write("void f(float4 v)\n{\n    float length = rsqrt(v.x);\n    v *= len|gth;\n}");
        const long position = user.source().text().indexOf("rsqrt");
        const QPoint point = rectOf(user.source(), position, position + 5).center();
        QHelpEvent hover(QEvent::ToolTip, point, user.source().viewport()->mapToGlobal(point));
        QCoreApplication::sendEvent(user.source().viewport(), &hover);
        QVERIFY(QToolTip::text().contains("1 divided by the square root"));
        user.press(Qt::CTRL | Qt::Key_I);
        Coder::waitUntil([&] { return !user.tip().isEmpty(); });
        QVERIFY(user.tip().contains(">float length<"));
    }

    void pastedCudaIsEditedRunAndCheckedInItsOwnTerms()
    {
        Coder user;
        user.write("__global__ void k(int *out)\n{\n    |missing();\n}");
        QVERIFY(user.messageAt(3).contains("missing"));
        user.write("__global__ void k(int *out)\n{\n    out[0] = |;\n}");
        user.type("thr");
        QCOMPARE(user.offersWith("threadIdx").filter("get_"), QStringList());

        user.pasteSource("__global__ void k(int *out)\n{\n    __shared__ int cells[64];\n"
                         "    cells[threadIdx.x] = threadIdx.x;\n    __syncthreads();\n"
                         "    out[threadIdx.x] = cells[63 - threadIdx.x];\n}\nint main() { k<<<1, 64>>>(0); }\n");
        user.run();
        QCOMPARE(user.cells(2), "63 62");
        QCOMPARE(user.label("launchSummary"), "64 threads, in 1 block of 64");
        QVERIFY(user.find("grid").isVisible() && !user.find("global").isVisible());
        user.typeInField("grid", "2");
        user.chooseFromMenu("Check Every Block");
        user.waitUntilIdle();
        QVERIFY(user.label("checkHeadline").contains("2 blocks"));

        user.typeInField("grid", "ceil_div(n, 64)");
        user.typeInField("local", "64");
        user.pasteSource(kernels::add);
        user.run();
        QVERIFY(user.label("launchSummary").contains("work-items"));
    }

    void aTemplateGetsItsArgumentsFromTheKernelList()
    {
        Coder user;
        user.pasteSource("template<int N>\n__global__ void k(int *out) { out[threadIdx.x] = N; }");
        user.run();
        QVERIFY(user.banner("runBanner").contains("is a template"));
        user.find("kernel").setFocus();
        user.press(Qt::Key_Down);
        user.typeInDialog("k<7>\n");
        user.run();
        QCOMPARE(user.cells(1), "7");
        QCOMPARE(user.find<QComboBox>("kernel").currentText(), "k<7>");
    }

    void everyCudaSnippetBuilds()
    {
        Coder user({}, "sim");
        user.write("__global__ void f() {}|");
        QVERIFY(builtInNamed("__shfl_down_sync"));
        for (const Snippet &snippet : vocabulary().snippets) {
            user.write(snippet.word.startsWith("kernel") ? "__global__ void f() {}\n|"
                                                         : "__global__ void f(int n, float sum)\n{\n    |\n}");
            user.chooseFromMenu(snippet.title);
            user.click("Build");
            user.waitUntilIdle();
            QVERIFY2(user.window.state().results().lastBuild()->succeeded, qPrintable(snippet.title));
        }
    }

    void everyBuiltInIsExplainedAndEverySnippetBuilds()
    {
        Coder user({}, "sim");
        for (const QString &word : QString::fromLatin1(vocabulary().functions).split(' ')) {
            const BuiltIn *entry = builtInNamed(word);
            QVERIFY2(entry && entry->explanation.endsWith('.'), qPrintable(word));
            QVERIFY2(word[0].isUpper() || entry->signatures.value(0).contains(word + '('), qPrintable(word));
        }
        for (const Snippet &snippet : vocabulary().snippets) {
            user.write(snippet.word.startsWith("kernel") ? "|" : "kernel void f(int n)\n{\n    |\n}");
            user.chooseFromMenu(snippet.title);
            QVERIFY(user.source().hasSelectedText());
            user.click("Build");
            user.waitUntilIdle();
            QVERIFY2(user.window.state().results().lastBuild()->succeeded, qPrintable(snippet.title));
        }
        user.write("void f()\n{\n    |\n}");
        user.type("forg\tcount");
        QCOMPARE(user.source().text(),
                 "void f()\n{\n    for (int i = get_global_id(0); i < count; i += get_global_size(0)) {\n    }\n}");
    }

    void goesToDefinitionsAndThroughTheOutline()
    {
        const Scratch folder;
        folder.write("h.h", "#pragma once\n#define TWO 2\nint twice(int x) { return TWO * x; }\n");
        Coder user(folder.write("k.cl", ""));
        user.write("#include \"h.h\"\n#define N 4\nint f();\nint f() { return N; }\nkernel void k(global int *x)\n{\n  "
                   "  x[0] = twi|ce(f());\n}\n");
        const auto follow = [&](const CodePlace &wanted) {
            user.press(Qt::Key_F12);
            Coder::waitUntil([&] { return user.cursor() == wanted || !user.tip().isEmpty(); });
            return user.cursor() == wanted;
        };
        const std::string header = std::filesystem::canonical(folder.path("h.h"));
        QVERIFY(follow({header, 3, 5}));
        user.pane().current().setCursorPosition(2, 27);
        QVERIFY(follow({header, 2, 9}));
        user.press(Qt::ALT | Qt::Key_Left);
        user.press(Qt::ALT | Qt::Key_Left);
        QCOMPARE(user.cursor(), (CodePlace{"", 7, 15}));
        user.source().setCursorPosition(6, 17);
        QVERIFY(follow({"", 4, 5}));
        user.source().setCursorPosition(4, 2);
        QVERIFY(!follow({}));
        QVERIFY(user.tip().contains("is in no file"));
        user.press(Qt::Key_Escape);
        user.source().setCursorPosition(0, 3);
        QVERIFY(follow({header, 1, 1}));
        user.press(Qt::CTRL | Qt::Key_W);

        user.press(Qt::CTRL | Qt::SHIFT | Qt::Key_O);
        auto &outline = user.find<QMenu>("outline");
        QStringList entries;
        for (const QAction *action : outline.actions())
            entries += action->text();
        QCOMPARE(entries, QStringList({"#define N 4\t2", "int f()\t4", "kernel void k(global int *x)\t5"}));
        QTest::keyClick(&outline, Qt::Key_Up);
        QTest::keyClick(&outline, Qt::Key_Return);
        QCOMPARE(user.cursor(), (CodePlace{"", 5, 13}));
    }
};

const WindowSuite<LanguageTest> languageSuite;
#include "LanguageTest.moc"
