#pragma once

#include "core/features/check/TracedLaunch.h"

namespace kernelpad {

/// What a whole launch does, scaled up from a trace. A rule changes a copy of it in the way that its fix would, and a
/// TimeModel prices both. The counts mean what they do in LineTally and AccessPattern.
struct KernelWork
{
    struct Line
    {
        std::uint32_t number = 0;
        std::array<double, operationKinds> operations{};
        double steps = 0;
        double activeShare = 1;
        double idleShare = 0;    ///< The part of the inactive lanes that LineTally::idleSteps counts.
        double longestShare = 1; ///< The part of the line's work that falls to each group's busiest sub-group.
        double vectorWidth = 1;  ///< How many values a CPU's instructions for the line take at once.

        double &operator[](Operation kind) { return operations.at(static_cast<std::size_t>(kind)); }
        double operator[](Operation kind) const { return operations.at(static_cast<std::size_t>(kind)); }
    };

    struct Access
    {
        std::size_t line = 0; ///< An index into `lines`.
        std::uint32_t object = 0;
        Use use = Use::Read;
        bool isLocal = false;
        bool isReal = false;    ///< The object holds floating-point numbers.
        bool isUniform = false; ///< All lanes of a request have the same address.
        double size = 0;
        double accesses = 0;
        double requests = 0;
        double used = 0;
        double least = 0;
        double cacheLines = 0;
        double newSectors = 0;
        double newRequests = 0;
        double jumps = 0;
        double span = 0; ///< The bytes from the lowest address to the highest, in the whole launch.

        bool isGlobal(Use wanted) const { return !isLocal && use == wanted; }
        /// What the requests cost beyond the best possible ones. A sector more is only a run that starts within one.
        double waste() const
        {
            return use != Use::Atomic && used > 1.6 * least && (isLocal || used > least + 1.5 * requests) ? used - least
                                                                                                          : 0;
        }
        /// Multiplies every count but that of the new sectors, which stands for the data itself.
        void repeat(double factor);
    };

    std::vector<Line> lines;
    std::vector<Access> accesses;
    double groups = 1;
    double groupSize = 1;
    double flops = 0;
    bool computesDoubles = false; ///< Its data are doubles.
    /// The bytes of global memory that it reads, and those that it writes, each counted once.
    double footprint = 0;

    /// These come from the compiled code, and are 0 where that does not tell.
    double registers = 0;
    double localBytes = 0;
    double stackBytes = 0;
    double spilledBytes = 0;

    /// `factor` scales the tally up to the launch.
    static KernelWork of(const Tally &tally, double factor, const TracedLaunch &launch);

    double items() const { return groups * groupSize; }
    /// The first line that the kernel runs, for advice about the whole launch.
    std::uint32_t firstLine() const { return lines.empty() ? 1 : lines.front().number; }
    double total(Operation kind) const;
    /// The accesses that one work-item makes to global memory in this way.
    double globalAccessesOfItem(Use use) const;
    /// Has neighbouring work-items take neighbouring elements of global memory.
    void coalesce();
    /// Multiplies all the work, with the same groups.
    void scale(double factor);
    /// Multiplies the groups, as a larger problem would. Each does what one does now, on data of its own.
    void addGroups(double factor);
    /// Multiplies the operations and the accesses of one line.
    void scaleLine(std::size_t line, double factor);
};

} // namespace kernelpad
