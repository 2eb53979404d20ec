#include "core/ipc/WorkerProcess.h"
#include "core/languages/Language.h"
#include "core/languages/Outline.h"
#include "core/library/State.h"
#include "core/runtimes/opencl/Macros.h"

#include <dlfcn.h>

namespace kernelpad::compute::detail {
namespace {

constexpr double longestAnalysis = 60;

std::filesystem::path analyzerPath()
{
    Dl_info library{};
    ::dladdr(reinterpret_cast<const void *>(&analyzerPath), &library);
    return std::filesystem::weakly_canonical(library.dli_fname).parent_path() / "kernelpad" / "kernelpad-analyzer";
}

std::vector<protocol::Macro> macrosTestedBy(const ProgramSource &program, const kernelpad::Device &device)
{
    const std::vector<std::string> names = Outline(program.text).namesInConditions();
    if (names.empty())
        return {};
    auto defined = definedMacros(device, names, program.options);
    if (!defined)
        fail(Status::Refused, "the kernel that asks the device for its macros does not work with these options");
    std::vector<protocol::Macro> macros;
    for (const std::string &name : names) {
        const bool isDefined = defined->contains(name);
        macros.push_back({name, isDefined, (*defined)[name]});
    }
    return macros;
}

Precompiled askAnalyzer(const protocol::Precompile &request)
{
    protocol::WorkerProcess analyzer(analyzerPath());
    analyzer.send(request);
    auto answer = analyzer.receive(protocol::deadlineIn(longestAnalysis));
    if (const auto *death = std::get_if<protocol::Death>(&answer))
        fail(Status::Crashed, "{}", i18n("the analyzer ended with ") + death->how);
    auto &reply = std::get<protocol::Message>(answer);
    if (auto *precompiled = std::get_if<Precompiled>(&reply))
        return std::move(*precompiled);
    const auto *failed = std::get_if<protocol::Failed>(&reply);
    fail(Status::Refused, "{}", failed ? failed->message : i18n("the analyzer answered out of turn"));
}

} // namespace

Precompiled precompile(const kernelpad::Device &device, const ProgramSource &program)
{
    Precompiled precompiled;
    if (languageOf(program).targetFor(program, device.info()) != CompileTarget::Processor)
        return precompiled;
    const Outcome outcome = attempt([&] {
        precompiled = askAnalyzer({{.source = program.text,
                                    .options = program.options,
                                    .addressBits = device.info().addressBits,
                                    .macros = macrosTestedBy(program, device)},
                                   CompileTarget::Processor});
    });
    return outcome.ok() ? precompiled : Precompiled{.log = outcome.message};
}

} // namespace kernelpad::compute::detail
