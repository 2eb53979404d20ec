#include "core/helpers/analyzer/Compilations.h"

#include "core/helpers/analyzer/TranslationUnit.h"
#include "core/helpers/analyzer/inference/InferLaunch.h"
#include "core/helpers/analyzer/spir/Precompiler.h"
#include "core/languages/cuda/CudaLanguage.h"

#include <list>

namespace kernelpad {
namespace {

using inference::CompiledSource;

constexpr std::size_t mostKept = 8; // A sweep builds several at a time.

/// Keeps what `make` gives for the latest few keys.
template<typename Key, typename Make>
auto &recent(const Key &key, Make make)
{
    static std::list<std::pair<Key, decltype(make())>> kept;
    const auto found = std::ranges::find_if(kept, [&](const auto &entry) { return entry.first == key; });
    if (found != kept.end())
        return *found->second;
    kept.emplace_front(key, make());
    kept.resize(std::min(kept.size(), mostKept));
    return *kept.front().second;
}

Precompiler &precompilerOf(protocol::Analyze program, CompileTarget target)
{
    program.kernels.clear();
    const bool addsFunctions = target == CompileTarget::Simulator && !isCuda(program.options);
    return recent(std::pair(program, addsFunctions),
                  [&] { return std::make_unique<Precompiler>(program, addsFunctions); });
}

std::unique_ptr<CompiledSource> compile(const protocol::Analyze &program)
{
    if (isCuda(program.options)) {
        Precompiler &precompiler = precompilerOf(program, CompileTarget::Simulator);
        return std::make_unique<CompiledSource>(precompiler.compiledFor(CompileTarget::Simulator),
                                                precompiler.defines());
    }
    const std::string prelude = "\n#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n" + macroLinesFor(program);
    std::unique_ptr<CompiledSource> source;
    const Outcome outcome =
        attempt([&] { source = std::make_unique<CompiledSource>(prelude, program.source, standardFor(program)); });
    // Drivers take the functions of later versions without being asked to.
    if (!source
        && !attempt([&] { source = std::make_unique<CompiledSource>(prelude, program.source, "-cl-std=CL2.0"); }).ok())
        throw Error(outcome);
    return source;
}

CompiledSource &compiled(const protocol::Analyze &program)
{
    return recent(program, [&] { return compile(program); });
}

} // namespace

Precompiled precompile(const protocol::Precompile &request)
{
    return precompilerOf(request.program, request.target).compiledFor(request.target);
}

protocol::Analysis layoutsOfCudaArguments(const protocol::Analyze &program)
{
    return precompilerOf(program, CompileTarget::Signatures).layouts();
}

SourceDescription describeSource(const protocol::Analyze &program)
{
    CompiledSource &source = compiled(program);
    return {source.kernels(), source.defines(), source.pixelFamilies()};
}

InferredLaunch inferLaunch(const protocol::Infer &request)
{
    return inference::inferLaunch(compiled(request.program), request.program.source, request.question,
                                  definesOf(request.program));
}

} // namespace kernelpad
