"""What other tools measure on a device: a bare PyOpenCL loop, clpeak and CLBlast. A module for the benchmarks."""

import ctypes
import re
import statistics
import subprocess
import time
from typing import Any, Callable, Optional, Sequence

import numpy as np
import pyopencl as cl

MIN_SAMPLES = 5
CLBLAST_SECONDS = 1.0
CLBLAST_ROW_MAJOR = 101
CLBLAST_NO_TRANSPOSE = 111


def find_device(platform_name: str, device_name: str) -> cl.Device:
    for platform in cl.get_platforms():
        if platform.name.strip() == platform_name:
            for device in platform.get_devices():
                if device.name.strip() == device_name:
                    return device
    raise LookupError(f"there is no device '{device_name}' on a platform '{platform_name}'")


def event_loop_ns(device: cl.Device, source: str, options: str, kernel_name: str, global_size: Sequence[int],
                  local_size: Optional[Sequence[int]], arguments: Sequence[Any], seconds: float) -> float:
    """The median of END - START over a loop of launches. The arguments are NumPy's arrays and scalars."""
    context = cl.Context([device])
    queue = cl.CommandQueue(context, properties=cl.command_queue_properties.PROFILING_ENABLE)
    kernel = cl.Kernel(cl.Program(context, source).build(options), kernel_name)
    values = [_upload(context, value) if isinstance(value, np.ndarray) else value for value in arguments]
    kernel.set_args(*values)
    sizes = tuple(global_size), tuple(local_size) if local_size else None

    def launch() -> int:
        event = cl.enqueue_nd_range_kernel(queue, kernel, *sizes)
        event.wait()
        return int(event.profile.end - event.profile.start)

    return _median(launch, seconds)


def clpeak(device: cl.Device) -> tuple[float, float]:
    """The best global bandwidth in bytes/s and the best single-precision FLOP/s, over all vector widths."""
    platform = device.platform
    command = ["clpeak", "--platform", str(cl.get_platforms().index(platform)),
               "--device", str(platform.get_devices().index(device)), "--global-bandwidth", "--compute-sp"]
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    if device.name.strip() not in output:  # Its OpenCL loader may number the platforms differently.
        raise RuntimeError(f"clpeak did not run on {device.name}:\n{output}")

    def best(heading: str) -> float:
        section = re.search(heading + r".*\n((?: *float\d* *: *[\d.]+\n)+)", output)
        if not section:
            raise RuntimeError(f"clpeak printed no '{heading}':\n{output}")
        return 1e9 * max(float(line.split(":")[1]) for line in section[1].splitlines())

    return best("Global memory bandwidth"), best("Single-precision compute")


def clblast_sgemm_ns(device: cl.Device, n: int) -> float:
    """The median time of CLBlast's product of two random n x n matrices.

    A call may launch several kernels, and its event covers only the last. So this takes the host's clock, from an idle
    queue to an idle queue. CLBlast gets its scratch buffer beforehand, so that allocating it does not count.
    """
    library = ctypes.CDLL("libclblast.so.1")
    context = cl.Context([device])
    queue = cl.CommandQueue(context)
    random = np.random.default_rng(1)
    a, b = (random.random((n, n), dtype=np.float32) for _ in range(2))
    c = np.zeros_like(a)
    buffers = [_upload(context, matrix) for matrix in (a, b, c)]

    def call(name: str, *arguments: object) -> None:
        status = getattr(library, name)(*arguments)
        if status != 0:
            raise RuntimeError(f"{name} failed with status {status}")

    side, offset, scratch_bytes = ctypes.c_size_t(n), ctypes.c_size_t(0), ctypes.c_size_t(0)
    shape = CLBLAST_ROW_MAJOR, CLBLAST_NO_TRANSPOSE, CLBLAST_NO_TRANSPOSE, side, side, side
    queue_pointer = ctypes.pointer(ctypes.c_void_p(queue.int_ptr))
    call("CLBlastSGemmTempBufferSize", *shape, *(offset, side) * 3, queue_pointer, ctypes.byref(scratch_bytes))
    scratch = cl.Buffer(context, cl.mem_flags.READ_WRITE, max(scratch_bytes.value, 1))
    a_matrix, b_matrix, c_matrix = ((ctypes.c_void_p(buffer.int_ptr), offset, side) for buffer in buffers)

    def multiply() -> int:
        start = time.perf_counter_ns()
        call("CLBlastSgemmWithTempBuffer", *shape, ctypes.c_float(1), *a_matrix, *b_matrix, ctypes.c_float(0),
             *c_matrix, queue_pointer, None, ctypes.c_void_p(scratch.int_ptr))
        queue.finish()
        return time.perf_counter_ns() - start

    median = _median(multiply, CLBLAST_SECONDS)
    cl.enqueue_copy(queue, c, buffers[2])
    for row, col in [(0, n - 1), (n - 1, 0), *random.integers(n, size=(14, 2)).tolist()]:
        expected = float(a[row].astype(np.float64) @ b[:, col].astype(np.float64))
        if not abs(c[row, col] - expected) <= 1e-4 * expected:
            raise RuntimeError(f"CLBlast gave {c[row, col]} for c[{row}, {col}], not {expected}")
    return median


def _upload(context: cl.Context, array: Any) -> cl.Buffer:
    flags = cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR
    return cl.Buffer(context, flags, hostbuf=np.ascontiguousarray(array))


def _median(measure: Callable[[], int], seconds: float) -> float:
    measure()  # The first call builds kernels and moves buffers.
    samples: list[int] = []
    end = time.perf_counter() + seconds
    while len(samples) < MIN_SAMPLES or time.perf_counter() < end:
        samples.append(measure())
    return float(statistics.median(samples))
