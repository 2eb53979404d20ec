#include "core/features/capture/Capture.h"

#include "core/base/Files.h"
#include "core/features/capture/CapturedProject.h"
#include "core/model/CaptureFiles.h"

#include <fnmatch.h>
#include <nlohmann/json.hpp>

#include <charconv>

namespace fs = std::filesystem;

namespace kernelpad {
namespace {

constexpr std::uint64_t longestText = 1 << 16;

fs::path recordingOf(const CaptureOptions &options)
{
    return canonicalPath(options.folder) / ".recording";
}

template<typename Counts>
void readCounts(const fs::path &file, Counts &counts)
{
    InputFile(file).read(0, {reinterpret_cast<std::byte *>(&counts), sizeof counts});
}

CapturedKernel kernelIn(const fs::path &folder)
{
    capture::Tally tally;
    readCounts(folder / capture::tallyFile, tally);
    CapturedKernel kernel{printable(readFile(folder / "kernelName.txt", longestText)), tally.launches};
    if (tally.weight > 0)
        kernel.time = double(tally.weightedTime) / double(tally.weight) * double(tally.launches);
    kernel.isEstimate = tally.timed < tally.launches;
    return kernel;
}

bool matches(const std::string &pattern, const CapturedKernel &kernel)
{
    return ::fnmatch(pattern.c_str(), kernel.name.c_str(), 0) == 0;
}

void writeProjects(CapturedKernel &kernel, const fs::path &recorded, const JobScope<CaptureRequest> &context)
{
    const CaptureOptions &options = context.request.options;
    if (!options.kernels.empty()
        && std::ranges::none_of(options.kernels, [&](const std::string &pattern) { return matches(pattern, kernel); }))
        return;
    for (const std::uint64_t number : options.launches) {
        context.job.report(WorkProgress{i18n("writing the project for {}", kernel.name)});
        const fs::path launch = recorded / format("{}{}", capture::launchPrefix, number);
        const Outcome outcome = attempt([&] {
            std::error_code error;
            if (number > kernel.launches)
                fail(Status::BadInput, "the kernel was launched only {}", formatCount(kernel.launches, "time"));
            if (fs::exists(launch / capture::obstacleFile, error))
                fail(Status::Refused, "{}", readFile(launch / capture::obstacleFile, longestText));
            if (!fs::exists(launch / "worksizes.txt", error)) // The layer writes that file last.
                fail(Status::Refused, "the program ended before the launch was saved");
            const std::string name = format("{}{}", leadingName(kernel.name),
                                            options.launches.size() > 1 ? format("-launch{}", number) : "");
            const std::string description =
                i18n("Launch {} of {}, captured from {}.", number, formatCount(kernel.launches),
                     printable(fs::path(options.command.at(0)).filename().string()));
            kernel.projects.push_back(
                writeCapturedProject(launch, unusedPath(options.folder / name), description, context));
        });
        throwIfStopped(context.job.stop);
        if (!outcome.ok())
            kernel.obstacles.push_back(i18n("launch {}: {}", number, outcome.message));
    }
}

CaptureSummary convertRecording(const JobScope<CaptureRequest> &context)
{
    const CaptureOptions &options = context.request.options;
    capture::Account account;
    readCounts(recordingOf(options) / capture::accountFile, account);
    std::vector<std::pair<CapturedKernel, fs::path>> found;
    double time = 0;
    for (const auto &entry : fs::directory_iterator(recordingOf(options))) {
        CapturedKernel kernel;
        if (!entry.is_directory() || !attempt([&] { kernel = kernelIn(entry.path()); }).ok() || kernel.launches == 0)
            continue;
        time += kernel.time;
        found.emplace_back(std::move(kernel), entry.path());
    }
    std::ranges::sort(found, {}, [](const auto &each) { return std::pair(-each.first.time, each.second); });

    CaptureSummary summary{.sawOpenCl = account.processes > 0, .unmatchedPatterns = options.kernels};
    for (auto &[kernel, recorded] : found) {
        kernel.share = time > 0 ? kernel.time / time : 0;
        writeProjects(kernel, recorded, context);
        std::erase_if(summary.unmatchedPatterns,
                      [&, &own = kernel](const auto &pattern) { return matches(pattern, own); });
        summary.kernels.push_back(std::move(kernel));
    }
    return summary;
}

} // namespace

std::vector<std::uint64_t> CaptureOptions::parseLaunches(std::string_view text)
{
    std::set<std::uint64_t> numbers;
    for (const std::string_view part : trimmed(text) == "none" ? std::vector<std::string_view>() : split(text, ',')) {
        const std::string_view word = trimmed(part);
        std::uint64_t number = 0;
        if (std::from_chars(word.begin(), word.end(), number).ptr != word.end() || number == 0)
            fail(Status::BadInput, "launches are numbers from 1, as in 1,5, or the word none; '{}' is neither",
                 shortened(word));
        numbers.insert(number);
    }
    return {numbers.begin(), numbers.end()};
}

std::map<std::string, std::string> beginRecording(const CaptureOptions &options)
{
    const std::string layer = executablePath().replace_filename(capture::layerLibrary);
    std::error_code error;
    if (!fs::exists(layer, error))
        fail(Status::NoDevice, "{} is not installed beside kernelpad", capture::layerLibrary);
    if (contains(layer, ":"))
        fail(Status::Refused, "OpenCL cannot load a layer from {}, since that path has a colon", layer);
    if (options.command.empty())
        fail(Status::BadInput, "there is no program to run");
    if (fs::exists(options.folder, error)
        && !(fs::is_directory(options.folder, error) && fs::is_empty(options.folder, error)))
        fail(Status::BadInput, "{} is in use; name a new or an empty folder", options.folder.string());

    const fs::path recording = recordingOf(options);
    const capture::Account account{options.mostBytes};
    writeFile(recording / capture::accountFile, {reinterpret_cast<const char *>(&account), sizeof account});
    writeFile(recording / capture::choiceFile,
              format("{}\n{}", join(textsOf(options.launches), " "), join(options.kernels, "\n")));
    const std::string_view others = environmentVariable("OPENCL_LAYERS");
    return {{"OPENCL_LAYERS", others.empty() ? layer : format("{}:{}", layer, others)},
            {capture::folderVariable, recording},
            {"PYOPENCL_NO_CACHE", "1"}}; // PyOpenCL would otherwise load binaries, which have no source.
}

void abandonRecording(const CaptureOptions &options)
{
    std::error_code error;
    fs::remove_all(recordingOf(options), error);
}

std::string CapturedKernel::timeText() const
{
    return time == 0 ? i18n("not timed") : isEstimate ? i18n("about {}", formatDuration(time)) : formatDuration(time);
}

std::string CaptureSummary::headline() const
{
    if (!sawOpenCl)
        return i18n("nothing was captured: the program did not use OpenCL, or its OpenCL loader is too old to load a "
                    "layer");
    if (kernels.empty())
        return i18n("nothing was captured: the program used OpenCL, but launched no kernel");
    std::size_t projects = 0;
    for (const CapturedKernel &kernel : kernels)
        projects += kernel.projects.size();
    return i18n("saw {}, and wrote {}{}", formatCount(kernels.size(), "kernel"), formatCount(projects, "project"),
                unmatchedPatterns.empty() ? "" : i18n("; no kernel is named ") + join(unmatchedPatterns, i18n(" or ")));
}

nlohmann::ordered_json jsonOf(const CaptureSummary &summary)
{
    auto kernels = nlohmann::ordered_json::array();
    for (const CapturedKernel &kernel : summary.kernels) {
        kernels.push_back({{"name", kernel.name},
                           {"launches", kernel.launches},
                           {"time_ns", kernel.time},
                           {"estimated", kernel.isEstimate},
                           {"share", kernel.share},
                           {"projects", std::vector<std::string>(kernel.projects.begin(), kernel.projects.end())},
                           {"not_captured", kernel.obstacles}});
    }
    return {{"kernels", std::move(kernels)}};
}

void execute(const JobScope<CaptureRequest> &context)
{
    const CaptureOptions &options = context.request.options;
    CaptureSummary summary;
    const Outcome outcome = attempt([&] { summary = convertRecording(context); });
    abandonRecording(options);
    if (!outcome.ok())
        throw Error(outcome);
    if (!summary.kernels.empty())
        writeFile(options.folder / "capture.json",
                  jsonOf(summary).dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n");
    context.job.publish(std::move(summary));
}

} // namespace kernelpad
