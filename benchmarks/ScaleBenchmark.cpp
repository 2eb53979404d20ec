// Large files and fills in the real window, beside NumPy.

#include "benchmarks/Measuring.h"
#include "ui/panels/buffers/BufferTable.h"
#include "ui/panels/buffers/BufferViews.h"
#include "ui/widgets/Strings.h"

#include <QElapsedTimer>
#include <QTemporaryDir>
#include <QTest>

#include <fstream>

namespace kernelpad {
namespace {

constexpr int scaleRounds = 5;

/// Of a process and all below it. Memory that they share counts once.
double memoryOf(const std::filesystem::path &process)
{
    double bytes = 0;
    std::ifstream summary(process / "smaps_rollup");
    for (std::string word; summary >> word;) {
        if (double kibibytes = 0; word == "Pss:" && summary >> kibibytes)
            bytes = kibibytes * 1024;
    }
    std::error_code error;
    for (const auto &entry : std::filesystem::directory_iterator("/proc", error)) {
        std::string line;
        if (!isDigit(entry.path().filename().c_str()[0]) || !std::getline(std::ifstream(entry.path() / "stat"), line))
            continue;
        if (const auto fields = split(std::string_view(line).substr(line.rfind(')')), ' ');
            fields.at(2) == process.filename().string())
            bytes += memoryOf(entry.path());
    }
    return bytes;
}

class Scale
{
public:
    explicit Scale(const std::string &device)
    {
        openWindow(m_window, device);
        python("make");
    }

    void measureNpy()
    {
        useKernelOf("int");
        Distribution numpy;
        Distribution first;
        Distribution whole;
        std::array<Distribution, 2> scrolls;
        for (int round = 0; round < scaleRounds; ++round) {
            numpy.add(std::stoull(python("load")));
            timeUntilFilled(fileValue("small.npy"));
            scrolls[0].add(timeToScroll());
            timeUntilFilled("0");
            const auto start = std::chrono::steady_clock::now();
            first.add(std::llround(nanosecondsOf([&] {
                setValue(fileValue("large.npy"));
                while (table().cells().index(0, 1).data().toInt() != 1)
                    QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
                table().viewport()->repaint();
            })));
            waitUntilIdle(m_window.state());
            whole.add(std::chrono::nanoseconds(std::chrono::steady_clock::now() - start).count());
            settle();
            scrolls[1].add(timeToScroll());
        }
        reportBaseline("numpy.load, 1 GiB", formatDuration(numpy.median()));
        report("The same file's first table", formatDuration(first.median()), first.median() / numpy.median(), 0.2);
        reportBaseline("  all of it in memory", formatDuration(whole.median()));
        reportBaseline("Ctrl+End, painted, in 64 KiB", formatDuration(scrolls[0].median()));
        report("Ctrl+End, painted, in 1 GiB", formatDuration(scrolls[1].median()),
               scrolls[1].median() / scrolls[0].median(), 1.1);
    }

    void measureFills()
    {
        useKernelOf("float");
        compare("loadtxt", "CSV of 5 million values", fileValue("large.csv"), fileValue("quarter.csv"), 0.5);
        compare("full", "Constant fill of 256 MiB", "[1 << 26] 1.5", "[1 << 24] 1.5", 1);
        compare("arange", "Ramp fill of 256 MiB", "[1 << 26] i", "[1 << 24] i", 1);
        compare("default_rng", "Random fill of 256 MiB", "[1 << 26] rand()", "[1 << 24] rand()", 1);
    }

    void measureMemory()
    {
        useKernelOf("float");
        for (const int power : {26, 28}) {
            timeUntilFilled("[1024] i");
            run();
            QTest::qWait(2000); // The spare worker warms up.
            const auto memory = [self = std::filesystem::canonical("/proc/self")] { return memoryOf(self); };
            const double idle = memory();
            double peak = 0;
            {
                const std::jthread watcher([&](const std::stop_token &done) {
                    while (!done.stop_requested())
                        peak = std::max(peak, memory());
                });
                timeUntilFilled(format("[1 << {}] i", power));
                run();
                run();
            }
            const double size = 4 * std::exp2(power);
            report(format("Peak memory of two runs on {}", formatBytes(size)), formatBytes(peak - idle),
                   (peak - idle) / size, 3.3);
        }
    }

private:
    BufferTable &table() const { return *m_table; }
    std::string fileValue(const char *name) const { return "@" + m_folder.filePath(QLatin1String(name)).toStdString(); }
    std::string python(const QString &name) const
    {
        return runPython(QStringLiteral("numpy_baselines.py"), {m_folder.path(), name});
    }

    void useKernelOf(const std::string &type)
    {
        m_window.state().document().replace(
            {.sourcePath = "scale.cl",
             .source = {format("kernel void k(global {} *x) {{ x[get_global_id(0)] += 1; }}", type)}});
        waitUntilIdle(m_window.state());
    }

    void setValue(const std::string &value)
    {
        m_window.state().document().edit({}, [&](Setup &setup) { setup.arguments["x"] = {value}; });
    }

    void run()
    {
        m_window.state().jobs().run();
        waitUntilIdle(m_window.state());
    }

    /// Lets the statistics finish, which would take a core from the next measurement.
    void settle() const
    {
        while (m_window.findChild<BufferViews *>()->isBusy())
            QTest::qWait(10);
        QTest::qWait(30);
    }

    /// Until the window has the values. Its painting is left out, since NumPy paints nothing and it does not grow with
    /// the size.
    std::uint64_t timeUntilFilled(const std::string &value)
    {
        const QObject scope;
        QElapsedTimer timer;
        std::uint64_t time = 0;
        QObject::connect(&table().cells(), &BufferModel::modelAboutToBeReset, &scope,
                         [&] { time = time ? time : timer.nsecsElapsed(); });
        timer.start();
        setValue(value);
        waitUntilIdle(m_window.state());
        if (const Outcome &problem = m_window.state().results().plan()->problem.outcome; !problem.ok())
            throw Error(problem);
        settle();
        return time;
    }

    std::uint64_t timeToScroll() const
    {
        Distribution times;
        for (int round = 0; round < 41; ++round) {
            QTest::keyClick(&table(), Qt::Key_Home, Qt::ControlModifier);
            QCoreApplication::processEvents();
            times.add(std::llround(nanosecondsOf([&] {
                QTest::keyClick(&table(), Qt::Key_End, Qt::ControlModifier);
                QCoreApplication::processEvents();
                table().viewport()->repaint();
            })));
        }
        if (table().currentIndex().data().toInt() != (1 << 28) - 1
            || !table().viewport()->rect().intersects(table().visualRect(table().currentIndex())))
            fail(Status::Mismatch, "the table does not show the last element");
        return std::llround(times.median());
    }

    /// Each value replaces one of another shape, so that the table is reset.
    void compare(const QString &baseline, std::string_view what, const std::string &value, const std::string &quarter,
                 double target)
    {
        Distribution numpy;
        std::array<Distribution, 2> ours;
        for (int round = 0; round < scaleRounds; ++round) {
            numpy.add(std::stoull(python(baseline)));
            for (const std::size_t size : {0, 1}) {
                timeUntilFilled("0");
                ours.at(size).add(timeUntilFilled(size == 0 ? value : quarter));
            }
        }
        reportBaseline("numpy." + baseline.toStdString(), formatDuration(numpy.median()));
        report(what, formatDuration(ours[0].median()), ours[0].median() / numpy.median(), target);
        report("  against a quarter of the size, which takes", formatDuration(ours[1].median()),
               ours[0].median() / ours[1].median(), 4.4);
    }

    QTemporaryDir m_folder;
    MainWindow m_window;
    BufferTable *m_table = m_window.findChild<BufferTable *>(QStringLiteral("cells"));
};

} // namespace

void measureScale(const std::string &device)
{
    Scale scale(device);
    std::puts(
        format("Scale, on {} cores, medians of {} interleaved rounds", std::thread::hardware_concurrency(), scaleRounds)
            .c_str());
    scale.measureNpy();
    scale.measureFills();
    scale.measureMemory();
}

} // namespace kernelpad
