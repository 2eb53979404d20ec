#pragma once

#include "core/engine/Results.h"
#include "ui/panels/buffers/BufferModel.h"

namespace kernelpad {

class AppState;

/// Looks up one buffer's input, output and expectation in the application's state. Accessors return null for whatever
/// is missing.
class BufferSides
{
public:
    enum Side { Before, After, Diff, Expected, Deviation };

    BufferSides(const AppState &state, std::string name)
        : m_state(state)
        , m_name(std::move(name))
    {}

    const PlannedArgument *input() const;
    /// The argument that holds the buffer's value. If the value is `&other`, that is the argument `other`.
    const PlannedArgument *owner() const;
    const BufferResult *output() const;
    /// The argument in the plan of the last run.
    const PlannedArgument *ran() const;
    const Buffer *expected() const;
    const Buffer *baseOfDiff() const;
    /// Whether there is an expectation of the same size as the output. A script may have resized the output.
    bool canBeCompared() const;
    /// Makes the view of one side. The data for that side must exist.
    BufferView viewOf(Side side) const;

private:
    const Plan *plan() const;

    const AppState &m_state;
    std::string m_name;
};

} // namespace kernelpad
