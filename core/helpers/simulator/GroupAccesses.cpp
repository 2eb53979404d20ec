// The part of GroupTrace that follows accesses to memory.

#include "core/helpers/simulator/GroupTrace.h"

namespace kernelpad::tracer {

Place GroupTrace::placeOf(AddressSpace space, std::uint64_t address, std::uint64_t size) const
{
    Place place = Place::of(space, address, static_cast<std::uint32_t>(size));
    if (space == AddressSpace::Private)
        place.object = m_definedness.privateObject(place.slot);
    else if (space == AddressSpace::Global)
        place.object = m_map.globalObject(place.slot);
    else if (place.slot < m_localObjects.size())
        place.object = m_localObjects[place.slot];
    return place;
}

void GroupTrace::access(const oclgrind::Memory &memory, const oclgrind::WorkItem *workItem, Use use,
                        std::uint64_t address, std::uint64_t size, const std::uint8_t *data)
{
    if (workItem)
        enter(*workItem, workItem->getCurrentInstruction());
    // Without optimisation, most accesses are of this kind.
    if (workItem && m_site->isPlainVariable) {
        const std::uint32_t slot = Place::of(AddressSpace::Private, address, 0).slot;
        m_lineage.accessVariable(*m_site, slot, use);
        if (!m_recorder && m_definedness.passesQuickly(slot, use))
            return;
    }
    Place place = placeOf(spaceOf(memory.getAddressSpace()), address, size);
    place.isInside = memory.isAddressValid(address, size);
    const Site *copy = workItem ? nullptr : m_copies.siteFor(place.object);
    const Site &site = copy ? *copy : *m_site;
    if (site.role == Site::Role::Print)
        return;

    Party party = partyAt(site, use);
    party.isCopy = !workItem;
    if (!place.isInside || !site.bounds.empty())
        checkBounds(site, place, party);
    if (m_map.isCuda() && place.space != AddressSpace::Private)
        checkAlignment(site, place, party);
    bool isSet = true;
    if (place.isInside && use != Use::Write)
        isSet = m_definedness.read(site, place);
    if (place.isInside && use != Use::Read)
        m_definedness.write(site, place);
    if (place.isInside && !site.isPlainVariable && use != Use::Write)
        m_lineage.read(site, place);
    const std::uint32_t lineage =
        place.isInside && !site.isPlainVariable && use != Use::Read ? m_lineage.write(site, place) : 0;
    m_hasMissed = m_hasMissed || (!place.isInside && workItem && use == Use::Read);

    const void *seen = use == Use::Write ? data : m_recorder && place.isInside ? memory.getPointer(address) : nullptr;
    if (use == Use::Read && site.isPiece)
        return;
    if (use == Use::Read && site.width != 0) {
        place.offset += site.shift;
        place.size = site.width;
        seen = seen ? static_cast<const std::byte *>(seen) + site.shift : nullptr;
    }
    if (place.space != AddressSpace::Private && place.object != noObject && !m_map.objects()[place.object].name.empty())
        accessShared(site, place, party,
                     use == Use::Atomic ? static_cast<const std::uint8_t *>(memory.getPointer(address)) : data,
                     lineage);
    if (m_recorder) {
        using Kind = TraceEvent::Kind;
        record(site, place, use, !place.isInside ? Kind::Outside : isSet ? Kind::Access : Kind::Unset, seen);
    }
}

/// CUDA's vectors are structs, which are copied. The simulator checks the alignment only of loads and stores.
void GroupTrace::checkAlignment(const Site &site, const Place &place, const Party &party)
{
    const auto *copy = llvm::dyn_cast<llvm::MemTransferInst>(site.instruction);
    if (copy
        && place.offset % (party.use == Use::Read ? copy->getSourceAlign() : copy->getDestAlign()).valueOrOne().value()
               != 0)
        report({Incident::Cause::Misaligned, party});
}

Touch GroupTrace::touchOf(const Site &site, const Place &place, Use use, const std::uint8_t *data)
{
    // In CUDA, a thread learns of another's fence from an atomic or from a volatile flag.
    const bool isSignal =
        m_map.hasCudaFence()
        && (use == Use::Atomic || (place.space == AddressSpace::Global && site.instruction->isVolatile()));
    if (isSignal && use != Use::Write)
        m_ordering.fence(m_item, warps::acquires);
    const bool failsToExchange =
        use == Use::Atomic && site.builtIn.ends_with("cmpxchg")
        && std::memcmp(data, m_workItem->getOperand(site.instruction->getOperand(1)).data, place.size) != 0;
    return site.feedsExchange || failsToExchange ? Touch::Peek : isSignal ? Touch::Atomic : static_cast<Touch>(use);
}

void GroupTrace::checkBounds(const Site &site, const Place &place, const Party &party)
{
    if (site.isPiece)
        return;
    Incident incident{Incident::Cause::Outside,
                      party,
                      {},
                      place.object,
                      place.offset + site.shift,
                      site.width != 0 ? site.width : place.size};
    incident.value = place.slot; // 0 for a null pointer.
    for (const Site::Bound &bound : site.bounds) {
        if (const std::int64_t index = m_workItem->getOperand(bound.index).getSInt();
            std::uint64_t(index) >= bound.length && bound.use.value_or(party.use) == party.use) {
            incident.cause = Incident::Cause::Index;
            incident.value = index;
            incident.limit = bound.length;
        }
    }
    if ((!place.isInside && site.role != Site::Role::Image) || incident.cause == Incident::Cause::Index)
        report(incident);
}

bool GroupTrace::canRace(const Place &place, Use use) const
{
    return place.space == AddressSpace::Local || place.object >= m_round.launch.arguments.size()
           || m_round.launch.arguments[place.object].download || use != Use::Read;
}

void GroupTrace::accessShared(const Site &site, Place place, const Party &party, const std::uint8_t *data,
                              std::uint32_t lineage)
{
    const LaunchArgument *argument =
        place.object < m_round.launch.arguments.size() ? &m_round.launch.arguments[place.object] : nullptr;
    if (argument && argument->access == (party.use == Use::Read ? Access::Write : Access::Read) && !site.isPiece)
        report({party.use == Use::Read ? Incident::Cause::WriteOnly : Incident::Cause::ReadOnly,
                party,
                {},
                place.object,
                place.offset,
                place.size});

    if (place.isInside && canRace(place, party.use)) {
        const Touch touch = touchOf(site, place, party.use, data);
        const bool isNarrow = party.use == Use::Atomic && std::exchange(m_isNextAtomicNarrow, false);
        const Barriers::Lap lap = party.isCopy ? 0 : m_barriers.lapAt(site, *m_workItem, m_item);
        if (m_races.access(place,
                           {touch, party.isCopy ? copyingGroup : m_item, site.line, lap, data, lineage, isNarrow}))
            m_lineage.spoilLoad();
        if (!party.isCopy)
            m_locks.access(site, place, party, m_item);
    }

    if (site.isPiece || site.role == Site::Role::Image)
        return;
    if (party.use == Use::Write && site.width != 0) {
        place.offset += site.shift;
        place.size = site.width;
    }
    count(site, place, party.use);
    if (place.isInside && !party.isCopy)
        m_patterns.access(site, place, party.use, m_item);
}

void GroupTrace::count(const Site &site, const Place &place, Use use)
{
    LineTally &line = m_lines[site.lineIndex];
    const bool isGlobal = place.space == AddressSpace::Global;
    (isGlobal ? line.globalLoads : line.localLoads) += use == Use::Write ? 0 : 1;
    (isGlobal ? line.globalStores : line.localStores) += use == Use::Read ? 0 : 1;
    line.globalBytes += !isGlobal ? 0 : use == Use::Atomic ? 2 * place.size : place.size;
}

void GroupTrace::record(const Site &site, const Place &place, Use use, TraceEvent::Kind kind, const void *data)
{
    if (place.object == noObject || m_map.objects()[place.object].name.empty())
        return;
    const TracedObject &object = m_map.objects()[place.object];
    if (place.offset < 0 || std::uint64_t(place.offset) + place.size > object.size)
        kind = TraceEvent::Kind::Outside;
    TracedPointer pointer{};
    if (object.isPointer && data && place.size == sizeof pointer) {
        const auto address = loadAs<std::uint64_t>(static_cast<const std::byte *>(data));
        const Place target = placeOf(m_map.targetOf(place.object), address, 0);
        pointer = {target.offset, target.object < UINT16_MAX && target.slot != 0 ? target.object + 1 : 0};
        pointer.offset = pointer.objectFromOne == 0 ? address != 0 : pointer.offset;
        data = &pointer;
    }
    m_recorder->access({place.offset, place.size, place.object, site.line, 0, TraceEvent::noData, m_item, use, kind},
                       place.space, data);
}

} // namespace kernelpad::tracer
