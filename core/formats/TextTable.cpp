#include "core/formats/TextTable.h"

#include "core/base/Outcome.h"
#include "core/formats/MissingCells.h"
#include "core/formats/NumberText.h"

#include <algorithm>
#include <ranges>
#include <span>

namespace kernelpad {
namespace {

/// How many rows decide the separator.
constexpr std::size_t sampledRows = 200;
constexpr std::uint64_t cellsAtOnce = 1 << 16;

bool holdsNothing(std::string_view line)
{
    return line.find_first_not_of(",;|\t\" ") == std::string_view::npos;
}

bool isSkipped(std::string_view line)
{
    if (!line.empty() && isDigit(line[0]))
        return false;
    line = trimmed(line);
    const bool comment =
        (line.starts_with('#') && !startsWithErrorCell(line)) || line.starts_with("//") || line.starts_with('%');
    return comment || holdsNothing(line);
}

/// Whether it is a header that leaves its first cell empty, as one does above the names of the rows.
bool hasEmptyCorner(std::string_view line)
{
    return (line.starts_with(',') || line.starts_with("\"\",")) && !contains(line, ";") && !contains(line, "\t");
}

bool isWord(std::string_view cell)
{
    return !cell.empty() && !isNumberText(cell) && !isMissingValue(cell);
}

/// Whether a line is made of numbers, whatever separates them.
bool looksLikeData(std::string_view line)
{
    constexpr std::string_view separators = ",;|\t\" ";
    line = line.substr(0, line.find('#'));
    for (std::size_t start = 0; (start = line.find_first_not_of(separators, start)) != std::string_view::npos;) {
        const std::size_t end = line.find_first_of(separators, start);
        if (!isNumberText(line.substr(start, end - start)))
            return false;
        start = end;
    }
    return true;
}

/// Whether `separator` stands between two cells, and not in quotes or only at an end.
bool separates(std::string_view line, char separator)
{
    bool quoted = false;
    for (const char c : trimmed(line.substr(0, line.find('#')))) {
        quoted ^= c == '"';
        if (c == separator && !quoted)
            return true;
    }
    return false;
}

/// Whether some space has the end of one number before it and the start of another after it.
bool hasBareSpace(std::string_view line)
{
    const auto words = split(trimmed(line.substr(0, line.find('#'))), ' ');
    std::string_view previous;
    for (const std::string_view word : words) {
        if (!word.empty() && !previous.empty() && !previous.ends_with(',') && !word.starts_with(','))
            return separates(line, ' ');
        previous = word.empty() ? previous : word;
    }
    return false;
}

std::string_view afterFirstCell(std::string_view line, char separator)
{
    line = separator == ' ' ? trimmed(line) : line;
    bool quoted = false;
    for (std::size_t at = 0; at < line.size(); ++at) {
        quoted ^= line[at] == '"';
        if (!quoted && (line[at] == separator || (separator == ' ' && line[at] == '\t')))
            return line.substr(at + 1);
    }
    return {};
}

} // namespace

TextTable::TextTable(std::string_view text, const TableHints &hints)
{
    const std::vector<std::string_view> lines = splitLines(text);
    m_rows.reserve(lines.size());
    for (std::size_t number = 1; const std::string_view line : lines) {
        if (number == 1 && line.size() == 5 && line.starts_with("sep="))
            m_separator = line[4];
        else if (!isSkipped(line))
            m_rows.push_back({number, line});
        ++number;
    }
    if (m_rows.empty())
        fail(Status::BadInput, "there are no numbers in it");
    const auto firstData = std::ranges::find_if(m_rows, looksLikeData, &Row::text);
    if (!m_separator)
        chooseSeparator(firstData == m_rows.end() ? m_rows.size() - 1 : firstData - m_rows.begin(), hints);
    dropRulers(lines);
    dropRowNames(hints);
    dropHeader();
    m_columns = cellsOf(m_rows[0].text).size();
    if (m_columns == 0)
        fail(Status::BadInput, "row {} has separators but no values", m_rows[0].number);
    chooseDecimalMark(hints);
    judgeEmptyRows(lines, hints);
}

void TextTable::splitCells(std::string_view line, std::vector<std::string_view> &cells) const
{
    cells.clear();
    const auto add = [&](std::string_view cell) {
        cell = trimmed(cell);
        if (cell.size() >= 2 && cell.starts_with('"') && cell.ends_with('"'))
            cells.push_back(trimmed(cell.substr(1, cell.size() - 2)));
        else if (!cell.empty() || m_separator != ' ')
            cells.push_back(cell);
    };
    line = line.substr(0, line.find(" # "));
    bool quoted = false;
    std::size_t start = 0;
    for (std::size_t at = 0; at < line.size(); ++at) {
        const char c = line[at];
        quoted ^= c == '"';
        if ((c == m_separator || (m_separator == ' ' && c == '\t')) && !quoted) {
            add(line.substr(start, at - start));
            start = at + 1;
        }
    }
    add(line.substr(start));
    while (!cells.empty() && cells.back().empty())
        cells.pop_back();
}

std::vector<std::string_view> TextTable::cellsOf(std::string_view line) const
{
    std::vector<std::string_view> cells;
    splitCells(line, cells);
    return cells;
}

void TextTable::chooseSeparator(std::size_t firstData, const TableHints &hints)
{
    const auto sample = std::span(m_rows).subspan(firstData, std::min(sampledRows, m_rows.size() - firstData));
    const auto any = [&](auto test) { return std::ranges::any_of(sample, test, &Row::text); };
    for (const char separator : {';', '|', '\t'}) {
        const bool padsCommas = separator == '\t' && any([](std::string_view line) { return contains(line, ",\t"); });
        if (!padsCommas && any([&](std::string_view line) { return separates(line, separator); })) {
            m_separator = separator;
            return;
        }
    }
    if (hasEmptyCorner(m_rows[0].text) && (firstData > 0 || m_rows[0].text == ",0")) {
        m_separator = ',';
        return;
    }
    const bool commas = any([](std::string_view line) { return separates(line, ','); });
    m_separator = commas && !any(hasBareSpace) && !commasAreDecimal(firstData, hints) ? ',' : ' ';
}

/// Lines such as "1,5" are either two columns or one column with decimal commas.
bool TextTable::commasAreDecimal(std::size_t firstData, const TableHints &hints)
{
    bool provesDecimal = false;
    for (const Row &row : std::span(m_rows).subspan(firstData)) {
        const auto parts = split(trimmed(row.text), ',');
        const std::string_view after = parts.back();
        if (parts.size() > 2 || (parts.size() == 2 && (after.empty() || !isDigit(after[0]) || contains(row.text, "."))))
            return false;
        provesDecimal = provesDecimal || parts[0] == "-0" || (parts.size() == 2 && after.size() > 1 && after[0] == '0');
    }
    const std::uint64_t rows = m_rows.size() - firstData;
    if (hints.decimalMark)
        return hints.decimalMark == ',';
    if (hints.valueCount == rows || hints.valueCount == 2 * rows)
        return hints.valueCount == rows;
    if (firstData > 0 && separates(m_rows[firstData - 1].text, ','))
        return false;
    m_notes.push_back(i18n("read as {}; give a shape to choose", provesDecimal
                                                                     ? i18n("one column with decimal commas")
                                                                     : i18n("two columns, not as decimal commas")));
    return provesDecimal;
}

/// A line of nothing but '#' is a number too wide for its cell, unless it frames a comment or the table is wider.
void TextTable::dropRulers(const std::vector<std::string_view> &lines)
{
    const auto isRuler = [](const Row &row) {
        return !isDigit(row.text[0]) && trimmed(row.text).find_first_not_of('#') == std::string_view::npos;
    };
    const auto rows = m_rows | std::views::reverse;
    const auto last = std::ranges::find_if_not(rows, isRuler);
    if (last == rows.end())
        return;
    const bool isWide = cellsOf(last->text).size() > 1;
    const auto isComment = [&](std::size_t number) {
        return number >= 1 && number <= lines.size() && lines[number - 1].starts_with('#')
               && isSkipped(lines[number - 1]);
    };
    std::erase_if(m_rows, [&](const Row &row) {
        return isRuler(row) && (isWide || isComment(row.number - 1) || isComment(row.number + 1));
    });
}

/// R's write.table(), and what R and pandas print, have no cell at all above the names of the rows.
bool TextTable::lacksCorner(std::size_t header) const
{
    const std::string_view text = m_rows[header].text;
    const auto headings = cellsOf(text);
    const auto rows = std::span(m_rows).subspan(header + 1, std::min(sampledRows, m_rows.size() - header - 1));
    bool areQuoted = true;
    bool areWords = true;
    bool rise = true;
    double last = -1;
    for (const Row &row : rows) {
        const auto cells = cellsOf(row.text);
        if (cells.size() != headings.size() + 1)
            return false;
        areQuoted = areQuoted && row.text.starts_with('"');
        areWords = areWords && isWord(cells[0]);
        const bool isWhole = !cells[0].empty() && cells[0].size() < 16 && std::ranges::all_of(cells[0], isDigit);
        const double number = isWhole ? double(std::stoll(std::string(cells[0]))) : -1;
        rise = rise && number > std::exchange(last, number);
    }
    if (headings.empty() || !std::ranges::all_of(headings, isWord)
        || std::ranges::none_of(cellsOf(rows[0].text), isNumberText))
        return false;
    // Otherwise the words may be a title, above a first column that is data.
    const bool isPlainHeader = headings.size() > 1 && std::ranges::none_of(headings, [](std::string_view heading) {
                                   return contains(heading, " ");
                               });
    const bool counts = last <= double(rows.size()) && rows.size() > 1;
    return (areQuoted && text.starts_with('"')) || areWords
           || (rise && (text.starts_with("  ") || (isPlainHeader && (counts || m_separator != ' '))));
}

/// How many cells of each later row name it, if this row is their header.
std::size_t TextTable::namingColumns(std::size_t header) const
{
    const auto cells = cellsOf(m_rows[header].text);
    const auto named = std::ranges::find_if(
        cells, [](std::string_view cell) { return !cell.empty() && !cell.starts_with("Unnamed: "); });
    const std::span headings(named, cells.end());
    if (named == cells.begin())
        return lacksCorner(header) ? 1 : 0;
    // A row of units or of groups may leave a cell empty where the other row of the header names the column.
    const auto namesAll = [&](std::size_t row) {
        const auto others = cellsOf(m_rows[row].text);
        return others.size() >= cells.size() && std::ranges::all_of(others, isWord);
    };
    if ((header > 0 && namesAll(header - 1)) || namesAll(header + 1))
        return 0;
    // A frame whose columns have no names numbers them from 0.
    for (std::size_t column = 0; column < headings.size() && std::ranges::none_of(headings, isWord); ++column) {
        if (headings[column] != std::to_string(column))
            return 0;
    }
    return !headings.empty() && cellsOf(m_rows[header + 1].text).size() <= cells.size() ? named - cells.begin() : 0;
}

/// pandas and R put the number or the name of each row in front of it, under no heading.
void TextTable::dropRowNames(const TableHints &hints)
{
    for (std::size_t header = 0; header + 1 < std::min(m_rows.size(), sampledRows); ++header) {
        const auto cells = cellsOf(m_rows[header].text);
        const std::size_t count = namingColumns(header);
        if (count == 0 && std::ranges::any_of(cells, isNumberText))
            return;
        if (count == 0)
            continue;
        const bool hasCorner = cells[0].empty() || cells[0].starts_with("Unnamed: ");
        // The words are a title after all, if the shape needs the first column.
        if (!hasCorner && hints.valueCount == (m_rows.size() - header - 1) * (cells.size() + 1))
            return;
        m_rows.erase(m_rows.begin(), m_rows.begin() + static_cast<std::ptrdiff_t>(header));
        for (Row &row : std::span(m_rows).subspan(hasCorner ? 0 : 1)) {
            for (std::size_t column = 0; column < count; ++column)
                row.text = afterFirstCell(row.text, m_separator);
        }
        if (std::ranges::any_of(cells, isNumberText)) { // dropHeader() would take it for data.
            m_headerRow = m_rows[0].number;
            m_rows.erase(m_rows.begin());
        }
        m_notes.push_back(count == 1 ? i18n("left out the first column, which names the rows")
                                     : i18n("left out the first {} columns, which name the rows", count));
        m_notes.back() += hasCorner ? "" : i18n("; give a shape to keep it");
        return;
    }
}

/// Passing over an empty row moves all later values up, so it is an error unless the shape has no room for it.
void TextTable::judgeEmptyRows(const std::vector<std::string_view> &lines, const TableHints &hints)
{
    const std::size_t first = m_rows.front().number;
    const std::size_t last = m_rows.back().number;
    // Some programs end each row twice.
    const std::size_t spacing = rows() > 1 ? m_rows[1].number - first : 1;
    const auto breaksSpacing = [&](const Row &a, const Row &b) { return b.number != a.number + spacing; };
    const bool isSpaced = (rows() > 2 || (last < lines.size() && holdsNothing(lines[last])))
                          && std::ranges::adjacent_find(m_rows, breaksSpacing) == m_rows.end();
    const bool isFull = hints.valueCount == rows() * m_columns;
    const auto isComment = [&](std::size_t number) {
        return isSkipped(lines[number - 1]) && !holdsNothing(lines[number - 1]);
    };
    std::uint64_t passed = 0;
    for (std::size_t number = m_headerRow + 1; number <= lines.size(); ++number) {
        const std::string_view line = lines[number - 1];
        if (!holdsNothing(line))
            continue;
        const bool hasCells = !trimmed(line).empty() || (m_separator == '\t' && contains(line, "\t"));
        if (hasCells && (isFull || number > last)) {
            ++passed;
        } else if (hasCells) {
            fail(Status::BadInput, "row {}, column 1: the cell is empty, as is its whole row; fill it in, or delete it",
                 number);
        } else if (m_columns == 1 && !isSpaced && !isFull && number > first && number < last && !isComment(number - 1)
                   && !isComment(number + 1)) {
            fail(Status::BadInput,
                 "row {}, column 1: the cell is empty; fill it in, delete the blank row, or give the shape [{}]",
                 number, rows());
        }
    }
    if (passed > 0)
        m_notes.push_back(i18n("passed over {} of empty cells", formatCount(passed, "row")));
}

std::vector<std::string> TextTable::notes(bool isHeaderUsed) const
{
    std::vector<std::string> notes = m_notes;
    if (isHeaderUsed && m_headerNote)
        notes.erase(notes.begin() + static_cast<std::ptrdiff_t>(*m_headerNote));
    return notes;
}

void TextTable::dropHeader()
{
    const std::size_t dataColumns = cellsOf(m_rows.back().text).size();
    std::size_t skipped = 0;
    for (; skipped + 1 < m_rows.size(); ++skipped) {
        // A row of data with a slip in it must be reported, not passed over as a header.
        const auto cells = cellsOf(m_rows[skipped].text);
        const bool startsWithWord = !cells.empty() && !cells[0].empty() && !isNumberText(cells[0])
                                    && !contains("0123456789+-.#", cells[0].substr(0, 1));
        const bool allWords = std::ranges::none_of(cells, isNumberText) && (startsWithWord || cells.size() > 1);
        const bool isMissing = std::ranges::any_of(cells, isMissingValue) && std::ranges::none_of(cells, isWord);
        if (isMissing || (!allWords && !(startsWithWord && cells.size() != dataColumns)))
            break;
    }
    if (skipped == 1)
        m_headerNote = m_notes.size();
    if (skipped > 0) {
        m_notes.push_back(i18n("skipped {} of text above the numbers", formatCount(skipped, "row")));
        m_header = cellsOf(m_rows[skipped - 1].text);
        m_headerRow = m_rows[skipped - 1].number;
    }
    m_rows.erase(m_rows.begin(), m_rows.begin() + static_cast<std::ptrdiff_t>(skipped));
}

void TextTable::chooseDecimalMark(const TableHints &hints)
{
    std::optional<Error> doubt;
    std::vector<std::string_view> cells;
    for (const Row &row : m_rows) {
        if (m_separator == ',' ? !contains(row.text, "\"") : !contains(row.text, ".") && !contains(row.text, ","))
            continue;
        splitCells(row.text, cells);
        for (std::size_t column = 0; column < cells.size(); ++column) {
            const MarkEvidence evidence = markEvidence(cells[column]);
            if (evidence == MarkEvidence::Point || evidence == MarkEvidence::Comma) {
                m_decimalMark = evidence == MarkEvidence::Point ? '.' : ',';
                return;
            }
            if (evidence == MarkEvidence::WeakComma && !doubt) {
                doubt = Error({Status::BadInput,
                               i18n("row {}, column {}: the comma in '{}' may mark decimals or thousands; write "
                                    "decimals with a point, and thousands without a separator",
                                    row.number, column + 1, cells[column])});
            }
        }
    }
    if (hints.decimalMark)
        m_decimalMark = *hints.decimalMark;
    else if (doubt && m_separator == ';')
        m_decimalMark = ','; // Spreadsheets use semicolons only where the comma is taken.
    else if (doubt)
        throw Error(*doubt);
}

void TextTable::read(const Destination &destination, const std::stop_token &stop) const
{
    std::vector<std::string_view> cells;
    for (std::uint64_t row = 0; row < rows(); ++row) {
        throwIfStopped(stop);
        readRow(row, destination, cells);
    }
}

void TextTable::readRow(std::uint64_t row, const Destination &destination, std::vector<std::string_view> &cells) const
{
    splitCells(m_rows[row].text, cells);
    std::uint64_t column = 0;
    try {
        for (; column < std::min<std::uint64_t>(cells.size(), m_columns); ++column) {
            const auto [type, out] = destination(row, column);
            readNumberText(cells[column], m_decimalMark, type, out);
        }
        if (cells.size() != m_columns) {
            fail(Status::BadInput, "this row has {}, but row {} has {}", formatCount(cells.size(), "value"),
                 m_rows[0].number, m_columns);
        }
    } catch (const Error &error) {
        throw error.within(i18n("row {}, column {}", m_rows[row].number, column + 1));
    }
}

template<typename Check>
bool TextTable::readPlainRow(std::uint64_t row, const ElementType &type, std::byte *out, Check check) const
{
    std::string_view text = m_rows[row].text;
    const auto skipSpaces = [&text] {
        while (text.starts_with(' '))
            text.remove_prefix(1);
    };
    const std::size_t lanes = type.lanes.size();
    std::size_t lane = row * m_columns % lanes;
    std::byte *element = out + row * m_columns / lanes * type.size;
    for (std::uint64_t column = 0; column < m_columns; ++column) {
        skipSpaces();
        const Lane &place = type.lanes[lane];
        const std::size_t length = readPlainNumber(text, m_decimalMark, place.type, element + place.offset);
        if (length == 0 || (length < text.size() && text[length] != m_separator))
            return false;
        check(column, text.substr(0, length), place.type, element + place.offset);
        text.remove_prefix(std::min(length + 1, text.size()));
        if (++lane == lanes) {
            lane = 0;
            element += type.size;
        }
    }
    skipSpaces();
    return text.empty();
}

std::string TextTable::readInto(const ElementType &type, std::byte *out, const std::stop_token &stop,
                                const Progress &progress) const
{
    const Destination destination = [&](std::uint64_t row, std::uint64_t column) {
        const std::uint64_t index = row * m_columns + column;
        const Lane &lane = type.lanes[index % type.lanes.size()];
        return std::pair(lane.type, out + index / type.lanes.size() * type.size + lane.offset);
    };
    // With any other separator, a number could run on into the next cell.
    const bool canBePlain = contains(m_decimalMark == ',' ? ";|\t " : ",;|\t ", {&m_separator, 1});
    const Pieces pieces(rows(), cellsAtOnce / std::max<std::uint64_t>(m_columns, 1));
    std::vector<std::pair<std::uint64_t, std::string>> losses(pieces.threads(), {rows(), ""}); // Each thread's first.

    pieces.run(stop, progress, [&](std::uint64_t first, std::uint64_t count, std::size_t thread) {
        auto &loss = losses[thread];
        std::vector<std::string_view> cells;
        for (std::uint64_t row = first; row < first + count; ++row) {
            const auto check = [&](std::uint64_t column, std::string_view text, ScalarType scalar,
                                   const std::byte *stored) {
                if (loss.second.empty() && losesDigits(text, m_decimalMark, scalar, stored)) {
                    loss = {row,
                            i18n("values lost precision as {}; the first is {} in row {}, column {}, which became {}",
                                 nameOf(scalar), shortened(text), m_rows[row].number, column + 1,
                                 formatNumber(load(scalar, stored), scalar))};
                }
            };
            if (canBePlain && readPlainRow(row, type, out, check))
                continue;
            readRow(row, destination, cells);
            for (std::uint64_t column = 0; column < m_columns; ++column) {
                const auto [scalar, stored] = destination(row, column);
                check(column, cells[column], scalar, stored);
            }
        }
    });
    return std::ranges::min(losses).second;
}

} // namespace kernelpad
