#include "core/languages/cuda/CudaLanguage.h"

#include "core/languages/cuda/Declarations.h"
#include "core/languages/cuda/HostCode.h"
#include "core/languages/cuda/HostLaunches.h"
#include "core/languages/cuda/Instances.h"
#include "core/languages/cuda/UnknownNames.h"

#include <algorithm>
#include <array>

namespace kernelpad {

namespace {

constexpr std::string_view cudaOption = "-xcuda";

constexpr auto cudaTerms = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"work-item", "thread"},
    {"work-group", "block"},
    {"sub-group", "warp"},
    {"group id", "blockIdx"},
    {"group size", "block size"},
    {"group", "block"},
    {"local memory", "shared memory"},
    {"local array", "shared array"},
    {"local load", "shared load"},
    {"local store", "shared store"},
    {"local size", "block size"},
    {"local id", "threadIdx"},
    {"local {}", "block {}"},
    {"private memory", "thread memory"},
    {"global size", "count of threads"},
    {"global id", "global index"},
    {"put barrier({})", "put __syncthreads(){:.0}"},
    {"this barrier", "this __syncthreads()"},
    {"the same barrier", "the same __syncthreads()"},
    {"no barrier", "no __syncthreads()"},
    {"a barrier cannot", "__syncthreads() cannot"},
    {"at a barrier", "at __syncthreads()"},
    {"atomic_add", "atomicAdd"},
    {"atomic_cmpxchg", "atomicCAS"},
    {"vload and vstore", "one element at a time"},
    {"fmax(", "fmaxf("},
    {"'kernel void'", "'__global__ void'"},
});

class CudaLanguage : public Language
{
public:
    std::string_view name() const override { return "CUDA"; }
    std::string_view sourceEnding() const override { return ".cu"; }
    bool declaresKernel(std::string_view source) const override { return mentions(source, "__global__"); }
    Terms terms() const override { return cudaTerms; }
    bool launchesGrids() const override { return true; }

    /// Most of what a program includes is for its host code.
    std::optional<std::string> replaceMissingHeader(std::string_view operand) const override
    {
        const std::string_view header = operand.substr(1, operand.find_first_of("\">", 1) - 1);
        const auto isPlain = [](char c) { return isNamePart(c) || contains("./-+", {&c, 1}); };
        return std::ranges::all_of(header, isPlain) ? format("{}{}", headerPragma, header) : "";
    }

    void finishExpansion(Expansion &expansion, const std::string &mainFile, const BuildOptions &options) const override
    {
        const std::string whole = expansion.program.text;
        const Declarations source(whole);
        expansion.launches = hostLaunchesIn(source);
        const std::vector<Instance> instances = instancesOf(source, expansion.launches, options.kernels);
        expansion.program.text =
            withoutHostCode(source, instances, [&](int line) { return expansion.lines.origin(line).file == mainFile; });
        for (std::size_t number = 0; number < instances.size(); ++number) {
            const SourceLine origin = expansion.lines.origin(instances[number].line);
            expansion.program.text +=
                format("{}({}, \"{}\", {})\n", instanceMacro, number, instances[number].name, instances[number].name);
            expansion.lines.append(origin.file, origin.line);
        }
        expansion.program.text += listOfHostNames(source);
        std::string &words = expansion.program.options;
        words = format("{}{}{}", cudaOption, words.empty() ? "" : " ", words);
    }

    CompileTarget targetFor(const ProgramSource &, const DeviceInfo &device) const override
    {
        if (device.hasCudaDriver)
            return CompileTarget::Signatures;
        if (!device.takesSpir)
            fail(Status::Refused,
                 "{} cannot run CUDA. Choose an NVIDIA GPU, PoCL 3 (--device pocl) or the simulator (--device sim)",
                 device.name);
        return device.type == DeviceType::Simulator ? CompileTarget::Simulator : CompileTarget::Processor;
    }

    std::optional<CodeHint> explainMissingFeature(const Diagnostic &error, const DeviceInfo &device,
                                                  const ProgramSource &program) const override
    {
        return explainUnknownName(error, device, program.text);
    }
};

} // namespace

const Language &cudaLanguage()
{
    static const CudaLanguage language;
    return language;
}

bool isCuda(std::string_view options)
{
    return options.starts_with(cudaOption);
}

std::map<std::string, std::string> cudaMacros(int architecture, std::string_view options)
{
    std::map<std::string, std::string> macros{
        {"__CUDACC__", "1"}, {"__NVCC__", "1"},          {"__CUDACC_VER_MAJOR__", "13"},
        {"__linux__", "1"},  {"__cplusplus", "202002L"}, {"__CUDA_ARCH__", std::to_string(architecture)}};
    for (const std::string_view option : split(options, ' ')) {
        if (option.starts_with("-D"))
            macros.insert(splitDefine(option.substr(2)));
    }
    return macros;
}

bool asksForHeader(std::string_view source, std::string_view names)
{
    return std::ranges::any_of(
        split(names, ' '), [&](std::string_view name) { return contains(source, format("{}{}", headerPragma, name)); });
}

} // namespace kernelpad
