// Times the real window from the key press to the painted result, beside a PyOpenCL script on the same device.

#include "benchmarks/Measuring.h"
#include "benchmarks/VectorSum.h"
#include "core/base/Files.h"
#include "core/formats/DataFile.h"
#include "ui/panels/measure/TimeChart.h"
#include "ui/widgets/Settings.h"

#include <QApplication>
#include <QTemporaryDir>
#include <malloc.h>

#include <random>

namespace kernelpad {
namespace {

constexpr int rounds = 9;
constexpr int checkRounds = 25;

void reportTime(std::string_view what, double time, double baseline, double target)
{
    report(what, formatDuration(time), time / baseline, target);
}

/// Each side goes first in every other round.
void measureCostOfCheck(VectorSum &sum)
{
    AppState &state = sum.window.state();
    Distribution alone;
    Distribution beside;
    Distribution verdict;
    for (int run = 0; run < 2 * checkRounds; ++run) {
        const bool checks = run % 2 != run / 2 % 2;
        state.jobs().runChecker().setEnabled(checks);
        const double result = nanosecondsOf([&] {
            sum.write(QString::number(2000 + run));
            sum.runAndPaint(2000 + run);
        });
        (checks ? beside : alone).add(std::llround(result));
        if (checks)
            verdict.add(std::llround(result + nanosecondsOf([&] { waitForRunCheck(state); })));
    }
    state.jobs().runChecker().setEnabled(true);
    reportBaseline("Edit to result, without the quick check", formatDuration(alone.median()));
    reportTime("Edit to result, with the check beside it", beside.median(), alone.median(), 1.15);
    reportBaseline("Edit to the check's verdict", formatDuration(verdict.median()));
}

} // namespace

void measureRuns(const std::string &wantedDevice)
{
    VectorSum sum(wantedDevice);

    Distribution baseline;
    Distribution edited;
    Distribution unchanged;
    for (int round = 1; round <= rounds; ++round) {
        const auto add = [](Distribution &times, const std::function<void()> &work) {
            times.add(std::llround(nanosecondsOf(work)));
        };
        add(baseline, [&] { sum.runScript(1000 + round); });
        add(edited, [&] {
            sum.write(QString::number(round));
            sum.runAndPaint(round);
        });
        waitForRunCheck(sum.window.state());
        add(unchanged, [&] { sum.runAndPaint(round); });
        if (!sum.window.state().results().lastBuild()->reused)
            fail(Status::Mismatch, "an unchanged kernel was built again");
    }
    std::puts(format("{}, medians of {} interleaved rounds", sum.device.name, rounds).c_str());
    reportBaseline("PyOpenCL script, newly edited kernel", formatDuration(baseline.median()));
    reportTime("Edit, Run, result painted", edited.median(), baseline.median(), 0.3);
    reportTime("  the slowest of those", edited.quantile(1), baseline.median(), 0.3);
    reportTime("Run again, nothing changed", unchanged.median(), baseline.median(), 0.02);
    measureCostOfCheck(sum);
}

void measureReference(const std::string &wantedDevice)
{
    VectorSum sum(wantedDevice);
    AppState &state = sum.window.state();
    const QTemporaryDir folder;
    const std::string start = folder.path().toStdString();
    writeFile(start + "/ref.py", "def add(a, b):\n    return a.astype('float64') + b\n");
    settings::pythonInterpreter.set(QStringLiteral("/usr/bin/python3"));
    sum.write(QStringLiteral("0"));
    sum.runAndPaint(0);
    writeDataFile(start + "/c.npy", state.results().result()->buffers.at("c").after);

    std::array<Distribution, 2> times;
    for (int run = -2; run < 2 * checkRounds; ++run) {
        const bool usesPython = (run + 4) % 2 != (run + 4) / 2 % 2;
        state.document().edit({}, [&](Setup &setup) {
            setup.expectations["c"].value =
                usesPython ? format("python:{}/ref.py:add", start) : format("@{}/c.npy", start);
        });
        waitUntilIdle(state);
        const double time = nanosecondsOf([&] {
            sum.write(QStringLiteral("(n == %1)").arg(2000 + run)); // A new kernel with the same result.
            sum.runAndPaint(0);
        });
        if (!state.results().result()->wasChecked())
            fail(Status::Mismatch, "the output was not compared");
        waitForRunCheck(state);
        if (run >= 0)
            times.at(usesPython ? 1 : 0).add(std::llround(time));
    }
    reportBaseline("Edit to verdict, with a file", formatDuration(times[0].median()));
    reportTime("Edit to verdict, with a NumPy reference", times[1].median(), times[0].median(), 1.1);
}

void measureCudaEdits(const std::string &wantedDevice)
{
    VectorSum sum(wantedDevice, true);
    Distribution edited;
    for (int round = 0; round <= checkRounds; ++round) {
        const double time = nanosecondsOf([&] {
            sum.write(QString::number(round));
            sum.runAndPaint(round);
        });
        if (round > 0) // The first loads NVRTC.
            edited.add(std::llround(time));
    }
    const double baseline = std::stod(runPython(QStringLiteral("cupy_edit.py"), {}, QStringLiteral("python3")));
    std::puts(format("{}, medians of {} rounds", sum.device.name, checkRounds).c_str());
    reportBaseline("CuPy in a running process, newly edited kernel", formatDuration(baseline));
    reportTime("Edit, Run, result painted", edited.median(), baseline, 1.5);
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
