#pragma once

#include "core/features/labs/classes/ClassList.h"
#include "core/features/measure/Tables.h"

namespace kernelpad {

/// The list of a course's students: Moodle's grading worksheet, Canvas's exported gradebook, or any table with a column
/// of names.
class Roster
{
public:
    /// Throws if the file is none of those.
    explicit Roster(const std::filesystem::path &path);

    LearningPlatform platform() const { return m_platform; }
    const CsvRow &header() const { return m_header; }
    /// Each has as many cells as the header.
    const std::vector<CsvRow> &rows() const { return m_rows; }
    /// The index of the column that has one of these headings, in any case.
    std::optional<std::size_t> column(const std::vector<std::string_view> &headings) const;
    /// Nothing for a row that stands for no student, such as Canvas's row of possible points.
    std::optional<Student> studentOf(const CsvRow &row) const;
    /// Empty if there is no such column.
    std::string cellOf(const CsvRow &row, std::string_view heading) const;

private:
    LearningPlatform m_platform = LearningPlatform::None;
    CsvRow m_header;
    std::vector<CsvRow> m_rows;
    std::size_t m_nameColumn = 0;
    std::optional<std::size_t> m_idColumn;
};

constexpr std::string_view canvasPointsRow = "Points Possible";

} // namespace kernelpad
