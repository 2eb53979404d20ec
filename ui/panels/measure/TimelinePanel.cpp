#include "ui/panels/measure/TimelinePanel.h"

#include "core/features/measure/Json.h"
#include "core/features/measure/Tables.h"
#include "ui/widgets/ChartStyle.h"
#include "ui/widgets/Segments.h"
#include "ui/widgets/Strings.h"
#include "ui/widgets/Widgets.h"

#include <QBoxLayout>

namespace kernelpad {

TimelinePanel::TimelinePanel(MeasurementStore &measurements, QWidget *parent)
    : ChartPanel(measurements, parent)
    , m_stack(new QStackedWidget)
    , m_which(new Segments({{tr("First"), tr("The first run, which may wait for the driver's compiler")},
                            {tr("Steady"), tr("The run after that")}}))
    , m_summary(new LineLabel(QStringLiteral("timelineSummary")))
    , m_chart(new TimelineChart)
{
    m_which->setCurrent(1);
    QBoxLayout *row = makeRow();
    row->addWidget(m_summary, 1);
    row->addWidget(m_which);
    auto *filled = new QWidget;
    QBoxLayout *column = makeColumn(filled);
    column->addLayout(row);
    column->addWidget(m_chart, 1);
    m_stack->addWidget(makePlaceholder(tr("Run (F5) or Profile (F9) shows when each upload, the kernel and each "
                                          "download\nwas queued, submitted, started and ended.")));
    m_stack->addWidget(filled);
    makeColumn(this)->addWidget(m_stack);

    const auto showChart = [this] {
        const auto all = runs();
        m_chart->setTimeline(all.empty() ? Timeline() : all.at(all.size() > 1 ? m_which->current() : 0).second,
                             !state().jobs().isLive());
        refresh();
    };
    connect(m_which, &Segments::clicked, this, showChart);
    connect(&state().results(), &ResultStore::samplesChanged, this, showChart);
    follow({Study::Profile}, showChart);
    followStatus([this] { refresh(); });
}

std::vector<std::pair<std::string, Timeline>> TimelinePanel::runs() const
{
    if (state().results().lastSample())
        return {{"run", state().results().timeline()}};
    return measurements().profile() ? measurements().profile()->runs() : decltype(runs())();
}

ChartPanel::Contents TimelinePanel::contents() const
{
    return {"timeline",
            runs().empty() ? nullptr : m_chart,
            [this] { return csvOf(runs()); },
            [this] { return chromeTraceOf(runs()); },
            {m_summary->text()}};
}

void TimelinePanel::refresh()
{
    const auto all = runs();
    const bool isProfile = all.size() > 1;
    m_stack->setCurrentIndex(all.empty() ? 0 : 1);
    m_which->setVisible(isProfile);
    if (all.empty())
        return;
    const Timeline &timeline = all.at(isProfile ? m_which->current() : 0).second;
    const auto kernel = std::ranges::find(timeline, Command::Kind::Kernel, &Command::kind);
    if (isProfile ? measurements().isStale(Study::Profile) : state().results().isResultStale()) {
        m_summary->say(tr("Stale: this is from before the last change"), Tone::Warning);
    } else if (state().document().setup().script()) {
        Command kernels{.count = 0};
        double whole = 1;
        for (const Command &command : timeline) {
            whole = std::max(whole, double(command.end));
            kernels.count += command.kind == Command::Kind::Kernel ? command.count : 0;
            kernels.busy += command.kind == Command::Kind::Kernel ? command.duration() : 0;
        }
        m_summary->say(tr("Kernels are %1 % of the run's %2 · launches: %3")
                           .arg(100 * double(kernels.busy) / whole, 0, 'f', 0)
                           .arg(durationText(whole), qString(formatCount(kernels.count))),
                       Tone::Normal);
    } else if (kernel != timeline.end()) {
        const double whole = std::max(1.0, double(timeline.back().end));
        const bool byHost =
            (isProfile ? measurements().profile()->timing.clock : state().results().clock()) == Clock::Host;
        m_summary->say(tr("The kernel is %1 % of the run's %2")
                               .arg(100 * double(kernel->duration()) / whole, 0, 'f', 0)
                               .arg(durationText(whole))
                           + (byHost ? tr(" · host clock, so the times include waiting") : QString()),
                       Tone::Normal);
    }
}

} // namespace kernelpad
