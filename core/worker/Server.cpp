#include "core/worker/Server.h"

#include "core/device/Drivers.h"
#include "core/device/Execution.h"
#include "core/device/Macros.h"
#include "core/device/Program.h"
#include "core/protocol/WorkerProcess.h"
#include "core/worker/Listing.h"
#include "core/worker/Monitor.h"

#include <unistd.h>

namespace kernelpad {
namespace {

using namespace protocol;

/// Bounds a reply, however short the kernel is.
constexpr std::size_t maxSamplesPerBatch = 10000;

class Server
{
public:
    explicit Server(Channel channel)
        : m_channel(std::move(channel))
    {}

    [[noreturn]] void run()
    {
        const Outcome outcome = attempt([&] {
            while (m_channel.read()) {
                while (auto request = m_channel.next())
                    m_monitor.send(answer(*request));
            }
        });
        if (!outcome.ok())
            m_monitor.send(Failed{outcome.status, outcome.message});
        ::_exit(outcome.ok() ? 0 : 1); // Drivers' exit handlers can hang or crash.
    }

private:
    Message answer(Message &request)
    {
        Message reply;
        const Outcome outcome = attempt([&] {
            try {
                reply = std::visit([&](auto &message) -> Message { return this->serve(message); }, request);
            } catch (const cl::Error &error) {
                throw toError(error);
            }
        });
        m_monitor.endRun();
        return outcome.ok() ? reply : Failed{outcome.status, outcome.message};
    }

    /// Any message that has no overload below converts to this.
    static Done serve(const Message &) { fail(Status::Crashed, "the worker was sent a reply instead of a request"); }

    static Platforms serve(const ListPlatforms &request)
    {
        if (request.driver.empty())
            return {listAllPlatforms(request.seconds)};
        useOnlyDriver(request.driver);
        return {listPlatforms(request.driver)};
    }

    Done serve(const OpenDevice &request)
    {
        m_channel.setSharesMemory(request.shareMemory);
        useOnlyDriver(request.address.driver);
        m_device = std::make_unique<Device>(request.address);
        return {};
    }

    Done serve(const WarmUp &)
    {
        warmUpCompiler(device());
        return {};
    }

    Built serve(const Build &request)
    {
        m_execution.reset();
        const std::uint64_t start = hostNanoseconds();
        m_program = Program::build(device(), request.source, request.options);
        return {m_program.error, m_program.log, m_program.kernels, hostNanoseconds() - start};
    }

    Macros serve(const ProbeMacros &request)
    {
        const auto defined = definedMacros(device(), request.names, request.options);
        return defined ? Macros{*defined} : Macros{.hasFailed = true};
    }

    Ran serve(const Run &request)
    {
        m_execution.reset();
        m_execution = std::make_unique<Execution>(device(), m_program, request.launch);
        Ran reply = sample(0, request.quiet, true);
        if (!request.keep)
            m_execution.reset();
        return reply;
    }

    Ran serve(const Repeat &request)
    {
        if (!m_execution)
            fail(Status::Crashed, "the worker has no launch to repeat");
        return sample(request.nanoseconds, true, request.wantOutputs);
    }

    Done serve(const Release &)
    {
        m_execution.reset();
        return {};
    }

    Ran sample(std::uint64_t nanoseconds, bool quiet, bool wantOutputs)
    {
        m_monitor.beginRun(std::bind_front(&Execution::explainFault, m_execution.get()), quiet);
        Ran reply{.clock = device().clock()};
        const std::uint64_t end = hostNanoseconds() + nanoseconds;
        do
            reply.samples.push_back(m_execution->run());
        while (hostNanoseconds() < end && reply.samples.size() < maxSamplesPerBatch);
        m_monitor.endRun();
        m_execution->checkGuards();
        if (wantOutputs)
            reply.outputs = m_execution->takeOutputs();
        return reply;
    }

    const Device &device() const
    {
        if (!m_device)
            fail(Status::NoDevice, "the worker has no open device");
        return *m_device;
    }

    Channel m_channel;
    Monitor m_monitor{m_channel};
    std::unique_ptr<Device> m_device;
    Program m_program;
    std::unique_ptr<Execution> m_execution;
};

} // namespace

void serveRequests()
{
    Server(becomeHelper()).run();
}

} // namespace kernelpad
