#include "core/features/labs/HandedFiles.h"

#include "core/base/Outcome.h"
#include "core/formats/Zip.h"

#include <algorithm>
#include <mutex>

namespace fs = std::filesystem;

namespace kernelpad {
namespace {

constexpr std::size_t mostFiles = 10000;
constexpr int deepestArchive = 3;
constexpr std::uint64_t mostArchiveBytes = std::uint64_t{64} << 20;

HandedFile fileAt(const fs::path &path, const fs::path &name)
{
    const std::uint64_t size = InputFile(path).size();
    return {name, size, [path, size] { return readFile(path, size); }};
}

void requireFew(std::size_t count)
{
    if (count > mostFiles)
        fail(Status::BadInput, "it has more than {} files", formatCount(mostFiles));
}

void addOpened(const HandedFiles &files, int depth, std::uint64_t &archiveBytes, HandedFiles &all)
{
    for (const HandedFile &file : files) {
        if (lowercase(file.path.extension().string()) != ".zip") {
            all.push_back(file);
            requireFew(all.size());
            continue;
        }
        if (depth == deepestArchive)
            fail(Status::BadInput, "it has zip archives within each other more than {} deep", deepestArchive);
        archiveBytes += std::min(file.size, mostArchiveBytes + 1);
        if (archiveBytes > mostArchiveBytes)
            fail(Status::BadInput, "its zip archives are over the limit of {}", formatBytes(mostArchiveBytes));
        HandedFiles inner = filesIn(std::make_shared<const ZipReader>(file.read(), printable(file.path.string())));
        for (HandedFile &each : inner)
            std::tie(each.path, each.upload) =
                std::pair(fs::path(file.path).replace_extension() / each.path, file.upload);
        addOpened(inner, depth + 1, archiveBytes, all);
    }
}

} // namespace

bool isClutter(const fs::path &name)
{
    return name.string().starts_with('.') || isOneOf(name.string(), "__MACOSX Thumbs.db desktop.ini");
}

HandedFiles filesAt(const fs::path &path)
{
    if (fs::is_symlink(path))
        fail(Status::BadInput, "it is a link, which could lead to anyone's file");
    if (!fs::is_directory(path))
        return {fileAt(path, path.filename())};
    HandedFiles files;
    std::size_t count = 0;
    for (fs::recursive_directory_iterator entry(path), end; entry != end; ++entry) {
        requireFew(++count);
        if (std::error_code error; isClutter(entry->path().filename()))
            entry.disable_recursion_pending();
        else if (entry->is_regular_file(error) && isInside(*entry, path))
            files.push_back(fileAt(*entry, entry->path().lexically_relative(path)));
    }
    std::ranges::sort(files, {}, &HandedFile::path);
    return files;
}

HandedFiles filesIn(const std::shared_ptr<const ZipReader> &archive)
{
    const auto mutex = std::make_shared<std::mutex>();
    HandedFiles files;
    for (const ZipReader::Entry &entry : archive->entries()) {
        std::string name = entry.name;
        std::ranges::replace(name, '\\', '/'); // Some of Windows's archivers write those.
        const fs::path path = fs::path("/" + name).lexically_normal().relative_path();
        if (path.has_filename() && std::ranges::none_of(path, isClutter))
            files.push_back({path, entry.size, [archive, mutex, &entry] {
                                 const std::scoped_lock lock(*mutex);
                                 return archive->read(entry);
                             }});
    }
    return files;
}

HandedFiles withArchivesOpened(const HandedFiles &files)
{
    HandedFiles all;
    std::uint64_t archiveBytes = 0;
    addOpened(files, 0, archiveBytes, all);
    return all;
}

} // namespace kernelpad
