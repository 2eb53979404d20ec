#include "core/features/capture/CapturedProject.h"

#include "core/base/Files.h"
#include "core/engine/LaunchPreparer.h"
#include "core/model/CaptureFiles.h"
#include "core/project/LaunchDump.h"
#include "core/project/PossibleHeaders.h"
#include "core/project/ProjectFile.h"
#include "core/project/UnnamedArguments.h"

namespace fs = std::filesystem;

namespace kernelpad {
namespace {

constexpr std::uint64_t longestName = 4096;

DeviceInfo deviceOf(const fs::path &launch, const CaptureRequest &request)
{
    const std::string name(trimmed(readFile(launch / capture::deviceFile, longestName)));
    for (const PlatformInfo &platform : request.platforms) {
        if (const auto device = std::ranges::find(platform.devices, name, &DeviceInfo::name);
            device != platform.devices.end())
            return *device;
    }
    return request.usualDevice;
}

/// The program's folders are relative to where it ran. The recorded copy of each comes first, and those without a
/// header of this source are left out.
void settleIncludeFolders(Project &project, const fs::path &programFolder, const fs::path &copies)
{
    std::vector<std::string> &folders = project.setup.includeFolders;
    folders.emplace_back(".");
    std::vector<std::string> originals;
    for (std::string &folder : folders) {
        originals.push_back(canonicalPath(programFolder / folder));
        folder = (copies / (programFolder / folder / "").lexically_normal().relative_path()).parent_path();
        makeFolder(folder); // A name such as "../a.h" leads through it.
    }
    folders.insert(folders.end(), originals.begin(), originals.end());
    const auto headers = possibleHeadersOf(project);
    std::set<std::string> seen;
    std::erase_if(folders, [&](const std::string &folder) {
        const bool isCopy = isInside(folder, copies);
        const auto needsIt = [&](const auto &header) {
            return isInside(header.first, copies) == isCopy && isInside(header.first, folder);
        };
        return !seen.insert(folder).second || std::ranges::none_of(headers, needsIt);
    });
}

/// Moves the recorded headers into the project's folder, without the folders that all their paths start with.
void moveHeaders(Project &project, const fs::path &copies, const fs::path &folder)
{
    std::vector<fs::path> used;
    for (const auto &[file, text] : possibleHeadersOf(project))
        used.push_back(file.parent_path());
    std::vector<std::string> &folders = project.setup.includeFolders;
    used.insert(used.end(), folders.begin(), folders.end());
    std::erase_if(used, [&](const fs::path &path) { return !isInside(path, copies); });
    if (used.empty())
        return;
    fs::path top = used.front();
    while (!std::ranges::all_of(used, [&](const fs::path &path) { return isInside(path, top); }))
        top = top.parent_path();
    fs::rename(top, folder / "include");
    for (std::string &each : folders) {
        if (isInside(each, copies))
            each = ("include" / fs::path(each).lexically_relative(top) / "").lexically_normal().parent_path();
    }
}

bool haveSameBytes(const fs::path &a, const fs::path &b)
{
    constexpr std::uint64_t comparedAtOnce = 1 << 22;
    const InputFile first(a);
    const InputFile second(b);
    std::array<std::vector<std::byte>, 2> pieces;
    for (std::uint64_t offset = 0; first.size() == second.size() && offset < first.size(); offset += comparedAtOnce) {
        for (auto &piece : pieces)
            piece.resize(std::min(comparedAtOnce, first.size() - offset));
        first.read(offset, pieces[0]);
        second.read(offset, pieces[1]);
        if (pieces[0] != pieces[1])
            return false;
    }
    return first.size() == second.size();
}

/// Gives each file its argument's name. An output that the launch left alone shares the file of its input.
void moveData(Setup &setup, const KernelInfo &kernel, const fs::path &launch, const fs::path &folder)
{
    std::map<fs::path, std::string> moved;
    const auto move = [&](std::string &value, const ArgumentInfo &info, const std::string &name) {
        value = withPathChanged(value, [&](const fs::path &file, PathRole) {
            const auto [entry, isNew] = moved.try_emplace(file, name);
            if (!isNew)
                return entry->second;
            // A buffer may have bytes to spare behind its last whole element.
            if (const auto element = info.isBuffer() ? info.element() : std::nullopt)
                fs::resize_file(launch / file, fs::file_size(launch / file) / element->size * element->size);
            if (const fs::path input = folder / (info.name + ".bin");
                fs::exists(input) && haveSameBytes(launch / file, input))
                entry->second = input.filename();
            else
                fs::rename(launch / file, folder / name);
            return entry->second;
        });
    };
    for (const ArgumentInfo &info : kernel.arguments) {
        move(setup.arguments[info.name].value, info, info.name + ".bin");
        if (setup.expectations.find(info.name))
            move(setup.expectations[info.name].value, info, info.name + ".expected.bin");
    }
}

} // namespace

fs::path writeCapturedProject(const fs::path &launch, const fs::path &folder, const std::string &description,
                              const JobScope<CaptureRequest> &context)
{
    const JobContext silent = context.job.silenced();
    LaunchRequest request{openLaunchDump(launch), deviceOf(launch, context.request), context.request.limits};
    Project &project = request.project;
    const fs::path headers = launch / capture::headerFolder;
    settleIncludeFolders(project, readFile(launch / capture::currentFolderFile, longestName), headers);
    const BuildResultPtr build = context.preparer.build(request, context.workers, silent).result;
    const KernelInfo &kernel = build->program.choose(project.setup.kernel);
    project = withNamedArguments(project, kernel);
    project.setup.title = kernel.name;
    project.setup.description = description;
    project.path = folder / (kernel.name + ".kpad");
    project.sourcePath = folder / (kernel.name + ".cl");

    makeFolder(folder);
    const Outcome outcome = attempt([&] {
        moveHeaders(project, headers, folder);
        moveData(project.setup, kernel, launch, folder);
        context.preparer.plan(request, build->program, silent);
        saveProject(project);
    });
    if (!outcome.ok()) {
        std::error_code error;
        fs::remove_all(folder, error);
        throw Error(outcome);
    }
    return project.path;
}

} // namespace kernelpad
