"""An OpenCL program for the tests of capture. Its argument names the function to run."""

import os
import sys
import warnings

import numpy as np
import pyopencl as cl

warnings.simplefilter("ignore")
context = cl.Context(next(each for each in cl.get_platforms() if "Portable" in each.name).get_devices())
queue = cl.CommandQueue(context)
FLAGS = cl.mem_flags
SCALE = """kernel void scale(global const float *x, global float *y, float a)
{ size_t i = get_global_id(0); y[i] = a * x[i]; }"""


def upload(array, flags=FLAGS.READ_WRITE):
    return cl.Buffer(context, flags | FLAGS.COPY_HOST_PTR, hostbuf=array)


def kernel(source, name, options=""):
    return cl.Kernel(cl.Program(context, source).build(options), name)


def steps():
    scale = kernel(SCALE, "scale")
    slow = kernel("kernel void slow(global float *y)"
                  "{ for (int k = 0; k < 9000000; ++k) y[0] = y[0] * 0.5f + 1; }", "slow")
    data = np.arange(64, dtype=np.float32)
    x = upload(data)
    for step in range(300):
        scale(queue, (64,), None, x, x, np.float32(2 if step < 3 else 1))
    slow(queue, (1,), None, upload(data))
    cl.enqueue_copy(queue, data, x)
    print("sum", data.sum(), "properties", queue.properties)
    sys.exit(7)


def kinds():
    source = """#include "body.h"
    kernel void kinds(global Body *bodies, Body extra, local float *scratch, global void *bytes, global int *absent,
                      global float3 *points, global const int *part, read_only image2d_t from, sampler_t sampler,
                      write_only image2d_t to, float4 colour)
    {
        int i = get_global_id(0) - 2;
        scratch[get_local_id(0)] = extra.mass + TERM + (absent ? 1 : 0) + part[i];
        bodies[i].mass += scratch[get_local_id(0)];
        ((global uchar *)bytes)[i] += extra.tag;
        points[i] = points[i].zxy;
        write_imagef(to, (int2)(i, 0), colour * read_imagef(from, sampler, (float2)(0.3f * i - 0.2f, 0.6f)));
    }"""
    os.makedirs("headers", exist_ok=True)
    with open("headers/body.h", "w") as header:
        header.write("typedef struct { char tag; float mass; } Body;")
    body = np.dtype([("tag", "i1"), ("mass", "f4")], align=True)
    pixels = np.arange(32, dtype=np.uint8).reshape(2, 4, 4) * 7
    ordinary = cl.ImageFormat(cl.channel_order.RGBA, cl.channel_type.UNORM_INT8)
    kernel(source, "kinds", "-I headers -DTERM=3")(
        queue, (4,), (2,), upload(np.array([(1, index) for index in range(4)], body)), np.array((5, 0.1), body),
        cl.LocalMemory(8), upload(np.arange(5, dtype=np.uint8), FLAGS.READ_WRITE | FLAGS.HOST_NO_ACCESS), None,
        upload(np.arange(17, dtype=np.float32)), upload(np.arange(512, dtype=np.int32)).get_sub_region(1024, 16),
        cl.Image(context, FLAGS.READ_ONLY | FLAGS.COPY_HOST_PTR, ordinary, (4, 2), hostbuf=pixels),
        cl.Sampler(context, True, cl.addressing_mode.REPEAT, cl.filter_mode.LINEAR),
        cl.Image(context, FLAGS.WRITE_ONLY, ordinary, (4, 1)), np.float32([1, 0.5, 0.25, 1]), global_offset=(2,))
    queue.finish()


def obstacles():
    def named(name):
        return kernel(SCALE.replace("scale", name), name)
    data = np.ones(1024, np.float32)
    x = upload(data)
    parts = x.get_sub_region(0, 2048), x.get_sub_region(1024, 2048)  # PoCL 3 crashes if these are released early.
    named("overlapping")(queue, (8,), None, *parts, np.float32(1))
    large = upload(np.ones(1 << 19, np.float32))
    named("large")(queue, (8,), None, x, large, np.float32(1))
    shared = cl.SVM(cl.csvm_empty(context, 8, np.float32))
    named("shared")(queue, (8,), None, x, shared, np.float32(1))
    binaries = cl.Program(context, SCALE).build().binaries
    cl.Kernel(cl.Program(context, context.devices, binaries).build(), "scale")(queue, (8,), None, x, x, np.float32(1))
    gate = cl.UserEvent(context)
    named("gated")(queue, (8,), None, x, x, np.float32(1), wait_for=[gate])
    gate.set_status(cl.command_execution_status.COMPLETE)
    queue.finish()
    os.abort()


globals()[sys.argv[1]]()
