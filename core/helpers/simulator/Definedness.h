#pragma once

#include "core/helpers/simulator/KernelMap.h"
#include "core/helpers/simulator/Shadow.h"

namespace kernelpad::tracer {

/// Follows values that were read from unwritten memory, through one group's values and its private and local memory.
/// Such a read is a fault only once it has an effect: on global memory, a branch or an address. The fault is then
/// reported at the line of the read.
class Definedness
{
public:
    Definedness(const KernelMap &map, const Launch &launch, std::uint64_t groupSize, std::uint64_t firstItem,
                std::vector<Incident> &incidents);

    /// The calls that follow are about this work-item.
    void turnTo(std::uint16_t item);

    /// Adds a block of private memory, which counts as unwritten unless `isSet`.
    void allocate(std::uint32_t slot, std::uint32_t object, std::uint32_t size, bool isSet);
    /// Makes the callee's copy of a struct that is passed by value.
    void duplicate(Place from, std::uint32_t to, std::uint32_t size);
    /// Sets the object that a copy from duplicate() stands for.
    void name(std::uint32_t slot, std::uint32_t object);
    std::uint32_t privateObject(std::uint32_t slot) const
    {
        return slot < m_item->memory.size() ? m_item->memory[slot].object : noObject;
    }

    /// Returns whether every meaningful byte of the place has been written, even if with an undefined value.
    bool read(const Site &site, const Place &place);
    void write(const Site &site, const Place &place);
    /// Only the colour components that the format stores need to be defined.
    void writePixel(const Site &site, const ImageFormat &format);
    /// A fast path for read() or write() of a whole private variable. It returns false, and the caller must take the
    /// slow path, if an unset value may be involved.
    bool passesQuickly(std::uint32_t slot, Use use)
    {
        Block *block = slot < m_item->memory.size() ? &m_item->memory[slot] : nullptr;
        if (block && use == Use::Write && m_item->values.empty() && block->marks.empty())
            block->all = 0;
        return block && block->isSet() && (use == Use::Read || m_item->values.empty());
    }
    /// Call this after the instruction's reads and writes.
    void executed(const Site &site, const oclgrind::WorkItem &workItem, const oclgrind::TypedValue &result)
    {
        if (m_loaded.origin != 0 || !m_item->values.empty())
            propagate(site, workItem, result);
    }

    /// A number for the unset read that a value comes from, or 0. It is for the component `lane`, or for any component
    /// if `lane` is not given.
    std::uint32_t originIn(const llvm::Value *value, std::optional<std::uint64_t> lane = {}) const;
    /// A new origin, for a read of a warp's lane that has offered no value.
    std::uint32_t addIdleLane(const Site &site, std::uint64_t lane);
    /// Makes the current instruction's result come from that origin.
    void load(std::uint32_t origin) { m_loaded = {origin}; }

    bool isWritten(std::uint32_t localObject, std::uint64_t offset) const;
    std::uint64_t bytesHeld() const;

private:
    /// Which bytes of a value come from a read of unwritten memory, and which read that was.
    struct Taint
    {
        std::uint32_t origin = 0; ///< One more than the read's index in `m_origins`; 0 for none.
        std::vector<bool> bytes;
    };
    /// A block of memory with a mark for each byte: 0 if the byte is set, `unwritten`, or the origin of the undefined
    /// value that was written to it.
    struct Block
    {
        static constexpr std::uint32_t unwritten = UINT32_MAX;

        std::uint32_t object = noObject;
        std::uint32_t size = 0;
        std::uint32_t all = 0; ///< The mark of every byte, while `marks` is empty.
        std::vector<std::uint32_t> marks;

        bool isSet() const { return all == 0 && marks.empty(); }
        std::uint32_t at(std::uint64_t offset) const { return marks.empty() ? all : marks[offset]; }
    };
    struct Item
    {
        std::vector<Block> memory; ///< The work-item's private memory, by slot.
        llvm::DenseMap<const llvm::Value *, Taint> values;
    };
    struct Origin
    {
        std::uint64_t offset = 0;
        std::uint32_t object = 0;
        std::uint32_t line = 0;
        std::uint16_t item = 0;
        bool isReported = false;
        bool isIdleLane = false; ///< `offset` is then the lane.
    };

    Block *blockAt(const Place &place);
    bool isUnsetBuffer(const Place &place) const;
    Taint stored(const Site &site, std::uint32_t size) const;
    void report(std::uint32_t origin, const Site &site, Incident::Effect effect);

    void propagate(const Site &site, const oclgrind::WorkItem &workItem, const oclgrind::TypedValue &result);
    void passAlong(const Site &site, const oclgrind::WorkItem &workItem);
    std::uint32_t originOfLane(const Site &site, const oclgrind::WorkItem &workItem, std::uint32_t lane) const;
    /// The taint of a mask's or a shift's result. These operations drop some of their operands' bytes.
    Taint bitwise(const Site &site, const oclgrind::WorkItem &workItem, const oclgrind::TypedValue &result) const;
    Taint taintOf(const llvm::Value *value) const { return m_item->values.lookup(value); }
    void set(const llvm::Value *value, Taint taint);

    const Launch &m_launch;
    std::uint64_t m_firstItem;
    std::vector<Incident> &m_incidents;
    std::vector<Item> m_items;
    Item *m_item;
    std::map<std::uint32_t, Block> m_local; ///< The group's local memory, by object.
    Shadow<char> m_global;                  ///< 1 where this group has written to a `noinit` buffer.
    std::vector<Origin> m_origins;
    Taint m_loaded; ///< The taint of what the current instruction has loaded.
    std::uint64_t m_markCount = 0;
};

} // namespace kernelpad::tracer
