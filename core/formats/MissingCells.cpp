#include "core/formats/MissingCells.h"

#include "core/base/Text.h"
#include "core/formats/NumberText.h"

#include <algorithm>

namespace kernelpad {
namespace {

constexpr std::string_view separators = ",;|\t\" ";

/// Spreadsheets translate their errors, so it is the form that tells them: '#' and a word in capitals.
bool isCapitalWord(std::string_view word)
{
    const auto isLetter = [](char c) { return isNameStart(c) || static_cast<unsigned char>(c) > 127; };
    return !word.empty() && isLetter(word[0])
           && std::ranges::none_of(word, [](char c) { return c >= 'a' && c <= 'z'; });
}

bool isErrorCell(std::string_view cell)
{
    if (!cell.starts_with('#'))
        return false;
    const std::string_view word = cell.substr(1);
    if (word.find_first_not_of('#') == std::string_view::npos)
        return word.size() > 1;
    return (isCapitalWord(word) && word.find_first_of("!?/") != std::string_view::npos)
           || isOneOf(word, "NV NA YOK HIÁNYZIK NEDOSTUPNÝ NENÍ_K_DISPOZICI GETTING_DATA ERROR VALUE REF NAME NUM NULL "
                            "Error Num! Name? Div/0! Type! Deleted");
}

} // namespace

bool isMissingValue(std::string_view cell)
{
    return isErrorCell(cell) || isOneOf(cell, "NA N/A n/a <NA> NaT None NULL null missing")
           || (cell.starts_with("Err:") && cell.size() == 7);
}

bool startsWithErrorCell(std::string_view line)
{
    const std::size_t end = std::min(line.find_first_of(separators), line.size());
    const std::string_view first = line.substr(0, end);
    const bool isSeparated = end < line.size() && contains(",;|\t", line.substr(end, 1));
    if (isSeparated && isErrorCell(first) && first.back() != '#')
        return true;
    const bool isNarrow = isOneOf(first, "# ##") && isSeparated && line[end] != '\t';
    if (!isErrorCell(first) && !isNarrow && !(isSeparated && isCapitalWord(first.substr(1))))
        return false;
    if (line.find_first_not_of(separators, end) == std::string_view::npos) // A spreadsheet pads its comments too.
        return isErrorCell(first);
    for (std::size_t start = end; (start = line.find_first_not_of(separators, start)) != std::string_view::npos;) {
        const std::string_view cell = line.substr(start, line.find_first_of(separators, start) - start);
        if (!isNumberText(cell) && !isMissingValue(cell))
            return false;
        start += cell.size();
    }
    return true;
}

} // namespace kernelpad
