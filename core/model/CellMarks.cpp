#include "core/model/CellMarks.h"

#include <algorithm>

namespace kernelpad {

void CellMarks::set(Kind kind, std::vector<Run> runs)
{
    std::ranges::sort(runs, {}, &Run::first);
    std::vector<Run> &joined = m_runs.at(kind) = {};
    for (const Run &run : runs) {
        if (!joined.empty() && run.first <= joined.back().end)
            joined.back().end = std::max(joined.back().end, run.end);
        else if (run.first < run.end)
            joined.push_back(run);
    }
}

bool CellMarks::has(Kind kind, std::uint64_t value) const
{
    const auto run = std::ranges::upper_bound(runs(kind), value, {}, &Run::end);
    return run != runs(kind).end() && run->first <= value;
}

std::uint64_t CellMarks::count(Kind kind) const
{
    std::uint64_t total = 0;
    for (const Run &run : runs(kind))
        total += run.end - run.first;
    return total;
}

} // namespace kernelpad
