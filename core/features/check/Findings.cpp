#include "core/features/check/Findings.h"

#include "core/base/Text.h"
#include "core/features/check/CallFaults.h"
#include "core/features/check/WarpFaults.h"

namespace kernelpad {

namespace {

using Cause = Incident::Cause;

/// Words one incident.
class Teller
{
public:
    Teller(const Incident &incident, const TracedLaunch &launch)
        : m_incident(incident)
        , m_launch(launch)
        , m_object(incident.object == noObject ? TracedObject() : launch.objects[incident.object])
        , m_finding{.where = launch.sourceOf(incident.first.line),
                    .other = launch.sourceOf(incident.second.line),
                    .argument = m_object.name,
                    .example = incident}
    {}

    Finding tell()
    {
        if (m_incident.cause <= Cause::Pixel)
            tellOutside();
        else if (m_incident.isRace())
            tellRace();
        else if (m_incident.cause == Cause::LostUpdate)
            tellLostUpdate();
        else if (m_incident.cause == Cause::Unset)
            tellUnset();
        else if (m_incident.cause >= Cause::AbsentLane && m_incident.cause <= Cause::IdleLane)
            say(Finding::Kind::Warp, wordsOfWarpFault(m_incident, m_launch));
        else if (m_incident.cause == Cause::Divergence)
            tellDivergence();
        else if (m_incident.cause == Cause::ImageUse)
            say(Finding::Kind::Other, wordsOfImageUse(m_incident, who(), m_object.name));
        else if (m_incident.isWarning())
            say(Finding::Kind::Arithmetic, wordsOfArithmetic(m_incident, who()));
        else
            tellOther();
        return m_finding;
    }

private:
    std::string nameOf(const Party &party) const
    {
        const IndexSpace &space = m_launch.space;
        return party.isCopy ? i18n("a copy by ") + space.nameOfGroup(party.item / space.groupSize())
                            : space.nameOf(party.item);
    }
    std::string who() const { return nameOf(m_incident.first); }
    std::string doing() const { return format("{} {}", who(), verbOf(m_incident.first.use)); }
    std::string cell() const { return m_launch.cellName(m_incident.object, m_incident.offset, m_incident.size); }

    void say(Finding::Kind kind, std::string message, std::string fix)
    {
        std::tie(m_finding.kind, m_finding.message, m_finding.fix) =
            std::tuple(kind, std::move(message), std::move(fix));
    }

    void say(Finding::Kind kind, FaultWords words) { say(kind, std::move(words.message), std::move(words.fix)); }

    void tellOutside()
    {
        const auto sayOutside = [&](std::string message, std::string fix) {
            say(Finding::Kind::OutOfBounds, std::move(message), std::move(fix));
        };
        const bool isWholeArray =
            m_object.shape.size() == 1 && m_object.shape[0] == m_incident.limit && m_object.type.lanes.size() == 1;
        if (m_incident.cause == Cause::Pixel) {
            sayOutside(i18n("{} {} at {} = {}, outside its {} in that direction", doing(), m_object.name,
                            "xyz"[m_incident.offset % 3 & 3],
                            m_incident.text.empty() ? std::to_string(m_incident.value) : m_incident.text,
                            formatCount(m_incident.limit, "pixel")),
                       i18n("Compare the coordinates with the image's size first{}",
                            m_incident.first.use == Use::Read ? i18n(", or read through a sampler that clamps") : ""));
        } else if (m_incident.cause == Cause::Index && !isWholeArray) {
            sayOutside(
                i18n("{} {} with the index {}, where that dimension goes from 0 to {}", doing(),
                     m_object.name.empty() ? i18n("an array or a vector") : m_object.name, m_incident.value,
                     m_incident.limit - 1),
                i18n(
                    "Check that index and the loop around it, and that the array is as large as the local size needs"));
        } else if (m_incident.cause == Cause::Outside && m_incident.value == 0) {
            sayOutside(i18n("{} through a null pointer{}", doing(),
                            m_object.name.empty() ? "" : i18n(", and '{}' is null", m_object.name)),
                       i18n("Give the pointer a buffer, or test it before it is used"));
        } else if (m_object.name.empty()) {
            sayOutside(
                i18n("{} at an address that is in no buffer or array", doing()),
                i18n("Look for a pointer that was never set or has outlived its variable, or for an index that is "
                     "wildly wrong"));
        } else if (m_incident.offset < 0) {
            sayOutside(
                i18n("{} {}, before its first element", doing(), cell()),
                i18n("Look for an index that becomes negative, as i - 1 does at the edge, and test or clamp it first"));
        } else if (std::uint64_t(m_incident.offset) + m_incident.size <= m_object.size) {
            sayOutside(i18n("{} {} after its function has returned", doing(), cell()),
                       i18n("Do not return the address of a function's own variable"));
        } else if (m_object.type.size > 0 && m_incident.offset / std::int64_t(m_object.type.size) >> 16 == UINT16_MAX) {
            sayOutside(
                i18n("{} {}, far past its {}", doing(), cell(), formatCount(productOf(m_object.shape), "element")),
                i18n("An unsigned index has gone below 0 and wrapped round: test it before subtracting"));
        } else {
            sayOutside(
                i18n("{} {}, past its {}", doing(), cell(), formatCount(productOf(m_object.shape), "element")),
                m_object.space == AddressSpace::Global ? i18n(
                    "Test the index first, as in if (i < n): a launch often has more work-items than there are "
                    "elements. If there is such a test, see that it has < and not <=, and that it covers any i + 1")
                                                       : i18n("Check the index and the loop's bound, and that the "
                                                              "array is as large as the local size needs"));
        }
    }

    /// " in the next round of the loop on line 9"
    std::string aheadText(const Party &party) const
    {
        return !party.isAhead ? ""
               : m_incident.loopLine == 0
                   ? i18n(" in the next call of its function")
                   : i18n(" in the next round of the loop on ") + m_launch.lineName(m_incident.loopLine);
    }

    std::string fixOfOvertaking(const std::string &fence) const
    {
        const Party &behind = m_incident.first.isAhead ? m_incident.second : m_incident.first;
        if (m_incident.loopLine == 0)
            return i18n("Put barrier({}) between the two calls, so that all work-items have passed {} before one "
                        "begins the next call",
                        fence, m_launch.lineName(behind.line));
        return i18n("Put barrier({}) at the end of the body of the loop on {}, outside any inner loop or condition, "
                    "so that all work-items have finished with {} before one begins the next round",
                    fence, m_launch.lineName(m_incident.loopLine), m_launch.lineName(behind.line));
    }

    void tellRace()
    {
        const Party &other = m_incident.second;
        const bool isAcrossGroups = m_incident.cause == Cause::GroupRace;
        const bool hasCopy = m_incident.first.isCopy || other.isCopy;
        const std::string fence =
            m_object.space == AddressSpace::Local ? "CLK_LOCAL_MEM_FENCE" : "CLK_GLOBAL_MEM_FENCE";
        const std::string message =
            i18n("{} {}{}, which {}{} {}{} on {}{}{}{}", doing(), cell(), aheadText(m_incident.first), nameOf(other),
                 isAcrossGroups ? i18n(" of another group") : "",
                 other.use == m_incident.first.use ? i18n("also ") : "", verbOf(other.use),
                 other.line == m_incident.first.line ? i18n("the same line") : m_launch.lineName(other.line),
                 aheadText(other),
                 isAcrossGroups                    ? ""
                 : hasCopy                         ? i18n(", with nothing to order them")
                 : m_incident.isInWarp             ? i18n(", in the same warp, with no __syncwarp() between them")
                 : m_incident.cause == Cause::Race ? i18n(", with no barrier between them")
                                                   : i18n(", and the barrier between them has the wrong flags"),
                 m_incident.isLucky ? i18n("; their values are equal only because of this particular input") : "");
        const bool mixesAtomics = m_incident.first.use == Use::Atomic || other.use == Use::Atomic;
        std::string fix;
        if (m_incident.first.isCopy && other.isCopy && !isAcrossGroups)
            fix = i18n("Call wait_group_events for the first copy before the second one starts");
        else if (hasCopy && !isAcrossGroups)
            fix = i18n(
                "Call wait_group_events before using the cells of a copy, and start a copy of cells that work-items "
                "have used only after a barrier");
        else if (m_incident.cause == Cause::Unfenced)
            fix = i18n("The barrier on {} does not cover this memory: add {} to its flags",
                       m_launch.lineName(m_incident.value), fence);
        else if (m_incident.first.use == Use::Atomic && other.use == Use::Atomic)
            fix = i18n("One of these atomics has only the scope of its own group: give it the scope of the device");
        else if (m_incident.isInWarp && (!m_incident.isBetweenWriters() || other.line != m_incident.first.line))
            fix = fixOfLockStep(m_incident);
        else if (m_incident.first.isAhead || other.isAhead)
            fix = fixOfOvertaking(fence);
        else if (m_incident.isBetweenWriters() && !mixesAtomics)
            fix = i18n("Give each work-item a cell of its own, or use an atomic function such as atomic_add if they "
                       "add to one{}",
                       !isAcrossGroups && other.line != m_incident.first.line
                           ? i18n("; if one write should come first, put barrier({}) between them", fence)
                           : "");
        else if (isAcrossGroups)
            fix =
                mixesAtomics
                    ? i18n("A barrier cannot synchronise different groups: set the first value before the launch, and "
                           "read the last one after it. A read that feeds atomic_cmpxchg needs a volatile pointer")
                    : i18n(
                        "A barrier cannot synchronise different groups: read from one buffer and write to another, or "
                        "split the work into two launches");
        else
            fix = i18n("Put barrier({}) between the two, where every work-item of the group reaches it", fence);
        say(Finding::Kind::Race, message, fix);
    }

    void tellLostUpdate()
    {
        say(Finding::Kind::Race,
            i18n("{} reads {} on {} and then overwrites it with an exchange, so a change that {} makes in between, on "
                 "{}, is lost",
                 who(), cell(), m_launch.lineName(m_incident.value), nameOf(m_incident.second),
                 m_launch.lineName(m_incident.second.line)),
            i18n("Two atomic functions are not one atomic step. Make the whole update with one, such as atomic_add, or "
                 "repeat it with atomic_cmpxchg until it succeeds"));
    }

    void tellUnset()
    {
        say(Finding::Kind::Uninitialized,
            i18n("{} reads {}, which nothing has written, and the value {} on {}", who(), cell(), effectOf(m_incident),
                 m_incident.second.line == m_incident.first.line ? i18n("the same line")
                                                                 : m_launch.lineName(m_incident.second.line)),
            m_object.space == AddressSpace::Local ? i18n(
                "Local memory starts with undefined values: write every cell that is read, and then wait at a barrier. "
                "Beyond the data's edge, write a value that leaves the result unchanged, or do not read those cells")
            : m_object.space == AddressSpace::Global
                ? i18n("The buffer is noinit: write a cell before reading it, or give the buffer values")
                : i18n("Give the variable a value where it is declared, on every path that leads here"));
    }

    void tellDivergence()
    {
        const Party &other = m_incident.second;
        if (other.isCopy) {
            say(Finding::Kind::BarrierDivergence,
                i18n("the work-items of {} do not all start the same asynchronous copy",
                     m_launch.space.nameOfGroup(m_incident.first.item / m_launch.space.groupSize())),
                i18n("Every work-item of a group must make the call, with the same arguments"));
            return;
        }
        say(Finding::Kind::BarrierDivergence,
            i18n("only {} of the group's {} {} at this barrier: {} is here, but {} {}", m_incident.value,
                 formatCount(m_incident.limit, "work-item"), m_incident.value == 1 ? i18n("waits") : i18n("wait"),
                 who(), nameOf(other),
                 other.line == 0 ? i18n("has ended")
                 : other.line == m_incident.first.line
                     ? i18n("is in another round of a loop or another call, or passes different flags")
                     : i18n("waits at the one on ") + m_launch.lineName(other.line)),
            i18n(
                "Every work-item of a group must reach the same barrier equally often: move it out of the condition or "
                "loop, and do not return before it"));
    }

    void tellOther()
    {
        const auto sayOther = [&](std::string message, std::string fix) {
            say(Finding::Kind::Other, std::move(message), std::move(fix));
        };
        switch (m_incident.cause) {
        case Cause::ReadOnly:
        case Cause::WriteOnly:
            sayOther(i18n("{} {}, in a buffer that is {}", doing(), cell(),
                          m_incident.cause == Cause::ReadOnly ? i18n("read-only") : i18n("write-only")),
                     i18n("Use another buffer, or drop the argument's access setting"));
            break;
        case Cause::Misaligned:
            sayOther(i18n("{} through a pointer that is not aligned for its type", doing()),
                     i18n("Cast a pointer only where the address is a multiple of the new type's size, or use vload "
                          "and vstore"));
            break;
        case Cause::DivisionByZero:
            sayOther(i18n("{} divides an integer by zero, so the result is undefined", who()),
                     i18n("Test the divisor first"));
            break;
        case Cause::Recursion:
            sayOther(i18n("{} calls {}() from within itself, which OpenCL C does not allow", who(), m_incident.text),
                     i18n("Turn the recursion into a loop"));
            break;
        case Cause::HugeArray:
            if (m_incident.value > 0) {
                sayOther(i18n("{} takes {} for every work-item, and a group of up to {} then needs {}, which is more "
                              "than the stack of the CPU's thread holds",
                              m_object.name, formatBytes(double(m_incident.limit)), formatCount(m_incident.value),
                              formatBytes(double(m_incident.limit) * double(m_incident.value))),
                         i18n("Choose a smaller local size, make the array smaller, or keep it in a global buffer"));
                break;
            }
            sayOther(i18n("every work-item has its own {} of {}, which is more than a device allows for one work-item",
                          m_object.name, formatBytes(double(m_incident.limit))),
                     i18n("Make the array smaller, or keep it in a global buffer"));
            break;
        case Cause::NoWait:
            sayOther(
                i18n("{} into {} is never waited for, so it may not have happened when the kernel ends", who(),
                     m_object.name),
                i18n(
                    "Keep the copy's event and call wait_group_events before its cells are used or the kernel ends, as "
                    "in event_t copied = async_work_group_copy(…); wait_group_events(1, &copied)"));
            break;
        case Cause::Assertion:
            sayOther(
                i18n("{} fails the assertion on this line", who()),
                i18n("Give the kernel the values and the launch that it asks for, or mend the code in front of it"));
            break;
        case Cause::SpinLock:
            sayOther(i18n("{} spins on the lock {}, which can hang a GPU: its work-items run in lock-step, so the "
                          "one that gets the lock cannot leave this loop while the others still wait for it",
                          who(), cell()),
                     i18n("Drop the lock, and make the update itself with an atomic function such as atomic_add"));
            break;
        default:
            sayOther(i18n("the simulator says of {}: {}", who(), shortened(m_incident.text, 200)),
                     i18n("Compare the call with the OpenCL specification"));
        }
    }

    const Incident &m_incident;
    const TracedLaunch &m_launch;
    TracedObject m_object;
    Finding m_finding;
};

bool isOnLineOf(const Incident &incident, const Party &party)
{
    return incident.first.line == party.line || incident.second.line == party.line;
}

/// In a warp's unrolled sum, each line races with all the others. One incident for each line says enough.
std::vector<Incident> withWarpRacesJoined(const std::vector<Incident> &incidents)
{
    std::vector<Incident> joined;
    for (const Incident &incident : incidents) {
        const auto same = std::ranges::find_if(joined, [&](const Incident &other) {
            return incident.isInWarp && other.isInWarp && other.object == incident.object
                   && other.first.line == incident.first.line;
        });
        if (same == joined.end())
            joined.push_back(incident);
        else
            same->count += incident.count;
    }
    return joined;
}

/// Whether the incident is only an effect of another one.
bool follows(const Incident &incident, const std::vector<Incident> &all)
{
    const auto has = [&](auto matches) { return std::ranges::any_of(all, matches); };
    const auto hasInObject = [&](Cause cause, const Party &party) {
        return has([&](const Incident &other) {
            return other.cause == cause && other.object == incident.object && other.first.line == party.line;
        });
    };
    if (incident.cause == Cause::Unset) // The write that it misses is there, but comes too late or never.
        return has([&](const Incident &other) {
            return other.object == incident.object
                   && (other.cause == Cause::NoWait || (other.isRace() && isOnLineOf(other, incident.first)));
        });
    if (incident.cause == Cause::IdleLane)
        return has([&](const Incident &other) {
            return (other.cause == Cause::AbsentLane || other.cause == Cause::OwnLaneAbsent)
                   && other.first.line == incident.first.line;
        });
    if (!incident.isRace())
        return false;
    const bool isLocked = hasInObject(Cause::Locked, incident.first) && hasInObject(Cause::Locked, incident.second);
    const Party &copy = incident.first.isCopy ? incident.first : incident.second;
    return has([&](const Incident &other) {
        return (other.cause == Cause::SpinLock && isLocked)
               || (other.cause == Cause::NoWait && copy.isCopy && other.first.line == copy.line)
               || (other.cause == Cause::ImageUse && other.object == incident.object
                   && other.value == static_cast<std::int64_t>(Incident::ImageFault::ReadAndWritten));
    });
}

} // namespace

std::string_view Finding::kindName() const
{
    return std::array{"out-of-bounds", "race", "uninitialized", "barrier-divergence", "warp", "other", "arithmetic"}.at(
        static_cast<std::size_t>(kind));
}

std::string_view Finding::title() const
{
    return std::array{i18n("out of bounds"),      i18n("data race"),       i18n("uninitialised read"),
                      i18n("barrier divergence"), i18n("sub-group fault"), i18n("fault"),
                      i18n("arithmetic warning")}
        .at(static_cast<std::size_t>(kind));
}

bool Finding::hasTwoItems() const
{
    return (kind == Kind::Race || kind == Kind::BarrierDivergence || example.cause == Cause::AbsentLane)
           && !example.second.isCopy;
}

std::vector<Diagnostic> Finding::marks() const
{
    std::vector<Diagnostic> all{{where.file, where.line, 0, isWarning() ? Severity::Warning : Severity::Error,
                                 format("{}: {}", title(), message)}};
    if (other.line != 0 && other != where) {
        all.push_back({other.file, other.line, 0, Severity::Note,
                       i18n("{} line {}",
                            kind == Kind::Uninitialized || example.cause == Cause::IdleLane
                                ? i18n("this uses the unset value from")
                                : i18n("the other side of the {} on", title()),
                            where.line)});
    }
    return all;
}

std::vector<Finding> findingsOf(const std::vector<Incident> &incidents, const TracedLaunch &launch)
{
    std::vector<Finding> findings;
    for (const Incident &incident : withWarpRacesJoined(incidents)) {
        if (!incident.isWarning() && incident.cause != Cause::Locked && !follows(incident, incidents))
            findings.push_back(Teller(incident, launch).tell());
    }
    // Work-items that skip a barrier race with those that wait there.
    std::ranges::stable_partition(
        findings, [](const Finding &finding) { return finding.kind == Finding::Kind::BarrierDivergence; });
    return findings;
}

std::vector<Finding> warningsOf(const std::vector<Incident> &incidents, const TracedLaunch &launch)
{
    std::vector<Finding> warnings;
    for (const Incident &incident : incidents) {
        if (incident.isWarning())
            warnings.push_back(Teller(incident, launch).tell());
    }
    return warnings;
}

} // namespace kernelpad
