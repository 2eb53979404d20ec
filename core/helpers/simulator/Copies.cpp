#include "core/helpers/simulator/Copies.h"

namespace kernelpad::tracer {

Copies::Copies(std::uint64_t groupSize, std::uint64_t firstItem, std::vector<Incident> &incidents)
    : m_firstItem(firstItem)
    , m_incidents(incidents)
    , m_calls(groupSize)
{}

void Copies::start(const Copy &copy, std::uint16_t item)
{
    m_latest = m_sites[copy.target.first.object] = m_sites[copy.source.first.object] = copy.site;
    if (++m_calls[item] <= m_started)
        return;
    ++m_started;
    for (const Copy &earlier : m_underWay) {
        compare(copy, earlier, earlier.target, Use::Write);
        compare(copy, earlier, earlier.source, Use::Read);
        compare(earlier, copy, copy.source, Use::Read);
    }
    m_underWay.push_back(copy);
}

/// Nothing orders two copies that are under way together.
void Copies::compare(const Copy &writer, const Copy &other, const End &end, Use use)
{
    const Place &written = writer.target.first;
    if (written.object == noObject || written.object != end.first.object || writer.target.stride != 1
        || end.stride != 1)
        return;
    const std::int64_t start = std::max(written.offset, end.first.offset);
    if (std::uint64_t(start - written.offset) < writer.count * written.size
        && std::uint64_t(start - end.first.offset) < other.count * end.first.size)
        addTo(m_incidents, {Incident::Cause::Race, partyOf(other, use), partyOf(writer, Use::Write), written.object,
                            start, written.size});
}

void Copies::arrive(const Site &site, const oclgrind::WorkItem &workItem)
{
    if (!m_awaited.empty())
        return;
    const std::uint64_t count = workItem.getOperand(site.instruction->getOperand(0)).getUInt();
    const std::uint64_t address = workItem.getOperand(site.instruction->getOperand(1)).getPointer();
    const oclgrind::Memory &memory = *workItem.getPrivateMemory();
    constexpr std::uint64_t size = sizeof(std::uint64_t);
    for (std::uint64_t index = 0; index < count && memory.isAddressValid(address + index * size, size); ++index)
        m_awaited.push_back(
            loadAs<std::uint64_t>(static_cast<const std::byte *>(memory.getPointer(address + index * size))));
}

void Copies::passWait()
{
    std::erase_if(m_underWay, [&](const Copy &copy) { return std::ranges::count(m_awaited, copy.event) > 0; });
    m_awaited.clear();
}

void Copies::finish()
{
    for (const Copy &copy : m_underWay)
        addTo(m_incidents, {Incident::Cause::NoWait, partyOf(copy, Use::Write), {}, copy.target.first.object});
}

} // namespace kernelpad::tracer
