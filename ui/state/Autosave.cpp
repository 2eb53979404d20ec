#include "ui/state/Autosave.h"

#include "core/base/Files.h"
#include "ui/state/Document.h"
#include "ui/widgets/Strings.h"

#include <QDir>
#include <QStandardPaths>
#include <QUuid>

namespace fs = std::filesystem;

namespace kernelpad {
namespace {

/// From the first change that is not in the draft, however fast the typing goes on.
constexpr std::chrono::seconds draftDelay(1);

QString lockPathOf(const fs::path &draft)
{
    return qPath(draft) + QStringLiteral(".lock");
}

} // namespace

Autosave::Autosave(Document &document, QObject *parent)
    : QObject(parent)
    , m_document(document)
    , m_file(folder() / (QUuid::createUuid().toString(QUuid::Id128).toStdString() + ".draft"))
    , m_lock(lockPathOf(m_file))
{
    findOrphans();
    m_timer.setSingleShot(true);
    m_timer.setInterval(draftDelay);
    connect(&m_timer, &QTimer::timeout, this, &Autosave::write);
    connect(&document, &Document::changed, this, [this] {
        if (!m_timer.isActive())
            m_timer.start();
    });
}

Autosave::~Autosave()
{
    m_lane.reset();
    QFile::remove(qPath(m_file));
}

fs::path Autosave::folder()
{
    return toPath(QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation)) / "kernelpad/drafts";
}

void Autosave::findOrphans()
{
    for (const QFileInfo &info :
         QDir(qPath(folder())).entryInfoList({QStringLiteral("*.draft")}, QDir::Files, QDir::Time)) {
        Orphan orphan{toPath(info.filePath()), {}, info.lastModified()};
        orphan.lock = std::make_unique<QLockFile>(lockPathOf(orphan.file));
        orphan.lock->setStaleLockTime(0); // Only by its process having gone, never by its age.
        if (!orphan.lock->tryLock())
            continue;
        if (const Outcome outcome = attempt([&] { orphan.work = readDraft(orphan.file); }); outcome.ok())
            m_orphans.push_back(std::move(orphan));
        else
            m_unreadable = outcome.message;
    }
}

void Autosave::write()
{
    const bool isModified = m_document.isModified();
    if (!std::exchange(m_hasDraft, isModified) && !isModified)
        return;
    if (!m_lock.isLocked() && QDir().mkpath(qPath(folder())))
        m_lock.tryLock();
    if (!m_lane)
        m_lane.emplace();
    m_lane->submit([this, work = isModified ? std::optional(UnsavedWork{m_document.project(), m_document.fileStates()})
                                            : std::nullopt](const std::stop_token &stop) {
        if (stop.stop_requested())
            return;
        const Outcome outcome = attempt([&] {
            if (work)
                writeFile(m_file, draftText(work->project, work->files));
            else
                QFile::remove(qPath(m_file));
        });
        QMetaObject::invokeMethod(
            this, [this, outcome] { tell(outcome); }, Qt::QueuedConnection);
    });
}

void Autosave::tell(const Outcome &outcome)
{
    if (!std::exchange(m_isFailing, !outcome.ok()) && !outcome.ok())
        emit failed(
            tr("No draft of your unsaved work can be kept, so save it soon. %1").arg(sentence(outcome.message)));
}

std::vector<fs::path> Autosave::restoreFirst()
{
    m_document.recover(m_orphans.front().work, m_orphans.front().time);

    // The old draft becomes this window's, so that the work is on disk at every moment.
    m_lane.reset();
    m_lock.tryLock();
    m_hasDraft = true;
    std::error_code error;
    fs::rename(m_orphans.front().file, m_file, error);
    m_orphans.erase(m_orphans.begin());
    return m_document.modifiedHeaders();
}

void Autosave::discardFirst()
{
    QFile::remove(qPath(m_orphans.front().file));
    m_orphans.erase(m_orphans.begin());
}

} // namespace kernelpad
