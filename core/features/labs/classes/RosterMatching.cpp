#include "core/features/labs/classes/RosterMatching.h"

#include <QRegularExpression>

namespace kernelpad {
namespace {

/// In lower case, and without punctuation.
QStringList wordsOfName(const std::string &name)
{
    static const QRegularExpression others(QStringLiteral(R"([^\p{L}\p{M}\p{N}]+)"));
    return QString::fromStdString(name)
        .normalized(QString::NormalizationForm_D)
        .toLower()
        .split(others, Qt::SkipEmptyParts);
}

QStringList withoutAccents(QStringList words)
{
    static const QRegularExpression accents(QStringLiteral(R"(\p{M})"));
    return words.replaceInStrings(accents, {});
}

/// Canvas writes "Doe, Jane" as "doejane" in the name of a file.
std::string lettersOf(const QStringList &words)
{
    return words.join(QString()).toStdString();
}

/// With anonymous marking, a platform has a number in place of the name.
bool isAnonymous(const Student &student)
{
    return student.name == student.id || student.name.starts_with("Participant");
}

class RosterMatcher
{
public:
    explicit RosterMatcher(const Roster &roster)
        : m_roster(roster)
    {
        for (const CsvRow &row : roster.rows()) {
            if (const std::optional<Student> student = roster.studentOf(row))
                add(*student, row);
        }
    }

    void match(ClassList &list)
    {
        for (const Enrolment &enrolment : list.students)
            ++m_entriesOfName[lettersOf(wordsOfName(enrolment.student.name))];
        std::vector<std::string> strangers;
        for (Enrolment &enrolment : std::exchange(list.students, {})) {
            if (giveToGroup(enrolment, list) || giveToOwner(enrolment, list))
                continue;
            enrolment.student.isStranger = m_roster.platform() != LearningPlatform::None;
            strangers.push_back(enrolment.student.label());
            list.students.push_back(enrolment);
        }
        if (m_roster.platform() != LearningPlatform::None && strangers.size() == list.students.size())
            fail(Status::BadInput, "nobody who has handed in work is on the roster, so it may be another assignment's");
        std::erase_if(list.others, [&](Enrolment other) {
            other.student.name = std::filesystem::path(other.student.name).stem();
            return giveToOwner(other, list);
        });
        note(list, i18n("graded, but not matched with one student of the roster"), strangers);
        noteMoodlesState(list);
    }

    std::vector<Student> missing() const
    {
        std::vector<Student> students;
        for (const Member &member : m_members) {
            if (!member.hasWork)
                students.push_back(member.student);
        }
        return students;
    }

private:
    struct Member
    {
        Student student;
        const CsvRow *row = nullptr;
        bool hasWork = false;
    };
    using Index = std::map<std::string, std::vector<std::size_t>>;

    static std::vector<std::size_t> lookUp(const Index &index, const std::string &key)
    {
        return !key.empty() && index.contains(key) ? index.at(key) : std::vector<std::size_t>();
    }

    static void note(ClassList &list, const char *text, const std::vector<std::string> &students)
    {
        if (!students.empty())
            list.notes.push_back(format("{}: {}", text, shortened(join(students, ", "), 1000)));
    }

    void add(const Student &student, const CsvRow &row)
    {
        constexpr qsizetype mostOrders = 8;
        const std::size_t index = m_members.size();
        m_members.push_back({student, &row});
        m_byId[student.id].push_back(index);
        m_byName[lettersOf(wordsOfName(student.name))].push_back(index);
        if (m_roster.platform() == LearningPlatform::Moodle)
            m_byGroup[lettersOf(wordsOfName(m_roster.cellOf(row, "group")))].push_back(index);
        // "Doe, Jane" is "Jane Doe".
        QStringList words = withoutAccents(wordsOfName(student.name));
        for (qsizetype turn = 0; turn < std::min(words.size(), mostOrders); ++turn) {
            if (auto &found = m_byLooseName[lettersOf(words)]; found.empty() || found.back() != index)
                found.push_back(index);
            words.move(0, words.size() - 1);
        }
    }

    std::vector<std::size_t> namesakesOf(const Student &student) const
    {
        const QStringList words = wordsOfName(student.name);
        std::vector<std::size_t> found = lookUp(m_byName, lettersOf(words));
        if (found.empty())
            found = lookUp(m_byLooseName, lettersOf(withoutAccents(words)));
        if (found.size() > 1)
            std::erase_if(found, [&](std::size_t index) { return m_members[index].student.id != student.id; });
        return found;
    }

    /// Moodle puts a group's number where it otherwise puts a student's. Canvas names one member of the group there.
    bool contradicts(const Student &student, const Student &known) const
    {
        if (m_roster.platform() != LearningPlatform::Moodle || isAnonymous(student) || isAnonymous(known))
            return false;
        const std::string letters = lettersOf(withoutAccents(wordsOfName(student.name)));
        return std::ranges::none_of(withoutAccents(wordsOfName(known.name)),
                                    [&](const QString &word) { return contains(letters, word.toStdString()); });
    }

    std::vector<std::size_t> ownersOf(const Student &student) const
    {
        if (student.id.empty()) { // The entry may be named by the student's id.
            const std::vector<std::size_t> found = lookUp(m_byId, student.name);
            return found.empty() ? namesakesOf(student) : found;
        }
        // The ids in any other table may be the school's own, and equal other students' ids on the platform by chance.
        if (m_roster.platform() == LearningPlatform::None)
            return namesakesOf(student);
        std::vector<std::size_t> found = lookUp(m_byId, student.id);
        std::erase_if(found, [&](std::size_t index) { return contradicts(student, m_members[index].student); });
        return found;
    }

    static void give(Enrolment enrolment, Member &member, ClassList &list)
    {
        Student &student = enrolment.student;
        student.name = member.student.name;
        student.id = student.id.empty() ? member.student.id : student.id;
        student.isLate = student.isLate || member.student.isLate;
        member.hasWork = true;
        list.students.push_back(std::move(enrolment));
    }

    bool giveToOwner(const Enrolment &enrolment, ClassList &list)
    {
        const std::vector<std::size_t> owners = ownersOf(enrolment.student);
        const bool isClear = owners.size() == 1 && !m_members[owners[0]].hasWork;
        if (isClear)
            give(enrolment, m_members[owners[0]], list);
        return isClear;
    }

    bool giveToGroup(const Enrolment &enrolment, ClassList &list)
    {
        const Student &group = enrolment.student;
        const std::vector<std::size_t> members = lookUp(m_byGroup, lettersOf(wordsOfName(group.name)));
        // Two groups may have one name, or names that differ only in their punctuation.
        if (members.empty() || m_entriesOfName.at(lettersOf(wordsOfName(group.name))) > 1)
            return false;
        for (const std::size_t index : members)
            give({{.group = Student::Group{group.name, group.id}}, enrolment.listFiles}, m_members[index], list);
        return true;
    }

    void noteMoodlesState(ClassList &list) const
    {
        std::vector<std::string> drafts;
        std::vector<std::string> marked;
        for (const Member &member : m_members) {
            if (!member.hasWork || m_roster.platform() != LearningPlatform::Moodle)
                continue;
            if (m_roster.cellOf(*member.row, "status").starts_with("Draft"))
                drafts.push_back(member.student.label());
            if (!m_roster.cellOf(*member.row, "grade").empty())
                marked.push_back(member.student.label());
        }
        note(list, i18n("graded, although Moodle has the work only as a draft"), drafts);
        note(list, i18n("the import will replace the grades and comments that these already have"), marked);
    }

    const Roster &m_roster;
    std::vector<Member> m_members;
    Index m_byId;
    Index m_byName;
    Index m_byLooseName;
    Index m_byGroup;
    std::map<std::string, int> m_entriesOfName;
};

} // namespace

std::vector<Student> matchWithRoster(ClassList &list, const Roster &roster)
{
    const LearningPlatform platform = roster.platform();
    if (platform != LearningPlatform::None && list.platform != LearningPlatform::None && platform != list.platform)
        fail(Status::BadInput, "the roster and the submissions come from different learning platforms");
    RosterMatcher matcher(roster);
    matcher.match(list);
    list.platform = platform == LearningPlatform::None ? list.platform : platform;
    list.sort();
    return matcher.missing();
}

} // namespace kernelpad
