#include "core/base/Files.h"
#include "tests/support/CommandLine.h"

#include <random>

namespace kernelpad::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

constexpr auto dot = R"(kernel void dot_product(global const int *a, global const int *b, global int *result, int n)
{
    const int i = get_global_id(0);
    if (i < n)
        atomic_add(result, a[i] * b[i]);
})";

constexpr auto differences = R"(kernel void differences(global const int *x, global int *y, int n)
{
    const int i = get_global_id(0);
    if (i < n)
        y[i] = x[i + 1] - x[i];
})";

/// A kernel of tests/data/typical/, whose README explains the lines.
struct Typical
{
    explicit Typical(const std::string &name)
        : source(readFile(fs::path(SOURCE_ROOT "/tests/data/typical") / name, UINT32_MAX))
    {}

    std::vector<std::string> lines(const std::string &word) const
    {
        std::vector<std::string> found;
        for (const std::string_view line : splitLines(source)) {
            if (line.starts_with(format("// {}: ", word)))
                found.emplace_back(line.substr(word.size() + 5));
        }
        return found;
    }

    std::string source;
};

class Inferring : public CommandLine
{
protected:
    static std::vector<std::string> typicalNames()
    {
        std::vector<std::string> names;
        for (const auto &entry : fs::directory_iterator(SOURCE_ROOT "/tests/data/typical")) {
            if (entry.path().extension() == ".cl")
                names.push_back(entry.path().filename());
        }
        EXPECT_GE(names.size(), 30U);
        return names;
    }

    json valuesOf(const std::string &source, const std::string &flags, const std::string &name)
    {
        return run(source, format("{} --print {}", flags, name)).at("buffers").at(name).at("values");
    }

    static std::string warningsOf(const json &result)
    {
        std::string text;
        for (const json &diagnostic : result.at("diagnostics"))
            text += diagnostic.at("severity") == "warning" ? diagnostic.at("message").get<std::string>() + "\n" : "";
        return text;
    }
};

TEST_F(Inferring, TypicalKernelsRunAndCheckCleanWithNoSetUp)
{
    for (const std::string &name : typicalNames()) {
        SCOPED_TRACE(name);
        const Typical kernel(name);
        std::string flags = join(kernel.lines("with"), " ");
        for (const std::string &expectation : kernel.lines("expect"))
            flags += format(" --expect '{}'", expectation);
        const json result = run(kernel.source, flags);
        EXPECT_EQ(contains(result.at("message").get<std::string>(), "the output matches"),
                  !kernel.lines("expect").empty());
        EXPECT_EQ(warningsOf(result), "");
        const std::string printed = text("check k.cl --device pocl " + flags);
        EXPECT_EQ(process.exitCode(), 0) << printed;
        for (const std::string &line : kernel.lines("infers"))
            EXPECT_THAT(printed, HasSubstr(format("default: {} = {}   (", line.substr(0, line.find('=')),
                                                  line.substr(line.find('=') + 1))));
    }
}

TEST_F(Inferring, FaultsPlantedInThemAreFoundWithNoSetUp)
{
    for (const std::string &name : typicalNames()) {
        const Typical kernel(name);
        for (const std::string &change : kernel.lines("breaks")) {
            SCOPED_TRACE(format("{}: {}", name, change));
            const QStringList parts = QString::fromStdString(change).split(" => ");
            std::string source = kernel.source;
            source.replace(source.rfind(parts[0].toStdString()), parts[0].size(), parts[1].toStdString());
            scratch.write("k.cl", source);
            const json findings = answer("check k.cl " + join(kernel.lines("with"), " "), "findings", 1).at("findings");
            EXPECT_TRUE(std::ranges::any_of(findings, [&](const json &finding) {
                return finding.at("kind") == parts[2].toStdString();
            })) << findings;
        }
    }
}

TEST_F(Inferring, ASmallOutputNeverShrinksTheLaunch)
{
    EXPECT_EQ(valuesOf(dot, "--arg a=1,2,3 --arg b=4,5,6 --arg result=0 --arg n=3", "result"), json({32}));
    EXPECT_EQ(valuesOf(dot, "--arg a=1,2,3 --arg b=4,5,6", "result"), json({32}));
    const json racy = run("kernel void k(global const int *x, global int *sum) { sum[0] += x[get_global_id(0)]; }",
                          "--arg x=1,2,3 --arg sum=0", "findings", 1);
    EXPECT_EQ(racy.at("findings").at(0).at("kind"), "race");
}

TEST_F(Inferring, GivenSizesAreSolvedAround)
{
    const json sparse =
        run(Typical("sparse.cl").source,
            "--arg starts=0,2,3,5 --arg columns=0,2,1,0,2 --arg values=1,2,3,4,5 --arg x=1,1,1 --print y");
    EXPECT_EQ(sparse.at("buffers").at("y").at("values"), json({3, 3, 9}));
    EXPECT_EQ(sparse.at("defaults").at("rows"), "count(starts) - 1");
    EXPECT_EQ(valuesOf("kernel void k(constant int *c, global int *x, int n) { int i = get_global_id(0); if (i < n) "
                       "x[i] = c[0] + c[1] * x[i]; }",
                       "--arg c=100,2 --arg x=1,2,3", "x"),
              json({102, 104, 106}));
    const std::string sums = Typical("local_argument.cl").source;
    EXPECT_EQ(valuesOf(sums, "--arg 'data=[1024] 1' --arg 'partial=[4]'", "partial"), json({256, 256, 256, 256}));
    EXPECT_EQ(valuesOf(sums, "--arg 'data=[64] 1' --local 32", "partial"), json({32, 32}));
    // A given value may itself follow an inferred one.
    EXPECT_EQ(valuesOf(dot, "--arg a=1,2,3 --arg 'b=[n] n'", "result"), json({18}));
}

TEST_F(Inferring, AnExpectationGivesItsSizeUnlessOtherValuesDo)
{
    const std::string source = "kernel void k(global const int *x, global int *y, int n)\n"
                               "{ int i = get_global_id(0); if (i < n) y[i] = i + 0 * x[i]; }";
    scratch.write("y.csv", "0\n1\n2\n3\n4\n");
    for (const auto &[expected, count] : {std::pair("'[300] i + 0 * x[i]'", 300U), {"0,1,2", 3U}, {"@y.csv", 5U}}) {
        const json result = run(source, format("--expect y={} --print x", expected));
        EXPECT_EQ(result.at("buffers").at("x").at("values").size(), count) << expected;
    }
    for (const char *given : {"--arg n=8", "--arg n=2", "--arg x=[8]", "--arg x=[2]"})
        EXPECT_THAT(failure(source, format("--expect y=0,1,2 {}", given), "bad-input", 2),
                    HasSubstr("it has 3 elements"))
            << given;
}

TEST_F(Inferring, AnyShapesOfAProductAreComputedInFull)
{
    std::mt19937 random(3);
    for (int round = 0; round < 6; ++round) {
        const auto side = [&] { return std::uniform_int_distribution(1, 40)(random); };
        const std::array sizes{side(), side(), side()};
        const json values =
            valuesOf(Typical("gemm.cl").source,
                     format("--arg 'A=[{0}, {1}] 1' --arg 'B=[{1}, {2}] 1'", sizes[0], sizes[1], sizes[2]), "C");
        EXPECT_EQ(values, json(std::vector(std::size_t(sizes[0]) * sizes[2], sizes[1])));
    }
}

TEST_F(Inferring, AFileGivesItsShapeByName)
{
    scratch.write("x.csv", "1,2,3\n4,5,6\n");
    const json result = run(Typical("softmax.cl").source, "--arg x=@x.csv");
    EXPECT_EQ(result.at("defaults"), json({{"rows", "rows(x)"}, {"cols", "cols(x)"}, {"y", "[rows, cols]"}}));
    EXPECT_EQ(result.at("launch").at("global"), json({64}));
}

TEST_F(Inferring, ContradictionsAndSecondReadingsNameTheValueToSet)
{
    EXPECT_THAT(failure(dot, "--arg a=1,2,3 --arg b=4,5", "bad-input", 2),
                AllOf(HasSubstr("'b': line 5 reads b[i]"), HasSubstr("Set n")));
    EXPECT_THAT(failure(dot, "--arg a=1,2 --arg b=4,5,6", "bad-input", 2), HasSubstr("Set n"));
    EXPECT_THAT(failure(Typical("softmax.cl").source, "--arg 'x=[600] 1'", "bad-input", 2),
                AllOf(HasSubstr("several ways"), HasSubstr("Set rows")));
    EXPECT_THAT(failure(differences, "--arg x=1,2,3 --arg 'y=[3]'", "bad-input", 2), HasSubstr("reads x[i + 1]"));
    EXPECT_THAT(warningsOf(run(dot, "--arg a=1,2,3 --arg b=4,5,6 --arg n=2")), HasSubstr("the rest is not used"));
    EXPECT_THAT(warningsOf(run(dot, "--arg a=1,2,3 --arg b=4,5 --arg n=3", "findings", 1)),
                HasSubstr("'b': line 5 reads b[i], which takes n = 3 elements, but it has 2"));
    EXPECT_THAT(warningsOf(run(dot, "--arg n=100 --global 64")), HasSubstr("part of the result is not computed"));
}

TEST_F(Inferring, NoFaultIsHiddenByALongerBuffer)
{
    const json longer = run(differences, "");
    EXPECT_THAT(longer.at("defaults").at("x"), StartsWith("[n + 1]"));
    EXPECT_THAT(warningsOf(longer), HasSubstr("'x': line 5 reads x[i + 1], so the buffer is made longer than n"));
    EXPECT_THAT(warningsOf(run(differences, "--arg x=1,2,3")),
                HasSubstr("reads x[i + 1], so n is only count(x) - 1 = 2"));

    scratch.write("k.cl", "kernel void k(global const int *x, global int *y, int n)\n{ int i = get_global_id(0); if (i "
                          "< n) y[i] = x[i - 1]; }");
    const json finding = answer("check k.cl", "findings", 1).at("findings").at(0);
    EXPECT_EQ(finding.at("index"), -1);
    EXPECT_THAT(finding.at("message"), StartsWith("with the inferred x of 1,024 elements and n = 1024, "));
    EXPECT_THAT(answer("check k.cl --arg n=4 --arg 'x=[4]' --arg 'y=[4]' --global 4", "findings", 1)
                    .at("findings")
                    .at(0)
                    .at("message"),
                Not(HasSubstr("inferred")));
}

TEST_F(Inferring, AMarginThatIsTooNarrowIsAFault)
{
    const auto write = [&](const std::string &body) {
        scratch.write("k.cl", format("kernel void k(global const float *in, global float *out, int n, int w)\n"
                                     "{{ int i = get_global_id(0); {} }}",
                                     body));
    };
    write("if (i < n - 1) out[i] = in[i + 2];");
    const json checked = answer("check k.cl --arg n=4194305 --global 4194368 --local 64 --groups 8", "findings", 1);
    EXPECT_EQ(checked.at("findings").at(0).at("index"), 4194305);
    for (const char *body :
         {"if (i + 2 >= n) return; out[i] = in[i + 3];",
          "int r = get_global_id(1); if (r < n - 1 && i < w) out[r * w + i] = in[(r + 2) * w + i];"}) {
        write(body);
        EXPECT_EQ(answer("check k.cl", "findings", 1).at("findings").at(0).at("argument"), "in") << body;
    }
    write("if (i < n - 2) out[i] = in[i + 2];");
    EXPECT_THAT(answer("check k.cl").at("findings"), testing::IsEmpty());
}

TEST_F(Inferring, DataTakeTheBranches)
{
    scratch.write("k.cl", R"(kernel void k(global const char *seen, global const float *x, global int *out, int mode)
        {
            const int i = get_global_id(0);
            if (!seen[i] && x[i] > 0.25f && x[i] < 0.5f && mode == 4)
                out[i - 5000] = 1;
        })");
    EXPECT_EQ(answer("check k.cl", "findings", 1).at("findings").at(0).at("line"), 5);
}

TEST_F(Inferring, EachValueHasItsReason)
{
    const json reasons = run(Typical("sparse.cl").source, "").at("reasons");
    EXPECT_EQ(reasons.at("starts"), "line 13 reads starts[r + 1]; its values are sorted offsets");
    EXPECT_EQ(reasons.at("rows"), "line 10 tests r >= rows, so it is a size");
    EXPECT_EQ(reasons.at("global"), "line 10 tests r >= rows");
    scratch.write("at.h", "\nvoid put(global int *to) { to[2 * get_global_id(0)] = 1; }\n");
    EXPECT_EQ(run("#include \"at.h\"\nkernel void k(global int *to) { put(to); }", "").at("reasons").at("to"),
              "line 2 of at.h writes to[2 * get_global_id(0)]");
}

TEST_F(Inferring, TheSourcesDefinesAreNames)
{
    const std::string source = "#ifndef SIDE\n#define SIDE 4\n#endif\n#define HALF (SIDE / 2)\n#define M_PI 3\n"
                               "kernel void k(global float *x) { x[get_global_id(0)] += get_local_size(0); }";
    const std::string flags = "--global SIDE --local HALF --arg 'x=[SIDE] (int)(100 * M_PI)'";
    EXPECT_EQ(valuesOf(source, flags, "x"), json({316, 316, 316, 316}));
    EXPECT_EQ(valuesOf(source, flags + " -D SIDE=2", "x"), json({315, 315}));
}

TEST_F(Inferring, ALocalSizeNamesTheDefineThatItComesFromWhereverThatIsGiven)
{
    scratch.write("k.cl", "#ifndef SIDE\n#define SIDE 4\n#endif\nkernel void k(global int *x) {\nlocal int t[SIDE];\n"
                          "int l = get_local_id(0), i = get_group_id(0) * SIDE + l;\n"
                          "t[l] = x[i]; barrier(CLK_LOCAL_MEM_FENCE); x[i] = t[SIDE - 1 - l]; }");
    for (const std::string flags : {"", " -D SIDE=16"})
        EXPECT_THAT(text("run k.cl --device pocl --no-check" + flags), testing::HasSubstr("local = SIDE ")) << flags;
}

TEST_F(Inferring, AProjectThatLeftTheLocalSizeToTheDriverStillDoes)
{
    scratch.write("k.cl", "kernel void k(global int *x) { x[get_global_id(0)] = get_local_id(0); }");
    scratch.write("p.kpad", "format = 1\nsource = 'k.cl'\nkernel = 'k'\nglobal = [100]\n[args]\nx = '[100]'\n");
    EXPECT_EQ(answer("run p.kpad --device pocl").at("launch").at("local"), json::array());
}

TEST_F(Inferring, NeedsNoSimulatorAndSaysWhenItHasNoAnalyzer)
{
    for (const char *name : {"kernelpad", "kernelpad-worker", "kernelpad-analyzer"})
        fs::copy_file(executablePath().replace_filename(name), scratch.path(name));
    program = scratch.path("kernelpad");
    fs::create_directory(scratch.path("vendors"));
    fs::copy_file("/etc/OpenCL/vendors/pocl.icd", scratch.path("vendors/pocl.icd"));
    const ScopedVariable vendors("OCL_ICD_VENDORS", scratch.path("vendors").c_str());
    const json bare = run(Typical("sparse.cl").source, "");
    EXPECT_THAT(bare.at("defaults").at("starts"), StartsWith("[rows + 1]"));
    EXPECT_EQ(bare.at("coverage").at("complete"), false);

    fs::remove(scratch.path("kernelpad-analyzer"));
    const json result = run(dot, "--arg a=1,2,3 --arg b=4,5,6 --arg result=0 --print result");
    EXPECT_EQ(result.at("buffers").at("result").at("values"), json({32}));
    EXPECT_THAT(warningsOf(result),
                AllOf(HasSubstr("'n': it is only a placeholder"), HasSubstr("kernelpad-analyzer is not installed")));
}

} // namespace
} // namespace kernelpad::test
