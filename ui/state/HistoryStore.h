#pragma once

#include "core/features/measure/History.h"

#include <QObject>
#include <QThreadPool>

namespace kernelpad {

/// The open project's versions, kept in step with their file. A large history is read and written on a thread, in the
/// order of the requests; a small one at once.
class HistoryStore : public QObject
{
    Q_OBJECT

public:
    explicit HistoryStore(QObject *parent = nullptr);
    /// Waits for what is still to be written.
    ~HistoryStore() override;

    const History &history() const { return m_history; }
    /// Whether history() is still to catch up with a request.
    bool isBusy() const { return m_pending > 0; }
    /// Empty if the project is in no file.
    std::filesystem::path path() const;

    /// Turns to that project's history.
    void open(const Project &project);
    /// Takes the versions along to where the project has been saved.
    void moveTo(const Project &project);
    /// On the file as it is then, which the command line may have added to. It may run on any thread.
    void change(std::function<void(History &)> change);

signals:
    void changed();
    void failed(const QString &message);

private:
    /// Belongs to the request that is under way.
    struct State
    {
        History history;
        bool isUnsaved = false; ///< It has more than the file.

        QString change(const std::filesystem::path &file, const std::function<void(History &)> &edit);
    };

    /// `work` returns what the user must be told, if anything.
    void submit(std::function<QString()> work);

    History m_history;
    Project m_place; ///< Only the paths.
    State m_state;
    int m_pending = 0;
    int m_openings = 0;
    std::stop_source m_reading; ///< Of the last request, if that only reads.
    QThreadPool m_thread;       ///< Last, so that it ends before what it uses.
};

} // namespace kernelpad
