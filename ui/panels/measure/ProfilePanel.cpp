#include "ui/panels/measure/ProfilePanel.h"

#include "core/features/measure/Tables.h"
#include "ui/panels/measure/TimeChart.h"
#include "ui/state/AppState.h"
#include "ui/widgets/Strings.h"
#include "ui/widgets/Verdict.h"
#include "ui/widgets/Widgets.h"

#include <QBoxLayout>
#include <QStackedWidget>

namespace kernelpad {
namespace {

/// With fewer runs, quartiles say nothing.
constexpr std::uint64_t runsForSpread = 5;

} // namespace

ProfilePanel::ProfilePanel(MeasurementStore &measurements, QWidget *parent)
    : ChartPanel(measurements, parent)
    , m_stack(new QStackedWidget)
    , m_median(new LineLabel(QStringLiteral("median")))
    , m_spread(new LineLabel(QStringLiteral("spread")))
    , m_transfers(new LineLabel(QStringLiteral("transfers")))
    , m_method(new LineLabel(QStringLiteral("method")))
    , m_lines(new QVBoxLayout)
    , m_chart(new TimeChart)
{
    QFont large = Theme::monospace();
    large.setPointSizeF(large.pointSizeF() * 2);
    m_median->setFont(large);
    m_median->setMinimumWidth(m_median->fontMetrics().horizontalAdvance(QStringLiteral("00.0 ms ")));
    auto *details = new QVBoxLayout;
    details->setSpacing(1);
    details->addWidget(m_spread);
    details->addWidget(m_transfers);
    QBoxLayout *row = makeRow();
    row->addWidget(m_median);
    row->addLayout(details, 1);

    auto *filled = new QWidget;
    QBoxLayout *column = makeColumn(filled);
    column->addLayout(row);
    m_lines->setContentsMargins(8, 0, 8, 3);
    m_lines->setSpacing(1);
    m_lines->addWidget(m_method);
    column->addLayout(m_lines);
    column->addWidget(m_chart, 1);
    m_stack->addWidget(makePlaceholder(
        tr("Run (F5) times the kernel once.\nLive (F6) runs it again and again, and charts the times here.\n"
           "Profile (F9) measures it until the median can be trusted.")));
    m_stack->addWidget(filled);
    makeColumn(this)->addWidget(m_stack);

    connect(&state().results(), &ResultStore::samplesChanged, this, &ProfilePanel::showChart);
    follow({Study::Profile}, [this] { showChart(); });
    followStatus([this] { showNumbers(); });
}

const Profile *ProfilePanel::shownProfile() const
{
    return state().results().samples().kernel().count() == 0 ? measurements().profile().get() : nullptr;
}

ChartPanel::Contents ProfilePanel::contents() const
{
    return {"samples",
            m_chart->pointCount() > 0 ? m_chart : nullptr,
            [this] { return shownProfile() ? csvOf(*shownProfile()) : csvOf(state().results().samples()); },
            {},
            {QStringLiteral("%1 · %2").arg(m_median->text(), m_spread->text()), m_transfers->text(),
             shownProfile() ? tr("The dashed line is the median, and the grey band its interval")
                            : tr("The dashed line is the median")}};
}

void ProfilePanel::showChart()
{
    if (shownProfile())
        m_chart->setProfile(measurements().profile());
    else
        m_chart->setHistory(state().results().samples());
    showNumbers();
}

void ProfilePanel::showNumbers()
{
    m_stack->setCurrentIndex(m_chart->pointCount() > 0 ? 1 : 0);
    m_method->setVisible(shownProfile());
    if (const Profile *profile = shownProfile())
        showProfile(*profile);
    else
        showRuns();
}

void ProfilePanel::showProfile(const Profile &profile)
{
    const Timing &timing = profile.timing;
    const bool stale = measurements().isStale(Study::Profile);
    m_median->say(durationText(timing.time.median), stale ? Tone::Muted : Tone::Normal);
    m_spread->say(
        stale ? tr("Stale: these times are from before the last change")
              : tr("Median %1 · %2").arg(qString(formatSpread(timing.time)), qString(formatTimeInterval(timing.time))),
        stale ? Tone::Warning : Tone::Normal);
    QString rates = qString(formatRates(profile.work, timing.time.median));
    if (const auto &ceilings = measurements().ceilings();
        ceilings && !rates.isEmpty() && profile.device == state().devices().current())
        rates += QStringLiteral(" · ") + qString(ceilings->shareOf(profile.work, timing.time.median).text());
    m_transfers->say(rates, stale ? Tone::Muted : Tone::Normal);

    const bool isCutShort = timing.stopReason == StopReason::Sampling && !measurements().isRunning(Study::Profile);
    m_method->say(tr("%1, %2 caches: %3 · first launch %4 · %5")
                      .arg(qString(formatCount(timing.samples, "sample")), profile.isCold ? tr("cold") : tr("warm"),
                           isCutShort ? tr("stopped") : qString(explain(timing.stopReason)),
                           durationText(double(profile.firstLaunch().duration())),
                           timing.clock == Clock::Device ? tr("device clock") : tr("host clock")));

    std::vector<std::pair<QString, Tone>> lines;
    if (state().document().setup().script())
        lines.emplace_back(tr("These are times of the whole script, without the first uploads and the last downloads"),
                           Tone::Muted);
    else if (timing.clock == Clock::Host)
        lines.emplace_back(tr("This driver's timestamps are wrong, so these times include the launch's overhead"),
                           Tone::Warning);
    if (profile.expectation.isWrong())
        lines.emplace_back(tr("✗ Wrong: %1").arg(qString(profile.expectation.message)), Tone::Error);
    for (const TimeComparison &timeComparison : profile.timeComparisons) {
        if (!timeComparison.problem.ok() || timeComparison.own.samples > 0)
            lines.emplace_back(qString(timeComparison.text()), stale ? Tone::Muted : toneOf(timeComparison));
    }
    showVerdicts(lines);
}

void ProfilePanel::showVerdicts(const std::vector<std::pair<QString, Tone>> &lines)
{
    while (m_verdicts.size() < lines.size())
        m_lines->addWidget(m_verdicts.emplace_back(new LineLabel(QStringLiteral("verdict%1").arg(m_verdicts.size()))));
    for (std::size_t index = 0; index < m_verdicts.size(); ++index) {
        m_verdicts[index]->setVisible(index < lines.size());
        if (index < lines.size())
            m_verdicts[index]->say(lines[index].first, lines[index].second);
    }
}

void ProfilePanel::showRuns()
{
    const SampleHistory &history = state().results().samples();
    const Distribution &times = history.kernel();
    showVerdicts({});
    const bool stale = state().results().isResultStale();
    m_median->say(durationText(times.median()), stale ? Tone::Muted : Tone::Normal);

    const bool hasScript = state().document().setup().script() != nullptr;
    QString spread = times.count() == 1
                         ? (hasScript ? tr("Script time of one run, which may be cold. Profile (F9) measures many")
                                      : tr("Kernel time of one run, which may be cold. Profile (F9) measures many"))
                         : (hasScript ? tr("Median script time of %1") : tr("Median kernel time of %1"))
                               .arg(qString(formatCount(times.count(), "run")));
    if (times.count() >= runsForSpread)
        spread +=
            tr(" · middle half %1 to %2").arg(durationText(times.quantile(0.25)), durationText(times.quantile(0.75)));
    m_spread->say(stale ? tr("Stale: these times are from before the last change") : spread,
                  stale ? Tone::Warning : Tone::Normal);

    const bool onDevice = state().results().clock() == Clock::Device;
    m_transfers->say(tr("Upload %1 · download %2 · %3")
                         .arg(durationText(history.upload().median()), durationText(history.download().median()),
                              onDevice    ? tr("from the device's events")
                              : hasScript ? tr("the script by the host clock")
                                          : tr("host clock: the driver's times are wrong")));
}

} // namespace kernelpad
