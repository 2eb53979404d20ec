#include "app/Console.h"
#include "app/Report.h"
#include "app/commands/Commands.h"
#include "core/features/compiled/CompiledCode.h"

namespace kernelpad {
namespace {

/// Each instruction has the number of its source line in front.
std::string textOfListing(const CompiledCode &code)
{
    std::string text;
    for (const CodeLine &line : code.listing)
        text += format("{:>5} {}\n", line.line == 0 ? "" : std::to_string(code.lines.origin(int(line.line)).line),
                       line.text);
    return text;
}

} // namespace

LaunchRequest openForTarget(const Flags &flags, Console &console, Report &report)
{
    if (!flags.target.empty()) {
        report.keys["target"] = within("--target", [&] { return GpuModel::named(flags.target).target; });
        // CUDA for a GPU need not build on the chosen device.
        if (flags.open().project.language().launchesGrids())
            return openRequest(flags, true, console, report);
    }
    const auto [request, build] = openAndBuild(flags, true, console, report);
    flags.checkNames(build->program.subjectOf(request.project.setup));
    return request;
}

void factsCommand(const Flags &flags, Console &console, Report &report)
{
    report.keys = {{"facts", nullptr}, {"code", nullptr}};
    const LaunchRequest request = openForTarget(flags, console, report);
    std::optional<CompiledCodePtr> measured;
    console.execute(CompiledCodeRequest{request, flags.target}, measured, report);

    const CompiledCode &code = **measured;
    report.keys["kernel"] = code.kernel.name;
    report.keys.update(jsonOf(code));
    for (const auto &[label, value] : code.facts())
        report.text += format("{:<17}{}\n", label, value);
    std::vector<std::string> counts;
    for (const auto &[kind, count] : mixOf(code.listing))
        counts.push_back(format("{} {}", formatCount(count), titleOf(kind)));
    report.text += counts.empty() ? "" : format("{:<17}{}\n", "Instructions", join(counts, ", "));
    report.text +=
        format("{:<17}{}{}\n", "Code", flags.showsCode || code.listing.empty() ? "" : "--code prints ", code.note);
    if (flags.showsCode)
        report.text += "\n" + textOfListing(code);
    report.outcome.message =
        format("{} on {}", code.kernel.name, flags.target.empty() ? request.device.name : flags.target);
}

} // namespace kernelpad
