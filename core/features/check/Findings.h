#pragma once

#include "core/base/Outcome.h"
#include "core/features/check/TracedLaunch.h"

namespace kernelpad {

/// One kind of fault on one line, in one buffer or variable. That of the kind Arithmetic is only a warning.
struct Finding
{
    enum class Kind { OutOfBounds, Race, Uninitialized, BarrierDivergence, Other, Arithmetic };

    Kind kind = Kind::Other;
    SourceLine where;
    SourceLine other;     ///< The other side of a race or a divergence, or where an unset value shows. Line 0 if none.
    std::string argument; ///< Or the array or variable. Empty if there is none.
    std::string message;  ///< Tells the example.
    std::string fix;
    Incident example;       ///< It has the count.
    std::size_t launch = 0; ///< Of the example, among a ScriptCheck's.
    std::uint64_t step = 0; ///< Of a kernel that feeds itself, if the example is of another step than its Inspection.

    bool isWarning() const { return kind == Kind::Arithmetic; }
    /// As under `--json`: "out-of-bounds".
    std::string_view kindName() const;
    /// "data race"
    std::string_view title() const;
    /// Whether a second work-item has a part in the example.
    bool hasTwoItems() const;
    /// Whether a device may crash on it. A race or an unset value only gives wrong numbers, unless it leads to one of
    /// the others.
    bool canCrash() const { return kind != Kind::Race && kind != Kind::Uninitialized; }
    /// What the editor marks: the line, and any other.
    std::vector<Diagnostic> marks() const;
};

/// The faults, sorted by line with any barrier divergence first. A fault that another one causes is left out.
std::vector<Finding> findingsOf(const std::vector<Incident> &incidents, const TracedLaunch &launch);
/// By line.
std::vector<Finding> warningsOf(const std::vector<Incident> &incidents, const TracedLaunch &launch);

} // namespace kernelpad
