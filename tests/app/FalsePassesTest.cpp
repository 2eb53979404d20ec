#include "core/engine/PlanExecutor.h"
#include "tests/support/CommandLine.h"

// Nothing wrong or unverified passes, and no figure is false.

namespace kernelpad::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class CommandLineVerdicts : public CommandLine
{
protected:
    json tune(const std::string &source, const std::string &flags, const std::string &status = "ok", int exitCode = 0)
    {
        scratch.write("k.cl", source);
        return answer("tune --device pocl --seconds 0.05 --fresh " + flags, status, exitCode);
    }

    static std::vector<std::string> statuses(const json &result)
    {
        std::vector<std::string> cells;
        for (const json &row : result.at("configurations"))
            cells.push_back(row.at("status"));
        return cells;
    }

    json runScript(const std::string &script, const std::string &status = "ok", int exitCode = 0)
    {
        scratch.write("k.cl", "kernel void k(global int *x) { x[get_global_id(0)] += 1; }");
        scratch.write("s.lua", script);
        scratch.write("p.kpad", "source = 'k.cl'\nhost = 's.lua'\nbuffers.x = 'int[4]'\n");
        return answer("run p.kpad --device pocl --no-check", status, exitCode);
    }
};

TEST_F(CommandLineVerdicts, TellTheLargestErrorsRoundingAndNans)
{
    const auto *source = "kernel void k(global float *x) { x[get_global_id(0)] = sqrt(x[get_global_id(0)]); }";
    const std::string flags = "--no-check --global 2 --arg x=4,16 --expect x=";
    EXPECT_THAT(run(source, flags + "2,4").at("message"), HasSubstr("the output matches exactly"));
    const json close = run(source, flags + "2,4+0x1p-18");
    EXPECT_THAT(close.at("message"), HasSubstr("matches (largest error 3.81e-06, relative 9.54e-07)"));
    EXPECT_EQ(close.at("errors").at("x").at("absolute"), 0x1p-18);
    const json rounded = run(source, flags + "2,4.0002", "mismatch", 1);
    EXPECT_THAT(rounded.at("message"), HasSubstr("looks like rounding"));
    EXPECT_EQ(rounded.at("errors").at("x").at("looks_like_rounding"), true);
    EXPECT_THAT(failure(source, flags + "2,5", "mismatch", 1), testing::EndsWith("(largest error 1, relative 0.2)"));

    const json nans = run(source, "--no-check --global 2 --arg x=4,-1");
    EXPECT_EQ(nans.at("nans").at("x"), 1);
    EXPECT_THAT(nans.at("diagnostics").dump(), HasSubstr("'x' holds 1 NaN; the first is x[1]"));
}

TEST_F(CommandLineVerdicts, TakeTheScaleOfASumFromItsFormula)
{
    const auto *source = "kernel void k(global float *mean, float unit, int n) { float s = 0;"
                         "for (int k = 0; k < n; ++k) s += unit * sinpi(k / 500.0f); *mean = s / 1000; }";
    for (const auto *unit : {"1e-15", "1e12"}) {
        const std::string flags =
            format("--no-check --global 1 --arg mean=[1] --arg unit={} --expect 'mean=[1] sum(k, 0, "
                   "1000, unit * sin(M_PI * k / 500)) / 1000' --arg n=",
                   unit);
        EXPECT_GT(run(source, flags + "1000").at("errors").at("mean").at("relative"), 1);
        run(source, flags + "999", "mismatch", 1);
    }
}

TEST_F(CommandLineVerdicts, SkipNoExpectationOfAnotherKernel)
{
    const auto *source = "kernel void old(global int *a) { a[0] = 1; }\nkernel void young(global int *b) { b[0] = 2; }";
    scratch.write("k.cl", source);
    scratch.write("k.kpad", "source = 'k.cl'\nkernel = 'young'\nexpect.a = '1'\n");
    EXPECT_THAT(answer("run k.kpad --device pocl", "bad-input", 2).at("message"),
                HasSubstr("'a' is not an argument of 'young'"));
    const json bench =
        answer("bench k.cl --device pocl --seconds 0.05 --kernel old --global 1 --arg a=[1] --expect a=1 "
               "--against kernel:young");
    EXPECT_EQ(bench.at("comparisons").at(0).at("status"), "ok");
}

TEST_F(CommandLineVerdicts, TuneEveryOutputAtItsOwnScale)
{
    const auto *source = "kernel void k(global const float *x, global float *copy, global float *tiny, int terms) {"
                         "int i = get_global_id(0); copy[i] = x[i]; float s = 0;"
                         "for (int k = 0; k < terms; ++k) s += 1e-12f * x[k]; tiny[i] = s; }";
    for (const std::string expectation : {"", "--expect 'copy=[64] x[i]'"}) {
        const json result = tune(source, "k.cl --global 64 --arg 'x=[64] rand(1, 2)' --arg copy=[64] --arg tiny=[64] "
                                         "--arg terms=64 --sweep terms=0,63,64 "
                                             + expectation);
        EXPECT_THAT(statuses(result), ElementsAre("mismatch", "mismatch", "ok"));
    }
}

TEST_F(CommandLineVerdicts, TuneGivesEveryConfigurationTheSameInferredProblem)
{
    // Left to itself, the cheaper one would get a larger size.
    const auto *source = "kernel void k(global const float *x, global float *a, global float *b) {\n"
                         "    int i = get_global_id(0);\n"
                         "    a[i] = x[i];\n"
                         "    for (int k = 0; k < ROUNDS; ++k) b[i] += sin(x[i] + k);\n}";
    for (const std::string flags : {"", " --expect 'a=[1024] x[i]'"})
        EXPECT_THAT(statuses(tune(source, "k.cl -D ROUNDS=300 --sweep ROUNDS=300,1" + flags)),
                    ElementsAre("ok", "mismatch"))
            << flags;
}

TEST_F(CommandLineVerdicts, TunePassesAMoreExactSum)
{
    const auto *source =
        "kernel void k(global const float *x, global float *total, int exact) { float s = 0; double d = 0;"
        "for (int k = 0; k < 512; ++k) { s += x[k]; d += x[k]; } *total = exact ? d : s; }";
    const json result = tune(source, "k.cl --global 1 --arg total=[1] --arg exact=0 --sweep exact=0,1 "
                                     "--arg 'x=[512] (i < 256 ? 1e5 : -1e5) * sqrt(1 + i % 256)'");
    EXPECT_THAT(statuses(result), ElementsAre("ok", "ok"));
}

TEST_F(CommandLineVerdicts, TuneTrustsNoConfigurationOnItsOwnWord)
{
    const auto *source = "kernel void k(global int *y, int each, int value) {"
                         "for (int k = 0; k < each; ++k) y[get_global_id(0) * each + k] = value; }";
    const std::string project = "source = 'k.cl'\nglobal = '16 / each'\n[args]\ny = '[16]'\neach = 0\nvalue = 1\n";
    scratch.write("k.kpad", project);
    EXPECT_THAT(statuses(tune(source, "k.kpad --sweep each=3,1,2,4")), ElementsAre("mismatch", "ok", "ok", "ok"));

    const auto refusal = [&](const std::string &sweep, const std::string &status, int exitCode) {
        const json result = tune(source, "k.kpad --apply " + sweep, status, exitCode);
        EXPECT_TRUE(result.at("best").empty());
        EXPECT_THAT(statuses(result), Not(testing::Contains("ok")));
        EXPECT_EQ(scratch.read("k.kpad"), project);
        return result.at("message").get<std::string>();
    };
    EXPECT_THAT(refusal("--sweep each=3", "bad-input", 2), HasSubstr("no other configuration confirms"));
    EXPECT_THAT(refusal("--sweep each=3,5,1", "mismatch", 1), HasSubstr("disagree"));
    EXPECT_THAT(refusal("--sweep each=1 --sweep value=2,2+0,2+0+0,1", "mismatch", 1), HasSubstr("disagree"));
    EXPECT_THAT(refusal("--sweep each=1 --sweep value=2,2+0,3-1,4-2,5-3,6-4,7-5,1", "mismatch", 1),
                HasSubstr("disagree"));
}

TEST_F(CommandLineVerdicts, ShowNoRateForBytesThatNobodyCounted)
{
    scratch.write("k.cl", "kernel void k(global int *y) { y[get_global_id(0)] = 1; }");
    const std::string line = "bench k.cl --device pocl --seconds 0.05 --global 16 --arg 'y=[1 << 20]'";
    EXPECT_THAT(text(line), Not(HasSubstr("B/s")));
    EXPECT_THAT(text(line + " --bytes 64"), HasSubstr("B/s"));
}

TEST_F(CommandLineVerdicts, EndAFailedAssertionAsAMismatch)
{
    EXPECT_THAT(runScript("\nassert(buffers.x[0] == 1)", "mismatch", 1).at("message"),
                HasSubstr("s.lua:2: assertion failed"));
    runScript("coroutine.wrap(function() assert(false, 'inside') end)()", "mismatch", 1);
    runScript("local a, b = assert(1, 2) assert(a + b == 3) assert(not pcall(assert, false))");
    runScript("pcall(assert, false, 'caught') error('another')", "bad-input", 2);
}

TEST_F(CommandLineVerdicts, TimeAScriptAgainOnlyIfItWaitedForTheCompiler)
{
    const Command upload{.kind = Command::Kind::Upload, .end = 5'000'000};
    const Command prompt{.queued = 1000, .start = 5'010'000, .end = 6'000'000};
    const Command late{.queued = 1000, .start = 90'000'000, .end = 91'000'000};
    EXPECT_EQ(timeSpentCompiling({upload, prompt}), 0U);
    EXPECT_EQ(timeSpentCompiling({upload, late}), 85'000'000U);

    const ScopedVariable cache("POCL_CACHE_DIR", scratch.path("pocl").c_str());
    EXPECT_EQ(runScript("kernels.k(4, nil, buffers.x) print(buffers.x[0])").at("printf"), "1\n");
}

} // namespace
} // namespace kernelpad::test
