#include "core/base/System.h"

#include "core/base/Outcome.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <fstream>
#include <limits>
#include <optional>
#include <system_error>

namespace kernelpad {
namespace {

/// The number after the word `key`, or the first number when `key` is empty.
std::optional<std::uint64_t> numberIn(const std::filesystem::path &path, std::string_view key = {})
{
    std::ifstream file(path);
    for (std::string word; !key.empty() && file >> word && word != key;) {
    }
    std::uint64_t number = 0;
    return file >> number ? std::optional(number) : std::nullopt;
}

std::uint64_t roomInControlGroups()
{
    std::uint64_t room = std::numeric_limits<std::uint64_t>::max();
    std::ifstream groups("/proc/self/cgroup");
    for (std::string line; std::getline(groups, line);) {
        if (!line.starts_with("0::"))
            continue;
        for (std::filesystem::path group = line.substr(3);; group = group.parent_path()) {
            const auto folder = "/sys/fs/cgroup" / group.relative_path();
            if (const auto limit = numberIn(folder / "memory.max")) {
                const std::uint64_t reclaimable = numberIn(folder / "memory.stat", "inactive_file").value_or(0);
                const std::uint64_t used = numberIn(folder / "memory.current").value_or(0);
                room = std::min(room, *limit + reclaimable - std::min(*limit + reclaimable, used));
            }
            if (!group.has_relative_path())
                break;
        }
    }
    return room;
}

} // namespace

Descriptor::~Descriptor()
{
    if (m_number >= 0)
        ::close(m_number);
}

Pipe Pipe::open()
{
    std::array<int, 2> ends{};
    if (::pipe2(ends.data(), O_CLOEXEC) != 0)
        fail(Status::IoError, "cannot open a pipe: {}", systemError());
    ::fcntl(ends[0], F_SETFL, O_NONBLOCK);
    return {Descriptor(ends[0]), Descriptor(ends[1])};
}

Mapping::Mapping(std::size_t size, int protection, int flags, int descriptor)
{
    void *address = ::mmap(nullptr, size, protection, flags, descriptor, 0);
    if (address == MAP_FAILED)
        fail(Status::Refused, "cannot reserve {} of memory: {}", formatBytes(double(size)), systemError());
    m_data = static_cast<std::byte *>(address);
    m_size = size;
}

Mapping::~Mapping()
{
    if (m_data)
        ::munmap(m_data, m_size);
}

std::uint64_t hostNanoseconds()
{
    return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

std::string systemError()
{
    return std::generic_category().message(errno);
}

std::string_view environmentVariable(const char *name)
{
    const char *value = std::getenv(name);
    return value ? value : "";
}

std::filesystem::path executablePath()
{
    return std::filesystem::read_symlink("/proc/self/exe");
}

std::uint64_t availableMemory()
{
    const std::uint64_t room = roomInControlGroups();
    const auto kibibytes = numberIn("/proc/meminfo", "MemAvailable:");
    return kibibytes ? std::min(room, *kibibytes * 1024) : room;
}

std::filesystem::path cacheFolder()
{
    if (const std::string_view folder = environmentVariable("XDG_CACHE_HOME"); folder.starts_with('/'))
        return std::filesystem::path(folder) / "kernelpad";
    return std::filesystem::path(environmentVariable("HOME")) / ".cache/kernelpad";
}

} // namespace kernelpad
