#include "core/helpers/worker/Server.h"

#include "core/helpers/worker/Listing.h"
#include "core/helpers/worker/Monitor.h"
#include "core/helpers/worker/Relay.h"
#include "core/helpers/worker/ThreadPins.h"
#include "core/helpers/worker/WholeTrace.h"
#include "core/helpers/worker/script/Interpreter.h"
#include "core/ipc/Spawn.h"
#include "core/languages/Language.h"
#include "core/runtimes/Runtime.h"
#include "core/runtimes/cuda/Nvrtc.h"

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
            m_monitor.send(Failed::of(outcome));
        ::_exit(outcome.ok() ? 0 : 1); // Drivers' exit handlers can hang or crash.
    }

private:
    Message answer(Message &request)
    {
        Message reply;
        m_monitor.setServing(true);
        const Outcome outcome = attempt(
            [&] { reply = std::visit([&](auto &message) -> Message { return this->serve(message); }, request); });
        m_monitor.endRun();
        m_monitor.setServing(false);
        return outcome.ok() ? reply : Failed::of(outcome);
    }

    /// Any message that has no overload below converts to this.
    static Done serve(const Message &) { fail(Status::Crashed, "the worker was sent a reply instead of a request"); }

    static Platforms serve(const ListPlatforms &request)
    {
        if (request.driver.empty())
            return {listAllPlatforms(request.seconds)};
        return {listPlatformsOf(request.driver)};
    }

    Done serve(const Confine &request) { relayToConfined(request, m_channel); }

    Done serve(const OpenDevice &request)
    {
        m_channel.setSharesMemory(request.shareMemory);
        m_device = openDevice(request.address);
        if (!request.kind.empty() && m_device->info().kind() != request.kind)
            fail(Status::NoDevice,
                 "the launcher has now led to {}, not to {}. Make it ask for one kind of device, or look for devices "
                 "again",
                 m_device->info().kind(), request.kind);
        if (m_device->info().type == DeviceType::Cpu)
            m_pins.adopt(m_device->info().computeUnits);
        if (request.pulses)
            m_monitor.startPulses();
        return {};
    }

    Done serve(const WarmUp &)
    {
        device().warmUp();
        return {};
    }

    Built serve(const Build &request)
    {
        m_launches.erase(0);
        useTerms(languageOf({.options = request.options}).terms());
        const std::uint64_t start = hostNanoseconds();
        const CompilerOutput output = device().build(request.source, request.options, request.precompiled);
        return {output.error, output.log, output.kernels, hostNanoseconds() - start, output.mendedSource};
    }

    static ScriptParsed serve(const ParseScript &request) { return {script::parse(request.path, request.text)}; }

    Macros serve(const ProbeMacros &request)
    {
        const auto defined = device().definedMacros(request.names, request.options);
        return defined ? Macros{*defined} : Macros{.hasFailed = true};
    }

    static Inspected replyWith(const MachineCode &code)
    {
        return {code.text,
                code.library.empty() ? nullptr : std::make_shared<Bytes>(std::as_bytes(std::span(code.library))),
                code.log, code.symbol};
    }

    Inspected serve(const Inspect &request) { return replyWith(device().machineCode(request.kernel)); }

    static Inspected serve(const CompileCuda &request)
    {
        return replyWith(
            cuda::machineCodeOf({request.source, request.options, request.architecture, {request.kernel}}));
    }

    Ran serve(const Run &request)
    {
        m_pins.setPinned(false);
        m_launches.erase(0);
        m_launches[request.slot] = request.launch.script.exists()
                                       ? device().loadScript(request.launch, script::interpret)
                                       : device().loadKernel(request.launch);
        if (request.instructionLimit > 0)
            kept(request.slot).setLaunchHook(wholeTrace(tracer(), request, [this](Traced traced) {
                m_monitor.send(std::move(traced));
            }));
        Ran reply = sample(kept(request.slot), 0, request.quiet, true);
        if (request.slot != 0)
            kept(request.slot).learnChanges(reply.outputs);
        if (!request.keep)
            m_launches.erase(request.slot);
        return reply;
    }

    Ran serve(const Repeat &request)
    {
        m_pins.setPinned(true);
        LoadedLaunch &loaded = kept(request.slot);
        Ran reply = sample(loaded, request.nanoseconds, true, request.wantOutputs && !request.lendsOutputs);
        if (request.lendsOutputs)
            reply.outputs = loaded.lendOutputs();
        return reply;
    }

    Times serve(const Time &request)
    {
        LoadedLaunch &loaded = kept(request.slot);
        loaded.setCold(request.isCold);
        m_pins.setPinned(true);
        Times reply;
        bool isTimed = !request.warmsUp;
        repeat(loaded, request.nanoseconds, true, [&] {
            if (!std::exchange(isTimed, true))
                loaded.warmUp();
            reply.launches.push_back(loaded.time());
        });
        return reply;
    }

    Done serve(const BeginTrace &request)
    {
        m_launches.erase(0);
        tracer().begin(request.launch, request.options);
        m_launches[0] = device().loadKernel(request.launch);
        kept(0).upload();
        return {};
    }

    TraceRound serve(const ContinueTrace &request)
    {
        tracer().order(request.order);
        repeat(kept(0), 0, true, [&] { kept(0).launch(); });
        return tracer().collect();
    }

    Done serve(const Release &request)
    {
        m_launches.erase(request.slot);
        return {};
    }

    Ran sample(LoadedLaunch &loaded, std::uint64_t nanoseconds, bool quiet, bool wantOutputs)
    {
        Ran reply{.clock = loaded.clock()};
        repeat(loaded, nanoseconds, quiet, [&] { reply.samples.push_back(loaded.run()); });
        reply.timeline = loaded.timeline();
        reply.log = loaded.scriptLog();
        if (wantOutputs)
            reply.outputs = loaded.takeOutputs();
        return reply;
    }

    /// Launches under the monitor's watch until the time is up, and at least once.
    void repeat(LoadedLaunch &loaded, std::uint64_t nanoseconds, bool quiet, const std::function<void()> &launch)
    {
        m_monitor.beginRun(std::bind_front(&LoadedLaunch::explainFault, &loaded), quiet);
        const std::uint64_t end = hostNanoseconds() + nanoseconds;
        std::size_t count = 0;
        do
            launch();
        while (hostNanoseconds() < end && ++count < maxSamplesPerBatch);
        m_monitor.endRun();
        loaded.checkGuards();
    }

    LoadedLaunch &kept(std::uint64_t slot) const
    {
        const auto found = m_launches.find(slot);
        if (found == m_launches.end() || !found->second)
            fail(Status::Crashed, "the worker has no launch to repeat");
        return *found->second;
    }

    Tracer &tracer() const
    {
        if (!device().tracer())
            fail(Status::NoDevice, "the worker's device is not traced");
        return *device().tracer();
    }

    DeviceSession &device() const
    {
        if (!m_device)
            fail(Status::NoDevice, "the worker has no open device");
        return *m_device;
    }

    Channel m_channel;
    Monitor m_monitor{m_channel};
    ThreadPins m_pins;
    std::unique_ptr<DeviceSession> m_device;
    std::map<std::uint64_t, std::unique_ptr<LoadedLaunch>> m_launches; ///< By slot.
};

} // namespace

void serveRequests()
{
    Server(becomeHelper()).run();
}

} // namespace kernelpad
