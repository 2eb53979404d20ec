#pragma once

#include "core/base/System.h"

#include <filesystem>
#include <string>
#include <string_view>

namespace kernelpad {

/// Reads a whole regular file. Throws when it is missing, unreadable or longer than `limit` bytes.
std::string readFile(const std::filesystem::path &path, std::uint64_t limit);

/// Changes whenever the file does, so it can stand for the file in a cache key.
std::string fileStamp(const std::filesystem::path &path);

/// New contents for a file, written beside it. Until commit() the old file is untouched, so several files can be
/// staged first and replaced only once all are safely on disk.
class StagedFile
{
public:
    StagedFile(const std::filesystem::path &path, std::string_view contents);
    StagedFile(const StagedFile &) = delete;
    StagedFile &operator=(const StagedFile &) = delete;
    ~StagedFile();

    void commit();

private:
    [[noreturn]] void abandon();

    std::filesystem::path m_target;
    std::string m_temporary;
};

} // namespace kernelpad
