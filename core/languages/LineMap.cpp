#include "core/languages/LineMap.h"

#include <algorithm>

namespace kernelpad {

void LineMap::append(const std::string &file, int line)
{
    ++m_lineCount;
    if (!m_runs.empty()) {
        const Run &last = m_runs.back();
        if (last.origin.line + m_lineCount - last.firstLine == line && last.origin.file == file)
            return;
    }
    m_runs.push_back({m_lineCount, {file, line}});
}

SourceLine LineMap::origin(int expandedLine) const
{
    if (m_runs.empty() || expandedLine < 1)
        return {};
    expandedLine = std::min(expandedLine, m_lineCount);
    const Run &run = *std::prev(std::ranges::upper_bound(m_runs, expandedLine, {}, &Run::firstLine));
    return {run.origin.file, run.origin.line + expandedLine - run.firstLine};
}

} // namespace kernelpad
