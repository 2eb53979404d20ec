"""The loop of launches/launches.lua in PyOpenCL. It is used as host-benchmark is, and prints the same.

Usage: launch_loop.py PLATFORM DEVICE loop LAUNCHES SECONDS < SOURCE
"""

import sys
import time

import numpy as np
import pyopencl as cl

from device_baselines import find_device


def loop(device: cl.Device, launches: int, seconds: float) -> None:
    context = cl.Context([device])
    queue = cl.CommandQueue(context)
    kernel = cl.Kernel(cl.Program(context, sys.stdin.read()).build(), "advance")
    kernel.set_scalar_arg_dtypes([None, None, np.int32])  # PyOpenCL's fast way to pass a number.
    values = np.zeros(64, np.int32)
    source, target = (cl.Buffer(context, cl.mem_flags.READ_WRITE, values.nbytes) for _ in range(2))
    spent = 0.0
    while spent <= seconds:
        cl.enqueue_copy(queue, source, np.zeros_like(values))
        start = time.perf_counter_ns()
        for step in range(1, launches + 1):
            kernel(queue, (64,), (64,), source, target, step)
            source, target = target, source
        queue.finish()
        nanoseconds = time.perf_counter_ns() - start
        cl.enqueue_copy(queue, values, source)
        if (values != launches * (launches + 1) // 2).any():
            raise RuntimeError(f"the result is wrong: {values}")
        print(nanoseconds)
        spent += nanoseconds / 1e9


if __name__ == "__main__":
    loop(find_device(sys.argv[1], sys.argv[2]), int(sys.argv[4]), float(sys.argv[5]))
