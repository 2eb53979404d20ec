#pragma once

#include <string_view>

// What spreadsheets and statistics programs write where they have no number.
namespace kernelpad {

/// Such as "#N/A", "#WERT!", "#####", "Err:502" or "NA".
bool isMissingValue(std::string_view cell);
/// Whether a line that starts with '#' is a row of data rather than a comment.
bool startsWithErrorCell(std::string_view line);

} // namespace kernelpad
