#pragma once

#include <string>
#include <string_view>

namespace kernelpad {

/// Rewrites the jumps that follow a barrier in a branch, for the fault that BarrierBranches.h describes. A work-item
/// notes which jump it wants, leaves the branch together with the others, and only then takes the jump:
///
///     if (c) { barrier(f); if (id > 0) continue; work(); }
///
/// becomes, in effect,
///
///     int way = 0;
///     if (c) { barrier(f); if (id > 0) { way = 1; goto end; } work(); end:; }
///     if (way == 1) continue;
///
/// The source must have no comments. Lines keep their numbers. The text is read without a preprocessor, so the result
/// may not build.
std::string withDeferredJumps(std::string_view source);

/// The line of the first such jump that withDeferredJumps() cannot reach, because a macro hides it, or a label or an
/// `#if` is in the way. It is 0 if there is none. Only the analyzer can compile such a kernel rightly for PoCL 3.1.
int lineOfUndeferredJump(std::string_view source);
std::string explainUndeferredJump();

} // namespace kernelpad
