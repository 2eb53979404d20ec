#include "core/features/measure/History.h"

#include "core/base/Checksum.h"
#include "core/languages/Preprocessing.h"
#include "core/project/PossibleHeaders.h"
#include "core/project/ProjectFile.h"
#include "core/project/SetupText.h"

#include <nlohmann/json.hpp>

#include <ctime>
#include <set>

namespace kernelpad {
namespace {

std::string now()
{
    const std::time_t seconds = std::time(nullptr);
    std::tm parts{};
    std::array<char, 32> text{};
    return {text.data(), std::strftime(text.data(), text.size(), "%Y-%m-%dT%H:%M:%SZ", ::gmtime_r(&seconds, &parts))};
}

const SharedText &textOf(const Version &version, const std::string &name)
{
    static const SharedText none;
    const auto found = version.texts.find(name);
    return found == version.texts.end() ? none : found->second;
}

bool differIn(const Version &a, const Version &b, const std::string &name)
{
    return textOf(a, name) != textOf(b, name);
}

/// A line for each possible header, if only a build can tell which ones the source includes. Otherwise it is empty.
std::string checksumsOfHeaders(Project project)
{
    project.setup.sweep = {};
    std::set<std::string> lines;
    attempt([&] {
        if (!contains(project.source.text, "include")
            || !leavesIncludesOpen(expand(project.source.text, project.sourcePath, project.buildOptions()).program))
            return;
        for (const auto &[file, text] : possibleHeadersOf(project))
            lines.insert(checksumOf(file.filename().string() + "\n" + text) + "\n");
    });
    return join({lines.begin(), lines.end()}, "");
}

void noteHeaders(Version &version, std::string checksums)
{
    if (!checksums.empty())
        version.texts.emplace("headers", std::move(checksums));
}

bool haveSameProgram(const Version &a, const Version &b)
{
    // One that was kept and never built lacks the headers of its computed includes.
    const bool isIncomplete = (a.timing.samples == 0 || b.timing.samples == 0) && a.texts.contains("headers");
    return !differIn(a, b, isIncomplete ? "headers" : "program") && !differIn(a, b, "options");
}

/// In their code and their values, whatever their headers were.
bool isAlike(const Version &a, const Version &b)
{
    const auto differs = [&](const auto &entry) {
        return !isOneOf(entry.first, "program options headers") && differIn(a, b, entry.first);
    };
    if (std::ranges::any_of(a.texts, differs) || std::ranges::any_of(b.texts, differs))
        return false;
    Setup outline = a.outline.forRunning();
    if (a.outline.kernel.empty() || b.outline.kernel.empty())
        outline.kernel = b.outline.kernel;
    return writeSetup(outline, "") == writeSetup(b.outline.forRunning(), "");
}

std::string textOfEdits(const std::map<EditTarget, std::string> &edits)
{
    nlohmann::json object;
    for (const auto &[target, value] : edits)
        object[target.text()] = value;
    return edits.empty() ? "" : object.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::map<EditTarget, std::string> editsFrom(const std::string &text)
{
    std::map<EditTarget, std::string> edits;
    const auto object = nlohmann::json::parse(text, nullptr, false);
    for (auto edit = object.begin(); object.is_object() && edit != object.end(); ++edit) {
        if (const auto target = EditTarget::parse(edit.key()); target && edit->is_string())
            edits[*target] = edit->get<std::string>();
    }
    return edits;
}

} // namespace

const std::string &Version::source() const
{
    return textOf(*this, "source").get();
}

Setup Version::setup() const
{
    Setup whole = outline;
    whole.setScriptText(textOf(*this, "script").get());
    for (auto &[name, argument] : whole.arguments) {
        argument.value = textOf(*this, "value " + name).get();
        argument.edits = editsFrom(textOf(*this, "edits " + name).get());
    }
    for (auto &[name, expectation] : whole.expectations)
        expectation.value = textOf(*this, "expected " + name).get();
    return whole;
}

ProgramSource Version::program() const
{
    return {textOf(*this, "program").get(), textOf(*this, "options").get()};
}

void Version::setContents(std::string source, Setup setup, ProgramSource program)
{
    texts.clear();
    const auto take = [this](const std::string &name, std::string &text) {
        if (!text.empty())
            texts.emplace(name, std::exchange(text, {}));
    };
    take("source", source);
    take("program", program.text);
    take("options", program.options);
    if (HostScript *script = setup.script())
        take("script", script->text);
    for (auto &[name, argument] : setup.arguments) {
        std::string edits = textOfEdits(std::exchange(argument.edits, {}));
        take("value " + name, argument.value);
        take("edits " + name, edits);
    }
    for (auto &[name, expectation] : setup.expectations)
        take("expected " + name, expectation.value);
    outline = std::move(setup);
}

std::string Version::changesSince(const Version *earlier) const
{
    if (!earlier || outline.title != earlier->outline.title)
        return outline.title.empty() ? kernel : outline.title;
    const Setup &old = earlier->outline;
    std::vector<std::string> parts;
    const auto note = [&](bool differs, const std::string &text) {
        if (differs)
            parts.push_back(shortened(text, 40));
    };
    note(differIn(*this, *earlier, "source"), "source");
    note(differIn(*this, *earlier, "script"), "script");
    note(kernel != earlier->kernel && !kernel.empty() && !earlier->kernel.empty(), i18n("kernel ") + kernel);
    for (const auto list : {&Setup::defines, &Setup::parameters}) {
        for (const auto &[name, value] : outline.*list)
            note(!(old.*list).find(name) || *(old.*list).find(name) != value, format("{}={}", name, value));
    }
    for (const auto &[name, argument] : outline.arguments) {
        note(!old.arguments.find(name) || *old.arguments.find(name) != argument
                 || differIn(*this, *earlier, "value " + name) || differIn(*this, *earlier, "edits " + name),
             format("{}={}", name, shortened(textOf(*this, "value " + name).get())));
    }
    note(outline.launch().local != old.launch().local, i18n("local ") + outline.launch().local);
    note(outline.launch().grid != old.launch().grid, i18n("grid ") + outline.launch().grid);
    note(outline.launch().shared != old.launch().shared, i18n("shared ") + outline.launch().shared);
    note(outline.launch().global != old.launch().global, i18n("global ") + outline.launch().global);
    note(outline.options != old.options, "options");
    note(parts.empty() && !haveSameProgram(*this, *earlier), i18n("a header"));
    note(timing.samples > 0 && earlier->timing.samples > 0 && isCold != earlier->isCold,
         isCold ? i18n("cold caches") : i18n("warm caches"));
    note(device != earlier->device && !device.empty() && !earlier->device.empty(), i18n("on ") + device);
    return join(parts, ", ");
}

Project Version::restoredIn(Project project) const
{
    const Setup current = std::exchange(project.setup, setup());
    project.source.text = source();
    if (current.script() && outline.script())
        project.setup.script()->file = current.script()->file;
    project.setup.bench = current.bench;
    project.setup.bench.bytes = outline.bench.bytes;
    project.setup.bench.flops = outline.bench.flops;
    project.setup.tune = current.tune;
    project.setup.sweep = current.sweep;
    return project;
}

bool Version::hasOtherHeadersIn(const Project &project) const
{
    if (!contains(source(), "include"))
        return false;
    const Project restored = restoredIn(project);
    if (texts.contains("headers")) {
        const std::string checksums = checksumsOfHeaders(restored);
        return !std::ranges::all_of(splitLines(textOf(*this, "headers").get()),
                                    [&](std::string_view line) { return contains(checksums, line); });
    }
    bool isSame = false;
    attempt([&] { isSame = expand(source(), project.sourcePath, restored.buildOptions()).program == program(); });
    return !isSame;
}

std::uint64_t History::textBytes() const
{
    std::uint64_t bytes = 0;
    for (const SharedText &text : m_texts)
        bytes += text.get().size();
    return bytes;
}

const Version *History::find(int number) const
{
    const auto found = std::ranges::lower_bound(m_versions, number, {}, &Version::number);
    return found == m_versions.end() || found->number != number ? nullptr : &*found;
}

const Version &History::at(int number) const
{
    if (m_versions.empty())
        fail(Status::BadInput, "the project has no versions yet; Profile and bench --record add them");
    if (!find(number))
        fail(Status::BadInput, "there is no version {}; they go from {} to {}", number, m_versions.front().number,
             m_versions.back().number);
    return *find(number);
}

std::string BaselineRatio::text() const
{
    const std::string times = i18n("{} against {}", formatDuration(own), formatDuration(baseline));
    if (isFromTurns())
        return format("{}: {}", formatPace(ratio), times);
    return ratio.median < 1 ? i18n("about {:.3g}× faster: {}, timed apart", 1 / ratio.median, times)
                            : i18n("about {:.3g}× slower: {}, timed apart", ratio.median, times);
}

const Version &History::named(std::string_view text) const
{
    text = trimmed(text);
    if (const auto number = integerIn(text); number && std::in_range<int>(*number))
        return at(static_cast<int>(*number));
    const auto found = std::ranges::find(m_versions, text, &Version::name);
    if (text.empty() || found == m_versions.end())
        fail(Status::BadInput, "no version has the number or the name '{}'", shortened(text));
    return *found;
}

void History::rename(int number, std::string_view name)
{
    constexpr std::size_t longestName = 80;
    name = trimmed(name);
    const auto other = std::ranges::find(m_versions, name, &Version::name);
    if (!name.empty() && other != m_versions.end() && other->number != number)
        fail(Status::BadInput, "version {} already has the name '{}'", other->number, name);
    if (integerIn(name) || name.size() > longestName || name.find_first_of(";\n\r") != std::string_view::npos)
        fail(Status::BadInput, "a version's name is one line of up to {} bytes without a ';', and is no number",
             longestName);
    m_versions[&at(number) - m_versions.data()].name = validUtf8(name);
}

std::optional<BaselineRatio> History::ratioOf(const Version &version) const
{
    const Version *base = find(baseline);
    if (!base || base == &version)
        return {};
    if (const auto &turns = version.timeComparison; turns && turns->version == baseline && turns->problem.ok())
        return BaselineRatio{turns->own.time.median, turns->other.time.median, turns->ratio};
    const double own = version.timing.time.median;
    const double other = base->timing.time.median;
    if (own <= 0 || other <= 0 || version.device != base->device || version.isCold != base->isCold)
        return {};
    return BaselineRatio{own, other, {own / other}};
}

int History::record(const Profile &profile)
{
    Version version{.time = now(),
                    .device = profile.device.name,
                    .kernel = profile.kernel.name,
                    .timing = profile.timing,
                    .work = profile.work,
                    .isCold = profile.isCold,
                    .correctness = profile.correctness()};
    version.setContents(profile.project.source.text, profile.project.setup, profile.program);
    noteHeaders(version, checksumsOfHeaders(profile.project));
    if (!version.outline.script())
        version.outline.kernel = version.kernel;
    if (const auto timeComparison = std::ranges::find(profile.timeComparisons, baseline, &TimeComparison::version);
        baseline && timeComparison != profile.timeComparisons.end())
        version.timeComparison = *timeComparison;

    std::set<int> baselines{baseline};
    for (const Version &old : m_versions)
        baselines.insert(old.timeComparison ? old.timeComparison->version : 0);
    const auto same = std::find_if(m_versions.rbegin(), m_versions.rend(), [&](const Version &old) {
        return !baselines.contains(old.number) && haveSameProgram(old, version) && isAlike(old, version)
               && (old.timing.samples == 0 || (old.device == version.device && old.isCold == version.isCold));
    });
    if (same == m_versions.rend())
        return add(std::move(version));
    version.number = same->number;
    version.name = same->name;
    shareTextsOf(version);
    return (*same = std::move(version)).number;
}

int History::keep(const Project &project)
{
    ProgramSource program{project.source.text};
    attempt([&] { program = expand(project.source.text, project.sourcePath, project.buildOptions()).program; });
    Version version{.time = now()};
    version.setContents(project.source.text, project.setup, std::move(program));
    noteHeaders(version, checksumsOfHeaders(project));
    const auto holdsIt = [&](const Version &old) {
        return isAlike(old, version) && old.outline.bench.bytes == version.outline.bench.bytes
               && old.outline.bench.flops == version.outline.bench.flops;
    };
    return std::ranges::any_of(m_versions, holdsIt) ? 0 : add(std::move(version));
}

int History::add(Version version)
{
    version.number = std::max(version.number, m_versions.empty() ? 1 : m_versions.back().number + 1);
    shareTextsOf(version);
    return m_versions.emplace_back(std::move(version)).number;
}

void History::shareTextsOf(Version &version)
{
    for (auto &[name, text] : version.texts)
        text = *m_texts.insert(text).first;
}

void History::append(const History &other)
{
    if (m_versions.empty()) {
        *this = other;
        return;
    }
    for (Version version : other.m_versions) {
        const auto same = std::ranges::find_if(m_versions, [&](const Version &own) {
            return own.time == version.time && own.device == version.device && haveSameProgram(own, version)
                   && std::llround(own.timing.time.median) == std::llround(version.timing.time.median)
                   && isAlike(own, version);
        });
        const bool isBaseline = std::exchange(version.number, 0) == other.baseline;
        version.timeComparison.reset(); // It names a version by its old number.
        const int number = same == m_versions.end() ? add(std::move(version)) : same->number;
        baseline = baseline == 0 && isBaseline ? number : baseline;
    }
}

void History::moveWith(const Project &project, const std::filesystem::path &path)
{
    changeSetups([&](const Version &version) {
        return movedTo({project.path, project.sourcePath, {version.source()}, version.setup()}, path).setup;
    });
}

void History::changeSetups(const std::function<Setup(const Version &)> &change)
{
    m_texts.clear();
    for (Version &version : m_versions) {
        std::string checksums = textOf(version, "headers").get();
        version.setContents(version.source(), change(version), version.program());
        noteHeaders(version, std::move(checksums));
        shareTextsOf(version);
    }
}

} // namespace kernelpad
