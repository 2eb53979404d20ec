#include "core/helpers/worker/Monitor.h"

#include <poll.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>

namespace kernelpad {
namespace {

constexpr std::size_t maxPrintedBytes = std::size_t{256} * 1024;
/// Output leaves in batches, so that a flood cannot swamp the window.
constexpr int forwardMilliseconds = 50;
constexpr std::chrono::milliseconds pulseInterval(250);

struct Fault
{
    int signal;
    const void *address;
    const char *verb;
};

/// A signal handler can be given nothing but globals.
int faultPipe = -1;

void onFault(int signal, siginfo_t *details, [[maybe_unused]] void *context)
{
    Fault fault{signal, details->si_addr, "reached"};
#ifdef __x86_64__
    fault.verb = static_cast<ucontext_t *>(context)->uc_mcontext.gregs[REG_ERR] & 2 ? "wrote" : "read";
#endif
    // The monitor ends the process. Should the fault have broken that too, the default action does.
    if (::write(faultPipe, &fault, sizeof fault) > 0)
        ::sleep(2);
    std::signal(signal, SIG_DFL);
    std::raise(signal);
}

} // namespace

Monitor::Monitor(protocol::Channel &channel)
    : m_channel(channel)
{
    ::dup2(m_output.writeEnd.get(), STDOUT_FILENO);
    std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
    faultPipe = m_faults.writeEnd.get();
    std::thread(&Monitor::watch, this).detach();
}

void Monitor::send(protocol::Message message)
{
    const std::scoped_lock lock(m_mutex);
    if (!m_channel.send(std::move(message)))
        ::_exit(0);
}

void Monitor::beginRun(FaultExplainer explainer, bool quiet)
{
    // Each time, because a driver's compiler installs handlers of its own.
    struct sigaction action = {};
    action.sa_sigaction = onFault;
    action.sa_flags = SA_SIGINFO;
    ::sigaction(SIGSEGV, &action, nullptr);
    ::sigaction(SIGBUS, &action, nullptr);

    const std::scoped_lock lock(m_mutex);
    readOutput(); // What came before is the driver's chatter.
    m_explainer = std::move(explainer);
    m_forwarding = !quiet;
    m_room = maxPrintedBytes;
    m_unsent = {};
}

void Monitor::endRun()
{
    std::fflush(stdout);
    const std::scoped_lock lock(m_mutex);
    readOutput();
    forwardOutput();
    m_forwarding = false;
    m_explainer = nullptr;
}

void Monitor::startPulses()
{
    std::thread([this] {
        for (;;) {
            std::this_thread::sleep_for(pulseInterval);
            if (m_isServing)
                send(protocol::Pulse());
        }
    }).detach();
}

void Monitor::watch()
{
    auto lastForward = std::chrono::steady_clock::now();
    for (bool waiting = false;;) {
        std::array<pollfd, 3> sources{{{m_channel.input(), POLLRDHUP, 0},
                                       {m_output.readEnd.get(), POLLIN, 0},
                                       {m_faults.readEnd.get(), POLLIN, 0}}};
        ::poll(sources.data(), sources.size(), waiting ? forwardMilliseconds : -1);
        if (sources[0].revents)
            ::_exit(0);
        const std::scoped_lock lock(m_mutex);
        readOutput();
        if (sources[2].revents)
            reportFault();
        if (const auto now = std::chrono::steady_clock::now();
            now - lastForward >= std::chrono::milliseconds(forwardMilliseconds)) {
            forwardOutput();
            lastForward = now;
        }
        waiting = m_hasNews;
    }
}

void Monitor::reportFault()
{
    Fault fault{SIGSEGV, nullptr, ""};
    const bool known = ::read(m_faults.readEnd.get(), &fault, sizeof fault) == sizeof fault;
    forwardOutput();
    if (const auto explanation = known && m_explainer ? m_explainer(fault.address, fault.verb) : std::nullopt) {
        send(protocol::Failed::of(*explanation));
        ::_exit(1);
    }
    std::signal(fault.signal, SIG_DFL);
    std::raise(fault.signal);
    ::_exit(1);
}

void Monitor::readOutput()
{
    std::array<char, 65536> chunk; // All that a pipe holds.
    const ssize_t count = ::read(m_output.readEnd.get(), chunk.data(), chunk.size());
    if (count <= 0 || !m_forwarding)
        return;
    const std::size_t kept = std::min<std::size_t>(count, m_room);
    m_room -= kept;
    m_unsent.text.append(chunk.data(), kept);
    m_unsent.droppedBytes += count - kept;
    m_hasNews = true;
}

void Monitor::forwardOutput()
{
    if (std::exchange(m_hasNews, false))
        send(protocol::Printed{std::exchange(m_unsent.text, {}), m_unsent.droppedBytes});
}

} // namespace kernelpad
