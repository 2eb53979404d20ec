#pragma once

#include "ui/state/JobController.h"
#include "ui/state/SaveQueue.h"

namespace kernelpad {

/// Owns the state that all panels share. The panels read from its parts, and know nothing of each other.
class AppState : public QObject
{
    Q_OBJECT

public:
    explicit AppState(QObject *parent = nullptr);

    Document &document() { return m_document; }
    const Document &document() const { return m_document; }
    DeviceList &devices() { return m_devices; }
    const DeviceList &devices() const { return m_devices; }
    JobController &jobs() { return m_jobs; }
    const JobController &jobs() const { return m_jobs; }
    ResultStore &results() { return m_results; }
    const ResultStore &results() const { return m_results; }
    SaveQueue &saves() { return m_saves; }
    const SaveQueue &saves() const { return m_saves; }

signals:
    /// The activity, the progress, the outcome or what is stale has changed.
    void statusChanged();

private:
    Document m_document;
    DeviceList m_devices;
    Engine m_engine{Engine::Spare::KeptWarm};
    ResultStore m_results{m_document, m_devices};
    SaveQueue m_saves{m_document, m_engine};
    JobController m_jobs{m_document, m_devices, m_results, m_engine};
};

} // namespace kernelpad
