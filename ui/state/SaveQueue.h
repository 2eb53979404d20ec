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

    /// It ends with saved(), and refuses to overwrite a file that the project is made of.
    void add(const Buffer &buffer, const std::filesystem::path &path);
    /// Drops those that wait, and ends the one under way.
    void stop();
    bool isBusy() const { return !m_saves.empty(); }

signals:
    void queued();
    /// Empty once a save is over.
    void progressed(const kernelpad::WorkProgress &progress);
    /// A good outcome has notes about what would not read back the same.
    void saved(const std::filesystem::path &path, const kernelpad::Outcome &outcome);

private:
    void startNext();
    void onFinished(JobId job, const Outcome &outcome);

    const Document &m_document;
    Engine &m_engine;
    std::deque<std::pair<std::filesystem::path, Buffer>> m_saves; ///< The first is under way.
    JobId m_job = 0;
    std::vector<Diagnostic> m_notes;
};

} // namespace kernelpad
