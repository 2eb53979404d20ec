#include "tests/support/WindowDriver.h"
#include "ui/widgets/Strings.h"

#include <QAbstractItemModelTester>
#include <malloc.h>
#include <unistd.h>

#include <random>

using namespace kernelpad;
using namespace kernelpad::test;

namespace {

/// One program, so that the driver's cache serves every new worker.
constexpr auto moodyKernel = R"(kernel void k(global volatile int *out, int mood)
{
    if (mood == 1) *(global volatile int *)8 = 1;
    while (mood == 2) ++out[0];
    out[get_global_id(0)] = mood;
})";

struct Holdings
{
    qint64 residentKibibytes = 0;
    std::size_t heapKibibytes = 0; ///< In use. The resident memory also has what the allocator keeps for later.
    qsizetype sharedBlocks = 0;
    qsizetype descriptors = 0;
    qsizetype threads = 0;
    std::size_t processes = 0;
    qsizetype temporaryFiles = 0;
};

Holdings holdingsOf(const Scratch &temporary)
{
    const auto count = [](const QString &folder) {
        return QDir(folder).entryList(QDir::AllEntries | QDir::System | QDir::Hidden).size();
    };

    const qint64 pages = resourceText("/proc/self/statm").section(u' ', 1, 1).toLongLong();
    return {pages * ::sysconf(_SC_PAGESIZE) / 1024,
            (::mallinfo2().uordblks + ::mallinfo2().hblkhd) / 1024,
            resourceText("/proc/self/maps").count("/memfd:"),
            count("/proc/self/fd"),
            count("/proc/self/task"),
            childrenOf(::getpid()).size(),
            count(qPath(temporary.path()))};
}

} // namespace

class SoakTest : public QObject
{
    Q_OBJECT

private slots:
    /// KERNELPAD_SOAK sets the count of commands.
    void runsCrashesAndStopsLeaveNothingBehind()
    {
        const Scratch temporary;
        qputenv("TMPDIR", temporary.path().c_str());
        const Scratch files;
        files.write("k.cl", moodyKernel);
        WindowDriver driver(
            files.write("k.kpad", "source = 'k.cl'\nglobal = [64]\n[args]\nout = '[100000]'\nmood = 0"));
        qDeleteAll(driver.window.findChildren<QAbstractItemModelTester *>()); // They would take most of the time.
        AppState &state = driver.window.state();
        const auto command = [&](unsigned mood) {
            state.document().edit(
                {}, [&](Setup &setup) { setup.arguments["mood"].value = std::to_string(mood); }, 1);
            driver.press(Qt::Key_F5);
            if (mood == 2) {
                driver.waitUntil([&] { return state.jobs().activity() == JobController::Activity::Running; });
                driver.press(Qt::SHIFT | Qt::Key_F5);
            }
            driver.waitUntilIdle();
            return state.jobs().outcome().status
                       == (mood == 1   ? Status::Crashed
                           : mood == 2 ? Status::Cancelled
                                       : Status::Ok)
                   && (mood == 1 || mood == 2 || driver.cells(1) == QString::number(mood));
        };
        const auto settled = [&] {
            command(3);
            QTest::qWait(3000); // For the spare worker, the draft and the editor's pauses.
            return holdingsOf(temporary);
        };
        for (const unsigned mood : {3, 1, 2, 4, 1, 2})
            QVERIFY(command(mood));
        const Holdings before = settled();
        std::minstd_rand random(5);
        const int count = qEnvironmentVariable("KERNELPAD_SOAK", "60").toInt();
        for (int done = 0; done < count; ++done)
            QVERIFY2(command(random() % 10), state.jobs().outcome().message.c_str());
        const Holdings after = settled();
        qInfo("%d commands: %lld to %lld KiB resident, %zu to %zu KiB of heap", count, before.residentKibibytes,
              after.residentKibibytes, before.heapKibibytes, after.heapKibibytes);
        QCOMPARE(after.sharedBlocks, before.sharedBlocks);
        QCOMPARE(after.descriptors, before.descriptors);
        QVERIFY(after.threads <= before.threads + QThread::idealThreadCount()); // Qt's pool comes and goes.
        QCOMPARE(after.processes, before.processes);
        QCOMPARE(after.temporaryFiles, before.temporaryFiles);
        QVERIFY(after.heapKibibytes < before.heapKibibytes + 1024);
    }
};

const WindowSuite<SoakTest> soakSuite;
#include "SoakTest.moc"
