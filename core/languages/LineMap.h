#pragma once

#include <string>
#include <vector>

namespace kernelpad {

struct SourceLine
{
    std::string file;
    int line = 0; ///< From 1.

    bool operator==(const SourceLine &) const = default;
};

/// Says where each line of an expanded source came from.
class LineMap
{
public:
    /// Records the origin of the next line.
    void append(const std::string &file, int line);
    /// A line past the end maps to the last one.
    SourceLine origin(int expandedLine) const;

private:
    struct Run
    {
        int firstLine;
        SourceLine origin;
    };

    std::vector<Run> m_runs;
    int m_lineCount = 0;
};

} // namespace kernelpad
