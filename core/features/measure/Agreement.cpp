#include "core/features/measure/Agreement.h"
#include "core/base/Translation.h"

#include <cstring>

namespace kernelpad {

std::string differingInput(const Plan &a, const Plan &b, bool scalarsToo)
{
    // A size is the likelier cause than the buffers that follow it.
    std::vector<const PlannedArgument *> arguments;
    for (const PlannedArgument &argument : a.arguments)
        arguments.insert(argument.hasContents() ? arguments.end() : arguments.begin(), &argument);
    for (const PlannedArgument *argument : arguments) {
        const PlannedArgument &own = *argument;
        const PlannedArgument *other = b.find(own.info.name);
        if (!other || !own.data.bytes || !other->data.bytes || (!scalarsToo && !own.hasContents()))
            continue;
        const Bytes &x = *own.data.bytes;
        const Bytes &y = *other->data.bytes;
        if (x.size() != y.size() || (&x != &y && std::memcmp(x.data(), y.data(), x.size()) != 0))
            return own.info.name;
    }
    for (const auto &[one, other] : {std::pair{&a, &b}, {&b, &a}}) {
        for (const PlannedArgument &argument : one->arguments) {
            if (scalarsToo && argument.isDefault && argument.data.bytes && !other->find(argument.info.name))
                return argument.info.name;
        }
    }
    return {};
}

Correctness correctnessOf(const RunResult &result)
{
    if (!result.verdict.ok())
        return {Correctness::Result::Wrong, result.verdict.message};
    std::string nans;
    for (const auto &[name, buffer] : result.buffers)
        nans += buffer.nans.count > 0 ? "; " + explainNans(name, buffer) : "";
    if (result.wasChecked())
        return {Correctness::Result::Right, i18n("the output matches ") + result.closeness() + nans};
    return {Correctness::Result::Unchecked, i18n("there is no expectation") + nans};
}

Correctness compareOutput(const std::string &name, const RunResult &result, const RunResult &reference,
                          const Tolerance &tolerance, const std::stop_token &stop, Comparison &comparison)
{
    const BufferResult &own = result.buffers.at(name);
    const Buffer &expected = reference.buffers.at(name).after;
    Tolerance bounds = own.comparison ? result.plan->find(name)->tolerance : tolerance;
    if (own.comparison && own.comparison->mismatches.count > 0)
        bounds.scale = nullptr; // The expectation's scale is not that of these values.
    comparison = compare(own.after, expected, bounds, stop, reference.plan->inputs());
    if (comparison.mismatches.count == 0)
        return {Correctness::Result::Right};
    return {Correctness::Result::Wrong,
            i18n("'{}' differs in {} of {}: {}{} is {}, not {}{}", name, formatCount(comparison.mismatches.count),
                 formatCount(expected.valueCount(), "value"), name, expected.subscript(comparison.worst),
                 own.after.text(comparison.worst), expected.text(comparison.worst), explainSizeOfMismatch(comparison))};
}

Correctness compareOutputs(const RunResult &result, const RunResult &reference, const Tolerance &tolerance,
                           const std::stop_token &stop)
{
    std::vector<Comparison> comparisons;
    std::uint64_t nans = 0;
    for (const auto &[name, own] : result.buffers) {
        const auto other = reference.buffers.find(name);
        if (other == reference.buffers.end() || !own.after.isLike(other->second.after))
            continue;
        if (own.changed.count + other->second.changed.count == 0)
            continue;
        if (Correctness check = compareOutput(name, result, reference, tolerance, stop, comparisons.emplace_back());
            check.isWrong())
            return check;
        nans += comparisons.back().expectedNans;
    }
    if (comparisons.empty())
        return {Correctness::Result::Unchecked,
                i18n("the two runs have no output with the same name and type to compare")};
    return {Correctness::Result::Right, i18n("the outputs agree {}{}", closenessOf(comparisons),
                                             nans > 0 ? i18n(", and both hold ") + formatCount(nans, "NaN") : "")};
}

} // namespace kernelpad
