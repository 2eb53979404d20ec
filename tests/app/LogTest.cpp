#include "tests/support/CommandLine.h"
#include "tests/support/SampleLab.h"

namespace kernelpad::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

class Logging : public CommandLine
{
protected:
    void logTo(const std::string &name)
    {
        QProcessEnvironment variables = QProcessEnvironment::systemEnvironment();
        variables.insert("KERNELPAD_LOG", QString::fromStdString(scratch.path(name)));
        process.setProcessEnvironment(variables);
    }
};

TEST_F(Logging, FollowsARunThroughItsProcessesWithoutItsData)
{
    logTo("log.txt");
    run("kernel void k(global int *secretName) { secretName[0] += 1; }", "--arg secretName=1234567890 --global 1");
    const std::string log = scratch.read("log.txt");
    for (const std::string_view line : splitLines(log))
        EXPECT_THAT(std::string(line), ContainsRegex("^[-0-9]+T[:.0-9]+Z kernelpad[-a-z]* [0-9]+ [a-z]+: "));
    EXPECT_THAT(log, ContainsRegex(" kernelpad [0-9]+ helper: started kernelpad-worker as [0-9]+"));
    EXPECT_THAT(log, ContainsRegex(" helper: ended [0-9]+"));
    EXPECT_THAT(log, ContainsRegex(" kernelpad-worker [0-9]+ message: received Run, [0-9]+ bytes"));
    EXPECT_THAT(log, ContainsRegex(" job: ended run [0-9]+: ok"));
    EXPECT_THAT(log, Not(HasSubstr("secretName")));
    EXPECT_THAT(log, Not(HasSubstr("123456789")));
}

TEST_F(Logging, DoesNotReachTheSandbox)
{
    writeSampleLab(scratch);
    scratch.write("class/ann.cl", sampleKernel(sampleAnswer));
    // In place of bubblewrap, this reports the environment that the sandbox would start with.
    std::filesystem::permissions(
        scratch.write("bin/bwrap", "#!/bin/sh\necho \"log is ${KERNELPAD_LOG-unset}\" >&2; exit 1"),
        std::filesystem::perms::owner_all);
    logTo("log.txt");
    QProcessEnvironment variables = process.processEnvironment();
    variables.insert("PATH", QString::fromStdString(scratch.path("bin").string() + ":/usr/bin"));
    process.setProcessEnvironment(variables);
    EXPECT_THAT(answer("grade lab class", "refused", 4).at("message"), HasSubstr("log is unset"));
}

TEST_F(Logging, ToAFileThatCannotBeWrittenOnlyWarns)
{
    logTo("missing/log.txt");
    EXPECT_THAT(text("devices"), HasSubstr("cannot write the log"));
    EXPECT_EQ(process.exitCode(), 0);
}

} // namespace
} // namespace kernelpad::test
