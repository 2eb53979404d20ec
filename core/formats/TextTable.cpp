#include "core/formats/TextTable.h"

#include "core/base/Outcome.h"
#include "core/formats/NumberText.h"

#include <algorithm>
#include <span>

namespace kernelpad {
namespace {

/// How many rows decide the separator.
constexpr std::size_t sampledRows = 200;
constexpr std::uint64_t cellsAtOnce = 1 << 16;

bool isSkipped(std::string_view line)
{
    if (!line.empty() && isDigit(line[0]))
        return false;
    line = trimmed(line);
    const bool comment = (line.starts_with('#') && !isOneOf(line.substr(1, 3), "N/A DIV VAL REF NUM NAM NUL"))
                         || line.starts_with("//") || line.starts_with('%');
    return comment || line.find_first_not_of(",;|\t\" ") == std::string_view::npos;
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
    dropIndexColumn();
    dropHeader();
    m_columns = cellsOf(m_rows[0].text).size();
    if (m_columns == 0)
        fail(Status::BadInput, "row {} has separators but no values", m_rows[0].number);
    chooseDecimalMark(hints);
    noteGaps(lines);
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
    m_notes.push_back(format("read as {}; give a shape to choose",
                             provesDecimal ? "one column with decimal commas" : "two columns, not as decimal commas"));
    return provesDecimal;
}

/// pandas and R number the rows in a first column that has no heading.
void TextTable::dropIndexColumn()
{
    const auto header = cellsOf(m_rows[0].text);
    if (m_rows.size() < 2 || header.size() < 2 || !header[0].empty())
        return;
    const bool areWords = std::none_of(header.begin() + 1, header.end(), isNumberText);
    for (std::size_t column = 1; column < header.size() && !areWords; ++column) {
        if (header[column] != std::to_string(column - 1))
            return;
    }
    const auto labelOf = [this](const Row &row) { return cellsOf(row.text.substr(0, row.text.find(m_separator))); };
    const std::size_t first = areWords && labelOf(m_rows[1]) == std::vector<std::string_view>{"1"} ? 1 : 0;
    for (std::size_t row = 1; row < m_rows.size(); ++row) {
        if (const auto label = labelOf(m_rows[row]); label.size() != 1 || label[0] != std::to_string(first + row - 1))
            return;
    }
    for (Row &row : m_rows)
        row.text.remove_prefix(std::min(row.text.find(m_separator), row.text.size() - 1) + 1);
    if (!areWords)
        m_rows.erase(m_rows.begin());
    m_notes.emplace_back("left out the first column, which numbers the rows");
}

/// With one column, a blank row may as well be an empty cell.
void TextTable::noteGaps(const std::vector<std::string_view> &lines)
{
    for (std::size_t number = m_rows.front().number; m_columns == 1 && number < m_rows.back().number; ++number) {
        if (lines[number - 1].find_first_not_of(",;\" \t") == std::string_view::npos) {
            m_notes.push_back(format("passed over blank rows, from row {} on, so the later values move up", number));
            return;
        }
    }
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
        if (!allWords && !(startsWithWord && cells.size() != dataColumns))
            break;
    }
    if (skipped > 0) {
        m_notes.push_back(format("passed over {} of text above the numbers", formatCount(skipped, "row")));
        m_header = cellsOf(m_rows[skipped - 1].text);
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
                               format("row {}, column {}: the comma in '{}' may mark decimals or thousands; write "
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
        throw error.within(format("row {}, column {}", m_rows[row].number, column + 1));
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
                            format("values lost precision as {}; the first is {} in row {}, column {}, which became {}",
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
