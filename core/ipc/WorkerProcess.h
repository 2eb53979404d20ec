#pragma once

#include "core/ipc/Channel.h"
#include "core/ipc/HelperCommand.h"
#include "core/ipc/Watchdog.h"

#include <chrono>

namespace kernelpad::protocol {

using Deadline = std::chrono::steady_clock::time_point;

Deadline deadlineIn(double seconds);

/// The end of a worker that nobody asked for.
struct Death
{
    int signal = 0;        ///< 0 if it exited.
    std::string how;       ///< "a segmentation fault"
    std::string lastWords; ///< The end of its standard error.
    /// If it is the launcher that has ended, not the worker behind it: the whole explanation.
    std::string lostLink;

    /// "a segmentation fault; its last words: …"
    std::string text() const;
};

/// A running worker or analyzer. It ends, with any children, when this object does or when the thread that made it
/// does.
class WorkerProcess
{
public:
    explicit WorkerProcess(const HelperCommand &command);
    explicit WorkerProcess(const std::filesystem::path &program)
        : WorkerProcess(HelperCommand(program))
    {}
    WorkerProcess(const WorkerProcess &) = delete;
    WorkerProcess &operator=(const WorkerProcess &) = delete;
    ~WorkerProcess();

    /// A worker that has gone shows in receive().
    void send(Message message);
    /// Throws a timeout or a cancellation, after which the wait can be taken up again.
    std::variant<Message, Death> receive(Deadline deadline, const std::stop_token &stop = {});
    /// What the driver has written to standard error since the last call, cut in the middle if it is long.
    std::string takeErrorOutput();
    void setPaused(bool paused) const;
    bool hasEnded() const;

private:
    void readErrorOutput();
    Death collect();
    std::optional<Message> nextMessage();
    /// Lets a launcher give back what it holds, such as a job on a cluster.
    void hangUp();

    int m_id = 0;
    bool m_isWrapped;
    std::string m_launcher;
    bool m_hasAnswered = false;
    std::optional<Watchdog> m_watchdog;
    std::unique_ptr<Channel> m_channel;
    Descriptor m_errors;
    std::string m_errorOutput;
};

} // namespace kernelpad::protocol
