#pragma once

#include "tests/support/Support.h"

#include <string>

namespace kernelpad::test {

/// A kernel for the sample lab, in which `i` is the work-item's id.
inline std::string sampleKernel(const std::string &body, const std::string &before = {})
{
    return before
           + "kernel void twice(global const int *x, global int *y, int n)\n{\n    int i = get_global_id(0);\n    "
           + body + "\n}\n";
}

constexpr auto sampleAnswer = "if (i < n) y[i] = 2 * x[i];";

/// Four cases for 1, 2, 3 and 4 points. The hidden one comes second, and all its inputs are 987654.
inline std::filesystem::path writeSampleLab(const Scratch &scratch, const std::string &folder = "lab")
{
    scratch.write(folder + "/starter.cl", sampleKernel("// TODO"));
    scratch.write(folder + "/solution.cl", sampleKernel(sampleAnswer, "// the-secret-of-the-solution\n"));
    scratch.write(folder + "/instructions.md", "Double **x**. <b>Not bold</b>");
    return scratch
        .write(folder + "/lab.toml", R"toml(format = 1
title = "Twice"
kernel = "twice"
global = ["round_up(n, 8)"]
local = [8]
hints = ["First hint", "Second hint"]
timeout = 2
max_instructions = 300000

[args]
x = "[n] i + 1"
y = "[n] noinit"
n = 16

[expect]
y = "[n] 2 * x[i]"

[[case]]
name = "Whole"

[[case]]
name = "Secret" # the-secret-of-a-comment
points = 2
hidden = true
args = { n = 21, x = "[n] 987654" }

[[case]]
name = "Ragged"
points = 3
args = { n = 13 }
expect = { y = "solution" }

[[case]]
name = "Thrifty"
points = 4
args = { n = 40 }
budget = { global_loads = "n" }
)toml")
        .parent_path();
}

/// Takes a case of the sample lab off the simulator, so that it runs on the device.
inline void runOnDevice(const Scratch &scratch, const std::string &caseName)
{
    std::string text = scratch.read("lab/lab.toml");
    text.insert(text.find("name = \"" + caseName), "check = false\n");
    scratch.write("lab/lab.toml", text.substr(0, text.find("budget =")));
}

} // namespace kernelpad::test
