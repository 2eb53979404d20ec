#include "ui/state/LabRunner.h"

namespace kernelpad {

void LabRunner::start(LabRequest request)
{
    if (!m_engine)
        makeEngine();
    m_gradebook = nullptr;
    m_progress = {};
    m_job = m_engine->start(std::move(request));
    emit changed();
}

void LabRunner::stop()
{
    if (isBusy())
        m_engine->stop();
}

void LabRunner::forget()
{
    stop();
    m_job = 0;
    m_gradebook = nullptr;
    emit changed();
}

void LabRunner::makeEngine()
{
    Engine *engine = &m_engine.emplace(Engine::Spare::None);
    engine->onPublished<GradebookPtr>(this, [this](JobId job, const GradebookPtr &gradebook) {
        if (job == m_job) {
            m_gradebook = gradebook;
            emit changed();
        }
    });
    connect(engine, &Engine::progressed, this, [this](JobId job, const WorkProgress &progress) {
        if (job == m_job) {
            m_progress = progress;
            emit changed();
        }
    });
    connect(engine, &Engine::finished, this, [this](JobId job, const Outcome &outcome) {
        if (job == m_job) {
            m_job = 0;
            emit changed();
            emit ended(outcome);
        }
    });
}

} // namespace kernelpad
