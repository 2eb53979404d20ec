#include "core/helpers/analyzer/clang/Preludes.h"

#include "core/helpers/analyzer/headers/Headers.h"
#include "core/languages/cuda/CudaLanguage.h"
#include "core/languages/cuda/StandardLibrary.h"

#include <algorithm>
#include <regex>

namespace kernelpad {

std::map<std::string, std::string> definesOf(const protocol::Analyze &request)
{
    std::map<std::string, std::string> defines;
    for (const std::string_view option : split(request.options, ' ')) {
        if (const std::size_t equals = option.find('='); option.starts_with("-D") && equals != std::string_view::npos)
            defines[std::string(option.substr(2, equals - 2))] = option.substr(equals + 1);
    }
    return defines;
}

std::string macroLinesFor(const protocol::Analyze &request)
{
    std::string text;
    // Of the options, only the defines matter here. What the others define is among the device's macros.
    for (const auto &[name, value] : definesOf(request))
        text += format("#define {} {}\n", name, value);
    for (const protocol::Macro &macro : request.macros) {
        if (macro.isDefined || !isCuda(request.options)) // CUDA's headers define more than any device does.
            text += format("#undef {}\n", macro.name);
        if (macro.isDefined)
            text += format("#define {} {}\n", macro.name, macro.value);
    }
    return text;
}

std::string sourceForClang(const protocol::Analyze &request)
{
    static const std::regex constraint(R"re(("[=+]?)[hlqfd]("\s?\())re");
    const bool hasPtx = isCuda(request.options) && contains(request.source, "asm");
    return hasPtx ? std::regex_replace(request.source, constraint, "$1r$2") : request.source;
}

std::string standardFor(const protocol::Analyze &request)
{
    for (const char *standard : {"-cl-std=CL2.0", "-cl-std=CL3.0"}) {
        if (contains(request.options, standard))
            return standard;
    }
    const auto version = std::ranges::find(request.macros, "__OPENCL_C_VERSION__", &protocol::Macro::name);
    const std::string digits =
        version != request.macros.end() && isOneOf(version->value, "200 300") ? version->value : "120";
    return format("-cl-std=CL{}.{}", digits[0], digits[1]);
}

std::string builtInsFor(const protocol::Analyze &request)
{
    std::string text = "#pragma clang system_header\n";
    if (!isCuda(request.options))
        return text.append(headers::openClBase()).append("\n");
    for (const auto &[name, value] : cudaMacros(imitatedArchitecture))
        text += format("#ifndef {0}\n#define {0} {1}\n#endif\n", name, value);
    // With these, a source that is also written for AMD's GPUs would take the wrong branch.
    text += "#undef __HIP__\n#undef __HIPCC__\n#undef __HIP_DEVICE_COMPILE__\n";
    text += contains(request.options, "-DNDEBUG") ? "#define NDEBUG 1\n" : "";
    text.append(cudaConstants).append(headers::cuda()).append(cudaStandardLibrary);
    if (asksForHeader(request.source, halfHeaders))
        text += headers::half();
    if (asksForHeader(request.source, "cooperative_groups"))
        text += headers::groups();
    return text;
}

std::string simulatorFunctionsFor(const protocol::Analyze &request)
{
    std::string text;
    const std::string_view source = request.source;
    if (contains(source, "sub_group") || contains(source, "work_group_"))
        text += headers::collectives();
    if (contains(source, "atomic_") && standardFor(request) != "-cl-std=CL1.2")
        text += headers::atomics();
    return text;
}

std::vector<std::string> cudaDialectFlags()
{
    // nvcc accepts what the last two let through.
    return {"-std=c++20",
            "-fdeclspec",
            "-fno-builtin",
            "-fno-strict-return",
            "-Wno-unused-value",
            "-Wno-pass-failed",
            "-Wno-deprecated-volatile",
            "-Wno-c++11-narrowing",
            "-Wno-register"};
}

} // namespace kernelpad
