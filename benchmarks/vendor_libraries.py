"""Tunes the last steps of the ladders, and measures each beside the vendor's library in the same run.

Usage: vendor_libraries.py KERNELPAD DEVICE

On a GPU it needs PyTorch, which calls cuBLAS. On a CPU it needs a NumPy that is built on OpenBLAS, as its wheel is.
"""

import statistics
import sys
import time
from pathlib import Path
from typing import Any, Callable

from checker import KERNELS, ROUNDS, answer_of
from reporting import middle_pair, report

LADDER = KERNELS / "ladder"
# Both sides run for about this long, since a GPU lowers its clock as it gets hot.
SECONDS = 0.5


def gpu_nanoseconds(work: Callable[[], object]) -> float:
    import torch

    times: list[float] = []
    end = time.perf_counter() + SECONDS
    while time.perf_counter() < end:
        events = [(torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)) for _ in range(10)]
        for start, stop in events:
            start.record()
            work()
            stop.record()
        torch.cuda.synchronize()
        times += [start.elapsed_time(stop) for start, stop in events[1:]]  # The first also waits for its launch.
    return 1e6 * statistics.median(times)


def cpu_nanoseconds(work: Callable[[], object]) -> float:
    times: list[int] = []
    end = time.perf_counter() + SECONDS
    while time.perf_counter() < end:
        start = time.perf_counter_ns()
        work()
        times.append(time.perf_counter_ns() - start)
    time.sleep(0.3)  # OpenBLAS's threads spin for a while.
    return statistics.median(times)


def compare(program: str, device: str, project: Path, values: list[str], library: str, baseline: Callable[[], float],
            target: float) -> None:
    """Kernelpad checks every output against the project's expectation, at the full size."""
    flags: list[Any] = ["--device", device, "--seconds", SECONDS, *(f"--arg={value}" for value in values)]
    best = answer_of(program, "tune", project, *flags)["best"][0] if "[sweep]" in project.read_text() else {}
    flags += [f"-D{name}={value}" for name, value in best.items()]
    theirs, own = middle_pair([(baseline(), answer_of(program, "bench", project, *flags)["timing"]["median_ns"])
                               for _ in range(ROUNDS)])
    report(f"{project.stem}, {' '.join(values)}, to {library}", f"{own / 1e3:.1f} us, {theirs / 1e3:.1f} us",
           theirs / own, target)
    print(f"  tuned to {best}", flush=True)


def on_gpu(program: str) -> None:
    import torch

    def product(n: int, dtype: Any) -> Callable[[], float]:
        a, b, c = (torch.rand(n, n, device="cuda").to(dtype) for _ in range(3))
        return lambda: gpu_nanoseconds(lambda: torch.mm(a, b, out=c))

    torch.backends.cuda.matmul.allow_tf32 = False
    print(torch.cuda.get_device_name(), flush=True)
    sgemm = LADDER / "4-sgemm" / "sgemm_6_pipelined.kpad"
    compare(program, "gpu", sgemm, ["n=4096"], "cuBLAS", product(4096, torch.float32), 1.0)
    compare(program, "gpu", sgemm, ["n=1024"], "cuBLAS", product(1024, torch.float32), 0.95)
    compare(program, "gpu", LADDER / "6-hgemm" / "hgemm_4_warpgroups.kpad", ["n=4096"], "cuBLAS",
            product(4096, torch.float16), 0.8)
    x = 8 * torch.rand(8192, 4096, device="cuda")
    compare(program, "gpu", LADDER / "5-softmax" / "softmax_3_registers.kpad", ["rows=8192"], "PyTorch",
            lambda: gpu_nanoseconds(lambda: torch.softmax(x, 1)), 1.1)


def on_cpu(program: str, device: str) -> None:
    import numpy as np

    a, b, c = (np.random.default_rng(seed).random((1024, 1024), dtype=np.float32) for seed in range(3))
    np.matmul(a, b, out=c)
    if "openblas" not in Path("/proc/self/maps").read_text():
        sys.exit("this NumPy does not use OpenBLAS")
    compare(program, device, LADDER / "4-sgemm" / "sgemm_7_cpu.kpad", ["n=1024"], "OpenBLAS",
            lambda: cpu_nanoseconds(lambda: np.matmul(a, b, out=c)), 0.6)


if __name__ == "__main__":
    if sys.argv[2] == "gpu":
        on_gpu(sys.argv[1])
    else:
        on_cpu(sys.argv[1], sys.argv[2])
