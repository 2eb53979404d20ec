#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace kernelpad {

/// The cells of one buffer that the inspector highlights. A cell is numbered by counting the lanes of all earlier
/// elements, so the numbers stay valid when the buffer is viewed as another vector width.
class CellMarks
{
public:
    /// The kinds are listed from the least to the most important.
    enum Kind { Nobody, Several, Read, Written };
    static constexpr std::array kinds{Nobody, Several, Read, Written};

    struct Run
    {
        std::uint64_t first = 0;
        std::uint64_t end = 0;
    };

    /// The runs may be given in any order.
    void set(Kind kind, std::vector<Run> runs);
    /// The runs are sorted, and do not overlap.
    const std::vector<Run> &runs(Kind kind) const { return m_runs.at(kind); }
    bool has(Kind kind, std::uint64_t value) const;
    std::uint64_t count(Kind kind) const;

private:
    std::array<std::vector<Run>, kinds.size()> m_runs;
};

} // namespace kernelpad
