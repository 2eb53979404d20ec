#include "core/features/labs/classes/ClassSummary.h"

#include "core/features/labs/Html.h"

namespace kernelpad {
namespace {

constexpr std::size_t mostFaults = 10;

struct Section
{
    std::string title;
    std::vector<std::string> lines;
};

Section marksOf(const Gradebook &gradebook)
{
    const Lab &lab = *gradebook.lab;
    std::vector<GradePtr> marked = gradebook.students;
    std::erase_if(marked, [](const GradePtr &grade) { return !grade->hasMark(); });
    Section section{i18n("Marks")};
    if (marked.empty())
        return section;
    std::ranges::sort(marked, {}, &Grade::score);
    const double median = (marked[(marked.size() - 1) / 2]->score() + marked[marked.size() / 2]->score()) / 2;
    section.lines.push_back(i18n("{} of {} have full marks, and the median is {} points",
                                 std::ranges::count(marked, Verdict::Passed, &Grade::verdict), marked.size(),
                                 formatScore(median, lab.points())));
    for (std::size_t index = 0; index < lab.cases.size(); ++index) {
        const auto passes = [&](const GradePtr &grade) { return grade->cases[index].verdict == Verdict::Passed; };
        section.lines.push_back(i18n("{} pass “{}”", std::ranges::count_if(marked, passes), lab.cases[index].name));
    }
    return section;
}

std::vector<Section> sectionsOf(const Gradebook &gradebook)
{
    Section faults{i18n("The commonest faults")};
    for (const CommonFault &fault : commonFaults(gradebook)) {
        if (faults.lines.size() < mostFaults)
            faults.lines.push_back(i18n("{}: {} (see {})", formatCount(fault.students, "student"), fault.cause,
                                        fault.example->submission.student.name));
    }
    Section unmarked{i18n("Without a mark until you have looked")};
    Section late{i18n("Late, and marked as usual")};
    for (const GradePtr &grade : gradebook.students) {
        const Student &student = grade->submission.student;
        const auto isOpen = [](const CaseGrade &each) { return each.verdict >= Verdict::NotGraded; };
        if (!grade->hasMark())
            unmarked.lines.push_back(
                format("{}: {}", student.label(), std::ranges::find_if(grade->cases, isOpen)->message));
        if (student.isLate)
            late.lines.push_back(student.label());
    }
    Section missing{i18n("Nothing handed in")};
    for (const Student &student : gradebook.missing)
        missing.lines.push_back(student.label());
    Section similar{i18n("Similar answers, which are marked as usual")};
    for (const SimilarAnswers &group : gradebook.similar) {
        std::vector<std::string> names;
        names.reserve(group.students.size());
        for (const GradePtr &grade : group.students)
            names.push_back(grade->submission.student.label());
        similar.lines.push_back(
            format("{}: {}", group.areIdentical ? i18n("The same but for names and layout") : i18n("Nearly the same"),
                   join(names, "; ")));
    }
    std::vector<Section> sections{marksOf(gradebook), faults, unmarked, missing, late, similar};
    std::erase_if(sections, [](const Section &section) { return section.lines.empty(); });
    return sections;
}

} // namespace

std::vector<CommonFault> commonFaults(const Gradebook &gradebook)
{
    std::vector<CommonFault> faults;
    for (const GradePtr &grade : gradebook.students) {
        const CaseGrade *failure = grade->firstFailure();
        if (!failure || !grade->hasMark())
            continue;
        const auto known = std::ranges::find(faults, failure->cause, &CommonFault::cause);
        ++(known == faults.end() ? faults.emplace_back(CommonFault{failure->cause, 0, grade.get()}) : *known).students;
    }
    std::ranges::stable_sort(faults, std::greater(), &CommonFault::students);
    return faults;
}

std::string summaryText(const Gradebook &gradebook)
{
    std::vector<std::string> parts;
    for (const Section &section : sectionsOf(gradebook))
        parts.push_back(format("{}\n    {}\n", section.title, join(section.lines, "\n    ")));
    return printable(join(parts, "\n"));
}

std::string summaryHtml(const Gradebook &gradebook)
{
    std::string html;
    for (const Section &section : sectionsOf(gradebook))
        html += html::titledList(section.title, section.lines);
    return html;
}

std::string summaryPage(const Gradebook &gradebook)
{
    const std::string title = i18n("{}: the class", gradebook.lab->setup.title);
    return html::pageStart(title, title) + summaryHtml(gradebook) + "</html>\n";
}

} // namespace kernelpad
