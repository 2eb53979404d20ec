#include "ui/document/Gallery.h"

#include "core/project/SetupText.h"
#include "ui/common/Strings.h"

#include <QDir>

namespace kernelpad {

std::vector<Project> galleryProjects()
{
    std::vector<Project> projects;
    for (const QFileInfo &entry : QDir(QStringLiteral(":/gallery")).entryInfoList(QDir::Dirs, QDir::Name)) {
        const QDir folder(entry.filePath());
        for (const QString &name : folder.entryList({QStringLiteral("*.kpad")})) {
            ParsedSetup parsed = readSetup(resourceText(folder.filePath(name)).toStdString(), name.toStdString());
            projects.push_back({.sourcePath = parsed.source,
                                .source = {resourceText(folder.filePath(qString(parsed.source))).toStdString()},
                                .setup = std::move(parsed.setup)});
        }
    }
    return projects;
}

Project blankProject()
{
    return {.sourcePath = "untitled.cl", .source = {resourceText(QStringLiteral(":/blank.cl")).toStdString()}};
}

} // namespace kernelpad
