#include "core/ipc/Messages.h"
#include "tests/support/CommandLine.h"
#include "tests/support/SampleLab.h"
#include "tests/support/SshServer.h"

#include <QDeadlineTimer>
#include <QThread>

namespace kernelpad::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class Remote : public CommandLine
{
protected:
    static std::string flagFor(const std::string &launcher) { return format(" --remote \"{}\"", launcher); }

    /// A launcher that is a shell script, whose $1 is the worker's name.
    std::string scripted(const std::string &script) const
    {
        scratch.write("launcher.sh", format("PATH='{}':$PATH\n{}\n", BINARY_FOLDER, script));
        return flagFor("sh launcher.sh");
    }

    std::string troubleWith(const std::string &flag) { return failure(kernels::add, flag, "no-device", 5); }

    static bool eventually(const std::function<bool()> &condition)
    {
        for (const QDeadlineTimer end(30000); !condition() && !end.hasExpired();)
            QThread::msleep(10);
        return condition();
    }

    SshServer server;
    std::string remote = flagFor(server.launcher());
};

TEST_F(Remote, ListsRunsMeasuresAndChecksThroughSsh)
{
    EXPECT_EQ(answer("devices" + remote).at("devices").at(0).at("remote"), server.launcher());
    const json result =
        run(kernels::add, "--arg n=300000 --arg 'a=[n] i' --arg 'b=[n] 1' --expect 'c=[n] i + 1'" + remote);
    EXPECT_EQ(result.at("device").at("remote"), server.launcher());
    EXPECT_EQ(server.logins(), 3);
    EXPECT_GT(
        answer("bench k.cl --seconds 0.1 --against device:sim --device pocl" + remote).at("timing").at("median_ns"), 0);
    answer("check k.cl --device pocl" + remote);
    EXPECT_EQ(answer("run k.cl --device pocl" + remote).at("coverage").at("complete"), true);
    EXPECT_EQ(run("kernel void k() { printf(\"far\\n\"); }", "--global 1" + remote).at("printf"), "far\n");
    EXPECT_TRUE(eventually([&] { return server.descendants().empty(); }));
}

TEST_F(Remote, RunsCuda)
{
    run("__global__ void k(int *out) { out[threadIdx.x] = __shfl_xor_sync(~0u, threadIdx.x, 1); }",
        "--grid 1 --block 32 --arg out=[32] --expect 'out=[32] i ^ 1'" + remote);
}

TEST_F(Remote, TellsACrashOfTheKernelFromALostConnection)
{
    EXPECT_THAT(failure(kernels::crash, remote, "crashed", 4), HasSubstr("the kernel crashed (a segmentation fault"));
    failure(kernels::endless, "--timeout 0.5" + remote, "timeout", 4);
    EXPECT_TRUE(eventually([&] { return server.descendants().empty(); }));

    scratch.write("k.cl", kernels::endless);
    start("run k.cl --device pocl --json" + remote);
    ASSERT_FALSE(process.waitForFinished(5000));
    const std::vector<int> far = server.descendants();
    ASSERT_GE(far.size(), 3U);
    server.dropConnections();
    ASSERT_TRUE(process.waitForFinished());
    const json lost = json::parse(process.readAllStandardOutput().toStdString());
    EXPECT_EQ(process.exitCode(), 5);
    EXPECT_THAT(lost.at("message"), AllOf(HasSubstr("the connection through 'ssh -F"), HasSubstr("was lost")));
    EXPECT_TRUE(eventually([&] { return std::ranges::none_of(far, isRunning); }));
}

TEST_F(Remote, TellsASilentLinkFromAKernelThatDoesNotEnd)
{
    // The link stays open, but carries nothing more once the kernel has spoken.
    const std::string fading = scripted("$1 | { /usr/bin/python3 -c 'import os\n"
                                        "while (part := os.read(0, 1 << 16)) and b\"farewell\" not in part:\n"
                                        "    os.write(1, part)\n"
                                        "while os.read(0, 1 << 16): pass'; }");
    EXPECT_THAT(failure("kernel void k() { printf(\"fare%s\\n\", \"well\"); }", "--global 1 --timeout 2" + fading,
                        "no-device", 5),
                HasSubstr("'sh launcher.sh' has gone silent"));
    EXPECT_THAT(failure(kernels::endless, "--timeout 0.5" + fading, "timeout", 4), HasSubstr("did not finish"));
}

TEST_F(Remote, ASilentLinkCostsAStudentNoPoints)
{
    writeSampleLab(scratch);
    scratch.write("class/ann.cl", sampleKernel(sampleAnswer, "constant int farewell = 1;\n"));
    // It carries nothing more from the answer to her last case on, and leaves a file that the next links heed.
    scratch.write("fade.py", R"(import os, struct, sys
sent, trace = sys.argv[1:]
isSilent = False
while part := os.read(0, 1 << 16):
    if struct.pack("3i", 76, 78, 80) in part and b"farewell" in open(sent, "rb").read() and not os.path.exists("back"):
        isSilent = True
        open(trace, "w").close()
    if not isSilent:
        os.write(1, part)
)");
    runOnDevice(scratch, "Thrifty");
    const auto gradeWith = [this](const std::string &trace) {
        const std::string link = "[ -e down ] && exit 255; tee sent.$$ | $1 | /usr/bin/python3 fade.py sent.$$ ";
        json ann = answer("grade lab class --device pocl" + scripted(link + trace)).at("students").at(0);
        EXPECT_TRUE(std::filesystem::remove(scratch.path(trace)));
        return ann;
    };
    EXPECT_EQ(gradeWith("back").at("score"), 10);
    EXPECT_EQ(gradeWith("down").at("status"), "not-graded");
    EXPECT_EQ(gradeWith("again").at("status"), "timeout"); // As for a submission that keeps the pulses back.
}

TEST_F(Remote, NamesWhatIsWrongWithALauncher)
{
    const SshServer bare(false);
    EXPECT_THAT(troubleWith(flagFor(bare.launcher())), HasSubstr("finds no kernelpad-worker"));
    EXPECT_THAT(troubleWith(flagFor(server.launcher("-l nobody gpu-box"))),
                AllOf(HasSubstr("started no worker"), HasSubstr("Permission denied")));
    EXPECT_THAT(troubleWith(flagFor("no-such-launcher")), HasSubstr("cannot start no-such-launcher"));
    EXPECT_THAT(troubleWith(scripted("echo Welcome to the cluster of the lab; exec $1")),
                AllOf(HasSubstr("'Welcome to the"), HasSubstr("must print nothing")));
    EXPECT_THAT(troubleWith(scripted(R"(printf 'KPAD\143\0\0\0'; head -c 16 /dev/zero; sleep 5)")),
                HasSubstr(format("speaks protocol 99, and this one {}", protocol::version)));
    EXPECT_THAT(failure(kernels::add, "--remote \"ssh 'box\"", "bad-input", 2), HasSubstr("the launcher"));
    // As on a cluster whose nodes differ.
    EXPECT_THAT(troubleWith(scripted("[ -e listed ] && export POCL_MAX_PTHREAD_COUNT=37; touch listed; exec $1")),
                AllOf(HasSubstr("has now led to"), HasSubstr("37 compute units")));
}

TEST_F(Remote, ComesFromNoProjectAndMeetsNoShell)
{
    scratch.write("k.cl", kernels::add);
    scratch.write("k.kpad", "source = 'k.cl'\nremote = 'touch ran'\n");
    answer("run k.kpad --device pocl");
    troubleWith(flagFor("true ; touch ran"));
    EXPECT_FALSE(std::filesystem::exists(scratch.path("ran")));
}

TEST_F(Remote, IsSentAnUnchangedBufferOnce)
{
    const json result =
        run("kernel void k(global const int *big, global int *sum) { sum[0] += big[999999]; }",
            "--global 1 --arg 'big=[1000000] 3' --arg 'sum=[1000] 0' --feed sum=sum --steps 5 --print sum"
                + scripted("tee -a sent | $1"));
    EXPECT_EQ(result.at("buffers").at("sum").at("values").at(0), 15);
    EXPECT_THAT(std::filesystem::file_size(scratch.path("sent")), AllOf(testing::Gt(4000000U), testing::Lt(4100000U)));
}

TEST_F(Remote, SpreadsASweepAndAClassOverMachinesOfOneKind)
{
    const SshServer second;
    const std::string others = flagFor(second.launcher()) + scripted("echo >> odd; POCL_MAX_PTHREAD_COUNT=37 exec $1");
    scratch.write("k.cl", kernels::add);
    EXPECT_EQ(answer("tune k.cl --device pocl --sweep local=8,16,32,64 --seconds 0.2 --fresh" + remote + others)
                  .at("configurations")
                  .size(),
              4U);
    EXPECT_EQ(second.logins(), 2);
    EXPECT_EQ(scratch.read("odd"), "\n"); // It was only listed.

    writeSampleLab(scratch);
    runOnDevice(scratch, "Whole");
    scratch.write("class/ann.cl", sampleKernel(sampleAnswer));
    scratch.write("class/bob.cl",
                  sampleKernel("\n#ifndef __SPIR__\nif (n == 16) *(global volatile int *)8 = 1;\n#endif\n"
                               + std::string(sampleAnswer)));
    const json students = answer("grade lab class --device pocl" + remote + others).at("students");
    EXPECT_EQ(students.at(0).at("score"), 10);
    EXPECT_EQ(students.at(1).at("score"), 9);
    EXPECT_EQ(students.at(1).at("status"), "crashed");
    EXPECT_GE(second.logins(), 5);
    EXPECT_THAT(
        answer("grade lab class --device pocl" + scripted(format("PATH='{}' exec $1", BINARY_FOLDER)), "no-device", 5)
            .at("message"),
        HasSubstr("there is no sandbox on the remote machine"));
}

} // namespace
} // namespace kernelpad::test
