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
        std::vector<fs::path> found =
            pathsWhere([](const fs::path &path) { return path.extension() == submittedEnding; });
        const bool isSubmitted = !found.empty();
        if (!isSubmitted)
            found = sources();
        if (found.size() > 1 && found.size() <= mostCandidates)
            narrow(found, isSubmitted);
        if (found.size() > 1)
            rejectAs(m_submission, Verdict::Unclear,
                     i18n("it is not clear which file is the answer: {}", listOf(found)));
        if (found.empty())
            rejectForLackOfSource();
        if (isSubmitted)
            return takeSubmitted(found[0]);
        textOf(found[0], true);
        takeSources(m_submission, found[0], reader(), m_lab);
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
        return m_texts[path] = isPage(path) ? textOfHtml(text) : text;
    }

    /// Empty if the file cannot be read.
    std::string codeOf(const fs::path &path)
    {
        std::string code;
        attempt([&] { code = withoutComments(textOf(path)); });
        return code;
    }

    SourceReader reader()
    {
        return [this](const fs::path &wanted) -> std::optional<std::string> {
            const std::pair<const fs::path, const HandedFile *> *latest = nullptr;
            for (const auto &entry : m_files) {
                const auto &[path, file] = entry;
                if ((path == wanted || (file->upload != 0 && withoutUploadNumber(path) == wanted && !isSource(wanted)))
                    && (!latest || latest->second->upload < file->upload))
                    latest = &entry;
            }
            return latest ? std::optional(textOf(latest->first)) : std::nullopt;
        };
    }

    /// The files with a source's ending, and any other text that has a kernel, such as one typed into a web page.
    std::vector<fs::path> sources()
    {
        const bool hasSource = !pathsWhere(isSource).empty();
        std::size_t tried = 0;
        return pathsWhere([&](const fs::path &path) {
            if (isSource(path))
                return true;
            const bool mayBeAnswer =
                isPage(path) ? path.stem() == onlineTextName
                             : !hasSource
                                   && (!path.has_extension()
                                       || isOneOf(lowercase(path.extension().string()), ".txt .c .cpp .ocl .cuh"));
            if (!mayBeAnswer || ++tried > mostCandidates)
                return false;
            const std::string code = codeOf(path);
            return std::ranges::any_of(
                m_lab.versions, [&](const LabSources &version) { return version.language().declaresKernel(code); });
        });
    }

    /// Keeps those that look like the answer, as far as any is left.
    void narrow(std::vector<fs::path> &found, bool isSubmitted)
    {
        std::map<fs::path, Sources> gathered;
        for (const fs::path &path : found)
            attempt([&] {
                gathered[path] = isSubmitted ? Sources{path, {{path, textOf(path)}}}
                                             : gatherSources(path, reader(), m_lab.includeFolders());
            });
        const auto prefer = [&](const std::function<bool(const fs::path &)> &isLikely) {
            if (std::ranges::any_of(found, isLikely))
                std::erase_if(found, std::not_fn(isLikely));
        };
        const auto withoutSpaces = [](const std::string &code) {
            std::string packed = code;
            std::erase_if(packed, isSpace);
            return packed;
        };
        const auto packed = [&](const fs::path &path) {
            return withoutSpaces(withoutComments(gathered[path].mainText()));
        };
        prefer([&](const fs::path &path) {
            return !packed(path).empty() && std::ranges::none_of(m_lab.versions, [&](const LabSources &version) {
                return packed(path) == withoutSpaces(withoutComments(version.starter.mainText()));
            });
        });
        prefer([&](const fs::path &path) { return isSubmitted || m_lab.versionFor(gathered[path]); });
        prefer([&](const fs::path &path) {
            return std::ranges::none_of(
                gathered, [&](const auto &other) { return other.first != path && other.second.files.contains(path); });
        });
        prefer([&](const fs::path &path) {
            return m_lab.setup.kernel.empty() || mentions(gathered[path].mainText(), m_lab.setup.kernel);
        });

        const auto uploadOf = [this](const fs::path &path) { return m_files.at(path)->upload; };
        const fs::path latest = std::ranges::max(found, {}, uploadOf);
        const auto isEarlier = [&](const fs::path &path) {
            return uploadOf(path) < uploadOf(latest) && withoutUploadNumber(path) == withoutUploadNumber(latest);
        };
        if (std::erase_if(found, isEarlier) > 0)
            m_submission.note = i18n("of several uploads, the latest was graded, which is {}", latest.string());
        if (std::ranges::all_of(found, [&](const fs::path &path) {
                return packed(path) == packed(latest) && gathered[path].headers() == gathered[latest].headers();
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

    void takeSubmitted(const fs::path &file)
    {
        const std::string &text = textOf(file, true);
        if (trimmed(text).empty())
            rejectAs(m_submission, Verdict::Empty, i18n("{} is empty", file.filename().string()));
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
            if (const std::string title = object.at("lab"); title != m_lab.setup.title)
                m_submission.note = i18n("it was submitted for the lab '{}'", shortened(title));
        } catch (const nlohmann::json::exception &) {
            fail(Status::BadInput, "{} is damaged, or is not a submission file made by Kernelpad",
                 file.filename().string());
        }
        takeSources(
            m_submission, main,
            [&](const fs::path &path) { return files.contains(path) ? std::optional(files.at(path)) : std::nullopt; },
            m_lab);
    }

    Submission &m_submission;
    const Lab &m_lab;
    std::map<fs::path, const HandedFile *> m_files;
    std::map<fs::path, std::string> m_texts;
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
