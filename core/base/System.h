#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <utility>

namespace kernelpad {

/// Owns a file descriptor.
class Descriptor
{
public:
    Descriptor() = default;
    explicit Descriptor(int number)
        : m_number(number)
    {}
    Descriptor(Descriptor &&other) noexcept
        : m_number(std::exchange(other.m_number, -1))
    {}
    Descriptor &operator=(Descriptor &&other) noexcept
    {
        std::swap(m_number, other.m_number);
        return *this;
    }
    ~Descriptor();

    int get() const { return m_number; }
    explicit operator bool() const { return m_number >= 0; }

private:
    int m_number = -1;
};

struct Pipe
{
    Descriptor readEnd;
    Descriptor writeEnd;

    /// Both ends close on exec. Reading never blocks.
    static Pipe open();
};

/// Owns a range of mapped memory.
class Mapping
{
public:
    Mapping() = default;
    /// Takes mmap's arguments. Throws when there is no room.
    Mapping(std::size_t size, int protection, int flags, int descriptor = -1);
    Mapping(Mapping &&other) noexcept { *this = std::move(other); }
    Mapping &operator=(Mapping &&other) noexcept
    {
        std::swap(m_data, other.m_data);
        std::swap(m_size, other.m_size);
        return *this;
    }
    ~Mapping();

    std::byte *data() const { return m_data; }
    std::size_t size() const { return m_size; }

private:
    std::byte *m_data = nullptr;
    std::size_t m_size = 0;
};

/// The time on the host's monotonic clock.
std::uint64_t hostNanoseconds();

/// The text for the current `errno`.
std::string systemError();
/// Returns an empty text if the variable is not set.
std::string_view environmentVariable(const char *name);
std::filesystem::path executablePath();

/// The folder for data that Kernelpad can compute again. It may not exist yet.
std::filesystem::path cacheFolder();
/// The bytes that can be taken without swapping, within any limit of the process's control groups.
std::uint64_t availableMemory();

} // namespace kernelpad
