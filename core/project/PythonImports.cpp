#include "core/project/PythonImports.h"

#include "core/base/Files.h"
#include "core/languages/Expansion.h"
#include "core/project/SetupPaths.h"

#include <algorithm>

namespace fs = std::filesystem;

namespace kernelpad {
namespace {

/// A module's name stands for its file and for its package's folder.
std::vector<fs::path> pathsNamedIn(const std::string &text)
{
    std::vector<fs::path> paths;
    for (const std::string_view whole : splitLines(text)) {
        const std::string_view line = trimmed(whole);
        const std::string_view keyword = leadingName(line);
        for (const std::string_view part : split(line.substr(keyword.size()), keyword == "from" ? '\n' : ',')) {
            if (const std::string_view module = leadingName(trimmed(part)); isOneOf(keyword, "from import"))
                paths.insert(paths.end(), {format("{}.py", module), module});
        }
        for (const char quote : {'"', '\''}) {
            const std::vector<std::string_view> parts = split(line, quote);
            for (std::size_t index = 1; index + 1 < parts.size(); ++index) {
                if (const fs::path path = parts[index]; path.has_extension())
                    paths.push_back(path);
            }
        }
    }
    return paths;
}

} // namespace

std::set<fs::path> filesUsedByPython(const std::string &text, const fs::path &folder)
{
    std::set<fs::path> files;
    std::set<fs::path> packages;
    for (std::vector<fs::path> named = pathsNamedIn(text); !named.empty();) {
        const fs::path path = named.back().lexically_normal();
        named.pop_back();
        std::error_code error;
        if (path.empty() || path.is_absolute() || *path.begin() == "..")
            continue;
        if (isName(path.string()) && fs::is_directory(folder / path, error) && packages.insert(path).second) {
            for (fs::recursive_directory_iterator entry(folder / path, error), end; entry != end;
                 entry.increment(error)) {
                if (isPythonPath(entry->path()))
                    named.push_back(entry->path().lexically_relative(folder));
            }
        } else if (fs::is_regular_file(folder / path, error) && path.has_extension() && files.insert(path).second
                   && isPythonPath(path)) {
            std::ranges::move(pathsNamedIn(readFile(folder / path, maxSourceBytes)), std::back_inserter(named));
        }
    }
    return files;
}

} // namespace kernelpad
