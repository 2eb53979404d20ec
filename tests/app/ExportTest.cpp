#include "core/base/Files.h"
#include "tests/support/CommandLine.h"

namespace kernelpad::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::Not;

/// The parameter is the language.
class Exporting : public CommandLine, public testing::WithParamInterface<std::string>
{
protected:
    struct Ended
    {
        int code = 0;
        std::string output;
    };

    static bool isCpp() { return GetParam() == "cpp"; }
    static std::string mainFile() { return isCpp() ? "main.cpp" : "main.py"; }

    json write(const std::string &flags, const std::string &status = "ok", int exitCode = 0)
    {
        return answer(format("export {} --device pocl --to {} --out \"{}\"", flags, GetParam(), folder), status,
                      exitCode);
    }

    /// In the scratch folder, which is not the program's own.
    Ended execute(const std::vector<std::string> &words) const
    {
        QStringList arguments;
        std::ranges::transform(words, std::back_inserter(arguments), QString::fromStdString);
        const QString command = arguments.takeFirst();
        QProcess child;
        child.setProcessChannelMode(QProcess::MergedChannels);
        child.setWorkingDirectory(QString::fromStdString(scratch.path()));
        child.start(command, arguments);
        EXPECT_TRUE(child.waitForFinished(300000)) << words[0];
        return {child.exitStatus() == QProcess::NormalExit ? child.exitCode() : -1, child.readAll().toStdString()};
    }

    void mustRun(const std::vector<std::string> &words) const
    {
        const Ended ended = execute(words);
        EXPECT_EQ(ended.code, 0) << ended.output;
    }

    Ended runProgram() const
    {
        return isCpp() ? execute({scratch.path(folder) / "build/main"})
                       : execute({"/usr/bin/python3", scratch.path(folder) / "main.py"});
    }

    /// Without CMake, whose look at the compiler takes longer than the build.
    Ended buildAndRun() const
    {
        if (isCpp()) {
            const fs::path at = scratch.path(folder);
            fs::create_directories(at / "build");
            mustRun({"c++", "-std=c++17", "-Wall", "-Wextra", "-Werror", "-Wno-ignored-attributes", at / "main.cpp",
                     "-o", at / "build/main", "-lOpenCL"});
        }
        return runProgram();
    }

    void expectMatch(const std::string &flags, const std::string &name)
    {
        write(flags);
        const Ended ended = buildAndRun();
        EXPECT_EQ(ended.code, 0) << ended.output;
        EXPECT_THAT(ended.output, HasSubstr(name + " matches\n"));
    }

    /// Flips the lowest bit of a byte of a data file.
    void flip(const std::string &file, std::size_t at) const
    {
        std::string bytes = scratch.read(format("{}/data/{}", folder, file));
        bytes.at(at) ^= 1;
        scratch.write(format("{}/data/{}", folder, file), bytes);
    }

    std::string folder = "out";
};

TEST_P(Exporting, RunsEveryProjectOfTheGallery)
{
    int count = 0;
    for (const auto &entry : fs::recursive_directory_iterator(SOURCE_ROOT "/kernels/gallery")) {
        if (entry.path().extension() != ".kpad")
            continue;
        SCOPED_TRACE(entry.path());
        folder = entry.path().stem();
        const json result = write(format("'{}'", entry.path().string()));
        const Ended ended = buildAndRun();
        EXPECT_EQ(ended.code, 0) << ended.output;

        const std::string project = readFile(entry.path(), 1 << 20);
        const bool isPipeline = contains(project, "\nhost = ");
        EXPECT_EQ(contains(ended.output, " matches\n"), contains(project, "[expect]")) << ended.output;
        EXPECT_EQ(contains(result.at("diagnostics").dump(), "it replays"), isPipeline);
        EXPECT_EQ(contains(scratch.read(folder + "/" + mainFile()), "Replays the commands"), isPipeline);
        EXPECT_EQ(scratch.read(folder + "/kernel.cl"),
                  readFile(fs::path(entry.path()).replace_extension(".cl"), 1 << 20));
        ++count;
    }
    EXPECT_GE(count, 16);
}

TEST_P(Exporting, BuildsAsItSaysAndExitsWith1OnAMismatch)
{
    scratch.write("k.cl", kernels::add);
    folder = "it's a (folder)";
    write("k.cl --arg a=1,2,3 --arg b=10,20,30 --expect c=11,22,34");
    if (isCpp()) {
        mustRun({"cmake", "-S", folder, "-B", folder + "/build"});
        mustRun({"cmake", "--build", folder + "/build"});
    }
    const Ended ended = runProgram();
    EXPECT_EQ(ended.code, 1);
    EXPECT_THAT(ended.output, HasSubstr("c differs at 2: 33"));
    EXPECT_THAT(scratch.read(folder + "/" + mainFile()), Not(HasSubstr("ernelpad")));
}

TEST_P(Exporting, WorksAroundTheDriverAsRunDoes)
{
    scratch.write("k.cl", R"(kernel void k(global const int *x, global int *count, int n)
        {
            for (int i = 0; i < n; ++i) {
                if (x[i] > 0) {
                    barrier(CLK_LOCAL_MEM_FENCE);
                    if (get_local_id(0) == 0)
                        atomic_inc(count);
                }
            }
        })");
    expectMatch("k.cl --global 8 --local 8 --arg x=1,0,1 --arg n=3 --arg count=0 --expect count=2", "count");
}

TEST_P(Exporting, CarriesTheKernelThatRunHasCompiledItself)
{
    scratch.write("k.cl", R"(kernel void k(global const int *x, global int *count, int n)
        {
            barrier(CLK_LOCAL_MEM_FENCE);
            if (x[0]) {
                atomic_inc(count + 1);
                if (get_local_id(0) > 0)
                    goto end;
            }
            for (int i = 0; i < n; ++i)
                atomic_inc(count);
        end:
            atomic_inc(count + 1);
        })");
    expectMatch("k.cl --global 8 --local 8 --arg x=1 --arg n=3 --arg count=0,0 --expect count=3,16", "count");
    EXPECT_TRUE(fs::exists(scratch.path(folder) / "data/kernel.spir"));
}

TEST_P(Exporting, KeepsAToleranceInUlps)
{
    scratch.write("k.cl", kernels::add);
    expectMatch("k.cl --arg a=1,-1 --arg b=0,0 --expect 'c=1 + 0x1p-22, -1' --ulp 2", "c");
    flip("c_expected.bin", 0);
    EXPECT_THAT(runProgram().output, HasSubstr("c differs at 0"));
}

TEST_P(Exporting, GivesRunsVerdictUnderTheDefaultToleranceAlsoForAKernelNamedLikeABuiltIn)
{
    scratch.write("k.cl",
                  "kernel void dot(global const float *x, global float *y, global float *total, global int *how)"
                  "{ float s = 0; for (int i = 0; i < 512; ++i) { s += x[i]; y[i] = x[i]; } *total = s;"
                  "  if (*how == 1) y[3] = 0; if (*how == 2) *total = 0; if (*how == 3) y[9] *= 1.001f; }");
    const std::string flags =
        "k.cl --global 1 --arg 'x=[512] (i < 256 ? 1e-9 : -1e-9) * (1 + i % 256 * 37 % 101 / 7.0) "
        "+ (i == 5) * 1e-12' --arg y=[512] --arg total=[1] --expect 'y=[512] x[i]' "
        "--expect 'total=[1] sum(k, 0, 512, x[k])' --arg how=";
    expectMatch(flags + "4", "total");
    EXPECT_GT(answer("run --device pocl --no-check " + flags + "4").at("errors").at("total").at("relative"), 1e-4);
    for (const int how : {1, 2, 3}) {
        answer(format("run --device pocl --no-check {}{}", flags, how), "mismatch", 1);
        scratch.write("out/data/how_buffer.bin", std::string{char(how), 0, 0, 0});
        const Ended ended = runProgram();
        EXPECT_EQ(ended.code, 1) << ended.output;
        EXPECT_THAT(ended.output, HasSubstr(how == 2 ? "total differs at 0" : "y differs at"));
        EXPECT_THAT(ended.output, HasSubstr("largest error"));
    }
}

TEST_P(Exporting, FailsANoinitBufferThatIsNotWrittenInFull)
{
    // Writing the filler's own value is no fault, and padding need not be written.
    scratch.write("k.cl", "typedef struct { char c; float3 p; } Item;\n"
                          "kernel void k(global uchar *y, global Item *items, global const int *n)"
                          "{ for (int i = 0; i < n[0]; ++i) y[i] = i ? 0 : 0xCD;"
                          "  for (int i = 0; i < n[1]; ++i) { items[i].c = 1; items[i].p.xyz = 2; } }");
    expectMatch("k.cl --global 1 --arg 'y=[4] noinit' --arg 'items=[3] noinit' --arg n=4,3 --expect y=205,0,0,0", "y");
    flip("n_buffer.bin", 4);
    const Ended ended = runProgram();
    EXPECT_EQ(ended.code, 1);
    EXPECT_THAT(ended.output, HasSubstr("items.p is not written at 2"));
    EXPECT_THAT(ended.output, Not(HasSubstr("y is not written")));
}

TEST_P(Exporting, LaysOutStructsAsTheDeviceDoesAndIgnoresTheirPadding)
{
    scratch.write("k.cl", R"(
        typedef struct { char tag; float3 p; short s[3]; struct { uchar u; long big; } in; } Item;
        typedef struct __attribute__((packed)) { char c; int i; } Tight;
        kernel void k(global Item *items, global Tight *tight, global float3 *points, Item by, float3 v, float huge)
        {
            global Item *item = &items[get_global_id(0)];
            item->tag += by.tag; item->p += by.p; item->in.u += by.in.u; item->in.big += by.in.big;
            for (int k = 0; k < 3; ++k) item->s[k] += by.s[k];
            tight[get_global_id(0)].i += isinf(huge) ? 1 : 0;
            points[get_global_id(0)] = v;
        })");
    expectMatch(
        "k.cl --global 3 --arg 'items=[3] 10 * i' --arg by=1,2,3,4,5,6,7,8,9 --arg 'tight=[3] i' --arg points=[3] "
        "--arg v=0.5,1.5,2.5 --arg huge=INFINITY --expect 'items=[3] 10 * i + lane + 1' "
        "--expect 'tight=[3] i + lane' --expect 'points=[3] lane + 0.5'",
        "items.in.big");
    ASSERT_EQ(scratch.read("out/data/items_expected.bin").size(), 3 * 64U);
    flip("items_expected.bin", 64 + 1);
    flip("points_expected.bin", 15);
    EXPECT_EQ(runProgram().code, 0);
    flip("items_expected.bin", 64 + 34);
    const Ended ended = runProgram();
    EXPECT_EQ(ended.code, 1);
    EXPECT_THAT(ended.output, HasSubstr("items.s differs at 1: 16, expected 17"));
}

TEST_P(Exporting, EscapesNamesAndTakesHeadersAndDefinesAlong)
{
    scratch.write("header.h", "typedef struct { int class, None, new; } Range;\n");
    scratch.write("k.cl",
                  "#include \"header.h\"\n"
                  "kernel void lambda(global Range *import, global int *queue, Range def, global int *unused)\n"
                  "{ queue[0] = import->class + def.new + SUM + PLAIN + sizeof TEXT; import->None = !unused; }");
    scratch.write(R"(a """ b\.lua)",
                  "kernels.lambda(1, nil, buffers['x\"\\\\ {é}\\n'], buffers['2 b'], {new = 5}, nil)");
    scratch.write("p.kpad", R"toml(source = "k.cl"
        host = 'a """ b\.lua'
        defines = { SUM = "(1 + 2)", PLAIN = 100, TEXT = '"a\"b"' }
        buffers = { "x\"\\ {é}\n" = "struct Range[1] 20", "2 b" = "int[1]" }
        expect = { "x\"\\ {é}\n" = "20, 1, 20", "2 b" = "132" })toml");
    expectMatch("p.kpad", "x\"\\ {é}\n.None matches\nx\"\\ {é}\n.new matches\n2 b");
}

TEST_P(Exporting, ReplaysEveryKindOfStepAndFoldsRepeatsIntoLoops)
{
    scratch.write("k.cl", "kernel void k(global int2 *x, local int *room, int2 by)\n"
                          "{ room[0] = by.x; x[get_global_id(0)] += (int2)(room[0], by.y); }");
    scratch.write("s.lua", R"(local a, b = buffers.a, buffers.b
        a:fill({1, 2}) a[1] = {3, 4} b:resize(3) b:copy_from(a)
        for round = 1, 500 do kernels.k({2, offset = {1}}, 1, b, scratch(1), {1, -1}) end
        buffers.a = b)");
    scratch.write("p.kpad", "source = 'k.cl'\nhost = 's.lua'\nbuffers = { a = 'int2[2]', b = 'int2[1]' }\n"
                            "expect.a = '[3] 1, 2, 503, -496, 500, -500'");
    expectMatch("p.kpad", "a");
    EXPECT_THAT(scratch.read("out/" + mainFile()), HasSubstr(isCpp() ? "round < 500;" : "in range(500):"));

    scratch.write("s.lua", "for round = 1, 6000 do buffers.a[0] = round end");
    EXPECT_THAT(write("p.kpad --force", "refused", 4).at("message"), HasSubstr("more than 5,000 lines"));
}

TEST_P(Exporting, ReplacesAChangedFileOnlyWithForce)
{
    scratch.write("k.cl", kernels::add);
    write("k.cl");
    write("k.cl");
    const std::string written = scratch.read("out/" + mainFile());
    scratch.write("out/" + mainFile(), "my own");
    fs::remove(scratch.path("out/kernel.cl"));
    EXPECT_THAT(write("k.cl", "io-error", 2).at("message"), HasSubstr("--force"));
    EXPECT_EQ(scratch.read("out/" + mainFile()), "my own");
    EXPECT_FALSE(fs::exists(scratch.path("out/kernel.cl")));
    write("k.cl --force");
    EXPECT_EQ(scratch.read("out/" + mainFile()), written);

    folder = "k.cl";
    write("k.cl", "io-error", 2);
    folder = "never";
    write("k.cl --arg a=oops", "bad-input", 2);
    EXPECT_FALSE(fs::exists(scratch.path(folder)));
}

INSTANTIATE_TEST_SUITE_P(Languages, Exporting, testing::Values("cpp", "python"),
                         [](const auto &language) { return language.param; });

} // namespace
} // namespace kernelpad::test
