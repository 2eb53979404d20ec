#pragma once

#include "Core.h"
#include "Fields.h"

#include <iterator>
#include <type_traits>
#include <utility>

// Kernelpad::Compute: OpenCL kernels as functions of scalars and containers. A kernel runs in the calling process.
// Each object may be used by one thread at a time, and a program counts as one object with its kernels.
namespace kernelpad::compute {

/// An array of elements on a device. Its operations use the device's own queue, and wait for it.
template<typename T>
class Array
{
    static_assert(std::is_trivially_copyable_v<T>);

public:
    /// Reads or writes one element.
    class Reference
    {
    public:
        Reference(Array &array, std::size_t index)
            : m_array(array)
            , m_index(index)
        {}
        Reference(const Reference &) = default;
        ~Reference() = default;

        operator T() const { return std::as_const(m_array)[m_index]; } // NOLINT(google-explicit-constructor)
        Reference &operator=(const T &value)
        {
            m_array.m_memory.write(m_array.offsetOf(m_index), sizeof(T), &value);
            return *this;
        }
        // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it assigns the element
        Reference &operator=(const Reference &other)
        {
            *this = T(other);
            return *this;
        }

    private:
        Array &m_array;
        std::size_t m_index;
    };

    /// Creates an array of `count` zeros.
    Array(const Device &device, std::size_t count)
        : m_memory(device, bytesOf(count), nullptr)
    {}
    template<typename Container, typename = std::enable_if_t<std::is_convertible_v<
                                     decltype(std::data(std::declval<const Container &>())), const T *>>>
    Array(const Device &device, const Container &contents)
        : m_memory(device, bytesOf(std::size(contents)), std::data(contents))
    {}
    Array(const Device &device, std::initializer_list<T> contents)
        : m_memory(device, bytesOf(contents.size()), contents.begin())
    {}
    /// The buffer is shared, not copied.
    Array(const Device &device, const cl::Buffer &native)
        : m_memory(device, native)
    {}
    /// A copy has its own elements.
    Array(const Array &other)
        : Array(other.m_memory.device(), other.size())
    {
        copyFrom(other);
    }
    /// Leaves `other` empty.
    Array(Array &&other) noexcept
        : m_memory(other.m_memory.device())
    {
        m_memory.swap(other.m_memory);
    }
    Array &operator=(Array other)
    {
        m_memory.swap(other.m_memory);
        return *this;
    }
    ~Array() = default;

    std::size_t size() const { return m_memory.bytes() / sizeof(T); }
    const cl::Buffer &native() const { return m_memory.native(); }

    /// Both overloads throw if the index is past the end.
    Reference operator[](std::size_t index) { return {*this, index}; }
    T operator[](std::size_t index) const
    {
        T value;
        m_memory.read(offsetOf(index), sizeof(T), &value);
        return value;
    }

    void fill(const T &value) { m_memory.fill(&value, sizeof(T)); }
    /// Copies `other` to the start of this array, which must be at least as long.
    void copyFrom(const Array &other) { m_memory.copyFrom(other.m_memory); }
    /// Keeps the contents, and adds zeros. native() is then another buffer.
    void resize(std::size_t count) { m_memory.resize(bytesOf(count)); }
    std::vector<T> toVector() const
    {
        std::vector<T> all(size());
        m_memory.read(0, all.size() * sizeof(T), all.data());
        return all;
    }

private:
    static std::size_t bytesOf(std::size_t count)
    {
        return count > SIZE_MAX / sizeof(T) ? SIZE_MAX : count * sizeof(T);
    }
    std::size_t offsetOf(std::size_t index) const
    {
        if (index >= size())
            throw Error("the index " + std::to_string(index) + " is past the array's " + std::to_string(size())
                        + " elements");
        return index * sizeof(T);
    }

    detail::Memory m_memory;
};

/// Keeps a standard container in memory that is shared with the device, so that a call maps it and does not copy it.
template<typename T>
class SharedAllocator
{
public:
    using value_type = T; // NOLINT(readability-identifier-naming): the standard's name

    SharedAllocator(Device device) // NOLINT(google-explicit-constructor): so that a container takes a device
        : m_device(std::move(device))
    {}
    // Moving an allocator copies it, since a container may go on using one that it has moved from.
    SharedAllocator(const SharedAllocator &) = default;
    SharedAllocator &operator=(const SharedAllocator &) = default;
    ~SharedAllocator() = default;
    template<typename Other>
    SharedAllocator(const SharedAllocator<Other> &other) // NOLINT(google-explicit-constructor)
        : m_device(other.device())
    {}

    const Device &device() const { return m_device; }
    T *allocate(std::size_t count) { return static_cast<T *>(detail::allocateShared(m_device, count * sizeof(T))); }
    void deallocate(T *address, std::size_t) noexcept { detail::freeShared(m_device, address); }
    bool operator==(const SharedAllocator &other) const { return m_device == other.m_device; }
    bool operator!=(const SharedAllocator &other) const { return m_device != other.m_device; }

private:
    Device m_device;
};

/// For a `local` argument: the number of elements that each group gets.
template<typename T>
struct Local
{
    using Element = T;

    std::size_t count;
};

namespace detail {

template<typename T, typename = void>
inline constexpr bool isContainer = false;
template<typename T>
inline constexpr bool
    isContainer<T, std::void_t<decltype(std::data(std::declval<T &>()), std::size(std::declval<T &>()))>> = true;

template<typename T>
inline constexpr bool isLocal = false;
template<typename T>
inline constexpr bool isLocal<Local<T>> = true;

/// Whether T is a vector type like cl_float4: a union with the array `s`.
template<typename T, typename = void>
inline constexpr bool isVector = false;
template<typename T>
inline constexpr bool isVector<T, std::enable_if_t<std::is_union_v<T> && std::is_array_v<decltype(T::s)>>> = true;

template<typename T>
Type typeOf()
{
    static_assert(std::is_trivially_copyable_v<T> && !std::is_pointer_v<T>,
                  "a kernel takes numbers, plain structs and containers of them");
    if constexpr (isVector<T>) {
        const Type scalar = typeOf<std::remove_extent_t<decltype(T::s)>>();
        return {scalar.kind, scalar.scalarSize, std::extent_v<decltype(T::s)>, sizeof(T), sampleOf<T>()};
    } else if constexpr (std::is_enum_v<T>) {
        return typeOf<std::underlying_type_t<T>>();
    } else if constexpr (std::is_arithmetic_v<T> && sizeof(T) <= sizeof(double)) {
        return {std::is_floating_point_v<T> ? 'f'
                : std::is_signed_v<T>       ? 'i'
                                            : 'u',
                sizeof(T), 1, sizeof(T), sampleOf<T>()};
    } else {
        return {0, 0, 1, sizeof(T), sampleOf<T>(), hasKernelLayout<std::remove_cv_t<T>>};
    }
}

template<typename T>
Argument argumentOf(Array<T> &array)
{
    return {Argument::Kind::Memory, typeOf<T>(), &array.native()(), array.size(), true};
}

template<typename T>
Argument argumentOf(const Array<T> &array)
{
    return {Argument::Kind::Memory, typeOf<T>(), &array.native()(), array.size(), false};
}

template<typename T>
Argument argumentOf(T &value)
{
    using Plain = std::remove_const_t<T>;
    if constexpr (isLocal<Plain>) {
        return {Argument::Kind::Local, typeOf<typename Plain::Element>(), nullptr, value.count};
    } else if constexpr (std::is_base_of_v<cl::Memory, Plain>) {
        return {Argument::Kind::Memory, {}, &value(), 0, true};
    } else if constexpr (std::is_base_of_v<cl::Sampler, Plain>) {
        return {Argument::Kind::Sampler, {}, &value()};
    } else if constexpr (std::is_null_pointer_v<Plain>) {
        return {Argument::Kind::Memory, {}, nullptr, 0, true};
    } else if constexpr (isContainer<T>) {
        using Element = std::remove_pointer_t<decltype(std::data(value))>;
        return {Argument::Kind::Host, typeOf<std::remove_const_t<Element>>(), std::data(value), std::size(value),
                !std::is_const_v<Element>};
    } else {
        return {Argument::Kind::Value, typeOf<Plain>(), &value, 1};
    }
}

} // namespace detail

class Kernel
{
public:
    /// The kernel's program must have been built with `-cl-kernel-arg-info`.
    Kernel(const Device &device, const cl::Kernel &native)
        : m_state(detail::adopt(device, native))
    {}

    const cl::Kernel &native() const { return detail::nativeOf(*m_state); }

    /// Copies containers to the device, runs a work-item for each element of the longest buffer that the kernel may
    /// write, and copies back what it may have written. Returns the kernel's time in nanoseconds. Throws if another
    /// buffer is longer, since it is then unclear which buffer should set the launch's size.
    template<typename... Arguments>
    std::uint64_t operator()(Arguments &&...arguments) const
    {
        return detail::call(*m_state, nullptr, {detail::argumentOf(arguments)...});
    }

    /// Launches the kernel in the same way, but over the given range.
    template<typename... Arguments>
    std::uint64_t run(const Range &range, Arguments &&...arguments) const
    {
        return detail::call(*m_state, &range, {detail::argumentOf(arguments)...});
    }

private:
    friend class Program;
    friend class Queue;

    explicit Kernel(std::shared_ptr<detail::KernelState> state)
        : m_state(std::move(state))
    {}

    std::shared_ptr<detail::KernelState> m_state;
};

class Program
{
public:
    /// Throws BuildError if the source has errors.
    Program(const Device &device, const std::string &source, const std::string &options = {})
        : m_state(detail::build(device, source, options))
    {}
    /// `native` must have been built with `-cl-kernel-arg-info`.
    Program(const Device &device, const cl::Program &native)
        : m_state(detail::adopt(device, native))
    {}

    /// Loads a program that save() wrote for the same device and driver.
    static Program load(const Device &device, const std::filesystem::path &path)
    {
        return Program(detail::load(device, path));
    }
    void save(const std::filesystem::path &path) const { detail::save(*m_state, path); }

    const cl::Program &native() const { return detail::nativeOf(*m_state); }
    Kernel operator[](const std::string &name) const { return Kernel(detail::kernelOf(m_state, name)); }

private:
    explicit Program(std::shared_ptr<detail::ProgramState> state)
        : m_state(std::move(state))
    {}

    std::shared_ptr<detail::ProgramState> m_state;
};

/// Commands that run in order, while the program goes on. The data that a command uses must live until it ends.
class Queue
{
public:
    /// Creates a new queue beside the device's own.
    explicit Queue(const Device &device)
        : m_native(detail::makeQueue(device))
    {}
    explicit Queue(cl::CommandQueue native)
        : m_native(std::move(native))
    {}

    const cl::CommandQueue &native() const { return m_native; }

    /// Copies between two arrays, or an array and a container, of one element type. `to` must be at least as long as
    /// `from`.
    template<typename From, typename To>
    Event copy(From &from, To &to)
    {
        return detail::copy(m_native, detail::argumentOf(from), detail::argumentOf(to));
    }

    /// Queues a kernel. Its buffers must be arrays, not containers.
    template<typename... Arguments>
    Event launch(const Kernel &kernel, const Range &range, Arguments &&...arguments)
    {
        return detail::launch(m_native, *kernel.m_state, range, {detail::argumentOf(arguments)...});
    }

    /// Makes later commands wait for all earlier ones, and for the events in `after`, which may be of other queues.
    Event barrier(const std::vector<Event> &after = {}) { return detail::barrier(m_native, after); }
    /// Starts what is queued.
    void submit() { detail::submit(m_native); }
    /// Waits until every queued command has ended.
    void sync() { detail::sync(m_native); }

private:
    cl::CommandQueue m_native;
};

} // namespace kernelpad::compute
