#include "core/languages/cuda/NvidiaSource.h"

#include "core/languages/cuda/CudaLanguage.h"
#include "core/languages/cuda/Instances.h"
#include "core/languages/cuda/StandardLibrary.h"

#include <algorithm>

namespace kernelpad {
namespace {

constexpr std::string_view fixedWidthTypes = R"(
typedef signed char int8_t;
typedef unsigned char uint8_t;
typedef short int16_t;
typedef unsigned short uint16_t;
typedef int int32_t;
typedef unsigned uint32_t;
typedef long long int64_t;
typedef unsigned long long uint64_t;
typedef unsigned long long uintptr_t;
)";

/// NVRTC lacks these, which the stand-ins for the headers of C and C++ use.
constexpr std::string_view specialNumbers = R"(
#define __builtin_huge_valf() __builtin_bit_cast(float, 0x7f800000)
#define __builtin_huge_val() __builtin_bit_cast(double, 0x7ff0000000000000)
#define __builtin_nanf(digits) __builtin_bit_cast(float, 0x7fffffff)
)";

constexpr std::string_view namesInStd = "abs acos asin atan atan2 cbrt ceil copysign cos cosh erf exp exp2 expf fabs "
                                        "fabsf floor fma fmax fmin fmod hypot isfinite "
                                        "isinf isnan log log10 log1p log2 logf pow powf rint round sin sinh "
                                        "sqrt sqrtf tan tanh trunc size_t int8_t "
                                        "int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t";

/// Only headers of the toolkit's that are for device code are let through, so a source cannot read any other file.
std::vector<std::string> toolkitHeadersOf(std::string_view source)
{
    std::vector<std::string> headers;
    const auto add = [&](std::string_view header) {
        if (std::ranges::count(headers, header) == 0)
            headers.emplace_back(header);
    };
    if (asksForHeader(source, halfHeaders) && contains(source, "half"))
        add("cuda_fp16.h");
    if (asksForHeader(source, halfHeaders) && contains(source, "bfloat16"))
        add("cuda_bf16.h");
    for (const std::string_view line : splitLines(source)) {
        const std::string_view header = line.starts_with(headerPragma) ? line.substr(headerPragma.size()) : "";
        if (contains(header, ".."))
            continue;
        if (isOneOf(header, "mma.h cuda_fp8.h cuda_pipeline.h cuda_pipeline_primitives.h cuda_awbarrier.h cuComplex.h "
                            "math_constants.h cooperative_groups.h")
            || header.starts_with("cooperative_groups/") || (header.starts_with("cuda/") && contains(source, "cuda::"))
            || (header == "curand_kernel.h" && contains(source, "curandState"))
            || (header.starts_with("cub/") && header != "cub/cub.cuh" && contains(source, "cub::")))
            add(header);
        // The whole of CUB has host code.
        for (const std::string_view part :
             split("block/block_reduce block/block_scan block/block_load block/block_store "
                   "block/block_radix_sort warp/warp_reduce warp/warp_scan",
                   ' ')) {
            if (header == "cub/cub.cuh" && contains(source, "cub::"))
                add(format("cub/{}.cuh", part));
        }
    }
    return headers;
}

std::string includesAndDefines(std::string_view source, std::string_view options, std::string_view between)
{
    std::string text;
    for (const std::string &header : toolkitHeadersOf(source))
        text += format("#include <{}>\n", header);
    text += between;
    for (const std::string_view option : split(options, ' ')) {
        if (const auto [name, value] = splitDefine(option); option.starts_with("-D"))
            text += format("#define {} {}\n", name.substr(2), value);
    }
    return text;
}

bool isOwnLine(std::string_view line)
{
    return line.starts_with("#pragma kernelpad") || line.starts_with(instanceMacro);
}

std::string forReading(std::string_view source)
{
    std::string text;
    for (std::string_view line : splitLines(trimmed(source))) {
        line = line.substr(0, line.find_last_not_of(" \t") + 1);
        if (!isOwnLine(line) && !line.starts_with("#line") && !(line.empty() && text.ends_with("\n\n")))
            text.append(line).push_back('\n');
    }
    return text;
}

} // namespace

std::string sourceForNvrtc(std::string_view expanded, std::string_view options)
{
    std::string standIns =
        "typedef unsigned uint;\ntypedef unsigned short ushort;\n#ifndef NULL\n#define NULL nullptr\n#endif\n"
        "#ifndef __linux__\n#define __linux__ 1\n#endif\n";
    const bool usesStd = mentions(expanded, "std");
    for (const std::string_view line : splitLines(trimmed(cudaConstants))) {
        const std::string_view name = split(line, ' ').at(1);
        standIns += format("#ifndef {}\n{}\n#endif\n", name, line);
    }
    standIns.append(specialNumbers).append(fixedWidthTypes);
    if (usesStd) {
        standIns += cudaStandardLibrary;
        for (const std::string_view name : split(namesInStd, ' '))
            standIns += mentions(expanded, name) ? format("namespace std {{ using ::{}; }}\n", name) : "";
    }
    std::string text = "#line 1 \"kernelpad.h\"\n";
    text += contains(options, "-DNDEBUG") ? "#undef assert\n#define assert(...) ((void)0)\n" : "";
    text += includesAndDefines(expanded, options, standIns) + "#line 1 \"source\"\n";
    for (const std::string_view line : splitLines(expanded))
        text.append(isOwnLine(line) ? "" : line).push_back('\n');
    return text;
}

std::string sourceForNvcc(std::string_view expanded, std::string_view options)
{
    const std::string text =
        includesAndDefines(expanded, options,
                           "#include <algorithm>\n#include <cassert>\n#include <cfloat>\n#include <climits>\n"
                           "#include <cmath>\n#include <cstdint>\n#include <cstdio>\n#include <limits>\n"
                           "#include <type_traits>\n\n");
    return text + forReading(expanded);
}

std::string sourceForCuPy(std::string_view expanded, std::string_view options)
{
    return forReading(sourceForNvrtc(expanded, options));
}

bool usesMoreOfToolkit(std::string_view expanded)
{
    return std::ranges::any_of(toolkitHeadersOf(expanded), [](const std::string &header) {
        return !isOneOf(
            header,
            "cuda_fp16.h cuda_bf16.h mma.h cooperative_groups.h cooperative_groups/reduce.h cooperative_groups/scan.h");
    });
}

std::vector<std::string> nvidiaFlagsOf(std::string_view options)
{
    std::vector<std::string> flags;
    for (const std::string_view option : split(options, ' ')) {
        // NVRTC always optimises, and the device chooses the architecture.
        const bool isForOthers =
            option.starts_with("-cl-") || option.starts_with("-O") || option.starts_with("-arch") || isCuda(option);
        if (option == "-cl-fast-relaxed-math")
            flags.emplace_back("--use_fast_math");
        else if (!option.empty() && !option.starts_with("-D") && !isForOthers)
            flags.emplace_back(option);
    }
    return flags;
}

} // namespace kernelpad
