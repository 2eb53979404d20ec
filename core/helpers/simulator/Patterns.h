#pragma once

#include "core/helpers/simulator/CacheModel.h"
#include "core/helpers/simulator/KernelMap.h"

namespace kernelpad::tracer {

/// Puts the accesses of a group's work-items, which the simulator runs one after another, back side by side. Between
/// two barriers, the n-th execution of an instruction by each lane of a sub-group makes one request.
class Patterns
{
public:
    Patterns(const MemoryModel &model, std::uint64_t firstItem, std::vector<AccessPattern> &patterns);

    void access(const Site &site, const Place &place, Use use, std::uint16_t item);
    /// At a barrier, and at the group's end.
    void flush();
    std::uint64_t bytesHeld() const { return m_held * sizeof(LaneAccess); }

private:
    struct Stream
    {
        std::uint32_t line = 0;
        std::uint32_t size = 0;
        bool isLocal = false;
        bool hasMissed = false; ///< The first miss is no jump, since the group before may have ended there.
        std::uint64_t jumps = 0;
        std::vector<LaneAccess> accesses; ///< The accesses, one lane after another.
    };

    void addRequests(Stream &stream, Use use);
    void followCache(AccessPattern &request, std::optional<std::uint64_t> turn);

    const MemoryModel &m_model;
    std::uint64_t m_firstItem;
    std::vector<AccessPattern> &m_patterns;
    std::map<std::pair<std::uint32_t, Use>, Stream> m_streams; ///< The streams, by site and use.
    std::uint32_t m_subGroup = 0;
    std::uint64_t m_held = 0;
    CacheModel m_sectors{509};       ///< About 128 KiB of a GPU's sectors.
    CacheModel m_processorLines{64}; ///< A CPU's 32 KiB.
    /// A GPU runs a group's sub-groups side by side, so in a long loop they share what they fetch in the same turn.
    std::optional<CacheModel> m_sectorsByTurn;
};

} // namespace kernelpad::tracer
