#include "core/helpers/simulator/Recorder.h"

namespace kernelpad::tracer {

Recorder::Recorder(const KernelMap &map, std::uint16_t followed, std::uint64_t cap)
    : m_map(map)
    , m_followed(followed)
    , m_cap(std::min<std::uint64_t>(cap / 2, 1 << 30))
    , m_recording{{{map.kernelLine(), map.kernelScope()}}, map.scopes()}
    , m_lastSteps(map.sites().size(), UINT32_MAX)
{}

bool Recorder::admits(std::uint64_t bytes)
{
    m_recording.areStepsCut = m_recording.areStepsCut || (m_used += bytes) > m_cap;
    return !m_recording.areStepsCut;
}

void Recorder::enter(const Site &site)
{
    if (std::exchange(m_isInside, true) || !site.isStatement)
        return;
    // A loop on one line takes a step for each round.
    if (site.line != m_recording.steps.back().line || m_lastSteps[site.index] == step() || step() == 0) {
        if (!admits(sizeof(Recording::Step)))
            return;
        m_recording.steps.push_back({site.line, site.scope});
    }
    m_lastSteps[site.index] = step();
    Recording::Step &current = m_recording.steps.back();
    if (m_recording.scopes[site.scope].variables.size() >= m_recording.scopes[current.scope].variables.size())
        current.scope = site.scope;
}

void Recorder::access(TraceEvent event, AddressSpace space, const void *data)
{
    if (space != AddressSpace::Private) {
        m_recording.areTouchesCut = (m_recording.touches.size() + 1) * sizeof event > m_cap;
        if (!m_recording.areTouchesCut)
            m_recording.touches.push_back(event);
    }
    const bool isRoutine =
        space == AddressSpace::Private && event.use == Use::Read && event.kind == TraceEvent::Kind::Access;
    if (isRoutine || !follows(event.item) || !admits(sizeof event + (data ? event.size : 0)))
        return;
    event.step = step();
    if (const auto *bytes = static_cast<const std::byte *>(data)) {
        event.data = static_cast<std::uint32_t>(m_recording.data.size());
        m_recording.data.insert(m_recording.data.end(), bytes, bytes + event.size);
    }
    m_recording.events.push_back(event);
}

void Recorder::declare(const Site &site)
{
    const auto size = static_cast<std::uint32_t>(site.isParameter ? 0 : m_map.objects()[site.object].size);
    if (admits(sizeof(TraceEvent)))
        m_recording.events.push_back({0, size, site.object, site.line, step(), TraceEvent::noData, m_followed,
                                      Use::Write, TraceEvent::Kind::Declaration});
}

void Recorder::passBarrier(std::uint32_t fences, std::uint32_t arrived, const oclgrind::WorkGroup &group,
                           const Definedness &definedness)
{
    std::uint64_t size = 0;
    for (const auto &[value, object] : m_map.localObjects())
        size += 2 * m_map.objects()[object].size;
    if (!admits(sizeof(Recording::Barrier) + size))
        return;

    std::vector<std::byte> &data = m_recording.data;
    m_recording.barriers.push_back({step(), fences, arrived, static_cast<std::uint32_t>(data.size())});
    for (const auto &[value, object] : m_map.localObjects()) {
        const auto *bytes =
            static_cast<const std::byte *>(group.getLocalMemory()->getPointer(group.getLocalMemoryAddress(value)));
        data.insert(data.end(), bytes, bytes + m_map.objects()[object].size);
        for (std::uint64_t offset = 0; offset < m_map.objects()[object].size; ++offset)
            data.push_back(std::byte{definedness.isWritten(object, offset)});
    }
}

} // namespace kernelpad::tracer
