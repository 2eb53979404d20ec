#include "core/runtimes/opencl/Program.h"

#include "core/languages/cuda/CudaLanguage.h"
#include "core/languages/opencl/BarrierBranches.h"
#include "core/runtimes/opencl/DeviceImage.h"

#include <algorithm>

namespace kernelpad {
namespace {

Program buildFrom(const Device &device, cl::Program handle, const std::string &options)
{
    Program program{std::move(handle)};
    cl_device_id id = device.handle()();
    const cl_int status = ::clBuildProgram(program.handle(), 1, &id, options.c_str(), nullptr, nullptr);
    if (status != CL_SUCCESS)
        program.error = explainOpenClError(status);
    try {
        program.log = cleaned(program.handle.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device.handle()));
    } catch (const cl::Error &) {
        program.log.clear(); // Some drivers keep no log of a build that they refused to start.
    }
    return program;
}

Program compile(const Device &device, const std::string &source, const std::string &options)
{
    // A length of zero would tell the driver to look for a terminator instead.
    return buildFrom(device, cl::Program(device.context(), source.empty() ? "\n" : source), options);
}

Program load(const Device &device, const Precompiled &precompiled)
{
    if (precompiled.hasFailed || precompiled.module.empty())
        return {.error = precompiled.hasFailed ? i18n("errors in the source") : "", .log = precompiled.log};
    const auto *bytes = reinterpret_cast<const unsigned char *>(precompiled.module.data());
    Program program = buildFrom(
        device, cl::Program(device.context(), {device.handle()}, {{bytes, bytes + precompiled.module.size()}}),
        "-x spir -spir-std=1.2 -cl-kernel-arg-info");
    program.log = precompiled.log + (program.error.empty() ? "" : program.log);
    return program;
}

/// The text is built in any case, for its messages and for exported programs.
Program compileAroundBarrierFault(const Device &device, const std::string &source, const std::string &options,
                                  const Precompiled &precompiled)
{
    const std::string joined = withJoinedBranches(source);
    Program program = compile(device, joined, options);
    if (joined != source && program.error.empty())
        program.mendedSource = joined;
    else if (joined != source) // Errors are told for the text as it was written.
        program = compile(device, source, options);
    if (!program.error.empty() || !mayJumpBehindBarrier(source)
        || (precompiled.hasSafeJumps && precompiled.module.empty()))
        return program;

    const Program loaded = load(device, precompiled);
    if (!loaded.error.empty() || !loaded.handle()) {
        const std::string error =
            i18n("PoCL 3.1 can compile a 'return', 'break', 'continue' or 'goto' wrongly in a kernel with a barrier, "
                 "and Kernelpad could not compile this source itself ({}). Choose another device",
                 shortened(trimmed(loaded.log.empty() ? loaded.error : loaded.log), 200));
        return {.error = error, .log = "error: " + error};
    }
    program.fromText = std::exchange(program.handle, loaded.handle);
    return program;
}

std::vector<cl::Kernel> kernelsOf(Program &program)
{
    std::vector<cl::Kernel> kernels;
    if (program.error.empty() && program.handle.getInfo<CL_PROGRAM_NUM_KERNELS>() > 0)
        program.handle.createKernels(&kernels);
    return kernels;
}

/// PoCL 3.1 renames the built-in functions with macros, which also hit a kernel named `dot` or an argument named
/// `length`.
std::string asWritten(const std::string &name)
{
    return cleaned(name.starts_with("_cl_") ? name.substr(4) : name);
}

std::string driversNameOf(const cl::Kernel &kernel)
{
    return cleaned(kernel.getInfo<CL_KERNEL_FUNCTION_NAME>());
}

ArgumentInfo queryArgument(const Device &device, const cl::Kernel &kernel, cl_uint index)
{
    ArgumentInfo argument{asWritten(kernel.getArgInfo<CL_KERNEL_ARG_NAME>(index)),
                          cleaned(kernel.getArgInfo<CL_KERNEL_ARG_TYPE_NAME>(index))};
    switch (kernel.getArgInfo<CL_KERNEL_ARG_ADDRESS_QUALIFIER>(index)) {
    case CL_KERNEL_ARG_ADDRESS_GLOBAL: argument.space = AddressSpace::Global; break;
    case CL_KERNEL_ARG_ADDRESS_CONSTANT: argument.space = AddressSpace::Constant; break;
    case CL_KERNEL_ARG_ADDRESS_LOCAL: argument.space = AddressSpace::Local; break;
    default: break;
    }
    argument.isConst = kernel.getArgInfo<CL_KERNEL_ARG_TYPE_QUALIFIER>(index) & CL_KERNEL_ARG_TYPE_CONST;
    switch (argument.isPointer() ? CL_KERNEL_ARG_ACCESS_NONE
                                 : kernel.getArgInfo<CL_KERNEL_ARG_ACCESS_QUALIFIER>(index)) {
    case CL_KERNEL_ARG_ACCESS_READ_ONLY: argument.access = Access::Read; break;
    case CL_KERNEL_ARG_ACCESS_WRITE_ONLY: argument.access = Access::Write; break;
    case CL_KERNEL_ARG_ACCESS_READ_WRITE: argument.access = Access::ReadWrite; break;
    default: break;
    }
    if (argument.access != Access::None)
        argument.imageFormats = imageFormatsFor(device, argument);
    if (const auto element = argument.builtInElement())
        argument.typeName = element->name + (argument.isPointer() ? "*" : "");
    return argument;
}

/// `named` is the same kernel in a build that tells its arguments.
KernelInfo queryKernel(const Device &device, const cl::Kernel &kernel, const cl::Kernel &named)
{
    KernelInfo info{asWritten(driversNameOf(kernel))};
    for (cl_uint index = 0; index < kernel.getInfo<CL_KERNEL_NUM_ARGS>(); ++index)
        info.arguments.push_back(queryArgument(device, named, index));
    addLimits(device, kernel, info);
    return info;
}

std::vector<KernelInfo> describeSimulated(const Device &device, const cl::Program &program)
{
    std::vector<KernelInfo> kernels;
    if (program.getInfo<CL_PROGRAM_NUM_KERNELS>() == 0)
        return kernels;
    const std::string names = cleaned(program.getInfo<CL_PROGRAM_KERNEL_NAMES>());
    for (const std::string_view name : split(names, ';')) {
        KernelInfo info{std::string(name)};
        cl::Kernel kernel;
        info.obstacle = attempt([&] { kernel = createSimulatedKernel(program, info.name); }).message;
        kernels.push_back(info.obstacle.empty() ? queryKernel(device, kernel, kernel) : info);
    }
    return kernels;
}

/// The analyzer has described the kernels, and the driver only adds its limits.
Program loadCuda(const Device &device, const Precompiled &precompiled)
{
    Program program = load(device, precompiled);
    if (!program.error.empty())
        return program;
    program.kernels = precompiled.kernels;
    for (KernelInfo &info : program.kernels) {
        if (!info.obstacle.empty())
            continue;
        program.driversNames[info.name] = info.symbol;
        const std::uint64_t largestBlock = info.maxGroupSize;
        const Outcome outcome = attempt([&] {
            addLimits(device,
                      device.info().type == DeviceType::Simulator ? createSimulatedKernel(program.handle, info.symbol)
                                                                  : program.createKernel(info.name),
                      info);
        });
        info.maxGroupSize = info.statedGroupSize = std::min(info.maxGroupSize, largestBlock);
        if (!outcome.ok())
            info = {.name = info.name, .obstacle = outcome.message};
    }
    return program;
}

bool allowsPartialGroups(const Device &device, std::string_view options)
{
    constexpr cl_device_info nonUniformGroups = 0x1065; // Only OpenCL 3.0 knows this query.
    cl_bool hasThem = device.info().type == DeviceType::Simulator || device.info().version.starts_with("OpenCL 2.");
    if (!hasThem)
        ::clGetDeviceInfo(device.handle()(), nonUniformGroups, sizeof hasThem, &hasThem, nullptr);
    return hasThem && (contains(options, "-cl-std=CL2") || contains(options, "-cl-std=CL3"))
           && !contains(options, "-cl-uniform-work-group-size");
}

Program buildForSimulator(const Device &device, const std::string &source, const std::string &options,
                          const Precompiled &precompiled)
{
    // Oclgrind 21.10 also miscomputes what its optimiser makes of comparisons of vectors.
    Program program = precompiled.hasFailed || !precompiled.module.empty()
                          ? load(device, precompiled)
                          : compile(device, source, optionsForTracing(options) + " -cl-kernel-arg-info");
    if (program.error.empty())
        program.kernels = describeSimulated(device, program.handle);
    for (KernelInfo &kernel : program.kernels)
        kernel.allowsPartialGroups = allowsPartialGroups(device, options);
    return program;
}

} // namespace

void addLimits(const Device &device, const cl::Kernel &kernel, KernelInfo &info)
{
    info.statedGroupSize = kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device.handle());
    info.maxGroupSize = info.statedGroupSize;
    info.preferredMultiple = kernel.getWorkGroupInfo<CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE>(device.handle());
    info.privateMemory = kernel.getWorkGroupInfo<CL_KERNEL_PRIVATE_MEM_SIZE>(device.handle());
    info.localMemory = kernel.getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(device.handle());
    const DriverQuirks &quirks = device.info().quirks;
    if (quirks.understatesGroupSize)
        info.maxGroupSize = device.info().maxGroupSize;
    info.tellsPrivateMemory = !quirks.hidesPrivateMemory;
    if (quirks.padsLocalMemory)
        info.localMemory -= info.localMemory % 256;
    if (quirks.doublesLocalMemory)
        info.localMemory /= 2;
    const auto required = kernel.getWorkGroupInfo<CL_KERNEL_COMPILE_WORK_GROUP_SIZE>(device.handle());
    if (required[0] != 0)
        info.requiredGroupSize.assign(required.begin(), required.end());
}

KernelInfo describeKernel(const Device &device, const cl::Kernel &kernel)
{
    return queryKernel(device, kernel, kernel);
}

Program Program::adopt(const Device &device, const cl::Program &built)
{
    Program program{built};
    for (const cl::Kernel &kernel : kernelsOf(program))
        program.driversNames[program.kernels.emplace_back(describeKernel(device, kernel)).name] = driversNameOf(kernel);
    return program;
}

Program Program::build(const Device &device, const std::string &source, const std::string &options,
                       const Precompiled &precompiled)
{
    if (isCuda(options))
        return loadCuda(device, precompiled);
    if (device.info().type == DeviceType::Simulator)
        return buildForSimulator(device, source, options, precompiled);
    const std::string optionsWithNames = options + " -cl-kernel-arg-info";
    Program program = device.info().quirks.miscompilesBarrierBranches
                          ? compileAroundBarrierFault(device, source, optionsWithNames, precompiled)
                          : compile(device, source, optionsWithNames);
    Program named = program;

    // NVIDIA 580 generates broken code for a kernel without arguments when asked for the arguments' names. What runs is
    // then built without names, and they come from a second build in which every kernel has an argument.
    if (!program.error.empty() && contains(program.log, "ptxas") && contains(program.log, "syntax error")) {
        program = compile(device, source, options);
        std::string padding;
        for (const cl::Kernel &kernel : kernelsOf(program)) {
            if (kernel.getInfo<CL_KERNEL_NUM_ARGS>() == 0)
                padding += format("#define {0}(x) {0}(int kernelpad_unused)\n", driversNameOf(kernel));
        }
        named = program.error.empty() ? compile(device, padding + source, optionsWithNames) : program;
        program.error = named.error;
    }

    for (const cl::Kernel &kernel : kernelsOf(program)) {
        const std::string name = driversNameOf(kernel);
        program.kernels.push_back(queryKernel(device, kernel, cl::Kernel(named.handle, name.c_str())));
        program.kernels.back().allowsPartialGroups = allowsPartialGroups(device, options);
        program.driversNames[program.kernels.back().name] = name;
    }
    return program;
}

cl::Kernel Program::createKernel(const std::string &name) const
{
    return {handle, (driversNames.contains(name) ? driversNames.at(name) : name).c_str()};
}

void warmUpCompiler(const Device &device)
{
    // A source that builds would come from the driver's cache next time, and load nothing. This one fails when linked.
    compile(device, "float missing(float); kernel void warm_up(global float *x) { *x = missing(sin(*x)); }", "");
}

} // namespace kernelpad
