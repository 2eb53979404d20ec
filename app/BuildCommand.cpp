#include "app/Commands.h"
#include "app/Console.h"
#include "app/Report.h"
#include "core/engine/DeviceChoice.h"

namespace kernelpad {

std::pair<JobRequest, BuildResultPtr> openAndBuild(const Flags &flags, bool launches, Console &console, Report &report)
{
    const TimeLimits limits = flags.limits(launches);
    OpenedProject opened = flags.open();
    report.addDiagnostics(opened.warnings);
    const JobRequest request{std::move(opened.project), chooseDevice(console.platforms(), flags.device), limits};
    report.keys["device"] = {
        {"id", request.device.id}, {"platform", request.device.platform}, {"name", request.device.name}};

    BuildResultPtr build;
    const QObject scope;
    QObject::connect(&console.engine(), &Engine::built, &scope, [&](JobId, const BuildResultPtr &result) {
        build = result;
        report.addDiagnostics(result->diagnostics);
        report.keys["build_log"] = result->log;
    });
    console.await(console.engine().build(request));
    return {request, build};
}

void buildCommand(const Flags &flags, Console &console, Report &report)
{
    report.keys["kernels"] = Json::array();
    const auto [request, build] = openAndBuild(flags, false, console, report);
    for (const KernelInfo &kernel : build->program.kernels) {
        Json arguments = Json::array();
        std::vector<std::string> declarations;
        for (const ArgumentInfo &argument : kernel.arguments) {
            const auto element = argument.element();
            arguments.push_back({{"name", argument.name},
                                 {"type", argument.typeName},
                                 {"space", nameOf(argument.space)},
                                 {"element_size", element ? Json(element->size) : Json()},
                                 {"const", argument.isConst}});
            declarations.push_back(argument.declaration() + " " + argument.name);
        }
        report.keys["kernels"].push_back({{"name", kernel.name}, {"args", arguments}});
        report.text += format("{}({})\n", kernel.name, join(declarations, ", "));
    }
    if (flags.kernel || !flags.arguments.empty() || !flags.expectations.empty())
        flags.checkNames(build->program.choose(request.project.setup.kernel));
    report.outcome.message = format("built {} in {} on {}", formatCount(build->program.kernels.size(), "kernel"),
                                    formatDuration(double(build->nanoseconds)), request.device.name);
}

} // namespace kernelpad
