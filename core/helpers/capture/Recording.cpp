#include "core/helpers/capture/Recording.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <sstream>

namespace kernelpad::capture {
namespace {

/// The mapping lasts as long as the process.
template<typename Counts>
Counts *mapCounts(const std::filesystem::path &path)
{
    const int file = ::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    void *memory = file >= 0 && ::posix_fallocate(file, 0, sizeof(Counts)) == 0
                       ? ::mmap(nullptr, sizeof(Counts), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                       : MAP_FAILED;
    ::close(file);
    if (memory == MAP_FAILED)
        throw std::runtime_error("the recording cannot be written");
    return static_cast<Counts *>(memory);
}

std::string inMebibytes(std::uint64_t bytes)
{
    constexpr std::uint64_t mebibyte = 1 << 20;
    return std::to_string((bytes + mebibyte - 1) / mebibyte) + " MiB";
}

} // namespace

std::string Origin::identity() const
{
    std::string all = options + '\n' + source;
    for (const auto &[path, text] : headers)
        all.append(1, '\0').append(text);
    return all;
}

Recording::Recording(std::filesystem::path folder)
    : m_folder(std::move(folder))
    , m_account(mapCounts<Account>(m_folder / accountFile))
{
    std::ifstream choice(m_folder / choiceFile);
    std::string line;
    std::getline(choice, line);
    std::istringstream numbers(line);
    for (std::uint64_t number = 0; numbers >> number;)
        m_launches.insert(number);
    while (std::getline(choice, line))
        m_patterns.push_back(line);
    ++m_account->processes;
}

RecordedKernel Recording::add(std::string name, Origin origin) const
{
    const std::size_t identity = std::hash<std::string>()(name + '\n' + origin.identity());
    RecordedKernel kernel{std::move(name), std::move(origin), m_folder / std::to_string(identity)};
    if (std::filesystem::create_directory(kernel.folder))
        writeText(kernel.folder / "kernelName.txt", kernel.name);
    kernel.tally = mapCounts<Tally>(kernel.folder / tallyFile);
    kernel.isChosen = m_patterns.empty() || std::ranges::any_of(m_patterns, [&](const std::string &pattern) {
                          return ::fnmatch(pattern.c_str(), kernel.name.c_str(), 0) == 0;
                      });
    return kernel;
}

void Recording::reserve(std::uint64_t bytes) const
{
    const std::uint64_t used = m_account->usedBytes.fetch_add(bytes);
    if (used + bytes <= m_account->mostBytes)
        return;
    release(bytes);
    throw std::runtime_error("another " + inMebibytes(bytes) + " of data would pass the limit of "
                             + inMebibytes(m_account->mostBytes) + "; raise the limit, or choose fewer kernels");
}

void writeText(const std::filesystem::path &file, std::string_view text)
{
    std::ofstream stream(file, std::ios::binary);
    if (!(stream << text).flush())
        throw std::runtime_error("its files cannot be written; the disk may be full");
}

} // namespace kernelpad::capture
