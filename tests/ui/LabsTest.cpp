#include "core/formats/Zip.h"
#include "tests/support/SampleLab.h"
#include "tests/support/WindowDriver.h"
#include "ui/panels/arguments/ArgumentModel.h"
#include "ui/panels/buffers/BufferPanel.h"
#include "ui/panels/check/InspectorPanel.h"
#include "ui/panels/labs/InstructorDialog.h"
#include "ui/widgets/MarkdownView.h"
#include "ui/widgets/Strings.h"
#include "ui/window/LabCommands.h"
#include "ui/window/ProjectorMode.h"
#include "ui/window/VerdictBadge.h"

#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSettings>
#include <QTableView>

namespace kernelpad::test {
namespace {

/// A window whose user keeps labs in a scratch folder.
struct LabWindow : WindowDriver
{
    LabWindow() { Course::setHome(scratch.path("work")); }

    Course &course() { return find<LabCommands>().course(); }

    void openSample()
    {
        answering({qPath(writeSampleLab(scratch))}, [&] { chooseFromMenu("Open a Lab"); });
    }

    void check(const std::string &body)
    {
        pasteSource(qString(sampleKernel(body)));
        press(Qt::CTRL | Qt::SHIFT | Qt::Key_K);
        waitUntil([&] { return !course().runner().isBusy(); });
        waitUntilIdle();
    }

    /// Separated by commas.
    QString column(const QString &table, int number)
    {
        const QAbstractItemModel *model = find<QTableView>(table).model();
        QStringList texts;
        for (int row = 0; row < model->rowCount(); ++row)
            texts += model->index(row, number).data().toString().trimmed();
        return texts.join(u", ");
    }

    void openCase(int row)
    {
        press(Qt::CTRL | Qt::Key_L);
        clickCell(find<QTableView>("cases"), row, 1);
        click("Open This Case");
        waitUntil([&] {
            return find<InspectorPanel>().isVisible() && window.measurements().inspection()
                   && !window.measurements().isStale(Study::Check);
        });
        waitUntilIdle();
    }

    void awaitGrading()
    {
        waitUntil([&] { return !banner("gradingBanner").isEmpty(); });
    }
};

} // namespace

class LabsTest : public QObject
{
    Q_OBJECT

private slots:
    void theCourseShowsProgressAndKeepsWorkApart()
    {
        LabWindow driver;
        const QString starter = resourceText(SOURCE_ROOT "/kernels/labs/01-vector-add/starter.cl");
        driver.press(Qt::CTRL | Qt::Key_L);
        QCOMPARE(driver.label("courseSummary"), "0 of 18 labs done");
        driver.click("Start This Lab");
        driver.waitUntilIdle();
        QCOMPARE(driver.source().text(), starter);
        QVERIFY(!driver.window.state().results().result());
        const auto &page = driver.find<MarkdownView>("instructions");
        QVERIFY(page.isVisible() && driver.source().isVisible());
        QVERIFY(page.toPlainText().contains("Work-items"));
        QVERIFY(!driver.find<BufferPanel>().isVisible());
        QVERIFY_THROWS_EXCEPTION(Error, driver.click("Tune"));
        QVERIFY(page.document()->resource(QTextDocument::ImageResource, QUrl("work-items.svg")).value<QImage>().width()
                > 500);

        const QString solution = resourceText(SOURCE_ROOT "/kernels/labs/01-vector-add/solution.cl");
        driver.pasteSource(solution);
        const QSize room = page.size();
        driver.click("Check My Work");
        driver.waitUntil([&] { return driver.label("labState") == "✓ 10 of 10 points · the lab is done"; });
        QCOMPARE(page.size(), room);
        QCOMPARE(qString(driver.scratch.read("work/01-vector-add/vector_add.cl")), solution);
        QCOMPARE(resourceText(SOURCE_ROOT "/kernels/labs/01-vector-add/starter.cl"), starter);

        driver.click("Next Lab ›");
        QCOMPARE(driver.label("labTitle"), "Guards");
        driver.click("‹ All Labs");
        QCOMPARE(driver.label("courseSummary"), "1 of 18 labs done");
        QVERIFY(driver.column("course", 2).startsWith("✓ 10 of 10, begun, not begun"));
        driver.click("Continue This Lab");
        QCOMPARE(driver.label("labTitle"), "Guards");

        // Opened as any project is, the work finds its lab again.
        WindowDriver later(driver.scratch.path("work/01-vector-add/vector_add.kpad"));
        QCOMPARE(later.label("labTitle"), "Vector add");
        QCOMPARE(later.source().text(), solution);
        later.chooseFromMenu("Back to the Starter");
        QCOMPARE(later.source().text(), starter);
        later.source().setFocus();
        later.press(QKeySequence::Undo);
        QCOMPARE(later.source().text(), solution);
    }

    void aNewStudentIsLedToTheLabsAndToTheirOwnCheck()
    {
        LabWindow driver;
        driver.window.welcome();
        driver.click("Show the labs");
        driver.window.welcome();
        QCOMPARE(driver.banner("fileBanner"), "");
        driver.click("Start This Lab");
        driver.answering({"ann"}, [&] { driver.click("Submit…"); });
        QVERIFY(driver.banner("fileBanner").endsWith("is written, but it is the starter, unchanged."));
        driver.press(Qt::CTRL | Qt::Key_K);
        driver.waitUntilIdle();
        driver.click("Check my work");
        driver.waitUntil([&] { return driver.label("labState") == "0 of 10 points"; });
    }

    void theFirstExampleSolvesNoLab()
    {
        QSettings().clear();
        QCOMPARE(takeStartingExample().setup.kernel, "saxpy");
    }

    void aLabInCudaHasItsOwnWordsAndKeepsItsAnswerToItself()
    {
        LabWindow driver;
        driver.press(Qt::CTRL | Qt::Key_L);
        driver.find<QComboBox>("labLanguage").setCurrentText("CUDA");
        driver.click("Start This Lab");
        driver.waitUntilIdle();
        QVERIFY(driver.source().text().contains("__global__"));
        const QString lesson = driver.find<MarkdownView>("instructions").toPlainText();
        QVERIFY(lesson.contains("threadIdx.x") && !lesson.contains("work-item"));

        driver.pasteSource("__global__ void vector_add(float *a, float *b, float *c, int n)\n"
                           "{ if (blockIdx.x + threadIdx.x == 0) for (int i = 0; i < n; ++i) c[i] = a[i] + b[i]; }");
        driver.click("Check My Work");
        driver.waitUntil([&] { return driver.label("labState") == "6 of 10 points"; });
        driver.press(Qt::Key_F5);
        driver.waitUntilIdle();
        driver.find<BufferPanel>().choose("c");
        QVERIFY(driver.window.state().results().result()->wasChecked());
        QCOMPARE(driver.find<QLineEdit>("expectation").text(), "");
        QCOMPARE(driver.find<QLineEdit>("expectation").placeholderText(), "the lab's right answer");
        driver.press(Qt::CTRL | Qt::Key_K);
        driver.waitUntilIdle();
        QVERIFY(driver.find<VerdictBadge>().text().startsWith("Fails a case of the lab"));
        const auto titles = driver.window.findChildren<QLabel *>("findingTitle");
        QVERIFY(titles.last()->text().startsWith("The kernel fails"));
    }

    void anArchiveFromALearningPlatformIsGradedAndSummedUp()
    {
        LabWindow driver;
        writeZip(driver.scratch.path("class.zip"),
                 {{"ann_LATE_7_1_k.cl", sampleKernel("if (i < n) y[i] = n == 21 ? 0 : 2 * x[i];")},
                  {"bob_8_2_k.pdf", std::string("%PDF")}});
        driver.scratch.write("names.csv", "name,id\nAnn,7\nBob,8\nCy,9\n");
        driver.chooseFromMenu("Validate, Hand Out");
        driver.find<QLineEdit>("gradedLab").setText(qPath(writeSampleLab(driver.scratch)));
        driver.answering({qPath(driver.scratch.path("class.zip"))}, [&] { driver.click("Zip…"); });
        driver.find<QLineEdit>("roster").setText(qPath(driver.scratch.path("names.csv")));
        driver.click("Grade");
        driver.awaitGrading();
        QVERIFY2(driver.banner("gradingBanner").contains("Import canvas-import.csv"),
                 qPrintable(driver.banner("gradingBanner")));
        QCOMPARE(driver.column("students", 1), "7, late, 8");
        QCOMPARE(driver.column("students", 2), "8 of 10, no mark");
        QVERIFY(driver.find<QTextBrowser>("classSummary").toPlainText().contains("Nothing handed in\nCy (9)"));
        QVERIFY(driver.find<QPlainTextEdit>("studentCasesDetails").toPlainText().contains("expected 1975308"));

        driver.find<QLineEdit>("handout").setText(qPath(driver.scratch.path("variant")));
        driver.click("Make a Variant");
        driver.awaitGrading();
        QVERIFY(!readLab(driver.scratch.path("variant"))->secret.empty());
        driver.answering({qPath(driver.scratch.write("k.tar.xz", "program")), qPath(driver.scratch.path("auto.zip"))},
                         [&] { driver.click("Make an Autograder…"); });
        driver.awaitGrading();
        QVERIFY(ZipReader(driver.scratch.path("auto.zip")).find("kernelpad.tar.xz"));
    }

    void theGreetingGoesWithTheExample()
    {
        LabWindow driver;
        driver.window.welcome();
        driver.source().append("// A change.");
        QVERIFY(driver.banner("fileBanner").contains("This is an example"));
        driver.pasteSource("kernel void mine(global int *x) { *x = 1; }");
        QCOMPARE(driver.banner("fileBanner"), "");
    }

    void gradingCanBeStoppedAndComesBackAtItsEnd()
    {
        LabWindow driver;
        driver.scratch.write("class/ann.cl", sampleKernel(sampleAnswer));
        driver.chooseFromMenu("Validate, Hand Out");
        driver.find<QLineEdit>("gradedLab").setText(qPath(writeSampleLab(driver.scratch)));
        driver.find<QLineEdit>("submissions").setText(qPath(driver.scratch.path("class")));
        auto &dialog = driver.find<InstructorDialog>();
        driver.click("Grade");
        dialog.findChild<QPushButton *>("stopGrading")->click();
        driver.awaitGrading();
        QCOMPARE(driver.banner("gradingBanner"), "Stopped. Nothing was written.");
        QVERIFY(!std::filesystem::exists(driver.scratch.path("class-grades/gradebook.csv")));

        driver.click("Grade");
        driver.click("Close");
        driver.waitUntil([&] { return dialog.isVisible(); });
        QCOMPARE(driver.column("students", 2), "10 of 10");
    }

    void aFailingCaseOpensAtItsFirstWrongCell()
    {
        LabWindow driver;
        driver.openSample();
        driver.check("if (i < n) y[i] = n % 8 != 0 && i > 8 ? 0 : 2 * x[i];");
        QCOMPARE(driver.column("cases", 1), "✓ passed, ✗ wrong output, ✗ wrong output, ✓ passed");
        QCOMPARE(driver.label("labState"), "5 of 10 points");
        QVERIFY(driver.find<QPlainTextEdit>("casesDetails").toPlainText().contains("y[9] is 0, expected 20"));
        driver.clickCell(driver.find<QTableView>("cases"), 1, 1);
        QCOMPARE(driver.find<QPlainTextEdit>("casesDetails").toPlainText(),
                 "This case is hidden, so only its verdict is shown.");
        QVERIFY_THROWS_EXCEPTION(Error, driver.click("Open This Case"));

        driver.openCase(2);
        QCOMPARE(driver.argument(2, ArgumentModel::Value), "13");
        QVERIFY(driver.find<BufferPanel>().selectedCell() == BufferPanel::NamedCell("y", 9));
        QCOMPARE(driver.find<InspectorPanel>().page(), InspectorPanel::Page::Items);
        const auto labels = driver.find<InspectorPanel>().findChildren<QLabel *>();
        QTRY_VERIFY(std::ranges::any_of(labels, [](const QLabel *label) {
            return label->text().contains("y[9] was written by work-item 9 on line 4");
        }));

        driver.check("y[i] = x[i] + x[i];");
        QCOMPARE(driver.column("cases", 1), "✓ passed, ✗ out of bounds, ✗ out of bounds, ✗ over budget");
        driver.openCase(2);
        QCOMPARE(driver.find<InspectorPanel>().page(), InspectorPanel::Page::Findings);
        QVERIFY(!driver.window.measurements().inspection()->findings.empty());
        driver.openCase(3);
        QCOMPARE(driver.find<InspectorPanel>().page(), InspectorPanel::Page::Cost);
        driver.pasteSource(qString(sampleKernel(sampleAnswer)));
        QCOMPARE(driver.label("labState"), "1 of 10 points before your changes · check again");
    }

    void instructionsStayTextAndHintsComeOneByOne()
    {
        LabWindow driver;
        QImage picture(300, 300, QImage::Format_RGB32);
        QVERIFY(picture.save(qPath(driver.scratch.path("private.png"))));
        driver.openSample();
        auto &page = driver.find<MarkdownView>("instructions");
        QCOMPARE(page.toPlainText(), "Double x. <b>Not bold</b>");
        for (const QString &name : {QStringLiteral("../private.png"), qPath(driver.scratch.path("private.png"))})
            QVERIFY(page.loadResource(QTextDocument::ImageResource, QUrl(name)).value<QImage>().width() < 100);
        driver.click("Hint (2 left)");
        QVERIFY(page.toPlainText().endsWith("Hint 1 of 2\nFirst hint"));
        QCOMPARE(Coursework::in(driver.scratch.path("work/lab"))->hintsShown, 1U);
    }

    void aReportIsOfTheSourceAsItIsAndASubmissionIsOneFile()
    {
        LabWindow driver;
        driver.openSample();
        driver.check("");
        driver.pasteSource(qString(sampleKernel(sampleAnswer)));
        driver.press(Qt::Key_F9);
        driver.waitUntilIdle();
        driver.answering({"mine.html"}, [&] { driver.chooseFromMenu("Export a Report"); });
        driver.waitUntil([&] { return driver.banner("fileBanner").startsWith("The report is"); });
        const std::string report = driver.scratch.read("work/lab/mine.html");
        for (const char *part :
             {"10 of 10 points", "y[i] = 2 * x[i];", "alt=\"Profile\" src=\"data:image/png;base64,iVBOR", "<th>Driver"})
            QVERIFY2(contains(report, part), part);

        driver.answering({"ann"}, [&] { driver.click("Submit…"); });
        QVERIFY(driver.banner("fileBanner").endsWith("It scored 10 of 10 points here."));
        const Submission read =
            readSubmission({"ann"}, driver.scratch.path("work/lab/ann.kpsub"), *driver.course().lab());
        QCOMPARE(read.sources.mainText(), sampleKernel(sampleAnswer));
    }

    void stopEndsACheck()
    {
        LabWindow driver;
        driver.openSample();
        runOnDevice(driver.scratch, "Whole");
        driver.pasteSource(qString(sampleKernel("\n#ifndef __SPIR__\nfor (;;) *(global volatile int *)y += 1;\n#endif\n"
                                                + std::string(sampleAnswer))));
        driver.click("Check My Work");
        QVERIFY(driver.course().runner().isBusy());
        driver.press(Qt::SHIFT | Qt::Key_F5);
        driver.waitUntil([&] { return !driver.course().runner().isBusy(); });
        QVERIFY(!driver.course().grade() && !driver.course().work().score);
        QCOMPARE(driver.banner("fileBanner"), "");
    }

    void anInstructorMakesValidatesHandsOutAndGrades()
    {
        LabWindow driver;
        const QString lab = qPath(driver.scratch.path("new-lab"));
        driver.chooseFromMenu("Make a Lab");
        driver.find<QLineEdit>("labFolder").setText(lab);
        driver.click("Make the Lab");
        QVERIFY(driver.banner("fileBanner").startsWith("The lab is in " + lab));
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
        driver.window.activateWindow();
        driver.waitUntil([&] { return driver.window.isActiveWindow(); });
        driver.setArgument(3, "77");
        driver.chooseFromMenu("Add These Values");
        driver.find<QLineEdit>("global_loads").setText("2 * n");
        driver.click("Hidden from the students");
        driver.click("Add the Case");
        QCOMPARE(driver.banner("caseBanner"), "The case needs a name.");
        driver.find<QLineEdit>("caseName").setText("Odd");
        driver.click("Add the Case");
        QVERIFY(driver.banner("fileBanner").startsWith("The case is added"));

        driver.click("Validate it");
        driver.awaitGrading();
        QVERIFY2(driver.banner("gradingBanner").startsWith("The lab is sound"),
                 qPrintable(driver.banner("gradingBanner")));
        QCOMPARE(driver.column("students", 2), "2 of 2, 0 of 2");
        driver.find<QLineEdit>("handout").setText(lab + "-handout");
        driver.click("Write the Handout");
        driver.awaitGrading();
        QCOMPARE(readLab(toPath(lab + "-handout"))->cases.size(), 1U);

        driver.scratch.write("class/<b>ann.cl", driver.source().text().toStdString());
        driver.scratch.write("class/bob.cl", "kernel void vector_add(");
        driver.find<QLineEdit>("submissions").setText(qPath(driver.scratch.path("class")));
        const QByteArray path = qgetenv("PATH");
        qputenv("PATH", "/nowhere");
        driver.click("Grade");
        driver.awaitGrading();
        qputenv("PATH", path);
        QVERIFY(driver.banner("gradingBanner").startsWith("There is no sandbox"));
        QCOMPARE(driver.column("students", 0), "");
        driver.click("Grade");
        driver.awaitGrading();
        QCOMPARE(driver.column("students", 0), "<b>ann, bob");
        QCOMPARE(driver.column("students", 3), "✓ passed, ✗ does not build");
        driver.clickCell(driver.find<QTableView>("students"), 1, 0);
        QCOMPARE(driver.column("studentCases", 3), "First case, Odd (hidden)");
        QVERIFY(contains(driver.scratch.read("class-grades/gradebook.csv"), "\nbob,0,2,build-failed,"));
    }
};

} // namespace kernelpad::test

const kernelpad::test::WindowSuite<kernelpad::test::LabsTest> labsSuite;
#include "LabsTest.moc"
