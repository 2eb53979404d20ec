#include "app/Console.h"
#include "app/Report.h"
#include "app/commands/Commands.h"
#include "core/features/share/Pack.h"
#include "core/features/share/ProjectReport.h"
#include "core/project/UnnamedArguments.h"

#include <QTemporaryDir>

namespace kernelpad {

std::shared_ptr<void> unpackForCommand(Flags &flags)
{
    if (!isPackPath(flags.file))
        return {};
    if (flags.applies || flags.records || flags.pin || flags.restore || flags.versionName)
        fail(Status::BadInput, "a pack cannot be changed; kernelpad unpack gives a project that can");
    const auto folder = std::make_shared<QTemporaryDir>();
    if (!folder->isValid())
        fail(Status::IoError, "no temporary folder can be made: {}", folder->errorString().toStdString());
    flags.packFile = flags.file;
    flags.file = unpack(flags.file, folder->filePath(QStringLiteral("pack")).toStdString());
    return folder;
}

void packCommand(const Flags &flags, Console &console, Report &report)
{
    PackRequest request{{flags.open().project}, flags.folder};
    if (flags.folder.empty() && !flags.packFile.empty())
        fail(Status::BadInput, "{} is a pack already; --out names a new one", flags.packFile);
    if (flags.folder.empty())
        request.file = std::filesystem::path(flags.file).replace_extension(packEnding);
    if (request.project.unnamed) {
        const BuildResultPtr build = openAndBuild(flags, false, console, report).second;
        request.project = withNamedArguments(request.project, build->program.choose(request.project.setup.kernel));
    }
    std::optional<PackContents> contents;
    console.execute(request, contents, report);
    report.keys["pack"] = request.file;
    report.keys["files"] = contents->names;
    for (const std::string &name : contents->names)
        report.text += format("  {}\n", name);
    report.outcome.message =
        format("wrote {}, with {}", request.file.string(), formatCount(contents->names.size(), "file"));
}

void unpackCommand(const Flags &flags, Console &, Report &report)
{
    const std::filesystem::path project =
        unpack(flags.file, flags.folder.empty() ? folderToUnpack(flags.file) : std::filesystem::path(flags.folder));
    report.keys["project"] = project;
    report.outcome.message = format("unpacked {}", project.string());
}

void reportCommand(const Flags &flags, Console &console, Report &report)
{
    std::optional<ReportRequest::Result> facts;
    console.execute(ReportRequest{openRequest(flags, true, console, report), flags.folder}, facts, report);
    if ((*facts)->plan)
        flags.checkNames((*facts)->plan->kernel);
    report.keys["faulty"] = (*facts)->isFaulty();
    report.outcome.message = format("wrote {}: {}", flags.folder, (*facts)->verdict());
}

} // namespace kernelpad
