#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace kernelpad {

/// Cells of one buffer that the inspector points out. They are given as values, which count the lanes of one element
/// after another, so they hold however the buffer is cut into elements.
class CellMarks
{
public:
    /// From the least to the most important.
    enum Kind { Nobody, Several, Read, Written };
    static constexpr std::array kinds{Nobody, Several, Read, Written};

    struct Run
    {
        std::uint64_t first = 0;
        std::uint64_t end = 0;
    };

    /// In any order.
    void set(Kind kind, std::vector<Run> runs);
    /// In order, and apart.
    const std::vector<Run> &runs(Kind kind) const { return m_runs.at(kind); }
    bool has(Kind kind, std::uint64_t value) const;
    std::uint64_t count(Kind kind) const;

private:
    std::array<std::vector<Run>, kinds.size()> m_runs;
};

} // namespace kernelpad
