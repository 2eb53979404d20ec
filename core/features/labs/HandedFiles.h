#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <vector>

namespace kernelpad {

class ZipReader;

/// A file that a student has handed in, on disk or in an archive.
struct HandedFile
{
    std::filesystem::path path; ///< Only a name for it. Nothing is ever read or written there.
    std::uint64_t size = 0;
    std::function<std::string()> read; ///< Any thread may call it, once it has found `size` small enough.
    std::uint64_t upload = 0; ///< The learning platform's number for the file, which is higher for a later one.
};

using HandedFiles = std::vector<HandedFile>;

/// What systems and archivers leave in folders.
bool isClutter(const std::filesystem::path &name);
/// The file itself, or those in the folder. Throws if it is a link, or has too many files.
HandedFiles filesAt(const std::filesystem::path &path);
HandedFiles filesIn(const std::shared_ptr<const ZipReader> &archive);
/// Puts the files of each zip archive in its place, in a folder of its name. Throws if one is damaged or past a limit.
HandedFiles withArchivesOpened(const HandedFiles &files);

} // namespace kernelpad
