#pragma once

#include "core/features/measure/History.h"

// Measurements as CSV, with a header. Text that a spreadsheet would take for a formula gets an apostrophe in front.
namespace kernelpad {

std::string csvOf(const std::vector<std::vector<std::string>> &rows);

/// Its samples.
std::string csvOf(const Profile &profile);
std::string csvOf(const SampleHistory &history);
std::string csvOf(const std::vector<std::pair<std::string, Timeline>> &runs);
std::string csvOf(const Scaling &scaling);
std::string csvOf(const Tuning &tuning);
std::string csvOf(const History &history);

/// `profile` may be null.
std::string csvOf(const Ceilings &ceilings, const Profile *profile);

} // namespace kernelpad
