#include "core/project/ProjectFile.h"

#include "core/base/Files.h"
#include "core/base/Translation.h"
#include "core/languages/Expansion.h"
#include "core/project/LaunchDump.h"
#include "core/project/SetupText.h"
#include "core/project/SimProject.h"
#include "core/project/T1Problem.h"

namespace fs = std::filesystem;

namespace kernelpad {
namespace {

/// A path that starts from `from`, as seen from `to`.
std::string rebased(const fs::path &path, const fs::path &from, const fs::path &to)
{
    return path.is_absolute() ? path : (canonicalPath(from) / path).lexically_proximate(canonicalPath(to));
}

/// So that a copy of the folder uses its own files.
std::string relativeIfInside(const fs::path &path, const fs::path &folder)
{
    std::error_code error;
    const fs::path real = fs::weakly_canonical(path.parent_path(), error) / path.filename(); // It may be a link itself.
    const fs::path way = real.lexically_relative(canonicalPath(folder));
    return path.is_relative() || way.empty() || *way.begin() == ".." ? path : way;
}

std::string projectFileText(const Project &project)
{
    Setup setup = project.setup;
    changePaths(setup, [&](const fs::path &path, PathRole) { return relativeIfInside(path, project.folder()); });
    fs::path source = project.sourcePath.lexically_proximate(project.folder());
    if (!project.fileText.empty()) {
        const fs::path spelt = readSetup(project.fileText, project.path).source;
        source =
            (project.folder() / spelt).lexically_normal() == project.sourcePath.lexically_normal() ? spelt : source;
    }
    return writeSetup(setup, source, project.fileText);
}

void rebaseSetup(const Project &old, Project &moved)
{
    const fs::path from = old.folder();
    const fs::path to = moved.folder();
    Setup &setup = moved.setup;
    changePaths(setup, [&](const fs::path &path, PathRole) { return rebased(path, from, to); });
    attempt([&] {
        for (const fs::path &folder : BuildOptions::parse(setup.options, {}).includeFolders) {
            if (folder.is_relative())
                setup.includeFolders.push_back(rebased(folder, from, to));
        }
    });
}

} // namespace

std::string rebasedValue(std::string text, const fs::path &from, const fs::path &to)
{
    return withPathChanged(std::move(text), [&](const fs::path &path, PathRole) { return rebased(path, from, to); });
}

fs::path historyPathOf(const Project &project)
{
    fs::path path = project.path.empty() ? project.sourcePath : project.path;
    const bool isInFile = !project.path.empty() || path.has_parent_path();
    return isInFile ? path.replace_extension(".history") : fs::path();
}

bool isProjectPath(const fs::path &path)
{
    return lowercase(path.extension().string()) == ".kpad";
}

OpenedProject openProject(const fs::path &path)
{
    if (isSimPath(path))
        return {openSim(path)};
    if (isLaunchDump(path))
        return {openLaunchDump(path)};
    if (isT1Path(path))
        return {openT1(path)};
    OpenedProject opened;
    Project &project = opened.project;
    project.sourcePath = path;
    if (isProjectPath(path)) {
        project.path = path;
        project.fileText = TextFile::read(path, maxProjectBytes).text;
        ParsedSetup parsed = readSetup(project.fileText, path);
        project.setup = std::move(parsed.setup);
        project.sourcePath = path.parent_path() / parsed.source;
        opened.warnings = std::move(parsed.warnings);
    }
    project.source = TextFile::read(project.sourcePath, maxSourceBytes);
    if (project.setup.script()) {
        TextFile script =
            within(i18n("the host script"), [&] { return TextFile::read(project.scriptPath(), maxSourceBytes); });
        project.setup.setScriptText(std::move(script.text));
        project.scriptEncoding = script.encoding;
    }
    return opened;
}

fs::path sourcePathAt(const Project &project, const fs::path &path)
{
    if (!isProjectPath(path))
        return path;
    const bool keepsSource = path == project.path || fs::path(project.sourcePath).replace_extension(".kpad") == path;
    return keepsSource ? project.sourcePath : fs::path(path).replace_extension(project.language().sourceEnding());
}

Project movedTo(Project project, const fs::path &path)
{
    if (path == project.path)
        return project;
    const Project old = project;
    project.path = isProjectPath(path) ? path : fs::path();
    project.sourcePath = sourcePathAt(old, path);
    if (project.setup.script() && (project.sourcePath != old.sourcePath || !old.sourcePath.has_parent_path()))
        project.setup.script()->file = path.filename().replace_extension(".lua");
    if (canonicalPath(old.folder()) != canonicalPath(project.folder()))
        rebaseSetup(old, project);
    const fs::path headers = old.sourcePath.parent_path();
    if (!headers.empty() && canonicalPath(headers) != canonicalPath(path.parent_path())
        && contains(old.source.text, "include"))
        project.setup.includeFolders.insert(
            project.setup.includeFolders.begin(),
            canonicalPath(headers).lexically_proximate(canonicalPath(project.folder())));
    return project;
}

std::string saveProject(const Project &project, bool withSource, bool withScript, bool withProjectFile)
{
    std::optional<StagedFile> projectFile;
    TextFile file;
    if (withProjectFile && !project.path.empty()) {
        std::error_code error;
        if (fs::is_regular_file(project.path, error) && fs::file_size(project.path, error) > 0) {
            within(i18n("the file is left as it is, so that it can be repaired"), [&] {
                file = TextFile::read(project.path, maxProjectBytes);
                readSetup(file.text, project.path);
            });
        }
        if (const std::string old = std::exchange(file.text, projectFileText(project)); old != file.text)
            projectFile.emplace(project.path, file.encode());
    }
    std::optional<StagedFile> script;
    if (withScript && !project.path.empty() && project.setup.script())
        script.emplace(project.scriptPath(), TextFile{project.setup.scriptText(), project.scriptEncoding}.encode());
    if (withSource)
        StagedFile(project.sourcePath, project.source.encode()).commit();
    if (script)
        script->commit();
    if (projectFile)
        projectFile->commit();
    return file.text;
}

} // namespace kernelpad
