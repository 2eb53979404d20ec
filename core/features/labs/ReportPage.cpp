#include "core/features/labs/ReportPage.h"

#include <cmath>

namespace kernelpad {
namespace {

constexpr auto pageStyle = R"(
body { font: 15px/1.45 system-ui, sans-serif; color: #1f2328; background: #fff; max-width: 54em; margin: 2em auto; padding: 0 1em }
h2 { border-bottom: 1px solid #d0d7de; margin-top: 1.6em }
table { border-collapse: collapse; width: 100% }
th, td { text-align: left; vertical-align: top; padding: .35em .7em; border-bottom: 1px solid #e6e9ed }
.number { text-align: right; white-space: nowrap }
.passed { color: #1a7f37; white-space: nowrap } .failed { color: #cf222e; white-space: nowrap }
pre { font: 13px/1.4 ui-monospace, monospace; white-space: pre-wrap; overflow-wrap: anywhere; margin: 0 }
.source { background: #f6f8fa; padding: .7em } .source i { color: #6e7781; font-style: normal; user-select: none }
mark { background: #ffebe9 } img, svg { max-width: 100% } figure { margin: 1em 0 }
)";

std::string escaped(std::string_view text)
{
    std::string html;
    for (const char c : printable(text))
        html += c == '&' ? "&amp;" : c == '<' ? "&lt;" : c == '>' ? "&gt;" : c == '"' ? "&quot;" : std::string(1, c);
    return html;
}

std::string verdictTable(const Grade &grade)
{
    std::string html = "<table><tr><th>Case<th>Verdict<th class=number>Points<th>Details\n";
    for (const CaseGrade &each : grade.cases) {
        const bool hasPassed = each.verdict == Verdict::Passed;
        html +=
            format("<tr><td>{}<td class={}>{} {}<td class=number>{}<td><pre>{}</pre>\n", escaped(each.labCase->name),
                   hasPassed ? "passed" : "failed", hasPassed ? "✓" : "✗", wordsOf(each.verdict).title(),
                   formatScore(each.score(), each.labCase->points), escaped(each.details()));
    }
    return html + "</table>\n";
}

/// A bar for each count that is not 0 or has a budget.
std::string chartOf(const CaseGrade &grade)
{
    constexpr int rowHeight = 22;
    constexpr double barWidth = 300;
    const Counts &counts = *grade.counts;
    const auto largest = double(std::max<std::uint64_t>(1, *std::ranges::max_element(counts)));
    std::string rows;
    int top = 0;
    for (std::size_t count = 0; count < counts.size(); ++count) {
        const auto budget = std::ranges::find(grade.budgets, count, &CaseBudget::count);
        const bool hasBudget = budget != grade.budgets.end();
        if (counts[count] == 0 && !hasBudget)
            continue;
        const auto placeOf = [&](std::uint64_t value) {
            return barWidth * std::min(1.1, std::log1p(double(value)) / std::log1p(largest));
        };
        const bool isOver = hasBudget && counts[count] > budget->limit;
        rows += format(
            R"(<text x="190" y="{0}" text-anchor="end">{1}</text><rect x="200" y="{2}" width="{3:.1f}" height="14" fill="{4}"/>)"
            R"(<text x="540" y="{0}">{5}{6}</text>)",
            top + 15, countWords[count].title(), top + 3, placeOf(counts[count]),
            isOver      ? "#cf222e"
            : hasBudget ? "#1a7f37"
                        : "#8cb4e8",
            formatCount(counts[count]),
            hasBudget
                ? i18n(", {} the budget of {}", isOver ? i18n("over") : i18n("within"), formatCount(budget->limit))
                : "");
        if (hasBudget)
            rows += format(R"(<rect x="{:.1f}" y="{}" width="2" height="20"/>)", 200 + placeOf(budget->limit), top);
        top += rowHeight;
    }
    return format(
        R"(<figure><figcaption><b>{0}</b></figcaption><svg role="img" aria-label="Counted work" width="840" viewBox="0 0 840 {1}" font-size="13">{2}</svg></figure>)"
        "\n",
        escaped(grade.labCase->name), top, rows);
}

std::string listingOf(const std::filesystem::path &name, const std::string &text, const Grade &grade)
{
    std::string html = format("<h3>{}</h3>\n<pre class=source>", escaped(name.string()));
    for (int number = 1; const std::string_view line : splitLines(text)) {
        const bool isBlamed = std::ranges::any_of(grade.cases, [&](const CaseGrade &each) {
            return std::ranges::any_of(each.diagnostics, [&](const Diagnostic &diagnostic) {
                return diagnostic.line == number && diagnostic.file == name;
            });
        });
        html += format("<i>{:4}{} </i>{}{}{}\n", number, isBlamed ? "!" : " ", isBlamed ? "<mark>" : "", escaped(line),
                       isBlamed ? "</mark>" : "");
        ++number;
    }
    return html + "</pre>\n";
}

std::string optionsOf(const Setup &setup)
{
    std::string options = setup.options;
    for (const auto &[name, value] : setup.defines)
        options += format(" -D{}={}", name, value);
    return trimmed(options).empty() ? i18n("none") : std::string(trimmed(options));
}

std::string circumstances(const Gradebook &gradebook)
{
    const DeviceInfo &device = gradebook.device;
    const std::string usual = optionsOf(gradebook.lab->firstVisibleCase().setup);
    std::vector<std::pair<std::string, std::string>> facts{{i18n("Device"), device.name},
                                                           {i18n("Platform"), device.platform},
                                                           {i18n("Driver"), device.driverVersion},
                                                           {i18n("Language"), device.languageVersion},
                                                           {i18n("Build options"), usual}};
    for (const LabCase &labCase : gradebook.lab->cases) {
        if (!labCase.isHidden && optionsOf(labCase.setup) != usual)
            facts.emplace_back(i18n("Build options of “{}”", labCase.name), optionsOf(labCase.setup));
    }
    std::string html = "<table>\n";
    for (const auto &[label, value] : facts)
        html += format("<tr><th>{}<td>{}\n", escaped(label), escaped(value));
    return html + "</table>\n";
}

} // namespace

std::string reportPage(const Gradebook &gradebook, const Grade &grade, const std::vector<ReportPicture> &pictures)
{
    const Submission &submission = grade.submission;
    std::string html = format(R"(<!DOCTYPE html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>{0}: {1}</title><style>{2}</style>
<h1>{0}</h1>
<p>{1}: <b>{3} points</b></p>
)",
                              escaped(gradebook.lab->setup.title), escaped(submission.name), pageStyle,
                              formatScore(grade.score(), gradebook.lab->points()));
    if (!submission.rejection && !submission.note.empty())
        html += format("<p>Note: {}.</p>\n", escaped(submission.note));
    html += "<h2>Verdicts</h2>\n" + verdictTable(grade);

    std::string charts;
    for (const CaseGrade &each : grade.cases)
        charts += each.counts ? chartOf(each) : "";
    if (!charts.empty())
        html +=
            i18n(
                "<h2>Counted work</h2>\n<p>From the simulator, on a logarithmic scale. A black mark is a budget.</p>\n")
            + charts;
    html += pictures.empty() ? "" : "<h2>Measurements</h2>\n";
    for (const ReportPicture &picture : pictures)
        html += format(
            "<figure><figcaption><b>{0}</b></figcaption><img alt=\"{0}\" src=\"data:image/png;base64,{1}\"></figure>\n",
            escaped(picture.caption), picture.base64Png);

    const Sources &sources = submission.sources;
    html += sources.files.empty() ? "" : "<h2>Source</h2>\n" + listingOf(sources.main, sources.mainText(), grade);
    for (const auto &[name, text] : sources.headers())
        html += listingOf(name, text, grade);
    return html + i18n("<h2>Device and options</h2>\n") + circumstances(gradebook) + "</html>\n";
}

} // namespace kernelpad
