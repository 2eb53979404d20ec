#pragma once

#include "core/helpers/simulator/KernelMap.h"

namespace kernelpad::tracer {

/// Follows which cells of global memory each value is computed from, through one group's values and its private and
/// local memory. Two work-items that compute equal values from other cells agree only by the luck of the input.
class Lineage
{
public:
    Lineage(const KernelMap &map, std::uint64_t groupSize);

    /// All that follows is about this work-item.
    void turnTo(std::uint16_t item);
    void allocate(std::uint32_t slot) { variableAt(*m_private, slot) = {}; }
    /// The callee's copy of a struct that is passed by value.
    void duplicate(std::uint32_t from, std::uint32_t to);

    /// For all of a private scalar.
    void accessVariable(const Site &site, std::uint32_t slot, Use use)
    {
        Variable &variable = variableAt(*m_private, slot);
        if (use == Use::Read) {
            m_loaded = variable.words.empty() ? variable.all : variable.words[0];
        } else {
            variable.all = m_values[site.inputs[0]];
            variable.words.clear();
        }
    }
    void read(const Site &site, Place place);
    /// Returns a hash of the cells that the value comes from. That is 0 for none, and for a value that comes from the
    /// very cells that chose its place, as in seen[key] = key.
    std::uint32_t write(const Site &site, const Place &place);
    /// What the instruction under way has read was overwritten too early.
    void spoilLoad() { m_loaded.isSpoilt = true; }
    /// Comes after the instruction's reads and writes.
    void executed(const Site &site, const oclgrind::WorkItem &workItem);

    /// Whether a work-item has taken a branch on a spoilt value.
    bool wasMisled() const { return m_wasMisled; }

private:
    /// Sums of the cells' hashes, so that the order of operands does not matter.
    struct Origin
    {
        std::uint32_t cells = 0;
        std::uint32_t indexes = 0; ///< The cells that chose those.
        bool isSpoilt = false;

        void add(const Origin &other);
        bool operator==(const Origin &) const = default;
    };
    struct Variable
    {
        Origin all; ///< Of the words beyond `words`.
        std::vector<Origin> words;
    };

    static Variable &variableAt(std::vector<Variable> &memory, std::uint32_t slot)
    {
        if (slot >= memory.size())
            memory.resize(slot + 1);
        return memory[slot];
    }
    Variable &variableAt(const Place &place)
    {
        return variableAt(place.space == AddressSpace::Local ? m_local : *m_private, place.slot);
    }
    void passAlong(const Site &site, const oclgrind::WorkItem &workItem);

    const KernelMap &m_map;
    std::vector<std::vector<Variable>> m_items; ///< By work-item, and then by slot.
    std::vector<Variable> *m_private;
    std::vector<Variable> m_local; ///< By slot.
    /// By the numbers in Site::inputs. Without optimisation hardly any lives across a barrier, so the work-items share
    /// them.
    std::vector<Origin> m_values;
    Origin m_loaded;    ///< By the instruction under way.
    Origin m_condition; ///< Of the last branch, which has chosen the value of ?:, && or ||.
    bool m_hasRead = false;
    bool m_wasMisled = false;
};

} // namespace kernelpad::tracer
