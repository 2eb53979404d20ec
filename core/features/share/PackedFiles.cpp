#include "core/features/share/PackedFiles.h"

#include "core/languages/Comments.h"
#include "core/languages/Expansion.h"
#include "core/project/OutputGuard.h"
#include "core/project/PossibleHeaders.h"
#include "core/project/ProjectFile.h"
#include "core/project/PythonImports.h"
#include "core/project/SetupText.h"

namespace fs = std::filesystem;

namespace kernelpad {
namespace {

/// How many folders upwards the text's includes lead at most. Throws for one that only this machine can find.
std::ptrdiff_t climbOfIncludes(const std::string &text, const fs::path &file)
{
    std::ptrdiff_t climb = 0;
    const std::string code = withoutComments(text);
    for (const std::string_view line : splitLines(code)) {
        const std::size_t open = line.find_first_of("\"<");
        if (!trimmed(line).starts_with('#') || open == std::string_view::npos)
            continue;
        const fs::path name = line.substr(open + 1, line.find_first_of("\">", open + 1) - open - 1);
        if (name.is_absolute() && mentions(line.substr(0, open), "include"))
            fail(Status::BadInput,
                 "{} includes {} by its absolute path, which another machine lacks; use an include folder instead",
                 file.filename().string(), name.string());
        climb = std::max(climb, std::count(name.begin(), name.end(), ".."));
    }
    return climb;
}

fs::path above(fs::path folder, std::ptrdiff_t levels)
{
    for (; levels > 0; --levels)
        folder = folder.parent_path();
    return folder;
}

/// Works in two passes over the projects. The first finds the folders within which sources and headers must keep their
/// places. The second names each file, and rewrites the paths that lead to it.
class Gatherer
{
public:
    Gatherer(const Project &project, History history)
    {
        m_files.history = std::move(history);
        Project main = project;
        if (main.path.empty())
            main.path = fs::path(main.sourcePath).replace_extension(".kpad");
        m_main = canonicalPath(main.folder());
        visit(main);
        std::erase_if(m_roots, [all = m_roots](const fs::path &root) {
            return std::ranges::any_of(all,
                                       [&](const fs::path &other) { return other != root && isInside(root, other); });
        });

        for (const auto &[file, text] : m_texts)
            m_members[nameInRoots(file)] = text;
        for (const Project &each : m_projects)
            addProjectFile(each);
        m_files.project = nameInRoots(placeOf(main.path));
        m_files.history.changeSetups([&](const Version &version) {
            Setup setup = withPackedPaths(version.setup(), main, false);
            if (HostScript *script = setup.script())
                script->file = fs::path(script->file).filename();
            return setup;
        });
        for (auto &[name, contents] : m_members)
            m_files.members.push_back({name, std::move(contents)});
    }

    PackedFiles take() { return std::move(m_files); }

private:
    void visit(const Project &project)
    {
        if (!m_visited.insert(canonicalPath(project.path)).second)
            return;
        m_projects.push_back(project);
        m_roots.insert(canonicalPath(project.folder()));
        visitSource(project);
        if (project.setup.script()) {
            m_roots.insert(canonicalPath(project.scriptPath()).parent_path());
            m_texts[canonicalPath(project.scriptPath())] = project.setup.scriptText();
        }
        Setup setup = project.setup;
        changePaths(setup, [&](const fs::path &path, PathRole role) {
            if (role == PathRole::Kernel)
                visitOther(project.folder() / path, project);
            return path;
        });
    }

    void visitOther(const fs::path &file, const Project &project)
    {
        Project other = openProject(file).project;
        if (isProjectPath(file)) {
            visit(other);
        } else if (!isSameFile(other.sourcePath, file)) {
            fail(Status::BadInput, "{} cannot be packed; save it as a project, and name that", file.string());
        } else { // It is built with the project's macros and include folders.
            other.path = project.path;
            other.setup = project.setup;
            visitSource(other);
        }
    }

    void visitSource(const Project &project)
    {
        std::map<fs::path, std::string> texts = possibleHeadersOf(project);
        std::erase_if(texts, [](const auto &header) { return isPythonPath(header.first); });
        std::set<fs::path> folders{canonicalPath(project.sourcePath.parent_path())};
        for (const fs::path &folder : project.buildOptions().includeFolders) {
            if (std::ranges::any_of(texts, [&](const auto &header) { return isInside(header.first, folder); }))
                folders.insert(canonicalPath(folder));
        }
        texts[placeOf(project.sourcePath)] = project.source.text;
        m_roots.insert(folders.begin(), folders.end());
        // An include that leads upwards starts beside its own file, or else in an include folder.
        std::ptrdiff_t highest = 0;
        for (const auto &[file, text] : texts) {
            const std::ptrdiff_t climb = climbOfIncludes(text, file);
            highest = std::max(highest, climb);
            if (climb > 0)
                m_roots.insert(above(file.parent_path(), climb));
        }
        if (std::ranges::any_of(texts, [this](const auto &text) { return placeInRoots(text.first).empty(); })) {
            for (const fs::path &folder : project.buildOptions().includeFolders)
                m_roots.insert(above(canonicalPath(folder), highest));
        }
        m_texts.merge(texts);
    }

    /// A source that is a link looks for its headers beside the link.
    static fs::path placeOf(const fs::path &file) { return canonicalPath(file.parent_path()) / file.filename(); }

    /// Empty for a file outside the roots.
    fs::path placeInRoots(const fs::path &file) const
    {
        for (int number = 0; const fs::path &root : m_roots) {
            const fs::path way = file.lexically_relative(root);
            const bool isMain = isInside(m_main, root);
            number += isMain ? 0 : 1;
            if (!way.empty() && *way.begin() != "..")
                return (isMain ? way : format("outside-{}", number) / way).lexically_normal();
        }
        return {};
    }

    std::string nameInRoots(const fs::path &file) const
    {
        const fs::path name = placeInRoots(file);
        if (name.empty())
            fail(Status::BadInput, "{} is reached through a link, so it has no place in the pack; use a copy of it",
                 file.string());
        return name;
    }

    /// Data and Python keep their places in the roots. From elsewhere, each folder's files get a folder of their own.
    fs::path nameOfValueFile(const fs::path &file)
    {
        if (fs::path name = placeInRoots(file); !name.empty())
            return name;
        const auto [folder, isNew] = m_valueFolders.try_emplace(file.parent_path(), m_valueFolders.size() + 1);
        return (folder->second == 1 ? "data" : format("data-{}", folder->second)) / file.filename();
    }

    fs::path addValueFile(const fs::path &given, PathRole role, const Project &project, bool isRequired)
    {
        const fs::path file = role == PathRole::Python ? canonicalPath(given) : placeOf(given);
        fs::path name = nameOfValueFile(file);
        if (std::error_code error; !isRequired && !fs::is_regular_file(file, error))
            return name;
        const InputFile readable(file);
        if (role != PathRole::Python) {
            m_members.try_emplace(name, file);
            return name;
        }
        const std::string text =
            project.headers.contains(file) ? project.headers.at(file) : TextFile::read(file, maxSourceBytes).text;
        m_members[name] = text;
        for (const fs::path &used : filesUsedByPython(text, file.parent_path()))
            m_members.try_emplace(name.parent_path() / used, file.parent_path() / used);
        return name;
    }

    std::string wayTo(const fs::path &name, const Project &project) const
    {
        return ("/" / name).lexically_relative("/" / placeInRoots(canonicalPath(project.folder()))).lexically_normal();
    }

    /// An old version's files go along as far as they still exist.
    Setup withPackedPaths(Setup setup, const Project &project, bool isCurrent)
    {
        if (contains(setup.options, "-I"))
            spellOutOptions(setup);
        std::erase_if(setup.includeFolders, [&](const std::string &folder) {
            return placeInRoots(canonicalPath(project.folder() / folder)).empty();
        });
        changePaths(setup, [&](const fs::path &path, PathRole role) {
            const fs::path file = project.folder() / path;
            return wayTo(role == PathRole::IncludeFolder ? placeInRoots(canonicalPath(file))
                         : role == PathRole::Kernel      ? nameOfValueFile(placeOf(file))
                                                         : addValueFile(file, role, project, isCurrent),
                         project);
        });
        return setup;
    }

    void addProjectFile(const Project &project)
    {
        Setup setup = withPackedPaths(project.setup, project, true);
        if (HostScript *script = setup.script())
            script->file = wayTo(nameInRoots(canonicalPath(project.scriptPath())), project);
        const std::string source = wayTo(nameInRoots(placeOf(project.sourcePath)), project);
        m_members[nameInRoots(placeOf(project.path))] = writeSetup(setup, source, project.fileText);
    }

    PackedFiles m_files;
    fs::path m_main;
    std::set<fs::path> m_visited;
    std::vector<Project> m_projects;
    std::set<fs::path> m_roots;
    std::map<fs::path, std::string> m_texts;
    std::map<fs::path, std::size_t> m_valueFolders;
    std::map<std::string, decltype(ZipMember::contents)> m_members;
};

} // namespace

PackedFiles gatherFiles(const Project &project, History history)
{
    return Gatherer(project, std::move(history)).take();
}

} // namespace kernelpad
