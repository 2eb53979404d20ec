#include "core/features/labs/Coursework.h"

#include "core/base/Files.h"
#include "core/features/labs/Authoring.h"
#include "core/features/labs/Lesson.h"
#include "core/project/SetupText.h"

#include <nlohmann/json.hpp>

namespace fs = std::filesystem;

namespace kernelpad {
namespace {

constexpr int recordFormat = 1;
constexpr std::uint64_t maxRecordBytes = 1 << 16;

std::string recordedLanguage(const Lab &lab)
{
    return lab.hasSeveralLanguages && &lab.language() != &defaultLanguage() ? std::string(lab.language().name()) : "";
}

} // namespace

void Coursework::save() const
{
    nlohmann::ordered_json record{{"format", recordFormat},
                                  {"lab", labFolder.string()},
                                  {"title", title},
                                  {"project", projectName},
                                  {"score", score ? nlohmann::ordered_json(*score) : nullptr},
                                  {"max_score", points},
                                  {"hints", hintsShown}};
    if (!language.empty())
        record["language"] = language;
    writeFile(folder / progressFileName, record.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n");
}

fs::path Coursework::usualHome()
{
    return fs::path(environmentVariable("HOME")) / "kernelpad-labs";
}

std::optional<Coursework> Coursework::in(const fs::path &folder)
{
    std::optional<Coursework> work;
    attempt([&] {
        const auto record = nlohmann::json::parse(readFile(folder / progressFileName, maxRecordBytes));
        const auto &score = record.at("score");
        const auto &hints = record.at("hints");
        work = Coursework{folder,
                          record.at("lab").get<std::string>(),
                          record.at("title"),
                          fs::path(record.at("project").get<std::string>()).filename(),
                          score.is_null() ? std::nullopt : std::optional(score.get<double>()),
                          record.at("max_score"),
                          hints.is_number_unsigned() ? hints.get<std::size_t>() : 0,
                          record.value("language", "")};
    });
    return work;
}

std::vector<Coursework> Coursework::allIn(const fs::path &home)
{
    std::vector<Coursework> all;
    std::error_code error;
    for (const auto &entry : fs::directory_iterator(home, error)) {
        if (auto work = in(entry))
            all.push_back(std::move(*work));
    }
    std::ranges::sort(all, {}, &Coursework::folder);
    return all;
}

Coursework Coursework::start(const Lab &lab, const fs::path &home)
{
    // A folder without a record is taken over, so that work whose record was lost is found again.
    const std::string language = recordedLanguage(lab);
    const std::string name = language.empty() ? lab.id() : format("{}-{}", lab.id(), lowercase(language));
    fs::path folder = home / name;
    const auto isTaken = [&] { return in(folder) ? !in(folder)->isFor(lab) : fs::exists(folder / labFileName); };
    for (int number = 2; isTaken(); ++number)
        folder = home / format("{}-{}", name, number);
    if (isInside(folder, lab.folder) || isInside(folder, courseFolder()))
        fail(Status::BadInput, "the work cannot be kept in {}, which belongs to a lab", home.string());

    const Setup setup = withoutSolution(lab.firstVisibleCase().setup, nullptr, {}, {});
    const std::string stem = setup.script()         ? fs::path(setup.script()->file).stem().string()
                             : isName(setup.kernel) ? setup.kernel
                                                    : "work";
    Coursework work = in(folder).value_or(
        Coursework{.folder = folder, .title = lab.setup.title, .projectName = stem + ".kpad", .points = lab.points()});
    work.labFolder = lab.folder;
    work.language = language;
    if (lab.hasSeveralLanguages)
        writeLesson(lab, work.lessonFolder());
    copyPublicFiles(lab, folder);
    const std::string source = stem + lab.starter().main.extension().string();
    if (!fs::exists(folder / source))
        writeFile(folder / source, lab.starter().mainText());
    if (!fs::exists(work.projectPath()))
        writeFile(work.projectPath(), writeSetup(setup, source));
    work.save();
    return work;
}

bool Coursework::isFor(const Lab &lab) const
{
    return title == lab.setup.title && labFolder.filename() == lab.id() && language == recordedLanguage(lab);
}

LabPtr Coursework::readItsLab() const
{
    std::error_code error;
    const fs::path installed = courseFolder() / labFolder.filename();
    const bool hasMoved = !fs::exists(labFolder, error) && fs::exists(installed, error);
    return std::make_shared<const Lab>(inLanguage(*readLab(hasMoved ? installed : labFolder), language));
}

} // namespace kernelpad
