#pragma once

#include "core/engine/Engine.h"

#include <deque>

namespace kernelpad {

class Document;

/// Writes buffers to files, one after another, beside whatever else the engine does.
class SaveQueue : public QObject
{
    Q_OBJECT

public:
    SaveQueue(const Document &document, Engine &engine);

    /// Queues a save, which always ends with saved(). It refuses to overwrite one of the project's own files.
    void add(const Buffer &buffer, const std::filesystem::path &path);
    /// Drops the queued saves, and stops the one that is running.
    void stop();
    bool isBusy() const { return !m_saves.empty(); }

signals:
    void queued();
    /// Reports the running save's progress. `progress` is empty once a save is over.
    void progressed(const kernelpad::WorkProgress &progress);
    /// A save has ended. A successful outcome has notes about any data that would not read back the same.
    void saved(const std::filesystem::path &path, const kernelpad::Outcome &outcome);

private:
    void startNext();
    void onFinished(JobId job, const Outcome &outcome);

    const Document &m_document;
    Engine &m_engine;
    std::deque<std::pair<std::filesystem::path, Buffer>> m_saves; ///< The queued saves, of which the first is running.
    JobId m_job = 0;
    std::vector<Diagnostic> m_notes;
};

} // namespace kernelpad
