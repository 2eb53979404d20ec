#include "core/features/labs/Grade.h"

#include <numeric>

namespace kernelpad {

std::string CaseGrade::textOf(const CaseBudget &budget) const
{
    const std::string_view title = wordsOf(budget.count).title();
    if (!counts)
        return i18n("a budget of {} {}", formatCount(budget.limit), title);
    const std::string count = formatCount((*counts)[budget.count]);
    return budget.count == Count::ActiveLanes
               ? i18n("{} {}, where at least {} % are needed", count, title, budget.limit)
               : i18n("{} {}, where the budget is {}", count, title, formatCount(budget.limit));
}

std::string CaseGrade::details() const
{
    std::vector<std::string> lines{message};
    for (const Diagnostic &diagnostic : diagnostics) {
        if (diagnostic.message != diagnostics.front().message)
            lines.push_back(
                format("{}{}{}", diagnostic.position(), diagnostic.file.empty() ? "" : ": ", diagnostic.message));
    }
    for (const CaseBudget &budget : budgets) {
        // The message already names the budgets that are exceeded.
        const bool isExceeded = counts && budget.isMissedBy(*counts);
        if (verdict == Verdict::Passed || (verdict == Verdict::OverBudget && !isExceeded))
            lines.push_back(textOf(budget));
    }
    if (!printed.empty())
        lines.push_back("printf:\n" + printed);
    return std::string(trimmed(join(lines, "\n")));
}

double Grade::score() const
{
    return std::accumulate(cases.begin(), cases.end(), 0.0,
                           [](double sum, const CaseGrade &each) { return sum + each.score(); });
}

bool Grade::hasMark() const
{
    return std::ranges::none_of(cases, [](const CaseGrade &each) { return each.verdict >= Verdict::NotGraded; });
}

Grade Grade::asStudentSeesIt() const
{
    Grade shown = *this;
    for (CaseGrade &each : shown.cases) {
        if (each.labCase->isHidden)
            each = {each.labCase, each.verdict, i18n("this case is hidden, so only its verdict is shown")};
    }
    return shown;
}

const CaseGrade *Grade::firstFailure() const
{
    const auto first = std::ranges::min_element(cases, {}, [](const CaseGrade &each) {
        return std::pair(each.verdict == Verdict::Passed, each.labCase->isHidden);
    });
    return first == cases.end() || first->verdict == Verdict::Passed ? nullptr : &*first;
}

std::string formatPoints(double points)
{
    return format("{:.12g}", points); // Sums such as 0.1 + 0.2 lose their last bits.
}

std::string formatScore(double score, double points)
{
    return i18n("{} of {}", formatPoints(score), formatPoints(points));
}

} // namespace kernelpad
