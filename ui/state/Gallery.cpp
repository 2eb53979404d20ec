#include "ui/state/Gallery.h"

#include "core/project/SetupText.h"
#include "ui/widgets/Strings.h"

#include <QDir>
#include <QRegularExpression>

namespace kernelpad {

namespace {

std::vector<Project> projectsIn(const QString &resources)
{
    std::vector<Project> projects;
    for (const QFileInfo &entry : QDir(resources).entryInfoList(QDir::Dirs, QDir::Name)) {
        const QDir folder(entry.filePath());
        for (const QString &name : folder.entryList({QStringLiteral("*.kpad")})) {
            ParsedSetup parsed = readSetup(resourceText(folder.filePath(name)).toStdString(), name.toStdString());
            if (HostScript *script = parsed.setup.script())
                script->text = resourceText(folder.filePath(qString(script->file))).toStdString();
            projects.push_back({.sourcePath = parsed.source,
                                .source = {resourceText(folder.filePath(qString(parsed.source))).toStdString()},
                                .setup = std::move(parsed.setup)});
        }
    }
    return projects;
}

} // namespace

std::vector<Project> galleryProjects()
{
    return projectsIn(QStringLiteral(":/gallery"));
}

std::vector<Project> brokenProjects()
{
    return projectsIn(QStringLiteral(":/broken"));
}

std::vector<Project> cudaProjects()
{
    return projectsIn(QStringLiteral(":/cuda/gallery"));
}

std::vector<Project> brokenCudaProjects()
{
    return projectsIn(QStringLiteral(":/cuda/broken"));
}

std::vector<Project> ladderProjects()
{
    return projectsIn(QStringLiteral(":/ladder"));
}

std::optional<Project> exampleNamed(std::string_view name)
{
    for (const std::vector<Project> &projects : {ladderProjects(), galleryProjects()}) {
        for (const Project &project : projects) {
            if (project.sourcePath.stem() == name)
                return project;
        }
    }
    return {};
}

std::string ladderOf(const Project &project)
{
    static const QRegularExpression step(QStringLiteral("^(\\w+) \\d+: "));
    return step.match(qString(project.setup.title)).captured(1).toStdString();
}

Project blankProject()
{
    return {.sourcePath = "untitled.cl", .source = {resourceText(QStringLiteral(":/blank.cl")).toStdString()}};
}

} // namespace kernelpad
