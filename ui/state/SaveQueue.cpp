#include "ui/state/SaveQueue.h"

#include "core/project/OutputGuard.h"
#include "ui/state/Document.h"

namespace kernelpad {

SaveQueue::SaveQueue(const Document &document, Engine &engine)
    : m_document(document)
    , m_engine(engine)
{
    connect(&engine, &Engine::progressed, this, [this](JobId job, const WorkProgress &progress) {
        if (job == m_job)
            emit progressed(progress);
    });
    connect(&engine, &Engine::noted, this, [this](JobId job, const std::vector<std::string> &notes) {
        for (const std::string &note : job == m_job ? notes : std::vector<std::string>())
            m_notes.push_back({.severity = Severity::Note, .message = note});
    });
    connect(&engine, &Engine::finished, this, &SaveQueue::onFinished);
}

void SaveQueue::add(const Buffer &buffer, const std::filesystem::path &path)
{
    if (const Outcome outcome = attempt([&] { OutputGuard(m_document.project()).check(path); }); !outcome.ok()) {
        emit saved(path, outcome);
        return;
    }
    m_saves.emplace_back(path, buffer);
    startNext();
    emit queued();
}

void SaveQueue::stop()
{
    m_saves.resize(std::min<std::size_t>(m_saves.size(), 1));
    m_engine.stopSaving();
}

void SaveQueue::startNext()
{
    if (m_job == 0 && isBusy())
        m_job = m_engine.save(m_saves.front().second, m_saves.front().first);
}

void SaveQueue::onFinished(JobId job, const Outcome &outcome)
{
    if (job != m_job)
        return;
    const std::filesystem::path path = m_saves.front().first;
    m_saves.pop_front();
    m_job = 0;
    emit saved(path, {outcome.status, outcome.message, std::exchange(m_notes, {})});
    emit progressed({});
    startNext();
}

} // namespace kernelpad
