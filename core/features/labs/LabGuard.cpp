#include "core/features/labs/LabGuard.h"

#include "core/base/Translation.h"
#include "core/features/labs/Coursework.h"
#include "core/project/ProjectFile.h"

namespace fs = std::filesystem;

namespace kernelpad {
namespace {

OutputGuard guardOf(const Lab &lab, const fs::path &workFolder)
{
    OutputGuard guard;
    const auto protect = [&](const fs::path &name) {
        guard.protect(lab.folder / name, i18n("one of the lab's files"));
    };
    protect(labFileName);
    protect(hiddenFileName);
    protect(instructionsName);
    std::ranges::for_each(lab.pictures(), protect);
    for (const LabSources &version : lab.versions) {
        for (const Sources &sources : {version.starter, version.solution.value_or(Sources())}) {
            for (const auto &[name, text] : sources.files)
                protect(name);
        }
    }
    for (const SampleAnswer &answer : lab.sampleAnswers)
        protect(answer.file);
    for (const LabCase &labCase : lab.cases) {
        std::ranges::for_each(dataFilesOf(labCase.setup), protect);
        if (const HostScript *script = labCase.setup.script())
            protect(script->file);
    }
    guard.protect(workFolder / progressFileName, i18n("the record of your progress"));
    return guard;
}

} // namespace

OutputGuard guardOf(const Lab &lab, const Project &work)
{
    OutputGuard guard = guardOf(lab, work.folder());
    guard.protect(work);
    return guard;
}

OutputGuard guardOf(const Lab &lab, const Submission &work, const fs::path &path)
{
    OutputGuard guard = guardOf(lab, path);
    guard.protect(path, i18n("the submitted work"));
    // A folder's sources may lie at any depth.
    std::error_code error;
    for (fs::recursive_directory_iterator entry(path, error), end; entry != end; entry.increment(error)) {
        const fs::path &file = entry->path();
        const auto isNamedSo = [&](const auto &source) { return source.first.filename() == file.filename(); };
        if (isProjectPath(file))
            attempt([&] { guard.protect(openProject(file).project); });
        if (std::ranges::any_of(work.sources.files, isNamedSo))
            guard.protect(file, i18n("part of the submitted work"));
    }
    return guard;
}

} // namespace kernelpad
