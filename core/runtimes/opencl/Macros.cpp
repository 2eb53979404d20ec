#include "core/runtimes/opencl/Macros.h"
#include "core/languages/opencl/MissingFeatures.h"

namespace kernelpad {
namespace {

constexpr std::size_t maxBytes = 1 << 16;
constexpr auto spellingMacros = "#define KERNELPAD_TEXT(x) #x\n#define KERNELPAD_EXPANDED(x) KERNELPAD_TEXT(x)\n";

std::string sourceFor(const std::vector<std::string> &names)
{
    std::string source = format("{}constant char kernelpad_text[] = \"\\n\"\n", spellingMacros);
    for (const std::string &name : names)
        source += format("#ifdef {0}\n\"{0}=\" KERNELPAD_EXPANDED({0}) \"\\n\"\n#endif\n", name);
    return source
           + format(";\nkernel void kernelpad_macros(global char *kernelpad_out) {{\n"
                    "for (uint kernelpad_at = 0; kernelpad_at < {} && kernelpad_at < sizeof kernelpad_text; "
                    "++kernelpad_at)\n"
                    "kernelpad_out[kernelpad_at] = kernelpad_text[kernelpad_at]; }}\n",
                    maxBytes);
}

/// The traced simulator runs only the groups that a trace asks for, so its compiler is made to tell.
std::string listedByCompiler(const Device &device, const std::vector<std::string> &names, const std::string &options)
{
    constexpr std::string_view mark = "warning: kernelpad ";
    std::string source = spellingMacros;
    for (const std::string &name : names)
        source += format("#ifdef {0}\n#pragma message(\"kernelpad {0}=\" KERNELPAD_EXPANDED({0}))\n#endif\n", name);
    std::vector<std::string> words = splitWords(options);
    std::erase(words, "-w");
    const cl::Program program(device.context(), source);
    program.build(join(words, " ").c_str());
    const std::string log = program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device.handle());
    std::string text;
    for (const std::string_view line : splitLines(log)) {
        if (const std::size_t at = line.find(mark); at != std::string_view::npos)
            text += format("{}\n", line.substr(0, line.rfind(" [-W")).substr(at + mark.size()));
    }
    return text;
}

std::string listedByKernel(const Device &device, const std::vector<std::string> &names, const std::string &options)
{
    std::string text(maxBytes, '\0');
    const cl::Program program(device.context(), sourceFor(names));
    program.build(options.c_str());
    const cl::Buffer out(device.context(), CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, text.size(), text.data());
    cl::Kernel kernel(program, "kernelpad_macros");
    kernel.setArg(0, out);
    device.queue().enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(1));
    device.queue().enqueueReadBuffer(out, CL_TRUE, 0, text.size(), text.data());
    return text;
}

} // namespace

std::optional<std::map<std::string, std::string>>
definedMacros(const Device &device, const std::vector<std::string> &names, const std::string &options)
{
    std::map<std::string, std::string> macros;
    std::string text;
    const bool isSimulated = device.info().type == DeviceType::Simulator;
    try {
        text = (device.tracer() ? listedByCompiler
                                : listedByKernel)(device, names, isSimulated ? optionsForTracing(options) : options);
    } catch (const cl::Error &) {
        return {};
    }
    for (const std::string_view line : split(text.c_str(), '\n')) {
        if (const std::size_t equals = line.find('='); equals != std::string_view::npos)
            macros[std::string(line.substr(0, equals))] = line.substr(equals + 1);
    }
    // The analyzer compiles these for the simulator.
    for (const std::string &name : names) {
        if (isSimulated
            && (isOneOf(name, simulatedSubGroupExtensions)
                || (contains(options, "-cl-std=CL3") && isOneOf(name, simulatedOptionalFeatures))))
            macros[name] = "1";
    }
    return macros;
}

} // namespace kernelpad
