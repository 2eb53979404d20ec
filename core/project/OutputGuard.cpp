#include "core/project/OutputGuard.h"

#include "core/base/Files.h"
#include "core/project/PossibleHeaders.h"
#include "core/project/ProjectFile.h"
#include "core/project/PythonImports.h"
#include "core/project/SetupPaths.h"
#include "core/project/UnnamedArguments.h"

namespace fs = std::filesystem;

namespace kernelpad {

bool isSameFile(const fs::path &a, const fs::path &b)
{
    std::error_code error;
    const fs::path realA = canonicalPath(a);
    const fs::path realB = canonicalPath(b);
    return !a.empty() && !b.empty() && !realA.empty() && (realA == realB || fs::equivalent(realA, realB, error));
}

void OutputGuard::protect(const fs::path &file, std::string role)
{
    if (!file.empty())
        m_files.emplace_back(file, std::move(role));
}

void OutputGuard::protect(const Project &project)
{
    protectFilesOf(project, i18n("the kernel's"));
    for (const std::string_view target : split(project.setup.bench.against, ';'))
        protectComparedFile(project.folder() / trimmed(target), project);
}

void OutputGuard::protectComparedFile(const fs::path &file, const Project &project)
{
    if (std::error_code error; !fs::is_regular_file(file, error))
        return;
    protect(file, i18n("what the kernel is compared with"));
    attempt([&] {
        Project target = openProject(file).project;
        protectFilesOf(target, i18n("the compared kernel's"));
        if (!isProjectPath(file)) { // It is built with the project's macros and include folders.
            target.path = project.path.empty() ? project.sourcePath : project.path;
            target.setup = project.setup;
            protectFilesOf(target, i18n("the compared kernel's"));
        }
    });
}

void OutputGuard::protectFilesOf(const Project &project, const std::string &whose)
{
    // A source that was never saved has a name, but no file.
    if (std::error_code error; project.sourcePath.has_parent_path() || fs::exists(project.sourcePath, error)) {
        protect(project.sourcePath, whose + i18n(" source"));
        const fs::path file =
            project.path.empty() ? fs::path(project.sourcePath).replace_extension(".kpad") : project.path;
        protect(file, whose + i18n(" project file"));
        protect(historyPathOf({file}), whose + i18n(" history"));
        protect(project.scriptPath(), whose + i18n(" host script"));
    }
    protect(project.unnamed ? project.unnamed->file : "", i18n("the file that gives {} arguments", whose));
    for (const std::string &name : dataFilesOf(project.setup)) {
        const fs::path file = project.folder() / name;
        protect(file, i18n("one of {} data files", whose));
        if (isPythonPath(file))
            attempt([&] {
                for (const fs::path &used : filesUsedByPython(readFile(file, maxSourceBytes), file.parent_path()))
                    protect(file.parent_path() / used, i18n("a file that {} Python uses", whose));
            });
    }

    const std::string header = i18n("one of {} headers", whose);
    for (const auto &[file, text] : project.headers)
        protect(file, header);
    attempt([&] {
        for (const auto &[file, text] : possibleHeadersOf(project))
            protect(file, header);
    });
}

void OutputGuard::check(const fs::path &output) const
{
    for (const auto &[file, role] : m_files) {
        if (!isSameFile(output, file))
            continue;
        const std::string alias = file.filename() == output.filename() ? "" : format("{}, ", file.filename().string());
        fail(Status::BadInput, "{} is left as it is, since it is {}{}; choose another place to write to",
             output.string(), alias, role);
    }
}

} // namespace kernelpad
