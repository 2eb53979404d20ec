#include "core/features/labs/Submission.h"

#include "core/base/Files.h"
#include "core/features/labs/Lab.h"
#include "core/languages/Comments.h"
#include "core/languages/Expansion.h"

#include <nlohmann/json.hpp>

#include <set>

namespace fs = std::filesystem;

namespace kernelpad {
namespace {

constexpr int submittedFormat = 1;
constexpr std::uint64_t maxSubmissionBytes = std::uint64_t{1} << 20;
constexpr std::size_t mostEntries = 10000;

std::string endingOf(const fs::path &path)
{
    return lowercase(path.extension().string());
}

/// What systems and archivers leave in folders.
bool isClutter(const fs::path &path)
{
    const std::string name = path.filename();
    return name.starts_with('.') || isOneOf(name, "__MACOSX Thumbs.db desktop.ini");
}

void rejectAs(Submission &submission, Verdict verdict, const std::string &reason)
{
    submission.rejection = verdict;
    fail(Status::BadInput, "{}", reason);
}

void takeSources(Submission &submission, const fs::path &main, const SourceReader &reader, const Lab &lab)
{
    submission.sources = gatherSources(main, reader, lab.includeFolders());
    if (trimmed(withoutComments(submission.sources.mainText())).empty())
        rejectAs(submission, Verdict::Empty, i18n("{} has no code in it", main.string()));
}

std::string textOf(Submission &submission, const fs::path &file)
{
    std::string text = readFile(file, maxSubmissionBytes);
    if (const Outcome outcome = attempt([&] { text = TextFile::decode(text).text; }); !outcome.ok())
        rejectAs(submission, Verdict::NotText, format("{}: {}", file.filename().string(), outcome.message));
    return text;
}

void takeFile(Submission &submission, const fs::path &main, const std::string &text, const SourceReader &others,
              const Lab &lab)
{
    takeSources(
        submission, main,
        [&](const fs::path &path) { return path == main ? text
                                           : others     ? others(path)
                                                        : std::nullopt; }, lab);
}

void takeSubmitted(Submission &submission, const fs::path &file, const Lab &lab)
{
    const std::string text = textOf(submission, file);
    if (trimmed(text).empty())
        rejectAs(submission, Verdict::Empty, i18n("{} is empty", file.filename().string()));
    const auto isShallow = [](int depth, auto, const auto &) {
        if (depth > 4)
            fail(Status::BadInput, "it is not a submission file made by Kernelpad");
        return true;
    };
    std::string main;
    std::map<std::string, std::string> files;
    try {
        const auto object = nlohmann::json::parse(text, isShallow);
        if (const auto &version = object.at("format"); version.is_number() && version > submittedFormat)
            fail(Status::BadInput, "its format {} needs a newer Kernelpad", version.dump());
        main = object.at("source");
        files = object.at("files");
        if (const std::string title = object.at("lab"); title != lab.setup.title)
            submission.note = i18n("it was submitted for the lab '{}'", shortened(title));
    } catch (const nlohmann::json::exception &) {
        fail(Status::BadInput, "{} is damaged, or is not a submission file made by Kernelpad",
             file.filename().string());
    }
    takeSources(
        submission, main,
        [&](const fs::path &path) { return files.contains(path) ? std::optional(files.at(path)) : std::nullopt; }, lab);
}

/// Narrows several sources down to those that look like the answer, as far as any is left.
std::vector<fs::path> likelySources(std::vector<fs::path> sources, const fs::path &folder, const Lab &lab)
{
    const SourceReader reader = readerOf(folder);
    std::map<fs::path, Sources> gathered;
    for (const fs::path &source : sources)
        attempt([&] { gathered[source] = gatherSources(source, reader, lab.includeFolders()); });
    const auto prefer = [&](const std::function<bool(const fs::path &)> &isLikely) {
        if (std::ranges::any_of(sources, isLikely))
            std::erase_if(sources, std::not_fn(isLikely));
    };
    prefer([&](const fs::path &path) {
        return !trimmed(gathered[path].mainText()).empty() && gathered[path].mainText() != lab.starter.mainText();
    });
    prefer([&](const fs::path &path) {
        return std::ranges::none_of(
            gathered, [&](const auto &other) { return other.first != path && other.second.files.contains(path); });
    });
    prefer([&](const fs::path &path) {
        return lab.setup.kernel.empty() || mentions(gathered[path].mainText(), lab.setup.kernel);
    });
    return sources;
}

void takeFolder(Submission &submission, const fs::path &folder, const Lab &lab)
{
    std::map<std::string, std::vector<fs::path>> byEnding;
    std::size_t count = 0;
    for (fs::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
        if (++count > mostEntries)
            fail(Status::BadInput, "the folder has more than {} files", formatCount(mostEntries));
        if (std::error_code error; isClutter(*entry))
            entry.disable_recursion_pending();
        else if (entry->is_regular_file(error) && isInside(*entry, folder))
            byEnding[endingOf(*entry)].push_back(entry->path().lexically_relative(folder));
    }
    const std::vector<fs::path> &submitted = byEnding[std::string(submittedEnding)];
    constexpr std::size_t mostSources = 64;
    const std::string ending = lab.starter.main.extension();
    std::vector<fs::path> found = submitted.empty() ? byEnding[ending] : submitted;
    if (submitted.empty() && found.size() > 1 && found.size() <= mostSources)
        found = likelySources(found, folder, lab);
    if (found.empty())
        rejectAs(submission, Verdict::Empty, i18n("the folder has no {} file", ending));
    if (found.size() > 1) {
        std::ranges::sort(found);
        fail(Status::BadInput, "it is not clear which file is the answer: {}",
             shortened(join({found.begin(), found.end()}, ", "), 200));
    }
    if (submitted.empty())
        takeFile(submission, found[0], textOf(submission, folder / found[0]), readerOf(folder), lab);
    else
        takeSubmitted(submission, folder / found[0], lab);
}

Submission filledBy(const std::string &name, const std::function<void(Submission &)> &fill)
{
    Submission submission{name};
    if (const Outcome outcome = attempt([&] { fill(submission); }); !outcome.ok()) {
        submission.rejection = submission.rejection.value_or(Verdict::BadSubmission);
        submission.note = outcome.message;
    }
    return submission;
}

} // namespace

std::map<fs::path, std::string> Sources::headers() const
{
    auto others = files;
    others.erase(main);
    return others;
}

SourceReader readerOf(const fs::path &folder)
{
    return [folder](const fs::path &path) -> std::optional<std::string> {
        if (std::error_code error; !isInside(folder / path, folder) || !fs::is_regular_file(folder / path, error))
            return {};
        return within(path.string(),
                      [&] { return TextFile::decode(readFile(folder / path, maxSubmissionBytes)).text; });
    };
}

Sources gatherSources(const fs::path &main, const SourceReader &reader, const std::vector<fs::path> &includeFolders)
{
    Sources sources{main};
    std::uint64_t bytes = 0;
    const auto record = [&](const fs::path &path) -> std::optional<std::string> {
        if (sources.files.contains(path))
            return sources.files.at(path);
        std::optional<std::string> text = bytes > maxSubmissionBytes ? std::nullopt : reader(path);
        if (text)
            bytes += (sources.files[path] = *text).size();
        return text;
    };
    const std::optional<std::string> text = record(main);
    if (!text)
        fail(Status::BadInput, "{} is missing", shortened(main.string()));
    const Expansion expansion = expand(*text, main, {.includeFolders = includeFolders, .reader = record});
    if (std::max<std::uint64_t>(bytes, expansion.program.text.size()) > maxSubmissionBytes)
        fail(Status::BadInput, "with its headers, the source is over the limit of {}", formatBytes(maxSubmissionBytes));
    return sources;
}

Roster listSubmissions(const fs::path &folder, const std::vector<fs::path> &excluded)
{
    std::error_code error;
    std::set<fs::path> entries;
    for (const auto &entry : fs::directory_iterator(folder, error))
        entries.insert(entry.path());
    if (error)
        fail(Status::BadInput, "cannot read the folder {}: {}", folder.string(), error.message());

    Roster roster;
    std::vector<std::string> others;
    std::map<std::string, int> uses;
    for (const fs::path &path : entries) {
        const bool isFolder = fs::is_directory(path, error);
        const auto holds = [&](const fs::path &other) { return !fs::is_symlink(path, error) && isInside(other, path); };
        if (isClutter(path) || std::ranges::any_of(excluded, holds))
            continue;
        if (isFolder || isSourcePath(endingOf(path)) || endingOf(path) == submittedEnding)
            ++uses[roster.students
                       .emplace_back(Enrolment{printable((isFolder ? path.filename() : path.stem()).string()), path})
                       .name];
        else
            others.push_back(printable(path.filename().string()));
    }
    std::set<std::string> taken;
    for (Enrolment &student : roster.students) {
        if (uses[student.name] > 1) {
            const std::string shared = std::exchange(student.name, printable(student.path.filename().string()));
            roster.notes.push_back(
                i18n("'{}' has several submissions, and one is listed as '{}'", shared, student.name));
        }
        while (!taken.insert(student.name).second)
            student.name += '+';
    }
    std::ranges::sort(roster.students, {},
                      [](const Enrolment &student) { return std::pair(lowercase(student.name), student.name); });
    const std::string kinds = i18n("NAME.cl, NAME.cu, NAME{} or a folder NAME", submittedEnding);
    if (roster.students.empty())
        fail(Status::BadInput, "{} has no submission: each is {}", folder.string(), kinds);
    if (!others.empty())
        roster.notes.push_back(
            i18n("not graded, since a submission is {}: {}", kinds, shortened(join(others, ", "), 1000)));
    return roster;
}

Submission readSubmission(const Enrolment &student, const Lab &lab)
{
    Submission read = filledBy(student.name, [&](Submission &submission) {
        if (fs::is_symlink(student.path))
            fail(Status::BadInput, "it is a link, which could lead to anyone's file");
        if (fs::is_directory(student.path))
            takeFolder(submission, student.path, lab);
        else if (endingOf(student.path) == submittedEnding)
            takeSubmitted(submission, student.path, lab);
        else
            takeFile(submission, student.path.filename(), textOf(submission, student.path), {}, lab);
    });
    // The student reads this, and need not learn where the instructor keeps the class.
    if (const std::string outer = student.path.parent_path() / ""; contains(read.note, outer))
        read.note.erase(read.note.find(outer), outer.size());
    return read;
}

Submission submissionOf(const Project &project, const Lab &lab)
{
    const fs::path folder = project.sourcePath.has_parent_path() ? project.sourcePath.parent_path() : ".";
    const auto reader = [&](const fs::path &path) {
        const std::optional<std::string> saved = readerOf(folder)(path);
        const auto edited = saved ? project.headers.find(fs::canonical(folder / path)) : project.headers.end();
        return edited == project.headers.end() ? saved : edited->second;
    };
    return filledBy(project.sourcePath.stem(), [&](Submission &submission) {
        takeFile(submission, project.sourcePath.filename(), project.source.text, reader, lab);
    });
}

std::string doubtAbout(const Submission &work, const Lab &lab)
{
    if (work.sources.mainText() == lab.starter.mainText() && work.sources.headers() == lab.starter.headers())
        return i18n("it is the starter, unchanged");
    const std::string &kernel = lab.firstVisibleCase().setup.kernel;
    const auto namesKernel = [&](const auto &file) { return mentions(withoutComments(file.second), kernel); };
    return kernel.empty() || std::ranges::any_of(work.sources.files, namesKernel)
               ? ""
               : i18n("it has no kernel '{}', which the lab launches", kernel);
}

void writeSubmitted(const fs::path &path, const Submission &work, const Lab &lab)
{
    if (work.rejection)
        fail(Status::BadInput, "{}", work.note);
    nlohmann::ordered_json object{
        {"format", submittedFormat}, {"lab", lab.setup.title}, {"source", work.sources.main.string()}};
    for (const auto &[name, text] : work.sources.files)
        object["files"][name.string()] = text;
    StagedFile(path, object.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n").commit();
}

} // namespace kernelpad
