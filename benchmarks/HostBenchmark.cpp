// Hand-written OpenCL-CLHPP, as a baseline for scripts, transfers and the library. pipelines.py runs it.
// Usage: host-benchmark PLATFORM DEVICE loop|events LAUNCHES SECONDS | pinned BYTES | calls ELEMENTS
// It prints nanoseconds, a sample on each line, and fails if a result is wrong.

#define CL_HPP_ENABLE_EXCEPTIONS
#include <kernelpad/Compute.h>

#include <algorithm>
#include <chrono>
#include <cstring>
#include <iostream>

namespace {

using Clock = std::chrono::steady_clock;
namespace compute = kernelpad::compute;

constexpr auto addSource = "kernel void add(global const int *x, global int *y, int k)"
                           "{ size_t i = get_global_id(0); y[i] += x[i] + k; }";

template<typename Work>
std::int64_t nanosecondsOf(const Work &work)
{
    const Clock::time_point start = Clock::now();
    work();
    return std::chrono::nanoseconds(Clock::now() - start).count();
}

std::uint64_t timeOf(const cl::Event &event)
{
    return event.getProfilingInfo<CL_PROFILING_COMMAND_END>() - event.getProfilingInfo<CL_PROFILING_COMMAND_START>();
}

template<typename Values>
void requireAll(const Values &values, int expected)
{
    if (!std::ranges::all_of(values, [&](int value) { return value == expected; }))
        throw std::runtime_error("a result is not " + std::to_string(expected));
}

cl::Device findDevice(const std::string &platformName, const std::string &name)
{
    std::vector<cl::Platform> platforms;
    cl::Platform::get(&platforms);
    for (const cl::Platform &platform : platforms) {
        std::vector<cl::Device> devices;
        if (platform.getInfo<CL_PLATFORM_NAME>().find(platformName) != std::string::npos)
            platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
        for (const cl::Device &device : devices) {
            if (device.getInfo<CL_DEVICE_NAME>().find(name) != std::string::npos)
                return device;
        }
    }
    throw std::runtime_error("there is no device '" + name + "' on a platform '" + platformName + "'");
}

/// The loop of launches/launches.lua, with or without a profiling event for each launch. The kernel's source is
/// standard input.
void loop(const cl::Device &device, int launches, double seconds, bool hasEvents)
{
    const cl::Context context(device);
    const cl::CommandQueue queue(context, device, hasEvents ? CL_QUEUE_PROFILING_ENABLE : 0);
    cl::Kernel kernel(cl::Program(context, std::string(std::istreambuf_iterator<char>(std::cin), {}), true), "advance");
    std::vector<int> values(64);
    const std::size_t bytes = values.size() * sizeof(int);
    cl::Buffer from(context, CL_MEM_READ_WRITE, bytes);
    cl::Buffer to(context, CL_MEM_READ_WRITE, bytes);
    for (double spent = 0; spent <= seconds;) {
        queue.enqueueFillBuffer(from, 0, 0, bytes);
        queue.finish();
        std::vector<cl::Event> events(launches);
        const std::int64_t time = nanosecondsOf([&] {
            for (int step = 1; step <= launches; ++step) {
                kernel.setArg(0, from);
                kernel.setArg(1, to);
                kernel.setArg(2, step);
                queue.enqueueNDRangeKernel(kernel, cl::NullRange, values.size(), values.size(), nullptr,
                                           hasEvents ? &events[step - 1] : nullptr);
                std::swap(from(), to());
            }
            queue.finish();
        });
        queue.enqueueReadBuffer(from, CL_TRUE, 0, bytes, values.data());
        requireAll(values, launches * (launches + 1) / 2);
        std::cout << time << '\n';
        spent += double(time) / 1e9;
    }
}

/// Uploads and read-backs by the device's clock, after a pair that warms up.
void pinned(const cl::Device &device, std::size_t bytes)
{
    const cl::Context context(device);
    const cl::CommandQueue queue(context, device, CL_QUEUE_PROFILING_ENABLE);
    const cl::Buffer onDevice(context, CL_MEM_READ_WRITE, bytes);
    const cl::Buffer onHost(context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes);
    void *mapped = queue.enqueueMapBuffer(onHost, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes);
    std::memset(mapped, 1, bytes);
    for (int round = 0; round <= 9; ++round) {
        cl::Event up;
        cl::Event down;
        queue.enqueueWriteBuffer(onDevice, CL_TRUE, 0, bytes, mapped, nullptr, &up);
        queue.enqueueReadBuffer(onDevice, CL_TRUE, 0, bytes, mapped, nullptr, &down);
        if (round > 0)
            std::cout << timeOf(up) << ' ' << timeOf(down) << '\n';
    }
    queue.enqueueUnmapMemObject(onHost, mapped);
    queue.finish();
}

/// Single calls take turns, so that both meet the same noise. Each side must add 2 to every element.
template<typename Own, typename Bare>
int alternate(const std::string &name, const Own &own, const Bare &bare)
{
    int rounds = 0;
    own();
    bare();
    for (const auto end = Clock::now() + std::chrono::seconds(2); Clock::now() < end; ++rounds) {
        const std::int64_t before = rounds % 2 == 0 ? nanosecondsOf(bare) : 0;
        const std::int64_t time = nanosecondsOf(own);
        const std::int64_t after = rounds % 2 == 0 ? 0 : nanosecondsOf(bare);
        std::cout << name << ' ' << time << ' ' << before + after << '\n';
    }
    return 4 * (rounds + 1);
}

/// Both sides run the kernel, wait, read its time and leave the result where the input was.
void calls(const cl::Device &native, std::size_t count)
{
    const compute::Device device(native);
    const cl::CommandQueue &queue = device.queue();
    const compute::Kernel add = compute::Program(device, addSource)["add"];
    cl::Kernel kernel(cl::Program(device.context(), addSource, true), "add");
    const auto launch = [&](const cl::Buffer &first, const cl::Buffer &second) {
        cl::Event event;
        kernel.setArg(0, first);
        kernel.setArg(1, second);
        kernel.setArg(2, 1);
        queue.enqueueNDRangeKernel(kernel, cl::NullRange, count, cl::NullRange, nullptr, &event);
        return event;
    };

    std::vector<int> x(count, 1);
    std::vector<int> y(count);
    const std::size_t bytes = count * sizeof(int);
    const auto withContainers = [&] {
        const cl::Buffer first(device.context(), CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, bytes, x.data());
        const cl::Buffer second(device.context(), CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, bytes, y.data());
        const cl::Event event = launch(first, second);
        queue.enqueueReadBuffer(second, CL_TRUE, 0, bytes, y.data());
        return timeOf(event);
    };
    const auto ownWithContainers = [&] { return add(x, y, 1); };
    requireAll(y, alternate("containers " + std::to_string(count), ownWithContainers, withContainers));

    const compute::Array<int> xs(device, x);
    compute::Array<int> ys(device, count);
    const auto withArrays = [&] {
        const cl::Event event = launch(xs.native(), ys.native());
        queue.finish();
        return timeOf(event);
    };
    const auto ownWithArrays = [&] { return add(xs, ys, 1); };
    const int expected = alternate("arrays " + std::to_string(count), ownWithArrays, withArrays);
    requireAll(ys.toVector(), expected);
}

} // namespace

int main(int argc, char **argv)
{
    try {
        const std::vector<std::string> words(argv + 1, argv + argc);
        const cl::Device device = findDevice(words.at(0), words.at(1));
        if (words.at(2) == "loop" || words.at(2) == "events")
            loop(device, std::stoi(words.at(3)), std::stod(words.at(4)), words.at(2) == "events");
        else if (words.at(2) == "pinned")
            pinned(device, std::stoul(words.at(3)));
        else
            calls(device, std::stoul(words.at(3)));
    } catch (const std::exception &error) {
        std::cerr << "host-benchmark: " << error.what() << '\n';
        return 1;
    }
}
