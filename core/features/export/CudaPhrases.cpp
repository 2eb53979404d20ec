#include "core/features/export/Phrases.h"

namespace kernelpad {

const Phrases cudaInCpp{
    .head = R"(
#include <cuda_runtime.h>
)",
    .basics = R"(
void require(cudaError_t status)
{
    if (status != cudaSuccess)
        throw std::runtime_error(cudaGetErrorString(status));
}

// Of the GPUs with `wanted` in their name, the first. Returns its name.
std::string choose_device(const std::string &wanted)
{
    int count = 0;
    require(cudaGetDeviceCount(&count));
    for (int device = 0; device < count; ++device) {
        cudaDeviceProp properties;
        require(cudaGetDeviceProperties(&properties, device));
        if (std::string(properties.name).find(wanted) != std::string::npos) {
            require(cudaSetDevice(device));
            return properties.name;
        }
    }
    throw std::runtime_error("no such GPU");
}

// The address comes first, so a buffer can be passed to a kernel that takes a pointer.
struct Buffer
{
    void *data = nullptr;
    std::size_t bytes = 0;
};

// Makes a buffer in the GPU's memory, with a copy of the data.
template<typename T>
Buffer upload(const std::vector<T> &data)
{
    Buffer buffer{nullptr, data.size() * sizeof(T)};
    require(cudaMalloc(&buffer.data, buffer.bytes));
    require(cudaMemcpy(buffer.data, data.data(), buffer.bytes, cudaMemcpyHostToDevice));
    return buffer;
}

// Waits for all earlier commands.
template<typename T>
std::vector<T> download(const Buffer &buffer)
{
    std::vector<T> data(buffer.bytes / sizeof(T));
    require(cudaMemcpy(data.data(), buffer.data, buffer.bytes, cudaMemcpyDeviceToHost));
    return data;
}

void copy(const Buffer &to, const Buffer &from, std::size_t bytes)
{
    require(cudaMemcpy(to.data, from.data, bytes, cudaMemcpyDeviceToDevice));
}

// The memory of a __device__ or __constant__ variable.
Buffer variable(const void *symbol)
{
    Buffer buffer;
    require(cudaGetSymbolAddress(&buffer.data, symbol));
    return buffer;
}

struct Range
{
    dim3 grid;
    dim3 block;
    int shared = 0; // The bytes of the extern __shared__ array.
};

// Does what kernel<<<grid, block, shared>>>(arguments...) does, and so does not wait for the kernel.
template<typename... Arguments>
void launch(const void *kernel, const Range &range, Arguments... arguments)
{
    void *addresses[] = {&arguments..., nullptr};
    require(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, range.shared));
    require(cudaLaunchKernel(kernel, range.grid, range.block, addresses, range.shared, nullptr));
}
)",
    .fill = R"(
template<typename T>
void fill(const Buffer &buffer, T value, std::size_t first, std::size_t count)
{
    const std::vector<T> data(count, value);
    require(cudaMemcpy(static_cast<T *>(buffer.data) + first, data.data(), count * sizeof(T), cudaMemcpyHostToDevice));
}
)",
    .resize = R"(
// CUDA cannot resize a buffer, so this makes another, with the first `kept` elements and then zeros.
template<typename T>
void resize(Buffer &buffer, std::size_t count, std::size_t kept)
{
    const Buffer other = upload(std::vector<T>(std::max<std::size_t>(count, 1)));
    copy(other, buffer, kept * sizeof(T));
    require(cudaFree(std::exchange(buffer, other).data));
}
)",
    .start = R"(
int main(int argc, char **argv)
try {
    const std::string device = choose_device(argc > 1 ? argv[1] : "");
    std::cout << "running on " << device << '\n';
)",
    .launchNote = "A launch has its grid, its block, any bytes of shared memory, and the kernel's arguments.",
    .finish = "require(cudaDeviceSynchronize());",
    .buffer = "Buffer",
    .nullBuffer = "Buffer()",
};

const Phrases cudaInPython{
    .head = R"(
    python3 main.py [part of a device's name]
"""

import sys
from pathlib import Path

import cupy as cp
import numpy as np

FOLDER = Path(__file__).resolve().parent
)",
    .basics = R"(

def choose_device(wanted):
    """Of the GPUs with `wanted` in their name, the first. Returns its name."""
    for device in range(cp.cuda.runtime.getDeviceCount()):
        name = cp.cuda.runtime.getDeviceProperties(device)["name"].decode()
        if wanted in name:
            cp.cuda.Device(device).use()
            return name
    sys.exit("no such GPU")


def upload(data):
    """Makes a buffer in the GPU's memory, with a copy of the data."""
    return cp.asarray(data.reshape(-1).view(np.uint8))


def download(buffer, dtype):
    """Waits for all earlier commands."""
    return np.frombuffer(buffer.get(), dtype)


def copy(to, source, size):
    to[:size] = source[:size]


def variable(module, name, size):
    """The memory of a __device__ or __constant__ variable."""
    return cp.ndarray(size, np.uint8, module.get_global(name))


def launch(kernel, grid, block, shared, *arguments):
    """Queues the kernel. CuPy passes a NumPy array by value if it has just one element."""
    whole = [np.frombuffer(each, f"V{each.nbytes}") if isinstance(each, np.ndarray) else each for each in arguments]
    kernel.max_dynamic_shared_size_bytes = shared
    kernel(grid, block, tuple(whole), shared_mem=shared)
)",
    .fill = R"(

def fill(buffer, value, first, count):
    start = first * value.nbytes
    buffer[start : start + count * value.nbytes].set(np.frombuffer(value.tobytes() * count, np.uint8))
)",
    .resize = R"(

def resized(buffer, dtype, count, kept):
    """CUDA cannot resize a buffer, so this makes another, with the first `kept` elements and then zeros."""
    other = upload(np.zeros(max(count, 1), dtype))
    copy(other, buffer, kept * np.dtype(dtype).itemsize)
    return other
)",
    .start = R"(

def main():
    print("running on", choose_device(sys.argv[1] if len(sys.argv) > 1 else ""))

    # NVRTC compiles the kernel while the program runs.
    source = (FOLDER / "kernel.cu").read_text(encoding="utf-8")
)",
    .launchNote = "A launch has its grid, its block, the bytes of its extern __shared__ array, and its arguments.",
    .finish = "cp.cuda.Device().synchronize()",
    .nullBuffer = "np.uint64(0)",
};

} // namespace kernelpad
