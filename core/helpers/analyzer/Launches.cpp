#include "core/helpers/analyzer/Launches.h"

#include "core/helpers/analyzer/TranslationUnit.h"
#include "core/helpers/analyzer/inference/InferLaunch.h"

#include <list>

namespace kernelpad {
namespace {

using inference::CompiledSource;

std::unique_ptr<CompiledSource> compile(const protocol::Analyze &program)
{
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
    constexpr std::size_t mostKept = 8; // A sweep builds several at a time.
    static std::list<std::pair<protocol::Analyze, std::unique_ptr<CompiledSource>>> kept;
    const auto found = std::ranges::find(
        kept, program, [](const auto &entry) -> auto & { return entry.first; });
    if (found != kept.end())
        return *found->second;
    kept.emplace_front(program, compile(program));
    kept.resize(std::min(kept.size(), mostKept));
    return *kept.front().second;
}

} // namespace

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
