#pragma once

#include "core/helpers/simulator/KernelMap.h"

namespace kernelpad::tracer {

/// Follows which cells of global memory each value is computed from, through one group's values and its private and
/// local memory. Two work-items that compute equal values from different cells agree only by the luck of the input.
class Lineage
{
public:
    /// Sums of the cells' hashes, so that the order of operands does not matter.
    struct Origin
    {
        std::uint32_t cells = 0;
        std::uint32_t indexes = 0; ///< The cells that chose the addresses of `cells`.
        bool isSpoilt = false;

        void add(const Origin &other);
        bool operator==(const Origin &) const = default;
    };

    Lineage(const KernelMap &map, std::uint64_t groupSize);

    /// The calls that follow are about this work-item.
    void turnTo(std::uint16_t item);
    void allocate(std::uint32_t slot) { variableAt(*m_private, slot) = {}; }
    /// Makes the callee's copy of a struct that is passed by value.
    void duplicate(std::uint32_t from, std::uint32_t to);

    /// Handles a read or a write of a whole private scalar.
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
    /// Returns a hash of the cells that the written value comes from. The hash is 0 if there are none, or if the same
    /// cells also chose the address, as in seen[key] = key.
    std::uint32_t write(const Site &site, const Place &place);
    /// Marks the value that the current instruction has read as spoilt, because it was overwritten too early.
    void spoilLoad() { m_loaded.isSpoilt = true; }
    /// `value` is a number from Site::inputs.
    Origin originOf(std::uint32_t value) const { return m_values[value]; }
    /// Makes the current instruction's result come from that origin.
    void load(const Origin &origin) { m_loaded = origin; }
    /// Puts aside the values that the work-item needs behind a meeting, until its next turn.
    void keepLiveValues(const Site &meeting);
    /// Call this after the instruction's reads and writes.
    void executed(const Site &site, const oclgrind::WorkItem &workItem);

    /// Whether a work-item has taken a branch on a spoilt value.
    bool wasMisled() const { return m_wasMisled; }

private:
    struct Variable
    {
        Origin all; ///< The origin of every word beyond `words`.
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
    std::vector<std::vector<Variable>> m_items; ///< The private variables, by work-item and then by slot.
    std::vector<Variable> *m_private;
    std::vector<Variable> m_local; ///< The local variables, by slot.
    /// The origin of each value, by its number in Site::inputs. Without optimisation hardly any value lives across a
    /// barrier, so the work-items share this list.
    std::vector<Origin> m_values;
    std::vector<std::vector<std::pair<std::uint32_t, Origin>>> m_kept; ///< By work-item.
    Origin m_loaded;    ///< The origin of what the current instruction has loaded.
    Origin m_condition; ///< The origin of the last branch's condition, which chose the value of a ?:, && or ||.
    bool m_hasRead = false;
    bool m_wasMisled = false;
};

} // namespace kernelpad::tracer
