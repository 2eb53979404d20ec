#include "core/helpers/simulator/ShuffledRun.h"

#include "core/helpers/simulator/Warps.h"

#include <list>
#include <random>

namespace kernelpad::tracer {
namespace {

using oclgrind::WorkItem;

constexpr std::uint64_t itemsAtOnce = 2048;
/// A work-item may wait for another in a loop that has no atomic.
constexpr std::uint64_t instructionsPerTurn = 1 << 12;
/// After so many turns, each takes one more atomic. Otherwise only one of all the work-items that retry an update would
/// succeed in each round.
constexpr std::uint32_t turnsPerAtomic = 8;

/// An exchange that throws the old value away. Storing a constant is how a lock is freed or a counter is reset.
bool overwrites(const Site &site)
{
    return site.builtIn.ends_with("_xchg") && site.instruction->use_empty()
           && !llvm::isa<llvm::Constant>(site.instruction->getOperand(1));
}

/// Whether an atomic's result goes into the value, directly or through variables.
bool isMadeFromAtomic(const llvm::Value *value, const KernelMap &map)
{
    llvm::SmallPtrSet<const llvm::Value *, 16> seen;
    for (std::vector<const llvm::Value *> waiting{value}; !waiting.empty();) {
        const auto *instruction = llvm::dyn_cast<llvm::Instruction>(waiting.back());
        waiting.pop_back();
        if (!instruction || !seen.insert(instruction).second)
            continue;
        if (map.siteOf(instruction, nullptr).builtIn.starts_with("atom"))
            return true;
        waiting.insert(waiting.end(), instruction->value_op_begin(), instruction->value_op_end());
        for (const llvm::User *user : instruction->users()) {
            if (llvm::isa<llvm::AllocaInst>(instruction) && llvm::isa<llvm::StoreInst>(user))
                waiting.push_back(user);
        }
    }
    return false;
}

class ShuffledRun
{
public:
    ShuffledRun(const oclgrind::KernelInvocation &invocation, const KernelMap &map, const IndexSpace &space,
                const TraceOrder &order)
        : m_invocation(invocation)
        , m_map(map)
        , m_space(space)
        , m_limit(order.groupInstructions)
        , m_random(order.orderSeed)
        , m_waiting(order.groups)
    {
        shuffle(m_waiting);
    }

    TraceRound run()
    {
        try {
            while (startGroups(), !m_groups.empty())
                takeTurns();
        } catch (const oclgrind::FatalError &) {
            m_round.halt.cause = m_round.tally.instructions > m_limit ? Halt::Cause::Length : Halt::Cause::Unsupported;
        }
        useWarpSchedule(nullptr);
        return std::move(m_round);
    }

private:
    /// The last change that an atomic has made to a cell.
    struct Change
    {
        std::uint64_t number = 0;
        Party by;
    };
    using Changes = std::unordered_map<std::uint64_t, Change>; ///< By address.

    struct Group;
    struct Item
    {
        WorkItem *simulated = nullptr;
        Group *group = nullptr;
        std::uint64_t number = 0;
        std::uint32_t turns = 0;
        // The cell of its last atomic, if it has used the value that it found there.
        const Change *readCell = nullptr;
        std::uint64_t readChange = 0;
        std::uint32_t readLine = 0;
    };
    struct Group
    {
        std::unique_ptr<oclgrind::WorkGroup> simulated;
        std::shared_ptr<WarpSchedule> warps;
        std::vector<Item> items;
        Changes changes;
    };

    /// Not std::shuffle, whose order differs between libraries.
    template<typename T>
    void shuffle(std::vector<T> &values)
    {
        for (std::size_t left = values.size(); left > 1; --left)
            std::swap(values[left - 1], values[m_random() % left]);
    }

    void startGroups()
    {
        const std::uint64_t most = std::clamp<std::uint64_t>(itemsAtOnce / m_space.groupSize(), 2, 16);
        for (; m_groups.size() < most && !m_waiting.empty(); m_waiting.pop_back()) {
            const Triple id = tripleOf(m_waiting.back(), m_space.groups);
            oclgrind::Size3 size = m_invocation.getLocalSize();
            for (unsigned axis = 0; axis < 3; ++axis)
                size[axis] = std::min(size[axis], m_invocation.getGlobalSize()[axis] - id.at(axis) * size[axis]);
            Group &group = m_groups.emplace_back();
            group.simulated =
                std::make_unique<oclgrind::WorkGroup>(&m_invocation, oclgrind::Size3(id[0], id[1], id[2]), size);
            group.warps = makeWarpSchedule(*group.simulated);
            for (std::uint64_t index = 0; index < m_space.groupSize(); ++index) {
                if (const Triple at = tripleOf(index, m_space.local);
                    at[0] < size.x && at[1] < size.y && at[2] < size.z)
                    group.items.push_back({group.simulated->getWorkItem({at[0], at[1], at[2]}), &group,
                                           m_waiting.back() * m_space.groupSize() + index});
            }
        }
    }

    /// Gives each work-item that can go on one turn.
    void takeTurns()
    {
        std::vector<Item *> ready;
        for (Group &group : m_groups) {
            for (Item &item : group.items) {
                if (item.simulated->getState() == WorkItem::READY)
                    ready.push_back(&item);
            }
        }
        shuffle(ready);
        for (Item *item : ready)
            takeTurn(*item);
        m_round.tally.groups += m_groups.remove_if([](const Group &group) {
            if (!group.simulated->getNextWorkItem() && group.simulated->hasBarrier())
                group.simulated->clearBarrier();
            return group.simulated->getNextWorkItem() == nullptr;
        });
    }

    void takeTurn(Item &item)
    {
        useWarpSchedule(item.group->warps.get());
        std::uint32_t atomics = 1 + item.turns / turnsPerAtomic;
        for (std::uint64_t count = 0;
             count < instructionsPerTurn && atomics > 0 && item.simulated->getState() == WorkItem::READY; ++count) {
            if (++m_round.tally.instructions > m_limit)
                throw oclgrind::FatalError("halted", "", 0);
            const llvm::Instruction *instruction = item.simulated->getCurrentInstruction();
            const Site *call = llvm::isa<llvm::CallInst>(instruction) ? &m_map.siteOf(instruction, nullptr) : nullptr;
            if (call && call->builtIn.starts_with("atom")) {
                stepAtomic(item, *call);
                --atomics;
            } else {
                item.simulated->step();
            }
        }
        item.turns += atomics == 0 ? 1 : 0;
    }

    void stepAtomic(Item &item, const Site &site)
    {
        const llvm::Value *pointer = site.instruction->getOperand(0);
        const AddressSpace space = spaceOf(pointer->getType()->getPointerAddressSpace());
        const std::uint64_t address = item.simulated->getOperand(pointer).getPointer();
        const std::uint32_t size = oclgrind::getTypeSize(site.instruction->getType());
        const oclgrind::Memory &memory = space == AddressSpace::Local ? *item.group->simulated->getLocalMemory()
                                                                      : *m_invocation.getContext()->getGlobalMemory();
        const auto valueNow = [&] {
            std::uint64_t value = 0;
            if (size <= sizeof value && memory.isAddressValid(address, size))
                std::memcpy(&value, memory.getPointer(address), size);
            return value;
        };
        const std::uint64_t before = valueNow();
        item.simulated->step();

        Change &last = (space == AddressSpace::Local ? item.group->changes : m_globalChanges)[address];
        const Party party{item.number, site.line, Use::Atomic};
        const bool hasChanged = valueNow() != before;
        // Two work-items that both add 1 to what they have read store the same value, and still lose a count.
        if (item.readCell == &last && item.readChange != last.number && overwrites(site)
            && (hasChanged || isMadeFromAtomic(site.instruction->getOperand(1), m_map))) {
            const Place place = Place::of(space, address, size);
            addTo(m_round.incidents, {Incident::Cause::LostUpdate, party, last.by, objectAt(place, *item.group),
                                      place.offset, size, item.readLine});
        }
        if (hasChanged)
            last = {last.number + 1, party};
        item.readCell = site.instruction->use_empty() ? nullptr : &last;
        item.readChange = last.number;
        item.readLine = site.line;
    }

    std::uint32_t objectAt(const Place &place, const Group &group) const
    {
        if (place.space != AddressSpace::Local)
            return m_map.globalObject(place.slot);
        for (const auto &[value, object] : m_map.localObjects()) {
            if (Place::of(place.space, group.simulated->getLocalMemoryAddress(value), 0).slot == place.slot)
                return object;
        }
        return noObject;
    }

    const oclgrind::KernelInvocation &m_invocation;
    const KernelMap &m_map;
    const IndexSpace &m_space;
    std::uint64_t m_limit;
    std::mt19937_64 m_random;
    std::vector<std::uint64_t> m_waiting;
    std::list<Group> m_groups;
    Changes m_globalChanges;
    TraceRound m_round;
};

} // namespace

TraceRound runShuffled(const oclgrind::KernelInvocation &invocation, const KernelMap &map, const IndexSpace &space,
                       const TraceOrder &order)
{
    return ShuffledRun(invocation, map, space, order).run();
}

} // namespace kernelpad::tracer
