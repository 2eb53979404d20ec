#include "core/helpers/capture/LaunchSaver.h"

#include <unistd.h>

#include <algorithm>
#include <memory>
#include <utility>

namespace fs = std::filesystem;

namespace kernelpad::capture {
namespace {

void require(cl_int status)
{
    if (status != CL_SUCCESS)
        throw std::runtime_error("its data cannot be read from the device (OpenCL error " + std::to_string(status)
                                 + ")");
}

[[noreturn]] void refuse(std::size_t index, const std::string &cause)
{
    throw std::runtime_error("argument " + std::to_string(index + 1) + " " + cause);
}

std::string lineOf(const std::size_t *sizes, cl_uint count)
{
    std::string line;
    for (cl_uint index = 0; index < count; ++index)
        line += std::to_string(sizes ? sizes[index] : 0) + ' ';
    return line + '\n';
}

std::string bytesOf(cl_mem handle)
{
    return {reinterpret_cast<const char *>(&handle), sizeof(cl_mem)};
}

} // namespace

LaunchSaver::LaunchSaver(const Recording &recording, const RecordedKernel &kernel, std::uint64_t number,
                         const Enqueueing &launch)
    : m_recording(recording)
    , m_kernel(kernel)
    , m_launch(launch)
    , m_folder(kernel.folder / (launchPrefix + std::to_string(number)))
{}

void LaunchSaver::saveInputs(std::vector<SetArgument> arguments)
try {
    const Origin &origin = m_kernel.origin;
    if (origin.source.empty())
        throw std::runtime_error(!origin.obstacle.empty()
                                     ? origin.obstacle
                                     : "its program was loaded as a binary or as SPIR-V, so it has no source");
    fs::create_directories(m_folder / "Pre");
    fs::create_directories(m_folder / "Post");
    for (std::size_t index = 0; index < arguments.size(); ++index)
        describe(index, arguments[index]);
    std::uint64_t bytes = origin.source.size();
    for (const auto &[path, text] : origin.headers)
        bytes += text.size();
    for (const Memory &memory : m_memories)
        bytes += memory.size;
    m_recording.reserve(bytes);
    m_reserved = bytes;

    auto *const device = answerOf<cl_device_id>(driver->clGetCommandQueueInfo, m_launch.queue, CL_QUEUE_DEVICE);
    writeText(m_folder / deviceFile, textOf(driver->clGetDeviceInfo, device, CL_DEVICE_NAME));
    writeText(m_folder / currentFolderFile, fs::current_path().native());
    writeText(m_folder / "kernel.cl", origin.source);
    for (const auto &[path, text] : origin.headers) {
        const fs::path copy = m_folder / headerFolder / path.relative_path();
        fs::create_directories(copy.parent_path());
        writeText(copy, text);
    }
    std::string options = origin.options;
    std::ranges::replace_if(
        options, [](char c) { return c == '\n' || c == '\r'; }, ' ');
    writeText(m_folder / "buildOptions.txt", options);
    writeText(m_folder / "kernelName.txt", m_kernel.name);
    for (Memory &memory : m_memories) {
        const std::string contents = contentsOf(memory, m_launch.waits);
        memory.inputHash = std::hash<std::string>()(contents);
        writeText(fileOf(memory, "Pre"), contents);
    }
} catch (const std::exception &error) {
    giveUp(error.what());
}

void LaunchSaver::saveOutputs(cl_event launched)
try {
    if (m_hasGivenUp)
        return;
    require(driver->clWaitForEvents(1, &launched));
    for (const Memory &memory : m_memories) {
        if (!(memory.flags & CL_MEM_READ_ONLY))
            saveOutput(memory);
    }
    const cl_uint dimensions = m_launch.dimensions;
    writeText(m_folder / "worksizes.txt", lineOf(m_launch.global, dimensions) + lineOf(m_launch.local, dimensions)
                                              + lineOf(m_launch.offset, dimensions));
} catch (const std::exception &error) {
    giveUp(error.what());
}

void LaunchSaver::giveUp(const std::string &reason)
try {
    m_hasGivenUp = true;
    m_recording.release(std::exchange(m_reserved, 0));
    fs::remove_all(m_folder);
    if (!reason.empty() && fs::create_directory(m_folder))
        writeText(m_folder / obstacleFile, reason);
} catch (const std::exception &) {
    return; // Kernelpad then reports a launch that was not saved to its end.
}

void LaunchSaver::describe(std::size_t index, const SetArgument &argument)
{
    const auto note = [&](const char *start, const char *ending, const std::string &text) {
        writeText(m_folder / (start + std::to_string(index) + ending), text);
    };
    switch (argument.kind) {
    case SetArgument::Kind::Unset: refuse(index, "was set through an extension, which a layer cannot see");
    case SetArgument::Kind::SharedPointer: refuse(index, "is in shared virtual memory");
    case SetArgument::Kind::Size: note("Local", ".txt", std::to_string(argument.size)); return;
    case SetArgument::Kind::Bytes: note("Argument", ".bin", argument.bytes);
    }
    if (!argument.memory) {
        if (!argument.sampler.empty())
            note("Sampler", ".txt", argument.sampler);
        return;
    }
    const auto query = driver->clGetMemObjectInfo;
    auto *const parent = answerOf<cl_mem>(query, argument.memory, CL_MEM_ASSOCIATED_MEMOBJECT);
    Memory memory{index,
                  argument.memory,
                  parent ? parent : argument.memory,
                  answerOf<std::size_t>(query, argument.memory, CL_MEM_OFFSET),
                  answerOf<std::size_t>(query, argument.memory, CL_MEM_SIZE),
                  answerOf<cl_mem_flags>(query, argument.memory, CL_MEM_FLAGS)};
    if (const auto type = answerOf<cl_mem_object_type>(query, argument.memory, CL_MEM_TYPE);
        type != CL_MEM_OBJECT_BUFFER)
        describeImage(memory, type);
    for (const Memory &other : m_memories) {
        if (other.whole != memory.whole || other.offset >= memory.offset + memory.size
            || memory.offset >= other.offset + other.size)
            continue;
        if (other.offset == memory.offset && other.size == memory.size && other.region == memory.region) {
            note("Argument", ".bin", bytesOf(other.handle));
            return;
        }
        if (!(other.flags & memory.flags & CL_MEM_READ_ONLY))
            refuse(index, "overlaps a part of argument " + std::to_string(other.index + 1));
    }
    m_memories.push_back(memory);
}

void LaunchSaver::describeImage(Memory &memory, cl_mem_object_type type) const
{
    if (type == CL_MEM_OBJECT_PIPE || type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY)
        refuse(memory.index, type == CL_MEM_OBJECT_PIPE ? "is a pipe" : "is an image array");
    const auto size = [&](cl_image_info name) {
        return std::max<std::size_t>(1, answerOf<std::size_t>(driver->clGetImageInfo, memory.handle, name));
    };
    const auto format = answerOf<cl_image_format>(driver->clGetImageInfo, memory.handle, CL_IMAGE_FORMAT);
    memory.region = {size(CL_IMAGE_WIDTH), size(CL_IMAGE_HEIGHT), size(CL_IMAGE_DEPTH)};
    const auto [width, height, depth] = memory.region;
    const std::size_t pixel = size(CL_IMAGE_ELEMENT_SIZE);
    memory.size = width * height * depth * pixel;
    std::string lines;
    for (const std::size_t number : std::array<std::size_t, 9>{
             width, height, depth, pixel, 0, 0, format.image_channel_data_type, format.image_channel_order, type})
        lines += std::to_string(number) + '\n';
    writeText(m_folder / ("Image_MetaData_" + std::to_string(memory.index) + ".txt"), lines);
}

fs::path LaunchSaver::fileOf(const Memory &memory, const char *folder) const
{
    return m_folder / folder
           / ("Enqueue_Arg_" + std::to_string(memory.index) + (memory.region[0] > 0 ? "_Image.raw" : "_Buffer.bin"));
}

/// One that the launch has left alone takes no room.
void LaunchSaver::saveOutput(const Memory &memory)
{
    const std::string contents = contentsOf(memory, {});
    if (std::hash<std::string>()(contents) == memory.inputHash
        && ::link(fileOf(memory, "Pre").c_str(), fileOf(memory, "Post").c_str()) == 0)
        return;
    m_recording.reserve(memory.size);
    m_reserved += memory.size;
    writeText(fileOf(memory, "Post"), contents);
}

std::string LaunchSaver::contentsOf(const Memory &memory, std::span<const cl_event> waits) const
{
    auto *const queue = m_launch.queue;
    const bool isImage = memory.region[0] > 0;
    const std::array<std::size_t, 3> origin{};
    const auto count = static_cast<cl_uint>(waits.size());
    const cl_event *events = waits.empty() ? nullptr : waits.data();
    std::string contents(memory.size, '\0');
    if (memory.flags & (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY)) {
        cl_int status = CL_SUCCESS;
        auto *const context = answerOf<cl_context>(driver->clGetMemObjectInfo, memory.handle, CL_MEM_CONTEXT);
        const std::unique_ptr<_cl_mem, cl_api_clReleaseMemObject> copy(
            driver->clCreateBuffer(context, CL_MEM_READ_WRITE, memory.size, nullptr, &status),
            driver->clReleaseMemObject);
        require(status);
        cl_event copied = nullptr;
        require(isImage ? driver->clEnqueueCopyImageToBuffer(queue, memory.handle, copy.get(), origin.data(),
                                                             memory.region.data(), 0, count, events, &copied)
                        : driver->clEnqueueCopyBuffer(queue, memory.handle, copy.get(), 0, 0, memory.size, count,
                                                      events, &copied));
        status = driver->clEnqueueReadBuffer(queue, copy.get(), CL_TRUE, 0, memory.size, contents.data(), 1, &copied,
                                             nullptr);
        driver->clReleaseEvent(copied);
        require(status);
    } else if (isImage) {
        require(driver->clEnqueueReadImage(queue, memory.handle, CL_TRUE, origin.data(), memory.region.data(), 0, 0,
                                           contents.data(), count, events, nullptr));
    } else {
        require(driver->clEnqueueReadBuffer(queue, memory.handle, CL_TRUE, 0, memory.size, contents.data(), count,
                                            events, nullptr));
    }
    return contents;
}

} // namespace kernelpad::capture
