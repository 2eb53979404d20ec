#pragma once

#include <set>
#include <string>
#include <string_view>

// PoCL 3.1 copies the code behind a branch that holds a barrier, once for each way out of that branch. It then sends
// the whole group down the way that the first work-item takes. So all work-items must leave by the same way.
// The functions here take a source without comments.
namespace kernelpad {

class BarrierCode;

/// Gives each such branch a last statement that does nothing and that no optimiser removes, so that its ways join
/// before they leave it. Lines keep their numbers. The text is read without a preprocessor, so the result may not
/// build.
std::string withJoinedBranches(std::string_view source);

/// The places of the jumps, such as `continue`, that follow a barrier in such a branch.
std::set<const char *> jumpsFromBarrierBranches(const BarrierCode &code);
/// Whether the source has both a barrier and a jump. Only a compiler can tell if the two meet.
bool mayJumpBehindBarrier(std::string_view source);

} // namespace kernelpad
