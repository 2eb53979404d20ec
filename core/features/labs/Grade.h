#pragma once

#include "core/features/labs/Lab.h"
#include "core/project/Plan.h"

namespace kernelpad {

/// The simulator's counts, in the order of countWords.
using Counts = std::array<std::uint64_t, countWords.size()>;

struct CaseBudget
{
    std::size_t count = 0; ///< The index in countWords of the count that is limited.
    std::uint64_t limit = 0;
};

/// The result of one case. A hidden case keeps only its verdict. All text is printable.
struct CaseGrade
{
    const LabCase *labCase = nullptr; ///< Points into the lab, which the gradebook keeps alive.
    Verdict verdict = Verdict::Passed;
    std::string message;
    std::vector<Diagnostic> diagnostics; ///< The build's errors, or the faults. The message quotes the first.
    std::string printed;
    std::optional<Counts> counts;
    std::vector<CaseBudget> budgets;
    std::shared_ptr<const Plan> plan; ///< The case's plan, with the expected values.
    /// The local size that was simulated. Set only if the lab leaves it to the driver, and the output was wrong with
    /// it.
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
    /// The first failed case, preferring one that is not hidden. Null if all have passed.
    const CaseGrade *firstFailure() const;
    Verdict verdict() const { return firstFailure() ? firstFailure()->verdict : Verdict::Passed; }
};

using GradePtr = std::shared_ptr<const Grade>;

/// Any number of submissions, graded on one lab and one device. A job publishes a new gradebook as grades come in.
struct Gradebook
{
    LabPtr lab;
    DeviceInfo device;
    std::vector<GradePtr> students; ///< The students graded so far, in the roster's order.
    std::size_t total = 0;
    std::vector<Diagnostic> remarks; ///< Remarks on the class or the lab. An error makes a validation fail.
    std::filesystem::path folder;    ///< The folder that holds the grade files, once they are written.
};

using GradebookPtr = std::shared_ptr<const Gradebook>;

/// "7.5"
std::string formatPoints(double points);
/// "7.5 of 10"
std::string formatScore(double score, double points);

} // namespace kernelpad
