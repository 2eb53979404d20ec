#include "core/features/labs/classes/PlatformFiles.h"

#include "core/features/labs/Html.h"
#include "core/features/labs/ReportPage.h"
#include "core/formats/Zip.h"

#include <QRegularExpression>
#include <QTemporaryDir>

#include <cmath>
#include <set>

namespace kernelpad {
namespace {

/// The marked students that the platform knows, by their ids.
std::map<std::string, const Grade *> marksById(const Gradebook &gradebook)
{
    std::map<std::string, const Grade *> marks;
    for (const GradePtr &grade : gradebook.students) {
        const Student &student = grade->submission.student;
        if (grade->hasMark() && !student.isStranger && !student.id.empty() && std::ranges::all_of(student.id, isDigit))
            marks[student.id] = grade.get();
    }
    return marks;
}

/// The score out of the platform's own maximum, which is a number in the instructor's locale.
std::string scaledScore(const Grade &grade, const Lab &lab, const std::string &maximum)
{
    const double most = QString::fromStdString(maximum).replace(u',', u'.').toDouble();
    return formatPoints(most > 0 && lab.points() > 0 ? std::round(100 * grade.score() * most / lab.points()) / 100
                                                     : grade.score());
}

/// Moodle takes this as HTML.
std::string commentOn(const Grade &grade, const Lab &lab)
{
    const Grade shown = grade.asStudentSeesIt();
    std::string comment = i18n("{} points.", formatScore(grade.score(), lab.points()));
    if (const CaseGrade *failure = shown.firstFailure())
        comment += format(" {}: {}", failure->labCase->name, shortened(split(failure->message, '\n').front(), 500));
    return html::escaped(comment);
}

std::string moodleWorksheet(const Gradebook &gradebook, const Roster *roster)
{
    const Lab &lab = *gradebook.lab;
    const auto marks = marksById(gradebook);
    if (!roster) {
        std::vector<CsvRow> rows{
            {"Identifier", "Full name", "Grade", "Maximum Grade", "Last modified (grade)", "Feedback comments"}};
        for (const auto &[id, grade] : marks)
            rows.push_back({"Participant " + id, grade->submission.student.name, formatPoints(grade->score()),
                            formatPoints(lab.points()), "-", commentOn(*grade, lab)});
        return csvOf(rows);
    }
    const std::optional<std::size_t> maximum = roster->column({"maximum grade"});
    const std::optional<std::size_t> comments = roster->column({"feedback comments"});
    const std::size_t gradeColumn = roster->column({"grade"}).value_or(0);
    std::vector<CsvRow> rows{roster->header()};
    for (CsvRow row : roster->rows()) {
        const auto mark = marks.find(roster->studentOf(row).value_or(Student()).id);
        if (mark == marks.end())
            continue;
        row[gradeColumn] = scaledScore(*mark->second, lab, maximum ? row[*maximum] : "");
        if (comments)
            row[*comments] = commentOn(*mark->second, lab);
        rows.push_back(std::move(row));
    }
    return csvOf(rows);
}

std::string moodleFeedback(const Gradebook &gradebook)
{
    std::vector<ZipMember> members;
    std::set<std::string> groups;
    for (const auto &[id, grade] : marksById(gradebook)) {
        Grade shown = grade->asStudentSeesIt();
        Student &student = shown.submission.student;
        if (const auto group = student.group) { // Moodle gives one file to all its members.
            if (!groups.insert(group->id).second)
                continue;
            student = {group->name, group->id};
        }
        std::string name = student.name;
        std::ranges::replace_if(
            name,
            [](char c) {
                return contains("_/\\.", {&c, 1});
            },
            ' '); // The id must follow the first '_'.
        members.push_back(
            {format("{}_{}_assignsubmission_file_/feedback.html", name, student.id), reportPage(gradebook, shown)});
    }
    if (members.empty()) // An archive without a file is not written at all.
        members.push_back({"README.txt", std::string(i18n("No student has a mark.\n"))});
    const QTemporaryDir folder;
    const std::filesystem::path path = folder.filePath(QStringLiteral("feedback.zip")).toStdString();
    writeZip(path, members);
    return readFile(path, UINT64_MAX);
}

/// Canvas heads an assignment's column with its name and its number, as in "Lab 1 (123)".
std::vector<std::size_t> assignmentColumns(const Roster &roster, const std::string &name)
{
    static const QRegularExpression number(QStringLiteral(R"(\s*\(\d+\)\s*$)"));
    std::vector<std::size_t> columns;
    for (std::size_t column = 0; column < roster.header().size(); ++column) {
        const std::string &heading = roster.header()[column];
        if (heading == name
            || lowercase(QString::fromStdString(heading).remove(number).toStdString()) == lowercase(name))
            columns.push_back(column);
    }
    return columns;
}

std::string canvasGrades(const Gradebook &gradebook, const Roster *roster, const std::string &assignment)
{
    const Lab &lab = *gradebook.lab;
    std::string maximum = formatPoints(lab.points());
    std::map<std::string, CsvRow> details; // By id.
    const std::vector<std::size_t> columns =
        roster ? assignmentColumns(*roster, assignment) : std::vector<std::size_t>();
    for (const CsvRow &row : roster ? roster->rows() : std::vector<CsvRow>()) {
        if (trimmed(row[0]) == canvasPointsRow && !columns.empty())
            maximum = row[columns[0]];
        CsvRow &cells = details[roster->studentOf(row).value_or(Student()).id] = {};
        for (const std::string_view heading : {"sis user id", "sis login id", "section"})
            cells.push_back(roster->cellOf(row, heading));
    }
    std::vector<CsvRow> rows{{"Student", "ID", "SIS User ID", "SIS Login ID", "Section",
                              columns.empty() ? assignment : roster->header()[columns[0]]},
                             {std::string(canvasPointsRow), "", "", "", "", maximum}};
    for (const auto &[id, grade] : marksById(gradebook))
        rows.push_back(CsvRow{grade->submission.student.name, id} + (details.contains(id) ? details.at(id) : CsvRow(3))
                       + CsvRow{scaledScore(*grade, lab, maximum)});
    return csvOf(rows);
}

} // namespace

std::vector<std::string> PlatformTarget::fileNames() const
{
    switch (platform) {
    case LearningPlatform::Moodle: return {"moodle-worksheet.csv", "moodle-feedback.zip"};
    case LearningPlatform::Canvas: return {"canvas-import.csv"};
    case LearningPlatform::None: break;
    }
    return {};
}

std::string PlatformTarget::review(const Lab &lab) const
{
    if (platform != LearningPlatform::Canvas || !roster || roster->platform() != platform)
        return {};
    const std::string &name = assignment.empty() ? lab.setup.title : assignment;
    const std::size_t count = assignmentColumns(*roster, name).size();
    if (count > 1)
        fail(Status::BadInput, "the roster has several assignments called '{}'; name one with its number in brackets",
             name);
    if (count == 0 && !assignment.empty())
        fail(Status::BadInput, "the roster has no assignment '{}'{}", name, suggestion(name, roster->header()));
    return count == 1 ? ""
                      : i18n("the roster has no assignment '{}', so Canvas will ask where the marks belong, and they "
                             "are out of {}",
                             name, formatPoints(lab.points()));
}

std::vector<std::string> PlatformTarget::contents(const Gradebook &gradebook) const
{
    const Roster *own = roster && roster->platform() == platform ? &*roster : nullptr;
    switch (platform) {
    case LearningPlatform::Moodle: return {moodleWorksheet(gradebook, own), moodleFeedback(gradebook)};
    case LearningPlatform::Canvas:
        return {canvasGrades(gradebook, own, assignment.empty() ? gradebook.lab->setup.title : assignment)};
    case LearningPlatform::None: break;
    }
    return {};
}

} // namespace kernelpad
