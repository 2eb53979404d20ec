#include "core/features/labs/Lab.h"

#include "core/base/Files.h"
#include "core/base/System.h"
#include "core/features/labs/Lesson.h"
#include "core/formats/DataFile.h"
#include "core/notation/Value.h"

#include <QCryptographicHash>
#include <QtEndian>

#include <numeric>

namespace fs = std::filesystem;

namespace kernelpad {

double Lab::points() const
{
    return std::accumulate(cases.begin(), cases.end(), 0.0,
                           [](double sum, const LabCase &each) { return sum + each.points; });
}

const LabSources *Lab::versionFor(const Sources &sources) const
{
    const Language *used = &languageOf(sources.main, sources.mainText());
    const auto found = std::ranges::find(versions, used, [](const LabSources &each) { return &each.language(); });
    return found == versions.end() ? nullptr : &*found;
}

std::string Lab::worded(std::string_view text) const
{
    return hasSeveralLanguages ? lessonIn(language(), text) : std::string(text);
}

const LabCase &Lab::firstVisibleCase() const
{
    return *std::ranges::find(cases, false, &LabCase::isHidden);
}

Project Lab::projectOf(const Sources &sources, const LabCase &labCase) const
{
    Project project{.sourcePath = sources.main, .source = {sources.mainText()}, .setup = labCase.setup};
    project.path = labFileName; // Include folders start from the top of the files, wherever the main one lies.
    project.setup.includeFolders.emplace_back(".");
    const LabSources *version = versionFor(sources);
    project.sourceReader = [own = sources.files,
                            headers = (version ? version->starter : starter()).headers()](const fs::path &path) {
        const auto &files = own.contains(path) ? own : headers;
        return files.contains(path) ? std::optional(files.at(path)) : std::nullopt;
    };
    return project;
}

std::vector<fs::path> Lab::includeFolders() const
{
    std::vector<fs::path> folders{"."};
    for (const LabCase &labCase : cases)
        std::ranges::copy(Project{.setup = labCase.setup}.buildOptions().includeFolders, std::back_inserter(folders));
    return folders;
}

std::vector<std::string> Lab::pictures() const
{
    // Both "![text](file)" and "[label]: file".
    std::vector<std::string> names;
    for (const std::string_view mark : {"](", "]:"}) {
        for (std::size_t at = 0; (at = instructions.find(mark, at)) != std::string::npos; ++at) {
            std::string_view rest = trimmed(std::string_view(instructions).substr(at + mark.size()));
            const bool isBracketed = rest.starts_with('<');
            rest.remove_prefix(isBracketed ? 1 : 0);
            std::string name(rest.substr(0, rest.find_first_of(isBracketed ? ">\n" : ") \t\r\n")));
            for (std::size_t space = 0; (space = name.find("%20")) != std::string::npos;)
                name.replace(space, 3, " ");
            if (!contains(name, "://")
                && (isPicturePath(name) || isOneOf(lowercase(fs::path(name).extension().string()), ".svg .gif")))
                names.push_back(name);
        }
    }
    return names;
}

LabPtr openLab(const fs::path &name)
{
    std::error_code error;
    for (const fs::path &folder : courseLabs()) {
        if (folder.filename() == name && !fs::exists(name / labFileName, error))
            return readLab(folder);
    }
    return readLab(name);
}

Lab inLanguage(Lab lab, std::string_view name)
{
    std::vector<std::string> offered;
    for (auto version = lab.versions.begin(); version != lab.versions.end(); ++version) {
        if (!lowercase(offered.emplace_back(version->language().name())).starts_with(lowercase(name)))
            continue;
        std::rotate(lab.versions.begin(), version, version + 1);
        lab.setup.description = lab.worded(lab.setup.description);
        for (LabCase &labCase : lab.cases) {
            labCase.name = lab.worded(labCase.name);
            labCase.setup.description = lab.setup.description;
        }
        return lab;
    }
    fail(Status::BadInput, "the lab is not offered in '{}', only in {}", name, join(offered, i18n(" and ")));
}

fs::path courseFolder()
{
    // The programs lie in bin/ where they are built, and in libexec/kernelpad/ where they are installed.
    const fs::path programs = executablePath().parent_path();
    return (programs.filename() == "kernelpad" ? programs.parent_path() : programs).parent_path()
           / "share/kernelpad/labs";
}

std::vector<fs::path> courseLabs()
{
    std::vector<fs::path> folders;
    std::error_code error;
    for (const auto &entry : fs::directory_iterator(courseFolder(), error)) {
        if (fs::exists(entry.path() / labFileName, error))
            folders.push_back(entry.path());
    }
    std::ranges::sort(folders);
    return folders;
}

bool isOfCourse(const Lab &lab)
{
    return isInside(lab.folder, courseFolder());
}

std::uint64_t drawFrom(std::string_view secret, std::string_view purpose)
{
    const QByteArray digest = QCryptographicHash::hash(QByteArray::fromStdString(format("{}\n{}", secret, purpose)),
                                                       QCryptographicHash::Sha256);
    return qFromLittleEndian<std::uint64_t>(digest.constData()) >> 1;
}

bool needsSolution(const Expectation &expectation)
{
    bool isReference = false;
    attempt([&] { isReference = ReferenceValue::parse(expectation.value).has_value(); });
    return isReference || trimmed(expectation.value) == solutionsOutput;
}

} // namespace kernelpad
