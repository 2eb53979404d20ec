#pragma once

#include "core/helpers/analyzer/ParsedSource.h"
#include "core/model/Scalar.h"

#include <span>

namespace kernelpad {

struct CallArgument
{
    std::optional<ScalarType> scalar; ///< Of the value, of its components, or of what it points to.
    int width = 1;
    bool isPointer = false;
    bool isLocal = false;
    std::span<const CodeToken> tokens; ///< None if a macro makes the call.

    /// "float4"
    std::string typeName() const;
};

/// A call of a function by its name, also one that fits none of the overloads.
struct Call
{
    std::string name;
    CodePlace place;
    bool isResolved = false;
    bool lacksBody = false;    ///< The source declares the function, and does not define it.
    bool isWrittenOut = false; ///< No macro makes it, so it can be edited.
    std::vector<CallArgument> arguments;
};

/// They point into `tokens`, which are the source's.
std::vector<Call> callsIn(const ParsedSource &source, const std::vector<CodeToken> &tokens);

} // namespace kernelpad
