#include "tests/support/CommandLine.h"

// Expectations that other runs provide, and runs that feed each other.

namespace kernelpad::test {
namespace {

using testing::HasSubstr;

constexpr auto versions = R"(
    kernel void fast(global const int *in, global int *out, local int *room, int n) {
        for (int i = 2 * get_global_id(0); i < 2 * get_global_id(0) + 2; ++i) out[i] = in[i] * 3 + (i == BAD) + 5 * (i == BAD + 2);
    }
    kernel void plain(int n, global int *out, global const int *in) { out[get_global_id(0)] = in[get_global_id(0)] * 3; }
    kernel void renamed(global int *out, global const int *source) {}
    kernel void crashes(global int *out) { out[-100000] = 1; })";

TEST_F(CommandLine, ComparesWithAReferenceKernel)
{
    const std::string flags = "--kernel fast --global 4 --arg n=8 --arg 'in=[n] i' --arg 'out=[n] noinit' ";
    EXPECT_THAT(run(versions, flags + "-D BAD=99 --expect 'out=kernel:plain [n]'").at("message"),
                HasSubstr("the output matches"));
    const json wrong = run(versions, flags + "-D BAD=3 --expect 'out=kernel:plain [n] [2]'", "mismatch", 1);
    EXPECT_EQ(wrong.at("mismatches").at("out"), 2);
    EXPECT_EQ(wrong.at("wrong").at("out").at("first"),
              json::parse(R"({"index": 3, "lane": "", "value": 10, "expected": 9})"));
    EXPECT_EQ(wrong.at("wrong").at("out").at("worst").at("index"), 5);

    const auto refusal = [&](const std::string &reference, const std::string &status = "bad-input", int code = 2) {
        return failure(versions, format("{}-D BAD=99 --expect 'out={}'", flags, reference), status, code);
    };
    EXPECT_THAT(refusal("kernel:plain"), HasSubstr("the reference kernel plain: it did not write 4 values of 'out'"));
    EXPECT_THAT(refusal("kernel:fast"), HasSubstr("would only be compared with itself"));
    EXPECT_THAT(refusal("kernel:plan"), HasSubstr("did you mean 'plain'?"));
    EXPECT_THAT(refusal("kernel:renamed"), HasSubstr("renamed has no value for its argument 'source'"));
    EXPECT_THAT(refusal("kernel:plain [n] [3]", "refused", 4), HasSubstr("global 8 is not a multiple of local 3"));
    EXPECT_THAT(refusal("kernel:crashes", "crashed", 4),
                HasSubstr("the reference kernel crashes: the kernel wrote outside a buffer"));
}

TEST_F(CommandLine, ComparesWithAnotherDevice)
{
    // Only PoCL has this extension.
    const auto *source = "kernel void k(global float *x) { x[get_global_id(0)] *= 2;\n#if DIFFER && defined "
                         "cl_khr_command_buffer\nx[2] = 0;\n#endif\n}";
    run(source, "-D DIFFER=0 --arg x=1,2,3 --expect x=device:sim");
    EXPECT_THAT(failure(source, "-D DIFFER=1 --global 3 --local 3 --arg x=1,2,3 --expect x=device:sim", "mismatch", 1),
                HasSubstr("x[2] is 0, expected 6"));
    EXPECT_THAT(failure(source, "--expect x=device:pocl", "bad-input", 2), HasSubstr("the kernel already runs on"));
    EXPECT_THAT(failure(source, "--expect x=device:abacus", "no-device", 5), HasSubstr("no device matches 'abacus'"));
    EXPECT_THAT(failure("#ifdef cl_khr_command_buffer\ntypedef float T;\n#else\ntypedef int T;\n#endif\nkernel void "
                        "k(global T *x) {}",
                        "--expect x=device:sim", "refused", 4),
                HasSubstr("the kernel's arguments have different types on that device"));
}

TEST_F(CommandLine, StatesWhatAnExpectedFileLost)
{
    scratch.write("x.csv", "16777217");
    EXPECT_THAT(
        run("kernel void k(global float *x) {}", "--arg x=16777216 --expect x=@x.csv --ulp 0").at("diagnostics").dump(),
        HasSubstr("in its expectation, values lost precision as float"));
}

TEST_F(CommandLine, WarnsOfAMatchThatProvesLittle)
{
    const auto warningFor = [&](const std::string &flags) {
        return run("kernel void k(global float *x) {}", flags).at("diagnostics").dump();
    };
    EXPECT_THAT(warningFor("--arg x=0,0 --expect x=1e-7,0 --atol 1e-6"), HasSubstr("zeros would match too"));
    EXPECT_EQ(warningFor("--arg x=0,1 --expect x=1e-7,1 --atol 1e-6"), "[]");
    EXPECT_EQ(warningFor("--arg x=0,0 --expect x=0,0"), "[]");
    EXPECT_THAT(warningFor("--arg 'x=[2, 3] i' --expect 'x=[3, 2] i'"), HasSubstr("the shape is 3 × 2, not 2 × 3"));
}

TEST_F(CommandLine, ANanPassesOnlyWhereOneIsExpected)
{
    const auto *source = "kernel void k(global float *x) { x[0] = sqrt(x[0]); }";
    EXPECT_THAT(failure(source, "--arg x=-1 --expect x=0 --atol 1e300 --ulp 1e18", "mismatch", 1),
                HasSubstr("x[0] is nan, expected 0"));
    EXPECT_THAT(run(source, "--arg x=-1 --expect x=device:sim").at("diagnostics").dump(),
                HasSubstr("the output has 1 NaN, and so does the expectation"));
}

TEST_F(CommandLine, OutputsFeedTheNextStep)
{
    const auto *source = "kernel void k(global const int *in, global int *out, global int *total) "
                         "{ out[0] = in[1]; out[1] = in[0] + in[1] + (in[1] == BAD); total[0] += 1; }";
    const std::string flags =
        "--global 1 --arg in=0,1 --arg 'out=[2] noinit' --arg total=100 --feed in=out --feed total=total --steps 10 "
        "--expect 'out=in[1], in[0] + in[1]' --expect total=110 --print out --print total ";
    const json result = run(source, flags + "-D BAD=-1");
    EXPECT_EQ(result.at("buffers").at("out").at("values"), json({55, 89}));
    EXPECT_EQ(result.at("buffers").at("total").at("values"), json({110}));
    EXPECT_EQ(result.at("steps"), 10);
    EXPECT_THAT(failure(source, flags + "-D BAD=8", "mismatch", 1),
                HasSubstr("in step 6, 'out' is not as expected in 1 of 2 values: out[1] is 14, expected 13"));

    EXPECT_THAT(failure(source, flags + "-D BAD=-1 --expect total=101", "mismatch", 1),
                HasSubstr("in step 10, 'total'"));
    run(source, flags + "-D BAD=-1 --param 'last=total[0]' --global 'last * 0 + 1' --expect 'total=last + 1'");
    run("#define K(name) kernel void name(global int *p, global int *q, global int *o) { *p += 1; *o = *p + *q; "
        "}\nK(a) K(b)",
        "--kernel a --global 1 --feed p=o --feed q=o --steps 3 --expect o=kernel:b");

    EXPECT_THAT(failure(source, "-D BAD=0 --steps 2", "bad-input", 2), HasSubstr("no output feeds an input"));
    EXPECT_THAT(failure(source, "-D BAD=0 --arg in=[2] --arg out=[3] --feed in=out", "bad-input", 2),
                HasSubstr("'out' cannot feed 'in': the output is int[3], but the input is int[2]"));
    EXPECT_THAT(failure(source, "-D BAD=0 --feed out=in", "bad-input", 2),
                HasSubstr("must be a buffer that the kernel may write"));
}

TEST_F(CommandLine, TheGallerysSimulationsHoldOverManySteps)
{
    for (const auto *project : {"10-life/life.kpad", "11-nbody/nbody.kpad"})
        EXPECT_THAT(
            answer(format("run '" SOURCE_ROOT "/kernels/gallery/{}' --device pocl --steps 20", project)).at("message"),
            HasSubstr("the output matches"));
    // The middle of the picture is inside the set, and its corner leaves at once.
    const json steps = answer("run '" SOURCE_ROOT "/kernels/gallery/08-mandelbrot/mandelbrot.kpad' --device pocl --arg "
                              "centre=0 --arg steps=[4,4] --print steps")
                           .at("buffers")
                           .at("steps")
                           .at("values");
    EXPECT_EQ(steps, json({1, 1, 2, 1, 1, 3, 100, 2, 100, 100, 100, 3, 1, 3, 100, 2}));
}

} // namespace
} // namespace kernelpad::test
