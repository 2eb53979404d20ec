#include "core/base/Files.h"
#include "core/languages/Expansion.h"
#include "core/runtimes/cuda/Nvrtc.h"
#include "tests/support/CommandLine.h"
#include "tests/support/SampleLab.h"

#include <numeric>
#include <regex>

namespace kernelpad::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

/// The name of each kernel in a file of tests/data/run, with the flags in the comment before it.
std::vector<std::pair<std::string, std::string>> runsIn(const std::string &path)
{
    std::vector<std::pair<std::string, std::string>> runs;
    const std::string source = readFile(path, 1 << 20);
    const std::regex pattern(R"(// run: (.*)\n\w+ void (\w+))");
    for (std::sregex_iterator match(source.begin(), source.end(), pattern), end; match != end; ++match)
        runs.emplace_back(match->str(2), match->str(1));
    return runs;
}

class Cuda : public CommandLine
{
protected:
    static constexpr auto features = SOURCE_ROOT "/tests/data/run/cuda.cu";
    static constexpr auto wholeProgram = SOURCE_ROOT "/tests/data/run/program.cu";

    void runAllIn(const std::string &path, std::size_t atLeast)
    {
        EXPECT_GE(runsIn(path).size(), atLeast);
        for (const auto &[kernel, flags] : runsIn(path)) {
            const json result = answer(format("run '{}' --device {} --kernel {} {}", path, device, kernel, flags));
            EXPECT_THAT(result.at("message"), HasSubstr("the output matches"));
        }
    }

    json runCuda(const std::string &source, const std::string &flags, const std::string &status = "ok",
                 int exitCode = 0)
    {
        scratch.write("k.cu", source);
        return answer(format("run k.cu --device {} {}", device, flags), status, exitCode);
    }
};

class CudaOn : public Cuda, public testing::WithParamInterface<std::string>
{
protected:
    void SetUp() override { device = GetParam(); }
};

INSTANTIATE_TEST_SUITE_P(Devices, CudaOn, testing::Values("pocl", "sim"), [](const auto &each) { return each.param; });

TEST_P(CudaOn, RunsEachPartOfTheLanguage)
{
    runAllIn(features, 16);
}

TEST_P(CudaOn, RunsTheGallery)
{
    int count = 0;
    for (const auto &entry : std::filesystem::recursive_directory_iterator(SOURCE_ROOT "/kernels/cuda/gallery")) {
        if (entry.path().extension() != ".kpad")
            continue;
        const std::string size = contains(entry.path().string(), "matmul") ? "20" : "700";
        EXPECT_THAT(
            answer(format("run '{}' --device {} --arg n={}", entry.path().string(), device, size)).at("message"),
            HasSubstr("the output matches"));
        ++count;
    }
    EXPECT_EQ(count, 6);
}

TEST_P(CudaOn, PrintsAndAsserts)
{
    const std::string source = "__global__ void k(int n)\n{\n    if (threadIdx.x == 1)\n"
                               "        printf(\"%d %.1f %lld %s\\n\", n, 1.5f, 1ll << 40, \"end\");\n"
                               "    assert(threadIdx.x < n);\n}\n";
    EXPECT_EQ(runCuda(source, "--grid 1 --block 4 --arg n=4").at("printf"), "4 1.5 1099511627776 end\n");
    scratch.write("k.cu", source);
    EXPECT_THAT(text(format("run k.cu --device {} --grid 1 --block 4 --arg n=3", device)), HasSubstr("assert"));
    EXPECT_NE(process.exitCode(), 0);
    EXPECT_EQ(answer("check k.cu --grid 1 --block 4 --arg n=3", "findings", 1).at("findings").at(0).at("line"), 5);
}

TEST_F(Cuda, AWholeProgramSeedsTheLaunchAndTheTemplate)
{
    const std::string start = format("run '{}' --device pocl ", wholeProgram);
    const json seeded = answer(start + "--print in --print out");
    EXPECT_THAT(seeded.at("message"), HasSubstr("total<int, 64> ran"));
    EXPECT_EQ(seeded.at("reasons").at("grid"), "line 34 launches the kernel so");
    const std::vector<int> in = seeded.at("buffers").at("in").at("values");
    const std::vector<int> out = seeded.at("buffers").at("out").at("values");
    ASSERT_EQ(std::pair(in.size(), out.size()), std::pair(1000UL, 16UL));
    EXPECT_EQ(out[15], std::accumulate(in.begin() + 960, in.end(), 0));

    answer(start + "--kernel 'total<double, 8>' --grid 2 --block 8 --arg n=16 --arg 'in=[16] 0.5' --expect out=4,4");
}

TEST_F(Cuda, AWidthThatComesFromTheGridIsInferred)
{
    runCuda("__global__ void k(float *out, const float *in)\n{\n    int width = gridDim.x * 8;\n"
            "    out[(blockIdx.x * 8 + threadIdx.y) * width + blockIdx.y * 8 + threadIdx.x] =\n"
            "        in[(blockIdx.y * 8 + threadIdx.y) * width + blockIdx.x * 8 + threadIdx.x];\n}\n",
            "--block 8,8");
}

TEST_F(Cuda, ATemplateArgumentCanBeSwept)
{
    const json tuned = answer(format("tune '{}' --device pocl --kernel 'total<int, B>' -D B=8 --sweep B=8,16 --grid 1 "
                                     "--block B --arg n=8 --arg 'in=[8] 2' --expect out=16",
                                     wholeProgram));
    ASSERT_EQ(tuned.at("configurations").size(), 2U);
    for (const json &configuration : tuned.at("configurations"))
        EXPECT_EQ(configuration.at("status"), "ok");
}

TEST_F(Cuda, IsRecognisedWhateverTheFileIsCalled)
{
    const json result = run("__global__ void k(int *out) { out[threadIdx.x] = 3; }", "--block 2 --grid 1 --print out");
    EXPECT_EQ(result.at("buffers").at("out").at("values"), json({3, 3}));
}

TEST_F(Cuda, EitherLanguageCanBeTheOthersReference)
{
    scratch.write("add.cl", kernels::add);
    const auto source = [](char sign) {
        return format("__global__ void add(const float *a, const float *b, float *c, int n)\n"
                      "{{ int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) c[i] = a[i] {} b[i]; }}\n",
                      sign);
    };
    runCuda(source('-'), "--arg n=100 --expect c=kernel:add.cl", "mismatch", 1);
    runCuda(source('+'), "--arg n=100 --expect c=kernel:add.cl");
    answer("run add.cl --device pocl --arg n=100 --expect c=kernel:k.cu");
    EXPECT_THAT(text("bench k.cu --device pocl --arg n=100 --against add.cl --seconds 0.1"), HasSubstr("add.cl"));
    EXPECT_EQ(process.exitCode(), 0);
}

TEST_F(Cuda, WhatNeedsAGpuIsRefusedByNameOnItsLine)
{
    for (const auto &[statement, name] : std::vector<std::pair<std::string, std::string>>{
             {R"(asm("mov.u32 %0, 1;" : "=r"(*out));)", "inline PTX"},
             {"nvcuda::wmma::fragment<nvcuda::wmma::accumulator, 16, 16, 16, float> f; fill_fragment(f, 0);",
              "tensor cores"},
             {R"(long wide; asm("mov.u64 %0, 1;" : "=l"(wide));)", "inline PTX"},
             {"*out = tex1Dfetch<int>(0, 0);", "textures"},
             {"other<<<1, 1>>>();", "dynamic parallelism"}}) {
        scratch.write("k.cu", "#include <mma.h>\n__global__ void other() {}\n__global__ void k(int *out)\n{\n    "
                                  + statement + "\n}\n");
        const std::string output = text("run k.cu --device pocl --kernel k");
        EXPECT_THAT(output, testing::AllOf(HasSubstr(name), testing::ContainsRegex("k.cu:5|line 5")));
        EXPECT_NE(process.exitCode(), 0);
    }
}

TEST_F(Cuda, DiagnosesEachBrokenExampleInItsOwnTerms)
{
    for (const auto &[project, line, words] : std::vector<std::tuple<std::string, int, std::string>>{
             {"1-past-the-end/scale", 7, "thread 1001 reads x[1001]"},
             {"2-missing-barrier/differences", 10, "no __sync"},
             {"3-lost-update/count_above", 8, "count[0]"},
             {"4-uninitialised/row_sums", 8, "thread 0 reads sum"},
             {"5-divergent-barrier/pair_sums", 12, "__syncthreads()"},
             {"6-division-by-zero/means", 7, "by zero"},
             {"8-lock-step/warp_sum", 12, "no __syncwarp()"}}) {
        const json finding =
            answer(format("check '" SOURCE_ROOT "/kernels/cuda/broken/{}.kpad'", project), "findings", 1)
                .at("findings")
                .at(0);
        EXPECT_EQ(finding.at("line"), line) << project;
        EXPECT_THAT(finding.at("message"), HasSubstr(words));
    }
}

TEST_F(Cuda, FindsAReadOfGlobalMemoryThatWasNeverWritten)
{
    scratch.write("k.cu",
                  "__global__ void k(float *sum, const float *x)\n{\n    sum[threadIdx.x] += x[threadIdx.x];\n}\n");
    const std::string start = "check k.cu --grid 1 --block 8 --arg x=[8] --arg ";
    const json finding = answer(start + "'sum=[8] noinit'", "findings", 1).at("findings").at(0);
    EXPECT_EQ(finding.at("kind"), "uninitialized");
    EXPECT_EQ(finding.at("line"), 3);
    answer(start + "sum=[8]");
}

TEST_F(Cuda, CountsAllOfALinesRacesWithinAWarp)
{
    const auto countWith = [&](const std::string &moreWrites) {
        scratch.write("k.cu", "__global__ void k(int *out)\n{\n    __shared__ int s[2];\n    int t = threadIdx.x;\n"
                              "    if (t == 0) s[0] = 1;\n"
                                  + moreWrites + "    if (t == 1) s[0] = 2, s[1] = 2;\n}\n");
        int count = 0;
        for (const json &finding : json(answer("check k.cu --grid 1 --block 2", "findings", 1).at("findings")))
            count += finding.at("count").get<int>();
        return count;
    };
    EXPECT_EQ(countWith(""), 1);
    EXPECT_EQ(countWith("    if (t == 0) s[1] = 1;\n"), 2);
}

TEST_F(Cuda, ABufferOfStructsWithPointersIsRefused)
{
    EXPECT_THAT(runCuda("struct Row { float *data; };\n__global__ void k(Row *rows) { rows[0].data[0] = 1; }\n",
                        "--grid 1 --block 1", "refused", 4)
                    .at("message"),
                HasSubstr("holds a pointer"));
}

TEST_F(Cuda, AHostScriptLaunchesItsKernels)
{
    scratch.write("k.cu", "__global__ void twice(int *x) { x[blockIdx.x * blockDim.x + threadIdx.x] *= 2; }");
    scratch.write("k.lua", "for step = 1, 3 do kernels.twice(8, 4, buffers.x) end");
    scratch.write("k.kpad", "format = 1\nsource = 'k.cu'\nhost = 'k.lua'\n[buffers]\nx = 'int[8] i'\n"
                            "[expect]\nx = 'int[8] 8 * i'\n");
    EXPECT_THAT(answer("run k.kpad --device pocl").at("message"), HasSubstr("matches"));
}

TEST_F(Cuda, ALabCanBeMadeAndGraded)
{
    const auto source = [](const std::string &body) {
        return "__global__ void twice(const int *x, int *y, int n)\n{\n    int i = blockIdx.x * blockDim.x + "
               "threadIdx.x;\n    "
               + body + "\n}\n";
    };
    scratch.write("k.cu", source(sampleAnswer));
    answer("lab make k.cu --out lab --device pocl --grid 2 --block 8 --arg n=13 --arg 'x=[n] i + 1' --arg y=[n]");
    EXPECT_THAT(scratch.read("lab/starter.cu"),
                testing::AllOf(HasSubstr("__global__"), testing::Not(HasSubstr("y[i]"))));
    scratch.write("class/right.cu", source(sampleAnswer));
    scratch.write("class/unguarded/answer.cu", source("y[i] = 2 * x[i];"));
    scratch.write("class/warp.cu", source("if (i < n) y[i] = 2 * x[i] + (__ballot_sync(1, 1) > 9);"));
    const json students = answer("grade lab class --out marks --device pocl").at("students");
    ASSERT_EQ(students.size(), 3U);
    EXPECT_GT(students[0].at("score"), 0);
    EXPECT_EQ(students[1].at("score"), 0);
    EXPECT_EQ(students[2].at("status"), "warp");
}

TEST_F(Cuda, NvrtcCompilesEveryKernel)
{
    cuda::NvrtcRequest request{expand(readFile(features, 1 << 20), features, {}).program.text, "-xcuda", 90};
    for (const auto &[kernel, flags] : runsIn(features))
        request.names.push_back(kernel);
    const cuda::NvrtcOutput output = cuda::compileWithNvrtc(request);
    EXPECT_THAT(output.binary, testing::Not(IsEmpty())) << output.log;
    EXPECT_EQ(output.symbols.size(), request.names.size());
    EXPECT_THAT(output.ptx, HasSubstr("shfl.sync.bfly"));

    const Expansion whole = expand(readFile(wholeProgram, 1 << 20), wholeProgram, {});
    EXPECT_THAT(cuda::compileWithNvrtc({whole.program.text, "-xcuda", 90, {"total<int, 64>"}}).ptx,
                HasSubstr("bar.sync"));
    EXPECT_THAT(cuda::compileWithNvrtc({"\n__global__ void k() { missing(); }", "-xcuda", 90}).log,
                HasSubstr("source(2)"));
}

TEST_F(Cuda, ExportWritesTheLaunchForNvccAndForCuPy)
{
    const std::string start =
        format("export '{}' --device pocl --kernel variables --grid 1 --block 6 --out ", features);
    EXPECT_EQ(answer(start + "cpp --to cpp").at("files"), json({"kernel.cu", "main.cu"}));
    EXPECT_THAT(scratch.read("cpp/main.cu"), HasSubstr("copy(variable(calls_variable), calls_buffer, 4);\n"));
    EXPECT_THAT(scratch.read("cpp/main.cu"), HasSubstr("launch(variables_kernel, {dim3(1), dim3(6)}, out_buffer);"));
    EXPECT_THAT(scratch.read("cpp/kernel.cu"), HasSubstr("variables_kernel = (const void *)variables;"));

    answer(start + "python --to python");
    EXPECT_THAT(scratch.read("python/main.py"), HasSubstr("launch(variables_kernel, (1,), (6,), 0, out_buffer)"));
    EXPECT_EQ(QProcess::execute("/usr/bin/python3",
                                {"-m", "py_compile", QString::fromStdString(scratch.path("python/main.py"))}),
              0);
}

TEST_F(Cuda, TheSimulatorRunsLaterOpenCl)
{
    device = "sim";
    runAllIn(SOURCE_ROOT "/tests/data/run/later-opencl.cl", 6);
}

TEST_F(Cuda, ASimFilesOptionsApply)
{
    scratch.write("k.cl", "kernel void k(global int *out) { out[get_global_id(0)] = work_group_reduce_add(ONE); }");
    scratch.write("k.sim",
                  "# ARGS: -i --build-options \"-cl-std=CL2.0 -DONE=1\"\nk.cl\nk\n4 1 1\n4 1 1\n<size=16 fill=0>");
    answer("run k.sim --device sim --expect out=4,4,4,4");
}

} // namespace
} // namespace kernelpad::test
