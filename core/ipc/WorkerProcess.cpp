#include "core/ipc/WorkerProcess.h"

#include "core/base/Log.h"
#include "core/ipc/Spawn.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <thread>

namespace kernelpad::protocol {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t keptErrorBytes = 4096;
/// How soon a wait notices a stop request.
constexpr int pollMilliseconds = 10;
constexpr int commandNotFound = 127;

} // namespace

Deadline deadlineIn(double seconds)
{
    const std::chrono::duration<double> wait(std::min(seconds, 1e9));
    return std::chrono::steady_clock::now() + std::chrono::duration_cast<Deadline::duration>(wait);
}

std::string Death::text() const
{
    return lastWords.empty() ? how : i18n("{}; the driver said: {}", how, lastWords);
}

WorkerProcess::WorkerProcess(const HelperCommand &command)
    : m_isWrapped(!command.wrapper.empty())
    , m_launcher(command.launcher)
{
    std::array<int, 2> ends{};
    if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
        fail(Status::NoDevice, "cannot start {}: {}", command.program.string(), systemError());
    const Descriptor theirs(ends[1]);
    m_channel = std::make_unique<Channel>(Descriptor(ends[0]), Descriptor(::fcntl(ends[0], F_DUPFD_CLOEXEC, 3)));
    m_channel->setSharesMemory(command.memoryLimit == 0 && m_launcher.empty());
    if (!m_launcher.empty())
        m_channel->setRemembersBlocks();
    m_channel->setLimit(command.memoryLimit);
    const timeval patience{.tv_sec = m_launcher.empty() ? 10 : 60};
    ::setsockopt(ends[0], SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);

    Pipe errors = Pipe::open();
    m_id = spawn(command, theirs.get(), errors.writeEnd.get());
    m_errors = std::move(errors.readEnd);
    if (command.memoryLimit > 0 && m_launcher.empty())
        m_watchdog.emplace(m_id, command.memoryLimit);
}

WorkerProcess::~WorkerProcess()
{
    if (m_id && !m_launcher.empty())
        hangUp();
    if (m_id)
        collect();
}

void WorkerProcess::hangUp()
{
    ::shutdown(m_channel->input(), SHUT_RDWR);
    for (const int signal : {0, SIGTERM}) {
        ::kill(m_id, signal);
        for (const Deadline end = deadlineIn(0.5); !hasEnded() && std::chrono::steady_clock::now() < end;)
            std::this_thread::sleep_for(1ms);
    }
}

std::optional<Message> WorkerProcess::nextMessage()
{
    try {
        std::optional<Message> message = m_channel->next();
        m_hasAnswered = m_hasAnswered || message;
        return message;
    } catch (const Error &error) {
        if (m_launcher.empty() || m_hasAnswered)
            throw;
        fail(Status::NoDevice, "{}: {}{}", m_launcher, error.what(),
             error.status() == Status::Crashed ? i18n(". A login script there must print nothing") : "");
    }
}

void WorkerProcess::send(Message message)
{
    if (m_channel->send(std::move(message)))
        return;
    if (!m_launcher.empty()) // It is left to end by itself, and to tell why.
        ::shutdown(m_channel->input(), SHUT_RDWR);
    else if (m_id)
        ::kill(m_id, SIGKILL);
}

std::variant<Message, Death> WorkerProcess::receive(Deadline deadline, const std::stop_token &stop)
{
    for (;;) {
        throwIfStopped(stop);
        if (auto message = nextMessage())
            return std::move(*message);
        if (std::chrono::steady_clock::now() > deadline)
            fail(Status::Timeout, "the worker did not answer in time");
        std::array<pollfd, 2> sources{{{m_channel->input(), POLLIN, 0}, {m_errors.get(), POLLIN, 0}}};
        ::poll(sources.data(), sources.size(), pollMilliseconds);
        if (sources[1].revents)
            readErrorOutput();
        if (sources[0].revents && !m_channel->read())
            break;
    }
    // The stream closes a moment before the exit status is there.
    for (const Deadline end = deadlineIn(2); !hasEnded() && std::chrono::steady_clock::now() < end;)
        std::this_thread::sleep_for(1ms);
    return collect();
}

void WorkerProcess::readErrorOutput()
{
    // Enough to empty a full pipe, yet bounded, since a driver may write without end.
    std::array<char, 65536> chunk;
    const ssize_t count = m_errors ? ::read(m_errors.get(), chunk.data(), chunk.size()) : -1;
    if (count == 0)
        m_errors = {};
    if (count > 0)
        m_errorOutput.append(chunk.data(), count);
    if (m_errorOutput.size() > 2 * keptErrorBytes)
        m_errorOutput.replace(keptErrorBytes, m_errorOutput.size() - keptErrorBytes * 3 / 2, "\n…\n");
}

std::string WorkerProcess::takeErrorOutput()
{
    readErrorOutput();
    return std::exchange(m_errorOutput, {});
}

void WorkerProcess::setPaused(bool paused) const
{
    if (m_id)
        ::kill(-m_id, paused ? SIGSTOP : SIGCONT);
}

bool WorkerProcess::hasEnded() const
{
    siginfo_t status{};
    return !m_id || (::waitid(P_PID, m_id, &status, WEXITED | WNOHANG | WNOWAIT) == 0 && status.si_pid != 0);
}

Death WorkerProcess::collect()
{
    const std::string killedFor = m_watchdog ? m_watchdog->stop() : "";
    int status = 0;
    if (const int id = std::exchange(m_id, 0)) {
        ::kill(-id, SIGKILL);
        while (::waitpid(id, &status, 0) < 0 && errno == EINTR) {
        }
        logEvent("helper", "ended {} with {} {}", id, WIFSIGNALED(status) ? "signal" : "exit code",
                 WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status));
    }
    Death death;
    death.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    const int code = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
    const bool isOfWorker = m_isWrapped && code > signalBase && code < signalBase + NSIG;
    if (isOfWorker)
        death.signal = code - signalBase;
    death.how = death.signal ? describeSignal(death.signal) : i18n("exit code {}", WEXITSTATUS(status));
    death.how = killedFor.empty() ? death.how : killedFor;
    const std::string output = takeErrorOutput();
    if (const auto lines = splitLines(trimmed(output)); !lines.empty())
        death.lastWords = shortened(trimmed(lines.back()), 300);
    if (!m_launcher.empty() && !isOfWorker) {
        const std::string cause = death.lastWords.empty() ? death.how : printable(death.lastWords);
        const bool lacksWorker = code == commandNotFound || contains(output, "kernelpad-worker: No such file");
        death.lostLink =
            m_hasAnswered ? i18n("the connection through '{}' was lost ({})", m_launcher, cause)
            : lacksWorker
                ? i18n("'{}' finds no kernelpad-worker; install it on that machine, in a folder of its PATH ({})",
                       m_launcher, cause)
                : i18n("'{}' started no worker ({})", m_launcher, cause);
    }
    return death;
}

} // namespace kernelpad::protocol
