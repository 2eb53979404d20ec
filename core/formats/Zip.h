#pragma once

#include "core/base/Files.h"

#include <memory>
#include <stop_token>
#include <variant>
#include <vector>

struct zip;

namespace kernelpad {

/// A zip archive that is open for reading. Every failure throws.
class ZipReader
{
public:
    struct Entry
    {
        std::string name; ///< As the archive spells it, so it may be any path at all.
        std::uint64_t size = 0;
        std::uint64_t index = 0;
    };

    explicit ZipReader(const std::filesystem::path &path);
    /// Reads an archive in memory. `name` is for messages.
    ZipReader(std::string bytes, const std::string &name);

    /// The files, without the entries that only name a folder.
    const std::vector<Entry> &entries() const { return m_entries; }
    /// Null if there is no such file.
    const Entry *find(std::string_view name) const;
    /// Hands over exactly the entry's size, a piece at a time, or throws.
    void read(const Entry &entry, const StagedFile::Sink &sink, const std::stop_token &stop = {}) const;
    std::string read(const Entry &entry, const std::stop_token &stop = {}) const;

private:
    void list(const std::string &name, int errorCode);

    std::unique_ptr<const std::string> m_bytes;
    std::unique_ptr<zip, void (*)(zip *)> m_archive;
    std::vector<Entry> m_entries;
};

struct ZipMember
{
    std::string name;
    std::variant<std::string, std::filesystem::path> contents; ///< The bytes themselves, or the file that has them.
};

/// Replaces the file only once all of it is written.
void writeZip(const std::filesystem::path &path, const std::vector<ZipMember> &members,
              const std::stop_token &stop = {});

} // namespace kernelpad
