#include "core/features/labs/Gradebook.h"

#include "core/base/Files.h"
#include "core/features/labs/GradesFolder.h"
#include "core/features/labs/ReportPage.h"
#include "core/features/measure/Tables.h"

#include <nlohmann/json.hpp>

#include <set>

namespace fs = std::filesystem;

namespace kernelpad {
namespace {

using Json = nlohmann::ordered_json;

constexpr auto gradescopeName = "results.json";

Json jsonOfPoints(double points)
{
    return Json::parse(formatPoints(points));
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
        object["counts"][countWords[count].name] = grade.counts->at(count);
    for (const CaseBudget &budget : grade.budgets)
        object["budget"][countWords.at(budget.count).name] = budget.limit;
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
    Json object{{"name", grade.submission.name},
                {"score", jsonOfPoints(grade.score())},
                {"max_score", jsonOfPoints(lab.points())},
                {"status", wordsOf(grade.verdict()).name},
                {"note", printable(grade.submission.note)},
                {"cases", Json::array()}};
    for (const CaseGrade &each : grade.cases)
        object["cases"].push_back(jsonOfCase(each));
    return object;
}

std::string csvOf(const Gradebook &gradebook)
{
    std::vector<std::vector<std::string>> rows{{"name", "score", "max_score", "status"}};
    for (const LabCase &labCase : gradebook.lab->cases)
        rows[0].push_back(labCase.name);
    rows[0].emplace_back("message");
    for (const GradePtr &grade : gradebook.students) {
        // A blank is no mark of 0.
        const bool isGraded = std::ranges::count(grade->cases, Verdict::NotGraded, &CaseGrade::verdict) == 0;
        auto &row = rows.emplace_back(std::vector{
            grade->submission.name, isGraded ? formatPoints(grade->score()) : "", formatPoints(gradebook.lab->points()),
            std::string(wordsOf(isGraded ? grade->verdict() : Verdict::NotGraded).name)});
        for (const CaseGrade &each : grade->cases)
            row.push_back(each.verdict == Verdict::NotGraded ? "" : formatPoints(each.score()));
        row.push_back(grade->firstFailure() ? shortened(split(grade->firstFailure()->message, '\n').front(), 300) : "");
    }
    return csvOf(rows);
}

fs::path usualGradesFolder(const fs::path &submissions)
{
    const fs::path whole = fs::absolute(submissions.empty() ? "." : submissions).lexically_normal();
    return fs::path(whole.has_filename() ? whole : whole.parent_path()) += "-grades";
}

fs::path gradebookPathIn(const fs::path &folder)
{
    return folder / "gradebook.csv";
}

fs::path feedbackPathIn(const fs::path &folder, const Grade &grade)
{
    constexpr std::size_t longestName = 255;
    const std::string &name = grade.submission.name;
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
        names.erase(feedbackPathIn(folder, *grade).parent_path().filename());
    return {names.begin(), names.end()};
}

void checkRoomForGrades(const Roster &roster, const fs::path &folder)
{
    const GradesFolder grades(folder);
    grades.checkFree(gradebookPathIn({}));
    for (const Enrolment &student : roster.students) {
        Grade grade;
        grade.submission.name = student.name;
        fs::path feedback = feedbackPathIn({}, grade);
        grades.checkFree(feedback);
        grades.checkFree(feedback.replace_filename(gradescopeName));
    }
    if (roster.students.size() == 1)
        grades.checkFree(gradescopeName);
}

void writeGrades(const Gradebook &gradebook, const fs::path &folder)
{
    std::map<fs::path, std::string> files{{gradebookPathIn({}), csvOf(gradebook)}};
    for (const GradePtr &grade : gradebook.students) {
        fs::path feedback = feedbackPathIn({}, *grade);
        files[feedback] = reportPage(gradebook, *grade);
        files[feedback.replace_filename(gradescopeName)] = gradescopeResults(*grade);
    }
    if (gradebook.students.size() == 1)
        files[gradescopeName] = gradescopeResults(*gradebook.students[0]);
    GradesFolder grades(folder);
    grades.write(files);
    if (!files.contains(gradescopeName))
        grades.removeIfOwn(gradescopeName);
}

} // namespace kernelpad
