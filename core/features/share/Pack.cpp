#include "core/features/share/Pack.h"

#include "core/base/UserJson.h"
#include "core/features/measure/HistoryFile.h"
#include "core/features/share/PackedFiles.h"
#include "core/project/OutputGuard.h"
#include "core/project/ProjectFile.h"
#include "core/project/SetupText.h"

#include <QTemporaryDir>

namespace fs = std::filesystem;

namespace kernelpad {
namespace {

constexpr int packFormat = 1;
constexpr auto manifestName = "kernelpad-pack.json";
constexpr std::size_t mostPackedFiles = 10000;
constexpr std::uint64_t mostPackedBytes = std::uint64_t{16} << 30;

void requireWithinLimits(std::size_t files, double bytes)
{
    if (files > mostPackedFiles || bytes > double(mostPackedBytes))
        fail(Status::Refused, "it has {} with {}, and a pack holds at most {} with {}", formatCount(files, "file"),
             formatBytes(bytes), formatCount(mostPackedFiles, "file"), formatBytes(double(mostPackedBytes)));
}

/// `path` starts from the folder `from` of the pack.
void requireInPack(const fs::path &path, const fs::path &from = {})
{
    const fs::path way = (from / path).lexically_normal();
    if (path.is_absolute() || (!way.empty() && *way.begin() == ".."))
        fail(Status::BadInput, "it names {}, which is outside its own folder",
             shortened(printable(path.string()), 200));
}

void requireInPack(Setup setup, const fs::path &from)
{
    attempt([&] { spellOutOptions(setup); });
    if (setup.script())
        requireInPack(setup.script()->file, from);
    changePaths(setup, [&](const fs::path &path, PathRole) {
        requireInPack(path, from);
        return path;
    });
}

/// Saving a project and restoring a version both write where these paths lead.
void checkProjectAt(const fs::path &name, const fs::path &folder, const std::stop_token &stop)
{
    const ParsedSetup parsed = readSetup(TextFile::read(folder / name, maxProjectBytes).text, name);
    requireInPack(parsed.source, name.parent_path());
    requireInPack(parsed.setup, name.parent_path());
    const History history = loadHistory(historyPathOf({folder / name}), stop);
    for (const Version &version : history.versions())
        requireInPack(version.setup(), name.parent_path());
}

fs::path projectNamedIn(const ZipReader &archive)
{
    const ZipReader::Entry *entry = archive.find(manifestName);
    if (!entry || entry->size > (1 << 16))
        fail(Status::BadInput, "it is a zip archive, but no pack: it lacks {}", manifestName);
    return explainingJsonErrors(i18n("its manifest is damaged"), [&] {
        const auto manifest = parseShallow(archive.read(*entry));
        if (const int number = manifest.at("format"); number > packFormat)
            fail(Status::BadInput, "it has format {}, and this release reads format {}", number, packFormat);
        const std::string project = manifest.at("project");
        if (!isProjectPath(project) || !archive.find(project))
            fail(Status::BadInput, "it lacks its project file");
        return fs::path(project);
    });
}

void extract(const ZipReader &archive, const fs::path &folder, const std::stop_token &stop)
{
    for (const ZipReader::Entry &entry : archive.entries()) {
        if (entry.name == manifestName)
            continue;
        makeFolder((folder / entry.name).parent_path());
        StagedFile(folder / entry.name, [&](const StagedFile::Sink &sink) {
            archive.read(entry, sink, stop);
        }).commit();
    }
    for (const ZipReader::Entry &entry : archive.entries()) {
        if (isProjectPath(entry.name))
            checkProjectAt(entry.name, folder, stop);
    }
}

} // namespace

bool isPackPath(const fs::path &path)
{
    return lowercase(path.extension().string()) == packEnding;
}

void execute(const JobScope<PackRequest> &context)
{
    const PackRequest &request = context.request;
    if (!isPackPath(request.file))
        fail(Status::BadInput, "the name of a pack must end in {}", packEnding);
    OutputGuard(request.project).check(request.file);
    context.job.report(WorkProgress{i18n("packing")});
    const fs::path history = historyPathOf(request.project);
    PackedFiles files = gatherFiles(request.project, history.empty() ? History() : loadHistory(history));

    const QTemporaryDir scratch;
    if (!files.history.versions().empty()) {
        if (!scratch.isValid())
            fail(Status::IoError, "no temporary folder can be made: {}", scratch.errorString().toStdString());
        const fs::path copy = scratch.filePath(QStringLiteral("history")).toStdString();
        changeHistory(copy, [&](History &empty) { empty = files.history; });
        files.members.push_back({historyPathOf({files.project}), copy});
    }
    PackContents contents;
    double bytes = 0;
    for (const ZipMember &member : files.members) {
        contents.names.push_back(member.name);
        const auto *file = std::get_if<fs::path>(&member.contents);
        bytes += double(file ? InputFile(*file).size() : std::get<std::string>(member.contents).size());
    }
    requireWithinLimits(files.members.size() + 1, bytes);
    const nlohmann::json manifest{{"format", packFormat}, {"project", validUtf8(files.project)}};
    files.members.push_back({manifestName, manifest.dump()});
    writeZip(request.file, files.members, context.job.stop);
    context.job.publish(std::move(contents));
}

fs::path unpack(const fs::path &pack, const fs::path &folder, const std::stop_token &stop)
{
    const ZipReader archive(pack);
    return within(pack.string(), [&] {
        const fs::path project = projectNamedIn(archive);
        double bytes = 0;
        for (const ZipReader::Entry &entry : archive.entries()) {
            requireInPack(entry.name);
            bytes += double(entry.size);
        }
        requireWithinLimits(archive.entries().size(), bytes);
        std::error_code error;
        makeFolder(folder.parent_path());
        if (!fs::create_directory(folder, error))
            fail(Status::IoError, "cannot make the folder {}: {}", folder.string(),
                 error ? error.message() : i18n("it is there already"));
        const Outcome outcome = attempt([&] {
            if (const std::uintmax_t room = fs::space(folder, error).available; bytes > double(room))
                fail(Status::Refused, "it needs {}, and the disk has {} left", formatBytes(bytes),
                     formatBytes(double(room)));
            extract(archive, folder, stop);
        });
        if (!outcome.ok()) {
            fs::remove_all(folder, error);
            throw Error(outcome);
        }
        return folder / project;
    });
}

fs::path folderToUnpack(const fs::path &pack)
{
    return unusedPath(fs::path(pack).replace_extension());
}

} // namespace kernelpad
