"""The baseline: what an instructor without Kernelpad runs for each submission to the first lab.

Usage: grade_one.py DEVICE_NAME SOURCE SIZE...

It prints 1 or 0 for each size.
"""

import sys
from pathlib import Path

import numpy as np
import pyopencl as cl


def main(device_name: str, source: str, *sizes: str) -> None:
    devices = (device for platform in cl.get_platforms() for device in platform.get_devices())
    context = cl.Context([next(device for device in devices if device.name.strip() == device_name)])
    queue = cl.CommandQueue(context)
    kernel = cl.Program(context, Path(source).read_text()).build().vector_add
    flags = cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR
    for size in map(int, sizes):
        a, b = np.random.default_rng(size).random((2, size), dtype=np.float32)
        c = np.zeros_like(a)
        buffers = [cl.Buffer(context, flags, hostbuf=data) for data in (a, b, c)]
        kernel(queue, c.shape, None, *buffers, np.int32(size))
        cl.enqueue_copy(queue, c, buffers[2])
        print(int(np.allclose(c, a + b)), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
