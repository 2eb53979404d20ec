#include "app/Console.h"
#include "app/Report.h"
#include "app/commands/Commands.h"
#include "core/features/measure/Json.h"
#include "core/features/measure/MeasureRequests.h"

namespace kernelpad {

void factsCommand(const Flags &flags, Console &console, Report &report)
{
    report.keys = {{"facts", nullptr}, {"code", nullptr}};
    const auto [request, build] = openAndBuild(flags, true, console, report);
    flags.checkNames(build->program.subjectOf(request.project.setup));
    std::optional<CompiledCodePtr> measured;
    console.execute(CompiledCodeRequest{request}, measured, report);

    const CompiledCode &code = **measured;
    report.keys["kernel"] = code.kernel.name;
    report.keys["facts"] = jsonOf(code.kernel, code.resources);
    report.keys["code"] = {{"language", code.language}, {"text", code.text}, {"note", code.note}};
    for (const auto &[label, value] : factsOf(code.kernel, code.resources))
        report.text += format("{:<17}{}\n", label, value);
    report.text +=
        format("{:<17}{}{}\n", "Code", flags.showsCode || code.text.empty() ? "" : "--code prints ", code.note);
    if (flags.showsCode)
        report.text += "\n" + code.text;
    report.outcome.message = format("{} on {}", code.kernel.name, request.device.name);
}

} // namespace kernelpad
