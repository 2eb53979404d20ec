"""Measures CUDA kernels beside their OpenCL twins, and Kernelpad's times beside a bare loop of CUDA events.

Usage: cuda_kernels.py KERNELPAD DEVICE twins|events

The part events needs an NVIDIA GPU and CuPy.
"""

import statistics
import sys
import time
from pathlib import Path

from checker import KERNELS, ROUNDS, answer_of
from reporting import middle_pair, report

# Each gallery kernel that has a twin, with a size to time it at and one to check it at.
TWINS = {
    "02-saxpy/saxpy": (1 << 22, 1 << 18),
    "03-matmul-naive/matmul_naive": (256, 96),
    "04-matmul-tiled/matmul_tiled": (256, 96),
    "05-reduction/reduction": (1 << 21, 1 << 16),
}


def nanoseconds_of(program: str, project: Path, device: str, size: int) -> float:
    flags = ["--device", device, "--arg", f"n={size}", "--seconds", 1]
    return float(answer_of(program, "bench", project, *flags)["timing"]["median_ns"])


def seconds_to_check(program: str, project: Path, size: int) -> float:
    start = time.perf_counter()
    answer_of(program, "check", project, "--all", "--arg", f"n={size}")
    return time.perf_counter() - start


def twins(program: str, device: str) -> None:
    for path, (timed, checked) in TWINS.items():
        cuda, opencl = (KERNELS / folder / f"{path}.kpad" for folder in ("cuda/gallery", "gallery"))
        own, twin = middle_pair([(nanoseconds_of(program, cuda, device, timed),
                                  nanoseconds_of(program, opencl, device, timed)) for _ in range(ROUNDS)])
        report(f"{cuda.stem}: to its twin", f"{own / 1e6:.2f} ms, {twin / 1e6:.2f} ms", own / twin, high=1.2)
        own, twin = middle_pair([(seconds_to_check(program, cuda, checked), seconds_to_check(program, opencl, checked))
                                 for _ in range(ROUNDS)])
        report(f"{cuda.stem}: Check, to its twin's", f"{own:.2f} s, {twin:.2f} s", own / twin, high=1.2)


def bare_nanoseconds(project: Path, size: int) -> float:
    import cupy

    kernel = cupy.RawKernel('extern "C" ' + project.with_suffix(".cu").read_text(), project.stem)
    n = cupy.int32(size)
    if project.stem == "saxpy":
        launch = (size // 256, 1), (256, 1), (cupy.float32(2), *(cupy.random.rand(size, dtype="f") for _ in "xy"), n)
    else:
        launch = (size // 16, size // 16), (16, 16), (*(cupy.random.rand(size * size, dtype="f") for _ in "abc"), n)
    events = [(cupy.cuda.Event(), cupy.cuda.Event()) for _ in range(200)]
    for start, end in events:
        start.record()
        kernel(*launch)
        end.record()
    events[-1][1].synchronize()
    return 1e6 * statistics.median(float(cupy.cuda.get_elapsed_time(*pair)) for pair in events)


def events(program: str, device: str) -> None:
    for path, size in [("02-saxpy/saxpy", 1 << 24), ("03-matmul-naive/matmul_naive", 512)]:
        project = KERNELS / "cuda" / "gallery" / f"{path}.kpad"
        own, bare = middle_pair([(nanoseconds_of(program, project, device, size), bare_nanoseconds(project, size))
                                 for _ in range(ROUNDS)])
        report(f"{project.stem}: to a bare loop", f"{own / 1e3:.1f} us, {bare / 1e3:.1f} us", own / bare, 0.98, 1.02)


if __name__ == "__main__":
    {"twins": twins, "events": events}[sys.argv[3]](sys.argv[1], sys.argv[2])
