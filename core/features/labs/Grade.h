#pragma once

#include "core/features/labs/Lab.h"
#include "core/project/Plan.h"

namespace kernelpad {

struct Counts
{
    std::array<std::uint64_t, countWords.size()> values{};

    std::uint64_t &operator[](Count count) { return values.at(static_cast<std::size_t>(count)); }
    std::uint64_t operator[](Count count) const { return values.at(static_cast<std::size_t>(count)); }
};

struct CaseBudget
{
    Count count = Count::GlobalLoads;
    std::uint64_t limit = 0;

    bool isMissedBy(const Counts &counts) const
    {
        return count == Count::ActiveLanes ? counts[count] < limit : counts[count] > limit;
    }
};

/// The result of one case. All text is printable.
struct CaseGrade
{
    const LabCase *labCase = nullptr; ///< Points into the lab, which the gradebook keeps alive.
    Verdict verdict = Verdict::Passed;
    std::string message;
    std::string cause;                   ///< A few words for the fault, which are alike for all students who make it.
    std::vector<Diagnostic> diagnostics; ///< The build's errors, or the faults. The message quotes the first.
    std::string printed;
    std::optional<Counts> counts;
    std::vector<CaseBudget> budgets;
    std::shared_ptr<const Plan> plan; ///< The case's plan, with the expected values.
    /// The local size that was used. Set only if the lab leaves it open.
    std::vector<std::uint64_t> local;

    double score() const { return verdict == Verdict::Passed ? labCase->points : 0; }
    /// "1,024 global loads, where the budget is 512"
    std::string textOf(const CaseBudget &budget) const;
    /// The message, with the diagnostics, the budgets and what was printed.
    std::string details() const;
};

struct Grade
{
    Submission submission;
    std::vector<CaseGrade> cases; ///< In the lab's order.

    double score() const;
    /// False if no fault of the student's has kept a case from being graded. A gradebook then has a blank, and not 0.
    bool hasMark() const;
    /// The same grade with only the verdicts of the hidden cases.
    Grade asStudentSeesIt() const;
    /// The first failed case, preferring one that is not hidden. Null if all have passed.
    const CaseGrade *firstFailure() const;
    Verdict verdict() const { return firstFailure() ? firstFailure()->verdict : Verdict::Passed; }
};

using GradePtr = std::shared_ptr<const Grade>;

/// What validation has tried on a lab, beyond its own answers.
struct Attack
{
    enum class Kind { Mutant, Serial, Exact };

    Kind kind = Kind::Mutant;
    std::string description;
    Sources sources;
    Verdict verdict = Verdict::NotGraded;
};

/// Students whose answers have the same unusual parts.
struct SimilarAnswers
{
    std::vector<GradePtr> students;
    bool areIdentical = false; ///< But for names, comments and layout.
};

/// Any number of submissions, graded on one lab and one device. A job publishes a new gradebook as grades come in.
struct Gradebook
{
    LabPtr lab;
    DeviceInfo device;
    std::vector<GradePtr> students; ///< The students graded so far, in the roster's order.
    std::size_t total = 0;
    std::vector<Diagnostic> remarks; ///< Remarks on the class or the lab. An error makes a validation fail.
    std::filesystem::path folder;    ///< The folder that holds the grade files, once they are written.
    bool hasSecretInputs = false;
    std::vector<Attack> attacks;
    std::vector<Student> missing; ///< Those on the roster who have handed in nothing.
    std::vector<SimilarAnswers> similar;
    std::vector<std::string> importFiles; ///< What `folder` has for the learning platform.
};

using GradebookPtr = std::shared_ptr<const Gradebook>;

/// "7.5"
std::string formatPoints(double points);
/// "7.5 of 10"
std::string formatScore(double score, double points);

} // namespace kernelpad
