#pragma once

#ifndef CL_HPP_TARGET_OPENCL_VERSION
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#endif
#include <CL/opencl.hpp>

#include <cstdint>
#include <filesystem>
#include <future>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

// The part of the library that has no templates. Programs include <kernelpad/Compute.h>.
namespace kernelpad::compute {

/// Every failure is one of these, and names its cause.
class Error : public std::runtime_error
{
public:
    using std::runtime_error::runtime_error;
};

class BuildError : public Error
{
public:
    struct Message
    {
        std::string file;
        int line = 0; ///< From 1; 0 if it has no position.
        int column = 0;
        std::string severity; ///< "error", "warning" or "note".
        std::string text;
    };

    BuildError(const std::string &what, std::string log, std::vector<Message> messages)
        : Error(what)
        , m_details(std::make_shared<Details>(std::move(log), std::move(messages)))
    {}

    /// The driver's own text.
    const std::string &log() const { return m_details->first; }
    const std::vector<Message> &messages() const { return m_details->second; }

private:
    using Details = std::pair<std::string, std::vector<Message>>;

    std::shared_ptr<const Details> m_details;
};

/// The sizes of a launch. Each list has one to three, dimension 0 first. Without a local size, the driver chooses.
struct Range
{
    std::vector<std::uint64_t> global;
    std::vector<std::uint64_t> local = {};
    std::vector<std::uint64_t> offset = {};
};

/// The library cannot see the fields of a class with a constructor or of a struct above 4 KiB, and so refuses them.
/// Specialise this as true to promise that such a type has the same fields as the kernel's.
template<typename T>
inline constexpr bool hasKernelLayout = false;

/// Not for use by programs.
namespace detail {

struct DeviceState;
struct ProgramState;
struct KernelState;

/// What C++ knows of a value's or an element's type.
struct Type
{
    char kind = 0; ///< 'i', 'u' or 'f'; 0 for a struct.
    std::uint8_t scalarSize = 0;
    std::uint8_t width = 1;
    std::uint32_t size = 0;
    const void *sample = nullptr; ///< A value with `sampleNumber` in each field, if C++ can tell the fields.
    bool isPromised = false;      ///< Whether `hasKernelLayout` is true for the type.
};

/// No two types store this number as the same bytes, and none of those bytes is 0. A struct with it in every field
/// therefore shows its layout.
inline constexpr long long sampleNumber = 0x1122334455667788;
inline constexpr std::size_t largestSample = 4096;

struct Argument
{
    enum class Kind { Value, Host, Memory, Local, Sampler };

    Kind kind = Kind::Value;
    Type type;
    /// The data of a value or a container; for the other kinds, the address of the OpenCL handle.
    const void *data = nullptr;
    std::size_t count = 0;
    bool isMutable = false;
};

} // namespace detail

/// A command that was queued.
class Event
{
public:
    Event() = default;
    explicit Event(cl::Event native)
        : m_native(std::move(native))
    {}

    const cl::Event &native() const { return m_native; }
    bool isDone() const;
    void wait() const;
    /// Waits for the command, and returns how long it ran on the device.
    std::uint64_t nanoseconds() const;
    /// A future for nanoseconds(). A thread waits for the command to end, and so does the future's destructor.
    std::future<std::uint64_t> future() const;

private:
    cl::Event m_native;
};

/// A device with a context and a queue. Copies share them.
class Device
{
public:
    /// `wanted` is "cpu", "gpu", "PLATFORM:DEVICE" indexes or part of a name. If it is empty, the first GPU is chosen,
    /// or else the first CPU.
    explicit Device(const std::string &wanted = {});
    explicit Device(const cl::Device &native);
    /// Shares the queue's context, so that its buffers and programs can be used.
    explicit Device(const cl::CommandQueue &native);

    const std::string &name() const;
    const cl::Device &native() const;
    const cl::Context &context() const;
    /// The in-order queue that calls and arrays use.
    const cl::CommandQueue &queue() const;

    bool operator==(const Device &other) const { return m_state == other.m_state; }
    bool operator!=(const Device &other) const { return !(*this == other); }
    /// Not for use by programs.
    detail::DeviceState &state() const { return *m_state; }

private:
    std::shared_ptr<detail::DeviceState> m_state;
};

namespace detail {

/// An untyped buffer on a device. It has no handle while it is empty.
class Memory
{
public:
    explicit Memory(Device device) noexcept
        : m_device(std::move(device))
    {}
    Memory(Device device, std::size_t bytes, const void *contents);
    Memory(Device device, const cl::Buffer &native);

    const Device &device() const { return m_device; }
    const cl::Buffer &native() const { return m_native; }
    std::size_t bytes() const { return m_bytes; }
    void swap(Memory &other) noexcept
    {
        std::swap(m_device, other.m_device);
        std::swap(m_native(), other.m_native());
        std::swap(m_bytes, other.m_bytes);
    }
    /// All of these wait.
    void read(std::size_t offset, std::size_t bytes, void *to) const;
    void write(std::size_t offset, std::size_t bytes, const void *from);
    void fill(const void *element, std::size_t size);
    void copyFrom(const Memory &other);
    void resize(std::size_t bytes);

private:
    Device m_device;
    cl::Buffer m_native;
    std::size_t m_bytes = 0;
};

void *allocateShared(const Device &device, std::size_t bytes);
void freeShared(const Device &device, void *address) noexcept;

std::shared_ptr<ProgramState> build(const Device &device, const std::string &source, const std::string &options);
std::shared_ptr<ProgramState> adopt(const Device &device, const cl::Program &native);
std::shared_ptr<ProgramState> load(const Device &device, const std::filesystem::path &path);
void save(const ProgramState &program, const std::filesystem::path &path);
const cl::Program &nativeOf(const ProgramState &program);

std::shared_ptr<KernelState> kernelOf(const std::shared_ptr<ProgramState> &program, const std::string &name);
std::shared_ptr<KernelState> adopt(const Device &device, const cl::Kernel &native);
const cl::Kernel &nativeOf(const KernelState &kernel);
/// `range` may be null.
std::uint64_t call(KernelState &kernel, const Range *range, std::initializer_list<Argument> arguments);

cl::CommandQueue makeQueue(const Device &device);
Event launch(const cl::CommandQueue &queue, KernelState &kernel, const Range &range,
             std::initializer_list<Argument> arguments);
Event copy(const cl::CommandQueue &queue, const Argument &from, const Argument &to);
Event barrier(const cl::CommandQueue &queue, const std::vector<Event> &after);
void submit(const cl::CommandQueue &queue);
void sync(const cl::CommandQueue &queue);

} // namespace detail
} // namespace kernelpad::compute
