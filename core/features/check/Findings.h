#pragma once

#include "core/base/Outcome.h"
#include "core/features/check/TracedLaunch.h"

namespace kernelpad {

/// One kind of fault on one line, in one buffer or variable. A finding of the kind Arithmetic is only a warning.
struct Finding
{
    enum class Kind { OutOfBounds, Race, Uninitialized, BarrierDivergence, Warp, Other, Arithmetic };

    Kind kind = Kind::Other;
    SourceLine where;
    SourceLine other;     ///< The other side of a race or a divergence, or where an unset value shows. Line 0 if none.
    std::string argument; ///< The name of the argument, array or variable; empty if there is none.
    std::string message;  ///< A description of `example`.
    std::string fix;
    Incident example;       ///< One occurrence of the fault, with the count of all occurrences.
    std::size_t launch = 0; ///< For a script, the index of the example's launch in ScriptCheck::launches.
    /// For a kernel that feeds itself, the example's step if that is not the Inspection's own; otherwise 0.
    std::uint64_t step = 0;

    bool isWarning() const { return kind == Kind::Arithmetic; }
    /// The kind's name in `--json` output, such as "out-of-bounds".
    std::string_view kindName() const;
    /// "data race"
    std::string_view title() const;
    /// Whether a second work-item has a part in the example.
    bool hasTwoItems() const;
    /// Whether the fault may crash a device. A race or an unset value only gives wrong numbers, unless it leads to a
    /// fault of another kind.
    bool canCrash() const { return kind != Kind::Race && kind != Kind::Uninitialized && kind != Kind::Warp; }
    /// The marks for the editor: one on the finding's line, and one on its `other` line if it has one.
    std::vector<Diagnostic> marks() const;
};

/// The faults, sorted by line with any barrier divergence first. A fault that another one causes is left out.
std::vector<Finding> findingsOf(const std::vector<Incident> &incidents, const TracedLaunch &launch);
/// The warnings, sorted by line.
std::vector<Finding> warningsOf(const std::vector<Incident> &incidents, const TracedLaunch &launch);

} // namespace kernelpad
