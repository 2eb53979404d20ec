#include "core/ipc/Messages.h"
#include "tests/support/WindowDriver.h"
#include "ui/panels/buffers/BufferPanel.h"

#include <QTabWidget>

using namespace kernelpad;
using namespace kernelpad::test;

namespace {

constexpr auto doubler = "kernel void k(global int *x, read_only image2d_t picture, int n)\n"
                         "{ if (get_global_id(0) < n) x[get_global_id(0)] *= 2; }\n";

/// A window whose device is behind a launcher that falsifies replies.
struct Dupe : WindowDriver
{
    Dupe()
    {
        scratch.write("drivers/pocl.icd", resourceText("/etc/OpenCL/vendors/pocl.icd").toStdString());
        scratch.write("k.cl", doubler);
        const auto project =
            scratch.write("k.kpad", "source = 'k.cl'\n[args]\nx = '[16] i'\npicture = '[2, 2] 0'\nn = 16\n"
                                    "[bench]\nseconds = 0.01\n");
        window.start(project, {},
                     {format("env 'OCL_ICD_VENDORS={0}/drivers' 'PATH={1}:/usr/bin' lying-launcher '{0}'",
                             scratch.path().string(), BINARY_FOLDER)});
        waitUntil([this] { return window.state().devices().current()->isRemote(); });
        waitUntilIdle();
    }

    void relist()
    {
        window.remotes().listAgain();
        waitUntil([this] { return window.remotes().all().front().outcome.has_value(); });
        waitUntilIdle();
        for (const PlatformInfo &platform : window.state().devices().platforms()) {
            if (!platform.launcher.empty() && !platform.devices.empty())
                window.state().devices().choose(platform.devices[0]);
        }
        waitUntilIdle();
    }

    /// Has each lie about that reply told during `work`, paints every panel after it, and returns their count.
    int hearLiesIn(const protocol::Message &reply, const std::function<void()> &work)
    {
        for (int count = 0;; ++count) {
            scratch.write("lie", format("{} {}", reply.index(), count));
            scratch.write("told", "");
            work();
            waitUntilIdle();

            if (scratch.read("told").empty())
                return count;

            for (const QTabWidget *tabs : window.findChildren<QTabWidget *>()) {
                for (int index = 0; index < tabs->count(); ++index)
                    tabs->widget(index)->grab();
            }
        }
    }

    bool runsRight()
    {
        scratch.write("lie", "");
        run();
        window.findChild<BufferPanel *>()->choose("x");
        return window.state().devices().current()->isRemote() && cells(3) == "0 2 4";
    }
};

} // namespace

/// Whatever a broken worker says, the window stays up, and works again once the worker does.
class LiesTest : public QObject
{
    Q_OBJECT

private slots:
    void aboutItsDevices()
    {
        Dupe user;
        QVERIFY(user.hearLiesIn(protocol::Platforms(), [&] {
            user.relist();
            user.run();
        }) > 50);
        QVERIFY(user.runsRight());
    }

    void aboutABuild()
    {
        Dupe user;
        bool isOdd = false;
        QVERIFY(user.hearLiesIn(protocol::Built(), [&] {
            isOdd = !isOdd; // Two sources, so that the driver's cache serves them.
            user.pasteSource(QString(doubler) + (isOdd ? "// odd" : ""));
            user.run();
        }) > 20);
        user.setArgument(0, "[16] i"); // A falsified signature moves the values as a true one would.
        QVERIFY(user.runsRight());
    }

    void aboutARun()
    {
        Dupe user;
        QVERIFY(user.hearLiesIn(protocol::Ran(), [&] { user.run(); }) > 40);
        QVERIFY(user.runsRight());
    }

    void aboutAScript()
    {
        Dupe user;
        user.chooseFromMenu("Turn into a Script");
        user.waitUntilIdle();
        QVERIFY(user.window.state().document().setup().script());
        QVERIFY(user.hearLiesIn(protocol::Ran(), [&] { user.run(); }) > 40);
        QVERIFY(user.runsRight());
    }

    void aboutTimes()
    {
        Dupe user;
        QVERIFY(user.hearLiesIn(protocol::Times(), [&] { user.press(Qt::Key_F9); }) > 5);
        QVERIFY(user.runsRight());
    }
};

const WindowSuite<LiesTest> liesSuite;
#include "LiesTest.moc"
