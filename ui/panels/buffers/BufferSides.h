#pragma once

#include "core/engine/Results.h"
#include "ui/panels/buffers/BufferModel.h"

namespace kernelpad {

class AppState;

/// What the application's state has of one buffer. What it lacks is null.
class BufferSides
{
public:
    enum Side { Before, After, Diff, Expected, Deviation };

    BufferSides(const AppState &state, std::string name)
        : m_state(state)
        , m_name(std::move(name))
    {}

    const PlannedArgument *input() const;
    /// The argument that holds the buffer's value, which differs for `&other`.
    const PlannedArgument *owner() const;
    const BufferResult *output() const;
    /// The argument as the last run had it.
    const PlannedArgument *ran() const;
    const Buffer *expected() const;
    const Buffer *baseOfDiff() const;
    /// Whether the output has an expectation of its size, which a script may have changed.
    bool canBeCompared() const;
    /// The side must be there.
    BufferView viewOf(Side side) const;

private:
    const Plan *plan() const;

    const AppState &m_state;
    std::string m_name;
};

} // namespace kernelpad
