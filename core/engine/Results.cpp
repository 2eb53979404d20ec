#include "core/engine/Results.h"

#include "core/project/Scripts.h"

#include <atomic>

namespace kernelpad {

bool RunResult::wasChecked() const
{
    return std::ranges::any_of(buffers, [](const auto &buffer) { return buffer.second.comparison.has_value(); });
}

std::string RunResult::closeness() const
{
    std::vector<Comparison> comparisons;
    for (const auto &[name, buffer] : buffers) {
        if (buffer.comparison)
            comparisons.push_back(*buffer.comparison);
    }
    return closenessOf(comparisons);
}

std::string explainErrors(const Comparison &comparison)
{
    // There is no relative error where zero is expected.
    return i18n("largest error {:.3g}{}", comparison.largestError,
                comparison.largestRelativeError > 0 ? i18n(", relative {:.3g}", comparison.largestRelativeError) : "");
}

std::string closenessOf(const std::vector<Comparison> &comparisons)
{
    Comparison all;
    for (const Comparison &each : comparisons) {
        all.largestError = std::max(all.largestError, each.largestError);
        all.largestRelativeError = std::max(all.largestRelativeError, each.largestRelativeError);
    }
    return all.largestError == 0 ? i18n("exactly") : format("({})", explainErrors(all));
}

std::string explainSizeOfMismatch(const Comparison &comparison)
{
    return format(" ({}){}", explainErrors(comparison),
                  comparison.looksLikeRounding ? i18n(
                      ". Only the last digits differ, which looks like rounding, as in a long sum of floats: compute "
                      "more exactly, or set a wider tolerance")
                                               : "");
}

std::string explainNans(const std::string &name, const BufferResult &result)
{
    return result.nans.count == 0
               ? std::string()
               : i18n("'{0}' holds {1}; the first is {0}{2}", name, formatCount(result.nans.count, "NaN"),
                      result.after.subscript(result.nans.first));
}

std::string explainCut(std::uint64_t droppedBytes)
{
    return i18n("the printf output was cut, and {} more is not shown. Print from fewer work-items, as in "
                "if (get_global_id(0) == 0)",
                formatBytes(double(droppedBytes)));
}

std::string explainDoubt(const Comparison &comparison)
{
    if (comparison.zerosWouldMatch)
        return i18n(
            "every expected value is within the tolerance of 0, so zeros would match too; set a smaller absolute "
            "tolerance");
    if (comparison.expectedNans > 0)
        return i18n("the output has {}, and so does the expectation, in the same places",
                    formatCount(comparison.expectedNans, "NaN"));
    return {};
}

Buffer bufferAfter(const Plan &plan, std::size_t argument, const std::vector<BytesPtr> &outputs)
{
    const PlannedArgument &planned = plan.arguments[argument];
    Buffer after = planned.data;
    if (const BytesPtr &output = outputs[planned.binding == Binding::Alias ? planned.aliasOf : argument])
        after.bytes = output;
    if (plan.script && after.bytes->size() != planned.data.bytes->size())
        after.shape = {after.bytes->size() / after.type.size};
    return after;
}

CellCount poisonedCells(const Buffer &after, const Buffer *again)
{
    return cellsFilledWith(after, firstPoison, again ? *again : after, again ? secondPoison : firstPoison);
}

RunResultPtr judge(const PlanPtr &plan, const std::vector<BytesPtr> &outputs,
                   const std::map<std::string, CellCount> &unwritten, const std::stop_token &stop, const ScriptLog &log)
{
    RunResult run{.plan = plan, .scriptSteps = log.stepCount};
    if (plan->script && plan->script->stepLimit <= log.stepCount)
        run.pausedAfter = describeStep(log.last, *plan);
    std::vector<std::string> faults;
    for (std::size_t index = 0; index < plan->arguments.size(); ++index) {
        const PlannedArgument &argument = plan->arguments[index];
        if (!argument.hasContents())
            continue;
        BufferResult &result = run.buffers[argument.info.name];
        result.after = bufferAfter(*plan, index, outputs);
        const CellCount all{result.after.valueCount()};
        if (result.after.bytes != argument.data.bytes)
            result.changed = result.after.isLike(argument.data) ? changedCells(argument.data, result.after, stop) : all;
        if (argument.expected)
            result.comparison =
                argument.expected->count() == result.after.count()
                    ? compare(result.after, *argument.expected, argument.tolerance, stop, plan->inputs())
                    : Comparison{.mismatches = all, .largestError = INFINITY, .largestRelativeError = INFINITY};
        if (result.changed.count > 0)
            result.nans = nanCells(result.after, stop);
        if (const auto found = unwritten.find(argument.info.name); found != unwritten.end())
            result.unwritten = found->second;
        if (result.isWrong())
            faults.push_back(explainMismatch(argument, result));
    }
    if (!faults.empty() && !run.pausedAfter)
        run.verdict = {Status::Mismatch,
                       (plan->step > 1 ? i18n("in step {}, ", formatCount(plan->step)) : "") + join(faults, "\n")};

    static std::atomic<std::uint64_t> lastSerial;
    run.feedback = {.steps = plan->step, .serial = ++lastSerial};
    for (const PlannedArgument &argument : plan->arguments) {
        if (!argument.feed.empty() && run.buffers.at(argument.feed).after.isLike(argument.data))
            run.feedback.inputs[argument.info.name] = {run.buffers.at(argument.feed).after.bytes, argument.recipe};
    }
    return std::make_shared<const RunResult>(std::move(run));
}

std::string explainMismatch(const PlannedArgument &argument, const BufferResult &result)
{
    const std::string &name = argument.info.name;
    const Buffer &after = result.after;
    if (result.unwritten.count > 0) {
        return i18n("the kernel must write all of '{0}', but did not write {1} of its {2}; the first is {0}{3}", name,
                    formatCount(result.unwritten.count), formatCount(after.valueCount(), "value"),
                    after.subscript(result.unwritten.first));
    }
    if (!result.comparison || !argument.expected || result.comparison->mismatches.count == 0)
        return {};
    if (argument.expected->count() != after.count())
        return i18n("'{}' has {} after the script, and its expectation has {}", name,
                    formatCount(after.count(), "element"), formatCount(argument.expected->count()));
    const auto describe = [&, &expected = *argument.expected](Cell cell) {
        return i18n("{}{} is {}, expected {}", name, after.subscript(cell), after.text(cell), expected.text(cell));
    };
    const CellCount &mismatches = result.comparison->mismatches;
    const Cell worst = result.comparison->worst;
    return i18n("'{}' is not as expected in {} of {}: {}{}{}{}", name, formatCount(mismatches.count),
                formatCount(after.valueCount(), "value"), describe(mismatches.first),
                worst == mismatches.first ? "" : i18n("; at worst, ") + describe(worst),
                result.nans.count > result.comparison->expectedNans
                    ? i18n("; it holds ") + formatCount(result.nans.count, "NaN")
                    : "",
                explainSizeOfMismatch(*result.comparison));
}

} // namespace kernelpad
