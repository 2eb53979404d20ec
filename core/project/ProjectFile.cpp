#include "core/project/ProjectFile.h"

#include "core/base/Files.h"
#include "core/notation/Value.h"
#include "core/project/SetupText.h"
#include "core/project/SimProject.h"
#include "core/source/Expansion.h"

namespace fs = std::filesystem;

namespace kernelpad {
namespace {

constexpr std::uint64_t maxProjectBytes = std::uint64_t{256} * 1024 * 1024;

fs::path absoluteFolder(const fs::path &folder)
{
    return fs::weakly_canonical(fs::absolute(folder.empty() ? "." : folder));
}

/// A path that starts from `from`, as seen from `to`.
std::string rebased(const fs::path &path, const fs::path &from, const fs::path &to)
{
    return path.is_absolute() ? path : (absoluteFolder(from) / path).lexically_proximate(absoluteFolder(to));
}

void rebaseSetup(const Project &old, Project &moved)
{
    const fs::path from = old.folder();
    const fs::path to = moved.folder();
    Setup &setup = moved.setup;
    for (auto &[name, argument] : setup.arguments)
        argument.value = rebasedValue(argument.value, from, to);
    for (auto &[name, expectation] : setup.expectations)
        expectation.value = rebasedValue(expectation.value, from, to);
    std::vector<std::string> rivals;
    for (const std::string_view part : split(setup.bench.against, ';')) {
        const fs::path rival = trimmed(part);
        if (!rival.empty())
            rivals.push_back(rival.has_extension() && !contains(part, ":") ? rebased(rival, from, to) : rival.string());
    }
    setup.bench.against = join(rivals, "; ");
    for (std::string &folder : setup.includeFolders)
        folder = rebased(folder, from, to);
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
    // Text that does not parse has no path in it, and stays as it is.
    attempt([&] {
        if (BufferValue value = BufferValue::parse(text); value.form == BufferValue::Form::File) {
            value.body = rebased(value.body, from, to);
            text = value.text();
        }
    });
    return text;
}

bool isProjectPath(const fs::path &path)
{
    return lowercase(path.extension().string()) == ".kpad";
}

OpenedProject openProject(const fs::path &path)
{
    if (isSimPath(path))
        return {openSim(path)};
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
    if (project.setup.hasScript()) {
        TextFile script =
            within("the host script", [&] { return TextFile::read(project.scriptPath(), maxSourceBytes); });
        project.setup.script = std::move(script.text);
        project.scriptEncoding = script.encoding;
    }
    return opened;
}

fs::path sourcePathAt(const Project &project, const fs::path &path)
{
    if (!isProjectPath(path))
        return path;
    const bool keepsSource = path == project.path || fs::path(project.sourcePath).replace_extension(".kpad") == path;
    return keepsSource ? project.sourcePath : fs::path(path).replace_extension(".cl");
}

Project movedTo(Project project, const fs::path &path)
{
    if (path == project.path)
        return project;
    const Project old = project;
    project.path = isProjectPath(path) ? path : fs::path();
    project.sourcePath = sourcePathAt(old, path);
    if (project.setup.hasScript() && (project.sourcePath != old.sourcePath || !old.sourcePath.has_parent_path()))
        project.setup.host = path.filename().replace_extension(".lua");
    if (absoluteFolder(old.folder()) != absoluteFolder(project.folder()))
        rebaseSetup(old, project);
    const fs::path headers = old.sourcePath.parent_path();
    if (!headers.empty() && absoluteFolder(headers) != absoluteFolder(path.parent_path())
        && contains(old.source.text, "include"))
        project.setup.includeFolders.insert(
            project.setup.includeFolders.begin(),
            absoluteFolder(headers).lexically_proximate(absoluteFolder(project.folder())));
    return project;
}

void saveProject(const Project &project, bool withSource, bool withScript)
{
    std::optional<StagedFile> projectFile;
    if (!project.path.empty()) {
        std::error_code error;
        if (fs::is_regular_file(project.path, error) && fs::file_size(project.path, error) > 0) {
            within("the file is left as it is, so that it can be repaired",
                   [&] { readSetup(TextFile::read(project.path, maxProjectBytes).text, project.path); });
        }
        const fs::path source = project.sourcePath.lexically_proximate(project.folder());
        projectFile.emplace(project.path, writeSetup(project.setup, source, project.fileText));
    }
    std::optional<StagedFile> script;
    if (withScript && projectFile && project.setup.hasScript())
        script.emplace(project.scriptPath(), TextFile{project.setup.script, project.scriptEncoding}.encode());
    if (withSource)
        StagedFile(project.sourcePath, project.source.encode()).commit();
    if (script)
        script->commit();
    if (projectFile)
        projectFile->commit();
}

} // namespace kernelpad
