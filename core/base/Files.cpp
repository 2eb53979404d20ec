#include "core/base/Files.h"

#include "core/base/Outcome.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <thread>

namespace kernelpad {
namespace {

using FileStatus = struct stat;

} // namespace

std::string readFile(const std::filesystem::path &path, std::uint64_t limit)
{
    // Without O_NONBLOCK, opening a named pipe would wait for a writer.
    const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    FileStatus status{};
    if (!file || ::fstat(file.get(), &status) != 0)
        fail(Status::BadInput, "cannot read {}: {}", path.string(), systemError());
    if (!S_ISREG(status.st_mode)) {
        fail(Status::BadInput, "cannot read {}: it is {}", path.string(),
             S_ISDIR(status.st_mode) ? "a folder" : "not a regular file");
    }
    if (static_cast<std::uint64_t>(status.st_size) > limit) {
        fail(Status::BadInput, "cannot read {}: it has {}, and the limit is {}", path.string(),
             formatBytes(double(status.st_size)), formatBytes(double(limit)));
    }
    std::string contents(status.st_size, '\0');
    for (std::size_t done = 0; done < contents.size();) {
        const ssize_t count = ::read(file.get(), contents.data() + done, contents.size() - done);
        if (count < 0 && errno != EINTR)
            fail(Status::BadInput, "cannot read {}: {}", path.string(), systemError());
        if (count == 0)
            contents.resize(done);
        done += std::max<ssize_t>(count, 0);
    }
    return contents;
}

std::string fileStamp(const std::filesystem::path &path)
{
    FileStatus status{};
    if (::stat(path.c_str(), &status) != 0)
        return "missing";
    // File times tick coarsely. Once the tick of the last write is over, any further write changes the stamp.
    constexpr std::chrono::milliseconds tick(20);
    const auto changed = std::chrono::seconds(status.st_ctim.tv_sec) + std::chrono::nanoseconds(status.st_ctim.tv_nsec);
    if (std::chrono::abs(std::chrono::system_clock::now().time_since_epoch() - changed) < tick)
        std::this_thread::sleep_for(tick);
    return format("{} {} {} {}", status.st_dev, status.st_ino, status.st_size, changed.count());
}

StagedFile::StagedFile(const std::filesystem::path &path, std::string_view contents)
{
    std::error_code error;
    m_target = std::filesystem::weakly_canonical(path, error); // A symbolic link stays one.
    if (error)
        m_target = path;

    FileStatus old{};
    const bool exists = ::stat(m_target.c_str(), &old) == 0;
    if (exists && !S_ISREG(old.st_mode))
        fail(Status::IoError, "cannot write {}: it is not a regular file", path.string());
    if (exists && ::access(m_target.c_str(), W_OK) != 0)
        abandon();

    static std::atomic<unsigned> serial;
    Descriptor file;
    while (!file) {
        const auto name = m_target.parent_path() / format(".kernelpad-{}-{}", ::getpid(), ++serial);
        file = Descriptor(::open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
        if (file)
            m_temporary = name;
        else if (errno != EEXIST)
            abandon();
    }
    if (exists)
        ::fchmod(file.get(), old.st_mode & 07777);
    while (!contents.empty()) {
        const ssize_t count = ::write(file.get(), contents.data(), contents.size());
        if (count < 0 && errno != EINTR)
            abandon();
        contents.remove_prefix(std::max<ssize_t>(count, 0));
    }
    if (::fsync(file.get()) != 0)
        abandon();
}

StagedFile::~StagedFile()
{
    if (!m_temporary.empty())
        ::unlink(m_temporary.c_str());
}

void StagedFile::commit()
{
    if (::rename(m_temporary.c_str(), m_target.c_str()) != 0)
        abandon();
    m_temporary.clear();
}

void StagedFile::abandon()
{
    const std::string cause = systemError();
    if (!m_temporary.empty())
        ::unlink(std::exchange(m_temporary, {}).c_str());
    fail(Status::IoError, "cannot write {}: {}", m_target.string(), cause);
}

} // namespace kernelpad
