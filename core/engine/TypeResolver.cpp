#include "core/engine/TypeResolver.h"

#include "core/languages/Outline.h"

#include <algorithm>

namespace kernelpad {
namespace {

using namespace protocol;

void adopt(ArgumentInfo &argument, const AnalyzedArgument &analyzed)
{
    argument.layoutProblem = analyzed.problem;
    if (!analyzed.problem.empty())
        return;
    argument.layout = analyzed.layout;
    if (analyzed.layout.kind == TypeLayout::Kind::Struct || analyzed.layout.kind == TypeLayout::Kind::Union)
        argument.layout->typeName = argument.typeName.substr(0, argument.typeName.find('*'));
}

} // namespace

TypeResolver::TypeResolver(HelperCommand analyzer)
    : m_command(std::move(analyzer))
{}

void TypeResolver::resolve(std::vector<KernelInfo> &kernels, const ProgramSource &source, const Outline &outline,
                           DeviceWorker *worker, double seconds, const JobContext &job)
{
    Analyze request{source.text, source.options, worker ? worker->device().addressBits : 64};
    for (const KernelInfo &kernel : kernels) {
        if (std::ranges::any_of(kernel.arguments, &ArgumentInfo::hasNamedType))
            request.kernels.push_back(kernel.name);
    }
    if (request.kernels.empty())
        return;

    Analysis analysis;
    std::string problem = i18n("{} is not installed beside kernelpad", m_command.program.filename().string());
    if (std::error_code error; std::filesystem::exists(m_command.program, error)) {
        if (worker)
            request.macros = macrosFor(source, outline, *worker, seconds, job);
        const Outcome outcome = attempt([&] {
            if (worker && request.macros.empty())
                fail(Status::Refused,
                     "the kernel that asks the device for its macros does not work with these options");
            analysis = analyze(request, seconds, job.stop);
        });
        throwIfStopped(job.stop);
        problem = outcome.ok() ? i18n("clang and the driver disagree about the kernel's signature") : outcome.message;
    }
    for (KernelInfo &kernel : kernels) {
        const std::vector<AnalyzedArgument> &found = analysis.kernels[kernel.name];
        for (std::size_t index = 0; index < kernel.arguments.size(); ++index) {
            if (kernel.arguments[index].hasNamedType())
                adopt(kernel.arguments[index],
                      found.size() == kernel.arguments.size() ? found[index] : AnalyzedArgument{.problem = problem});
        }
    }
}

std::vector<Macro> TypeResolver::macrosFor(const ProgramSource &source, const Outline &outline, DeviceWorker &worker,
                                           double seconds, const JobContext &job)
{
    const DeviceAddress &address = worker.device().address;
    auto &known = m_macros[format("{} {} {} {} {}", address.launcher, address.driver, address.platform, address.device,
                                  source.options)];
    std::vector<std::string> names = outline.namesInConditions();
    names.emplace_back("__OPENCL_C_VERSION__");

    ProbeMacros probe{.options = source.options};
    std::ranges::copy_if(names, std::back_inserter(probe.names),
                         [&](const std::string &name) { return !known.contains(name); });
    if (!probe.names.empty()) {
        Macros answer = worker.probeMacros(probe, seconds, job);
        if (answer.hasFailed)
            return {};
        for (const std::string &name : probe.names) {
            const bool isDefined = answer.defined.contains(name);
            known[name] = {name, isDefined, answer.defined[name]};
        }
    }
    std::vector<Macro> macros;
    macros.reserve(names.size());
    for (const std::string &name : names)
        macros.push_back(known.at(name));
    return macros;
}

const Analysis &TypeResolver::analyze(const Analyze &request, double seconds, const std::stop_token &stop)
{
    if (m_last && m_last->first == request)
        return m_last->second;
    // It is kept only once it has answered, so that no later request meets an earlier one's reply.
    auto analyzer =
        m_analyzer && !m_analyzer->hasEnded() ? std::move(m_analyzer) : std::make_unique<WorkerProcess>(m_command);
    analyzer->send(request);
    auto answer = within(i18n("the analyzer"), [&] { return analyzer->receive(deadlineIn(seconds), stop); });
    if (const auto *death = std::get_if<Death>(&answer))
        fail(Status::Crashed, "the analyzer ended with {}{}{}", death->how, death->lastWords.empty() ? "" : ": ",
             death->lastWords);
    m_analyzer = std::move(analyzer);

    auto &message = std::get<Message>(answer);
    if (auto *analysis = std::get_if<Analysis>(&message))
        return m_last.emplace(request, std::move(*analysis)).second;
    const auto *failed = std::get_if<Failed>(&message);
    fail(Status::BadInput, "{}", failed ? failed->message : i18n("the analyzer answered out of turn"));
}

} // namespace kernelpad
