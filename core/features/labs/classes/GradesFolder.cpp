#include "core/features/labs/classes/GradesFolder.h"

#include "core/base/Checksum.h"
#include "core/base/Files.h"
#include "core/base/Outcome.h"

namespace fs = std::filesystem;

namespace kernelpad {
namespace {

constexpr std::string_view listName = ".kernelpad-written";
constexpr std::string_view listHeading = "# Checksums of the files that kernelpad grade wrote here, and may replace.\n";
constexpr std::uint64_t maxFileBytes = std::uint64_t{1} << 28;

std::string entryFor(const fs::path &name, std::string_view contents)
{
    return checksumOf(format("{}\n{}", name.string(), contents));
}

} // namespace

GradesFolder::GradesFolder(fs::path folder)
    : m_folder(std::move(folder))
{
    std::string list;
    attempt([&] { list = readFile(m_folder / listName, maxFileBytes); });
    if (!list.starts_with(listHeading)) {
        checkFree(listName);
        return;
    }
    for (const std::string_view line : splitLines(std::string_view(list).substr(listHeading.size())))
        m_written.emplace(line);
}

bool GradesFolder::isOwn(const fs::path &name) const
{
    std::string entry;
    attempt([&] { entry = entryFor(name, readFile(m_folder / name, maxFileBytes)); });
    return !entry.empty() && m_written.contains(entry);
}

void GradesFolder::checkFree(const fs::path &name) const
{
    if (std::error_code error; fs::exists(fs::symlink_status(m_folder / name, error)) && !isOwn(name))
        fail(Status::BadInput,
             "no grades are written, since they would replace {}, which grading did not write or which has been "
             "edited since; move it away, or choose another folder",
             (m_folder / name).string());
}

void GradesFolder::write(const std::map<fs::path, std::string> &files)
{
    for (const auto &[name, contents] : files)
        checkFree(name);
    // The list comes first and keeps its old entries, so it is true wherever the writing is cut short.
    for (const auto &[name, contents] : files)
        m_written.insert(entryFor(name, contents));
    writeFile(m_folder / listName, format("{}{}\n", listHeading, join({m_written.begin(), m_written.end()}, "\n")));
    for (const auto &[name, contents] : files)
        writeFile(m_folder / name, contents);
}

void GradesFolder::removeIfOwn(const fs::path &name) const
{
    if (std::error_code error; isOwn(name) && !fs::remove(m_folder / name, error) && error)
        fail(Status::IoError, "cannot remove the earlier {}: {}", (m_folder / name).string(), error.message());
}

} // namespace kernelpad
