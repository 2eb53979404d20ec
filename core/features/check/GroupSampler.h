#pragma once

#include "core/model/IndexSpace.h"

namespace kernelpad {

/// Orders a launch's groups so that the first few, however many, are a good sample. It starts with the edge cases: the
/// first and the last group, the neighbours of both, and the corners. The rest are spread evenly, and come once each.
class GroupSampler
{
public:
    explicit GroupSampler(const IndexSpace &space);

    /// Whether the next groups are edge cases, which may do less work than most.
    bool isAtEdges() const { return m_given < m_edges.size(); }
    /// Returns up to `count` more groups. One call never mixes edge cases with other groups.
    std::vector<std::uint64_t> next(std::uint64_t count);

private:
    std::uint64_t m_total;
    std::vector<std::uint64_t> m_edges;
    std::uint64_t m_given = 0;
    std::uint64_t m_stride;
    std::uint64_t m_position = 0;
};

} // namespace kernelpad
