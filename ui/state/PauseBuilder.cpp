#include "ui/state/PauseBuilder.h"

#include "ui/state/AppState.h"
#include "ui/state/LabRunner.h"

namespace kernelpad {
namespace {

constexpr std::chrono::milliseconds buildPause(800);

} // namespace

PauseBuilder::PauseBuilder(AppState &state, const LabRunner &labs, QObject *parent)
    : QObject(parent)
    , m_state(state)
    , m_labs(labs)
{
    m_pause.setSingleShot(true);
    m_pause.setInterval(buildPause);
    const auto wait = qOverload<>(&QTimer::start);
    connect(&m_pause, &QTimer::timeout, this, &PauseBuilder::build);
    connect(&state.document(), &Document::replaced, this, [this] { m_tried = code(); });
    connect(&state.document(), &Document::changed, &m_pause, wait);
    connect(&state.jobs(), &JobController::commandEnded, &m_pause, wait);
    connect(&state, &AppState::statusChanged, this, &PauseBuilder::onStatusChanged);
    connect(&state.jobs().ahead(), &AheadBuild::ended, this, [this](const Outcome &outcome) { onEnded(outcome.ok()); });
    connect(&labs, &LabRunner::changed, this, [this] {
        // A lab is timed too, by an engine of its own, whose jobs supersede nothing here.
        if (m_labs.isBusy() && m_state.jobs().activity() == JobController::Activity::Idle
            && !m_state.jobs().isPlanning()) {
            m_state.jobs().ahead().stop();
            m_state.jobs().runChecker().stop();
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
    return m_pause.isActive() || m_state.jobs().ahead().isBusy();
}

PauseBuilder::Code PauseBuilder::code() const
{
    const Project &project = m_state.document().project();
    return {project.source.text, project.setup.scriptText(), project.headers};
}

bool PauseBuilder::isQuiet() const
{
    return m_state.jobs().activity() == JobController::Activity::Idle && !m_labs.isBusy();
}

/// Every command starts with a build of the code as it is.
void PauseBuilder::onStatusChanged()
{
    const bool isIdle = m_state.jobs().activity() == JobController::Activity::Idle;
    if (std::exchange(m_wasIdle, isIdle) && !isIdle)
        m_tried = code();
}

void PauseBuilder::build()
{
    // An obsolete build is left to end, since stopping a compiler costs its worker.
    if (!m_isEnabled || !isQuiet() || m_state.jobs().ahead().isBusy() || code() == m_tried)
        return;
    if (m_state.jobs().isPlanning() || m_state.saves().isBusy()) {
        m_pause.start();
        return;
    }
    m_tried = code();
    if (!m_state.results().isNewestBuildCurrent())
        m_state.jobs().buildAhead();
}

void PauseBuilder::onEnded(bool succeeded)
{
    if (code() != m_tried && !m_pause.isActive()) {
        build();
    } else if (succeeded && m_isEnabled && isQuiet() && m_state.results().isNewestBuildCurrent()) {
        if (m_runs)
            m_state.jobs().run();
        else if (!m_state.results().kernel() && !m_state.results().newestBuild()->program.kernels.empty())
            m_state.jobs().build(); // There are no arguments yet to disturb.
    }
}

} // namespace kernelpad
