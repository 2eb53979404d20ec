#include "core/helpers/simulator/SpinLocks.h"

namespace kernelpad::tracer {

namespace {

/// A loop that retries an update compares with what it has read, and not with a constant.
bool triesLock(const Site &site)
{
    return site.builtIn.starts_with("atom") && (site.builtIn.ends_with("xchg") || site.builtIn.ends_with("_or"))
           && llvm::isa<llvm::Constant>(site.instruction->getOperand(1));
}

bool isMadeFrom(const llvm::Value *value, const llvm::Value *part)
{
    const auto *instruction = llvm::dyn_cast<llvm::Instruction>(value);
    return value == part
           || (instruction && !llvm::isa<llvm::PHINode>(instruction)
               && std::ranges::any_of(instruction->operands(),
                                      [&](const llvm::Use &operand) { return isMadeFrom(operand.get(), part); }));
}

} // namespace

void findSpinLock(std::span<Site> loop)
{
    const auto attempt = std::ranges::find_if(loop, triesLock);
    if (attempt == loop.end())
        return;
    const auto onlyWaits = [&](const Site &site) {
        if (const auto *store = llvm::dyn_cast<llvm::StoreInst>(site.instruction))
            return site.isPlainVariable && !isMadeFrom(attempt->instruction->getOperand(0), store->getPointerOperand());
        return &site == &*attempt || !llvm::isa<llvm::CallInst>(site.instruction) || site.builtIn.starts_with("get_")
               || site.builtIn.starts_with("llvm.dbg") || site.builtIn.ends_with("mem_fence");
    };
    // Its answer must decide something, directly or through a variable.
    if (!attempt->instruction->use_empty() && std::ranges::all_of(loop, onlyWaits))
        attempt->role = Site::Role::Spin;
}

SpinLocks::SpinLocks(const IndexSpace &space, std::uint64_t lanes, std::vector<Incident> &incidents)
    : m_lanes(lanes)
    , m_isAlone(space.itemCount() == 1)
    , m_incidents(incidents)
    , m_held(space.groupSize(), {noObject, 0})
{}

void SpinLocks::accessWithLock(const Site &site, const Place &place, const Party &party, std::uint16_t item)
{
    const Lock lock{place.object, place.offset};
    addTo(m_incidents, {Incident::Cause::Locked, party, {}, place.object});
    if (site.role == Site::Role::Spin) {
        m_held[item] = lock;
        const Party earlier = std::exchange(m_last[{lock, item / m_lanes}], party);
        if (m_isAlone || (earlier.line == party.line && earlier.item != party.item))
            addTo(m_incidents, {Incident::Cause::SpinLock, m_isAlone ? party : earlier, party, place.object,
                                place.offset, place.size});
    } else if (party.use != Use::Read && m_held[item] == lock) {
        m_held[item].first = noObject;
    }
}

} // namespace kernelpad::tracer
