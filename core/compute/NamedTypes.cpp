// A driver tells only the name of a typedef or a struct, so a second build asks its compiler what the name stands for.

#include "core/compute/State.h"

#include <set>

namespace kernelpad::compute::detail {
namespace {

std::vector<ElementType> builtInTypes(bool hasDoubles)
{
    std::vector<ElementType> types;
    for (int number = 0; number <= int(ScalarType::Double); ++number) {
        const auto scalar = static_cast<ScalarType>(number);
        for (const std::size_t width : {1, 2, 3, 4, 8, 16}) {
            if (scalar != ScalarType::Half && (hasDoubles || scalar != ScalarType::Double))
                types.push_back(ElementType::of(scalar, width));
        }
    }
    return types;
}

std::string pointeeOf(const ArgumentInfo &argument)
{
    return argument.typeName.substr(0, argument.typeName.size() - (argument.isPointer() ? 1 : 0));
}

/// For each name it writes the size, and the position from 1 among the candidates, or 0.
std::string probeOf(const std::set<std::string> &names, const std::vector<ElementType> &candidates)
{
    std::string text = "\nkernel void kernelpad_types(global uint *kernelpad_out) {\n";
    for (const std::string &name : names) {
        text += format("*kernelpad_out++ = sizeof({});\n*kernelpad_out++ = ", name);
        for (std::size_t index = 0; index < candidates.size(); ++index)
            text += format("__builtin_types_compatible_p({}, {}) ? {} : ", name, candidates[index].name, index + 1);
        text += "0;\n";
    }
    return text + "}\n";
}

} // namespace

NamedTypes findNamedTypes(const kernelpad::Device &device, const cl::Program &program,
                          std::span<const KernelInfo> kernels)
{
    std::set<std::string> names;
    for (const KernelInfo &kernel : kernels) {
        for (const ArgumentInfo &argument : kernel.arguments) {
            if (argument.hasNamedType() && argument.access == Access::None && pointeeOf(argument) != "void")
                names.insert(pointeeOf(argument));
        }
    }
    if (names.empty())
        return {};
    const std::vector<ElementType> candidates =
        builtInTypes(device.handle().getInfo<CL_DEVICE_DOUBLE_FP_CONFIG>() != 0);
    const kernelpad::Program probe =
        kernelpad::Program::build(device, cleaned(program.getInfo<CL_PROGRAM_SOURCE>()) + probeOf(names, candidates),
                                  cleaned(program.getBuildInfo<CL_PROGRAM_BUILD_OPTIONS>(device.handle())));
    if (!probe.error.empty())
        return {};

    std::vector<cl_uint> answers(2 * names.size());
    const cl::Buffer buffer(device.context(), CL_MEM_WRITE_ONLY, answers.size() * sizeof(cl_uint));
    const cl::CommandQueue queue(device.context(), device.handle()); // The device's own may be held up by the caller.
    cl::Kernel kernel = probe.createKernel("kernelpad_types");
    kernel.setArg(0, buffer);
    queue.enqueueNDRangeKernel(kernel, cl::NullRange, 1);
    queue.enqueueReadBuffer(buffer, CL_TRUE, 0, answers.size() * sizeof(cl_uint), answers.data());
    NamedTypes types;
    for (auto answer = answers.begin(); const std::string &name : names) {
        types[name] = answer[1] > 0 ? candidates.at(answer[1] - 1) : ElementType{name, answer[0], {}, true};
        answer += 2;
    }
    return types;
}

ElementType elementOf(const ArgumentInfo &argument, const NamedTypes &types)
{
    const auto named = types.find(pointeeOf(argument));
    return named != types.end() ? named->second : argument.builtInElement().value_or(ElementType());
}

} // namespace kernelpad::compute::detail
