"""Times the Python package's repeated runs, and a captured program's launches, beside plain PyOpenCL.

Usage: beside_pyopencl.py DEVICE [package|capture]
"""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import pyopencl as cl

import kernelpad
from kernelpad.session import program
from reporting import middle_pair, report

SAXPY = """kernel void saxpy(float a, global const float *x, global float *y, int n)
{ int i = get_global_id(0); if (i < n) y[i] += a * x[i]; }"""


def open_device(name: str) -> tuple[Any, Any]:
    device = next(each for platform in cl.get_platforms() for each in platform.get_devices() if each.name == name)
    context = cl.Context([device])
    return cl.CommandQueue(context), cl.Kernel(cl.Program(context, SAXPY).build(), "saxpy")


def median_seconds(work: Callable[[], object]) -> float:
    times = []
    for _ in range(60):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def measure_package(kernel: kernelpad.Kernel, name: str, count: int) -> tuple[float, float]:
    """PyOpenCL keeps its buffers, uploads both inputs, and downloads the output into a new array."""
    queue, saxpy = open_device(name)
    x, y = np.random.default_rng(1).random((2, count), np.float32)
    on_x, on_y = (cl.Buffer(queue.context, cl.mem_flags.READ_WRITE, x.nbytes) for _ in range(2))

    def plain() -> Any:
        cl.enqueue_copy(queue, on_x, x, is_blocking=False)
        cl.enqueue_copy(queue, on_y, y, is_blocking=False)
        saxpy(queue, (count,), None, np.float32(2), on_x, on_y, np.int32(count))
        result = np.empty_like(y)
        cl.enqueue_copy(queue, result, on_y)
        return result

    def ours() -> Any:
        return kernel.run(a=2, x=x, y=y)["y"]

    for _ in range(3):
        np.testing.assert_array_equal(ours(), plain())
    return middle_pair([(median_seconds(ours), median_seconds(plain)) for _ in range(9)])


def launch_in_turn(name: str, count: int) -> None:
    """Prints the seconds of one launch, once the launch that is saved is over."""
    queue, saxpy = open_device(name)
    data = np.ones(count, np.float32)
    on_x, on_y = (cl.Buffer(queue.context, cl.mem_flags.COPY_HOST_PTR, hostbuf=data) for _ in range(2))
    arguments = np.float32(2), on_x, on_y, np.int32(count)

    def batch() -> None:
        for _ in range(100):
            saxpy.set_args(*arguments)
            cl.enqueue_nd_range_kernel(queue, saxpy, (count,), None)
        queue.finish()

    batch()
    print(median_seconds(batch) / 100)


def measure_capture(name: str, count: int) -> tuple[float, float]:
    def seconds(*wrapper: str) -> float:
        command = [*wrapper, sys.executable, __file__, name, "launch", str(count)]
        return float(subprocess.run(command, check=True, capture_output=True).stdout)

    pairs = []
    for _ in range(5):
        with tempfile.TemporaryDirectory() as folder:
            pairs.append((seconds(program(), "capture", "--out", folder, "--"), seconds()))
    return middle_pair(pairs)


def main() -> None:
    device, *parts = sys.argv[1:]
    if parts[:1] == ["launch"]:
        launch_in_turn(device, int(parts[1]))
        return
    kernel = kernelpad.load(SAXPY, device=device)
    name = kernel.run().report["device"]["name"]
    print(name)
    if parts in ([], ["package"]):
        ours, plain = measure_package(kernel, name, 1 << 20)
        report("A repeated run on 2^20 floats", f"{1e3 * ours:.2f} ms against {1e3 * plain:.2f} ms", ours / plain,
               high=2)
        ours, plain = measure_package(kernel, name, 64)
        report("On 64 floats, the ms that it adds", f"{1e3 * ours:.2f} ms against {1e3 * plain:.2f} ms",
               1e3 * (ours - plain), high=1)
    if parts in ([], ["capture"]):
        for count in (64, 1 << 18):
            ours, plain = measure_capture(name, count)
            report(f"An unsaved launch of {count:,} work-items", f"{1e6 * ours:.1f} µs against {1e6 * plain:.1f} µs",
                   ours / plain, high=1.1)


if __name__ == "__main__":
    main()
