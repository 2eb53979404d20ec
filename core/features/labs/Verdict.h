#pragma once

#include "core/base/Translation.h"

#include <array>
#include <string_view>

namespace kernelpad {

/// How a case has ended. The six faults are in the order of Finding::Kind.
enum class Verdict {
    Passed,
    Mismatch,
    OutOfBounds,
    Race,
    Uninitialized,
    BarrierDivergence,
    WarpFault,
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
    Unclear,   ///< Only a person can tell which file is the answer.
};

struct NameAndTitle
{
    std::string_view name; ///< In files and under `--json`.
    const char *englishTitle;

    std::string_view title() const { return i18n(englishTitle); }
};

constexpr std::array<NameAndTitle, 19> verdictWords{{{"passed", translatable("passed")},
                                                     {"mismatch", translatable("wrong output")},
                                                     {"out-of-bounds", translatable("out of bounds")},
                                                     {"race", translatable("data race")},
                                                     {"uninitialized", translatable("uninitialised value")},
                                                     {"barrier-divergence", translatable("barrier divergence")},
                                                     {"warp", translatable("warp fault")},
                                                     {"other", translatable("fault")},
                                                     {"over-budget", translatable("over budget")},
                                                     {"timeout", translatable("takes too long")},
                                                     {"crashed", translatable("crashed")},
                                                     {"refused", translatable("cannot run")},
                                                     {"build-failed", translatable("does not build")},
                                                     {"wrong-signature", translatable("wrong kernel")},
                                                     {"empty", translatable("empty")},
                                                     {"not-text", translatable("not text")},
                                                     {"bad-submission", translatable("cannot be read")},
                                                     {"not-graded", translatable("not graded")},
                                                     {"unclear", translatable("needs a look")}}};

constexpr const NameAndTitle &wordsOf(Verdict verdict)
{
    return verdictWords.at(static_cast<std::size_t>(verdict));
}

/// What the simulator counts, and a case can have a budget for. A budget for the active lanes is the least that is
/// allowed, and any other the most.
enum class Count : std::size_t {
    GlobalLoads,
    GlobalStores,
    GlobalBytes,
    Sectors,
    LocalLoads,
    LocalStores,
    LocalPasses,
    BankConflicts,
    Flops,
    Instructions,
    CriticalPath,
    ActiveLanes,
    DivergentBranches,
    LocalBytes,
    Outputs,
    ItemOutputs,
};

constexpr std::array<NameAndTitle, 16> countWords{{{"global_loads", translatable("global loads")},
                                                   {"global_stores", translatable("global stores")},
                                                   {"global_bytes", translatable("global bytes")},
                                                   {"sectors", translatable("sectors")},
                                                   {"local_loads", translatable("local loads")},
                                                   {"local_stores", translatable("local stores")},
                                                   {"local_passes", translatable("passes over local memory")},
                                                   {"bank_conflicts", translatable("bank conflicts")},
                                                   {"flops", translatable("floating-point operations")},
                                                   {"instructions", translatable("instructions")},
                                                   {"critical_path", translatable("steps on its critical path")},
                                                   {"active_lanes", translatable("% of lanes active")},
                                                   {"divergent_branches", translatable("divergent branches")},
                                                   {"local_bytes", translatable("bytes of local memory")},
                                                   {"outputs", translatable("outputs")},
                                                   {"item_outputs", translatable("outputs in one work-item")}}};

constexpr const NameAndTitle &wordsOf(Count count)
{
    return countWords.at(static_cast<std::size_t>(count));
}

} // namespace kernelpad
