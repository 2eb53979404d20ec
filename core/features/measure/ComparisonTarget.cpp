#include "core/features/measure/ComparisonTarget.h"

#include "core/languages/Preprocessing.h"
#include "core/notation/Value.h"
#include "core/project/ProjectFile.h"

namespace kernelpad {
namespace {

ComparisonTarget otherRun(const ReferenceValue &value, const Project &project)
{
    ComparisonTarget target{value.device.empty() ? i18n("kernel ") + value.kernel : i18n("device ") + value.device,
                            project, value.device};
    Setup &setup = target.project.setup;
    if (!value.kernel.empty() && setup.script())
        fail(Status::BadInput, "a script is compared with another project, version or device, not with one kernel");
    if (!value.kernel.empty())
        setup.kernel = value.kernel;
    if (!value.global.empty())
        setup.setLaunch({join(value.global, ", "), join(value.local, ", ")});

    // It may be the very reference that these name.
    for (const auto &[name, expectation] : project.setup.expectations) {
        if (ReferenceValue::parse(expectation.value))
            setup.expectations.erase(name);
    }
    return target;
}

} // namespace

ComparisonTarget ComparisonTarget::of(const Version &version, const Project &project)
{
    ComparisonTarget target{
        i18n("version {}", version.number), version.restoredIn(project), {}, version.program(), version.number};
    // One that was kept and never built lacks the headers of its computed includes.
    if (leavesIncludesOpen(*target.program) && !version.hasOtherHeadersIn(project))
        target.program.reset();
    return target;
}

ComparisonTarget ComparisonTarget::parse(std::string_view text, const Project &project, const History &history)
{
    text = trimmed(text);
    if (const auto value = ReferenceValue::parse(text)) {
        if (value->file.empty())
            return otherRun(*value, project);
        return {value->file, otherRun(*value, parse(value->file, project, history).project).project};
    }
    if (text == "baseline") {
        if (!history.baseline)
            fail(Status::BadInput, "no version is pinned as the baseline");
        return of(history.at(history.baseline), project);
    }
    if (constexpr std::string_view prefix = "version:"; text.starts_with(prefix)) {
        if (text == prefix)
            fail(Status::BadInput, "a version's number must follow, as in version:1");
        return of(history.named(text.substr(prefix.size())), project);
    }
    const std::filesystem::path path = project.folder() / text;
    if (std::error_code error; !path.has_extension() && !std::filesystem::exists(path, error))
        fail(Status::BadInput,
             "a kernel is compared with kernel:NAME, device:NAME, baseline, version:N or a file, not '{}'",
             shortened(text));
    ComparisonTarget target{path.filename(), openProject(path).project};
    if (!isProjectPath(path)) {
        target.project.path =
            project.path.empty() ? project.sourcePath : project.path; // The values' paths start there.
        target.project.setup = project.setup;
        if (!mentions(target.project.source.text, templateNameOf(project.setup.kernel)))
            target.project.setup.kernel.clear();
    }
    return target;
}

std::vector<ComparisonTarget> ComparisonTarget::listedIn(const Project &project, const History &history)
{
    std::vector<ComparisonTarget> targets;
    for (const std::string_view text : split(project.setup.bench.against, ';')) {
        if (!trimmed(text).empty())
            targets.push_back(within(i18n("what to compare with"), [&] { return parse(text, project, history); }));
    }
    return targets;
}

std::vector<ComparisonTarget> withBaseline(std::vector<ComparisonTarget> targets, const Project &project,
                                           const History &history)
{
    if (history.baseline && std::ranges::count(targets, history.baseline, &ComparisonTarget::version) == 0)
        targets.push_back(ComparisonTarget::of(history.at(history.baseline), project));
    return targets;
}

} // namespace kernelpad
