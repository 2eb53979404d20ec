"""The baseline: what a user without Kernelpad runs after each edit. It adds two vectors of 1,024 floats.

Usage: vector_add.py PLATFORM_NAME DEVICE_NAME SOURCE
"""

import sys

import numpy as np
import pyopencl as cl


def main(platform_name: str, device_name: str, source: str) -> None:
    platform = next(p for p in cl.get_platforms() if p.name.strip() == platform_name)
    context = cl.Context([next(d for d in platform.get_devices() if d.name.strip() == device_name)])
    queue = cl.CommandQueue(context, properties=cl.command_queue_properties.PROFILING_ENABLE)
    a = np.arange(1024, dtype=np.float32)
    c = np.zeros_like(a)
    flags = cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR
    buffers = [cl.Buffer(context, flags, hostbuf=data) for data in (a, a, c)]
    event = cl.Program(context, source).build().vector_add(queue, c.shape, None, *buffers, np.int32(c.size))
    cl.enqueue_copy(queue, c, buffers[2])
    print(c[:8], event.profile.end - event.profile.start, "ns")


if __name__ == "__main__":
    main(*sys.argv[1:])
