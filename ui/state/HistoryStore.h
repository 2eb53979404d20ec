#pragma once

#include "core/features/measure/History.h"

#include <QObject>
#include <QThreadPool>

namespace kernelpad {

/// The open project's versions, kept in step with their file. A large history is read and written on a thread, in the
/// order of the requests. A small one is read and written immediately.
class HistoryStore : public QObject
{
    Q_OBJECT

public:
    explicit HistoryStore(QObject *parent = nullptr);
    /// Waits for what is still to be written.
    ~HistoryStore() override;

    const History &history() const { return m_history; }
    /// Whether a request is pending, so that history() does not reflect it yet.
    bool isBusy() const { return m_pending > 0; }
    /// The path of the history file; empty if the project has no file.
    std::filesystem::path path() const;

    /// Switches to that project's history.
    void open(const Project &project);
    /// Carries the versions over to the project's new location, after it has been saved there.
    void moveTo(const Project &project);
    /// Applies `change` to the history as it is then in the file, to which the command line may have added. `change`
    /// may be called on any thread.
    void change(std::function<void(History &)> change);

signals:
    void changed();
    void failed(const QString &message);

private:
    /// The working copy of the history. Only the request that is running may use it.
    struct State
    {
        History history;
        bool isUnsaved = false; ///< Whether `history` has changes that the file lacks.

        QString change(const std::filesystem::path &file, const std::function<void(History &)> &edit);
    };

    /// Runs `work` as a request. It returns an error message for the user, or an empty string.
    void submit(std::function<QString()> work);

    History m_history;
    Project m_place; ///< The open project, of which only the paths are set.
    State m_state;
    int m_pending = 0;
    int m_openings = 0;
    std::stop_source m_reading; ///< Stops the last request, if that request only reads.
    /// Declared last, so that its thread ends before the members that it uses are destroyed.
    QThreadPool m_thread;
};

} // namespace kernelpad
