#pragma once

#include "core/features/check/Findings.h"
#include "core/features/check/Provenance.h"
#include "core/features/check/Replay.h"
#include "core/project/Plan.h"

namespace kernelpad {

/// How much of a launch was simulated.
struct Coverage
{
    enum class End { Running, Whole, Sampled, OutOfTime, MemoryCap, Stopped, Halted };
    /// What the check set out to see. Only one that aims at everything can end as partial.
    enum class Aim { Everything, Sample, BesideRun };

    End end = End::Running;
    std::vector<std::uint64_t> groups; ///< The simulated groups, in ascending order.
    /// Why and where a group was halted. If `end` is not Halted, this is where a quick check left a group that was too
    /// long for it.
    Halt halt;
    Aim aim = Aim::Everything;
    ReachableCode code;
    /// For a kernel whose output is fed back: how many steps were checked, how many only in part, and how many more
    /// were asked for.
    std::uint64_t steps = 1;
    std::uint64_t stepsInPart = 0;
    std::uint64_t stepsLeft = 0;

    bool has(std::uint64_t group) const { return std::ranges::binary_search(groups, group); }
};

/// Who wrote one cell.
struct Authorship
{
    std::vector<Written> writers; ///< The writers, in the order of Provenance::writersOf().
    std::string text;
    /// A group that was not simulated, and whose replay would likely show the writer.
    std::optional<std::uint64_t> groupToTry;
};

struct Inspection;

/// A script's launches are checked one by one, each on the inputs that the chosen device has left for it.
struct ScriptCheck
{
    struct Launch
    {
        std::uint64_t step = 0; ///< The launch's step in the script, from 1.
        std::string name;       ///< "step 3: jacobi, on line 4"
        std::shared_ptr<const Inspection> inspection;
        /// For each buffer, by its name at the script's end, the launch's argument that it is bound to.
        std::map<std::string, std::uint32_t> objects;
    };

    std::vector<Launch> launches; ///< The launches that were checked, in order, as far as there is room to keep them.
    std::uint64_t launchCount = 0;
    std::uint64_t checkedCount = 0;
    std::uint64_t wholeCount = 0; ///< The number of launches in which every group was checked.
    Outcome failure;              ///< A failure of the script on the chosen device, or of the simulator at a launch.
};

/// What a check has found. Unless every group was simulated, the tally is scaled up to the whole launch, and the
/// findings are not.
struct Inspection
{
    TracedLaunch launch;
    Coverage coverage;
    std::vector<Finding> findings;
    Tally tally;
    Provenance provenance; ///< Empty while the check is still running.
    std::vector<std::string> notes;
    std::shared_ptr<const Plan> plan;
    std::vector<Diagnostic> buildMessages; ///< The messages of the simulator's build.
    /// For a script, the findings and the tally cover all its launches. Each launch holds its other results.
    std::shared_ptr<const ScriptCheck> script;
    std::vector<Finding> warnings; ///< Warnings do not affect the outcome.

    /// The findings, and then the warnings.
    std::vector<Finding> findingsAndWarnings() const;
    const TracedLaunch &launchOf(const Finding &finding) const
    {
        return script ? script->launches.at(finding.launch).inspection->launch : launch;
    }
    /// The finding's message, with its step in front if it has one.
    std::string messageOf(const Finding &finding) const;

    bool isWhole() const { return coverage.end == Coverage::End::Whole; }
    /// Whether there is a tally, and no sign that the groups left out differ from the simulated ones.
    bool hasCounts() const { return (script || !coverage.groups.empty()) && coverage.end != Coverage::End::Halted; }
    LineTally total() const;
    /// The lines that no simulated work-item ran, in the kernel and the functions that it can reach. Empty if there are
    /// no counts.
    std::vector<SourceLine> linesNotRun() const;
    /// Whether the kernel has stores to an output, and none of them ran. Faults may then hide in the skipped code.
    bool missesEveryStore() const;
    /// The sectors of global memory and the passes of local memory, summed over all access patterns.
    std::pair<double, double> memoryCost() const;
    /// Fills in the counts that the user has not given.
    Workload counted(Workload work) const;

    /// Finds who wrote a cell. If no simulated group did, `replay` is searched too, unless it is null.
    Authorship authorshipOf(std::uint32_t object, std::uint64_t value, const Replay *replay) const;

    /// Ok only if the check found nothing, the simulator could run every group, and the check covered all that it aimed
    /// at.
    Outcome outcome() const;
    /// "all 8 groups", or "3 of 40 launches"
    std::string extentText() const;
    /// " of step 3" or " of 40 steps", to follow extentText(). Empty unless the kernel feeds itself.
    std::string stepsText() const;
    /// "2 findings in 48 of 4,096 groups"
    std::string headline() const;
    /// What was simulated and what was not.
    std::string coverageText() const;
    /// "lines 5 and 7 to 9 never ran"; empty if all did.
    std::string linesNotRunText() const;
    /// "524,288 global loads, 4,096 global stores and 524,288 floating-point operations"
    std::string countsText() const;
    /// "1,024 sectors and 256 passes: about 2,304 cycles"
    std::string memoryText() const;
    /// For one request: "32 sectors, where 4 would do" or "32-way bank conflict"
    std::string verdictOf(const AccessPattern &pattern) const;
    /// "reads tile"
    std::string nameOf(const AccessPattern &pattern) const;
    bool isLocal(const AccessPattern &pattern) const
    {
        return launch.objects[pattern.object].space == AddressSpace::Local;
    }
};

/// What all `groups` would add up to if those that were not simulated were like the `typical` ones.
Tally scaledUp(const Tally &simulated, const Tally &typical, std::uint64_t groups);
Tally scaledBy(Tally tally, double factor);

using InspectionPtr = std::shared_ptr<const Inspection>;

} // namespace kernelpad
