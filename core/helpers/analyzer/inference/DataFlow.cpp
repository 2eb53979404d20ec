#include "core/helpers/analyzer/inference/DataFlow.h"

#include <algorithm>

namespace kernelpad::inference {
namespace {

constexpr std::size_t mostSettings = 96;

template<typename Set>
bool addTo(Set &set, const Set &more)
{
    const Set before = set;
    set |= more;
    return set != before;
}

} // namespace

DataFlow::DataFlow(const ScalarCode &code, const std::vector<KnownArgument> &arguments)
    : m_code(code)
    , m_arguments(arguments)
    , m_settingElements(arguments.size())
    , m_objects(code.instructions.size())
    , m_sources(code.instructions.size())
{
    findObjects();
    findInputs();
    findSources();
}

void DataFlow::findObjects()
{
    for (bool grows = true; std::exchange(grows, false);) {
        const auto pass = [&](Register to, Register from) {
            for (std::size_t at = 0; at < m_objects[from].size(); ++at) {
                if (const std::uint32_t object = m_objects[from][at]; std::ranges::count(m_objects[to], object) == 0) {
                    m_objects[to].push_back(object);
                    grows = true;
                }
            }
        };
        for (Register value = 0; value < m_objects.size(); ++value) {
            const Instruction &step = m_code[value];
            if (step.op == Op::Address)
                m_objects[value] = {static_cast<std::uint32_t>(step.constant)};
            if (step.op == Op::Add || step.op == Op::Subtract || step.op == Op::And)
                pass(value, step.a);
            if (step.op == Op::Select) {
                pass(value, step.b);
                pass(value, step.c);
            }
        }
        forEachMove(m_code, pass);
    }
}

std::pair<std::int64_t, bool> DataFlow::offsetOf(Register address) const
{
    std::pair<std::int64_t, bool> offset{0, true};
    for (; m_code[address].op == Op::Add; address = m_code[address].a) {
        const Instruction &step = m_code[m_code[address].b];
        offset = {offset.first + (step.op == Op::Constant ? step.constant % (1LL << 40) : 0),
                  offset.second && step.op == Op::Constant};
    }
    return {offset.first, offset.second && m_code[address].op == Op::Address};
}

void DataFlow::findInputs()
{
    std::vector<std::int64_t> ends(m_arguments.size()); // Of the fixed places; negative if there are other uses.
    for (const Instruction &step : m_code.instructions) {
        if (step.op < Op::Load || step.op > Op::Copy)
            continue;
        for (const Register address : {step.a, step.op == Op::Copy ? step.b : 0}) {
            const auto [offset, isFixed] = offsetOf(address);
            for (const std::uint32_t object : m_objects[address]) {
                if (object < ends.size() && ends[object] >= 0)
                    ends[object] =
                        step.op == Op::Load && isFixed && offset >= 0 ? std::max(ends[object], offset + 1) : -1;
            }
        }
    }
    for (std::uint32_t object = 0; object < m_arguments.size(); ++object) {
        const ElementType &type = m_arguments[object].type;
        const Object &known = m_code.objects[object];
        if (type.lanes.empty() || known.space == AddressSpace::Local || known.imageDimensions > 0)
            continue;
        const std::uint64_t elements = !known.isPointer    ? 1
                                       : ends[object] <= 0 ? 0
                                                           : (ends[object] - 1) / type.size + 1;
        const bool hasIntegers = !std::ranges::all_of(type.lanes, isFloating, &Lane::type);
        const bool isSetting =
            elements > 0 && elements * type.lanes.size() <= mostSettings && (hasIntegers || !known.isPointer);
        m_settingElements[object] = isSetting ? elements : 0;
        for (std::size_t lane = 0; lane < (isSetting ? elements : 1) * type.lanes.size(); ++lane) {
            if (isSetting || lane == 0 || (type.isRecord && type.lanes[lane].field() != type.lanes[lane - 1].field()))
                m_inputs.push_back({object, lane, type.lanes[lane % type.lanes.size()].type, isSetting});
        }
    }
}

std::size_t DataFlow::inputOf(std::uint32_t object, std::size_t lane) const
{
    const auto after = std::ranges::upper_bound(m_inputs, std::pair(object, lane), {},
                                                [](const Input &input) { return std::pair(input.object, input.lane); });
    return after - m_inputs.begin() - 1;
}

std::optional<std::size_t> DataFlow::inputAt(Register load) const
{
    const std::vector<std::uint32_t> &objects = m_objects[m_code[load].a];
    if (objects.size() != 1 || std::ranges::count(m_inputs, objects[0], &Input::object) == 0)
        return {};
    const ElementType &type = m_arguments[objects[0]].type;
    const auto size = static_cast<std::int64_t>(type.size);
    const auto [offset, isFixed] = offsetOf(m_code[load].a);
    const auto holds = [&, inElement = std::size_t((offset % size + size) % size)](const Lane &lane) {
        return lane.offset <= inElement && inElement < lane.offset + sizeOf(lane.type);
    };
    const auto lane = std::ranges::find_if(type.lanes, holds);
    const bool isSetting = m_settingElements[objects[0]] > 0;
    if (lane == type.lanes.end()
        || (isSetting
            && (!isFixed || offset < 0 || std::cmp_greater_equal(offset / size, m_settingElements[objects[0]]))))
        return {};
    return inputOf(objects[0], (isSetting ? offset / size * type.lanes.size() : 0) + (lane - type.lanes.begin()));
}

void DataFlow::findSources()
{
    // A value has two sets: all that it depends on, and those inputs whose sign it may have.
    std::vector<InputSet> signs(m_sources.size());
    std::vector<InputSet> stored(m_code.objects.size());
    std::vector<InputSet> storedSigns(m_code.objects.size());
    for (std::size_t input = 0; input < m_inputs.size(); ++input) {
        storedSigns[m_inputs[input].object] = stored[m_inputs[input].object].set(input % InputSet().size());
        m_buffers.set(input % InputSet().size(), !m_inputs[input].isSetting);
    }

    for (bool grows = true; std::exchange(grows, false);) {
        for (Register value = 0; value < m_sources.size(); ++value) {
            const Instruction &step = m_code[value];
            InputSet all = m_sources[step.a] | m_sources[step.b] | m_sources[step.c];
            InputSet sign = (step.op == Op::Select ? InputSet() : signs[step.a]) | signs[step.b] | signs[step.c];
            if (const auto input = step.op == Op::Load ? inputAt(value) : std::nullopt) {
                all |= sign = InputSet().set(*input % InputSet().size());
            } else if (step.op == Op::Load || step.op == Op::Atomic) {
                sign = {};
                for (const std::uint32_t object : m_objects[step.a]) {
                    all |= stored[object];
                    sign |= storedSigns[object];
                }
            } else if (step.op == Op::Store || step.op == Op::Copy) {
                for (const std::uint32_t source : m_objects[step.op == Op::Copy ? step.b : 0])
                    all |= stored[source];
                for (const std::uint32_t object : m_objects[step.a]) {
                    if (m_code.objects[object].space != AddressSpace::Global)
                        grows = addTo(stored[object], all) || addTo(storedSigns[object], signs[step.b]) || grows;
                }
            }
            const MathFunction *function = step.op == Op::Math ? &mathFunctions()[step.constant] : nullptr;
            if ((function && function->givesPositive) || (step.op == Op::RealMultiply && step.a == step.b))
                sign = {};
            if (step.op == Op::RealDivide || step.op == Op::Divide || step.op == Op::Remainder)
                m_wantedPositive |= signs[step.b];
            if (function && function->needsPositive)
                m_wantedPositive |= signs[step.a];
            grows = addTo(m_sources[value], all) || grows;
            grows = addTo(signs[value], sign) || grows;
        }
        forEachMove(m_code, [&](Register phi, Register value) {
            grows = addTo(m_sources[phi], m_sources[value]) || grows;
            grows = addTo(signs[phi], signs[value]) || grows;
        });
    }
}

} // namespace kernelpad::inference
