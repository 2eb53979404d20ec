#include "core/features/check/Miscompilation.h"

#include "core/features/check/Simulation.h"
#include "core/languages/SourceTokens.h"

namespace kernelpad {
namespace {

/// The outputs may then depend on the order of the work-items, and two devices may both be right.
bool dependsOnOrder(std::string_view source)
{
    const std::vector<std::string_view> tokens = tokenise(source);
    return std::ranges::adjacent_find(tokens,
                                      [](std::string_view before, std::string_view name) {
                                          return (name.starts_with("atomic_") || name.starts_with("atom_"))
                                                 && (name.ends_with("xchg") || !isOneOf(before, "; { } ) else"));
                                      })
           != tokens.end();
}

/// The line of the expanded source, or 0 if there is none.
std::uint32_t lineAtRisk(const LaunchRequest &request, const Signatures &program)
{
    const int line = request.device.quirks.miscompilesBarrierBranches
                         ? request.project.language().lineOfJumpFromBarrierBranch(program.expandedSource)
                         : 0;
    return line == 0 || dependsOnOrder(program.expandedSource) ? 0 : static_cast<std::uint32_t>(line);
}

} // namespace

InspectionPtr withMiscompilation(const CheckScope &context, const LaunchedRun &run, InspectionPtr inspection)
{
    const Plan &plan = *run.plan;
    if (run.outputs.empty() || plan.script || plan.range.local.empty() || !inspection->isWhole()
        || !inspection->findings.empty())
        return inspection;
    const std::uint32_t line = lineAtRisk(run.request, run.build->program);
    if (line == 0)
        return inspection;

    const std::vector<BytesPtr> simulated = Simulation(context, run.plan).outputs();
    for (std::size_t index = 0; index < plan.arguments.size(); ++index) {
        const PlannedArgument &argument = plan.arguments[index];
        if (argument.binding != Binding::Buffer)
            continue;
        const Comparison comparison = compare(bufferAfter(plan, index, run.outputs),
                                              bufferAfter(plan, index, simulated), {}, context.job.stop, plan.inputs());
        if (comparison.mismatches.count == 0 || comparison.looksLikeRounding)
            continue;
        Inspection result = *inspection;
        result.findings.push_back(
            {.where = result.launch.sourceOf(line),
             .argument = argument.info.name,
             .message = format("PoCL 3.1 can compile a jump wrongly that follows a barrier in a branch, and its '{}' "
                               "differs from the simulator's in {}",
                               argument.info.name, formatCount(comparison.mismatches.count, "value")),
             .fix = "Replace the jump with an 'if' around the code that it skips, or choose another device",
             .example = {.first = {.line = line}}});
        return std::make_shared<const Inspection>(std::move(result));
    }
    return inspection;
}

} // namespace kernelpad
