#pragma once

#include "core/features/labs/Submission.h"

namespace kernelpad {

enum class LearningPlatform { None, Moodle, Canvas };

/// A student, and where the student's files are.
struct Enrolment
{
    Student student;
    std::function<HandedFiles()> listFiles; ///< Any thread may call it.
};

struct ClassList
{
    LearningPlatform platform = LearningPlatform::None;
    std::vector<Enrolment> students;
    /// Files such as `Kim.pdf`, by their whole names. Only a roster can tell whether one is a student's.
    std::vector<Enrolment> others;
    std::vector<std::string> notes;

    /// By name, ignoring case.
    void sort();
    /// A warning that names `others`, or empty if there are none.
    std::string noteOnOthers() const;
};

/// Lists the students in a folder or a zip archive, by the names of its entries. An entry that contains one of the
/// `excluded` paths is passed over. Throws if there is no student.
ClassList listClass(const std::filesystem::path &path, const std::vector<std::filesystem::path> &excluded);
/// Takes everything there for the work of one student.
ClassList classOfOne(const std::filesystem::path &path);

} // namespace kernelpad
