#include "core/features/check/WarpFaults.h"

#include "core/base/Text.h"
#include "core/model/WarpFunctions.h"

namespace kernelpad {

FaultWords wordsOfWarpFault(const Incident &incident, const TracedLaunch &launch)
{
    const IndexSpace &space = launch.space;
    const std::string who = space.nameOf(incident.first.item);
    const auto laneOf = [&](const Party &party) { return party.item % space.groupSize() % warps::laneCount; };
    const auto mask = static_cast<std::uint32_t>(incident.value);
    if (incident.cause == Incident::Cause::OwnLaneAbsent)
        return {
            i18n("{} is lane {} of its sub-group, and gives a mask that leaves that lane out", who,
                 laneOf(incident.first)),
            i18n("Every lane that makes the call must be in the mask: let only those lanes call, or widen the mask")};
    if (incident.cause == Incident::Cause::IdleLane)
        return {
            i18n("{} reads lane {} of its sub-group, which takes no part in the call, and the undefined value {} on {}",
                 who, static_cast<std::int32_t>(incident.offset), effectOf(incident),
                 incident.second.line == incident.first.line ? i18n("the same line")
                                                             : launch.lineName(incident.second.line)),
            i18n("Let all {} lanes make the call, with a neutral value such as 0 in those that have no data, or use "
                 "the result only if the lane that it comes from takes part",
                 warps::laneCount)};
    if (!launch.isCuda)
        return {i18n("{} calls a sub-group function, but {} of the same sub-group does not make this call", who,
                     space.nameOf(incident.second.item)),
                i18n("Every work-item of a sub-group must make the call: move it out of the condition or loop")};
    return {i18n("{} gives the mask {:#010x}, which names lane {}, but that lane ({}) does not make the call", who,
                 mask, laneOf(incident.second), space.nameOf(incident.second.item)),
            i18n("Move the call out of the condition, or compute the mask in front of it, as in "
                 "mask = __ballot_sync(0xffffffff, condition)")};
}

std::string fixOfLockStep(const Incident &race)
{
    return format("{}{}", i18n("The lanes of a warp need not run in lock-step, and volatile does not make them. "),
                  race.first.line == race.second.line
                      ? i18n("Read into a variable, call __syncwarp(), write, and call __syncwarp() again")
                      : i18n("Put __syncwarp() between the two, and also between a read and a write on one line"));
}

std::string_view effectOf(const Incident &incident)
{
    const auto effect = static_cast<Incident::Effect>(incident.value);
    return effect == Incident::Effect::Output   ? i18n("reaches the output")
           : effect == Incident::Effect::Branch ? i18n("decides a branch")
                                                : i18n("makes an address");
}

} // namespace kernelpad
