#pragma once

#include "core/model/IndexSpace.h"

namespace kernelpad {

/// An order of a launch's groups in which any beginning is a good sample. It starts with the edge cases: the first and
/// the last group, the neighbours of both, and the corners. The rest are spread evenly, and come once each.
class GroupSampler
{
public:
    explicit GroupSampler(const IndexSpace &space);

    /// Whether the next ones are such edge cases, which may do less work than most.
    bool isAtEdges() const { return m_given < m_edges.size(); }
    /// Up to `count` more, and never both kinds at once.
    std::vector<std::uint64_t> next(std::uint64_t count);

private:
    std::uint64_t m_total;
    std::vector<std::uint64_t> m_edges;
    std::uint64_t m_given = 0;
    std::uint64_t m_stride;
    std::uint64_t m_position = 0;
};

} // namespace kernelpad
