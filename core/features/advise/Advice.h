#pragma once

#include "core/features/compiled/CompiledCode.h"
#include "core/features/measure/Measurements.h"

namespace kernelpad {

enum class Rule {
    Uncoalesced,
    BankConflicts,
    Divergence,
    IdleLanes,
    Barriers,
    SmallLaunch,
    Occupancy,
    Spills,
    AtomicContention,
    RepeatedLoads,
    SlowMath,
    Unvectorised,
    Transfers,
};

/// One thing that limits a kernel, and what to do about it.
struct AdviceItem
{
    Rule rule = Rule::Uncoalesced;
    SourceLine where;
    std::string message; ///< The evidence.
    std::string fix;
    std::string example; ///< The gallery's project that shows the fix, as its file's name without the ending.
    double speedup = 1;  ///< An estimate of the time now, divided by the time after the fix.

    /// "bank-conflicts"
    std::string_view ruleName() const;
    /// "Bank conflicts"
    std::string_view title() const;
    /// "about 3.2× faster"
    std::string gainText() const;
};

struct Advice
{
    std::string kernel;
    std::string hardware;          ///< The device, or the target with its card.
    std::vector<AdviceItem> items; ///< The largest gain comes first.
    std::vector<std::string> notes;

    double measuredTime = 0; ///< In nanoseconds; 0 for a target.
    double modelTime = 0;    ///< 0 if the simulator could not run the kernel.
    /// The least time that the kernel's data and its arithmetic allow, divided by its time. Unset if that is not known.
    std::optional<Ceilings::Share> share;
    bool isNearLimit = false;
    bool isUntraced = false; ///< The simulator could not run the kernel.

    /// What was found on the way. The first two are unset for a target.
    std::optional<Ceilings> ceilings;
    std::optional<Workload> work;
    CompiledCodePtr code;

    /// "transpose takes 412 µs on …, at 21 % of the memory ceiling"
    std::string headline() const;
    /// A sentence on the list as a whole, which also says why it is empty.
    std::string summary() const;
};

using AdvicePtr = std::shared_ptr<const Advice>;

nlohmann::ordered_json jsonOf(const Advice &advice);

struct AdviseRequest : LaunchRequest
{
    using Result = AdvicePtr;
    static constexpr auto name = "advise";

    std::string target; ///< A GPU that is not here, such as "sm_90"; empty for the chosen device.
    ProfilePtr profile; ///< A profile of this launch. Without one, the job makes its own unless it has a target.
};

void execute(const JobScope<AdviseRequest> &context);

} // namespace kernelpad
