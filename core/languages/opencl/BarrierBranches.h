#pragma once

#include <string>
#include <string_view>

// PoCL 3.1 copies the code behind a branch that holds a barrier, once for each way out of that branch. It then sends
// the whole group down the way that the first work-item takes. So all work-items must leave by the same way.
// The functions here take a source without comments.
namespace kernelpad {

/// Gives each such branch a last statement that does nothing and that no optimiser removes, so that its ways join
/// before they leave it. Lines keep their numbers. The text is read without a preprocessor, so the result may not
/// build.
std::string withJoinedBranches(std::string_view source);

/// Whether the source has both a barrier and a jump. Only the analyzer can tell if the two meet, and only
/// the analyzer can then compile the kernel rightly.
bool mayJumpBehindBarrier(std::string_view source);

} // namespace kernelpad
