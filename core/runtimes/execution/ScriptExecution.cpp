#include "core/runtimes/execution/ScriptExecution.h"
#include "core/base/System.h"

#include <malloc.h>

namespace kernelpad {

ScriptExecution::ScriptExecution(const DeviceQueue &device, Launch launch, std::shared_ptr<LaunchResources> shared,
                                 ScriptInterpreter interpreter)
    : Execution(device, std::move(launch), std::move(shared))
    , m_interpreter(std::move(interpreter))
    , m_checksEachLaunch(device.info().type == DeviceType::Simulator) // Its log cannot be emptied for a second run.
{
#ifdef M_MXFAST
    // PoCL's threads free what each launch allocates, and merging their fast bins slows the thread that launches.
    ::mallopt(M_MXFAST, 0);
#endif
    for (const Script::Kernel &kernel : request().script.kernels)
        m_kernels.push_back({kernel.info.obstacle.empty() ? device.createKernel(kernel.info.name) : nullptr});
}

LaunchTime ScriptExecution::perform(CommandLog *log)
{
    LaunchTime time{.at = hostNanoseconds()};
    Outcome damage;
    const auto checkZones = [&] {
        if (damage = attempt([this] { Execution::checkGuards(); }); !damage.ok())
            throw Error(damage);
    };
    DeviceScriptQueue queue(
        {device(), request(), m_kernels, memories(), log, checkZones, m_checksEachLaunch, launchHook()});
    try {
        m_log = m_interpreter(request(), queue);
    } catch (const Error &) {
        if (!damage.ok() && !m_checksEachLaunch) // A resize has found it.
            blameLaunch();
        throw;
    }
    queue.finish();
    time.host = hostNanoseconds() - time.at;
    if (log)
        log->settle();
    for (std::size_t name = 0; name < m_log.buffers.size() && request().script.stepLimit == Script::noLimit; ++name) {
        if (queue.countOf(m_log.buffers[name]) == 0)
            fail(Status::BadInput,
                 "'{}' has no elements when the script ends, and cannot be shown; keep at least one element in it",
                 request().arguments[name].name);
    }
    return time;
}

void ScriptExecution::checkGuards()
{
    const Outcome outcome = attempt([this] { Execution::checkGuards(); });
    if (outcome.ok())
        return;
    blameLaunch();
    throw Error(outcome);
}

void ScriptExecution::blameLaunch()
{
    for (const auto &memory : memories()) {
        if (memory->guards())
            memory->guards()->renew();
    }
    m_checksEachLaunch = true;
    upload();
    perform(nullptr);
}

} // namespace kernelpad
