#include "core/languages/BuildLog.h"
#include "core/languages/Expansion.h"
#include "core/languages/cuda/CudaLanguage.h"
#include "core/library/State.h"

#include <algorithm>

namespace kernelpad::compute::detail {
namespace {

std::shared_ptr<KernelState> stateOf(const Device &device, const KernelInfo &info, const cl::Kernel &native,
                                     const NamedTypes &types)
{
    auto kernel = std::make_shared<KernelState>(KernelState{device, info, {}, native});
    for (const ArgumentInfo &argument : info.arguments) {
        kernel->elements.push_back(elementOf(argument, types));
        kernel->isWritable.push_back(argument.isWritable());
    }
    return kernel;
}

std::shared_ptr<ProgramState> stateOf(const Device &device, const kernelpad::Program &program)
{
    const cl::Program &withSource = program.fromText() ? program.fromText : program.handle;
    return std::make_shared<ProgramState>(
        ProgramState{device, program, findNamedTypes(device.state().device, withSource, program.kernels)});
}

void checkContext(const Device &device, const cl::Program &native)
{
    if (native.getInfo<CL_PROGRAM_CONTEXT>()() != device.context()())
        throw Error("the program belongs to another context than the device's");
}

} // namespace

std::shared_ptr<ProgramState> build(const Device &device, const std::string &source, const std::string &options)
{
    return guarded([&] {
        const Expansion expansion = expand(source, "source", BuildOptions::parse(options, {}));
        if (isCuda(expansion.program.options))
            throw Error("the source is CUDA, and the library runs only OpenCL C");
        const kernelpad::Program program =
            kernelpad::Program::build(device.state().device, expansion.program.text, expansion.program.options,
                                      precompile(device.state().device, expansion.program));
        if (program.error.empty())
            return stateOf(device, program);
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
        checkContext(device, native);
        return stateOf(device, kernelpad::Program::adopt(device.state().device, native));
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
        return program->kernels[name] =
                   stateOf(program->device, *info, program->program.createKernel(name), program->types);
    });
}

std::shared_ptr<KernelState> adopt(const Device &device, const cl::Kernel &native)
{
    return guarded([&] {
        const cl::Program program = native.getInfo<CL_KERNEL_PROGRAM>();
        checkContext(device, program);
        const KernelInfo info = describeKernel(device.state().device, native);
        return stateOf(device, info, native, findNamedTypes(device.state().device, program, {&info, 1}));
    });
}

const cl::Kernel &nativeOf(const KernelState &kernel)
{
    return kernel.native;
}

} // namespace kernelpad::compute::detail
