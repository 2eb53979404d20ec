#include "core/features/measure/Tables.h"

namespace kernelpad {
namespace {

std::string whole(double number)
{
    return format("{:.0f}", number);
}

/// Empty for what is not known.
std::string real(double number)
{
    return number > 0 ? format("{:.6g}", number) : "";
}

std::string field(std::string text)
{
    if (!text.empty() && text != "-" && contains("=+-@\t\r", text.substr(0, 1)) && !numberIn(text))
        text.insert(0, "'");
    if (text.find_first_of(",;\"\r\n") == std::string::npos)
        return text;
    std::string result = "\"";
    for (const char c : text)
        result.append(c == '"' ? 2 : 1, c);
    return result + '"';
}

} // namespace

CsvRow timingColumns()
{
    return {"median_ns", "low_ns", "high_ns", "samples", "clock", "gb_per_s", "gflop_per_s"};
}

CsvRow operator+(CsvRow row, const CsvRow &more)
{
    row.insert(row.end(), more.begin(), more.end());
    return row;
}

CsvRow cellsOf(const Timing &timing, const Workload &work)
{
    if (timing.samples == 0)
        return CsvRow(timingColumns().size());
    const double time = std::max(timing.time.median, 1.0);
    return {
        whole(time),          whole(timing.time.low),         whole(timing.time.high), std::to_string(timing.samples),
        nameOf(timing.clock), real(work.movedBytes() / time), real(work.flops / time)};
}

CsvRow cellsOf(const Interval &ratio)
{
    return {real(ratio.median), real(ratio.low), real(ratio.high)};
}

std::string csvOf(const std::vector<CsvRow> &rows)
{
    std::string text;
    for (CsvRow row : rows) {
        std::ranges::transform(row, row.begin(), field);
        text += join(row, ",") + "\n";
    }
    return text;
}

std::string csvOf(const Profile &profile)
{
    std::vector<CsvRow> rows{{"sample", "at_ns", "time_ns"}};
    for (const Profile::Point &point : profile.samples)
        rows.push_back({std::to_string(rows.size()), whole(point.at), whole(point.time)});
    return csvOf(rows);
}

std::string csvOf(const SampleHistory &history)
{
    std::vector<CsvRow> rows{{"last_run", "lower_quartile_ns", "median_ns", "upper_quartile_ns"}};
    for (const SampleHistory::Point &point : history.trace())
        rows.push_back({std::to_string(point.lastRun), whole(point.low), whole(point.median), whole(point.high)});
    return csvOf(rows);
}

std::string csvOf(const std::vector<std::pair<std::string, Timeline>> &runs)
{
    std::vector<CsvRow> rows{
        {"run", "kind", "name", "bytes", "queued_ns", "submitted_ns", "start_ns", "end_ns", "count", "busy_ns"}};
    for (const auto &[name, timeline] : runs) {
        for (const Command &command : timeline)
            rows.push_back(CsvRow{name, command.kindName(), command.name}
                           + textsOf({command.bytes, command.queued, command.submitted, command.start, command.end,
                                      command.count, command.duration()}));
    }
    return csvOf(rows);
}

std::string csvOf(const Scaling &scaling)
{
    std::vector<CsvRow> rows{CsvRow{"line", scaling.axis.name, "status"} + timingColumns() + CsvRow{"message"}};
    for (const Scaling::Line &line : scaling.lines) {
        for (const Scaling::Point &point : line.points)
            rows.push_back(CsvRow{line.label, point.value, std::string(statusName(point.outcome.status))}
                           + cellsOf(point.timing, point.work) + CsvRow{point.outcome.message});
    }
    return csvOf(rows);
}

std::string csvOf(const History &history)
{
    std::vector<CsvRow> rows{
        CsvRow{"version", "time", "device", "kernel"} + timingColumns()
        + CsvRow{"output", "against", "verdict", "ratio", "ratio_low", "ratio_high", "name", "to_baseline"}};
    for (const Version &version : history.versions()) {
        const auto &timeComparison = version.timeComparison;
        const auto toBaseline = history.ratioOf(version);
        rows.push_back(CsvRow{std::to_string(version.number), version.time, version.device, version.kernel}
                       + cellsOf(version.timing, version.work) + CsvRow{std::string(version.correctness.name())}
                       + (timeComparison && timeComparison->problem.ok()
                              ? CsvRow{timeComparison->target, std::string(nameOf(paceOf(timeComparison->ratio)))}
                                    + cellsOf(timeComparison->ratio)
                              : CsvRow(5))
                       + CsvRow{version.name, toBaseline ? format("{:.4g}", toBaseline->ratio.median) : ""});
    }
    return csvOf(rows);
}

std::string csvOf(const Ceilings &ceilings, const Profile *profile)
{
    std::vector<CsvRow> rows{{"what", "gb_per_s", "gflop_per_s", "flop_per_byte", "share"},
                             {"memory ceiling", real(ceilings.bandwidth / 1e9), "", "", ""},
                             {"single ceiling", "", real(ceilings.singleFlops / 1e9), "", ""},
                             {"double ceiling", "", real(ceilings.doubleFlops / 1e9), "", ""}};
    if (profile) {
        const Workload &work = profile->work;
        const double time = std::max(profile->timing.time.median, 1.0);
        rows.push_back({"kernel " + profile->kernel.name, real(work.movedBytes() / time), real(work.flops / time),
                        work.movedBytes() > 0 ? real(work.flops / work.movedBytes()) : "",
                        real(ceilings.shareOf(work, time).fraction)});
    }
    return csvOf(rows);
}

} // namespace kernelpad
