import importlib.metadata
import os
import signal
import subprocess
import threading
import time
from pathlib import Path

import kernelpad
import numpy as np
import pytest
from kernelpad.session import program, session_for

SAXPY = """kernel void saxpy(float a, global const float *x, global float *y, int n)
{
    int i = get_global_id(0);
    if (i < n)
        y[i] += a * x[i];
}"""


def load(source=SAXPY, device="pocl", **settings):
    return kernelpad.load(source, device=device, seconds=0.05, **settings)


def server():
    return session_for(None).connection._process


def test_it_is_typed_and_has_the_programs_version():
    assert (Path(kernelpad.__file__).parent / "py.typed").exists()
    version = subprocess.check_output([program(), "--version"], text=True).split()[1]
    assert version == importlib.metadata.version("kernelpad")
    assert "cpu" in [device["type"] for device in kernelpad.devices()]


def test_what_is_left_out_is_inferred_and_no_array_is_changed():
    y = np.ones(3, np.float32)
    result = load().run(a=2, x=[1, 2, 3], y=y)
    assert (result["y"].tolist(), result["y"].dtype, result["n"], y.tolist()) == ([3, 5, 7], np.float32, 3, [1, 1, 1])
    assert result.inferred == {"n": "count(x)"}
    assert load().run(n=5, a=1, x="[n] i", y="[n]")["y"].tolist() == [0, 1, 2, 3, 4]


@pytest.mark.parametrize("count", [7, 300_000])
def test_repeats_follow_the_data_and_keep_earlier_results(count):
    kernels = load(quick_check=False), load(SAXPY.replace("+=", "-="), quick_check=False)
    random = np.random.default_rng(1)
    kept = []
    for step in range(12):
        a, x, y = step // 4 + 0.5, random.random(2 * count)[::2], random.random(count, np.float32)
        kept.append((kernels[step % 2].run(a=a, x=x, y=y), y + (-1) ** step * a * x))
    assert ["again" in result.message for result, _ in kept] == [False] * 2 + [True] * 10
    for result, expected in kept:
        np.testing.assert_allclose(result["y"], expected, atol=1e-6)
    assert len(kernels[0].run(a=1, x=x[:5], y=y[:5])["y"]) == 5
    with pytest.raises(kernelpad.InputError, match="1e\\+300"):
        kernels[0].run(a=1, x=np.full(5, 1e300), y=y[:5])


@pytest.mark.parametrize("device, count", [("pocl", 4), ("pocl", 300_000), ("oclgrind", 9000), ("rusticl", 30_000)])
def test_a_repeated_result_shares_no_memory(device, count):
    kernel = load("kernel void k(global const float2 *x, global const int *m, global float *y)"
                  "{ int i = get_global_id(0); y[i] = x[i].y * m[0]; }", quick_check=False, device=device)
    x = np.zeros(2 * count, np.float32)
    results = []
    for value in range(4):
        x[:] = value
        results.append(kernel.run(x=x, m=[2]))
    assert "again" in results[1].message
    assert [(each["x"].shape, each["x"][-1, 1], each["y"][-1]) for each in results] == [
        ((count, 2), value, 2 * value) for value in range(4)]
    results[-1]["x"][:] = results[-1]["m"][:] = 99
    assert (x[0], results[-2]["m"][0], kernel.run(x=x, m=[2])["y"][0]) == (3, 2, 6)


def test_a_forked_process_keeps_the_results_that_it_inherits():
    kernel = load(quick_check=False)
    x = np.ones(100_000, np.float32)
    result = [kernel.run(a=1, x=x, y=x) for _ in range(2)][-1]
    reader, writer = os.pipe()
    if (child := os.fork()) == 0:
        os.read(reader, 1)
        os._exit(int(result["y"][0]))
    kernel.run(a=5, x=x, y=x)
    os.write(writer, b"!")
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 2


@pytest.mark.parametrize("index", [-1, 100_001, 200_000])
def test_a_repeat_still_catches_a_write_outside_its_array(index):
    kernel = load("kernel void k(global const float *at, global float *y) { y[(int)at[0]] += 1; }",
                  global_size=1, quick_check=False)
    y = np.zeros(100_001, np.float32)
    assert [kernel.run(at=[at], y=y)["y"][:3].tolist() for at in (0.0, 1.0, 2.0)] == np.eye(3).tolist()
    with pytest.raises(kernelpad.KernelFault):
        kernel.run(at=[float(index)], y=y)


@pytest.mark.parametrize("mistake", ["x[i] / a", "x[i]"])
def test_the_assertion_is_not_fooled_by_a_factor_of_one(mistake):
    assert "a * x[i]" in SAXPY
    with pytest.raises(kernelpad.Mismatch):
        kernelpad.assert_correct(load(SAXPY.replace("a * x[i]", mistake)), {"y": lambda a, x, y: a * x + y}, n=5)


def test_a_repeat_follows_indexes_dependent_values_and_the_source(tmp_path):
    gather = load("kernel void k(global const int *at, global const float *x, global float *y)"
                  "{ y[get_global_id(0)] = x[at[get_global_id(0)]]; }")
    assert [gather.run(at=[at, 0], x=[5.0, 6.0])["y"][0] for at in (0, 0, 1)] == [5, 5, 6]
    with pytest.raises(kernelpad.KernelFault):
        gather.run(at=[2, 0], x=[5.0, 6.0])

    file = tmp_path / "k.cl"
    file.write_text(SAXPY)
    kernel = load(file)
    assert [kernel.run(a=a, x=[x], y="[1] x[0] * a")["y"][0] for a, x in ((1, 1.0), (1, 2.0), (3, 2.0))] == [2, 4, 12]
    assert [kernel.run(a=2, x=[1.0], y=[1.0])["y"][0] for _ in range(2)] == [3, 3]
    file.write_text(SAXPY.replace("+=", "="))
    assert kernel.run(a=2, x=[1.0], y=[1.0])["y"][0] == 2


def test_vectors_structs_images_and_cuda(capsys):
    body = np.dtype([("tag", "i1"), ("mass", "f4")])
    result = load("""typedef struct { char tag; float mass; } Body;
        kernel void k(global Body *b, Body extra, float2 v, global float3 *p, global void *raw, global int *absent,
                      read_only image2d_t picture)
        {
            b[0].mass += extra.mass + v.y + ((global short *)raw)[1] + (absent != 0);
            b[0].mass += read_imagef(picture, (int2)(1, 0)).x;
            p[0] = p[0].zyx;
            printf("tag %d\\n", extra.tag);
        }""", global_size=1).run(b=np.array([(1, 1)], body), extra=np.array((9, 10), body), v=(0, 100), p=[[1, 2, 3]],
                                 raw=np.int16([0, 1000]), absent=None, picture=np.full((2, 2, 4), 0.5, np.float32))
    assert (result["b"]["mass"][0], result["p"].tolist(), capsys.readouterr().out) == (1111.5, [[3, 2, 1]], "tag 9\n")
    twice = load("__global__ void twice(long long *x) { x[threadIdx.x] *= 2; }", grid=1, block=2)
    assert twice.run(x=[2**61, -3])["x"].tolist() == [2**62, -6]


@pytest.mark.parametrize("body, error, line", [
    ("x[i] = y;", kernelpad.BuildError, 3),
    ("x[i + 1] = 1;", kernelpad.KernelFault, 3),
    ("\nx[0] = i;", kernelpad.KernelFault, 4),
    ("*(global volatile int *)8 = x[i];", kernelpad.KernelFault, 3),
])
def test_a_fault_is_an_exception_with_its_file_and_line(body, error, line):
    with pytest.raises(error) as caught:
        load(f"kernel void k(global int *x)\n{{ int i = get_global_id(0);\n{body} }}", global_size=4).run(x=[0] * 4)
    assert (caught.value.file, caught.value.line) == ("kernel.cl", line)
    assert body.strip() in str(caught.value)
    assert load().run(a=1, x=[1], y=[1])["y"] == 2


def test_bad_input_names_its_cause():
    for arguments, cause in (({"z": 1}, "no argument 'z'"), ({"n": 1.5}, "whole number"),
                             ({"x": ["a"]}, "neither a number")):
        with pytest.raises(kernelpad.InputError, match=cause):
            load().run(**arguments)
    with pytest.raises(TypeError, match="'locl' is no setting"):
        load(locl=3)
    with pytest.raises(kernelpad.InputError, match="absent.cl"):
        load("absent.cl")


def test_the_assertion_needs_right_outputs_and_a_clean_check():
    def reference(a, x, y):
        return a * x + y
    assert kernelpad.assert_correct(load(), {"y": reference}, a=3)["a"] == 3
    with pytest.raises(AssertionError, match="not as expected"):
        kernelpad.assert_correct(load(SAXPY.replace("+=", "=")), {"y": reference}, y=[1, 2])
    with pytest.raises(AssertionError, match="race"):
        kernelpad.assert_correct(load("kernel void k(global int *y) { y[0] += get_global_id(0) == 0; }",
                                      global_size=4, local_size=4, quick_check=False), {"y": [1]}, y=[0])


def test_check_bench_tune_and_advise_give_results():
    racy = load("kernel void k(global int *y)\n{ y[0] = get_global_id(0); }", global_size=4).check()
    assert not racy and (racy.findings[0].kind, racy.findings[0].line) == ("race", 2)
    assert load().check() and "<table>" in racy._repr_html_()
    timing = load(bytes="12 * n").bench(n=4096)
    assert timing.seconds == pytest.approx(np.median(timing.samples), rel=0.05) and timing.gb_per_s > 0

    tuning = load(SAXPY.replace("a * x", "SIGN * a * x"), defines={"SIGN": 1}).expect(y=lambda a, x, y: y + a * x).tune(
        {"SIGN": [1, -1], "local": [16, 32]}, n=64)
    assert [each.status for each in tuning.configurations] == ["ok", "ok", "mismatch", "mismatch"]
    assert tuning.kernel.run().report["launch"]["local"] == [int(tuning.best["local"])]
    with pytest.warns(kernelpad.KernelWarning, match="uses 'TIEL'"):
        load().tune({"TIEL": [1, 2]}, n=64)
    transpose = load("kernel void k(global const float *x, global float *y, int n) { int c = get_global_id(0), "
                     "r = get_global_id(1); y[c * n + r] = x[r * n + c]; }", target="gfx90a", local_size=(64, 4))
    assert transpose.advise(n=2048).items[0].rule == "uncoalesced"


def test_it_outlives_an_interrupt_a_dead_server_and_a_fork():
    kernel = load()
    endless = load("kernel void k(global volatile int *x) { for (;;) x[0]++; }", global_size=1)
    first = server()
    threading.Timer(1, signal.pthread_kill, (threading.main_thread().ident, signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        endless.run(x=[0])
    assert first.poll() is not None and kernel.run(a=1, x=[1.0], y=[1.0])["y"] == 2
    server().kill()
    server().wait()
    assert kernel.run(a=1, x=[2.0], y=[1.0])["y"] == 3
    if (child := os.fork()) == 0:
        os._exit(int(kernel.run(a=1, x=[5.0], y=[1.0])["y"][0]))
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 6
    assert kernel.run(a=1, x=[3.0], y=[1.0])["y"] == 4


def test_open_shows_the_same_data_in_the_window():
    project = load().open(a=2, x=[1, 2], y=[10, 20])
    windows = []
    for _ in range(200):
        for process in Path("/proc").glob("[0-9]*"):
            try:
                if (process / "cmdline").read_text().split("\0")[:2] == [program(), str(project)]:
                    windows.append(int(process.name))
            except OSError:
                pass
        if windows:
            break
        time.sleep(0.05)
    assert windows
    os.kill(windows[0], signal.SIGKILL)
    assert load(project).run()["y"].tolist() == [12, 24]
