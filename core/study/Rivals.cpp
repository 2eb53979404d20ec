#include "core/study/Rivals.h"

#include "core/notation/Value.h"
#include "core/project/ProjectFile.h"
#include "core/source/Preprocessing.h"

namespace kernelpad {
namespace {

Rival otherRun(const ReferenceValue &value, const Project &project)
{
    Rival rival{value.device.empty() ? "kernel " + value.kernel : "device " + value.device, project, value.device};
    Setup &setup = rival.project.setup;
    if (!value.kernel.empty() && setup.hasScript())
        fail(Status::BadInput, "a script is compared with another project, version or device, not with one kernel");
    if (!value.kernel.empty())
        setup.kernel = value.kernel;
    if (!value.global.empty())
        setup.launch = {join(value.global, ", "), join(value.local, ", ")};

    // It may be the very reference that these name.
    for (const auto &[name, expectation] : project.setup.expectations) {
        if (ReferenceValue::parse(expectation.value))
            setup.expectations.erase(name);
    }
    return rival;
}

} // namespace

Rival Rival::of(const Version &version, const Project &project)
{
    Rival rival{
        format("version {}", version.number), version.restoredIn(project), {}, version.program(), version.number};
    // One that was kept and never built lacks the headers of its computed includes.
    if (leavesIncludesOpen(*rival.program) && !version.hasOtherHeadersIn(project))
        rival.program.reset();
    return rival;
}

Rival Rival::parse(std::string_view text, const Project &project, const History &history)
{
    text = trimmed(text);
    if (const auto value = ReferenceValue::parse(text))
        return otherRun(*value, project);
    if (text == "baseline") {
        if (!history.baseline)
            fail(Status::BadInput, "no version is pinned as the baseline");
        return of(history.at(history.baseline), project);
    }
    if (constexpr std::string_view prefix = "version:"; text.starts_with(prefix)) {
        const auto number = integerIn(text.substr(prefix.size()));
        if (!number || !std::in_range<int>(*number))
            fail(Status::BadInput, "a version's number must follow, as in version:1");
        return of(history.at(static_cast<int>(*number)), project);
    }
    const std::filesystem::path path = project.folder() / text;
    if (std::error_code error; !path.has_extension() && !std::filesystem::exists(path, error))
        fail(Status::BadInput,
             "a kernel is compared with kernel:NAME, device:NAME, baseline, version:N or a file, not '{}'",
             shortened(text));
    Rival rival{path.filename(), openProject(path).project};
    if (!isProjectPath(path)) {
        rival.project.path = project.path.empty() ? project.sourcePath : project.path; // The values' paths start there.
        rival.project.setup = project.setup;
        if (!mentions(rival.project.source.text, project.setup.kernel))
            rival.project.setup.kernel.clear();
    }
    return rival;
}

std::vector<Rival> Rival::listedIn(const Project &project, const History &history)
{
    std::vector<Rival> rivals;
    for (const std::string_view text : split(project.setup.bench.against, ';')) {
        if (!trimmed(text).empty())
            rivals.push_back(within("what to compare with", [&] { return parse(text, project, history); }));
    }
    return rivals;
}

} // namespace kernelpad
