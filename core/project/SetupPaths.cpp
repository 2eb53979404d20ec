#include "core/project/SetupPaths.h"

#include "core/base/Files.h"
#include "core/base/Outcome.h"
#include "core/notation/Value.h"

namespace fs = std::filesystem;

namespace kernelpad {
namespace {

/// The value taken apart, if it names a file.
std::optional<BufferValue> withFile(const std::string &text)
{
    BufferValue value;
    if (contains(text, "@") || contains(text, "python")) // A pasted list takes long to parse.
        attempt([&] { value = BufferValue::parse(text); });
    return value.namesFile() ? std::optional(value) : std::nullopt;
}

/// For `kernel:FILE`. Any other text stays as it is.
std::string withKernelFileChanged(std::string text, const PathChange &change)
{
    std::string file;
    attempt([&] { file = ReferenceValue::parse(text).value_or(ReferenceValue()).file; });
    if (!file.empty())
        text.replace(text.find(file, text.find(':')), file.size(), change(file, PathRole::Kernel));
    return text;
}

void visitValues(const Setup &setup, const std::function<void(const BufferValue &)> &visit)
{
    for (const auto &[name, argument] : setup.arguments) {
        if (const auto value = withFile(argument.value))
            visit(*value);
    }
    for (const auto &[name, expectation] : setup.expectations) {
        if (const auto value = withFile(expectation.value))
            visit(*value);
    }
}

} // namespace

std::string withPathChanged(std::string value, const PathChange &change)
{
    if (const auto parsed = withFile(value)) {
        const PathRole role = parsed->form == BufferValue::Form::Python ? PathRole::Python : PathRole::Data;
        value.replace(value.rfind(parsed->body), parsed->body.size(), change(parsed->body, role));
    }
    return value;
}

void changePaths(Setup &setup, const PathChange &change)
{
    for (auto &[name, argument] : setup.arguments)
        argument.value = withPathChanged(std::move(argument.value), change);
    for (auto &[name, expectation] : setup.expectations)
        expectation.value = withKernelFileChanged(withPathChanged(std::move(expectation.value), change), change);
    std::vector<std::string> targets;
    for (const std::string_view part : split(setup.bench.against, ';')) {
        const std::string_view target = trimmed(part);
        std::string &text = targets.emplace_back(withKernelFileChanged(std::string(part), change));
        if (fs::path(target).has_extension() && !contains(target, ":"))
            text.replace(text.find(target), target.size(), change(target, PathRole::Kernel));
    }
    setup.bench.against = join(targets, ";");
    for (std::string &folder : setup.includeFolders)
        folder = change(folder, PathRole::IncludeFolder);
}

void spellOutOptions(Setup &setup)
{
    const BuildOptions options = BuildOptions::parse(setup.options, {});
    setup.options = join(options.flags, " ");
    setup.includeFolders.insert(setup.includeFolders.begin(), options.includeFolders.begin(),
                                options.includeFolders.end());
    for (const auto &[name, value] : options.defines) {
        if (!setup.defines.find(name))
            setup.defines[name] = value;
    }
}

std::vector<std::string> dataFilesOf(const Setup &setup)
{
    std::vector<std::string> files;
    visitValues(setup, [&](const BufferValue &value) { files.push_back(value.body); });
    return files;
}

std::set<fs::path> pythonFilesOf(const Project &project)
{
    std::set<fs::path> files;
    visitValues(project.setup, [&](const BufferValue &value) {
        if (value.form == BufferValue::Form::Python)
            files.insert(canonicalPath(project.folder() / value.body));
    });
    return files;
}

bool comesFromPython(const std::string &value)
{
    return withFile(value).value_or(BufferValue()).form == BufferValue::Form::Python;
}

bool isPythonPath(const fs::path &path)
{
    return path.extension() == ".py";
}

} // namespace kernelpad
