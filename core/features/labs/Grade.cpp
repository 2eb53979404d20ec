#include "core/features/labs/Grade.h"

#include <numeric>

namespace kernelpad {

std::string CaseGrade::textOf(const CaseBudget &budget) const
{
    const std::string_view title = countWords.at(budget.count).title();
    return counts ? i18n("{} {}, where the budget is {}", formatCount(counts->at(budget.count)), title,
                         formatCount(budget.limit))
                  : i18n("a budget of {} {}", formatCount(budget.limit), title);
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
        const bool isExceeded = counts && counts->at(budget.count) > budget.limit;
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
