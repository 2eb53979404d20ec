#pragma once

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
        std::vector<LaneAccess> accesses; ///< The accesses, one lane after another.
    };

    void addRequests(const Stream &stream, Use use);

    const MemoryModel &m_model;
    std::uint64_t m_firstItem;
    std::vector<AccessPattern> &m_patterns;
    std::map<std::pair<std::uint32_t, Use>, Stream> m_streams; ///< The streams, by site and use.
    std::uint32_t m_subGroup = 0;
    std::uint64_t m_held = 0;
};

} // namespace kernelpad::tracer
