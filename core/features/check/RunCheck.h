#pragma once

#include "core/features/check/Inspection.h"

namespace kernelpad {

/// What the quick check of a run has found, or why there is none.
struct RunCheck
{
    std::shared_ptr<const Inspection> inspection; ///< Null if nothing could be simulated.
    std::string obstacle;                         ///< If `inspection` is null, the reason: "not checked: …"
    bool isReused = false; ///< Whether this is an earlier run's check, reused because nothing had changed.

    /// "no faults in all 16 groups", or the obstacle. It names the step of a kernel that feeds itself.
    std::string headline() const;
    /// The finding that best explains a crash or a hang; null if there is none.
    const Finding *likelyCause() const;
    /// The run's outcome in the light of this check. Findings fail a run that was ok. Any other run keeps its status,
    /// and the message of a crash or a hang gains the line and the cause.
    Outcome verdictOn(Outcome run) const;
};

} // namespace kernelpad
