#include "tests/support/CommandLine.h"

namespace kernelpad::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

class CommandLineFindings : public CommandLine
{
protected:
    json check(const std::string &source, const std::string &flags, const std::string &status = "ok", int exitCode = 0)
    {
        scratch.write("k.cl", source);
        return answer("check k.cl --device pocl " + flags, status, exitCode);
    }

    /// The source must have just that one.
    json findingIn(const std::string &source, const std::string &flags)
    {
        const json findings = check(source, flags, "findings", 1).at("findings");
        EXPECT_EQ(findings.size(), 1U) << findings;
        return findings.at(0);
    }

    static std::string with(std::string source, const std::string &before, const std::string &after)
    {
        return source.replace(source.find(before), before.size(), after);
    }

    /// The call of barrier that the fix spells out.
    static std::string barrierIn(const json &finding)
    {
        const std::string fix = finding.at("fix");
        const std::size_t start = fix.find("barrier(");
        return fix.substr(start, fix.find(')', start) - start + 1) + ";";
    }
};

TEST_F(CommandLineFindings, ARaceWithTheNextRoundGetsItsBarrierAtTheLoopsEnd)
{
    const auto *source = "kernel void k(global const int *x, global int *y)\n{\n    local int part[4];\n"
                         "    int sum = 0, me = get_local_id(0);\n"
                         "    for (int at = 0; at < 8; at += 4) {\n"
                         "        part[me] = x[at + me];\n        barrier(CLK_LOCAL_MEM_FENCE);\n"
                         "        for (int j = 0; j < 4; ++j) sum += part[j];\n"
                         "    /* end */ }\n    y[me] = sum;\n}";
    const std::string flags = "--global 4 --local 4 --arg 'x=[8] i' --arg y=[4] ";
    const json race = findingIn(source, flags);
    EXPECT_THAT(race.at("message"), HasSubstr("writes on line 6 in the next round of the loop on line 5"));
    EXPECT_THAT(race.at("fix"), HasSubstr("at the end of the body of the loop on line 5"));
    run(with(source, "/* end */", barrierIn(race)), flags + "--expect 'y=[4] 28'");

    // With the barrier at the end alone, the race is within one round.
    const json within =
        findingIn(with(with(source, "barrier(CLK_LOCAL_MEM_FENCE);", ""), "/* end */", barrierIn(race)), flags);
    EXPECT_THAT(within.at("message"), Not(HasSubstr("next round")));
}

constexpr auto poll = "int first_says(local int *board, int mine)\n{\n"
                      "    if (get_local_id(0) == 0) board[0] = mine;\n    barrier(CLK_LOCAL_MEM_FENCE);\n"
                      "    return board[0];\n}\n"
                      "kernel void k(global int *x)\n{\n    local int board[1];\n    int left = x[get_local_id(0)];\n";

TEST_F(CommandLineFindings, ARaceThatPartsTheWorkItemsIsToldAlone)
{
    const std::string source =
        poll
        + std::string("    while (first_says(board, left)) { --left; /* end */ }\n    x[get_local_id(0)] = left;\n}");
    const std::string flags = "--global 4 --local 4 --arg x=2,5,5,5 ";
    const json race = findingIn(source, flags);
    EXPECT_EQ(race.at("kind"), "race");
    EXPECT_EQ(race.at("line"), 5);
    EXPECT_THAT(race.at("fix"), HasSubstr("loop on line 11"));
    run(with(source, "/* end */", barrierIn(race)), flags + "--expect x=0,3,3,3");
}

TEST_F(CommandLineFindings, ARaceWithTheNextCallGetsItsBarrierBetweenTheCalls)
{
    const std::string source = poll
                               + std::string("    int one = first_says(board, left); /* between */\n"
                                             "    x[get_local_id(0)] = one + first_says(board, 10 * left);\n}");
    const std::string flags = "--global 4 --local 4 --arg x=2,5,5,5 ";
    const json race = findingIn(source, flags);
    EXPECT_THAT(race.at("fix"), HasSubstr("between the two calls"));
    run(with(source, "/* between */", barrierIn(race)), flags + "--expect 'x=[4] 22'");
}

TEST_F(CommandLineFindings, ACopyWithoutAWaitIsToldOnItsLine)
{
    const auto *source = "kernel void k(global const int *x, global int *y)\n{\n    local int row[4];\n"
                         "    async_work_group_copy(row, x, 4, 0);\n    y[get_local_id(0)] = row[3];\n}";
    const std::string flags = "--global 4 --local 4 --arg x=1,2,3,4 --arg y=[4] ";
    const json finding = findingIn(source, flags);
    EXPECT_EQ(finding.at("line"), 4);
    const std::string fix = finding.at("fix");
    const std::string code = with(fix.substr(fix.find("event_t")), "…", "row, x, 4, 0");
    run(with(source, "async_work_group_copy(row, x, 4, 0)", code), flags + "--expect 'y=[4] 4'");
}

TEST_F(CommandLineFindings, ASpinLockIsToldInsteadOfTheRaceInsideIt)
{
    const std::string flags = "--global 8 --local 4 --arg gate=0 --arg sum=0 ";
    const auto kernelWith = [](std::string_view body) {
        return format("kernel void k(global int *gate, global int *sum)\n{{\n{}\n}}", body);
    };
    for (const char *take :
         {"while (atomic_cmpxchg(gate, 0, 1) != 0) {}", "int was; do { was = atomic_xchg(gate, 1); } while (was);"}) {
        const json finding = findingIn(kernelWith(format("{}\n*sum += 2;\natomic_xchg(gate, 0);", take)), flags);
        EXPECT_EQ(finding.at("line"), 3);
        EXPECT_THAT(finding.at("message"), AllOf(HasSubstr("lock gate[0]"), HasSubstr("lock-step")));
        EXPECT_THAT(finding.at("fix"), HasSubstr("atomic_add"));
    }
    check(kernelWith("while (atomic_xchg(gate, 1)) {}\n*gate = 0;"), "", "findings", 1);
    run(kernelWith("atomic_add(sum, 2);"), flags + "--expect sum=16");
}

TEST_F(CommandLineFindings, ASampleHasTheGroupBeforeTheLast)
{
    check("kernel void k(global int *x) { x[get_group_id(0) == 998 ? -1 : get_global_id(0)] = 1; }",
          "--arg x=[1000] --global 1000 --local 1 --groups 3", "findings", 1);
}

TEST_F(CommandLineFindings, AVectorThatWrapsRoundAsUnsignedGetsNoWarning)
{
    const json result = check("kernel void k(global int4 *n) { n[0] = as_int4(as_uint4(n[0]) * 4u); }",
                              "--global 1 --arg 'n=[1] 1000000000'");
    EXPECT_THAT(result.at("warnings"), IsEmpty());
}

TEST_F(CommandLineFindings, ArithmeticWarnsAndLeavesTheStatusAlone)
{
    const std::vector<std::array<std::string, 3>> lines{
        {"n[1] = n[0] * 3;", "1000000000 * 3, which overflows the type int", "long"},
        {"n[1] = (vload2(0, n) * (int2)(4, 0)).x;", "1000000000 * 4, which overflows the type int", "long"},
        {"n[2] = mul24(n[0], 2);", "mul24(1000000000, 2)", "*"},
        {"n[3] = mad24((uint)n[0], 2u, 1u);", "24 bits", "*"},
        {"n[4] = (uchar)(x[0] * -100);", "converts 400 to uchar", "convert_uchar_sat,"},
        {"n[5] = convert_char2_rte((float2)(1, 131.5f + x[0])).y;", "converts 127.5 to char", "convert_char2_sat_rte"},
        {"n[6] = convert_short(n[0]);", "converts 1000000000 to short", "convert_short_sat"},
        {"x[1] = sqrt(x[0]);", "sqrt(-4), which makes a NaN", "fmax"},
        {"x[2] = (x[0] + 4) / (x[0] + 4);", "0 / 0", "divisor"}};
    std::string source = "kernel void k(global int *n, global float *x) {\n";
    for (const auto &line : lines)
        source += line[0] + "\n";
    // None of these is one, and a NaN that is only handed on is not made.
    source +=
        "n[7] = (uint)n[0] * 7u + mul24(-8388608, 1) + mul24(16777215u, 1u) + convert_uchar_sat(x[0]) + (char)n[0]"
        " + convert_uint(-n[0]) + (uint)(x[0] / 8) + (abs((int2)n[0]) * 4u).x;\nx[3] = x[1] * 2 + nan(0u);\n}";
    const std::string flags = "--global 1 --arg 'n=[8] 1000000000' --arg 'x=[4] -4'";
    for (const json &result : {check(source, flags), run(source, flags)}) {
        EXPECT_THAT(result.at("findings"), IsEmpty());
        const json &warnings = result.at("warnings");
        ASSERT_EQ(warnings.size(), lines.size()) << warnings;
        for (std::size_t index = 0; index < lines.size(); ++index) {
            EXPECT_EQ(warnings[index].at("kind"), "arithmetic");
            EXPECT_EQ(warnings[index].at("line"), index + 2);
            EXPECT_THAT(warnings[index].at("message"), HasSubstr(lines[index][1]));
            EXPECT_THAT(warnings[index].at("fix"), HasSubstr(lines[index][2]));
        }
    }
    EXPECT_THAT(
        text("run k.cl --device pocl " + flags),
        AllOf(HasSubstr("k.cl:2: arithmetic warning: "), HasSubstr("no faults in the one group, with 9 warnings")));
}

TEST_F(CommandLineFindings, AScriptsWarningNamesItsStep)
{
    scratch.write("k.cl", "kernel void square(global int *x) { x[0] *= x[0]; }");
    scratch.write("host.lua", "for t = 1, 3 do kernels.square(1, nil, buffers.x) end");
    scratch.write("p.kpad", "source = 'k.cl'\nhost = 'host.lua'\n[buffers]\nx = 'int[1] 100'\n");
    EXPECT_EQ(answer("check p.kpad --device pocl").at("warnings").at(0).at("step"), 3);
}

TEST_F(CommandLineFindings, EveryStepOfAKernelThatFeedsItselfIsChecked)
{
    // Only the third step reads outside x.
    const auto *source = "kernel void k(global const int *now, global int *next, global const int *x)\n"
                         "{ next[0] = min(now[0] + 1, 6) + 0 * x[now[0] == 3 ? -1 : 0]; }";
    const std::string flags = "--global 1 --arg next=[1] --arg x=[2] --feed now=next --arg now=";
    const json found = check(source, flags + "1 --item 0", "findings", 1);
    EXPECT_EQ(found.at("findings").at(0).at("step"), 3);
    EXPECT_THAT(found.at("work_item").dump(), HasSubstr("x[-1]"));
    EXPECT_THAT(check(source, flags + "1 --steps 2").at("message"), HasSubstr("of 2 steps"));
    EXPECT_EQ(run(source, flags + "1 --steps 5", "findings", 1).at("findings").at(0).at("step"), 3);
    // The inputs are 4, 5 and then always 6.
    const json settled = check(source, flags + "4 --steps 1000").at("coverage");
    EXPECT_EQ(settled.at("steps_checked"), 3);
    EXPECT_EQ(settled.at("complete"), true);
    check(source, "--global 1 --arg now=1 --arg next=[1] --arg x=[2] --steps 2", "bad-input", 2);

    const json grows =
        check("kernel void k(global int *x) { x[0] *= 1000; }", "--global 1 --arg x=1 --feed x=x --steps 4");
    EXPECT_EQ(grows.at("warnings").at(0).at("step"), 4);
}

} // namespace
} // namespace kernelpad::test
