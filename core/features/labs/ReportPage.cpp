#include "core/features/labs/ReportPage.h"

#include "core/features/labs/Html.h"

#include <cmath>

namespace kernelpad {
namespace {

using html::escaped;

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
    const auto largest = double(std::max<std::uint64_t>(1, std::ranges::max(counts.values)));
    std::string rows;
    int top = 0;
    for (std::size_t index = 0; index < countWords.size(); ++index) {
        const auto count = static_cast<Count>(index);
        const auto budget = std::ranges::find(grade.budgets, count, &CaseBudget::count);
        const bool hasBudget = budget != grade.budgets.end();
        if (counts[count] == 0 && !hasBudget)
            continue;
        const auto placeOf = [&](std::uint64_t value) {
            return barWidth * std::min(1.1, std::log1p(double(value)) / std::log1p(largest));
        };
        const bool isOver = hasBudget && budget->isMissedBy(counts);
        rows += format(
            R"(<text x="190" y="{0}" text-anchor="end">{1}</text><rect x="200" y="{2}" width="{3:.1f}" height="14" fill="{4}"/>)"
            R"(<text x="540" y="{0}">{5}{6}</text>)",
            top + 15, wordsOf(count).title(), top + 3, placeOf(counts[count]),
            isOver      ? "#cf222e"
            : hasBudget ? "#1a7f37"
                        : "#8cb4e8",
            formatCount(counts[count]),
            hasBudget ? i18n(", {} the budget of {}",
                             !isOver                       ? i18n("within")
                             : count == Count::ActiveLanes ? i18n("under")
                                                           : i18n("over"),
                             formatCount(budget->limit))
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
    std::set<int> blamed;
    for (const CaseGrade &each : grade.cases) {
        for (const Diagnostic &diagnostic : each.diagnostics)
            blamed.insert(diagnostic.file == name ? diagnostic.line : 0);
    }
    return html::listing(name.string(), text, blamed);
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
    return html::factTable(facts);
}

} // namespace

std::string reportPage(const Gradebook &gradebook, const Grade &grade, const std::vector<ReportPicture> &pictures)
{
    const Submission &submission = grade.submission;
    const std::string &title = gradebook.lab->setup.title;
    std::string html = html::pageStart(format("{}: {}", title, submission.student.name), title)
                       + format("<p>{}: <b>{}</b></p>\n", escaped(submission.student.name),
                                grade.hasMark() ? i18n("{} points", formatScore(grade.score(), gradebook.lab->points()))
                                                : i18n("no mark yet"));
    if (!submission.rejection && !submission.note.empty())
        html += format("<p>Note: {}.</p>\n", escaped(submission.note));
    if (gradebook.hasSecretInputs)
        html +=
            i18n("<p>Grading draws new random inputs, so the values may differ from those that you have seen.</p>\n");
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
