#include "core/features/labs/classes/Roster.h"

#include "core/formats/TextFile.h"

#include <QRegularExpression>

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

/// Canvas writes "Doe, Jane" as "doejane" in the name of a file.
std::string lettersOf(const std::string &name)
{
    static const QRegularExpression others(QStringLiteral(R"([^\p{L}\p{N}])"));
    return QString::fromStdString(name).normalized(QString::NormalizationForm_C).toLower().remove(others).toStdString();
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
    m_statusColumn = m_platform == LearningPlatform::Moodle ? column({"status"}) : std::nullopt;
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
    student.isLate = m_statusColumn && mentions(row[*m_statusColumn], "late");
    const bool isStudent = m_platform == LearningPlatform::None ? !student.name.empty() : !student.id.empty();
    return isStudent ? std::optional(student) : std::nullopt;
}

std::vector<Student> Roster::complete(ClassList &list) const
{
    if (m_platform != LearningPlatform::None && list.platform != LearningPlatform::None && m_platform != list.platform)
        fail(Status::BadInput, "the roster and the submissions come from different learning platforms");
    std::vector<Student> students;
    std::multimap<std::string, std::size_t> byId;
    std::multimap<std::string, std::size_t> byName;
    for (const CsvRow &row : m_rows) {
        if (const std::optional<Student> student = studentOf(row)) {
            byId.emplace(student->id, students.size());
            byName.emplace(lettersOf(student->name), students.size());
            students.push_back(*student);
        }
    }

    std::vector<bool> hasWork(students.size());
    std::vector<std::string> strangers;
    for (Enrolment &enrolment : list.students) {
        Student &student = enrolment.student;
        const std::string &id = student.id.empty() ? student.name : student.id;
        // The ids in any other table may be the school's own, and equal other students' ids on the platform by chance.
        const bool goesById = m_platform == LearningPlatform::None ? !byName.contains(lettersOf(student.name))
                                                                   : byId.contains(id) || !student.id.empty();
        const auto &index = goesById ? byId : byName;
        const std::string key = goesById ? id : lettersOf(student.name);
        if (index.count(key) != 1 || hasWork[index.find(key)->second]) {
            strangers.push_back(student.label());
            continue;
        }
        const Student &known = students[index.find(key)->second];
        hasWork[index.find(key)->second] = true;
        student = {known.name, student.id.empty() ? known.id : student.id, known.isLate || student.isLate};
    }
    if (!strangers.empty())
        list.notes.push_back(
            i18n("graded, but not matched with one student of the roster: {}", shortened(join(strangers, ", "), 1000)));
    list.platform = m_platform == LearningPlatform::None ? list.platform : m_platform;
    list.sort();

    std::vector<Student> missing;
    for (std::size_t index = 0; index < students.size(); ++index) {
        if (!hasWork[index])
            missing.push_back(students[index]);
    }
    return missing;
}

} // namespace kernelpad
