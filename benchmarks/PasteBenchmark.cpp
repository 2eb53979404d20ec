// Times the way from a paste to the painted table of inferred values, beside the driver's build of the same kernel.

#include "benchmarks/Measuring.h"
#include "core/base/Files.h"
#include "ui/panels/editor/CodeEditor.h"
#include "ui/state/PauseBuilder.h"
#include "ui/widgets/Strings.h"

#include <QApplication>
#include <QTest>

namespace kernelpad {

void measurePastes(const std::string &device)
{
    MainWindow window;
    openWindow(window, device);
    AppState &state = window.state();
    window.findChild<PauseBuilder *>()->setEnabled(false);
    QTest::qWait(3000); // For the workers to warm up.

    Distribution tables;
    Distribution builds;
    std::vector<double> ratios;
    const QString folder =
        qEnvironmentVariable("KERNELPAD_PASTES", QStringLiteral(BENCHMARK_FOLDER "/../tests/data/typical"));
    for (const auto &entry : std::filesystem::directory_iterator(folder.toStdString())) {
        if (entry.path().extension() != ".cl")
            continue;
        const std::string source = readFile(entry.path(), maxSourceBytes);
        state.document().edit({}, [](Setup &setup) { setup = {}; });
        const double table = nanosecondsOf([&, before = state.results().plan()] {
            window.findChild<CodeEditor *>(QStringLiteral("source"))->setText(qString(source));
            while (state.jobs().isPlanning())
                QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
            window.repaint();
            if (state.results().plan() == before || !state.results().plan()
                || !state.results().plan()->problem.outcome.ok())
                fail(Status::Mismatch, "the table does not follow a paste of {}", entry.path().string());
        });
        state.jobs().build();
        waitUntilIdle(state);
        tables.add(std::llround(table));
        builds.add(state.results().lastBuild()->nanoseconds);
        ratios.push_back(table / double(state.results().lastBuild()->nanoseconds));
        QTest::qWait(200);
    }
    if (ratios.empty())
        fail(Status::BadInput, "there is no .cl file in {}", folder.toStdString());
    std::ranges::sort(ratios);
    std::puts(
        format("{}, medians of {}", state.devices().current()->name, formatCount(ratios.size(), "kernel")).c_str());
    reportBaseline("The driver's build, on a warm worker", formatDuration(builds.median()));
    report("Paste, inferred table painted", formatDuration(tables.median()), ratios[ratios.size() / 2], 0.3);
    reportBaseline("  the slowest of those", formatDuration(tables.quantile(1)));
}

} // namespace kernelpad
