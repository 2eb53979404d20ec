#include "ui/window/StatusLine.h"

#include "ui/state/MeasurementStore.h"
#include "ui/widgets/Strings.h"
#include "ui/widgets/Verdict.h"
#include "ui/widgets/Widgets.h"
#include "ui/window/VerdictBadge.h"

#include <QProgressBar>

namespace kernelpad {

StatusLine::StatusLine(MeasurementStore &measurements, QWidget *parent)
    : QStatusBar(parent)
    , m_measurements(measurements)
    , m_state(measurements.state())
    , m_status(new LineLabel(QStringLiteral("status")))
    , m_progress(new QProgressBar)
    , m_cursor(new LineLabel(QStringLiteral("cursor")))
{
    setSizeGripEnabled(false);
    m_status->setContentsMargins(6, 0, 0, 0);
    m_cursor->setContentsMargins(0, 0, 6, 0);
    addWidget(m_status, 1);
    m_progress->setObjectName(QStringLiteral("progress"));
    m_progress->setFixedSize(fontMetrics().averageCharWidth() * 28, fontMetrics().height());
    addPermanentWidget(m_progress);
    m_progress->hide();
    auto *badge = new VerdictBadge(measurements);
    connect(badge, &QToolButton::clicked, this, &StatusLine::findingsWanted);
    addPermanentWidget(badge);
    addPermanentWidget(m_cursor);
    m_tick.setInterval(500);
    connect(&m_tick, &QTimer::timeout, this, &StatusLine::refresh);
    connect(&m_state, &AppState::statusChanged, this, &StatusLine::refresh);
    connect(&m_state.jobs(), &JobController::commandEnded, this, [this](const Outcome &outcome) {
        if (std::exchange(m_isLongRun, false) && outcome.status == Status::Cancelled)
            showMessage(tr("Stopped. If the kernel never ends, Check (Ctrl+K) finds the loop"), 8000);
        else
            clearMessage();
    });
    showCursor(0, 0);
}

void StatusLine::showCursor(int line, int column)
{
    m_cursor->say(tr("Line %1, column %2").arg(line + 1).arg(column + 1));
}

void StatusLine::refresh()
{
    using Activity = JobController::Activity;
    const Activity activity = m_state.jobs().activity();
    const WorkProgress &progress = m_state.jobs().progress();
    m_progress->setVisible(progress.fraction.has_value());
    m_progress->setValue(qRound(100 * progress.fraction.value_or(0)));
    const bool showsProgress = !progress.what.empty() && (activity != Activity::Live || progress.fraction);
    if (!showsProgress && activity == Activity::Idle && !m_state.jobs().isPlanning()) {
        m_tick.stop();
        showEnd();
        return;
    }
    if (!m_tick.isActive()) {
        m_tick.start();
        m_busyFor.start();
    }
    const qint64 seconds = m_busyFor.elapsed() / 1000;
    if (showsProgress) {
        // The seconds show that work goes on while a count stands still, as in a loop that never ends.
        const QString text = qString(progress.what).replace(0, 1, QChar(progress.what[0]).toUpper());
        m_status->say(seconds < 2 || activity == Activity::Live
                          ? tr("%1… Stop (Shift+F5) ends it").arg(text)
                          : tr("%1… %2 s · Stop (Shift+F5) ends it").arg(text, QString::number(seconds)),
                      Tone::Normal);
        return;
    }
    m_isLongRun = activity == Activity::Running && seconds >= 2 && !m_state.jobs().runningStudy();
    if (activity == Activity::Live) {
        const RunResultPtr &result = m_state.results().result();
        if (m_state.results().isBuildStale())
            m_status->say(tr("Live, on the source as it was built · Run (F5) applies your edits"), Tone::Warning);
        else if (result && !m_state.results().isResultStale() && !result->verdict.ok())
            m_status->say(tr("Live · %1").arg(qString(result->verdict.message)), Tone::Error);
        else if (result && result->plan->feedsItself())
            m_status->say(tr("Live · step %1 · Restart (Ctrl+Shift+R) goes back to the inputs")
                              .arg(qString(formatCount(result->plan->step))),
                          Tone::Normal);
        else
            m_status->say(tr("Live · changes to values and to the launch take effect at once"), Tone::Normal);
    } else if (activity != Activity::Idle || m_busyFor.elapsed() >= m_tick.interval() / 2) {
        const QString text = activity == Activity::Listing    ? tr("Looking for devices…")
                             : activity == Activity::Building ? tr("Building…")
                             : activity == Activity::Running  ? tr("Running…")
                                                              : tr("Filling the buffers…");
        m_status->say(seconds < 2 ? text : tr("%1 %2 s · Stop (Shift+F5) ends it").arg(text).arg(seconds),
                      Tone::Normal);
    }
}

void StatusLine::showEnd()
{
    const Outcome &outcome = m_state.jobs().outcome();
    const BuildResultPtr &build = m_state.results().lastBuild();
    const RunResultPtr &result = m_state.results().result();
    const std::optional<Study> study = m_state.jobs().lastStudy();
    const bool isMended = outcome.status == Status::BuildFailed && m_state.jobs().ahead().result()
                          && m_state.results().newestBuild()->succeeded;
    if (!outcome.ok() && !isMended && (outcome.status != Status::Mismatch || isFailedAssertion(outcome))
        && outcome.status != Status::Findings && outcome.status != Status::Partial) {
        // The whole message is beside its cause.
        const std::map<Status, QString> endings{{Status::BuildFailed, tr("The build failed")},
                                                {Status::Crashed, tr("Ended by a fault")},
                                                {Status::Timeout, tr("Stopped at the time limit")},
                                                {Status::NoDevice, tr("No device")},
                                                {Status::Cancelled, tr("Stopped")}};
        m_status->say(endings.contains(outcome.status) ? endings.at(outcome.status)
                      : study == Study::Check          ? tr("Not checked")
                      : study == Study::Export || study == Study::Pack || study == Study::Report ? tr("Not exported")
                      : m_state.document().setup().script() && !outcome.diagnostics.empty() ? tr("The script failed")
                                                                                            : tr("Not run"),
                      outcome.status == Status::Cancelled ? Tone::Normal : Tone::Error);
        return;
    }
    if (!build) {
        m_status->say({});
        return;
    }
    if (const QString summary = study && !m_measurements.isStale(*study) ? m_measurements.summaryOf(*study) : QString();
        !summary.isEmpty()) {
        m_status->say(summary, outcome.ok()                        ? Tone::Normal
                               : outcome.status == Status::Partial ? Tone::Warning
                                                                   : Tone::Error);
        return;
    }
    QStringList parts{build->reused ? tr("No rebuild needed")
                                    : tr("Built in %1").arg(qString(formatDuration(double(build->nanoseconds))))};
    Tone tone = Tone::Normal;
    if (m_state.results().isResultStale() || m_state.results().isBuildStale()) {
        parts = QStringList{m_state.results().isBuildStale() ? tr("The source has changed") : parts[0],
                            tr("Run (F5) updates the results")};
    } else if (result && result->pausedAfter) {
        parts = QStringList{tr("The buffers are shown after step %1").arg(qString(formatCount(result->scriptSteps))),
                            tr("Run (F5) goes to the end")};
    } else if (const auto &sample = m_state.results().lastSample(); result && sample) {
        parts += tr("ran in %1").arg(qString(formatDuration(double(sample->kernel))));
        tone = result->verdict.ok() ? tone : Tone::Error;
        if (!result->verdict.ok())
            parts += qString(result->verdict.message);
        else if (result->wasChecked())
            parts += tr("output matches %1").arg(qString(result->closeness()));
        for (const auto &[name, buffer] : result->buffers) {
            if (buffer.nans.count > 0 && !buffer.isWrong()) {
                parts += qString(explainNans(name, buffer));
                tone = tone == Tone::Normal ? Tone::Warning : tone;
            }
        }
        if (result->plan->feedsItself())
            parts += tr("step %1; Run (F5) takes the next").arg(qString(formatCount(result->plan->step)));
    }
    m_status->say(parts.join(QStringLiteral(" · ")), tone);
}

} // namespace kernelpad
