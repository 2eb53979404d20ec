#include "core/helpers/simulator/Patterns.h"

namespace kernelpad::tracer {

Patterns::Patterns(const MemoryModel &model, std::uint64_t firstItem, std::vector<AccessPattern> &patterns)
    : m_model(model)
    , m_firstItem(firstItem)
    , m_patterns(patterns)
{}

void Patterns::access(const Site &site, const Place &place, Use use, std::uint16_t item)
{
    if (item / m_model.lanes != m_subGroup) {
        flush();
        m_subGroup = item / m_model.lanes;
    }
    Stream &stream = m_streams[{site.index, use}];
    stream.line = site.line;
    stream.size = place.size;
    stream.isLocal = place.space == AddressSpace::Local;
    stream.accesses.push_back({item % m_model.lanes, place.object, static_cast<std::uint64_t>(place.offset)});
    ++m_held;
}

void Patterns::flush()
{
    for (auto &[key, stream] : m_streams) {
        addRequests(stream, key.second);
        stream.accesses.clear();
    }
    m_held = 0;
}

void Patterns::addRequests(const Stream &stream, Use use)
{
    std::vector<std::span<const LaneAccess>> lanes;
    for (auto start = stream.accesses.begin(); start != stream.accesses.end();) {
        const auto end = std::find_if(start, stream.accesses.end(),
                                      [&](const LaneAccess &access) { return access.lane != start->lane; });
        lanes.emplace_back(std::exchange(start, end), end);
    }

    AccessPattern request{stream.line, 0, use, stream.size, 1};
    request.exampleItem = m_firstItem + std::uint64_t{m_subGroup} * m_model.lanes;
    for (std::size_t turn = 0; !lanes.empty(); ++turn) {
        request.example.clear();
        for (const auto &lane : lanes)
            request.example.push_back(lane[turn]);
        request.object = request.example[0].object;
        request.cost = request.exampleCost = stream.isLocal
                                                 ? m_model.passesOf(request.example, stream.size, use == Use::Atomic)
                                                 : m_model.sectorsOf(request.example, stream.size);
        addTo(m_patterns, request);
        std::erase_if(lanes, [&](const auto &lane) { return lane.size() == turn + 1; });
    }
}

} // namespace kernelpad::tracer
