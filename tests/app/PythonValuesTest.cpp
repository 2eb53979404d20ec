#include "core/base/Files.h"
#include "tests/support/CommandLine.h"

namespace kernelpad::test {
namespace {

using testing::HasSubstr;

class PythonValues : public CommandLine
{
protected:
    json runAdd(const std::string &python, const std::string &flags, const std::string &status = "ok", int exitCode = 0)
    {
        scratch.write("ref.py", "import numpy as np\n" + python);
        return run(kernels::add, flags, status, exitCode);
    }

    void inPython(const std::string &code)
    {
        QProcess python;
        python.setWorkingDirectory(QString::fromStdString(scratch.path()));
        python.start("/usr/bin/python3", {"-c", QString::fromStdString("import numpy as np\n" + code)});
        ASSERT_TRUE(python.waitForFinished());
        ASSERT_EQ(python.exitCode(), 0) << python.readAllStandardError().toStdString();
    }

    WithNumPy numPy;
};

TEST_F(PythonValues, AReferenceFollowsTheSizesAndMayComputeInFloat64)
{
    const std::string reference = "def add(b, a): return a.astype(np.float64) + b\ndef wrong(a, b): return a - b\n";
    for (const int count : {3, 1001}) {
        const json result =
            runAdd(reference, format("--arg n={} --arg 'a=[n] rand()' --expect c=python:ref.py:add", count));
        EXPECT_EQ(result.at("mismatches").at("c"), 0);
        EXPECT_EQ(result.at("diagnostics"), json::array());
    }
    EXPECT_EQ(runAdd(reference, "--arg a=1,2 --arg b=0,5 --expect c=python:ref.py:wrong", "mismatch", 1)
                  .at("mismatches")
                  .at("c"),
              1);
}

TEST_F(PythonValues, AFunctionGetsShapesVectorsStructsParametersAndDefines)
{
    scratch.write("ref.py", R"(
def both(m, v, p, k, f, size, TILE, unknown=7):
    assert m.shape == (2, 3) and m.dtype == "int16" and v.shape == (2, 3) and list(p["mass"]) == [0.5, 1.5]
    assert (type(k), k, f, size, TILE, unknown) == (int, -4, 0.25, 9, 16, 7)
    print("called")
    return {"m": m + 1, "v": v * 2}
)");
    const json result = run(
        "typedef struct { char tag; float mass; } P;\n"
        "kernel void k(global short *m, global float3 *v, global const P *p, int k, float f)\n"
        "{ int i = get_global_id(0); m[i] += 1; if (i < 2) v[i] *= 2; }",
        "--global 6 --arg 'm=[2, 3] i' --arg 'v=[2] i + lane' --arg 'p=[2] {.mass = i + 0.5}' --arg k=-4 --arg f=0.25 "
        "--param size=9 -D TILE=16 --expect m=python:ref.py:both --expect v=python:ref.py:both");
    EXPECT_EQ(result.at("mismatches"), json({{"m", 0}, {"v", 0}}));
    EXPECT_THAT(result.at("diagnostics").at(0).at("message").get<std::string>(), HasSubstr("both() printed: called"));
}

TEST_F(PythonValues, InputsAndNumbersComeFromPythonAndRepeatWithTheSeed)
{
    const std::string inputs = "def size(): return 5\ndef make(n): return np.random.rand(n)\n";
    const auto valuesWith = [&](const std::string &flags) {
        return runAdd(inputs, "--arg a=python:ref.py:make --print a " + flags).at("buffers").at("a").at("values");
    };
    const json first = valuesWith("--arg n=python:ref.py:size");
    EXPECT_EQ(first.size(), 5);
    EXPECT_EQ(valuesWith("--arg n=5"), first);
    EXPECT_NE(valuesWith("--arg n=5 --seed 1"), first);
    EXPECT_GT(valuesWith("").size(), 5); // n is inferred first.
}

TEST_F(PythonValues, ASweepCallsTheReferenceOnce)
{
    scratch.write("ref.py", "def add(a, b):\n    open('calls', 'a').write('x')\n    return a + b\n");
    scratch.write("k.cl", kernels::add);
    answer("tune k.cl --device pocl --arg n=64 --sweep local=8,16 --seconds 0.05 --expect c=python:ref.py:add");
    EXPECT_EQ(scratch.read("calls"), "x");
}

TEST_F(PythonValues, EachFaultNamesItsCauseAndItsLine)
{
    const std::vector<std::tuple<std::string, int, std::string>> faults{
        {"def f(a):\n    return a[10**6]\n", 3, "IndexError"},
        {"def f(a)\n", 2, "SyntaxError"},
        {"import no_such_module\n", 2, "No module named 'no_such_module' in"},
        {"def f(a):\n    raise SystemExit(3)\n", 3, "SystemExit"},
        {"def f(aa): pass\n", 2, "did you mean 'a'?"},
        {"def f(a): pass\n", 2, "returned nothing"},
        {"def f(a): return a, a\n", 2, "returned a tuple"},
        {"def f(a): return {'d': a}\n", 2, "without the key 'c'; it has d"},
        {"def f(a): return a[1:]\n", 2, "it has 3 elements, but 'c' has 4"},
        {"def f(a): return [object()]\n", 2, "no array of numbers"},
        {"def g(a): pass\n", 0, "has no function 'f'; it has g"},
        {"import os\ndef f(a): os.abort()\n", 0, "ended without an answer (an abort)"}};
    for (const auto &[code, line, cause] : faults) {
        const json result = runAdd(code, "--no-check --arg n=4 --expect c=python:ref.py:f", "bad-input", 2);
        EXPECT_THAT(result.at("message").get<std::string>(), HasSubstr(cause));
        EXPECT_EQ(result.at("diagnostics").empty() ? json(0) : result.at("diagnostics").at(0).at("line"), line) << code;
    }
    EXPECT_THAT(runAdd("", "--expect c=python:ref.py", "bad-input", 2).at("message").get<std::string>(),
                HasSubstr("python:ref.py:softmax"));
    EXPECT_THAT(
        runAdd("", "--expect c=python:ref.py:f --python absent", "bad-input", 2).at("message").get<std::string>(),
        HasSubstr("cannot start absent"));
}

TEST_F(PythonValues, AnEndlessFunctionIsKilledWithItsChildren)
{
    runAdd("", "");
    runAdd("import subprocess\ndef f(a):\n    open('child', 'w').write(str(subprocess.Popen(['sleep', '999']).pid))\n"
           "    while True: pass\n",
           "--expect c=python:ref.py:f --build-timeout 5", "timeout", 4);
    EXPECT_FALSE(isRunning(std::stoi(scratch.read("child"))));
}

TEST_F(PythonValues, ArraysAreTakenFromNpzFiles)
{
    inPython("np.savez('plain.npz', a=[1, 2], other=[30, 40]); np.savez_compressed('one.npz', np.float32([5, 6]))");
    const auto sumWith = [&](const std::string &flags) {
        return run(kernels::add, flags + " --print c").at("buffers").at("c").at("values");
    };
    EXPECT_EQ(sumWith("--arg a=@plain.npz --arg b=@plain.npz:other"), json({31, 42}));
    EXPECT_EQ(sumWith("--arg a=@one.npz --arg b=@one.npz:arr_0"), json({10, 12}));
    EXPECT_THAT(failure(kernels::add, "--arg b=@plain.npz", "bad-input", 2), HasSubstr("name one, as in @plain.npz:a"));
    EXPECT_THAT(failure(kernels::add, "--arg b=@plain.npz:othr", "bad-input", 2), HasSubstr("did you mean 'other'?"));
    scratch.write("cut.npz", scratch.read("plain.npz").substr(0, 100));
    EXPECT_THAT(failure(kernels::add, "--arg b=@cut.npz", "bad-input", 2), HasSubstr("cut short"));
}

TEST_F(PythonValues, LabsAndSubmissionsNeverRunPython)
{
    const std::string marker = scratch.path("ran");
    scratch.write("class/ann/ref.py", format("open(\"{}\", 'w')\ndef f(a, b): return a + b\n", marker));
    scratch.write("class/ann/k.cl", kernels::add);
    scratch.write("class/ann/k.kpad", "source = 'k.cl'\n[args]\nn = 8\n[expect]\nc = 'python:ref.py:f'\n");
    answer("lab make class/ann/k.kpad --device pocl --out lab");
    EXPECT_THAT(scratch.read("lab/lab.toml"), testing::Not(HasSubstr("python")));
    std::filesystem::remove(marker);

    EXPECT_THAT(text("grade lab class --device pocl"), HasSubstr("1 of 1"));
    answer("lab check lab class/ann/k.kpad --device pocl");
    std::string lab = scratch.read("lab/lab.toml");
    scratch.write("lab/lab.toml", lab.replace(lab.rfind("\"solution\""), 10, "\"python:ref.py:f\""));
    EXPECT_THAT(answer("lab check lab class/ann/k.cl --device pocl", "bad-input", 2).at("message").get<std::string>(),
                HasSubstr("a lab never runs Python"));
    EXPECT_FALSE(std::filesystem::exists(marker));
}

} // namespace
} // namespace kernelpad::test
