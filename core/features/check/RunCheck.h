#pragma once

#include "core/features/check/Inspection.h"

namespace kernelpad {

/// What the quick check of a run has found, or why there is none.
struct RunCheck
{
    std::shared_ptr<const Inspection> inspection; ///< Null if nothing could be simulated.
    std::string obstacle;                         ///< In that case: "not checked: …"
    bool isReused = false;                        ///< Nothing had changed since an earlier run, whose check this is.

    /// "no faults in all 16 groups", or the obstacle. It names the step of a kernel that feeds itself.
    std::string headline() const;
    /// The finding that best explains a crash or a hang; null if there is none.
    const Finding *likelyCause() const;
    /// How the run ends, with this known. Findings fail a run that was ok. Any other keeps its status, and a crash or
    /// a hang gains its line and its cause.
    Outcome verdictOn(Outcome run) const;
};

} // namespace kernelpad
