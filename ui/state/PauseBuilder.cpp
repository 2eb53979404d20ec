#include "ui/state/PauseBuilder.h"

#include "ui/state/LabRunner.h"
#include "ui/state/Workbench.h"

namespace kernelpad {
namespace {

constexpr std::chrono::milliseconds buildPause(800);

} // namespace

PauseBuilder::PauseBuilder(Workbench &workbench, const LabRunner &labs, QObject *parent)
    : QObject(parent)
    , m_workbench(workbench)
    , m_labs(labs)
{
    m_pause.setSingleShot(true);
    m_pause.setInterval(buildPause);
    const auto wait = qOverload<>(&QTimer::start);
    connect(&m_pause, &QTimer::timeout, this, &PauseBuilder::build);
    connect(&workbench.document(), &Document::replaced, this, [this] { m_tried = code(); });
    connect(&workbench.document(), &Document::changed, &m_pause, wait);
    connect(&workbench, &Workbench::commandEnded, &m_pause, wait);
    connect(&workbench, &Workbench::statusChanged, this, &PauseBuilder::onStatusChanged);
    connect(&workbench.ahead(), &AheadBuild::ended, this, [this](const Outcome &outcome) { onEnded(outcome.ok()); });
    connect(&labs, &LabRunner::changed, this, [this] {
        // A lab is timed too, by an engine of its own, whose jobs supersede nothing here.
        if (m_labs.isBusy() && m_workbench.activity() == Workbench::Activity::Idle && !m_workbench.isPlanning()) {
            m_workbench.ahead().stop();
            m_workbench.runChecker().stop();
        }
        m_pause.start();
    });
}

void PauseBuilder::setEnabled(bool isEnabled)
{
    m_isEnabled = isEnabled;
    m_pause.start();
}

bool PauseBuilder::isPending() const
{
    return m_pause.isActive() || m_workbench.ahead().isBusy();
}

PauseBuilder::Code PauseBuilder::code() const
{
    const Project &project = m_workbench.document().project();
    return {project.source.text, project.setup.script, project.headers};
}

bool PauseBuilder::isQuiet() const
{
    return m_workbench.activity() == Workbench::Activity::Idle && !m_labs.isBusy();
}

/// Every command starts with a build of the code as it is.
void PauseBuilder::onStatusChanged()
{
    const bool isIdle = m_workbench.activity() == Workbench::Activity::Idle;
    if (std::exchange(m_wasIdle, isIdle) && !isIdle)
        m_tried = code();
}

void PauseBuilder::build()
{
    // An obsolete build is left to end, since stopping a compiler costs its worker.
    if (!m_isEnabled || !isQuiet() || m_workbench.ahead().isBusy() || code() == m_tried)
        return;
    if (m_workbench.isPlanning() || m_workbench.isSaving()) {
        m_pause.start();
        return;
    }
    m_tried = code();
    if (!m_workbench.isNewestBuildCurrent())
        m_workbench.buildAhead();
}

void PauseBuilder::onEnded(bool succeeded)
{
    if (code() != m_tried && !m_pause.isActive()) {
        build();
    } else if (succeeded && m_isEnabled && isQuiet() && m_workbench.isNewestBuildCurrent()) {
        if (m_runs)
            m_workbench.run();
        else if (!m_workbench.kernel() && !m_workbench.newestBuild()->program.kernels.empty())
            m_workbench.build(); // There are no arguments yet to disturb.
    }
}

} // namespace kernelpad
