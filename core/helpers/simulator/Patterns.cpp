#include "core/helpers/simulator/Patterns.h"

namespace kernelpad::tracer {

namespace {

constexpr std::uint64_t processorLineBytes = 64;
constexpr std::uint64_t gpuLineBytes = 128;

/// A number that no other object's line has, and that is not 0.
std::uint64_t lineOf(const LaneAccess &access, std::uint64_t bytes)
{
    return ((std::uint64_t{access.object} + 1) << 44) + access.offset / bytes;
}

bool isKept(std::span<const LaneAccess> lane, std::size_t turn)
{
    constexpr std::size_t keptValues = 16;
    return std::ranges::any_of(lane.first(turn).last(std::min(turn, keptValues)), [&](const LaneAccess &earlier) {
        return earlier.offset == lane[turn].offset && earlier.object == lane[turn].object;
    });
}

} // namespace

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
    const std::uint64_t line = lineOf(stream.accesses.back(), processorLineBytes);
    if (!stream.isLocal && !m_processorLines.use(line) && !m_processorLines.holds(line - 1)
        && !m_processorLines.holds(line + 1))
        stream.jumps += std::exchange(stream.hasMissed, true) ? 1 : 0;
}

void Patterns::flush()
{
    for (auto &[key, stream] : m_streams) {
        addRequests(stream, key.second);
        stream.accesses.clear();
    }
    m_held = 0;
}

void Patterns::followCache(AccessPattern &request, std::optional<std::uint64_t> turn)
{
    llvm::SmallVector<std::uint64_t, 32> lines;
    request.newSectors = 0;
    request.lowestOffset = request.highestOffset = request.example[0].offset;
    std::uint64_t previous = 0;
    for (const LaneAccess &access : request.example) {
        request.lowestOffset = std::min(request.lowestOffset, access.offset);
        request.highestOffset = std::max(request.highestOffset, access.offset);
        const std::uint64_t first = lineOf(access, m_model.sectorBytes) + (std::uint64_t(request.use) << 42);
        if (std::exchange(previous, first) == first)
            continue;
        for (std::uint64_t more = 0; more * m_model.sectorBytes < request.size; ++more) {
            const bool isShared = turn && m_sectorsByTurn->use(first + more + *turn * 0x9e3779b97f4a7c15);
            request.newSectors += m_sectors.use(first + more) || isShared ? 0 : 1;
        }
        if (const std::uint64_t line = lineOf(access, gpuLineBytes); !llvm::is_contained(lines, line))
            lines.push_back(line);
    }
    request.cacheLines = lines.size();
    request.newRequests = request.newSectors > 0 ? 1 : 0;
}

void Patterns::addRequests(Stream &stream, Use use)
{
    // Lanes take turns at a warp function.
    if (!std::ranges::is_sorted(stream.accesses, {}, &LaneAccess::lane))
        std::ranges::stable_sort(stream.accesses, {}, &LaneAccess::lane);
    std::vector<std::span<const LaneAccess>> lanes;
    for (auto start = stream.accesses.begin(); start != stream.accesses.end();) {
        const auto end = std::find_if(start, stream.accesses.end(),
                                      [&](const LaneAccess &access) { return access.lane != start->lane; });
        lanes.emplace_back(std::exchange(start, end), end);
    }

    const bool isLong = !stream.isLocal && !lanes.empty() && lanes[0].size() > 256;
    if (isLong && !m_sectorsByTurn)
        m_sectorsByTurn.emplace(8191);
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
        request.accesses = lanes.size();
        request.keptRequests =
            use == Use::Read && std::ranges::all_of(lanes, [&](const auto &lane) { return isKept(lane, turn); }) ? 1
                                                                                                                 : 0;
        request.jumps = std::exchange(stream.jumps, 0);
        if (!stream.isLocal)
            followCache(request, isLong ? std::optional(turn) : std::nullopt);
        addTo(m_patterns, request);
        std::erase_if(lanes, [&](const auto &lane) { return lane.size() == turn + 1; });
    }
}

} // namespace kernelpad::tracer
