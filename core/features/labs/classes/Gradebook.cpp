#include "core/features/labs/classes/Gradebook.h"

#include "core/base/Files.h"
#include "core/features/labs/ReportPage.h"
#include "core/features/labs/classes/ClassSummary.h"
#include "core/features/labs/classes/GradesFolder.h"
#include "core/features/measure/Tables.h"

#include <nlohmann/json.hpp>

#include <set>

namespace fs = std::filesystem;

namespace kernelpad {
namespace {

using Json = nlohmann::ordered_json;

constexpr auto gradescopeName = "results.json";
constexpr auto summaryName = "summary.html";

Json jsonOfPoints(double points)
{
    return Json::parse(formatPoints(points));
}

Json jsonOfStudent(const Student &student)
{
    return {{"name", student.name}, {"id", student.id.empty() ? Json() : Json(student.id)}};
}

Json jsonOfCase(const CaseGrade &grade)
{
    Json object{{"name", grade.labCase->name},
                {"score", jsonOfPoints(grade.score())},
                {"max_score", jsonOfPoints(grade.labCase->points)},
                {"status", wordsOf(grade.verdict).name},
                {"hidden", grade.labCase->isHidden},
                {"message", grade.message},
                {"diagnostics", Json::array()},
                {"printf", grade.printed},
                {"counts", nullptr},
                {"budget", Json::object()}};
    for (const Diagnostic &diagnostic : grade.diagnostics)
        object["diagnostics"].push_back(
            {{"file", diagnostic.file}, {"line", diagnostic.line}, {"message", diagnostic.message}});
    for (std::size_t count = 0; grade.counts && count < countWords.size(); ++count)
        object["counts"][countWords[count].name] = grade.counts->values.at(count);
    for (const CaseBudget &budget : grade.budgets)
        object["budget"][wordsOf(budget.count).name] = budget.limit;
    return object;
}

std::string gradescopeResults(const Grade &grade)
{
    Json object{{"score", jsonOfPoints(grade.score())},
                {"output", printable(grade.submission.note)},
                {"output_format", "text"},
                {"test_output_format", "text"},
                {"test_name_format", "text"},
                {"stdout_visibility", "hidden"},
                {"tests", Json::array()}};
    for (const CaseGrade &each : grade.cases) {
        object["tests"].push_back({{"name", each.labCase->name},
                                   {"score", jsonOfPoints(each.score())},
                                   {"max_score", jsonOfPoints(each.labCase->points)},
                                   {"status", each.verdict == Verdict::Passed ? "passed" : "failed"},
                                   {"output", format("{}: {}", wordsOf(each.verdict).title(), each.details())},
                                   {"visibility", each.labCase->isHidden ? "after_published" : "visible"}});
    }
    return object.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

} // namespace

Json jsonOf(const Grade &grade, const Lab &lab)
{
    Json object = jsonOfStudent(grade.submission.student);
    object.update({{"late", grade.submission.student.isLate},
                   {"score", grade.hasMark() ? jsonOfPoints(grade.score()) : Json()},
                   {"max_score", jsonOfPoints(lab.points())},
                   {"status", wordsOf(grade.verdict()).name},
                   {"note", printable(grade.submission.note)},
                   {"cases", Json::array()}});
    for (const CaseGrade &each : grade.cases)
        object["cases"].push_back(jsonOfCase(each));
    return object;
}

Json jsonOfClass(const Gradebook &gradebook)
{
    Json object{{"missing", Json::array()},
                {"similar", Json::array()},
                {"common_faults", Json::array()},
                {"import_files", gradebook.importFiles}};
    for (const Student &student : gradebook.missing)
        object["missing"].push_back(jsonOfStudent(student));
    for (const SimilarAnswers &group : gradebook.similar) {
        Json &entry = object["similar"].emplace_back(Json{{"identical", group.areIdentical}});
        for (const GradePtr &grade : group.students)
            entry["students"].push_back(jsonOfStudent(grade->submission.student));
    }
    for (const CommonFault &fault : commonFaults(gradebook))
        object["common_faults"].push_back({{"fault", fault.cause}, {"students", fault.students}});
    return object;
}

std::string csvOf(const Gradebook &gradebook)
{
    const Lab &lab = *gradebook.lab;
    const bool hasIds = std::ranges::any_of(
        gradebook.students, [](const GradePtr &grade) { return !grade->submission.student.id.empty(); });
    const auto identity = [&](const Student &student) {
        return hasIds ? CsvRow{student.name, student.id, student.isLate ? "yes" : ""} : CsvRow{student.name};
    };
    std::vector<CsvRow> rows{(hasIds ? CsvRow{"name", "id", "late"} : CsvRow{"name"})
                             + CsvRow{"score", "max_score", "status"}};
    for (const LabCase &labCase : lab.cases)
        rows[0].push_back(labCase.name);
    rows[0].emplace_back("message");
    for (const GradePtr &grade : gradebook.students) {
        const Verdict verdict = grade->hasMark() ? grade->verdict() : std::max(grade->verdict(), Verdict::NotGraded);
        CsvRow &row = rows.emplace_back(identity(grade->submission.student)
                                        + CsvRow{grade->hasMark() ? formatPoints(grade->score()) : "",
                                                 formatPoints(lab.points()), std::string(wordsOf(verdict).name)});
        for (const CaseGrade &each : grade->cases)
            row.push_back(each.verdict >= Verdict::NotGraded ? "" : formatPoints(each.score()));
        row.push_back(grade->firstFailure() ? shortened(split(grade->firstFailure()->message, '\n').front(), 300) : "");
    }
    for (const Student &student : gradebook.missing)
        rows.push_back(identity(student) + CsvRow{"", formatPoints(lab.points()), "missing"}
                       + CsvRow(lab.cases.size() + 1));
    return csvOf(rows);
}

fs::path usualGradesFolder(const fs::path &submissions)
{
    fs::path whole = fs::absolute(submissions.empty() ? "." : submissions).lexically_normal();
    if (std::error_code error; fs::is_regular_file(whole, error))
        whole.replace_extension();
    return fs::path(whole.has_filename() ? whole : whole.parent_path()) += "-grades";
}

fs::path gradebookPathIn(const fs::path &folder)
{
    return folder / "gradebook.csv";
}

fs::path feedbackPathIn(const fs::path &folder, const Student &student)
{
    constexpr std::size_t longestName = 255;
    std::string name = student.label(); // A roster may have any name.
    std::ranges::replace(name, '/', '_');
    name.insert(0, name.starts_with('.') ? "_" : "");
    return folder / "students"
           / (name.size() > longestName ? format("{} {:x}", shortened(name), std::hash<std::string>()(name)) : name)
           / "feedback.html";
}

std::vector<std::string> formerStudentsIn(const fs::path &folder, const Gradebook &gradebook)
{
    std::set<std::string> names;
    std::error_code error;
    for (const auto &entry : fs::directory_iterator(folder / "students", error)) {
        if (fs::exists(entry.path() / gradescopeName, error))
            names.insert(entry.path().filename());
    }
    for (const GradePtr &grade : gradebook.students)
        names.erase(feedbackPathIn(folder, grade->submission.student).parent_path().filename());
    return {names.begin(), names.end()};
}

void checkRoomForGrades(const ClassList &list, const PlatformTarget &target, const fs::path &folder)
{
    const GradesFolder grades(folder);
    grades.checkFree(gradebookPathIn({}));
    grades.checkFree(summaryName);
    for (const std::string &name : target.fileNames())
        grades.checkFree(name);
    for (const Enrolment &enrolment : list.students) {
        fs::path feedback = feedbackPathIn({}, enrolment.student);
        grades.checkFree(feedback);
        grades.checkFree(feedback.replace_filename(gradescopeName));
    }
    if (list.students.size() == 1)
        grades.checkFree(gradescopeName);
}

void writeGrades(const Gradebook &gradebook, const PlatformTarget &target, const fs::path &folder)
{
    std::map<fs::path, std::string> files{{gradebookPathIn({}), csvOf(gradebook)},
                                          {summaryName, summaryPage(gradebook)}};
    for (std::size_t index = 0; std::string & contents : target.contents(gradebook))
        files[target.fileNames().at(index++)] = std::move(contents);
    for (const GradePtr &grade : gradebook.students) {
        const Grade shown = grade->asStudentSeesIt();
        fs::path feedback = feedbackPathIn({}, shown.submission.student);
        files[feedback] = reportPage(gradebook, shown);
        files[feedback.replace_filename(gradescopeName)] = gradescopeResults(shown);
    }
    if (gradebook.students.size() == 1)
        files[gradescopeName] = gradescopeResults(gradebook.students[0]->asStudentSeesIt());
    GradesFolder grades(folder);
    grades.write(files);
    if (!files.contains(gradescopeName))
        grades.removeIfOwn(gradescopeName);
}

} // namespace kernelpad
