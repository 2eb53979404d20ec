#pragma once

#include "core/features/measure/History.h"

namespace kernelpad {

/// The version's values as a project file has them, with long ones cut short.
std::string valuesTextOf(const Version &version);

/// What changed in the source, the script and the values, as `diff -u` shows it. Empty if nothing did.
std::string differenceBetween(const Version &earlier, const Version &later);

} // namespace kernelpad
