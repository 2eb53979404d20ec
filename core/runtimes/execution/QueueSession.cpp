#include "core/runtimes/execution/QueueSession.h"

#include "core/runtimes/execution/KernelExecution.h"
#include "core/runtimes/execution/ScriptExecution.h"

namespace kernelpad {

std::unique_ptr<LoadedLaunch> QueueSession::loadKernel(Launch launch)
{
    return std::make_unique<KernelExecution>(queue(), std::move(launch), resources());
}

std::unique_ptr<LoadedLaunch> QueueSession::loadScript(Launch launch, ScriptInterpreter interpreter)
{
    return std::make_unique<ScriptExecution>(queue(), std::move(launch), resources(), std::move(interpreter));
}

std::shared_ptr<LaunchResources> QueueSession::resources()
{
    std::shared_ptr<LaunchResources> shared = m_resources.lock();
    if (!shared)
        m_resources = shared = std::make_shared<LaunchResources>();
    return shared;
}

} // namespace kernelpad
