#include "ui/charts/ProfilePanel.h"

#include "ui/charts/TimeChart.h"
#include "ui/common/Strings.h"
#include "ui/common/Widgets.h"
#include "ui/document/Workbench.h"

#include <QBoxLayout>
#include <QStackedWidget>

namespace kernelpad {
namespace {

/// With fewer runs, quartiles say nothing.
constexpr std::uint64_t runsForSpread = 5;

QString duration(double nanoseconds)
{
    return qString(formatDuration(nanoseconds));
}

} // namespace

ProfilePanel::ProfilePanel(Workbench &workbench, QWidget *parent)
    : QWidget(parent)
    , m_workbench(workbench)
    , m_stack(new QStackedWidget)
    , m_median(new LineLabel(QStringLiteral("median")))
    , m_spread(new LineLabel(QStringLiteral("spread")))
    , m_transfers(new LineLabel(QStringLiteral("transfers")))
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
    column->addWidget(m_chart, 1);
    m_stack->addWidget(makePlaceholder(
        tr("Run (F5) times the kernel once.\nLive (F6) runs it again and again, and charts the times here.")));
    m_stack->addWidget(filled);
    makeColumn(this)->addWidget(m_stack);

    connect(&workbench, &Workbench::historyChanged, this, [this] {
        m_chart->setHistory(m_workbench.history());
        showNumbers();
    });
    connect(&workbench, &Workbench::statusChanged, this, &ProfilePanel::showNumbers);
}

void ProfilePanel::showNumbers()
{
    const SampleHistory &history = m_workbench.history();
    const Distribution &times = history.kernel();
    m_stack->setCurrentIndex(times.count() > 0 ? 1 : 0);
    const bool stale = m_workbench.isResultStale();
    m_median->say(duration(times.median()), stale ? Tone::Muted : Tone::Normal);

    QString spread = times.count() == 1
                         ? tr("Kernel time of one run, which may be cold. Live (F6) measures many")
                         : tr("Median kernel time of %1").arg(qString(formatCount(times.count(), "run")));
    if (times.count() >= runsForSpread)
        spread += tr(" · middle half %1 to %2").arg(duration(times.quantile(0.25)), duration(times.quantile(0.75)));
    m_spread->say(stale ? tr("Stale: these times are from before the last change") : spread,
                  stale ? Tone::Warning : Tone::Normal);

    const bool onDevice = m_workbench.clock() == Clock::Device;
    m_transfers->say(tr("Upload %1 · download %2 · %3")
                         .arg(duration(history.upload().median()), duration(history.download().median()),
                              onDevice ? tr("from OpenCL events") : tr("host clock: this driver's events are false")));
}

} // namespace kernelpad
