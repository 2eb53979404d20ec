#include "ui/charts/TimelinePanel.h"

#include "core/study/Json.h"
#include "core/study/Tables.h"
#include "ui/charts/ChartStyle.h"
#include "ui/common/Segments.h"
#include "ui/common/Strings.h"
#include "ui/common/Widgets.h"

#include <qcustomplot.h>

namespace kernelpad {

TimelineChart::TimelineChart(QWidget *parent)
    : ChartView(QStringLiteral("timelineChart"), tr("Uploads, kernel and downloads over time"), parent)
{
    plot().xAxis->setTicker(QSharedPointer<DurationTicker>::create());
    plot().yAxis->setRangeReversed(true);
    plot().yAxis->grid()->setVisible(false);
    plot().axisRect()->setRangeDrag(Qt::Horizontal);
    plot().axisRect()->setRangeZoom(Qt::Horizontal);
}

void TimelineChart::setTimeline(Timeline timeline, bool isNew)
{
    m_timeline = std::move(timeline);
    redraw(isNew);
}

void TimelineChart::draw()
{
    const Theme &theme = Theme::current();
    struct Phase
    {
        QString name;
        QColor color;
        double width;
    };
    const std::array<Phase, 5> phases{{{{}, Qt::transparent, 0.1},
                                       {tr("queued"), theme.tint(theme.muted, 0.7F), 0.12},
                                       {tr("submitted"), theme.tint(theme.muted, 0.35F), 0.34},
                                       {tr("transfer"), theme.function, 0.62},
                                       {tr("kernel"), theme.accent, 0.62}}};
    std::vector<QCPBars *> bars;
    for (const Phase &phase : phases) {
        auto *stacked = new QCPBars(plot().yAxis, plot().xAxis);
        stacked->setPen(QPen(phase.color)); // So that the shortest command still shows.
        stacked->setBrush(phase.color);
        stacked->setWidth(phase.width);
        stacked->setStackingGap(0);
        if (!bars.empty()) {
            stacked->moveAbove(bars.back());
            addToLegend(stacked, phase.name);
        }
        bars.push_back(stacked);
    }

    QStringList labels;
    for (const Command &command : m_timeline) {
        const auto row = double(labels.size());
        labels += QStringLiteral("%1 %2").arg(QLatin1String(command.kindName()), qString(command.name));
        bars[0]->addData(row, double(command.queued));
        bars[1]->addData(row, double(command.submitted - command.queued));
        bars[2]->addData(row, double(command.start - command.submitted));
        bars[command.kind == Command::Kind::Kernel ? 4 : 3]->addData(row, double(command.duration()));

        QString tip = QStringLiteral("%1: %2").arg(labels.last(), durationText(double(command.duration())));
        if (command.bytes > 0 && command.duration() > 0)
            tip += tr(" for %1, %2")
                       .arg(qString(formatBytes(double(command.bytes))),
                            qString(formatRate(1e9 * double(command.bytes) / double(command.duration()), "B/s")));
        tip += tr("\nQueued at %1\nSubmitted at %2\nStarted at %3\nEnded at %4")
                   .arg(durationText(double(command.queued)), durationText(double(command.submitted)),
                        durationText(double(command.start)), durationText(double(command.end)));
        addTip(QRectF(QPointF(double(command.queued), row - 0.4), QPointF(double(command.end), row + 0.4)), tip);
    }
    plot().yAxis->setTicker(categoryTicker(labels));
    plot().yAxis->setRange(-0.6, double(labels.size()) - 0.4);
    const double end = m_timeline.empty() ? 1 : std::max(1.0, double(m_timeline.back().end));
    fit(plot().xAxis, -0.01 * end, 1.02 * end);
}

TimelinePanel::TimelinePanel(Notebook &notebook, QWidget *parent)
    : ChartPanel(notebook, parent)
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
                             !workbench().isLive());
        refresh();
    };
    connect(m_which, &Segments::clicked, this, showChart);
    connect(&workbench(), &Workbench::historyChanged, this, showChart);
    follow({Study::Profile}, showChart);
    followStatus([this] { refresh(); });
}

std::vector<std::pair<std::string, Timeline>> TimelinePanel::runs() const
{
    if (workbench().lastSample())
        return {{"run", workbench().timeline()}};
    return notebook().profile() ? notebook().profile()->runs() : decltype(runs())();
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
    if (isProfile ? notebook().isStale(Study::Profile) : workbench().isResultStale()) {
        m_summary->say(tr("Stale: this is from before the last change"), Tone::Warning);
    } else if (kernel != timeline.end()) {
        const double whole = std::max(1.0, double(timeline.back().end));
        const bool byHost = (isProfile ? notebook().profile()->timing.clock : workbench().clock()) == Clock::Host;
        m_summary->say(tr("The kernel is %1 % of the run's %2")
                               .arg(100 * double(kernel->duration()) / whole, 0, 'f', 0)
                               .arg(durationText(whole))
                           + (byHost ? tr(" · host clock, so waits are not told apart") : QString()),
                       Tone::Normal);
    }
}

} // namespace kernelpad
