#pragma once

#include "core/features/measure/History.h"

namespace kernelpad {

/// What a kernel is compared with.
struct ComparisonTarget
{
    std::string label;
    Project project;
    std::string device;                   ///< A device name as `--device` takes it; empty for the same device.
    std::optional<ProgramSource> program; ///< If set, this is built in place of the project's source.
    int version = 0;

    static ComparisonTarget of(const Version &version, const Project &project);

    /// Reads `kernel:NAME [GLOBAL] [LOCAL]`, `device:NAME`, `baseline`, `version:N`, or the path of a `.cl` or `.kpad`
    /// file, relative to the project's folder. A `.cl` file runs with the project's values.
    static ComparisonTarget parse(std::string_view text, const Project &project, const History &history);

    /// The targets that the project itself lists for comparison.
    static std::vector<ComparisonTarget> listedIn(const Project &project, const History &history);
};

/// Adds the history's baseline, if one is pinned and is not among the targets yet.
std::vector<ComparisonTarget> withBaseline(std::vector<ComparisonTarget> targets, const Project &project,
                                           const History &history);

} // namespace kernelpad
