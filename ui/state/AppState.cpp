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

} // namespace kernelpad
