#include "app/Console.h"
#include "app/Report.h"
#include "app/commands/Commands.h"
#include "core/model/DeviceChoice.h"

namespace kernelpad {
namespace {

bool isRecord(const ArgumentInfo &argument)
{
    return argument.layout && argument.layout->size > 0 && argument.layout->kind != TypeLayout::Kind::BuiltIn;
}

Json jsonOf(const ArgumentInfo &argument)
{
    const auto element = argument.element();
    Json object{{"name", argument.name},           {"type", argument.typeName},
                {"space", nameOf(argument.space)}, {"element_size", element ? Json(element->size) : Json()},
                {"const", argument.isConst},       {"by_value", argument.isValue()}};
    if (element && argument.hasNamedType())
        object["element_type"] = element->name;
    if (!argument.layoutProblem.empty())
        object["type_problem"] = argument.layoutProblem;
    if (!argument.unsupportedKind().empty())
        object["unsupported"] = argument.unsupportedKind();
    for (const ImageFormat &pixel : argument.isImage() ? argument.imageFormats : std::vector<ImageFormat>())
        object["formats"].push_back(pixel.text());
    if (isRecord(argument)) {
        object["alignment"] = argument.layout->alignment;
        for (const LayoutRow &row : rowsOf(*argument.layout)) {
            if (!row.isPadding())
                object["fields"].push_back(
                    {{"name", row.name}, {"type", row.typeName}, {"offset", row.offset}, {"size", row.size}});
        }
    }
    return object;
}

std::string textOf(const TypeLayout &layout)
{
    std::string text = format("\n{}: {}, aligned to {}\n  offset    size\n", layout.typeName,
                              formatCount(layout.size, "byte"), layout.alignment);
    for (const LayoutRow &row : rowsOf(layout)) {
        text += format("{:>8}{:>8}  {}{}\n", row.offset, row.size,
                       std::string(2 * static_cast<std::size_t>(row.depth), ' '),
                       row.isPadding() ? "(padding)" : row.typeName + " " + row.name);
    }
    return text;
}

} // namespace

LaunchRequest openRequest(const Flags &flags, bool launches, Console &console, Report &report)
{
    const TimeLimits limits = flags.limits(launches);
    OpenedProject opened = flags.open();
    report.addDiagnostics(opened.warnings);
    const std::vector<PlatformInfo> platforms = console.platforms();
    LaunchRequest request{std::move(opened.project), chooseDevice(platforms, flags.device), limits};
    request.python = {.calls = PythonPolicy::Calls::Any, .interpreter = flags.python};
    report.keys["device"] = {
        {"id", request.device.id}, {"platform", request.device.platform}, {"name", request.device.name}};
    if (request.device.isRemote())
        report.keys["device"]["remote"] = request.device.address.launcher;
    return request;
}

std::pair<LaunchRequest, BuildResultPtr> openAndBuild(const Flags &flags, bool launches, Console &console,
                                                      Report &report)
{
    const LaunchRequest request = openRequest(flags, launches, console, report);
    BuildResultPtr build;
    const QObject scope;
    QObject::connect(&console.engine(), &Engine::built, &scope,
                     [&](JobId, const BuildResultPtr &result) { build = result; });
    const Outcome outcome = attempt([&] { console.await(console.engine().build({request})); });
    if (build)
        reportBuild(*build, report);
    if (!outcome.ok())
        throw Error(outcome);
    return {request, build};
}

void reportBuild(const BuildResult &build, Report &report)
{
    report.addDiagnostics(build.diagnostics);
    report.keys["build_log"] = build.log;
}

void buildCommand(const Flags &flags, Console &console, Report &report)
{
    report.keys["kernels"] = Json::array();
    const auto [request, build] = openAndBuild(flags, false, console, report);
    std::map<std::string, std::string> layouts;
    for (const KernelInfo &kernel : build->program.kernels) {
        Json arguments = Json::array();
        std::vector<std::string> declarations;
        for (const ArgumentInfo &argument : kernel.arguments) {
            arguments.push_back(jsonOf(argument));
            if (isRecord(argument))
                layouts[argument.layout->typeName] = textOf(*argument.layout);
            declarations.push_back(argument.declaration() + " " + argument.name);
        }
        report.keys["kernels"].push_back({{"name", kernel.name}, {"args", arguments}});
        report.text += format("{}({})\n", kernel.name, join(declarations, ", "));
    }
    const KernelInfo *subject = build->program.find(request.project.setup.kernel);
    report.keys["subject"] = subject && !request.project.setup.script() ? Json(subject->name) : Json();
    for (const auto &[name, text] : layouts)
        report.text += text;
    if (flags.kernel || !flags.arguments.empty() || !flags.expectations.empty())
        flags.checkNames(build->program.subjectOf(request.project.setup));
    report.outcome.message = format("built {} in {} on {}", formatCount(build->program.kernels.size(), "kernel"),
                                    formatDuration(double(build->nanoseconds)), request.device.name);
}

} // namespace kernelpad
