#include "tests/support/CommandLine.h"
#include "core/base/Files.h"

#include <QThread>

#include <csignal>

#include <QStringConverter>

namespace kernelpad::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

std::vector<fs::path> filesIn(const fs::path &folder, const std::string &ending)
{
    std::vector<fs::path> files;
    for (const auto &entry : fs::recursive_directory_iterator(folder)) {
        if (entry.path().extension() == ending)
            files.push_back(entry.path());
    }
    return files;
}

TEST_F(CommandLine, ListsDevicesBesideEmptyPlatforms)
{
    const EveryDriver drivers;
    const json listing = answer("devices");
    std::map<std::string, std::string> types;
    for (const json &listed : listing.at("devices"))
        types[listed.at("platform")] = listed.at("type");
    EXPECT_EQ(listing.at("devices").at(0).at("id"), "0:0");
    EXPECT_EQ(types["Portable Computing Language"], "cpu");
    EXPECT_EQ(types["Oclgrind"], "sim");
    EXPECT_THAT(text("devices"), HasSubstr("rusticl\n  the driver found no device"));
}

TEST_F(CommandLine, ADriverThatCrashesHidesNoOther)
{
    scratch.write("a.icd", BINARY_FOLDER "/libcrashing-driver.so\n");
    scratch.write("b.icd", "/no/such/library.so\n");
    fs::copy("/etc/OpenCL/vendors/pocl.icd", scratch.path());
    const ScopedVariable vendors("OCL_ICD_VENDORS", scratch.path());
    const json listing = answer("devices");
    EXPECT_EQ(listing.at("devices").size(), 1U);
    EXPECT_THAT(listing.at("platforms").at(1).at("problem"), HasSubstr("the driver crashed"));
    EXPECT_THAT(listing.at("platforms").at(2).at("problem"), HasSubstr("the driver cannot be loaded: "));
}

TEST_F(CommandLine, TriesNvidiasLibraryThoughItIsNotRegistered)
{
    fs::copy(BINARY_FOLDER "/libcrashing-driver.so", scratch.path("libnvidia-opencl.so.1"));
    const ScopedVariable vendors("OPENCL_VENDOR_PATH", scratch.path());
    const ScopedVariable libraries("LD_LIBRARY_PATH", scratch.path());
    EXPECT_THAT(text("devices"), HasSubstr("libnvidia-opencl.so.1\n  the driver crashed"));
}

TEST_F(CommandLine, SaysWhatToInstallWhenThereIsNoDevice)
{
    EXPECT_THAT(answer("devices --device nonesuch", "no-device", 5).at("message"), HasSubstr("The devices are: 0:0"));
    const ScopedVariable vendors("OCL_ICD_VENDORS", scratch.path());
    EXPECT_THAT(failure(kernels::add, "", "no-device", 5), HasSubstr("apt install pocl-opencl-icd"));
}

TEST_F(CommandLine, BuildListsKernelsInTheOrderOfTheSource)
{
    scratch.write("k.cl", "kernel void z(constant float3 *p, local unsigned int *t, uchar2 v) {}\nkernel void a() {}");
    const json listed = answer("build k.cl --device pocl").at("kernels");
    EXPECT_EQ(
        listed.at(0).at("args").at(0),
        json::parse(
            R"({"name": "p", "type": "float3*", "space": "constant", "element_size": 16, "const": true, "by_value": false})"));
    EXPECT_EQ(listed.at(1), json::parse(R"({"name": "a", "args": []})"));
    EXPECT_THAT(text("build k.cl --device pocl"), HasSubstr("z(constant float3* p, local uint* t, uchar2 v)\na()\n"));
    EXPECT_THAT(answer("run k.cl --device pocl", "bad-input", 2).at("message"),
                HasSubstr("choose one with --kernel: z, a"));
    answer("run k.cl --device pocl --kernel a");
}

TEST_F(CommandLine, RunPrintsAndJudges)
{
    const json result = run(kernels::add, "--arg a=0.1,2,inf --arg 'b=[3] i' --print c --expect c=0.1,3,inf");
    EXPECT_EQ(result.at("buffers").at("c"),
              json::parse(R"({"type": "float", "shape": [3], "values": [0.1, 3, "inf"]})"));
    EXPECT_GT(result.at("time_ns"), 0);
    EXPECT_THAT(text("run k.cl --device pocl --arg a=1,2 --arg b=10,20 --print c"),
                HasSubstr("default: n = count(a)   (line 2 tests i < n, so it is a size)\ndefault: global = n   (line "
                          "2 tests i < n)\nc: float[2]\n  [0]  11  22\n"));
    EXPECT_EQ(failure(kernels::add, "--arg a=1,2,3 --arg b=0,0,0 --expect c=1,2.5,9", "mismatch", 1),
              "'c' is not as expected in 2 of 3 values: c[1] is 2, expected 2.5; at worst, c[2] is 3, expected 9 "
              "(largest error 6, relative 0.667)");
    run(kernels::add, "--arg a=1,2,3 --arg b=0,0,0 --expect c=1,2.5,9 --atol 6");
}

TEST_F(CommandLine, SavesBuffers)
{
    run(kernels::add, "--arg a=1,2 --arg b=10,20 --save c=c.npy");
    run(kernels::add, "--arg a=@c.npy --arg b=0.5,0.5 --save 'c=my c.csv' --expect c=@c.npy", "mismatch", 1);
    EXPECT_EQ(scratch.read("my c.csv"), "11.5\n22.5\n");
    run(kernels::add, "--save c=no/folder/c.csv", "io-error", 2);
    run(kernels::add, "--save c=c.doc", "bad-input", 2);
    run(kernels::add, "--save n=n.csv", "bad-input", 2);
}

TEST_F(CommandLine, BuildsSourcesInEveryEncodingOnAGermanDesktop)
{
    const ScopedVariable locale("LC_ALL", "de_DE.UTF-8");
    scratch.write("größe 1/x.csv", "1,5;2,25\r\n");
    for (const std::string encoding : {"UTF-8", "UTF-16LE", "UTF-16BE", "ISO-8859-1"}) {
        const auto encoded = [&](const QString &text) {
            return QByteArray(QStringEncoder(encoding.c_str(), QStringEncoder::Flag::WriteBom)(text)).toStdString();
        };
        scratch.write("größe 1/h.h", encoded("// Maß\r\ntypedef float real;\r\n"));
        scratch.write("größe 1/k.cl",
                      encoded("#include \"h.h\"\r\nkernel void k(global real *x) { x[0] *= 0.5f; } // ½\r\n"));
        answer("run 'größe 1/k.cl' --device pocl --global 1 --arg 'x=@größe 1/x.csv' --save x=out.csv");
        EXPECT_EQ(scratch.read("out.csv"), "0.75\n2.25\n");
    }
}

TEST_F(CommandLine, FlagsOverrideTheProject)
{
    scratch.write("x.csv", "1;2,5\n");
    const json result =
        answer("run '" SOURCE_ROOT
               "/tests/data/format-1/sample.kpad' --device pocl --param size=2 --arg x=@x.csv --arg a=-2 --print x");
    EXPECT_EQ(result.at("buffers").at("x").at("values"), json::parse("[-2, -5]"));
}

TEST_F(CommandLine, LaunchesInThreeDimensionsWithAnOffset)
{
    const json result = run("kernel void k(global int *o) { o[get_group_id(2) * 2 + get_local_id(0)] = "
                            "get_global_id(0) + get_global_id(1) + get_global_id(2); }",
                            "--arg o=[4] --global 2,1,2 --local 2,1,1 --offset 10,100,1000 --print o");
    EXPECT_EQ(result.at("buffers").at("o").at("values"), json::parse("[1110, 1111, 1111, 1112]"));
}

TEST_F(CommandLine, BindsNullSharedAndNamedTypes)
{
    const auto *source = "typedef short word; kernel void k(global const word *in, global word *out, global int *none) "
                         "{ out[0] = in[0] + (none == 0); }";
    EXPECT_EQ(run(source, "--arg 'in=short[1] 4' --arg 'out=&in' --arg none=null --print in")
                  .at("buffers")
                  .at("in")
                  .at("values"),
              json::parse("[5]"));
    EXPECT_THAT(failure("kernel void k(global int *p) { p[1] = 1; }", "--arg p=null --global 1", "crashed", 4),
                HasSubstr("'p' is null"));
}

TEST_F(CommandLine, SeesAWriteThroughAConstPointer)
{
    run("kernel void k(global const float *x) { ((global float *)x)[0] = 9; }", "--arg x=1 --expect x=1", "mismatch",
        1);
}

TEST_F(CommandLine, KeepsNamesThatBuiltInFunctionsHaveToo)
{
    const auto *source = "kernel void dot(global int *min, int length) { min[0] = length; }";
    run(source, "--kernel dot --arg length=5 --arg min=0 --expect min=5");
    EXPECT_THAT(failure("kernel void k() { barrier(1); sqrt(1, 2); }", "", "build-failed", 3),
                HasSubstr("call to 'sqrt'"));
}

TEST_F(CommandLine, NoInitOutputsMustBeWrittenInFull)
{
    const auto *source = "kernel void k(global uchar *o) { o[get_global_id(0)] = get_global_id(0); }";
    run(source, "--arg 'o=[256] noinit'");
    EXPECT_THAT(failure(source, "--arg 'o=[256] noinit' --global 250", "mismatch", 1),
                HasSubstr("did not write 6 of its 256 values; the first is o[250]"));
}

TEST_F(CommandLine, NamesTheElementOfAnAccessOutsideABuffer)
{
    const auto *source =
        "kernel void k(global float *out, int at, int write) { if (write) out[at] = 1; else out[0] = out[at]; }";
    const auto access = [&](const std::string &flags) {
        return failure(source, "--global 1 --arg out=[1001] " + flags, "crashed", 4);
    };
    EXPECT_THAT(access("--arg at=1001"), HasSubstr("wrote outside a buffer: out[1001] is past its 1,001 elements"));
    EXPECT_THAT(access("--arg at=-1"), HasSubstr("out[-1] is before its first element"));
    EXPECT_THAT(access("--arg at=50000 --arg write=0"), HasSubstr("read outside a buffer: out[50000]"));
    device = "sim";
    EXPECT_THAT(access("--arg at=1001"), HasSubstr("wrote outside a buffer: out[1001] is past its 1,001 elements"));
}

TEST_F(CommandLine, CapsPrintf)
{
    const json result = run(kernels::flood, "");
    EXPECT_EQ(result.at("printf").get<std::string>().size(), 256U * 1024);
    EXPECT_THAT(result.at("diagnostics").at(0).at("message"), HasSubstr("the printf output was cut"));
    EXPECT_EQ(run(R"(kernel void k() { printf("a\xff\"\n"); })", "").at("printf"), "a\uFFFD\"\n");
}

TEST_F(CommandLine, AnswersBadInputInJsonToo)
{
    EXPECT_THAT(failure(kernels::add, "--arg nn=1", "bad-input", 2),
                HasSubstr("has no argument 'nn'; did you mean 'n'?"));
    for (const auto *flags : {"--nonsense", "--arg n", "--arg n=1.5", "--print d", "--expect d=1", "--timeout 0",
                              "--timeout soon", "--global x", "--kernel sub"})
        run(kernels::add, flags, "bad-input", 2);
    answer("run", "bad-input", 2);
    answer("run none.cl", "bad-input", 2);
    scratch.write("p.kpad", "format = 1\nsource = k.cl\n");
    EXPECT_EQ(answer("run p.kpad", "bad-input", 2).at("diagnostics").at(0).at("line"), 2);
    run(kernels::add, "--global 1000 --local 64", "refused", 4);
    run(kernels::add, "--arg 'a=[1 << 40]'", "refused", 4);
    EXPECT_THAT(failure(kernels::add, "--options -cl-nonsense", "build-failed", 3), HasSubstr("-cl-nonsense"));
}

TEST_F(CommandLine, HelpHasExamples)
{
    for (const std::string command : {"", "devices", "build", "run"}) {
        EXPECT_THAT(text(command + " --help"), HasSubstr("Examples:\n  kernelpad " + command));
        EXPECT_EQ(process.exitCode(), 0);
    }
}

TEST_F(CommandLine, CtrlCCancels)
{
    const int worker = startEndlessKernel();
    ::kill(static_cast<int>(process.processId()), SIGINT);
    ASSERT_TRUE(process.waitForFinished());
    EXPECT_EQ(process.exitCode(), 130);
    EXPECT_EQ(json::parse(process.readAllStandardOutput().toStdString()).at("status"), "cancelled");
    EXPECT_FALSE(isRunning(worker));
}

TEST_F(CommandLine, NoWorkerOutlivesAKilledParent)
{
    const int worker = startEndlessKernel();
    process.kill();
    process.waitForFinished();
    for (int tries = 0; tries < 500 && isRunning(worker); ++tries)
        QThread::msleep(20);
    EXPECT_FALSE(isRunning(worker));
}

TEST_F(CommandLine, TheGalleryPasses)
{
    const auto projects = filesIn(SOURCE_ROOT "/kernels/gallery", ".kpad");
    ASSERT_GE(projects.size(), 11U);
    for (const fs::path &project : projects) {
        const json result = answer(format("run '{}' --device pocl", project.string()));
        EXPECT_EQ(contains(result.at("message").get<std::string>(), "the output matches"),
                  project.stem() != "mandelbrot")
            << project;
        EXPECT_EQ(result.at("diagnostics"), json::array()) << project;
    }
}

std::vector<std::string> testedDevices()
{
    const char *chosen = std::getenv("KERNELPAD_TEST_DEVICES");
    return splitWords(chosen ? chosen : "pocl sim rusticl");
}

INSTANTIATE_TEST_SUITE_P(EveryRuntime, CommandLineOn, testing::ValuesIn(testedDevices()));

TEST_P(CommandLineOn, PlacesErrorsInTheUsersFiles)
{
    scratch.write("my headers/h.h", "#pragma once\n#if 0\n#include \"gone.h\"\n#endif\nint f() { return absent; }\n");
    const json result = run("\xEF\xBB\xBF// größe\r\n#include <h.h>\r\n#include <h.h>\r\nkernel void k(global int *o) "
                            "{\r\n  o[0] = nope;\r\n}",
                            "-I 'my headers' -D 'X=1 + 1'", "build-failed", 3);
    std::vector<std::string> places;
    for (const json &diagnostic : result.at("diagnostics"))
        places.push_back(format("{}:{}:{}", fs::path(diagnostic.at("file")).filename().string(),
                                int(diagnostic.at("line")), int(diagnostic.at("column"))));
    EXPECT_THAT(places, testing::ElementsAre("h.h:5:18", "k.cl:5:10"));
}

TEST_P(CommandLineOn, PassesEveryBuiltInType)
{
    for (const std::string &scalar : splitWords(
             device == "rusticl" ? "char int float" : "char uchar short ushort int uint long ulong float double")) {
        std::vector<std::string> parameters;
        std::string body;
        std::string flags = "--global 1";
        for (const std::string width : {"", "2", "3", "4", "8", "16"}) {
            const std::string type = scalar + width;
            parameters.push_back(
                format("{0} v{1}, constant {0} *c{1}, local {0} *l{1}, global {0} *g{1}", type, width));
            body += format("l{0}[1] = c{0}[1]; g{0}[1] = v{0} + l{0}[1];\n", width);
            flags += format(" --arg 'v{0}={1}' --arg 'c{0}=[2] i * 50 + lane' --arg g{0}=[2] --arg l{0}=[2] --expect "
                            "'g{0}=[2] i ? 57 + {2} * lane : 0'",
                            width, width.empty() ? "7" : "7 + lane", width.empty() ? 1 : 2);
        }
        run(format("kernel void k({}) {{\n{}}}", join(parameters, ", "), body), flags);
    }
}

TEST_P(CommandLineOn, KeepsHalvesAndLongsExact)
{
    const json result = run("kernel void k(global half *h, global ulong *u, long s) { vstore_half(vload_half(0, h) * "
                            "2, 1, h); u[0] += s; }",
                            "--global 1 --arg h=0.375,0 --arg u=18446744073709551615 --arg s=-2 --print h --print u");
    EXPECT_EQ(result.at("buffers").at("h").at("values"), json::parse("[0.375, 0.75]"));
    EXPECT_EQ(result.at("buffers").at("u").at("values").dump(), "[18446744073709551613]");
}

TEST_P(CommandLineOn, TimesByAClockThatIsTrue)
{
    const json result =
        answer(format("run '" SOURCE_ROOT "/kernels/gallery/01-vector-add/vector_add.kpad' --device {}", device));
    EXPECT_EQ(result.at("clock"), device == "rusticl" ? "host" : "device");
    EXPECT_GT(result.at("time_ns"), 1);
}

} // namespace
} // namespace kernelpad::test
