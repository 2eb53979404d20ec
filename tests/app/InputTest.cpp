#include "core/engine/CodeAnalyzer.h"
#include "tests/support/CommandLine.h"

#include <QEventLoop>

#include <ranges>

namespace kernelpad::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

constexpr auto copying = "kernel void k(global const int *x, global int *out, int n, long wide)\n"
                         "{ int i = get_global_id(0); out[i] = VALUE; }\n";

TEST_F(CommandLine, CountsTheBitsOfAnIntAsAKernelDoes)
{
    for (const char *value : {"popcount(x[i])", "popcount(n)", "(int)popcount(wide)", "popcount((char)x[i])",
                              "clz(x[i])", "popcount(~(uint)x[i])", "rotate(x[i], 7)", "x[i] ^ 0xffffffff",
                              "x[i] == 0xffffffff", "0x80000000", "popcount(i - 2)", "(int)popcount(-1L)"}) {
        run(copying, format("-D 'VALUE={0}' --arg x=-1,-8,0,5 --arg 'out=[4]' --arg n=-2 --arg wide=-2 --global 4 "
                            "--expect 'out=[4] {0}'",
                            value));
    }
    run(copying, "-D VALUE=n -D ALL=0xffffffff --arg x=0 --arg 'out=[1]' --arg n=ALL --arg wide=0 --global 1 --expect "
                 "out=0xffffffff");
    run("kernel void k(global uint *a, global ulong *b) { *a = ~0xffu; *b = ~0xff; }",
        "--arg 'a=[1]' --arg 'b=[1]' --expect 'a=[1] ~0xffu' --expect 'b=[1] ~0xff'");
    for (const char *tooLarge : {"4294967295", "0x100000000"})
        EXPECT_THAT(failure(copying, format("-D VALUE=n --arg n={}", tooLarge), "bad-input", 2),
                    HasSubstr("does not fit in int"));
}

TEST_F(CommandLine, GivesLinesAndFilesAsACompilerDoes)
{
    scratch.write("sub/h.h",
                  "#define HERE() __LINE__\n#define JOIN2(a, b) a##b\n#define JOIN(a, b) JOIN2(a, b)\n"
                  "#define PLACE HERE()\nconstant char name[] = __FILE__;\nint six(void) {\nreturn __LINE__ - 1; }\n");
    run("#include \"sub/h.h\"\nconstant char own[] = __FILE__;\nkernel void k(global int *out) {\n"
        "out[0] = __LINE__; out[1] = six();\nout[2] = PLACE;\nint JOIN(v, __LINE__) = 9; out[3] = v6;\nout[4] = "
        "HERE(\n);\n"
        "out[5] = sizeof name * 100 + sizeof own;\n#line 70\nout[6] = __LINE__; }\n",
        "--arg 'out=[7]' --global 1 --expect out=4,6,5,9,8,805,70");
    const json errors =
        run("#include \"sub/h.h\"\nkernel void k(global int *out) {\n*out = PLACE + __LINE__ + nope; }\n", "",
            "build-failed", 3)
            .at("diagnostics");
    EXPECT_EQ(errors.at(0).at("line"), 3);
    EXPECT_EQ(errors.at(0).at("column"), 27);
}

TEST_F(CommandLine, JoinsLinesAsACompilerDoes)
{
    run("kernel void k(global int *out) {\nout[0] = 1; // on \\ \nout[0] = 2;\n/\\\n/ don't\nout[1] = 3; /* a *\\\n/ "
        "out[1] += 1; /* b */\n"
        "// on ?\?/\nout[1] = 0;\nout[2] = sizeof \"a\\ \n//b\"; }\n",
        "--arg 'out=[3]' --global 1 --expect out=1,4,5");
    run("#define A 1 \\ // ends here\n+ 1\nkernel void k(global int *out) { *out = A; }\n", "", "build-failed", 3);
}

TEST_F(CommandLine, FollowsIncludesThatOnlyAPreprocessorCan)
{
    scratch.write("one.h", "#define VALUE 1\n#define NEXT \"last.h\"\n");
    scratch.write("two.h", "#define VALUE 2\n#define NEXT <last.h>\n");
    scratch.write(
        "last.h",
        "#if !defined LEVEL\n#define LEVEL 1\n#include \"last.h\"\n#elif LEVEL == 1\n#undef LEVEL\n#define LEVEL 2\n"
        "#include \"last.h\"\n#elif LEVEL == 2\n#undef LEVEL\n#define LEVEL 3\n#include \"last.h\"\n#endif\n");
    const std::string source =
        "#define TEXT2(x) #x\n#define TEXT(x) TEXT2(x)\n#ifdef NAME\n#define HEADER TEXT(NAME.h)\n"
        "#elif defined POCL_DEVICE_ADDRESS_BITS\n#define HEADER \"one.h\"\n#else\n#define HEADER \"two.h\"\n#endif\n"
        "#if __has_include(HEADER)\n#include HEADER\n#endif\n#include NEXT\n"
        "kernel void k(global int *out) { *out = 10 * VALUE + LEVEL; }\n";
    run(source, "--arg 'out=[1]' --expect out=13");
    run(source, "-D NAME=two --arg 'out=[1]' --expect out=23");
    device = "sim";
    run(source, "--arg 'out=[1]' --expect out=23");
}

TEST_F(CommandLine, ChecksTheDevicesBranchOfAComputedHeader)
{
    scratch.write("at.h", "#ifdef POCL_DEVICE_ADDRESS_BITS\n#define AT 9\n#else\n#define AT 0\n#endif\n");
    scratch.write("k.cl", "#define TEXT(x) #x\n#include TEXT(at.h)\nkernel void k(global int *out) { out[AT] = 1; }\n");
    EXPECT_THAT(text("check k.cl --device pocl --arg 'out=[4]' --global 1"), HasSubstr("out[9]"));
    EXPECT_EQ(process.exitCode(), 1);
    answer("check k.cl --device sim --arg 'out=[4]' --global 1");
}

TEST_F(CommandLine, FollowsGuardsAndPlainMacrosWithoutTheAnalyzer)
{
    for (const char *name : {"kernelpad", "kernelpad-worker"})
        std::filesystem::copy_file(executablePath().replace_filename(name), scratch.path(name));
    program = scratch.path("kernelpad");
    scratch.write("types.h", "#ifndef TYPES\n#define TYPES\ntypedef int Count;\n#endif\n");
    scratch.write("k.h", "#ifndef K\n#define K\n#include <stdio.h>\n#include \"types.h\"\n#endif\n");
    run("#ifndef K\n#define K\n#define NAME \"types.h\"\n#include \"k.h\"\n#include NAME\n"
        "kernel void k(global int *out) { *out = (Count)7; }\n#endif\n",
        "--arg 'out=[1]' --global 1 --expect out=7");
    EXPECT_THAT(failure("#define TEXT(x) #x\n#include TEXT(types.h)\n", "", "build-failed", 3),
                HasSubstr("needs kernelpad-analyzer"));
}

TEST_F(CommandLine, EndsAHugeSumAtTheTimeLimit)
{
    scratch.write("k.cl", kernels::add);
    const std::string flags = "k.cl --device pocl --arg 'a=[8]' --arg 'b=[8]' --arg 'c=[8]' --arg n=8 --global 8";
    answer("run " + flags); // Fills the driver's cache.
    EXPECT_THAT(answer("bench " + flags + " --build-timeout 2 --bytes 'sum(k, 0, 1e18, 1)'", "timeout", 4)
                    .at("message")
                    .get<std::string>(),
                HasSubstr("huge sum()"));
    EXPECT_THAT(
        answer("tune " + flags + " --sweep local=2,4 --budget 1s --constraint 'sum(k, 0, 1e18, 1)'", "timeout", 4)
            .at("message")
            .get<std::string>(),
        HasSubstr("huge sum()"));
}

std::vector<CodeHint> hintsAbout(const std::string &source)
{
    CodeAnalyzer analyzer;
    CodeAnalyzer::Subject subject;
    subject.project.source.text = source;
    subject.project.sourcePath = "k.cl";
    std::vector<CodeHint> hints;
    QEventLoop loop;
    analyzer.ask(subject, {}, [&](const Outcome &, const CodeAnswer &answer) {
        hints = answer.hints;
        loop.quit();
    });
    loop.exec();
    return hints;
}

/// The source with the first fix that the analyzer offers.
std::string mended(const std::string &source)
{
    const std::vector<CodeHint> hints = hintsAbout(source);
    std::string text = source;
    for (const CodeEdit &edit : hints.at(0).edits | std::views::reverse)
        text.replace(edit.place.column - 1, edit.length, edit.text);
    return text;
}

TEST(Hints, HaveAKind)
{
    EXPECT_EQ(hintsAbout(R"(kernel void k() { printf("%f", (float2)(1, 2)); })").at(0).kind,
              CodeHint::Kind::PrintfFormat);
    const CodeHint hint = hintsAbout("int twice(int x); kernel void k(global int *p) { *p = twice(*p); }").at(0);
    EXPECT_EQ(hint.kind, CodeHint::Kind::UndefinedFunction);
    EXPECT_EQ(hint.name, "twice");
}

TEST_F(CommandLine, ExplainsACallThatFitsNoOverloadWithAFixThatWorks)
{
    const std::vector<std::array<const char *, 3>> cases{
        {"y[i] = max(0.0, x[i])", "0.0 is a double, and max takes arguments of one type; write 0.0f", "0,4"},
        {"y[i] = abs(x[i])", "abs takes only integers; for a float, write fabs", "2,4"},
        {"y[i] = clamp(x[i], -1.0, 3)", "argument 2 is a double and 3 is an int", "-1,3"},
        {"y[i] = sqrt(i * 9)", "argument 1 is an int, and sqrt takes floating-point numbers", "0,3"},
        {"y[i] = min(i - 1, get_global_size(0))", "argument 1 is an int and argument 2 is a ulong", "-1,0"},
        {"y[i] = fmax((float2)(x[i]), (int2)(1)).y", "argument 2 is an int2", "1,4"},
        {"atomic_add(y, x[i])", "OpenCL C 1.2 has no atomic_add for float", "2,0"},
        {"atomic_max(&y[1], x[i])", "OpenCL C 1.2 has no atomic_max for float", "0,4"}};
    for (const auto &[statement, cause, expected] : cases) {
        const std::string source = format(
            "kernel void k(global const float *x, global float *y) {{ int i = get_global_id(0); {}; }}", statement);
        const std::string flags = format("--arg x=-2,4 --arg 'y=[2]' --global 2 --expect y={}", expected);
        const json diagnostics = run(source, flags, "build-failed", 3).at("diagnostics");
        EXPECT_THAT(diagnostics.at(0).at("message").get<std::string>(), StartsWith(cause));
        const std::string fixed = mended(source);
        EXPECT_EQ(diagnostics.at(1).at("message"), "write this line as: " + fixed.substr(fixed.find("kernel void")));
        run(fixed, flags);
    }
}

TEST_F(CommandLine, SaysHowToPrintAVector)
{
    const std::string source =
        R"(kernel void k() { printf("%d%% %.1v2f, %v2u\n", 5, (float2)(1, 2), (uint2)(3, 4)); })";
    scratch.write("k.cl", source);
    EXPECT_THAT(text("build k.cl --device pocl"),
                testing::AllOf(HasSubstr("a float2 with %.1v2f; write %.1v2hlf"), HasSubstr("write %v2hlu")));
    scratch.write("k.cl", mended(mended(source)));
    EXPECT_THAT(text("run k.cl --device pocl --global 1"),
                testing::AllOf(HasSubstr("5% 1.0,2.0, 3,4"), testing::Not(HasSubstr("warning"))));
}

TEST_F(CommandLine, NamesWhatTheDeviceOrTheSourceLacks)
{
    for (const char *name : {"pocl", "sim"}) {
        device = name;
        const auto causeOf = [&](const char *statement) {
            const json first = run(format("int twice(int x);\nkernel void k(global int *out) {{ {}; }}", statement), "",
                                   "build-failed", 3)
                                   .at("diagnostics")
                                   .at(0);
            EXPECT_EQ(first.at("line"), 2) << statement;
            return first.at("message").get<std::string>();
        };
        if (device == "pocl") {
            EXPECT_THAT(causeOf("*out = sub_group_reduce_add(*out)"),
                        testing::AllOf(StartsWith("this device has no cl_khr_subgroups"), HasSubstr("--device sim")));
        }
        EXPECT_THAT(causeOf("*out = work_group_reduce_max(*out)"),
                    StartsWith("work_group_reduce_max needs OpenCL C 2.0"));
        EXPECT_THAT(causeOf("*out = twice(*out)"), StartsWith("twice is declared but never defined"));
    }
    const std::string pair = "kernel void plain(global int *out) { *out = 1; }\n"
                             "kernel void shared(global int *out) { *out = intel_sub_group_shuffle(*out, 0U); }";
    run(pair, "--kernel plain --arg 'out=[1]' --expect out=1");
    EXPECT_THAT(failure(pair, "--kernel shared", "refused", 4), StartsWith("this device has no cl_intel_subgroups"));
}

} // namespace
} // namespace kernelpad::test
