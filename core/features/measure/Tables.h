#pragma once

#include "core/features/measure/History.h"

// Measurements as CSV, with a header. Text that a spreadsheet would take for a formula gets an apostrophe in front.
namespace kernelpad {

using CsvRow = std::vector<std::string>;

CsvRow operator+(CsvRow row, const CsvRow &more);
/// The header of the cells that stand for a timing.
CsvRow timingColumns();
CsvRow cellsOf(const Timing &timing, const Workload &work);
CsvRow cellsOf(const Interval &ratio);

std::string csvOf(const std::vector<CsvRow> &rows);

/// Lists the profile's samples.
std::string csvOf(const Profile &profile);
std::string csvOf(const SampleHistory &history);
std::string csvOf(const std::vector<std::pair<std::string, Timeline>> &runs);
std::string csvOf(const Scaling &scaling);
std::string csvOf(const History &history);

/// `profile` may be null.
std::string csvOf(const Ceilings &ceilings, const Profile *profile);

} // namespace kernelpad
