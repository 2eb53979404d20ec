#include "core/engine/Agreement.h"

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

Check checkOf(const RunResult &result)
{
    if (!result.verdict.ok())
        return {Check::Result::Wrong, result.verdict.message};
    if (result.wasChecked())
        return {Check::Result::Right, "the output matches"};
    return {Check::Result::Unchecked, "there is no expectation"};
}

Check compareOutputs(const RunResult &result, const RunResult &reference, const Tolerance &tolerance,
                     const std::stop_token &stop)
{
    Check check{Check::Result::Unchecked, "there is no output of one name and type to compare"};
    for (const auto &[name, own] : result.buffers) {
        const auto other = reference.buffers.find(name);
        if (other == reference.buffers.end() || !own.after.isLike(other->second.after))
            continue;
        if (own.changed.count + other->second.changed.count == 0)
            continue;
        const Buffer &expected = other->second.after;
        const Comparison comparison =
            compare(own.after, expected, own.comparison ? result.plan->find(name)->tolerance : tolerance, stop);
        if (const CellCount &cells = comparison.mismatches; cells.count > 0) {
            return {Check::Result::Wrong,
                    format("'{}' differs in {} of {}: {}{} is {}, not {}", name, formatCount(cells.count),
                           formatCount(expected.valueCount(), "value"), name, expected.subscript(comparison.worst),
                           own.after.text(comparison.worst), expected.text(comparison.worst))};
        }
        check = {Check::Result::Right, "the outputs agree"};
    }
    return check;
}

} // namespace kernelpad
