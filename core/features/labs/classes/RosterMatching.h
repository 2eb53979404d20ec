#pragma once

#include "core/features/labs/classes/Roster.h"

namespace kernelpad {

/// Gives the class's students their full names and their ids, and gives a group's work to each of its members. Returns
/// those who have handed in nothing. Throws if a platform's roster is plainly that of other work.
std::vector<Student> matchWithRoster(ClassList &list, const Roster &roster);

} // namespace kernelpad
