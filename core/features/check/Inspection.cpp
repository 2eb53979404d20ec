#include "core/features/check/Inspection.h"

#include <cmath>
#include <set>

namespace kernelpad {

namespace {

constexpr std::size_t mostRangesTold = 12;

/// "7 to 9", for each run of lines that follow each other.
std::vector<std::string> rangesOf(const std::vector<int> &lines)
{
    std::vector<std::string> ranges;
    for (std::size_t first = 0, last = 0; first < lines.size(); first = ++last) {
        while (last + 1 < lines.size() && lines[last + 1] == lines[last] + 1)
            ++last;
        ranges.push_back(last == first ? std::to_string(lines[first]) : i18n("{} to {}", lines[first], lines[last]));
    }
    if (ranges.size() > mostRangesTold) {
        ranges.resize(mostRangesTold);
        ranges.emplace_back(i18n("more"));
    }
    return ranges;
}

std::string listed(std::vector<std::string> parts)
{
    const std::string last = parts.back();
    parts.pop_back();
    return parts.empty() ? last : i18n("{} and {}", join(parts, ", "), last);
}

} // namespace

Tally scaledBy(Tally tally, double factor)
{
    const auto scale = [&](std::uint64_t &count) {
        count = static_cast<std::uint64_t>(std::min(std::round(double(count) * factor), 0x1p62));
    };
    for (LineTally &line : tally.lines) {
        for (const auto count : LineTally::counts)
            scale(line.*count);
        std::ranges::for_each(line.operations, scale);
    }
    for (AccessPattern &pattern : tally.patterns) {
        for (const auto count : AccessPattern::counts)
            scale(pattern.*count);
        scale(pattern.cost.used);
        scale(pattern.cost.least);
    }
    scale(tally.groups);
    scale(tally.instructions);
    return tally;
}

Tally scaledUp(const Tally &simulated, const Tally &typical, std::uint64_t groups)
{
    const Tally &like = typical.groups > 0 ? typical : simulated;
    Tally all = scaledBy(like, like.groups == 0 ? 0 : double(groups - simulated.groups) / double(like.groups));
    all.add(simulated);
    return all;
}

std::vector<Finding> Inspection::findingsAndWarnings() const
{
    std::vector<Finding> all = findings;
    all.insert(all.end(), warnings.begin(), warnings.end());
    return all;
}

std::string Inspection::messageOf(const Finding &finding) const
{
    if (finding.step != 0)
        return i18n("in step {}, {}", formatCount(finding.step), finding.message);
    return script ? i18n("in step {} of the script, {}", formatCount(script->launches.at(finding.launch).step),
                         finding.message)
                  : finding.message;
}

LineTally Inspection::total() const
{
    LineTally sum;
    for (const LineTally &line : tally.lines)
        sum.add(line);
    return sum;
}

std::vector<SourceLine> Inspection::linesNotRun() const
{
    if (!hasCounts())
        return {};
    // A header that is included twice has each line twice, and the line has run if either copy has.
    std::set<std::pair<std::string, int>> told;
    const auto isNew = [&](const SourceLine &source) { return told.emplace(source.file, source.line).second; };
    for (const LineTally &line : tally.lines)
        isNew(launch.sourceOf(line.line));
    std::vector<SourceLine> lines;
    for (const std::uint32_t line : coverage.code.lines) {
        if (SourceLine source = launch.sourceOf(line); isNew(source))
            lines.push_back(std::move(source));
    }
    return lines;
}

bool Inspection::missesEveryStore() const
{
    // The simulator never makes a copy that nobody waits for.
    const auto lacksWait = [](const Finding &finding) { return finding.example.cause == Incident::Cause::NoWait; };
    return hasCounts() && coverage.code.hasOutputStore && total().globalStores == 0
           && std::ranges::none_of(findings, lacksWait);
}

std::pair<double, double> Inspection::memoryCost() const
{
    std::pair<double, double> cost;
    for (const AccessPattern &pattern : tally.patterns)
        (isLocal(pattern) ? cost.second : cost.first) += double(pattern.cost.used);
    return cost;
}

Workload Inspection::counted(Workload work) const
{
    if (!hasCounts())
        return work;
    if (work.flops <= 0 || work.isCounted) {
        work.flops = double(total().flops);
        work.isCounted = true;
    }
    if (work.isEstimate || work.areBytesCounted) {
        work.bytes = double(total().globalBytes);
        work.isEstimate = !isWhole();
        work.areBytesCounted = true;
    }
    return work;
}

Outcome Inspection::outcome() const
{
    if (script && !script->failure.ok())
        return {findings.empty() ? script->failure.status : Status::Findings,
                format("{}: {}", headline(), script->failure.message), script->failure.diagnostics};
    const Halt::Cause cause = coverage.halt.cause;
    const bool isHalted = coverage.end == Coverage::End::Halted;
    const std::string text = headline() + (isHalted ? ": " + launch.explain(coverage.halt) : "");
    if (!findings.empty())
        return {Status::Findings, text};
    if (isHalted)
        return {cause == Halt::Cause::Time || cause == Halt::Cause::Length ? Status::Timeout : Status::Refused, text};
    const bool isPartial =
        coverage.aim == Coverage::Aim::Everything && (!isWhole() || missesEveryStore() || coverage.stepsLeft > 0);
    return {isPartial ? Status::Partial : Status::Ok, text};
}

std::string Inspection::extentText() const
{
    const auto launches = [](std::uint64_t count) {
        return format("{} {}", formatCount(count), count == 1 ? i18n("launch") : i18n("launches"));
    };
    const std::uint64_t total = launch.space.groupCount();
    if (script && script->checkedCount < script->launchCount)
        return i18n("{} of {}", formatCount(script->checkedCount), launches(script->launchCount));
    if (script)
        return format("{} {}", isWhole() ? i18n("all") : i18n("some groups of"), launches(script->launchCount));
    if (isWhole())
        return total == 1 ? i18n("the one group") : i18n("all ") + formatCount(total, "group");
    return coverage.groups.empty() ? i18n("a part of one group")
                                   : i18n("{} of {}", formatCount(coverage.groups.size()), formatCount(total, "group"));
}

std::string Inspection::stepsText() const
{
    if (!plan || !plan->feedsItself())
        return {};
    std::string own = i18n(" of step ") + formatCount(plan->step);
    if (coverage.steps == 1 || !findings.empty())
        return own;
    return coverage.stepsInPart == 0 && isWhole()
               ? i18n(" of ") + formatCount(coverage.steps, "step")
               : i18n("{} and samples of {} more", own, formatCount(coverage.steps - 1));
}

std::string Inspection::headline() const
{
    const std::string extent = extentText() + stepsText();
    const std::string warned = warnings.empty() ? "" : i18n(", with ") + formatCount(warnings.size(), "warning");
    if (coverage.end == Coverage::End::Halted)
        return findings.empty() ? i18n("not checked")
                                : i18n("{}{}, and the rest is not checked", formatCount(findings.size(), "finding"),
                                       plan && plan->step > 1 ? i18n(" in step ") + formatCount(plan->step) : "");
    if (!findings.empty())
        return i18n("{} in {}{}", formatCount(findings.size(), "finding"), extent, warned);
    if (!hasCounts())
        return coverage.halt.cause == Halt::Cause::None ? i18n("not checked yet")
                                                        : i18n("not checked: one group is too long for a quick check");
    return i18n("no faults in {}{}{}{}", extent, warned,
                missesEveryStore() ? i18n(", but no store to an output ran") : "",
                !isWhole()               ? i18n("; the others are not checked")
                : coverage.stepsLeft > 0 ? i18n("; {} not checked in full", formatCount(coverage.stepsLeft, "step"))
                                         : "");
}

std::string Inspection::coverageText() const
{
    using End = Coverage::End;
    const std::uint64_t done = coverage.groups.size();
    const std::string who = coverage.aim == Coverage::Aim::BesideRun ? i18n("the quick check") : i18n("it");
    const std::string_view stores =
        missesEveryStore() ? i18n(". No store to an output ran, so look for a size or a condition that skips the work")
                           : "";
    if (script) {
        return i18n(
            "{} simulated {} of the script's {} launches, {} of them in full, each on the inputs that the device had "
            "left for it. {}{}",
            who, formatCount(script->checkedCount), formatCount(script->launchCount), formatCount(script->wholeCount),
            !script->failure.ok() ? i18n("Then: ") + script->failure.message
            : isWhole()
                ? i18n("Nothing was left out")
                : i18n("The first launch from each line of the script and the last launch have priority, and the "
                       "counts are scaled up"),
            stores);
    }
    const std::string count = i18n("{} of {}", formatCount(done), formatCount(launch.space.groupCount(), "group"));
    if (isWhole())
        return i18n("every one of the {} was simulated, with these inputs{}",
                    formatCount(productOf({launch.space.global.begin(), launch.space.global.end()}), "work-item"),
                    stores);
    if (coverage.end == End::Halted)
        return i18n("{} ran to the end; {}", count, launch.explain(coverage.halt));
    if (done == 0 && coverage.halt.cause != Halt::Cause::None)
        return i18n("when {} had to end, {}", who, launch.placeOf(coverage.halt));
    const std::string why = coverage.end == End::MemoryCap
                                ? i18n("the trace reached its cap of {} after", formatBytes(double(launch.memoryCap)))
                            : coverage.end == End::Stopped   ? who + i18n(" was stopped after")
                            : coverage.end == End::Running   ? i18n("so far it has simulated")
                            : coverage.end == End::OutOfTime ? i18n("within its time limit {} simulated", who)
                                                             : who + i18n(" simulated");
    return i18n(
        "{} {}{}. Faults in the other groups, and races with them, are not detected, and the counts are scaled up{}",
        why, count, done < 2 ? "" : i18n(", beginning with the first, the last, their neighbours and the corners"),
        stores);
}

std::string Inspection::linesNotRunText() const
{
    std::map<std::string, std::vector<int>> files; // The main file has no name, and so comes first.
    for (const SourceLine &line : linesNotRun())
        files[line.file == launch.sourcePath ? "" : line.file].push_back(line.line);
    std::vector<std::string> parts;
    parts.reserve(files.size());
    for (const auto &[file, lines] : files)
        parts.push_back(format("{} {}{}", lines.size() == 1 ? i18n("line") : i18n("lines"), listed(rangesOf(lines)),
                               file.empty() ? "" : i18n(" of ") + std::filesystem::path(file).filename().string()));
    return parts.empty() ? ""
                         : join(parts, i18n(", and "))
                               + (isWhole() ? i18n(" never ran") : i18n(" did not run in what was simulated"));
}

std::string Inspection::countsText() const
{
    const LineTally sum = total();
    return i18n("{}{}, {} and {}", isWhole() ? "" : i18n("about "), formatCount(sum.globalLoads, "global load"),
                formatCount(sum.globalStores, "global store"), formatCount(sum.flops, "floating-point operation"));
}

std::string Inspection::memoryText() const
{
    const auto [sectors, passes] = memoryCost();
    const auto rounded = [](double number) { return static_cast<std::uint64_t>(std::min(std::round(number), 0x1p63)); };
    return i18n("{}{} and {} bank passes make {}", isWhole() ? "" : i18n("about "),
                formatCount(rounded(sectors), "sector"), formatCount(rounded(passes)),
                formatCount(rounded(launch.model.cyclesOf(sectors, passes)), "memory cycle"));
}

Authorship Inspection::authorshipOf(std::uint32_t object, std::uint64_t value, const Replay *replay) const
{
    const auto [offset, size] = launch.bytesOf(object, value);
    const std::string cell = launch.cellName(object, static_cast<std::int64_t>(offset), size);
    Authorship result{provenance.writersOf(launch, object, value)};
    std::vector<Written> &writers = result.writers;
    if (writers.empty() && replay && !coverage.has(replay->group())) {
        for (const TraceEvent &write : replay->writesTo(object, offset, size)) {
            const std::uint64_t item = replay->group() * launch.space.groupSize() + write.item;
            std::erase_if(writers, [&](const Written &other) { return other.item == item; });
            writers.push_back({offset, item, write.line, static_cast<std::uint16_t>(object), 1, write.use});
        }
    }

    const auto tell = [&](const Written &writer) {
        return i18n("{} on {}", launch.space.nameOf(writer.item), launch.lineName(writer.line));
    };
    if (writers.size() == 1) {
        result.text = i18n("{} was written by {}", cell, tell(writers[0]));
    } else if (!writers.empty()) {
        const bool areAtomic = std::ranges::count(writers, Use::Atomic, &Written::use) == std::ssize(writers);
        result.text =
            i18n("{} was {} by several work-items, such as {} and {}", cell,
                 areAtomic ? i18n("atomically updated") : i18n("written"), tell(writers.front()), tell(writers.back()));
    } else if (isWhole()) {
        result.text = i18n("no work-item wrote {}", cell);
    } else {
        result.text = i18n("none of the groups that were simulated wrote {}, but one of the others may", cell);
        if (const auto group = provenance.likelyGroup(launch, object, value);
            group && !coverage.has(*group) && !(replay && replay->group() == group))
            result.groupToTry = group;
    }
    return result;
}

std::string Inspection::nameOf(const AccessPattern &pattern) const
{
    return format("{} {}", pattern.use == Use::Atomic ? i18n("updates") : verbOf(pattern.use),
                  launch.objects[pattern.object].name);
}

std::string Inspection::verdictOf(const AccessPattern &pattern) const
{
    const auto each = [&](std::uint64_t count) {
        return format("{:.3g}", double(count) / double(std::max<std::uint64_t>(1, pattern.requests)));
    };
    if (isLocal(pattern))
        return pattern.cost.used == pattern.cost.least ? i18n("no bank conflicts")
                                                       : i18n("{:.3g}-way bank conflict", pattern.cost.ratio());
    const std::string sectors =
        each(pattern.cost.used) + (pattern.cost.used == pattern.requests ? i18n(" sector") : i18n(" sectors"));
    return pattern.cost.used == pattern.cost.least ? i18n("coalesced: ") + sectors
                                                   : i18n("{}, where {} would do", sectors, each(pattern.cost.least));
}

} // namespace kernelpad
