#include "core/features/labs/Submission.h"

#include "core/base/Files.h"
#include "core/features/labs/AnswerPicker.h"
#include "core/features/labs/Lab.h"
#include "core/languages/Comments.h"
#include "core/languages/Expansion.h"

#include <nlohmann/json.hpp>

namespace fs = std::filesystem;

namespace kernelpad {
namespace {

Submission filledBy(const Student &student, const std::function<void(Submission &)> &fill)
{
    Submission submission{student};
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

std::string Student::label() const
{
    return id.empty() ? name : format("{} ({})", name, id);
}

Submission readSubmission(const Student &student, const std::function<HandedFiles()> &list, const Lab &lab)
{
    return filledBy(student, [&](Submission &submission) { pickAnswer(submission, list(), lab); });
}

Submission readSubmission(const Student &student, const fs::path &path, const Lab &lab)
{
    return readSubmission(
        student, [&] { return filesAt(path); }, lab);
}

Submission submissionOf(const Project &project, const Lab &lab)
{
    const fs::path folder = project.sourcePath.has_parent_path() ? project.sourcePath.parent_path() : ".";
    const auto reader = [&](const fs::path &path) {
        if (path == project.sourcePath.filename())
            return std::optional(project.source.text);
        const std::optional<std::string> saved = readerOf(folder)(path);
        const auto edited = saved ? project.headers.find(fs::canonical(folder / path)) : project.headers.end();
        return edited == project.headers.end() ? saved : edited->second;
    };
    return filledBy({project.sourcePath.stem()}, [&](Submission &submission) {
        takeSources(submission, project.sourcePath.filename(), reader, lab);
    });
}

std::string doubtAbout(const Submission &work, const Lab &lab)
{
    if (const LabSources *version = lab.versionFor(work.sources);
        version && work.sources.mainText() == version->starter.mainText()
        && work.sources.headers() == version->starter.headers())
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
