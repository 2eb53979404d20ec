"""Prints the median nanoseconds that CuPy takes from a newly edited kernel to its result, in a running process."""

import os
import statistics
import tempfile
import time

import cupy
import numpy as np

SOURCE = """extern "C" __global__ void vector_add(const float *a, const float *b, float *c, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        c[i] = a[i] + b[i] + %d;
}
"""


def nanoseconds_for(term: int) -> int:
    start = time.perf_counter_ns()
    a, b, c = (cupy.asarray(np.arange(1024, dtype=np.float32)) for _ in range(3))
    cupy.RawKernel(SOURCE % term, "vector_add")((4,), (256,), (a, b, c, np.int32(1024)))
    if c.get()[1] != term + 2:
        raise RuntimeError("the sum is wrong")
    return time.perf_counter_ns() - start


with tempfile.TemporaryDirectory() as os.environ["CUPY_CACHE_DIR"]:
    print(statistics.median([nanoseconds_for(1000 + term) for term in range(26)][1:]))
