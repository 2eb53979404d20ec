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

std::int64_t modificationTime(const FileStatus &status)
{
    return status.st_mtim.tv_sec % (1LL << 32) * 1000000000 + status.st_mtim.tv_nsec;
}

} // namespace

// Without O_NONBLOCK, opening a named pipe would wait for a writer.
InputFile::InputFile(const std::filesystem::path &path)
    : m_name(path)
    , m_file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK))
{
    FileStatus status{};
    if (!m_file || ::fstat(m_file.get(), &status) != 0)
        fail(Status::BadInput, "cannot read {}: {}", m_name, systemError());
    if (!S_ISREG(status.st_mode))
        fail(Status::BadInput, "cannot read {}: it is {}", m_name,
             S_ISDIR(status.st_mode) ? i18n("a folder") : i18n("not a regular file"));
    m_size = status.st_size;
    m_modified = modificationTime(status);
}

void InputFile::read(std::uint64_t offset, std::span<std::byte> out) const
{
    while (!out.empty()) {
        const ssize_t count = ::pread(m_file.get(), out.data(), out.size(), static_cast<off_t>(offset));
        if (count == 0 || (count < 0 && errno != EINTR))
            fail(Status::BadInput, "cannot read {}: {}", m_name,
                 count == 0 ? i18n("it became shorter while it was read") : systemError());
        offset += std::max<ssize_t>(count, 0);
        out = out.subspan(std::max<ssize_t>(count, 0));
    }
}

bool InputFile::hasChanged() const
{
    FileStatus status{};
    return ::fstat(m_file.get(), &status) != 0 || static_cast<std::uint64_t>(status.st_size) != m_size
           || modificationTime(status) != m_modified;
}

std::string readFile(const std::filesystem::path &path, std::uint64_t limit)
{
    const InputFile file(path);
    if (file.size() > limit) {
        fail(Status::BadInput, "cannot read {}: it has {}, and the limit is {}", path.string(),
             formatBytes(double(file.size())), formatBytes(double(limit)));
    }
    std::string contents(file.size(), '\0');
    file.read(0, std::as_writable_bytes(std::span(contents)));
    return contents;
}

std::filesystem::path canonicalPath(const std::filesystem::path &path)
{
    std::error_code error;
    return std::filesystem::weakly_canonical(std::filesystem::absolute(path.empty() ? "." : path, error), error);
}

std::filesystem::path unusedPath(const std::filesystem::path &path)
{
    std::filesystem::path unused = path;
    std::error_code error;
    for (int number = 2; std::filesystem::exists(std::filesystem::symlink_status(unused, error)); ++number)
        unused.replace_filename(format("{}-{}{}", path.stem().string(), number, path.extension().string()));
    return unused;
}

bool isInside(const std::filesystem::path &path, const std::filesystem::path &folder)
{
    const std::filesystem::path way = canonicalPath(path).lexically_relative(canonicalPath(folder));
    return !way.empty() && *way.begin() != "..";
}

void writeFile(const std::filesystem::path &path, std::string_view contents)
{
    makeFolder(path.parent_path());
    StagedFile(path, contents).commit();
}

void makeFolder(const std::filesystem::path &path)
{
    std::error_code error;
    if (!path.empty() && !std::filesystem::is_directory(path, error)
        && !std::filesystem::create_directories(path, error) && error)
        fail(Status::IoError, "cannot make the folder {}: {}", path.string(), error.message());
}

std::string fileStamp(const std::filesystem::path &path)
{
    FileStatus status{};
    if (::stat(path.c_str(), &status) != 0)
        return i18n("missing");
    // File times tick coarsely. Once the tick of the last write is over, any further write changes the stamp.
    constexpr std::chrono::milliseconds tick(20);
    const auto changed = std::chrono::seconds(status.st_ctim.tv_sec) + std::chrono::nanoseconds(status.st_ctim.tv_nsec);
    if (std::chrono::abs(std::chrono::system_clock::now().time_since_epoch() - changed) < tick)
        std::this_thread::sleep_for(tick);
    return format("{} {} {} {}", status.st_dev, status.st_ino, status.st_size, changed.count());
}

StagedFile::StagedFile(const std::filesystem::path &path, std::string_view contents)
    : StagedFile(path, [contents](const Sink &sink) { sink(contents); })
{}

// Once the other constructor has returned, an exception runs the destructor.
StagedFile::StagedFile(const std::filesystem::path &path, const std::function<void(const Sink &)> &produce)
    : StagedFile(path)
{
    produce(std::bind_front(&StagedFile::append, this));
    if (::fsync(m_file.get()) != 0)
        abandon();
}

StagedFile::StagedFile(const std::filesystem::path &path)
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
    while (!m_file) {
        const auto name = m_target.parent_path() / format(".kernelpad-{}-{}", ::getpid(), ++serial);
        m_file = Descriptor(::open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
        if (m_file)
            m_temporary = name;
        else if (errno != EEXIST)
            abandon();
    }
    if (exists)
        ::fchmod(m_file.get(), old.st_mode & 07777);
}

void StagedFile::append(std::string_view contents)
{
    while (!contents.empty()) {
        const ssize_t count = ::write(m_file.get(), contents.data(), contents.size());
        if (count < 0 && errno != EINTR)
            abandon();
        contents.remove_prefix(std::max<ssize_t>(count, 0));
    }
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
