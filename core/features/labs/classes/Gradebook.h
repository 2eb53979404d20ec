#pragma once

#include "core/features/labs/Grade.h"
#include "core/features/labs/classes/PlatformFiles.h"

#include <nlohmann/json_fwd.hpp>

namespace kernelpad {

/// An entry of `students` under `--json`.
nlohmann::ordered_json jsonOf(const Grade &grade, const Lab &lab);
/// The keys `missing`, `similar`, `common_faults` and `import_files` under `--json`.
nlohmann::ordered_json jsonOfClass(const Gradebook &gradebook);
/// A row for each student, with a column for each case.
std::string csvOf(const Gradebook &gradebook);

/// "class-grades" beside "class" or "class.zip".
std::filesystem::path usualGradesFolder(const std::filesystem::path &submissions);
std::filesystem::path gradebookPathIn(const std::filesystem::path &folder);
std::filesystem::path feedbackPathIn(const std::filesystem::path &folder, const Student &student);
/// The names of the students who have feedback in that folder, but are not in the gradebook.
std::vector<std::string> formerStudentsIn(const std::filesystem::path &folder, const Gradebook &gradebook);
/// Throws if that class's grades would replace a file that grading did not write.
void checkRoomForGrades(const ClassList &list, const PlatformTarget &target, const std::filesystem::path &folder);
/// Writes the CSV file, the summary, the platform's files, and each student's feedback and results.json for Gradescope.
/// If there is only one student, results.json is also put at the top of the folder, where Gradescope looks for it.
void writeGrades(const Gradebook &gradebook, const PlatformTarget &target, const std::filesystem::path &folder);

} // namespace kernelpad
