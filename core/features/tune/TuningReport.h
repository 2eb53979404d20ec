#pragma once

#include "core/features/measure/Json.h"
#include "core/features/tune/Tuning.h"

namespace kernelpad {

Json jsonOf(const Tuning &tuning);
/// The sweep's JSON, as the text of a file.
std::string jsonTextOf(const Tuning &tuning);
std::string csvOf(const Tuning &tuning);

} // namespace kernelpad
