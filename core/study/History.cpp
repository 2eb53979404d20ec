#include "core/study/History.h"

#include "core/base/Files.h"
#include "core/project/ProjectFile.h"
#include "core/project/SetupText.h"
#include "core/study/Json.h"

#include <nlohmann/json.hpp>

#include <ctime>

namespace kernelpad {
namespace {

constexpr int historyFormat = 1;

std::string now()
{
    const std::time_t seconds = std::time(nullptr);
    std::tm parts{};
    std::array<char, 32> text{};
    return {text.data(), std::strftime(text.data(), text.size(), "%Y-%m-%dT%H:%M:%SZ", ::gmtime_r(&seconds, &parts))};
}

int numberFrom(const Json &value)
{
    if (!value.is_number_unsigned() || value > 1000000000)
        fail(Status::BadInput, "{} is no number of a version or a format", shortened(value.dump()));
    return value;
}

bool isAlike(const Version &a, const Version &b)
{
    Setup setup = a.setup.forRunning();
    if (a.setup.kernel.empty() || b.setup.kernel.empty())
        setup.kernel = b.setup.kernel;
    return a.source == b.source && a.setup.script == b.setup.script
           && writeSetup(setup, "") == writeSetup(b.setup.forRunning(), "");
}

Version versionFrom(const Json &entry)
{
    Setup setup = readSetup(entry.at("project").get<std::string>(), "a version's project").setup;
    setup.script = entry.value("script", "");
    return {numberFrom(entry.at("number")),
            entry.at("time"),
            entry.at("source"),
            std::move(setup),
            {entry.at("expanded_source"), entry.at("options")},
            entry.at("device"),
            entry.at("kernel"),
            timingFrom(entry.at("timing")),
            workloadFrom(entry.at("throughput")),
            entry.at("cache") == "cold",
            checkFrom(entry.at("output")),
            entry.at("comparison").is_null() ? std::nullopt : std::optional(contestFrom(entry.at("comparison")))};
}

} // namespace

Json jsonOf(const Version &version)
{
    Json object{{"number", version.number},
                {"time", version.time},
                {"device", version.device},
                {"kernel", version.kernel},
                {"timing", jsonOf(version.timing)},
                {"throughput", jsonOf(version.work, version.timing.time.median)},
                {"cache", version.isCold ? "cold" : "warm"},
                {"output", jsonOf(version.correctness)},
                {"comparison", version.contest ? jsonOf(*version.contest) : Json()},
                {"source", version.source},
                {"project", writeSetup(version.setup, "version.cl")}};
    if (version.setup.hasScript())
        object["script"] = version.setup.script;
    return object;
}

std::string Version::changesSince(const Version *earlier) const
{
    if (!earlier || setup.title != earlier->setup.title)
        return setup.title.empty() ? kernel : setup.title;
    const Setup &old = earlier->setup;
    std::vector<std::string> parts;
    const auto note = [&](bool differs, const std::string &text) {
        if (differs)
            parts.push_back(shortened(text, 40));
    };
    note(source != earlier->source, "source");
    note(setup.script != old.script, "script");
    note(kernel != earlier->kernel && !kernel.empty() && !earlier->kernel.empty(), "kernel " + kernel);
    for (const auto list : {&Setup::defines, &Setup::parameters}) {
        for (const auto &[name, value] : setup.*list)
            note(!(old.*list).find(name) || *(old.*list).find(name) != value, format("{}={}", name, value));
    }
    for (const auto &[name, argument] : setup.arguments)
        note(!old.arguments.find(name) || *old.arguments.find(name) != argument, format("{}={}", name, argument.value));
    note(setup.launch.local != old.launch.local, "local " + setup.launch.local);
    note(setup.launch.global != old.launch.global, "global " + setup.launch.global);
    note(setup.options != old.options, "options");
    note(parts.empty() && program != earlier->program, "a header");
    note(timing.samples > 0 && earlier->timing.samples > 0 && isCold != earlier->isCold,
         isCold ? "cold caches" : "warm caches");
    note(device != earlier->device && !device.empty() && !earlier->device.empty(), "on " + device);
    return join(parts, ", ");
}

Project Version::restoredIn(Project project) const
{
    const Setup current = std::exchange(project.setup, setup);
    project.source.text = source;
    if (current.hasScript() && setup.hasScript())
        project.setup.host = current.host;
    project.setup.bench = current.bench;
    project.setup.bench.bytes = setup.bench.bytes;
    project.setup.bench.flops = setup.bench.flops;
    project.setup.tune = current.tune;
    project.setup.sweep = current.sweep;
    return project;
}

bool Version::hasOtherHeadersIn(const Project &project) const
{
    bool isSame = false;
    attempt(
        [&] { isSame = expand(source, project.sourcePath, restoredIn(project).buildOptions()).program == program; });
    return !isSame;
}

std::filesystem::path History::pathFor(const Project &project)
{
    std::filesystem::path path = project.path.empty() ? project.sourcePath : project.path;
    const bool isInFile = !project.path.empty() || path.has_parent_path();
    return isInFile ? path.replace_extension(".history") : std::filesystem::path();
}

History History::parse(std::string_view text)
{
    try {
        const Json root = Json::parse(text, [](int depth, Json::parse_event_t, Json &) {
            if (depth > 20)
                fail(Status::BadInput, "it is nested too deeply");
            return true;
        });
        if (const int version = numberFrom(root.at("format")); version > historyFormat)
            fail(Status::BadInput, "format {} needs a newer Kernelpad; this one reads up to {}", version,
                 historyFormat);
        History history{.baseline = numberFrom(root.at("baseline"))};
        for (const Json &entry : root.at("versions").get<Json::array_t>())
            history.versions.push_back(versionFrom(entry));
        std::ranges::stable_sort(history.versions, {}, &Version::number);
        history.baseline = history.find(history.baseline) ? history.baseline : 0;
        return history;
    } catch (const Json::exception &error) {
        const std::string_view cause = error.what();
        fail(Status::BadInput, "it is no history of versions: {}",
             shortened(trimmed(cause.substr(cause.find(']') + 1)), 200));
    }
}

History History::load(const std::filesystem::path &path)
{
    if (std::error_code error; !std::filesystem::exists(path, error))
        return {};
    const std::string text = TextFile::read(path, std::uint64_t{1} << 30).text;
    return within(path.string(), [&] { return parse(text); });
}

void History::save(const std::filesystem::path &path) const
{
    Json entries = Json::array();
    for (const Version &version : versions) {
        entries.push_back(jsonOf(version));
        entries.back().update({{"expanded_source", version.program.text}, {"options", version.program.options}});
    }
    StagedFile(path, fileTextOf({{"format", historyFormat}, {"baseline", baseline}, {"versions", entries}})).commit();
}

const Version *History::find(int number) const
{
    const auto found = std::ranges::find(versions, number, &Version::number);
    return found == versions.end() ? nullptr : &*found;
}

const Version &History::at(int number) const
{
    if (versions.empty())
        fail(Status::BadInput, "the project has no versions yet; Profile and bench --record add them");
    if (!find(number))
        fail(Status::BadInput, "there is no version {}; they go from {} to {}", number, versions.front().number,
             versions.back().number);
    return *find(number);
}

int History::record(const Profile &profile)
{
    Version version{0,
                    now(),
                    profile.project.source.text,
                    profile.project.setup,
                    profile.program,
                    profile.device.name,
                    profile.kernel.name,
                    profile.timing,
                    profile.work,
                    profile.isCold,
                    profile.correctness()};
    if (!version.setup.hasScript())
        version.setup.kernel = version.kernel;
    if (const auto contest = std::ranges::find(profile.contests, baseline, &Contest::version);
        baseline && contest != profile.contests.end())
        version.contest = *contest;

    const auto same = std::ranges::find_if(versions, [&](const Version &old) {
        return isAlike(old, version)
               && (old.timing.samples == 0
                   || (old.program == version.program && old.device == version.device && old.isCold == version.isCold));
    });
    if (same != versions.end()) {
        version.number = same->number;
        return (*same = std::move(version)).number;
    }
    return add(std::move(version));
}

int History::keep(const Project &project)
{
    Version version{0, now(), project.source.text, project.setup, {project.source.text}};
    attempt([&] { version.program = expand(project.source.text, project.sourcePath, project.buildOptions()).program; });
    const auto holdsIt = [&](const Version &old) {
        return isAlike(old, version) && old.setup.bench.bytes == version.setup.bench.bytes
               && old.setup.bench.flops == version.setup.bench.flops;
    };
    return std::ranges::any_of(versions, holdsIt) ? 0 : add(std::move(version));
}

int History::add(Version version)
{
    version.number = versions.empty() ? 1 : versions.back().number + 1;
    if (versions.size() >= maxVersions)
        versions.erase(versions.begin() + (versions.front().number == baseline ? 1 : 0));
    return versions.emplace_back(std::move(version)).number;
}

void History::append(const History &other)
{
    if (versions.empty()) {
        *this = other;
        return;
    }
    for (Version version : other.versions) {
        if (std::ranges::any_of(versions,
                                [&](const Version &own) { return own.time == version.time && isAlike(own, version); }))
            continue;
        version.contest.reset(); // It names a version by its old number.
        add(std::move(version));
    }
}

void History::moveWith(const Project &project, const std::filesystem::path &path)
{
    for (Version &version : versions) {
        const Project old{project.path, project.sourcePath, {version.source}, version.setup};
        version.setup = movedTo(old, path).setup;
    }
}

} // namespace kernelpad
