#include "core/features/labs/classes/Roster.h"

#include "core/formats/TextFile.h"

namespace kernelpad {
namespace {

constexpr std::uint64_t maxRosterBytes = std::uint64_t{16} << 20;
constexpr std::size_t mostCells = 4'000'000;

/// Cells are parted by the first comma, semicolon or tab in the text, as spreadsheets in different countries save them.
std::vector<CsvRow> rowsOf(std::string_view text)
{
    const std::size_t first =
        text.substr(0, text.find_first_of("\r\n", text.find_first_not_of("\r\n"))).find_first_of(",;\t");
    const char separator = first == std::string_view::npos ? '\n' : text[first];
    std::vector<CsvRow> rows{{""}};
    bool isQuoted = false;
    for (std::size_t at = 0, cells = 0; at < text.size(); ++at) {
        const char c = text[at];
        if (c == '"' && isQuoted && text.substr(at + 1).starts_with('"'))
            rows.back().back() += text[at++];
        else if (c == '"' && (isQuoted || trimmed(rows.back().back()).empty()))
            isQuoted = !isQuoted;
        else if (isQuoted || (c != separator && c != '\n' && c != '\r'))
            rows.back().back() += c;
        else if (++cells > mostCells)
            fail(Status::BadInput, "it has more than {} cells", formatCount(mostCells));
        else
            (c == '\n' || c == '\r' ? rows.emplace_back() : rows.back()).emplace_back();
    }
    if (isQuoted)
        fail(Status::BadInput, "a quotation mark is never closed");
    std::erase_if(rows, [](const CsvRow &row) { return trimmed(join(row, "")).empty(); });
    return rows;
}

} // namespace

Roster::Roster(const std::filesystem::path &path)
{
    const std::string text = validUtf8(TextFile::read(path, maxRosterBytes).text);
    m_rows = within(path.string(), [&] { return rowsOf(text); });
    if (!m_rows.empty()) {
        m_header = m_rows.front();
        m_rows.erase(m_rows.begin());
    }
    m_idColumn = column({"identifier", "id"});
    const std::optional<std::size_t> names = column({"full name", "student", "name"});
    m_platform = column({"identifier"}) && column({"grade"})                ? LearningPlatform::Moodle
                 : column({"student"}) && m_idColumn && column({"section"}) ? LearningPlatform::Canvas
                                                                            : LearningPlatform::None;
    if (!names && m_platform != LearningPlatform::Moodle) // With anonymous marking, Moodle has no names.
        fail(Status::BadInput,
             "{} is no roster: its first row must have the heading 'name', or be that of Moodle's grading worksheet or "
             "Canvas's gradebook in English",
             path.string());
    m_nameColumn = names ? *names : *m_idColumn;
    if (m_rows.size() * m_header.size() > mostCells)
        fail(Status::BadInput, "{} has more than {} cells", path.string(), formatCount(mostCells));
    for (CsvRow &row : m_rows)
        row.resize(m_header.size());
}

std::optional<std::size_t> Roster::column(const std::vector<std::string_view> &headings) const
{
    for (const std::string_view heading : headings) {
        const auto found =
            std::ranges::find(m_header, heading, [](const std::string &cell) { return lowercase(trimmed(cell)); });
        if (found != m_header.end())
            return found - m_header.begin();
    }
    return {};
}

std::optional<Student> Roster::studentOf(const CsvRow &row) const
{
    Student student{printable(trimmed(row[m_nameColumn])), printable(m_idColumn ? trimmed(row[*m_idColumn]) : "")};
    if (m_platform == LearningPlatform::Moodle)
        student.id.erase(0, student.id.find_last_not_of("0123456789") + 1); // "Participant 12"
    student.isLate = m_platform == LearningPlatform::Moodle && mentions(cellOf(row, "status"), "late");
    const bool isStudent = m_platform == LearningPlatform::None ? !student.name.empty() : !student.id.empty();
    return isStudent ? std::optional(student) : std::nullopt;
}

std::string Roster::cellOf(const CsvRow &row, std::string_view heading) const
{
    const std::optional<std::size_t> found = column({heading});
    return std::string(found ? trimmed(row[*found]) : "");
}

} // namespace kernelpad
