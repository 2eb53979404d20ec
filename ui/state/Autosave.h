#pragma once

#include "core/base/JobLane.h"
#include "core/base/Outcome.h"
#include "core/project/Draft.h"

#include <QDateTime>
#include <QLockFile>
#include <QTimer>

namespace kernelpad {

class Document;

/// Keeps a draft of unsaved work, and finds the drafts of windows that did not close. A draft's lock tells whether its
/// window still runs.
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
    /// Removes this window's draft, since closing has asked about the work.
    ~Autosave() override;

    static std::filesystem::path folder();

    /// The latest first.
    const std::vector<Orphan> &orphans() const { return m_orphans; }
    /// Opens the first as unsaved changes, over its files if they are still there. Returns the headers that it has
    /// changed.
    std::vector<std::filesystem::path> restoreFirst();
    void discardFirst();
    /// Why a draft is not among the orphans; or empty.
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
