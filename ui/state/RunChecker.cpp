#include "ui/state/RunChecker.h"

#include "ui/widgets/Settings.h"

namespace kernelpad {

RunChecker::RunChecker(Engine &engine)
    : m_engine(engine)
    , m_isEnabled(settings::checksEachRun.get())
{
    connect(&engine, &Engine::progressed, this, [this](JobId job, const WorkProgress &progress) {
        if (job == m_job) {
            m_progress = progress;
            emit changed();
        }
    });
    engine.onPublished<RunCheck>(this, [this](JobId job, const RunCheck &check) {
        if (job == m_job) {
            m_job = 0;
            m_result = check;
            emit checked(check);
            emit changed();
        }
    });
    connect(&engine, &Engine::finished, this, [this](JobId job) {
        if (job == m_job) {
            m_job = 0;
            emit changed();
        }
    });
}

void RunChecker::setEnabled(bool isEnabled)
{
    m_isEnabled = isEnabled;
    settings::checksEachRun.set(isEnabled);
    emit changed();
}

std::shared_ptr<RunObserver> RunChecker::prepare(bool canBeChecked)
{
    m_checker = m_isEnabled && canBeChecked ? std::make_shared<QuickChecker>(m_model, m_cache) : nullptr;
    return m_checker;
}

void RunChecker::follow(const Project &project, const Setup &setup, JobId live)
{
    forget();
    m_project = project;
    m_project.setup = setup;
    m_job = m_checker ? live : 0;
}

void RunChecker::start()
{
    if (!m_checker)
        return;
    m_progress = {};
    m_result.reset();
    m_job = m_engine.start(QuickCheckRequest{std::exchange(m_checker, {})});
}

void RunChecker::stop()
{
    if (isBusy())
        m_engine.stop();
}

void RunChecker::forget()
{
    m_job = 0;
    m_progress = {};
    m_result.reset();
}

} // namespace kernelpad
