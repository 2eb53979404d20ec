#pragma once

#include "core/model/Buffer.h"

#include <QString>

// Conversions between a table's cells and the text that people type or exchange with spreadsheets. Text that goes into
// a project is always in the value notation, whatever the desktop's locale.
namespace kernelpad {

/// The value of a typed cell: a number as a spreadsheet spells it, or a constant expression. Throws if it is neither.
std::string typedValue(const QString &text, ScalarType type);
/// Like typedValue(), but for a cell of an input, which may also hold a sum(). A sum can take long, so it is kept as an
/// expression and evaluated with the other inputs, where it can be stopped.
std::string typedEdit(const QString &text, ScalarType type);
/// A cell's value as a spreadsheet on this desktop reads it.
QString spreadsheetValue(std::string_view text);
/// The cell at a typed index, such as "1200", "3, 4" or "7.mass". Throws if there is none.
Cell typedCell(const QString &text, const Buffer &buffer);

/// A rectangle of numbers from the clipboard.
class PastedTable
{
public:
    /// Throws if the text holds no numbers.
    explicit PastedTable(const QString &text);

    std::uint64_t rows() const { return m_rows; }
    std::uint64_t columns() const { return m_columns; }
    std::uint64_t count() const { return m_rows * m_columns; }
    /// The values, row by row. `typeAt` gives the type for each position. If a value does not fit its type, throws an
    /// error that names the row and the column.
    std::vector<std::string> values(const std::function<ScalarType(std::uint64_t index)> &typeAt) const;
    /// The notation for a buffer of just these values, in the table's shape unless one is given.
    std::string asBuffer(const ElementType &type, const Shape &shape = {}) const;

private:
    std::string m_text;
    std::uint64_t m_rows = 0;
    std::uint64_t m_columns = 0;
};

} // namespace kernelpad
