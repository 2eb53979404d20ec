#include "core/compute/State.h"
#include "core/source/BuildLog.h"
#include "core/source/Expansion.h"

#include <algorithm>

namespace kernelpad::compute::detail {
namespace {

std::shared_ptr<KernelState> stateOf(const Device &device, const KernelInfo &info, const cl::Kernel &native)
{
    auto kernel = std::make_shared<KernelState>(KernelState{device, info, {}, native});
    for (const ArgumentInfo &argument : info.arguments)
        kernel->elements.push_back(argument.builtInElement().value_or(ElementType()));
    return kernel;
}

} // namespace

std::shared_ptr<ProgramState> build(const Device &device, const std::string &source, const std::string &options)
{
    return guarded([&] {
        const Expansion expansion = expand(source, "source", BuildOptions::parse(options, {}));
        kernelpad::Program program =
            kernelpad::Program::build(device.state().device, expansion.program.text, expansion.program.options);
        if (program.error.empty())
            return std::make_shared<ProgramState>(ProgramState{device, std::move(program)});
        std::string what = "the build failed with " + program.error;
        std::vector<BuildError::Message> messages;
        for (const Diagnostic &diagnostic : parseBuildLog(program.log, expansion.lines)) {
            messages.push_back({diagnostic.file, diagnostic.line, diagnostic.column,
                                std::string(severityName(diagnostic.severity)), diagnostic.message});
            what += format("\n{}: {}: {}", diagnostic.position(), messages.back().severity, diagnostic.message);
        }
        throw BuildError(what, program.log, messages);
    });
}

std::shared_ptr<ProgramState> adopt(const Device &device, const cl::Program &native)
{
    return guarded([&] {
        return std::make_shared<ProgramState>(
            ProgramState{device, kernelpad::Program::adopt(device.state().device, native)});
    });
}

const cl::Program &nativeOf(const ProgramState &program)
{
    return program.program.handle;
}

std::shared_ptr<KernelState> kernelOf(const std::shared_ptr<ProgramState> &program, const std::string &name)
{
    if (const auto known = program->kernels.find(name); known != program->kernels.end())
        return known->second;
    return guarded([&] {
        const std::vector<KernelInfo> &kernels = program->program.kernels;
        const auto info = std::ranges::find(kernels, name, &KernelInfo::name);
        if (info == kernels.end()) {
            std::vector<std::string> names;
            std::ranges::transform(kernels, std::back_inserter(names), &KernelInfo::name);
            fail(Status::BadInput, "there is no kernel '{}' among {}{}", name,
                 names.empty() ? "none" : join(names, ", "), suggestion(name, names));
        }
        if (!info->obstacle.empty())
            fail(Status::Refused, "{}", info->obstacle);
        return program->kernels[name] = stateOf(program->device, *info, program->program.createKernel(name));
    });
}

std::shared_ptr<KernelState> adopt(const Device &device, const cl::Kernel &native)
{
    return guarded([&] { return stateOf(device, describeKernel(device.state().device, native), native); });
}

const cl::Kernel &nativeOf(const KernelState &kernel)
{
    return kernel.native;
}

} // namespace kernelpad::compute::detail
