#include "core/features/export/Phrases.h"

namespace kernelpad {

const Phrases openClInCpp{
    .head = R"(
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_ENABLE_EXCEPTIONS
#include <CL/opencl.hpp>
)",
    .basics = R"(
// Of the devices with `wanted` in their name, the first GPU, or else the first of any kind.
cl::Device choose_device(const std::string &wanted)
{
    std::vector<cl::Platform> platforms;
    cl::Platform::get(&platforms);
    for (const cl_device_type type : {cl_device_type(CL_DEVICE_TYPE_GPU), cl_device_type(CL_DEVICE_TYPE_ALL)}) {
        for (const cl::Platform &platform : platforms) {
            std::vector<cl::Device> devices;
            platform.getDevices(type, &devices);
            for (const cl::Device &device : devices) {
                if (device.getInfo<CL_DEVICE_NAME>().find(wanted) != std::string::npos)
                    return device;
            }
        }
    }
    throw std::runtime_error("no such OpenCL device");
}

// PoCL puts "_cl_" before the name of a kernel that is named like a built-in function.
cl::Kernel make_kernel(const cl::Program &program, const std::string &name)
{
    const std::string names = ";" + program.getInfo<CL_PROGRAM_KERNEL_NAMES>() + ";";
    const bool renamed = names.find(";_cl_" + name + ";") != std::string::npos;
    return cl::Kernel(program, (renamed ? "_cl_" + name : name).c_str());
}

// Makes a buffer in the device's memory, with a copy of the data.
template<typename T>
cl::Buffer upload(const cl::Context &context, std::vector<T> data)
{
    return cl::Buffer(context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, data.size() * sizeof(T), data.data());
}

// Waits for all earlier commands, since the queue runs them in order.
template<typename T>
std::vector<T> download(const cl::CommandQueue &queue, const cl::Buffer &buffer)
{
    std::vector<T> data(buffer.getInfo<CL_MEM_SIZE>() / sizeof(T));
    queue.enqueueReadBuffer(buffer, CL_TRUE, 0, data.size() * sizeof(T), data.data());
    return data;
}

struct Range
{
    cl::NDRange global;
    cl::NDRange local = cl::NullRange; // The driver chooses.
    cl::NDRange offset = cl::NullRange;
};

// Queues the kernel, and does not wait for it.
template<typename... Arguments>
void launch(const cl::CommandQueue &queue, cl::Kernel &kernel, const Range &range, const Arguments &...arguments)
{
    [[maybe_unused]] cl_uint index = 0;
    (kernel.setArg(index++, arguments), ...);
    queue.enqueueNDRangeKernel(kernel, range.offset, range.global, range.local);
}
)",
    .images = R"(
template<typename T>
std::vector<T> download(const cl::CommandQueue &queue, const cl::Image &image, std::array<std::size_t, 3> size)
{
    std::vector<T> pixels(size[0] * size[1] * size[2]);
    queue.enqueueReadImage(image, CL_TRUE, {0, 0, 0}, size, 0, 0, pixels.data());
    return pixels;
}
)",
    .fill = R"(
template<typename T>
void fill(const cl::CommandQueue &queue, const cl::Buffer &buffer, T value, std::size_t first, std::size_t count)
{
    const std::vector<T> data(count, value);
    queue.enqueueWriteBuffer(buffer, CL_TRUE, first * sizeof(T), count * sizeof(T), data.data());
}
)",
    .resize = R"(
// OpenCL cannot resize a buffer, so this makes another, with the first `kept` elements and then zeros.
template<typename T>
void resize(const cl::CommandQueue &queue, cl::Buffer &buffer, std::size_t count, std::size_t kept)
{
    const cl::Buffer other = upload(queue.getInfo<CL_QUEUE_CONTEXT>(), std::vector<T>(std::max<std::size_t>(count, 1)));
    if (kept > 0)
        queue.enqueueCopyBuffer(buffer, other, 0, 0, kept * sizeof(T));
    buffer = other;
}
)",
    .start = R"(
int main(int argc, char **argv)
try {
    const cl::Device device = choose_device(argc > 1 ? argv[1] : "");
    const cl::Context context(device);
    const cl::CommandQueue queue(context, device);
    std::cout << "running on " << device.getInfo<CL_DEVICE_NAME>() << '\n';

    // The driver compiles the kernel while the program runs.
    const std::vector<char> source = load<char>("kernel.cl");
    cl::Program program(context, std::string(source.begin(), source.end()));
)",
    .useModule = R"(    // PoCL 3 compiles a jump behind a barrier wrongly, so it gets this kernel ready compiled.
    if (cl::Platform(device.getInfo<CL_DEVICE_PLATFORM>()).getInfo<CL_PLATFORM_VERSION>().find("PoCL 3.")
        != std::string::npos) {
        program = cl::Program(context, {device}, {load<unsigned char>("data/kernel.spir")});
        program.build("-x spir -spir-std=1.2");
    }
)",
    .launchNote = "A launch has its global size, its local size if one is chosen, and the kernel's arguments.",
    .finish = "queue.finish();",
    .catches = R"(} catch (const cl::BuildError &error) {
    for (const auto &[device, log] : error.getBuildLog())
        std::cerr << log << '\n';
    return 2;
} catch (const cl::Error &error) {
    std::cerr << error.what() << " failed with the code " << error.err() << '\n';
    return 2;
)",
    .buffer = "cl::Buffer",
    .nullBuffer = "cl::Buffer()",
    .context = "context, ",
    .queue = "queue, ",
};

const Phrases openClInPython{
    .head = R"(
    python3 main.py [part of a device's name]
"""

import sys
from pathlib import Path

import numpy as np
import pyopencl as cl

FOLDER = Path(__file__).resolve().parent
)",
    .basics = R"(

def choose_device(wanted):
    """Of the devices with `wanted` in their name, the first GPU, or else the first of any kind."""
    devices = [device for platform in cl.get_platforms() for device in platform.get_devices() if wanted in device.name]
    if not devices:
        sys.exit("no such OpenCL device")
    return next((device for device in devices if device.type & cl.device_type.GPU), devices[0])


def make_kernel(program, name):
    """PoCL puts "_cl_" before the name of a kernel that is named like a built-in function."""
    names = program.get_info(cl.program_info.KERNEL_NAMES).split(";")
    return cl.Kernel(program, "_cl_" + name if "_cl_" + name in names else name)


def upload(context, data):
    """Makes a buffer in the device's memory, with a copy of the data."""
    return cl.Buffer(context, cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR, hostbuf=data)


def download(queue, buffer, dtype):
    """Waits for all earlier commands, since the queue runs them in order."""
    data = np.empty(buffer.size // np.dtype(dtype).itemsize, dtype)
    cl.enqueue_copy(queue, data, buffer)
    return data
)",
    .images = R"(

def download_image(queue, image, dtype, size):
    pixels = np.empty(np.prod(size), dtype)
    cl.enqueue_copy(queue, pixels, image, origin=(0,) * len(size), region=size)
    return pixels
)",
    .fill = R"(

def fill(queue, buffer, value, first, count):
    cl.enqueue_copy(queue, buffer, value.tobytes() * count, dst_offset=first * value.nbytes)
)",
    .resize = R"(

def resized(queue, buffer, dtype, count, kept):
    """OpenCL cannot resize a buffer, so this makes another, with the first `kept` elements and then zeros."""
    other = upload(queue.context, np.zeros(max(count, 1), dtype))
    if kept > 0:
        cl.enqueue_copy(queue, other, buffer, byte_count=kept * np.dtype(dtype).itemsize)
    return other
)",
    .start = R"(

def main():
    device = choose_device(sys.argv[1] if len(sys.argv) > 1 else "")
    context = cl.Context([device])
    queue = cl.CommandQueue(context)
    print("running on", device.name)

    # The driver compiles the kernel while the program runs.
    source = (FOLDER / "kernel.cl").read_text(encoding="utf-8")
)",
    .useModule = R"(    # PoCL 3 compiles a jump behind a barrier wrongly, so it gets this kernel ready compiled.
    if "PoCL 3." in device.platform.version:
        module = (FOLDER / "data/kernel.spir").read_bytes()
        program = cl.Program(context, [device], [module]).build(["-x", "spir", "-spir-std=1.2"])
)",
    .launchNote = "Calling a kernel queues it, with its global size, its local size or None, and its arguments.",
    .finish = "queue.finish()",
    .nullBuffer = "None",
    .context = "context, ",
    .queue = "queue, ",
};

} // namespace kernelpad
