#include "core/features/share/PythonImports.h"

#include "core/base/Files.h"
#include "core/languages/Expansion.h"
#include "core/project/SetupPaths.h"

#include <QRegularExpression>

namespace fs = std::filesystem;

namespace kernelpad {
namespace {

/// A module's name stands for its file and for its package's folder.
std::vector<fs::path> pathsNamedIn(const std::string &text)
{
    static const QRegularExpression imports(QStringLiteral(R"(^\s*(?:from\s+(\w+)|import\s+([\w., ]+)))"),
                                            QRegularExpression::MultilineOption);
    static const QRegularExpression strings(QStringLiteral(R"(["']([^"'\n]+\.\w+)["'])"));
    const QString code = QString::fromStdString(text);
    std::vector<fs::path> paths;
    for (const QRegularExpressionMatch &match : imports.globalMatch(code)) {
        const std::string modules = (match.captured(1) + match.captured(2)).toStdString();
        for (const std::string_view module : split(modules, ','))
            paths.insert(paths.end(), {format("{}.py", leadingName(trimmed(module))),
                                       format("{}/__init__.py", leadingName(trimmed(module)))});
    }
    for (const QRegularExpressionMatch &match : strings.globalMatch(code))
        paths.emplace_back(match.captured(1).toStdString());
    return paths;
}

} // namespace

std::set<fs::path> filesUsedByPython(const std::string &text, const fs::path &folder)
{
    std::set<fs::path> files;
    for (std::vector<fs::path> named = pathsNamedIn(text); !named.empty();) {
        const fs::path path = named.back().lexically_normal();
        named.pop_back();
        std::error_code error;
        if (path.is_absolute() || *path.begin() == ".." || !fs::is_regular_file(folder / path, error)
            || !files.insert(path).second || !isPythonPath(path))
            continue;
        std::ranges::move(pathsNamedIn(readFile(folder / path, maxSourceBytes)), std::back_inserter(named));
        if (path.filename() != "__init__.py" || !path.has_parent_path())
            continue;
        for (const auto &entry : fs::recursive_directory_iterator(folder / path.parent_path(), error)) {
            if (isPythonPath(entry.path()))
                named.push_back(entry.path().lexically_relative(folder));
        }
    }
    return files;
}

} // namespace kernelpad
