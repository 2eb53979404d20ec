#include "core/features/check/Miscompilation.h"

#include "core/base/Translation.h"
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

} // namespace

InspectionPtr withMiscompilation(const CheckScope &context, const LaunchedRun &run, InspectionPtr inspection)
{
    const Plan &plan = *run.plan;
    if (run.outputs.empty() || plan.script || plan.range.local.empty() || !inspection->isWhole()
        || !inspection->findings.empty())
        return inspection;
    const Workaround &workaround = run.build->workaround;
    const std::uint32_t line = workaround.doubtfulLine;
    if (line == 0 || dependsOnOrder(run.build->program.expandedSource))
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
             .message = i18n("{}, and its '{}' differs from the simulator's in {}", workaround.doubt,
                             argument.info.name, formatCount(comparison.mismatches.count, "value")),
             .fix = workaround.advice,
             .example = {.first = {.line = line}}});
        return std::make_shared<const Inspection>(std::move(result));
    }
    return inspection;
}

} // namespace kernelpad
