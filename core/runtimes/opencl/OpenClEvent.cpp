#include "core/runtimes/opencl/OpenClEvent.h"

namespace kernelpad {

void OpenClEvent::wait() const
{
    translatingErrors([&] { m_event.wait(); });
}

void OpenClEvent::readTimes(Command &command) const
{
    translatingErrors([&] {
        checkStatus(m_event);
        if (m_clock != Clock::Device)
            return;
        command.start = m_event.getProfilingInfo<CL_PROFILING_COMMAND_START>();
        command.end = std::max(command.start, m_event.getProfilingInfo<CL_PROFILING_COMMAND_END>());
        command.submitted = std::min(command.start, m_event.getProfilingInfo<CL_PROFILING_COMMAND_SUBMIT>());
        command.queued = std::min(command.submitted, m_event.getProfilingInfo<CL_PROFILING_COMMAND_QUEUED>());
    });
}

} // namespace kernelpad
