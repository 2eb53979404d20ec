#include "tests/support/CommandLine.h"

namespace kernelpad::test {
namespace {

using testing::HasSubstr;

constexpr auto groupSums = R"(#define WIDTH 8
typedef struct { char tag; float weight; } Term;
kernel void sums(global const float *in, global float *out, local float *part, Term term, float3 lambda, int n)
{
    int i = get_global_id(0), l = get_local_id(0);
    part[l] = i < n ? in[i] * term.weight + term.tag + lambda.z : 0; // "quoted" \ and é
    barrier(CLK_LOCAL_MEM_FENCE);
    float sum = 0;
    for (int k = 0; k < WIDTH; ++k)
        sum += part[k];
    if (l == 0)
        out[get_group_id(0)] = sum;
})";

class ExportFunction : public CommandLine
{
protected:
    void SetUp() override
    {
        scratch.write("k.cl", groupSums);
        scratch.write("k.kpad",
                      "source = 'k.cl'\nglobal = ['round_up(size, WIDTH)']\nlocal = ['WIDTH']\n[params]\nsize = 16\n"
                      "[args]\nn = 'size'\nin = '[size] 1'\nout = '[ceil_div(n, local_x)]'\npart = '[WIDTH]'");
    }

    std::string outputOf(const std::string &command)
    {
        QProcess shell;
        shell.setProcessChannelMode(QProcess::MergedChannels);
        shell.setWorkingDirectory(QString::fromStdString(scratch.path()));
        shell.start("sh", {"-c", QString::fromStdString(command)});
        EXPECT_TRUE(shell.waitForFinished(300000));
        return shell.readAll().toStdString();
    }
};

TEST_F(ExportFunction, InPythonItTakesOtherSizes)
{
    EXPECT_EQ(answer("export k.kpad --device pocl --to python --function --out .").at("files"), json({"run_sums.py"}));
    scratch.write("use.py", R"(import numpy as np
from run_sums import run_sums
out = np.zeros(3, np.float32)
run_sums(np.ones(20), out, (1, 2.0), (0, 0, 7), 20)
print(out)
for short, kind in ((out[:2], ValueError), (np.zeros(3), TypeError)):
    try:
        run_sums(np.ones(20), short, (1, 2.0), (0, 0, 7), 20)
    except kind as error:
        print(error)
)");
    EXPECT_EQ(
        outputOf("/usr/bin/python3 -W ignore use.py"),
        "[80. 80. 40.]\nout has 2 elements, and needs 3\nout must be a writable, contiguous NumPy array of float32\n");
}

TEST_F(ExportFunction, InPythonItRefusesWhatItWouldMisread)
{
    scratch.write("pick.cl", "kernel void pick(global const int *at, global const float3 *p, global float *y, int k)"
                             "{ y[0] = p[at[0]].x * k; }");
    answer(
        "export pick.cl --device pocl --global 1 --arg at=[1] --arg p=[2] --arg y=[1] --to python --function --out .");
    EXPECT_THAT(scratch.read("run_pick.py"), HasSubstr("The length of p is not checked. It was 2 in the project."));
    scratch.write("use.py", R"(import numpy as np
from run_pick import run_pick
y, p = np.zeros(1, np.float32), np.arange(8).reshape(2, 4)
for arguments in (([1.0], p, y, 2), ([0.7], p, y, 2), (np.array([2**32]), p, y, 2), ([0], np.ones((4, 3)), y, 2),
                  ([0], p, y, 0.5)):
    try:
        run_pick(*arguments)
        print(y)
    except ValueError as error:
        print(error)
)");
    EXPECT_EQ(outputOf("/usr/bin/python3 -W ignore use.py"),
              "[8.]\nat has a value that does not fit int32\nat has a value that does not fit int32\n"
              "each vector of p takes 4 numbers, which do not fill its rows\nk has a value that does not fit int32\n");
}

TEST_F(ExportFunction, InCppItTakesOtherSizes)
{
    answer("export k.kpad --device pocl --to cpp --function --out .");
    scratch.write("use.cpp", R"(#include "run_sums.hpp"
#include <iostream>
int main()
{
    run_sums_types::Term term{};
    term.tag = 1;
    term.weight = 2;
    for (const int count : {3, 2}) try {
        std::vector<float> out(count);
        run_sums(std::vector<float>(20, 1), out, term, {{0, 0, 7}}, 20);
        std::cout << out[0] << " " << out[2] << "\n";
    } catch (const std::length_error &error) {
        std::cout << error.what();
    }
})");
    EXPECT_EQ(outputOf("g++ -std=c++17 -Wall -Wextra -Wno-ignored-attributes -Werror use.cpp -lOpenCL && ./a.out"),
              "80 40\nout has 2 elements, and needs 3");
}

TEST_F(ExportFunction, AFixedLaunchBecomesAParameterAndAScriptIsRefused)
{
    answer("export k.kpad --device pocl --to python --function --global 16 --out .");
    EXPECT_THAT(scratch.read("run_sums.py"),
                HasSubstr("def run_sums(in_, out, term, lambda_, n, global_x, queue=None)"));
    EXPECT_THAT(text("export '" SOURCE_ROOT
                     "/kernels/gallery/14-jacobi/jacobi.kpad' --device pocl --to cpp --function --out ."),
                HasSubstr("has a host script"));
}

} // namespace
} // namespace kernelpad::test
