#include "core/features/labs/AnswerPicker.h"

#include "core/formats/HtmlText.h"
#include "core/languages/Comments.h"

#include <QRegularExpression>
#include <nlohmann/json.hpp>

namespace fs = std::filesystem;

namespace kernelpad {
namespace {

constexpr std::size_t mostCandidates = 64;

[[noreturn]] void rejectAs(Submission &submission, Verdict verdict, const std::string &reason)
{
    submission.rejection = verdict;
    fail(Status::BadInput, "{}", reason);
}

/// Canvas puts "-1", "-2" and so on behind the name of a file that a student has uploaded before.
fs::path withoutUploadNumber(const fs::path &path)
{
    static const QRegularExpression number(QStringLiteral(R"(-\d+(?=$|[./]))"));
    return QString::fromStdString(path).remove(number).toStdString();
}

bool isSource(const fs::path &path)
{
    return std::ranges::count(sourceEndings(), path.extension().string()) > 0;
}

bool isPage(const fs::path &path)
{
    return isOneOf(lowercase(path.extension().string()), ".html .htm");
}

bool isOnlineText(const fs::path &path)
{
    return isPage(path) && path.stem() == onlineTextName;
}

bool isSubmitted(const fs::path &path)
{
    return path.extension() == submittedEnding;
}

std::string packedCode(const std::string &text)
{
    std::string code = withoutComments(text);
    std::erase_if(code, isSpace);
    return code;
}

/// What the Submit command wrote.
struct Submitted
{
    std::string labTitle;
    Sources sources;
};

Submitted readSubmitted(const std::string &text, const fs::path &file)
{
    const auto isShallow = [](int depth, auto, const auto &) {
        if (depth > 4)
            fail(Status::BadInput, "it is not a submission file made by Kernelpad");
        return true;
    };
    try {
        const auto object = nlohmann::json::parse(text, isShallow);
        if (const auto &version = object.at("format"); version.is_number() && version > submittedFormat)
            fail(Status::BadInput, "its format {} needs a newer Kernelpad", version.dump());
        const std::map<std::string, std::string> files = object.at("files");
        return {object.at("lab"), {object.at("source").get<std::string>(), {files.begin(), files.end()}}};
    } catch (const nlohmann::json::exception &) {
        fail(Status::BadInput, "{} is damaged, or is not a submission file made by Kernelpad",
             file.filename().string());
    }
}

std::string listOf(const std::vector<fs::path> &paths)
{
    return shortened(printable(join({paths.begin(), paths.end()}, ", ")), 200);
}

class AnswerPicker
{
public:
    AnswerPicker(Submission &submission, const HandedFiles &files, const Lab &lab)
        : m_submission(submission)
        , m_lab(lab)
    {
        for (const HandedFile &file : files) {
            const fs::path usual = withUsualEnding(file.path);
            const bool isTaken = m_files.contains(usual) && m_files.at(usual)->upload == file.upload;
            const HandedFile *&known =
                m_files[isTaken ? fs::path(usual).replace_filename("other " + usual.filename().string()) : usual];
            known = !known || known->upload < file.upload ? &file : known;
        }
    }

    void pick()
    {
        std::vector<fs::path> found = candidates();
        if (found.size() > 1 && found.size() <= mostCandidates)
            narrow(found);
        if (found.size() > 1)
            rejectAs(m_submission, Verdict::Unclear,
                     i18n("it is not clear which file is the answer: {}", listOf(found)));
        if (found.empty())
            rejectForLackOfSource();
        const fs::path &answer = found[0];
        if (!hasOwnWork(answer))
            rejectIfWorkMayBeElsewhere(answer);
        rejectIfDocument(answer);
        const std::string &text = textOf(answer, true);
        if (isSubmitted(answer))
            return takeSubmitted(answer, text);
        m_submission.mayHaveProse = !isSource(answer);
        takeSources(m_submission, answer, reader(), m_lab);
    }

private:
    std::vector<fs::path> pathsWhere(const std::function<bool(const fs::path &)> &fits) const
    {
        std::vector<fs::path> paths;
        for (const auto &[path, file] : m_files) {
            if (fits(path))
                paths.push_back(path);
        }
        return paths;
    }

    const std::string &textOf(const fs::path &path, bool isAnswer = false)
    {
        if (const auto known = m_texts.find(path); known != m_texts.end())
            return known->second;
        const HandedFile &file = *m_files.at(path);
        if (file.size > maxSubmissionBytes)
            fail(Status::BadInput, "{} has {}, and the limit is {}", path.string(), formatBytes(double(file.size)),
                 formatBytes(maxSubmissionBytes));
        std::string text = file.read();
        if (const Outcome outcome = attempt([&] { text = TextFile::decode(text).text; }); !outcome.ok()) {
            if (isAnswer)
                m_submission.rejection = Verdict::NotText;
            throw Error(outcome).within(path.string());
        }
        if (!isPage(path))
            return m_texts[path] = text;
        const std::string blocks = textOfHtml(text, HtmlPart::Preformatted);
        return m_texts[path] = hasKernel(blocks) ? blocks : textOfHtml(text, HtmlPart::Whole);
    }

    bool hasKernel(const std::string &text) const
    {
        const std::string code = withoutComments(text);
        return std::ranges::any_of(m_lab.versions,
                                   [&](const LabSources &version) { return version.language().declaresKernel(code); });
    }

    /// A name in another case is found too, as it is on the student's Windows or macOS.
    SourceReader reader()
    {
        return [this](const fs::path &wanted) -> std::optional<std::string> {
            const bool hasExact = m_files.contains(wanted);
            const auto isWanted = [&](const fs::path &path) {
                return hasExact ? path == wanted : lowercase(path.string()) == lowercase(wanted.string());
            };
            const std::pair<const fs::path, const HandedFile *> *latest = nullptr;
            for (const auto &entry : m_files) {
                const auto &[path, file] = entry;
                if ((isWanted(path) || (file->upload != 0 && isWanted(withoutUploadNumber(path)) && !isSource(wanted)))
                    && (!latest || latest->second->upload < file->upload))
                    latest = &entry;
            }
            return latest ? std::optional(textOf(latest->first)) : std::nullopt;
        };
    }

    /// The files that are named as answers, and any other text that has a kernel, such as one typed into a web page.
    std::vector<fs::path> candidates()
    {
        std::size_t tried = 0;
        return pathsWhere([&](const fs::path &path) {
            if (isSource(path) || isSubmitted(path))
                return true;
            const bool mayBeAnswer = isOnlineText(path) || !path.has_extension()
                                     || isOneOf(lowercase(path.extension().string()), ".txt .c .cpp .ocl .cuh");
            bool isCode = false;
            if (mayBeAnswer && ++tried <= mostCandidates)
                attempt([&] { isCode = hasKernel(textOf(path)); });
            return isCode;
        });
    }

    /// Empty if the file cannot be read.
    const Sources &sourcesIn(const fs::path &path)
    {
        const auto [entry, isNew] = m_sources.try_emplace(path);
        if (isNew)
            attempt([&, &sources = entry->second] {
                sources = isSubmitted(path) ? readSubmitted(textOf(path), path).sources
                                            : gatherSources(path, reader(), m_lab.includeFolders());
            });
        return entry->second;
    }

    /// False for the unchanged starter, and for a file without code.
    bool hasOwnWork(const fs::path &path)
    {
        const Sources &sources = sourcesIn(path);
        const std::string code = packedCode(sources.mainText());
        return !code.empty() && std::ranges::none_of(m_lab.versions, [&](const LabSources &version) {
            const Sources &starter = version.starter;
            return code == packedCode(starter.mainText())
                   && std::ranges::all_of(sources.headers(), [&](const auto &header) {
                          return starter.files.contains(header.first)
                                 && starter.files.at(header.first) == header.second;
                      });
        });
    }

    /// Keeps those that look like the answer, as far as any is left.
    void narrow(std::vector<fs::path> &found)
    {
        const std::vector<fs::path> all = found;
        const auto prefer = [&](const std::function<bool(const fs::path &)> &isLikely) {
            if (std::ranges::any_of(found, isLikely))
                std::erase_if(found, std::not_fn(isLikely));
        };
        prefer([&](const fs::path &path) { return hasOwnWork(path); });
        prefer([&](const fs::path &path) { return m_lab.versionFor(sourcesIn(path)); });
        prefer([&](const fs::path &path) {
            return std::ranges::none_of(all, [&](const fs::path &other) {
                return other != path && !isSubmitted(other) && sourcesIn(other).files.contains(path);
            });
        });
        prefer([&](const fs::path &path) {
            return m_lab.setup.kernel.empty() || mentions(sourcesIn(path).mainText(), m_lab.setup.kernel);
        });
        prefer([&](const fs::path &path) { return isSource(path) || isSubmitted(path) || isOnlineText(path); });

        const auto uploadOf = [this](const fs::path &path) { return m_files.at(path)->upload; };
        const fs::path latest = std::ranges::max(found, {}, uploadOf);
        const auto isEarlier = [&](const fs::path &path) {
            return uploadOf(path) < uploadOf(latest) && withoutUploadNumber(path) == withoutUploadNumber(latest);
        };
        if (std::erase_if(found, isEarlier) > 0)
            m_submission.note = i18n("of several uploads, the latest was graded, which is {}", latest.string());
        if (std::ranges::all_of(found, [&](const fs::path &path) {
                return packedCode(sourcesIn(path).mainText()) == packedCode(sourcesIn(latest).mainText())
                       && sourcesIn(path).headers() == sourcesIn(latest).headers();
            }))
            found = {latest};
    }

    [[noreturn]] void rejectForLackOfSource()
    {
        const std::string ending = m_lab.starter().main.extension();
        const std::vector<fs::path> others =
            pathsWhere([this](const fs::path &path) { return m_files.at(path)->size > 0; });
        if (others.empty())
            rejectAs(m_submission, Verdict::Empty, i18n("there is no {} file", ending));
        rejectAs(m_submission, Verdict::Unclear, i18n("there is no {} file, only {}", ending, listOf(others)));
    }

    void rejectIfWorkMayBeElsewhere(const fs::path &answer)
    {
        const std::vector<fs::path> others = pathsWhere([&](const fs::path &path) {
            const bool isOfProject = isOneOf(lowercase(path.extension().string()), ".kpad .toml .md .svg .lua .h");
            const bool isRead = m_sources.contains(path) && !m_sources.at(path).files.empty();
            return path != answer && m_files.at(path)->size > 0 && !isOfProject && !isRead;
        });
        if (!others.empty())
            rejectAs(m_submission, Verdict::Unclear,
                     i18n("{} has no work of the student's in it, and the answer may be in {}", answer.string(),
                          listOf(others)));
    }

    /// Saving from a word processor is an accident, and the code inside may be right.
    void rejectIfDocument(const fs::path &path)
    {
        const HandedFile &file = *m_files.at(path);
        const std::string bytes = file.size > maxSubmissionBytes ? "" : file.read();
        for (const std::string_view start : {"{\\rtf", "%PDF", "PK\x03\x04"}) {
            if (bytes.starts_with(start))
                rejectAs(m_submission, Verdict::Unclear,
                         i18n("{} is saved as a document or an archive, and not as plain text", path.string()));
        }
    }

    void takeSubmitted(const fs::path &file, const std::string &text)
    {
        if (trimmed(text).empty())
            rejectAs(m_submission, Verdict::Empty, i18n("{} is empty", file.filename().string()));
        const auto [title, sources] = readSubmitted(text, file);
        if (title != m_lab.setup.title)
            m_submission.note = i18n("it was submitted for the lab '{}'", shortened(title));
        takeSources(
            m_submission, sources.main,
            [&files = sources.files](const fs::path &path) {
                return files.contains(path) ? std::optional(files.at(path)) : std::nullopt;
            },
            m_lab);
    }

    Submission &m_submission;
    const Lab &m_lab;
    std::map<fs::path, const HandedFile *> m_files;
    std::map<fs::path, std::string> m_texts;
    std::map<fs::path, Sources> m_sources;
};

} // namespace

void pickAnswer(Submission &submission, const HandedFiles &files, const Lab &lab)
{
    HandedFiles opened;
    if (const Outcome outcome = attempt([&] { opened = withArchivesOpened(files); }); !outcome.ok())
        rejectAs(submission, Verdict::Unclear, outcome.message);
    AnswerPicker(submission, opened, lab).pick();
}

void takeSources(Submission &submission, const fs::path &main, const SourceReader &reader, const Lab &lab)
{
    const Sources &sources = submission.sources = gatherSources(main, reader, lab.includeFolders());
    if (trimmed(withoutComments(sources.mainText())).empty())
        rejectAs(submission, Verdict::Empty, i18n("{} has no code in it", main.string()));
    if (!lab.versionFor(sources))
        rejectAs(submission, Verdict::WrongSignature,
                 i18n("it is written in {}, but the lab asks for {}", languageOf(main, sources.mainText()).name(),
                      lab.language().name()));
}

fs::path withUsualEnding(const fs::path &path)
{
    fs::path usual = path;
    if (lowercase(usual.extension().string()) == ".txt")
        usual.replace_extension();
    const std::string ending = lowercase(withoutUploadNumber(usual.extension()).string());
    const bool isKnown = isSource("source" + ending) || ending == submittedEnding;
    return isKnown || (usual != path && isOneOf(ending, ".h .cuh")) ? usual.replace_extension(ending) : path;
}

} // namespace kernelpad
