#pragma once

#include "core/helpers/analyzer/ParsedSource.h"
#include "core/model/Scalar.h"

#include <span>

namespace kernelpad {

struct CallArgument
{
    std::optional<ScalarType> scalar; ///< The scalar type of the value, of its components, or of what it points to.
    int width = 1;
    bool isPointer = false;
    bool isLocal = false;
    std::span<const CodeToken> tokens; ///< Empty if a macro makes the call.

    /// "float4"
    std::string typeName() const;
};

/// A call of a function by its name, even one that fits none of the overloads.
struct Call
{
    std::string name;
    CodePlace place;
    bool isResolved = false;
    bool lacksBody = false;    ///< The source declares the function, and does not define it.
    bool isWrittenOut = false; ///< Whether the call is written out rather than made by a macro, and so can be edited.
    std::vector<CallArgument> arguments;
};

/// The calls point into `tokens`, which must be the tokens of `source`.
std::vector<Call> callsIn(const ParsedSource &source, const std::vector<CodeToken> &tokens);

} // namespace kernelpad
