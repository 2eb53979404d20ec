#include "ui/state/AppState.h"

namespace kernelpad {

AppState::AppState(QObject *parent)
    : QObject(parent)
{
    connect(&m_document, &Document::changed, this, &AppState::statusChanged);
    connect(&m_results, &ResultStore::stalenessChanged, this, &AppState::statusChanged);
    connect(&m_jobs, &JobController::changed, this, &AppState::statusChanged);
    connect(&m_jobs, &JobController::stopWanted, &m_saves, &SaveQueue::stop);
    connect(&m_saves, &SaveQueue::progressed, &m_jobs, &JobController::showProgress);
    connect(&m_saves, &SaveQueue::queued, this, &AppState::statusChanged);
}

void AppState::setLab(LabStanding lab)
{
    if (m_lab == lab)
        return;
    m_lab = std::move(lab);
    emit statusChanged();
}

bool AppState::isKnownToFail() const
{
    return m_lab.failsCase || (m_results.result() && !m_results.isResultStale() && !m_results.result()->verdict.ok());
}

} // namespace kernelpad
