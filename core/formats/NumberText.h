#pragma once

#include "core/model/Scalar.h"

// Numbers as files and spreadsheets spell them, which is not C: `010` is ten, and the decimal mark may be a comma.
namespace kernelpad {

/// What a number's spelling proves about the decimal mark of the text that it stands in.
enum class MarkEvidence {
    None,      ///< "12"
    Point,     ///< "1.5", "1,234.5"
    Comma,     ///< "1,5", "1.234,5"
    WeakPoint, ///< "1.234": a point, or thousands
    WeakComma, ///< "1,234": a comma, or thousands
};

MarkEvidence markEvidence(std::string_view text);
/// Whether the text is a number with either decimal mark.
bool isNumberText(std::string_view text);
/// Reads the nearest value of `type`. Throws, with the cause, if the text is no number or does not fit.
void readNumberText(std::string_view text, char decimalMark, ScalarType type, std::byte *out);

/// The quick way through a large file: reads the plainest kind of number from the start of `text`, and returns how many
/// characters it has. For anything else, and for one that does not fit, it returns 0 and leaves it to readNumberText().
std::size_t readPlainNumber(std::string_view text, char decimalMark, ScalarType type, std::byte *out);

/// Whether the value at `stored` has lost some of the digits that the text gave. A float cannot be exactly 0.1, but it
/// agrees to the one digit given. 0.123456789012 does lose digits.
bool losesDigits(std::string_view text, char decimalMark, ScalarType type, const std::byte *stored);

} // namespace kernelpad
