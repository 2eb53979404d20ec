// A driver tells only the name of a typedef or a struct, so a second build asks its compiler what the name stands for.

#include "core/library/State.h"

#include <cstring>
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

bool hasSample(const KernelType &type)
{
    return type.isRecord && type.size > 0 && type.size <= largestSample;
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

/// For each struct it writes the bytes of a sample. The compiler passes over the numbers that are too many.
std::string sampleProbeOf(const NamedTypes &types)
{
    std::string samples;
    std::string copies;
    for (std::size_t number = 0; const auto &[name, type] : types) {
        if (!hasSample(type))
            continue;
        samples += format("constant {} kernelpad_sample{} = {{{}}};\n", name, ++number,
                          join(std::vector(type.size, format("{}L", sampleNumber)), ", "));
        copies += format("for (uint kernelpad_at = 0; kernelpad_at < {}; ++kernelpad_at)\n"
                         "*kernelpad_out++ = ((constant uchar *)&kernelpad_sample{})[kernelpad_at];\n",
                         type.size, number);
    }
    return format("\n{}kernel void kernelpad_types(global uchar *kernelpad_out) {{\n{}}}\n", samples, copies);
}

/// What the probe writes, if it builds after the program's own source.
template<typename T>
std::vector<T> ask(const kernelpad::Device &device, const cl::Program &program, const std::string &text,
                   std::size_t count)
{
    const kernelpad::Program probe =
        kernelpad::Program::build(device, cleaned(program.getInfo<CL_PROGRAM_SOURCE>()) + text,
                                  cleaned(program.getBuildInfo<CL_PROGRAM_BUILD_OPTIONS>(device.handle())) + " -w",
                                  {.hasSafeJumps = true}); // Only the kernel in `text` will run.
    if (!probe.error.empty())
        return {};
    std::vector<T> answers(count);
    const cl::Buffer buffer(device.context(), CL_MEM_WRITE_ONLY, count * sizeof(T));
    const cl::CommandQueue queue(device.context(), device.handle()); // The device's own may be held up by the caller.
    cl::Kernel kernel = probe.createKernel("kernelpad_types");
    kernel.setArg(0, buffer);
    queue.enqueueNDRangeKernel(kernel, cl::NullRange, 1);
    queue.enqueueReadBuffer(buffer, CL_TRUE, 0, count * sizeof(T), answers.data());
    return answers;
}

void addSamples(const kernelpad::Device &device, const cl::Program &program, NamedTypes &types)
{
    std::size_t bytes = 0;
    for (const auto &[name, type] : types)
        bytes += hasSample(type) ? type.size : 0;
    const auto samples =
        bytes > 0 ? ask<cl_uchar>(device, program, sampleProbeOf(types), bytes) : std::vector<cl_uchar>();
    for (auto next = samples.begin(); auto &[name, type] : types) {
        if (hasSample(type) && !samples.empty()) {
            type.sample.assign(next, next + std::ptrdiff_t(type.size));
            next += std::ptrdiff_t(type.size);
        }
    }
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
    const std::vector<cl_uint> answers = ask<cl_uint>(device, program, probeOf(names, candidates), 2 * names.size());
    if (answers.empty())
        return {};
    NamedTypes types;
    for (auto answer = answers.begin(); const std::string &name : names) {
        types[name] = {answer[1] > 0 ? candidates.at(answer[1] - 1) : ElementType{name, answer[0], {}, true}};
        answer += 2;
    }
    addSamples(device, program, types);
    return types;
}

KernelType elementOf(const ArgumentInfo &argument, const NamedTypes &types)
{
    const auto named = types.find(pointeeOf(argument));
    KernelType type =
        named != types.end() ? named->second : KernelType{argument.builtInElement().value_or(ElementType())};
    for (const Lane &lane : type.lanes) {
        type.sample.resize(type.size);
        withType(lane.type == ScalarType::Half ? ScalarType::UShort : lane.type, [&]<typename T>(T) {
            if constexpr (std::is_arithmetic_v<T>) {
                const auto value = static_cast<T>(sampleNumber);
                std::memcpy(&type.sample[lane.offset], &value, sizeof value);
            }
        });
    }
    return type;
}

} // namespace kernelpad::compute::detail
