#pragma once

#include "core/base/JobLane.h"
#include "core/base/Outcome.h"
#include "core/project/Draft.h"

#include <QDateTime>
#include <QLockFile>
#include <QTimer>

namespace kernelpad {

class Document;

/// Keeps a draft of unsaved work, and finds the drafts left by windows that did not close properly. A draft's lock file
/// shows whether its window is still running.
class Autosave : public QObject
{
    Q_OBJECT

public:
    struct Orphan
    {
        std::filesystem::path file;
        UnsavedWork work;
        QDateTime time;
        std::unique_ptr<QLockFile> lock; ///< Keeps other windows from offering it too.
    };

    explicit Autosave(Document &document, QObject *parent = nullptr);
    /// Removes this window's draft, since the user was asked about unsaved work when the window closed.
    ~Autosave() override;

    static std::filesystem::path folder();

    /// The drafts left by windows that did not close properly, the latest first.
    const std::vector<Orphan> &orphans() const { return m_orphans; }
    /// Restores the first orphan as unsaved changes to its files, if they still exist. Returns the headers that the
    /// draft has changed.
    std::vector<std::filesystem::path> restoreFirst();
    void discardFirst();
    /// The reason why a draft could not be read and is missing from orphans(); otherwise empty.
    const std::string &unreadable() const { return m_unreadable; }

signals:
    /// Emitted once for each series of consecutive failures.
    void failed(const QString &message);

private:
    void findOrphans();
    void write();
    void tell(const Outcome &outcome);

    Document &m_document;
    std::vector<Orphan> m_orphans;
    std::string m_unreadable;
    std::filesystem::path m_file;
    QLockFile m_lock;
    QTimer m_timer;
    bool m_hasDraft = false;
    bool m_isFailing = false;
    std::optional<JobLane> m_lane;
};

} // namespace kernelpad
