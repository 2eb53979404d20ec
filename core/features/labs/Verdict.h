#pragma once

#include <array>
#include <string_view>

namespace kernelpad {

/// How a case has ended. The five faults are in the order of Finding::Kind.
enum class Verdict {
    Passed,
    Mismatch,
    OutOfBounds,
    Race,
    Uninitialized,
    BarrierDivergence,
    OtherFault,
    OverBudget,
    Timeout,
    Crashed,
    Refused,
    BuildFailed,
    WrongSignature,
    Empty,
    NotText,
    BadSubmission,
    NotGraded, ///< The grading machine failed, not the submission.
};

struct VerdictWords
{
    std::string_view name; ///< In files and under `--json`.
    std::string_view title;
};

constexpr std::array<VerdictWords, 17> verdictWords{{{"passed", "passed"},
                                                     {"mismatch", "wrong output"},
                                                     {"out-of-bounds", "out of bounds"},
                                                     {"race", "data race"},
                                                     {"uninitialized", "uninitialised value"},
                                                     {"barrier-divergence", "barrier divergence"},
                                                     {"other", "fault"},
                                                     {"over-budget", "over budget"},
                                                     {"timeout", "does not end"},
                                                     {"crashed", "crashed"},
                                                     {"refused", "cannot run"},
                                                     {"build-failed", "does not build"},
                                                     {"wrong-signature", "wrong kernel"},
                                                     {"empty", "empty"},
                                                     {"not-text", "not text"},
                                                     {"bad-submission", "cannot be read"},
                                                     {"not-graded", "not graded"}}};

constexpr const VerdictWords &wordsOf(Verdict verdict)
{
    return verdictWords.at(static_cast<std::size_t>(verdict));
}

/// What the simulator counts, and a case can have a budget for.
struct CountWords
{
    std::string_view name;
    std::string_view title;
};

constexpr std::array<CountWords, 10> countWords{{{"global_loads", "global loads"},
                                                 {"global_stores", "global stores"},
                                                 {"global_bytes", "global bytes"},
                                                 {"sectors", "sectors"},
                                                 {"local_loads", "local loads"},
                                                 {"local_stores", "local stores"},
                                                 {"local_passes", "passes over local memory"},
                                                 {"bank_conflicts", "bank conflicts"},
                                                 {"flops", "floating-point operations"},
                                                 {"instructions", "instructions"}}};

} // namespace kernelpad
