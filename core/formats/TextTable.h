#pragma once

#include "core/base/Work.h"
#include "core/model/ElementType.h"

#include <functional>
#include <stop_token>
#include <vector>

namespace kernelpad {

/// What the caller knows, for text that can be read in two ways, such as lines of "1,5".
struct TableHints
{
    std::optional<std::uint64_t> valueCount;
    /// Set for text that a spreadsheet on this desktop wrote.
    std::optional<char> decimalMark;
};

/// A rectangle of numbers in text, as files hold it and as spreadsheets copy it. It works out the separator and the
/// decimal mark, and passes over titles, headers, comments, blank lines and the names of rows.
/// It points into the text.
class TextTable
{
public:
    /// Where a cell goes, and as which type.
    using Destination = std::function<std::pair<ScalarType, std::byte *>(std::uint64_t row, std::uint64_t column)>;

    /// Throws if there are no numbers, a row is empty, or the decimal mark cannot be told.
    explicit TextTable(std::string_view text, const TableHints &hints = {});

    std::uint64_t rows() const { return m_rows.size(); }
    std::uint64_t columns() const { return m_columns; }
    /// The cells of the last row of text above the numbers, if there is one.
    const std::vector<std::string_view> &header() const { return m_header; }
    /// Notes on the guesses that the user should know of. With `isHeaderUsed`, no note says that the header was
    /// skipped.
    std::vector<std::string> notes(bool isHeaderUsed) const;

    /// Throws at the first ragged row or bad cell, naming its row in the text and its column.
    void read(const Destination &destination, const std::stop_token &stop = {}) const;
    /// Like read(), but much faster, and fills the lanes of one element after another. Returns a note if digits were
    /// lost.
    std::string readInto(const ElementType &type, std::byte *out, const std::stop_token &stop,
                         const Progress &progress) const;

private:
    struct Row
    {
        std::size_t number;
        std::string_view text;
    };

    void splitCells(std::string_view line, std::vector<std::string_view> &cells) const;
    std::vector<std::string_view> cellsOf(std::string_view line) const;
    void readRow(std::uint64_t row, const Destination &destination, std::vector<std::string_view> &cells) const;
    /// False if the row needs readRow(). Calls `check` with each cell that it has read.
    template<typename Check>
    bool readPlainRow(std::uint64_t row, const ElementType &type, std::byte *out, Check check) const;
    void chooseSeparator(std::size_t firstData, const TableHints &hints);
    bool commasAreDecimal(std::size_t firstData, const TableHints &hints);
    void dropRulers(const std::vector<std::string_view> &lines);
    bool lacksCorner(std::size_t header) const;
    std::size_t namingColumns(std::size_t header) const;
    void dropRowNames(const TableHints &hints);
    void dropHeader();
    void judgeEmptyRows(const std::vector<std::string_view> &lines, const TableHints &hints);
    void chooseDecimalMark(const TableHints &hints);

    std::vector<Row> m_rows;
    std::vector<std::string_view> m_header;
    std::vector<std::string> m_notes;
    std::optional<std::size_t> m_headerNote; ///< The index of the note that is about nothing but the header.
    std::size_t m_headerRow = 0;             ///< The number of the last row of text above the numbers.
    std::uint64_t m_columns = 0;
    char m_separator = 0; ///< A space stands for any run of blanks.
    char m_decimalMark = '.';
};

} // namespace kernelpad
