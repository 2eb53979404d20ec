#include "ui/state/HistoryStore.h"

#include "core/features/measure/HistoryFile.h"
#include "core/project/ProjectFile.h"
#include "ui/widgets/Strings.h"

#include <QFileInfo>

namespace fs = std::filesystem;

namespace kernelpad {
namespace {

/// A few hundredths of a second's work.
constexpr std::uint64_t smallHistoryBytes = 1 << 18;

} // namespace

HistoryStore::HistoryStore(QObject *parent)
    : QObject(parent)
{
    m_thread.setMaxThreadCount(1);
}

HistoryStore::~HistoryStore()
{
    m_reading.request_stop();
}

fs::path HistoryStore::path() const
{
    return historyPathOf(m_place);
}

void HistoryStore::open(const Project &project)
{
    std::exchange(m_reading, {}).request_stop();
    ++m_openings;
    m_place = {project.path, project.sourcePath};
    m_history = {};
    submit([this, file = path(), stop = m_reading.get_token()] {
        m_state = {};
        const Outcome outcome = attempt([&] { m_state.history = file.empty() ? History() : loadHistory(file, stop); });
        return outcome.ok() || outcome.status == Status::Cancelled
                   ? QString()
                   : tr("The history cannot be read, and is left as it is. %1").arg(sentence(outcome.message));
    });
    if (isBusy())
        emit changed();
}

void HistoryStore::moveTo(const Project &project)
{
    m_reading = {};
    const Project old = std::exchange(m_place, {project.path, project.sourcePath});
    submit([this, old, to = project.path.empty() ? project.sourcePath : project.path, file = path()] {
        attempt([&] { m_state.history.moveWith(old, to); });
        m_state.isUnsaved = true;
        if (std::error_code error; m_state.history.versions().empty() && !fs::exists(file, error))
            return QString();
        return m_state.change(file, [](History &) {});
    });
}

void HistoryStore::change(std::function<void(History &)> change)
{
    m_reading = {};
    submit([this, file = path(), edit = std::move(change)] { return m_state.change(file, edit); });
}

QString HistoryStore::State::change(const fs::path &file, const std::function<void(History &)> &edit)
{
    const Outcome outcome = attempt([&] {
        if (file.empty()) {
            edit(history);
            return;
        }
        history = changeHistory(file, [&](History &stored) {
            if (isUnsaved || stored.versions().empty()) // The file may have been deleted.
                stored.append(history);
            edit(stored);
        });
    });
    isUnsaved = !outcome.ok();
    if (outcome.ok())
        return {};
    attempt([&] { edit(history); });
    return tr("The history is not saved, and lasts only until the project is closed. %1")
        .arg(sentence(outcome.message));
}

void HistoryStore::submit(std::function<QString()> work)
{
    const bool isSmall = !isBusy() && m_history.textBytes() + QFileInfo(qPath(path())).size() <= smallHistoryBytes;
    const auto request = [this, isSmall, opening = m_openings, work = std::move(work)] {
        const QString problem = work();
        const auto deliver = [this, opening, problem, history = std::make_shared<History>(m_state.history)] {
            --m_pending;
            if (opening == m_openings) {
                m_history = std::move(*history);
                emit changed();
            }
            if (!problem.isEmpty())
                emit failed(problem);
        };
        QMetaObject::invokeMethod(this, deliver, isSmall ? Qt::DirectConnection : Qt::QueuedConnection);
    };
    ++m_pending;
    isSmall ? request() : m_thread.start(request);
}

} // namespace kernelpad
