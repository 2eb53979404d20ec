#include "core/features/advise/ScriptRules.h"

namespace kernelpad {
namespace {

bool isByScript(const Command &command)
{
    return command.kind != Command::Kind::Upload && command.kind != Command::Kind::Download;
}

} // namespace

Command longestKernelOf(const Profile &profile)
{
    Command longest;
    for (const Command &total : totalsOf(profile.steadyRun)) {
        if (total.kind == Command::Kind::Kernel && (longest.name.empty() || total.duration() > longest.duration()))
            longest = total;
    }
    return longest;
}

std::vector<AdviceItem> adviceForScript(const Profile &profile)
{
    double busy = 0;
    std::uint64_t launches = 0;
    std::uint64_t transfers = 0;
    Command commonest{.count = 0};
    for (const Command &total : totalsOf(profile.steadyRun)) {
        const bool isTransfer = total.kind == Command::Kind::Read || total.kind == Command::Kind::Write;
        busy += isByScript(total) && !isTransfer ? double(total.duration()) : 0;
        launches += total.kind == Command::Kind::Kernel ? total.count : 0;
        transfers += isTransfer ? total.count : 0;
        commonest = isTransfer && total.count > commonest.count ? total : commonest;
    }
    const double time = profile.timing.time.median;
    const double lost = std::max(0.0, time - busy);
    const std::string file = profile.project.scriptPath().string();
    const std::string share = i18n("the device runs no kernel for {:.0f} % of the time", 100 * lost / time);
    // A wait for a transfer costs about twice what a launch does.
    if (const double ofTransfers = lost * 2 * double(transfers) / double(2 * transfers + launches + 1); transfers >= 4)
        return {{Rule::Transfers,
                 {file, commonest.line},
                 i18n("the script reads or writes a buffer {} times and waits each time, so {}", formatCount(transfers),
                      share),
                 i18n("keep the data on the device, and read a result only every few rounds or at the end"),
                 "jacobi",
                 time / (time - 0.9 * ofTransfers)}};
    if (launches < 10)
        return {};
    return {{Rule::SmallLaunch,
             {file, longestKernelOf(profile).line},
             i18n("the script makes {} short launches, so {}", formatCount(launches), share),
             i18n("let each launch do the work of several"),
             "reduction_3_loop",
             time / (time - 0.75 * lost)}};
}

} // namespace kernelpad
