#include "tests/support/CommandLine.h"

#include <csignal>

namespace kernelpad::test {
namespace {

using testing::HasSubstr;

class Capture : public CommandLine
{
protected:
    static std::string programFor(const std::string &part)
    {
        return format("-- /usr/bin/python3 '" SOURCE_ROOT "/tests/data/capture/program.py' {}", part);
    }

    /// The kernels by their names.
    json capture(const std::string &flags, const std::string &part)
    {
        text(format("capture --out out {} {}", flags, programFor(part)));
        json kernels;
        for (const json &kernel : json::parse(scratch.read("out/capture.json")).at("kernels").get<std::vector<json>>())
            kernels[kernel.at("name").get<std::string>()] = kernel;
        return kernels;
    }

    json replay(const std::string &project, const std::string &flags = {})
    {
        return answer(format("run {} --device pocl {}", project, flags));
    }
};

TEST_F(Capture, TheProgramKeepsItsOutputAndItsExitCode)
{
    start("capture --out out " + programFor("steps"));
    ASSERT_TRUE(process.waitForFinished(120000));
    EXPECT_EQ(process.readAllStandardOutput().toStdString(), "sum 16128.0 properties 0\n");
    EXPECT_EQ(process.exitCode(), 7);
    EXPECT_THAT(process.readAllStandardError().toStdString(), testing::ContainsRegex("1  slow .*\n.* 300  scale "));

    const json kernels = json::parse(scratch.read("out/capture.json")).at("kernels");
    EXPECT_EQ(kernels.at(0).at("estimated"), false);
    EXPECT_EQ(kernels.at(1).at("estimated"), true);
    EXPECT_NEAR(kernels.at(0).at("share").get<double>() + kernels.at(1).at("share").get<double>(), 1, 1e-9);
    EXPECT_THAT(scratch.read("out/scale/scale.kpad"), HasSubstr("y = \"&x\""));
    EXPECT_EQ(replay("out/scale/scale.kpad").at("mismatches").at("y"), 0);
    answer("run out/scale/scale.kpad --device pocl --arg a=3", "mismatch", 1);
    EXPECT_FALSE(std::filesystem::exists(scratch.path("out/.recording")));
    EXPECT_THAT(text("capture --out out -- true"), HasSubstr("out is in use"));
}

TEST_F(Capture, FlagsChooseKernelsAndLaunches)
{
    const json kernels = capture("--kernel 'sc*' --launch 3,200,999", "steps");
    EXPECT_EQ(kernels.at("slow").at("projects"), json::array());
    EXPECT_EQ(kernels.at("scale").at("not_captured"), json({"launch 999: the kernel was launched only 300 times"}));
    EXPECT_EQ(replay("out/scale-launch3/scale.kpad", "--print y").at("buffers").at("y").at("values").at(5), 40);
    EXPECT_THAT(scratch.read("out/scale-launch200/scale.kpad"), HasSubstr("a = 1\n"));
}

TEST_F(Capture, EveryKindOfArgumentReplaysExactly)
{
    EXPECT_EQ(capture("", "kinds").at("kinds").at("not_captured"), json::array());
    const json result = replay("out/kinds/kinds.kpad", "--ulp 0");
    EXPECT_EQ(result.at("mismatches"), json({{"bodies", 0}, {"bytes", 0}, {"points", 0}, {"to", 0}}));
    EXPECT_EQ(result.at("launch"), json({{"global", {4}}, {"local", {2}}, {"offset", {2}}}));
    EXPECT_EQ(result.at("defaults"), json::object());
    answer("run out/kinds/kinds.kpad --device pocl -D TERM=4", "mismatch", 1);

    answer("pack out/kinds/kinds.kpad --out kinds.kpack");
    std::filesystem::remove_all(scratch.path("headers"));
    std::filesystem::remove_all(scratch.path("out"));
    replay("kinds.kpack");
}

TEST_F(Capture, HeadersAreKeptAsTheyWereAtTheBuild)
{
    scratch.write("generate.py", R"(import pathlib, tempfile, numpy as np, pyopencl as cl
context = cl.Context([p for p in cl.get_platforms() if "Portable" in p.name][0].get_devices())
queue = cl.CommandQueue(context)
with tempfile.TemporaryDirectory() as name:
    folder = pathlib.Path(name, "inner")
    folder.mkdir()
    (folder / "first.h").write_text('#include "../value.h"')
    for value in (2, 3):
        (folder / "../value.h").write_text(f"#define VALUE {value}")
        source = "#include <first.h>\nkernel void fill(global int *x) { x[0] = VALUE; }"
        x = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=np.zeros(1, np.int32))
        cl.Program(context, source).build(["-I", str(folder)]).fill(queue, (1,), None, x).wait()
)");
    text("capture --out out -- /usr/bin/python3 generate.py");
    std::filesystem::rename(scratch.path("out"), scratch.path("moved"));
    const json kernels = json::parse(scratch.read("moved/capture.json")).at("kernels");
    ASSERT_EQ(kernels.size(), 2U) << kernels;
    std::set<int> values;
    for (const json &kernel : kernels) {
        ASSERT_EQ(kernel.at("projects").size(), 1U) << kernel;
        const std::filesystem::path project = kernel.at("projects").at(0).get<std::string>();
        const std::string moved = format("moved/{}/fill.kpad", project.parent_path().filename().string());
        values.insert(answer(format("run {} --device pocl --print x", moved))
                          .at("buffers")
                          .at("x")
                          .at("values")
                          .at(0)
                          .get<int>());
    }
    EXPECT_EQ(values, (std::set{2, 3}));
}

TEST_F(Capture, WhatCannotBeCapturedIsNamedEvenAfterACrash)
{
    const json kernels = capture("--max-size 1", "obstacles");
    EXPECT_EQ(process.exitCode(), 128 + SIGABRT);
    for (const auto &[name, cause] :
         std::map<std::string, std::string>{{"overlapping", "argument 2 overlaps a part of argument 1"},
                                            {"large", "would pass the limit of 1 MiB"},
                                            {"shared", "shared virtual memory"},
                                            {"scale", "it has no source"},
                                            {"gated", "user event"}}) {
        EXPECT_THAT(kernels.at(name).at("not_captured").at(0).get<std::string>(), HasSubstr(cause));
        EXPECT_FALSE(std::filesystem::exists(scratch.path("out") / name));
    }
}

TEST_F(Capture, BadCommandsAreRefused)
{
    EXPECT_THAT(text("capture --out a -- no-such-program"), HasSubstr("cannot start no-such-program"));
    EXPECT_EQ(process.exitCode(), 2);
    EXPECT_THAT(text("capture --out a --launch 0 -- true"), HasSubstr("launches are numbers from 1"));
    EXPECT_THAT(text("capture --out a"), HasSubstr("the program must follow"));
    EXPECT_THAT(text("capture --out a -- echo --json"), testing::StartsWith("--json\nnothing was captured"));
}

TEST_F(Capture, AFolderOfTheInterceptLayerOpens)
{
    const auto bytesOf = [](const auto &value) {
        return std::string(reinterpret_cast<const char *>(&value), sizeof value);
    };
    scratch.write("dump/kernel.cl", "kernel void k(global const int *x, global int *y, int n, local int *s)\n"
                                    "{ int i = get_global_id(0); s[i] = x[i]; y[i] = s[i] * n + TERM; }");
    scratch.write("dump/kernelName.txt", "k");
    scratch.write("dump/buildOptions.txt", "-DTERM=1\r\n");
    scratch.write("dump/worksizes.txt", "2 \r\n0 \r\n0 \r\n");
    scratch.write("dump/Argument0.bin", bytesOf(0x1000L));
    scratch.write("dump/Argument1.bin", bytesOf(0x2000L));
    scratch.write("dump/Argument2.bin", bytesOf(10));
    scratch.write("dump/Local3.txt", "8");
    scratch.write("dump/Pre/Enqueue_0007_Kernel_k_Arg_0_Buffer_0001.bin", bytesOf(std::array{3, 4}));
    scratch.write("dump/Pre/Enqueue_0007_Kernel_k_Arg_1_Buffer_0002.bin", bytesOf(std::array{0, 0}));
    scratch.write("dump/Post/Enqueue_0007_Kernel_k_Arg_1_Buffer_0002.bin", bytesOf(std::array{31, 41}));
    EXPECT_EQ(replay("dump").at("mismatches"), json({{"y", 0}}));
    answer("run dump/kernelName.txt --device pocl --arg n=11", "mismatch", 1);
    std::filesystem::remove(scratch.path("dump/kernel.cl"));
    EXPECT_THAT(text("run dump"), HasSubstr("built from a binary"));
}

} // namespace
} // namespace kernelpad::test
