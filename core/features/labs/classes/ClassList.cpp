#include "core/features/labs/classes/ClassList.h"

#include "core/features/labs/AnswerPicker.h"
#include "core/formats/Zip.h"

#include <QRegularExpression>

#include <set>

namespace fs = std::filesystem;

namespace kernelpad {
namespace {

constexpr std::size_t mostStudents = 5000;
constexpr std::size_t mostArchivedFiles = 200'000;

/// A file or a folder at the top of the class.
struct Entry
{
    std::string name;
    bool isFolder = false;
    std::function<HandedFiles()> listFiles;
};

/// What a learning platform has put into an entry's name.
struct PlatformName
{
    Student student;
    std::string file; ///< The student's own name for it; empty for a folder of Moodle's.
    std::uint64_t upload = 0;
};

std::vector<Entry> entriesOfFolder(const fs::path &folder, const std::vector<fs::path> &excluded)
{
    std::error_code error;
    std::set<fs::path> paths;
    for (const auto &entry : fs::directory_iterator(folder, error))
        paths.insert(entry.path());
    if (error)
        fail(Status::BadInput, "cannot read the folder {}: {}", folder.string(), error.message());
    std::vector<Entry> entries;
    for (const fs::path &path : paths) {
        const auto holds = [&](const fs::path &other) { return !fs::is_symlink(path, error) && isInside(other, path); };
        if (!isClutter(path.filename()) && std::ranges::none_of(excluded, holds))
            entries.push_back({path.filename(), fs::is_directory(path, error), [path] { return filesAt(path); }});
    }
    return entries;
}

std::optional<PlatformName> moodleName(const std::string &name)
{
    static const QRegularExpression pattern(QStringLiteral(R"(^(.*?)_(\d+)_assignsubmission_[a-z]+(?:_(.*))?$)"));
    const QRegularExpressionMatch match = pattern.match(QString::fromStdString(name));
    if (!match.hasMatch())
        return {};
    return PlatformName{{printable(match.captured(1).toStdString()), match.captured(2).toStdString()},
                        match.captured(3).toStdString()};
}

std::optional<PlatformName> canvasName(const std::string &name)
{
    static const QRegularExpression pattern(QStringLiteral(
        R"(^(?:(?<name>.*?)_)??(?<late>(?i:late)_)?(?<id>anon_[A-Za-z0-9]+|\d+)_(?:(?<upload>\d+)_(?<file>.+)|(?<page>text|link)\.html)$)"));
    const QRegularExpressionMatch match = pattern.match(QString::fromStdString(name));
    if (!match.hasMatch())
        return {};
    const auto part = [&](const char16_t *group) { return match.captured(group).toStdString(); };
    const std::string page = part(u"page");
    return PlatformName{
        {printable(part(u"name").empty() ? part(u"id") : part(u"name")), part(u"id"), !part(u"late").empty()},
        page.empty() ? part(u"file") : format("{}.html", page == "text" ? onlineTextName : page),
        match.captured(u"upload").toULongLong()};
}

std::vector<Entry> entriesAmong(const HandedFiles &files)
{
    std::map<std::pair<std::string, bool>, HandedFiles> byTop;
    for (HandedFile file : files) {
        const fs::path top = *file.path.begin();
        const bool isFolder = file.path.has_parent_path();
        file.path = isFolder ? file.path.lexically_relative(top) : file.path;
        byTop[{top, isFolder}].push_back(std::move(file));
    }
    std::vector<Entry> entries;
    entries.reserve(byTop.size());
    for (auto &[top, inner] : byTop)
        entries.push_back({top.first, top.second, [inner = std::move(inner)] { return inner; }});
    return entries;
}

std::vector<Entry> entriesOfArchive(const fs::path &path)
{
    const auto archive = std::make_shared<const ZipReader>(path);
    if (archive->entries().size() > mostArchivedFiles)
        fail(Status::BadInput, "{} has more than {} files", path.string(), formatCount(mostArchivedFiles));
    std::vector<Entry> entries = entriesAmong(filesIn(archive));
    // An archive that was made from a folder has that folder at its top.
    return entries.size() == 1 && entries[0].isFolder && !moodleName(entries[0].name)
               ? entriesAmong(entries[0].listFiles())
               : entries;
}

LearningPlatform platformOf(const std::vector<Entry> &entries)
{
    if (std::ranges::any_of(entries, [](const Entry &entry) { return moodleName(entry.name).has_value(); }))
        return LearningPlatform::Moodle;
    const auto count =
        std::ranges::count_if(entries, [](const Entry &entry) { return canvasName(entry.name).has_value(); });
    return 2 * count > std::ssize(entries) ? LearningPlatform::Canvas : LearningPlatform::None;
}

using NamedEntries = std::vector<std::pair<Entry, PlatformName>>;

Enrolment enrolmentOf(NamedEntries entries)
{
    Student student = entries.front().second.student;
    student.isLate = std::ranges::any_of(entries, [](const auto &each) { return each.second.student.isLate; });
    return {student, [entries = std::move(entries)] {
                HandedFiles all;
                for (const auto &[entry, name] : entries) {
                    for (HandedFile file : entry.listFiles()) {
                        file.path = entry.isFolder ? name.file / file.path : fs::path(name.file);
                        file.upload = name.upload;
                        all.push_back(std::move(file));
                    }
                }
                return all;
            }};
}

void addByOwnNames(const std::vector<Entry> &entries, ClassList &list)
{
    std::vector<std::pair<std::string, const Entry *>> named;
    std::map<std::string, int> uses;
    for (const Entry &entry : entries) {
        const fs::path usual = withUsualEnding(entry.name);
        const std::string ending = lowercase(usual.extension().string());
        if (entry.isFolder || isSourcePath(usual) || ending == submittedEnding || ending == ".zip")
            ++uses[named.emplace_back(printable(entry.isFolder ? entry.name : usual.stem().string()), &entry).first];
        else
            list.others.push_back({{printable(entry.name)}, entry.listFiles});
    }
    std::set<std::string> taken;
    for (auto [name, entry] : named) {
        if (uses[name] > 1) {
            const std::string shared = std::exchange(name, printable(entry->name));
            list.notes.push_back(i18n("'{}' has several submissions, and one is listed as '{}'", shared, name));
        }
        while (!taken.insert(name).second)
            name += '+';
        list.students.push_back({{name}, entry->listFiles});
    }
}

std::string kindsOfSubmission()
{
    return i18n("NAME.cl, NAME.cu, NAME{}, NAME.zip or a folder NAME", submittedEnding);
}

} // namespace

std::string ClassList::noteOnOthers() const
{
    std::vector<std::string> names(others.size());
    std::ranges::transform(others, names.begin(), [](const Enrolment &each) { return each.student.name; });
    return names.empty() ? ""
                         : i18n("not graded, since a submission is {}: {}", kindsOfSubmission(),
                                shortened(join(names, ", "), 1000));
}

void ClassList::sort()
{
    std::ranges::sort(students, {}, [](const Enrolment &each) {
        return std::tuple(lowercase(each.student.name), each.student.name, each.student.id);
    });
}

ClassList listClass(const fs::path &path, const std::vector<fs::path> &excluded)
{
    std::error_code error;
    const std::vector<Entry> entries =
        fs::is_regular_file(path, error) ? entriesOfArchive(path) : entriesOfFolder(path, excluded);
    ClassList list{platformOf(entries)};
    std::map<std::string, NamedEntries> byStudent;
    std::vector<Entry> plain;
    for (const Entry &entry : entries) {
        const auto name = list.platform == LearningPlatform::Moodle   ? moodleName(entry.name)
                          : list.platform == LearningPlatform::Canvas ? canvasName(entry.name)
                                                                      : std::nullopt;
        if (name)
            byStudent[name->student.label()].emplace_back(entry, *name);
        else
            plain.push_back(entry);
    }
    for (auto &[label, own] : byStudent)
        list.students.push_back(enrolmentOf(std::move(own)));
    addByOwnNames(plain, list);
    list.sort();

    if (list.students.empty())
        fail(Status::BadInput, "{} has no submission: each is {}", path.string(), kindsOfSubmission());
    if (list.students.size() > mostStudents)
        fail(Status::BadInput, "{} has more than {} students", path.string(), formatCount(mostStudents));
    return list;
}

ClassList classOfOne(const fs::path &path)
{
    const fs::path whole = canonicalPath(path);
    if (std::error_code error; !fs::exists(whole, error))
        fail(Status::BadInput, "there is no {}", path.string());
    return {.students = {{{printable(whole.stem().string())}, [whole] { return filesAt(whole); }}}};
}

} // namespace kernelpad
