#include "tests/support/CommandLine.h"

namespace kernelpad::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

/// It reads x[-1] once, which no device notices.
constexpr auto strayRead = "kernel void k(global const int *x, global int *y)\n{\n"
                           "    int i = get_global_id(0);\n"
                           "    y[i] = x[i] + 0 * x[i - 1];\n}";
constexpr auto strayReadFlags = "--global 4 --arg x=1,2,3,4 --arg y=[4] ";

class RunChecks : public CommandLine
{
protected:
    json runScript(const std::string &script, const std::string &flags, const std::string &status, int exitCode)
    {
        scratch.write("k.cl", "kernel void inc(global int *x) { x[get_global_id(0)] += 1; }\n"
                              "kernel void sum(global int *x) { x[0] += x[get_global_id(0)]; }\n"
                              "kernel void wild(global int *x) { x[1 << 28] = 1; }\n");
        scratch.write("host.lua", "local x = buffers.x\n" + script);
        scratch.write("p.kpad", "source = 'k.cl'\nhost = 'host.lua'\n[buffers]\nx = 'int[4] i'\n");
        return answer("run p.kpad --device pocl " + flags, status, exitCode);
    }
};

TEST_F(RunChecks, ARightKernelIsOkAndSaysHowMuchWasSeen)
{
    const json result =
        run(kernels::add, "--arg n=256 --arg a=[256] --arg b=[256] --arg c=[256] --global 256 --local 64");
    EXPECT_THAT(result.at("findings"), IsEmpty());
    EXPECT_EQ(result.at("coverage").at("complete"), true);
    EXPECT_EQ(result.at("coverage").at("simulated"), 4);
    EXPECT_THAT(text("run k.cl --device pocl --global 256 --local 64"), HasSubstr("check: no faults in all 4 groups"));
}

TEST_F(RunChecks, AFindingFailsTheRunButKeepsItsOutputs)
{
    const json result = run(strayRead, strayReadFlags + std::string("--print y --save y=y.csv"), "findings", 1);
    ASSERT_EQ(result.at("findings").size(), 1U);
    EXPECT_EQ(result.at("findings")[0].at("kind"), "out-of-bounds");
    EXPECT_EQ(result.at("findings")[0].at("line"), 4);
    EXPECT_EQ(result.at("buffers").at("y").at("values"), json({1, 2, 3, 4}));
    EXPECT_GT(result.at("time_ns"), 0);
    EXPECT_THAT(scratch.read("y.csv"), HasSubstr("4"));
    EXPECT_THAT(text(format("run k.cl --device pocl {} --print y", strayReadFlags)),
                AllOf(HasSubstr("y: int[4]"), HasSubstr("k.cl:4: out of bounds: work-item 0 reads x[-1]")));
}

TEST_F(RunChecks, NoCheckTurnsItOff)
{
    const json result = run(strayRead, strayReadFlags + std::string("--no-check"));
    EXPECT_THAT(result.at("findings"), IsEmpty());
    EXPECT_TRUE(result.at("coverage").is_null());
    EXPECT_THAT(text("run --help"), HasSubstr("--no-check"));
}

TEST_F(RunChecks, AMismatchStaysOneAndListsItsFindings)
{
    const json result = run(strayRead, strayReadFlags + std::string("--expect y=[4]"), "mismatch", 1);
    EXPECT_EQ(result.at("findings").size(), 1U);
    EXPECT_THAT(result.at("message"), HasSubstr("not as expected"));
}

TEST_F(RunChecks, ALargeLaunchIsSampledAtItsEdgesAndStaysOk)
{
    const auto *source = "kernel void k(global const int *x, global int *y, int bad)\n"
                         "{ y[get_global_id(0)] = x[get_group_id(0) == bad ? -1 : 0]; }";
    const std::string flags = "--arg x=[1] --arg y=[4194304] --global 4194304 --local 64 --arg bad=";
    const json coverage = run(source, flags + "-1").at("coverage");
    EXPECT_EQ(coverage.at("complete"), false);
    EXPECT_LT(coverage.at("simulated"), 65536 / 4);
    EXPECT_THAT(coverage.at("message"), HasSubstr("of 65,536 groups"));
    run(source, flags + "0", "findings", 1);
    run(source, flags + "65535", "findings", 1);
}

TEST_F(RunChecks, WhatItCannotSeeLeavesTheStatusAlone)
{
    const json tooLong =
        run("kernel void k(global int *x)\n{\n    for (int i = 0; i < 50000000; ++i)\n        x[0] += i;\n}",
            "--global 1 --arg x=[1]");
    EXPECT_EQ(tooLong.at("coverage").at("simulated"), 0);
    EXPECT_THAT(tooLong.at("coverage").at("message"), HasSubstr("in the loop on line 3"));

    const json idle = run("kernel void k(global int *x) { if (x[0] > 0) x[0] = 1; }", "--global 1 --arg x=0");
    EXPECT_EQ(idle.at("coverage").at("no_store_ran"), true);

    const json huge = run("kernel void k(global char *x) { x[0] = 1; }", "--global 1 --arg x=[300000000]");
    EXPECT_THAT(huge.at("coverage").at("message"), HasSubstr("a quick check takes at most 256 MiB"));

    const ScopedVariable only("OCL_ICD_VENDORS", "/etc/OpenCL/vendors/pocl.icd");
    const json alone = run(strayRead, strayReadFlags);
    EXPECT_EQ(alone.at("coverage").at("complete"), false);
    EXPECT_THAT(alone.at("coverage").at("message"), HasSubstr("sudo apt install oclgrind"));
}

TEST_F(RunChecks, SeesARunInOpenClC3)
{
    const json newer = run("kernel void k(global atomic_int *x)\n"
                           "{ atomic_fetch_add_explicit(x, 1, memory_order_relaxed, memory_scope_device); }",
                           "--options=-cl-std=CL3.0 --arg x=int[1] --global 1");
    EXPECT_EQ(newer.at("coverage").at("complete"), true);
}

TEST_F(RunChecks, TakesTheBranchesThatTheDeviceBuilds)
{
    const json result =
        run("#ifdef POCL_DEVICE_ADDRESS_BITS\ntypedef float real;\n#else\ntypedef double real;\n#endif\n"
            "kernel void k(global real *x) { x[get_global_id(0)] = 1; }",
            "--global 8 --arg x=[8]");
    EXPECT_EQ(result.at("coverage").at("complete"), true);
    for (const char *test : {"__OPENCL_VERSION__ > 120", "defined(POCL_DEVICE_ADDRESS_BITS)"}) {
        SCOPED_TRACE(test);
        const std::string source =
            format("kernel void k(global int *x)\n{{\n#if {}\n    x[0] = get_global_id(0);\n#else\n"
                   "    x[get_global_id(0)] = 1;\n#endif\n}}",
                   test);
        EXPECT_EQ(run(source, "--global 8 --arg x=[8]", "findings", 1).at("findings").at(0).at("line"), 4);
        EXPECT_EQ(answer("check k.cl --device pocl", "findings", 1).at("findings").at(0).at("line"), 4);
        answer("check k.cl --device sim");
    }
}

TEST_F(RunChecks, ACrashGetsItsLineAndItsCause)
{
    const json crash = run("kernel void k(global int *x)\n{\n    int own[4] = {1, 2, 3, 4};\n"
                           "    x[0] = own[x[1]];\n}",
                           "--global 1 --arg x=0,1000000000", "crashed", 4);
    EXPECT_THAT(crash.at("message"), AllOf(HasSubstr("the kernel crashed"), HasSubstr("the cause on line 4"),
                                           HasSubstr("index 1000000000"), Not(HasSubstr("usual causes"))));
    EXPECT_EQ(crash.at("findings").at(0).at("line"), 4);

    // PoCL writes past the buffer here, but a bounds check is not what is missing.
    EXPECT_THAT(
        answer("run '" SOURCE_ROOT "/kernels/broken/5-divergent-barrier/pair_sums.kpad' --device pocl", "crashed", 4)
            .at("message"),
        AllOf(HasSubstr("the cause on line 13: only 58"), Not(HasSubstr("bounds check"))));

    // The quick sample of a run that ends well is too small to have this group.
    const auto *rare = "kernel void k(global const int *x, global int *y, int at)\n"
                       "{ y[get_global_id(0)] = x[get_group_id(0) == 1234 ? at : 0]; }";
    const std::string flags = "--arg x=[1] --arg y=[262144] --global 262144 --local 64 --arg at=";
    run(rare, flags + "-1");
    EXPECT_THAT(failure(rare, flags + "100000", "crashed", 4), HasSubstr("the cause on line 2"));
}

TEST_F(RunChecks, ACrashThatCheckClearsIsPutDownToTheDriver)
{
    // The simulator numbers its buffers in the top 16 bits of an address, which are 0 on a CPU.
    const auto *source = "kernel void k(global int *x) { x[(ulong)x >> 48 ? 0 : 4] = 1; }";
    EXPECT_THAT(failure(source, "--global 1 --arg x=[4]", "crashed", 4),
                AllOf(HasSubstr("may have compiled the kernel wrongly"), Not(HasSubstr("bounds check"))));
}

TEST_F(RunChecks, NamesMemoryThatTheDeviceCannotHold)
{
    const auto *source = "kernel void k(global int *x)\n{\n    int table[16384];\n    table[x[0]] = 1;\n"
                         "    barrier(CLK_LOCAL_MEM_FENCE);\n    x[get_global_id(0) + 2] = table[x[1]];\n}";
    // Whether the device crashes depends on what lies below its stack.
    scratch.write("k.cl", source);
    const json result = json::parse(text("run k.cl --device pocl --arg x=[258] --global 256 --local 256 --json"));
    EXPECT_THAT(result.at("status"), testing::AnyOf("crashed", "findings"));
    EXPECT_EQ(result.at("findings").at(0).at("line"), 3);
    EXPECT_THAT(result.at("findings").at(0).at("message"),
                AllOf(HasSubstr("table takes 64 KiB"), HasSubstr("up to 256")));
    run(source, "--arg x=[258] --global 256 --local 16");

    scratch.write("k.cl", "kernel void k(constant int *table, global int *x) { *x = table[0]; }");
    EXPECT_THAT(answer("check k.cl --device pocl --arg table=[30000000]", "refused", 4).at("message"),
                HasSubstr("of constant memory"));
    EXPECT_THAT(text("check k.cl --device pocl --arg table=[20000]"), HasSubstr("guarantees only 64 KiB"));
}

TEST_F(RunChecks, AHangGetsItsLoop)
{
    EXPECT_THAT(failure("kernel void k(global volatile int *x)\n{\n    while (x[0] == 0) {}\n}",
                        "--global 1 --arg x=0 --timeout 1", "timeout", 4),
                HasSubstr("in the loop on line 3"));
}

TEST_F(RunChecks, TakesTheInputsOfTheLastStep)
{
    const auto *walk = "kernel void k(global const int *at, global int *next, global const int *x)\n"
                       "{ next[0] = at[0] - 1 + 0 * x[at[0]]; }";
    const std::string flags = "--global 1 --arg at=1 --arg next=[1] --arg x=[2] --feed at=next --steps ";
    const json coverage = run(walk, flags + "2").at("coverage");
    EXPECT_EQ(coverage.at("step"), 2);
    EXPECT_THAT(run(walk, flags + "3", "findings", 1).at("message"), HasSubstr("of step 3"));
}

TEST_F(RunChecks, ChecksAScriptAsFarAsItRan)
{
    const auto *racy = "kernels.inc(4, nil, x)\nkernels.sum(4, nil, x)\n";
    EXPECT_EQ(runScript(racy, "", "findings", 1).at("findings").at(0).at("step"), 2);
    EXPECT_EQ(runScript(racy, "--after 1", "ok", 0).at("coverage").at("complete"), true);

    const json many = runScript("for t = 1, 3000 do kernels.inc(4, nil, x) end", "", "ok", 0).at("coverage");
    EXPECT_EQ(many.at("launches"), 3000);
    EXPECT_LT(many.at("launches_checked"), 100);

    EXPECT_THAT(runScript("kernels.inc(4, nil, x)\nkernels.wild(1, nil, x)\n", "", "crashed", 4).at("message"),
                HasSubstr("the cause on line 3: in step 2 of the script"));
}

} // namespace
} // namespace kernelpad::test
