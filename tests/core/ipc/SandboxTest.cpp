#include "core/ipc/Bubblewrap.h"
#include "core/ipc/WorkerProcess.h"
#include "tests/support/Support.h"

#include <gmock/gmock.h>
#include <unistd.h>

namespace kernelpad::test {
namespace {

using namespace protocol;

/// The last line that a shell says in the helper's place, or else how it has ended.
std::string shellSays(HelperCommand command, const std::string &script)
{
    command.wrapper.insert(command.wrapper.end(), {"/bin/sh", "-c", format("exec >&2; {}", script)});
    const Death death = std::get<Death>(WorkerProcess(command).receive(deadlineIn(60)));
    return death.signal == 0 ? death.lastWords : death.how;
}

TEST(Bubblewrap, ShowsTheDriversAndNothingOfTheUser)
{
    const Scratch scratch;
    const ScopedVariable token("KERNELPAD_TEST_TOKEN", "hush");
    // The lab lies in a folder that the sandbox shows, as the installed course does in /usr.
    const DeviceInfo device{.address = {scratch.write("driver/library.so", "driver")}};
    const auto solution = scratch.write("driver/lab/solution.cl", "secret");
    const auto elsewhere = scratch.write("class/ann.cl", "secret");
    const HelperCommand command =
        sandboxed(executablePath().replace_filename("kernelpad-worker"), {device}, {solution.parent_path()}, {});
    const auto can = [&](const std::string &what) {
        return shellSays(command, format("if {{ {}; }} >/dev/null 2>&1; then echo yes; else echo no; fi", what));
    };

    EXPECT_EQ(can(format("cat '{}'", device.address.driver)), "yes");
    EXPECT_EQ(can("echo > /tmp/file"), "yes");
    EXPECT_EQ(can("grep lo: /proc/net/dev"), "yes");
    for (const std::string &what :
         {format("cat '{}'", solution.string()), format("cat '{}'", elsewhere.string()),
          format("ls '{}'", SOURCE_ROOT "/kernels"),
          format("find '{}' -type f ! -name '*kernelpad-*' | grep .", environmentVariable("HOME")),
          format("kill -0 {}", ::getpid()), format("echo > '{}'", device.address.driver),
          std::string("echo > /usr/file"), std::string("echo > /file"), std::string("echo > /dev/shm/file"),
          std::string("cat /etc/passwd"), std::string("grep -a hush /proc/[0-9]*/environ"),
          std::string("head -c 300000000 /dev/zero > /tmp/file")})
        EXPECT_EQ(can(what), "no") << what;
    EXPECT_NE(shellSays(command, "readlink /proc/self/ns/net"),
              std::filesystem::read_symlink("/proc/self/ns/net").string());
    EXPECT_EQ(shellSays(command, "kill -SEGV $$"), "a segmentation fault");
}

TEST(Watchdogs, EndAHelperWhoseProcessesTogetherTakeTooMuch)
{
    HelperCommand command = sandboxed(executablePath().replace_filename("kernelpad-worker"), {}, {}, {});
    command.memoryLimit = 256 << 20;
    const std::string hog = "python3 -c 'import time; x = b\"x\" * (100 << 20); time.sleep(50)'";
    EXPECT_EQ(shellSays(command, format("{0} & {0} & {0}", hog)), "it took more than the limit of 256 MiB of memory");
    command.memoryLimit = std::uint64_t{8} << 30;
    EXPECT_THAT(shellSays(command, "for i in $(seq 1000); do sleep 50 & done; wait"),
                testing::StartsWith("it started more than"));
    EXPECT_EQ(shellSays(command, "sleep 0.2; echo fine"), "fine");
}

} // namespace
} // namespace kernelpad::test
