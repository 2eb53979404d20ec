#pragma once

#include "ui/state/JobController.h"
#include "ui/state/SaveQueue.h"

#include <set>

namespace kernelpad {

/// What the panels need to know of an open lab.
struct LabStanding
{
    std::set<std::string> formulas; ///< The lab's expectations, which would give its answer away.
    bool failsCase = false;         ///< The source, as it is now, has failed a case.
    bool isPassed = false;          ///< It has passed them all.

    bool operator==(const LabStanding &) const = default;
};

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
    const LabStanding &lab() const { return m_lab; }
    void setLab(LabStanding lab);
    /// Whether the source, as it is now, is known to give a wrong output or to fail a lab's case.
    bool isKnownToFail() const;
    /// Whether a check without findings would be no good news: the source fails, or is a lab's and has not passed it.
    bool isInDoubt() const { return isKnownToFail() || (!m_lab.formulas.empty() && !m_lab.isPassed); }

signals:
    /// The activity, the progress, the outcome or what is stale has changed.
    void statusChanged();

private:
    LabStanding m_lab;
    Document m_document;
    DeviceList m_devices;
    Engine m_engine{Engine::Spare::KeptWarm};
    ResultStore m_results{m_document, m_devices};
    SaveQueue m_saves{m_document, m_engine};
    JobController m_jobs{m_document, m_devices, m_results, m_engine};
};

} // namespace kernelpad
