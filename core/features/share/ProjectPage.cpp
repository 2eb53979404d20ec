// The HTML of a project's report.

#include "core/base/Files.h"
#include "core/features/labs/Html.h"
#include "core/features/share/ProjectReport.h"
#include "core/project/PossibleHeaders.h"
#include "core/project/SetupPaths.h"

namespace kernelpad {
namespace {

using html::escaped;

constexpr std::uint64_t shownValues = 8;
constexpr std::size_t mostBars = 20;

struct Bar
{
    std::string label;
    double time = 0;
    std::string remark;
};

std::string barChart(std::string_view title, const std::vector<Bar> &bars)
{
    constexpr int rowHeight = 22;
    constexpr double longestBar = 280;
    const double longest = std::ranges::max(bars, {}, &Bar::time).time;
    std::string rows;
    int top = 0;
    for (const Bar &bar : bars) {
        const double width = longest > 0 ? longestBar * bar.time / longest : 0;
        rows += format(R"(<text x="270" y="{0}" text-anchor="end">{1}</text>)"
                       R"(<rect x="280" y="{2}" width="{3:.1f}" height="14" fill="#8cb4e8"/>)"
                       R"(<text x="{4:.1f}" y="{0}">{5} {6}</text>)",
                       top + 15, escaped(shortened(bar.label, 38)), top + 3, width, 288 + width,
                       bar.time > 0 ? formatDuration(bar.time) : "", escaped(bar.remark));
        top += rowHeight;
    }
    return format(R"(<svg role="img" aria-label="{}" width="840" viewBox="0 0 840 {}" font-size="13">{}</svg>)"
                  "\n",
                  title, top, rows);
}

/// Each sample's time, in the order in which they were taken.
std::string sampleChart(const Profile &profile)
{
    constexpr std::size_t mostDots = 600;
    const double top = 2 * profile.timing.time.median;
    const std::size_t count = profile.samples.size();
    std::string dots;
    for (std::size_t index = 0; top > 0 && index < count; index += count / mostDots + 1)
        dots += format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="2" fill="#0969da"/>)",
                       80 + 750 * (double(index) + 0.5) / double(count),
                       130 - 120 * std::min(1.0, profile.samples[index].time / top));
    return format(R"(<figure><svg role="img" aria-label="Samples" width="840" viewBox="0 0 840 140" font-size="13">)"
                  R"(<path d="M80 10H830M80 70H830M80 130H830" stroke="#d0d7de"/><g text-anchor="end">)"
                  R"(<text x="72" y="14">≥ {}</text><text x="72" y="74">{}</text><text x="72" y="134">0</text></g>{})"
                  "</svg><figcaption>{}</figcaption></figure>\n",
                  formatDuration(top), formatDuration(top / 2), dots,
                  i18n("The samples in order. The middle line is their median."));
}

std::string paragraph(std::string text)
{
    if (!text.empty() && !contains(text.substr(0, text.find(' ')), "."))
        text[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(text[0])));
    return format("<p>{}{}</p>\n", escaped(text), text.ends_with('.') || text.ends_with('?') ? "" : ".");
}

std::string firstValuesOf(const Buffer &buffer)
{
    const std::size_t lanes = buffer.type.lanes.size();
    std::vector<std::string> values;
    for (std::uint64_t index = 0; index < std::min(shownValues, buffer.valueCount()); ++index)
        values.push_back(buffer.text({index / lanes, index % lanes}));
    return join(values, ", ") + (buffer.valueCount() > shownValues ? ", …" : "");
}

class ProjectPage
{
public:
    explicit ProjectPage(const ProjectFacts &facts)
        : m_facts(facts)
        , m_setup(facts.project.setup)
    {}

    std::string text()
    {
        const std::string title = !m_setup.title.empty() ? m_setup.title
                                  : m_facts.plan         ? m_facts.plan->kernel.name
                                                         : m_facts.project.sourcePath.filename().string();
        std::string page = html::pageStart(title, title);
        page += m_setup.description.empty() ? "" : paragraph(m_setup.description);
        page += format("<p class={}><b>{}</b></p>\n", m_facts.isFaulty() ? "failed" : "passed",
                       m_facts.isFaulty() ? i18n("✗ Faulty") : i18n("✓ No fault found"));
        page += paragraph(m_facts.verdict());
        const auto add = [&](std::string_view heading, const std::string &section) {
            page += section.empty() ? "" : format("<h2>{}</h2>\n{}", heading, section);
        };
        add(i18n("Messages and findings"), messages());
        add(i18n("Arguments"), arguments());
        add(i18n("Time"), time());
        add(i18n("Advice"), advice());
        add(i18n("Tuning"), tuning());
        add(i18n("History"), history());
        add(i18n("Source"), sources());
        add(i18n("Device and launch"), circumstances());
        return withoutFolder(page + "</html>\n");
    }

private:
    /// A page that is passed on should not tell where its writer keeps things.
    std::string withoutFolder(std::string page) const
    {
        for (const std::filesystem::path &folder :
             {canonicalPath(m_facts.project.folder()), m_facts.project.folder()}) {
            const std::string start = escaped((folder / "").string());
            const bool isTelling = folder.is_absolute() && folder.has_relative_path();
            for (std::size_t at = 0; isTelling && (at = page.find(start, at)) != std::string::npos;)
                page.erase(at, start.size());
        }
        return page;
    }

    std::string rowAt(const std::string &file, int line, std::string_view kind, const std::string &text)
    {
        const std::string name = std::filesystem::path(file).filename();
        m_marked[name].insert(line);
        return format("<tr><td class=number>{}<td>{}<td><pre>{}</pre>\n",
                      line > 0 ? escaped(format("{}:{}", name, line)) : "", escaped(kind), escaped(text));
    }

    std::string messages()
    {
        std::vector<Diagnostic> all = m_facts.build ? m_facts.build->diagnostics : std::vector<Diagnostic>();
        std::ranges::copy(m_facts.run.diagnostics, std::back_inserter(all));
        std::string rows;
        for (const Diagnostic &each : all)
            rows += rowAt(each.file, each.line, severityName(each.severity), each.message);
        const Inspection *inspection = m_facts.inspection.get();
        for (const Finding &each : inspection ? inspection->findingsAndWarnings() : std::vector<Finding>())
            rows += rowAt(each.where.file, each.where.line, each.title(), format("{}\n{}", each.message, each.fix));
        if (!inspection && !m_facts.check.ok())
            rows += rowAt({}, 0, i18n("not checked"), m_facts.check.message);
        return rows.empty() ? "" : format("<table>{}</table>\n", rows);
    }

    std::string arguments() const
    {
        if (!m_facts.plan)
            return {};
        std::string rows = i18n("<table><tr><th>Name<th>Type<th>Value<th>Expected<th>After the run\n");
        for (const PlannedArgument &argument : m_facts.plan->arguments) {
            const std::string &name = argument.info.name;
            const Expectation *expectation = m_setup.expectations.find(name);
            const Shape &shape = argument.data.shape;
            std::string after;
            if (m_facts.result && m_facts.result->buffers.contains(name) && argument.info.isWritable()) {
                const BufferResult &result = m_facts.result->buffers.at(name);
                after = (result.isWrong() ? "✗ " : result.comparison ? "✓ " : "") + firstValuesOf(result.after);
            }
            rows += format("<tr><td>{}<td>{}{}<td><pre>{}</pre>{}<td><pre>{}</pre><td><pre>{}</pre>\n", escaped(name),
                           escaped(argument.data.type.name), shape.empty() ? "" : "[" + formatShape(shape) + "]",
                           escaped(shortened(argument.text, 200)), argument.isDefault ? i18n("(inferred)") : "",
                           expectation ? escaped(shortened(expectation->value, 200)) : "", escaped(after));
        }
        return rows + "</table>\n";
    }

    std::string time() const
    {
        const Profile *profile = m_facts.profile.get();
        if (!profile || profile->samples.empty())
            return {};
        const Interval &time = profile->timing.time;
        const std::string rates = formatRates(profile->work, time.median);
        return paragraph(i18n("a launch takes {}, as the median of {} ({}){}", formatDuration(time.median),
                              formatCount(profile->timing.samples, "sample"), formatTimeInterval(time),
                              rates.empty() ? "" : ": " + rates))
               + sampleChart(*profile);
    }

    std::string advice()
    {
        if (!m_facts.advice)
            return m_facts.advising.ok() ? "" : paragraph(m_facts.advising.message);
        std::string rows;
        for (const AdviceItem &item : m_facts.advice->items)
            rows += rowAt(item.where.file, item.where.line, item.title(),
                          i18n("{}\n{}\nAn estimate: {}", item.message, item.fix, item.gainText()));
        std::string lead = paragraph(m_facts.advice->summary());
        for (const std::string &note : m_facts.advice->notes)
            lead += paragraph(note);
        return lead + (rows.empty() ? "" : format("<table>{}</table>\n", rows));
    }

    std::string tuning() const
    {
        if (!m_facts.tuning)
            return {};
        std::vector<Trial> trials = m_facts.tuning->trials;
        std::ranges::stable_sort(trials, {}, &Trial::rank);
        std::vector<Bar> bars;
        for (const Trial &trial : trials) {
            std::vector<std::string> values;
            for (const Axis &axis : m_facts.tuning->space.axes)
                values.push_back(format("{}={}", axis.name, trial.values.at(values.size())));
            if (trial.isTimed() && bars.size() < mostBars)
                bars.push_back({join(values, " "), trial.timing.time.median, std::string(trial.summary())});
        }
        return paragraph(m_facts.tuning->text()) + (bars.empty() ? "" : barChart(i18n("Configurations"), bars));
    }

    std::string history() const
    {
        const History &history = m_facts.history;
        const std::vector<Version> &versions = history.versions();
        std::vector<Bar> bars;
        for (const Version &version : std::span(versions).last(std::min(versions.size(), mostBars)))
            bars.push_back(
                {format("{}. {}", version.number, version.name.empty() ? history.changesIn(version) : version.name),
                 version.timing.time.median,
                 format("{}{}{}", version.correctness.isWrong() ? i18n("wrong output ") : "",
                        version.number == history.baseline ? i18n("baseline ") : "",
                        version.device == m_facts.device.name ? "" : shortened(version.device, 24))});
        return bars.empty() ? "" : barChart(i18n("Versions"), bars);
    }

    std::string sources()
    {
        const Project &project = m_facts.project;
        std::map<std::filesystem::path, std::string> others;
        attempt([&] { others = possibleHeadersOf(project); });
        for (const std::filesystem::path &file : pythonFilesOf(project))
            attempt([&] { others.try_emplace(file, TextFile::read(file, maxSourceBytes).text); });
        if (m_setup.script())
            others[project.scriptPath()] = m_setup.scriptText();
        const auto listing = [this](const std::filesystem::path &file, const std::string &text) {
            return html::listing(file.filename().string(), text, m_marked[file.filename()]);
        };
        std::string text = listing(project.sourcePath, project.source.text);
        for (const auto &[file, contents] : others)
            text += listing(file, contents);
        return text;
    }

    std::string circumstances() const
    {
        const DeviceInfo &device = m_facts.device;
        std::vector<std::pair<std::string, std::string>> facts{{i18n("Device"), device.name},
                                                               {i18n("Platform"), device.platform},
                                                               {i18n("Driver"), device.driverVersion},
                                                               {i18n("Build options"), m_setup.options}};
        if (m_facts.plan) {
            facts.emplace_back(i18n("Global size"), formatShape(m_facts.plan->range.global));
            facts.emplace_back(i18n("Local size"), formatShape(m_facts.plan->range.local));
        }
        for (const auto *values : {&m_setup.defines, &m_setup.parameters})
            facts.insert(facts.end(), values->begin(), values->end());
        std::erase_if(facts, [](const auto &fact) { return fact.second.empty(); });
        return html::factTable(facts);
    }

    const ProjectFacts &m_facts;
    const Setup &m_setup;
    std::map<std::string, std::set<int>> m_marked; ///< The lines that the page speaks of, by their file's name.
};

} // namespace

std::string reportPage(const ProjectFacts &facts)
{
    return ProjectPage(facts).text();
}

} // namespace kernelpad
