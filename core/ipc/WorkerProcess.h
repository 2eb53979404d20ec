#pragma once

#include "core/ipc/Channel.h"
#include "core/ipc/HelperCommand.h"
#include "core/ipc/Watchdog.h"

#include <chrono>

namespace kernelpad::protocol {

using Deadline = std::chrono::steady_clock::time_point;

Deadline deadlineIn(double seconds);

/// How a worker ended when nobody had asked it to.
struct Death
{
    int signal = 0;        ///< The signal that killed the worker; 0 if it exited.
    std::string how;       ///< "a segmentation fault"
    std::string lastWords; ///< The end of its standard error.
    /// The whole explanation if the launcher ended, and not the worker behind it. Otherwise it is empty.
    std::string lostLink;

    /// "a segmentation fault; its last words: …"
    std::string text() const;
};

/// A running worker or analyzer. The process and its children end when this object is destroyed, or when the thread
/// that made it ends.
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

    /// Sending to a worker that has ended is no error. The next receive() reports the death.
    void send(Message message);
    /// Throws on a timeout or a cancellation. It may be called again afterwards, to go on waiting.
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
