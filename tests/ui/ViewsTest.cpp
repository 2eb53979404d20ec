#include "tests/support/WindowDriver.h"
#include "ui/panels/buffers/BufferViews.h"
#include "ui/panels/buffers/views/HistogramView.h"
#include "ui/panels/buffers/views/LayoutView.h"
#include "ui/panels/buffers/views/PlotView.h"

#include <QComboBox>
#include <QSlider>
#include <QSpinBox>

using namespace kernelpad;
using namespace kernelpad::test;

namespace {

void start(WindowDriver &user, const QString &source, const QString &value)
{
    user.pasteSource(source);
    user.press(Qt::CTRL | Qt::Key_B);
    user.waitUntilIdle();
    user.setArgument(0, value);
}

/// The kernel adds 100 to one element.
void runOn(WindowDriver &user, const QString &value, int changed = 7)
{
    start(user,
          QStringLiteral("kernel void k(global float *x) { if (get_global_id(0) == 0) x[%1] += 100; }").arg(changed),
          value);
    user.run();
}

void choose(WindowDriver &user, const QString &box, const QString &text)
{
    auto &combo = user.find<QComboBox>(box);
    QVERIFY(combo.isVisible() && combo.findText(text) >= 0);
    combo.setCurrentText(text);
    emit combo.activated(combo.currentIndex());
}

QString selected(WindowDriver &user)
{
    return user.table().currentIndex().data(Qt::ToolTipRole).toString().section(u'\n', 0, 0);
}

void waitForViews(WindowDriver &user)
{
    QCoreApplication::processEvents();
    WindowDriver::waitUntil([&] { return !user.find<BufferViews>().isBusy(); });
    QCoreApplication::processEvents();
}

QColor colourOf(PictureView &picture, std::uint64_t element)
{
    const QRectF cell = picture.rectOf(element);
    return picture.grab().toImage().pixelColor((cell.topLeft() + QPointF(cell.width(), cell.height()) / 8).toPoint());
}

void clickChart(Chart &chart, double x, double y)
{
    QCoreApplication::processEvents();
    QTest::mouseClick(chart.findChild<QWidget *>(), Qt::LeftButton, {}, chart.positionOf(x, y).toPoint());
}

void openExample(WindowDriver &user, const QString &title)
{
    user.chooseFromMenu(title);
    user.waitUntilIdle();
}

} // namespace

class ViewsTest : public QObject
{
    Q_OBJECT

private slots:
    void theTableShowsDifferencesRadixesAndSlices()
    {
        WindowDriver user;
        runOn(user, "[2, 3, 2] i == 11 ? nan : i == 10 ? inf : i");
        QCOMPARE(user.label("statistics"), "1 NaN · 1 inf · min 0 · max 107 · mean 14.5");
        QCOMPARE(user.cells(9), "0 1 2 3 4 5");
        user.find<QSpinBox>("page").stepUp();
        QCOMPARE(user.cells(9), "6 107 8 9 inf nan");
        user.click("Diff");
        QCOMPARE(user.cells(9), "0 100 0 0 0 0");
        user.click("Before");
        choose(user, "radix", "Hex");
        QCOMPARE(user.cells(1), "0x40c00000");
        choose(user, "radix", "Bits");
        QCOMPARE(user.cells(1), "0 10000001 10000000000000000000000");

        user.press(Qt::CTRL | Qt::Key_G);
        user.type("0, 2, 1\n");
        QCOMPARE(selected(user), "[5] = 5");
        user.press(Qt::CTRL | Qt::Key_G);
        user.type("12\n");
        QCOMPARE(user.label("statistics"), "12 is not an index from 0 to 11.");
    }

    void theImageHasAScaleAndItsPixelsSelectCells()
    {
        WindowDriver user;
        runOn(user, "[4, 5] i == 19 ? nan : i");
        user.click("Image");
        waitForViews(user);
        auto &picture = user.find<PictureView>();
        QVERIFY(qGray(colourOf(picture, 0).rgb()) < qGray(colourOf(picture, 18).rgb()));
        QVERIFY(qGray(colourOf(picture, 18).rgb()) < qGray(colourOf(picture, 7).rgb()));
        QCOMPARE(colourOf(picture, 19), QColor(0xFF3DFF));

        QTest::mouseMove(&picture, picture.rectOf(13).center().toPoint());
        QTRY_COMPARE(user.label("statistics"), "[13] row 2, col 3 = 13");
        QTest::mouseClick(&picture, Qt::LeftButton, {}, picture.rectOf(13).center().toPoint());
        QCOMPARE(selected(user), "[13] = 13");
        picture.setFocus();
        user.press(Qt::Key_Up);
        QCOMPARE(selected(user), "[8] = 8");
        const double fitting = picture.rectOf(0).width();
        user.press(Qt::Key_Plus);
        QVERIFY(picture.rectOf(0).width() > fitting * 1.2);
        user.click("Fit");
        QCOMPARE(picture.rectOf(0).width(), fitting);

        user.setArgument(0, "[2, 2, 3] col == row");
        user.click("Before");
        QCOMPARE(colourOf(picture, 1), QColor(Qt::green));
        QTest::mouseClick(&picture, Qt::LeftButton, {}, picture.rectOf(2).center().toPoint());
        QCOMPARE(selected(user), "[6] = 1");

        const QString file = qPath(user.scratch.path("view.png"));
        user.answering({file}, [&] { user.chooseFromMenu("Save View as Picture"); });
        QCOMPARE(QImage(file).size(), picture.size());
    }

    void oneWrongCellShowsAmongMillions()
    {
        WindowDriver user;
        runOn(user, "[1500, 2000] i % 7", 1234567);
        user.typeInField("expectation", "[1500, 2000] x[i] + (i == 99)");
        user.run();
        user.click("Image");
        waitForViews(user);
        auto &picture = user.find<PictureView>();
        const QImage drawn = picture.grab().toImage();
        const QPoint near = picture.rectOf(1234567).center().toPoint();
        QPoint marked;
        for (int step = 0; step < 25; ++step) {
            if (const QPoint point = near + QPoint(step % 5 - 2, step / 5 - 2);
                drawn.pixelColor(point) == QColor(0xFF2A1A))
                marked = point;
        }
        QVERIFY(!marked.isNull());
        user.click("Show first");
        QCOMPARE(user.label("statistics"), "[99] row 0, col 99 = 1, expected 2");
        user.click("Show worst");
        QCOMPARE(selected(user), "[1234567] = 105");
        QVERIFY(picture.rect().contains(picture.rectOf(1234567).toRect()) && picture.rectOf(1234567).width() > 5);
        waitForViews(user);
        QCOMPARE(picture.grab().toImage().pixelColor(picture.rectOf(1234567).center().toPoint()), QColor(0xFF2A1A));
        user.click("Marks");
        waitForViews(user);
        QVERIFY(picture.grab().toImage().pixelColor(picture.rectOf(1234567).center().toPoint()).green() > 200);
        user.click("Error");
        waitForViews(user);
        QTest::mouseMove(&picture, QPoint(1, 1));
        QTRY_VERIFY(user.label("statistics").startsWith("min -1 · max 100"));
    }

    void unwrittenCellsAreNoNumbers()
    {
        WindowDriver user;
        start(user, "kernel void k(global float *x) { x[0] = 2; x[2] = 4; }", "[3] noinit");
        QCOMPARE(user.cells(3), "unwritten unwritten unwritten");
        user.run();
        QCOMPARE(user.cells(3), "2 unwritten 4");
        QCOMPARE(user.label("statistics"), "1 unwritten · min 2 · max 4 · mean 3 · 0 NaN · 0 inf");
        QVERIFY(!attempt([&] { user.click("Diff"); }).ok());
    }

    void pointsAndBarsSelectCells()
    {
        WindowDriver user;
        runOn(user, "[50000] i % 3", 31415);
        user.click("Plot");
        clickChart(user.find<PlotView>(), 31415, 102);
        QCOMPARE(selected(user), "[31415] = 102");
        user.click("Before");
        user.click("Histogram");
        clickChart(user.find<HistogramView>(), 1.99, 100);
        QCOMPARE(selected(user), "[2] = 2");
    }

    void structsHaveColumnsAndALayout()
    {
        WindowDriver user;
        start(user,
              "typedef struct { char c; float3 p; int n; } S;\nkernel void k(global S *s) { s[1].n = s[1].c + "
              "s[1].p.y; }",
              "[2] {.c = 3, .p = lane}");
        user.click("Before");
        QCOMPARE(user.table().cells().headerData(2, Qt::Horizontal, Qt::DisplayRole), "p.y");
        user.clickCell(user.table(), 1, 2);
        user.type("40\n");
        user.run();
        QCOMPARE(user.cells(10), "3 1 2 3 0 3 1 40 3 43");

        user.click("Layout");
        const auto &layout = user.find<LayoutView>();
        QStringList rows;
        for (int row = 0; row < layout.rowCount(); ++row)
            rows += QStringList{layout.item(row, 0)->text(), layout.item(row, 1)->text(),
                                layout.item(row, 2)->text().trimmed()}
                        .join(u' ');
        QCOMPARE(rows.join(", "),
                 "0 1 c, 1 15 padding, 16 16 p, 16 4 p.x, 20 4 p.y, 24 4 p.z, 28 4 padding, 32 4 n, 36 12 padding");
        QCOMPARE(user.label("statistics"), "S: 48 bytes, aligned to 16, with 31 bytes of padding");

        // A changed struct is not filled from the old one's bytes.
        user.pasteSource("typedef struct { float3 p; char c; int n; } S;\nkernel void k(global S *s) { s[1].n = s[1].c "
                         "+ s[1].p.y; }");
        user.run();
        QCOMPARE(user.cells(10), "0 1 2 3 0 0 40 2 3 43");
    }

    void aSliderDrivesLiveAndIsOneStepOfUndo()
    {
        WindowDriver user;
        openExample(user, "Mandelbrot");
        auto &picture = user.find<PictureView>();
        QVERIFY(picture.isVisible());
        const QImage whole = picture.grab().toImage();
        user.press(Qt::Key_F6);
        auto &slider = user.find<QSlider>("slider");
        slider.setSliderDown(true);
        const auto shownZoom = [&] { return user.window.state().results().result()->plan->find("zoom")->text; };
        for (const int position : {100, 110, 120, 500}) {
            slider.setValue(position);
            user.waitUntil([&] { return position != 100 || shownZoom() == "1.2"; });
        }
        user.waitUntil([&] { return shownZoom() == "6.0"; });
        slider.setSliderDown(false);
        QVERIFY(picture.grab().toImage() != whole);
        user.window.state().document().undoStack().undo();
        user.waitUntil([&] { return shownZoom() == "0.0"; });
        QCOMPARE(slider.value(), 0);
        QCOMPARE(picture.grab().toImage(), whole);
    }

    void anOutputFeedsTheNextRun()
    {
        WindowDriver user;
        start(user, "kernel void k(global const int *in, global int *out, int by) { out[0] = in[0] + by; }", "5");
        user.chooseFromMenu("Output out");
        user.run();
        user.run();
        QCOMPARE(user.cells(1), "7");
        user.press(Qt::CTRL | Qt::Key_B);
        user.waitUntilIdle();
        user.clickCell(user.find<QTableView>("arguments"), 0, 0);
        user.click("Before");
        QCOMPARE(user.cells(1), "6");
        user.setArgument(2, "10");
        user.run();
        QCOMPARE(user.cells(1), "17");
        QVERIFY(user.label("status").endsWith("step 3; Run (F5) takes the next"));

        user.press(Qt::Key_F6);
        user.waitUntil([&] { return user.cells(1).toInt() >= 57; });
        user.press(Qt::Key_F6);
        QCOMPARE(user.cells(1).toULongLong(), 10 * user.window.state().results().result()->plan->step - 13);
        user.chooseFromMenu("Restart from the Inputs");
        user.waitUntilIdle();
        QCOMPARE(user.cells(1), "15");
        user.setArgument(0, "100");
        user.run();
        QCOMPARE(user.cells(1), "110");
    }

    void theGallerysPicturesOpenAsPictures()
    {
        WindowDriver user;
        openExample(user, "Image Blur");
        QCOMPARE(user.label("bufferSummary"), "rgba float [48 × 80] · 15,360 written");
        QCOMPARE(colourOf(user.find<PictureView>(), 3 * 80 + 11).red(), 255);
        openExample(user, "N-Body");
        QCOMPARE(user.find<QComboBox>("against").currentText(), "by position.x");
        const Buffer &bodies = user.window.state().results().result()->buffers.at("next").after;
        clickChart(user.find<PlotView>(), toDouble(bodies.at({599, 0})), toDouble(bodies.at({599, 1})));
        QVERIFY(selected(user).startsWith("[599].position.y"));
    }
};

const WindowSuite<ViewsTest> viewsSuite;
#include "ViewsTest.moc"
