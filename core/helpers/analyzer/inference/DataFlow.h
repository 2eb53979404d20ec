#pragma once

#include "core/helpers/analyzer/lowering/ScalarCode.h"
#include "core/model/Inference.h"

#include <bitset>

namespace kernelpad::inference {

/// What gets one value or one fill: a number of a value argument, a field of a buffer's elements, or a whole buffer.
struct Input
{
    std::uint32_t object = 0;
    std::size_t lane = 0; ///< The field's first lane. For a setting, this is its position among the argument's numbers.
    ScalarType type = ScalarType::Int;
    /// Whether the input is one number for the whole launch: part of a value argument, or of a small buffer that the
    /// kernel only reads, and only at fixed indexes.
    bool isSetting = false;
};

/// A set of inputs. If there are more inputs than bits, several share a bit.
using InputSet = std::bitset<192>;

/// Which inputs each value depends on, and which objects each address may point into.
class DataFlow
{
public:
    DataFlow(const ScalarCode &code, const std::vector<KnownArgument> &arguments);

    const std::vector<Input> &inputs() const { return m_inputs; }
    static bool has(const InputSet &set, std::size_t input) { return set[input % set.size()]; }

    const InputSet &sourcesOf(Register value) const { return m_sources[value]; }
    /// The inputs that are not settings.
    const InputSet &buffers() const { return m_buffers; }
    /// The inputs whose zeros and negative numbers would reach a divisor, a root or a logarithm.
    const InputSet &wantedPositive() const { return m_wantedPositive; }
    const std::vector<std::uint32_t> &objectsAt(Register address) const { return m_objects[address]; }
    /// The one input that a load reads, if there is one.
    std::optional<std::size_t> inputAt(Register load) const;
    std::size_t inputOf(std::uint32_t object, std::size_t lane) const;
    /// How many elements a buffer of settings has, or 0 for any other argument.
    std::uint64_t settingElements(std::uint32_t object) const { return m_settingElements[object]; }

private:
    void findObjects();
    void findInputs();
    void findSources();
    /// The constant part of an address's offset, and whether the whole offset is constant.
    std::pair<std::int64_t, bool> offsetOf(Register address) const;

    const ScalarCode &m_code;
    const std::vector<KnownArgument> &m_arguments;
    std::vector<Input> m_inputs;
    std::vector<std::uint64_t> m_settingElements;
    std::vector<std::vector<std::uint32_t>> m_objects;
    std::vector<InputSet> m_sources;
    InputSet m_buffers;
    InputSet m_wantedPositive;
};

/// Calls `visit(phi, value)` for each way into each phi.
template<typename Visit>
void forEachMove(const ScalarCode &code, Visit visit)
{
    for (const Block &block : code.blocks) {
        for (const Edge &edge : block.edges) {
            for (const auto &[phi, value] : edge.moves)
                visit(phi, value);
        }
    }
}

} // namespace kernelpad::inference
