#include "core/engine/python/PythonProcess.h"

#include "core/ipc/Spawn.h"

#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

namespace kernelpad {
namespace {

constexpr std::size_t keptPrintedBytes = 2000;
/// How soon a wait notices a stop request.
constexpr int stopCheckMilliseconds = 10;

} // namespace

PythonProcess::PythonProcess(const std::string &interpreter)
    : m_interpreter(interpreter)
{
    std::array<int, 2> ends{};
    if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
        fail(Status::BadInput, "cannot start {}: {}", interpreter, systemError());
    m_socket = Descriptor(ends[0]);
    const Descriptor theirs(ends[1]);
    Pipe output = Pipe::open();
    protocol::HelperCommand command(executablePath().replace_filename("kernelpad-python.py"));
    command.wrapper = {interpreter};
    if (const Outcome outcome = attempt([&] { m_id = protocol::spawn(command, theirs.get(), output.writeEnd.get()); });
        !outcome.ok())
        fail(Status::BadInput, "{}. Install Python with NumPy, or choose another interpreter", outcome.message);
    m_output = std::move(output.readEnd);
}

PythonProcess::~PythonProcess()
{
    collect();
}

PythonProcess::Message PythonProcess::ask(Message request, const std::stop_token &stop)
{
    for (const auto &[name, bytes] : request.arrays)
        request.head["arrays"].push_back({name, bytes.size()});
    send(request.head.dump() + "\n", stop);
    for (const auto &[name, bytes] : request.arrays)
        send(bytes, stop);

    const auto take = [this](std::size_t size) {
        std::string rest = m_received.substr(size);
        m_received.resize(size);
        return std::exchange(m_received, std::move(rest));
    };
    while (!contains(m_received, "\n"))
        receiveMore(stop);
    const std::string line = take(m_received.find('\n') + 1);
    Message reply{nlohmann::json::parse(line, nullptr, false)};
    if (!reply.head.is_object())
        fail(Status::BadInput, "{} does not answer as Python would, but says: {}", m_interpreter,
             shortened(printable(trimmed(line))));
    for (const nlohmann::json &array : reply.head.value("arrays", nlohmann::json::array())) {
        const std::size_t size = array.at(1);
        if (size > availableMemory() / 3)
            fail(Status::Refused, "Python returned {}, which is too much for this computer's memory",
                 formatBytes(double(size)));
        m_received.reserve(size);
        while (m_received.size() < size)
            receiveMore(stop);
        reply.arrays[array.at(0)] = take(size);
    }
    return reply;
}

std::string PythonProcess::takePrinted()
{
    readPrinted();
    return printable(trimmed(std::exchange(m_printed, {})));
}

void PythonProcess::send(std::string_view bytes, const std::stop_token &stop)
{
    while (!bytes.empty()) {
        waitFor(POLLOUT, stop);
        const ssize_t count = ::send(m_socket.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
        if (count < 0 && errno != EAGAIN && errno != EINTR)
            failWithEnd();
        bytes.remove_prefix(std::max<ssize_t>(count, 0));
    }
}

void PythonProcess::receiveMore(const std::stop_token &stop)
{
    waitFor(POLLIN, stop);
    std::array<char, 1 << 16> piece;
    const ssize_t count = ::read(m_socket.get(), piece.data(), piece.size());
    if (count <= 0)
        failWithEnd();
    m_received.append(piece.data(), count);
}

void PythonProcess::waitFor(short event, const std::stop_token &stop)
{
    for (;;) {
        throwIfStopped(stop);
        std::array<pollfd, 2> sources{{{m_socket.get(), event, 0}, {m_output.get(), POLLIN, 0}}};
        ::poll(sources.data(), sources.size(), stopCheckMilliseconds);
        if (sources[1].revents && !readPrinted())
            m_output = {};
        if (sources[0].revents)
            return;
    }
}

bool PythonProcess::readPrinted()
{
    std::array<char, 1 << 16> piece; // As much as a pipe holds.
    const ssize_t count = ::read(m_output.get(), piece.data(), piece.size());
    m_printed.append(piece.data(), std::max<ssize_t>(count, 0));
    if (m_printed.size() > keptPrintedBytes)
        m_printed.replace(0, m_printed.size() - keptPrintedBytes, "…");
    return count != 0;
}

int PythonProcess::collect()
{
    int status = 0;
    if (const int id = std::exchange(m_id, 0)) {
        ::kill(-id, SIGKILL);
        while (::waitpid(id, &status, 0) < 0 && errno == EINTR) {
        }
    }
    return status;
}

void PythonProcess::failWithEnd()
{
    const int status = collect();
    const std::string printed = takePrinted();
    fail(Status::BadInput, "{} ended without an answer ({}){}", m_interpreter,
         WIFSIGNALED(status) ? protocol::describeSignal(WTERMSIG(status)) : i18n("exit code {}", WEXITSTATUS(status)),
         printed.empty() ? "" : format(": {}", splitLines(printed).back()));
}

} // namespace kernelpad
