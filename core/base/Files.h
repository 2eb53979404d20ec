#pragma once

#include "core/base/System.h"

#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>

namespace kernelpad {

/// A regular file that is open for reading, from any number of threads. It is never mapped, since a mapping changes or
/// faults when another program rewrites the file.
class InputFile
{
public:
    /// Throws if the file is missing or unreadable.
    explicit InputFile(const std::filesystem::path &path);

    std::uint64_t size() const { return m_size; }
    /// Throws unless all of `out` can be filled.
    void read(std::uint64_t offset, std::span<std::byte> out) const;
    /// Whether the file has been written to since it was opened.
    bool hasChanged() const;

private:
    std::string m_name;
    Descriptor m_file;
    std::uint64_t m_size = 0;
    std::int64_t m_modified = 0;
};

/// Reads a whole regular file. Throws when it is missing, unreadable or longer than `limit` bytes.
std::string readFile(const std::filesystem::path &path, std::uint64_t limit);

/// The absolute path without links and dots. The file need not exist, and an empty path is the current folder.
std::filesystem::path canonicalPath(const std::filesystem::path &path);
/// `path` if nothing is there, and otherwise the first free one of "name-2.ending", "name-3.ending" and so on.
std::filesystem::path unusedPath(const std::filesystem::path &path);
/// Whether `path` is `folder` or lies in it, once links are followed. Neither need exist.
bool isInside(const std::filesystem::path &path, const std::filesystem::path &folder);
/// Creates any missing parent folders, and replaces the file only once all of the new contents are on disk.
void writeFile(const std::filesystem::path &path, std::string_view contents);
/// Makes the folder and any missing parents. Throws if that fails.
void makeFolder(const std::filesystem::path &path);

/// A text that changes whenever the file does, so it can stand for the file in a cache key.
std::string fileStamp(const std::filesystem::path &path);

/// New contents for a file, written beside it. Until commit() the old file is untouched, so several files can be
/// staged first and replaced only once all are safely on disk.
class StagedFile
{
public:
    using Sink = std::function<void(std::string_view)>;

    StagedFile(const std::filesystem::path &path, std::string_view contents);
    /// For contents that are made a piece at a time. If `produce` throws, nothing is left behind.
    StagedFile(const std::filesystem::path &path, const std::function<void(const Sink &)> &produce);
    StagedFile(const StagedFile &) = delete;
    StagedFile &operator=(const StagedFile &) = delete;
    ~StagedFile();

    void commit();

private:
    explicit StagedFile(const std::filesystem::path &path);
    void append(std::string_view contents);
    [[noreturn]] void abandon();

    std::filesystem::path m_target;
    std::string m_temporary;
    Descriptor m_file;
};

} // namespace kernelpad
