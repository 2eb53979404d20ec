#include "core/helpers/analyzer/inference/Task.h"

#include <algorithm>

namespace kernelpad::inference {

using Kind = Atom::Kind;

Task::Task(const ScalarCode &code, LaunchQuestion asked)
    : question(std::move(asked))
    , arguments(withElementTypes(code, question.arguments))
    , model(code, arguments)
    , ranges(idRangesOf(model))
    , scalars(model, ranges)
    , data(dataRolesOf(model))
    , dimensions(model.dimensions)
{
    const Range &given = question.range;
    for (std::size_t dimension = 0; dimension < code.requiredGroupSize.size(); ++dimension)
        dimensions = std::max(dimensions, code.requiredGroupSize[dimension] > 1 ? dimension + 1 : 0);
    dimensions =
        std::min<std::size_t>(3, given.global.empty() ? std::max({dimensions, given.local.size(), given.offset.size()})
                                                      : given.global.size());
    question.maxItemSizes.resize(3, 1);
    question.range.global.resize(std::min<std::size_t>(3, given.global.size()));
}

std::optional<Polynomial> Task::givenValueOf(AtomId atom) const
{
    const Atom &own = model.atoms[atom];
    if (own.kind == Kind::ImageSize && std::cmp_less(own.detail, arguments[own.number].shape.size()))
        return model.atom(Kind::GivenSize, own.number, std::ssize(arguments[own.number].shape) - 1 - own.detail);
    if (own.kind != Kind::Scalar || !arguments[own.number].bytes)
        return {};
    const KnownArgument &argument = arguments[own.number];
    const Lane &lane = argument.type.lanes[own.detail % argument.type.lanes.size()];
    const std::size_t offset = own.detail / argument.type.lanes.size() * argument.type.size + lane.offset;
    if (offset + sizeOf(lane.type) > argument.bytes->size())
        return 0;
    return std::visit([](auto number) { return static_cast<std::int64_t>(number); },
                      load(lane.type, argument.bytes->data() + offset));
}

std::int64_t GivenNumbers::at(std::uint64_t element) const
{
    return std::visit([](auto number) { return static_cast<std::int64_t>(number); }, buffer.at({element, lane}));
}

const GivenNumbers *Task::numbersOf(std::size_t input) const
{
    const Input &own = model.flow.inputs()[input];
    const KnownArgument &argument = arguments[own.object];
    if (!argument.bytes || argument.bytes->size() < argument.type.size)
        return nullptr;
    const auto [place, isNew] = m_numbers.try_emplace(
        input, GivenNumbers{{argument.type, {argument.bytes->size() / argument.type.size}, argument.bytes}});
    GivenNumbers &numbers = place->second;
    const std::vector<Lane> &lanes = argument.type.lanes;
    for (std::size_t lane = lanes.size(); isNew && lane-- > own.lane;) {
        numbers.lane = lane;
        for (std::uint64_t element = 0, count = numbers.buffer.count();
             element < count && model.flow.inputOf(own.object, lane) == input && !isFloating(lanes[lane].type);
             ++element) {
            const std::int64_t value = numbers.at(element);
            numbers.isSorted = numbers.isSorted && value >= numbers.highest;
            numbers.lowest = std::min(numbers.lowest, value);
            numbers.highest = std::max(numbers.highest, value);
        }
    }
    return &numbers;
}

bool Task::isLengthOfProblem(AtomId length) const
{
    const IdRange &range = ranges.at(model.atoms[length].number);
    return range.demands.empty() && !range.sharesOut;
}

bool Task::isOpenSize(AtomId atom) const
{
    if (model.atoms[atom].kind == Kind::Length) {
        const auto unused = scalars.unusedLengths.at(model.atoms[atom].number);
        const auto hasRows = [](const KnownArgument &argument) { return argument.shape.size() > 1; };
        if (scalars.squareSide && !givenValueOf(*scalars.squareSide)
            && ranges.at(model.atoms[atom].number).demands.empty())
            return !question.range.global.empty() || std::ranges::any_of(arguments, hasRows);
        return !unused || givenValueOf(*unused);
    }
    const Role role = scalars.roleOf(atom);
    return (role >= Role::Divisor || role == Role::Radius) && !givenValueOf(atom);
}

} // namespace kernelpad::inference
