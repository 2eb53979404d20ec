// Times the real window from the key press to the painted result, beside a PyOpenCL script on the same device.

#include "benchmarks/Measuring.h"
#include "ui/buffers/BufferTable.h"
#include "ui/charts/TimeChart.h"
#include "ui/common/Strings.h"
#include "ui/editor/CodeEditor.h"

#include <QApplication>
#include <QTest>
#include <malloc.h>

#include <random>

namespace kernelpad {
namespace {

constexpr int rounds = 9;

/// Each `edit` is new code to the driver, whose cache starts empty.
QString sourceWith(int edit)
{
    return QStringLiteral(
               "kernel void vector_add(global const float *a, global const float *b, global float *c, int n)\n"
               "{\n    int i = get_global_id(0);\n    if (i < n)\n        c[i] = a[i] + b[i] + %1;\n}\n")
        .arg(edit);
}

void runAndPaint(MainWindow &window, int edit)
{
    QTest::keyClick(&window, Qt::Key_F5);
    waitUntilIdle(window.workbench());
    QCoreApplication::processEvents(); // The chart's queued drawing.
    window.repaint();
    if (window.findChild<BufferTable *>(QStringLiteral("cells"))->cells().index(0, 1).data().toInt() != edit + 2)
        fail(Status::Mismatch, "the table does not show the edited kernel's result");
}

void runBaseline(const DeviceInfo &device, int edit)
{
    runPython(QStringLiteral("vector_add.py"), {qString(device.platform), qString(device.name), sourceWith(edit)});
}

void reportTime(std::string_view what, double time, double baseline, double target)
{
    report(what, formatDuration(time), time / baseline, target);
}

} // namespace

void measureRuns(const std::string &wantedDevice)
{
    MainWindow window;
    openWindow(window, wantedDevice);
    Workbench &workbench = window.workbench();
    workbench.document().edit({}, [](Setup &setup) {
        setup = {};
        setup.arguments["a"] = {"[1024] i"};
        setup.arguments["b"] = {"[1024] i"};
    });
    const DeviceInfo device = workbench.device().value();
    runBaseline(device, 0); // Loads Python's files, while the workers warm up.
    QTest::qWait(3000);

    Distribution baseline;
    Distribution edited;
    Distribution unchanged;
    for (int round = 1; round <= rounds; ++round) {
        const auto add = [](Distribution &times, const std::function<void()> &work) {
            times.add(std::llround(nanosecondsOf(work)));
        };
        add(baseline, [&] { runBaseline(device, 1000 + round); });
        add(edited, [&] {
            window.findChild<CodeEditor *>(QStringLiteral("source"))->setText(sourceWith(round));
            runAndPaint(window, round);
        });
        add(unchanged, [&] { runAndPaint(window, round); });
        if (!workbench.lastBuild()->reused)
            fail(Status::Mismatch, "an unchanged kernel was built again");
    }
    std::puts(format("{}, medians of {} interleaved rounds", device.name, rounds).c_str());
    reportBaseline("PyOpenCL script, newly edited kernel", formatDuration(baseline.median()));
    reportTime("Edit, Run, result painted", edited.median(), baseline.median(), 0.3);
    reportTime("  the slowest of those", edited.quantile(1), baseline.median(), 0.3);
    reportTime("Run again, nothing changed", unchanged.median(), baseline.median(), 0.02);
}

/// Live sends 20 batches a second; these are of a kernel that takes about 50 µs.
void measureLiveChart()
{
    std::mt19937_64 random(1);
    std::lognormal_distribution<double> time(std::log(50000), 0.2);
    const auto addBatches = [&](SampleHistory &history, int count) {
        std::vector<Sample> batch(500);
        for (; count > 0; --count) {
            std::ranges::generate(batch, [&] {
                return Sample{std::uint64_t(time(random)), std::uint64_t(time(random)), std::uint64_t(time(random))};
            });
            history.add(batch);
        }
    };
    std::array<SampleHistory, 2> histories;
    std::array<double, 2> bytes{};
    for (const std::size_t index : {0, 1}) {
        const std::size_t before = ::mallinfo2().uordblks;
        addBatches(histories.at(index), index == 0 ? 20 * 60 : 20 * 3600);
        bytes.at(index) = double(::mallinfo2().uordblks - before);
    }

    TimeChart chart;
    chart.resize(600, 260);
    chart.show();
    std::array<Distribution, 2> repaints;
    for (std::size_t round = 0; round < 400; ++round) {
        SampleHistory &history = histories.at(round % 2);
        addBatches(history, 1);
        repaints.at(round % 2).add(std::llround(nanosecondsOf([&] {
            chart.setHistory(history);
            QCoreApplication::processEvents();
            chart.repaint();
        })));
    }
    reportBaseline(format("Live chart after a minute, in {}", formatBytes(bytes[0])),
                   formatDuration(repaints[0].median()));
    reportTime(format("Live chart after an hour, in {}", formatBytes(bytes[1])), repaints[1].median(),
               repaints[0].median(), 1.1);
}

} // namespace kernelpad
