#pragma once

#include "core/model/DeviceInfo.h"
#include "core/model/Statistics.h"
#include "core/runtimes/opencl/OpenCl.h"
#include "core/runtimes/opencl/Simulator.h"

namespace kernelpad {

/// The platforms that the ICD loader has loaded, with `driver` as their devices' address.
std::vector<PlatformInfo> listPlatforms(const std::string &driver);
/// Finds a device of those platforms. Throws if it is gone.
cl::Device deviceAt(const DeviceAddress &address);

/// An open device, with one in-order queue that has profiling enabled.
class Device
{
public:
    explicit Device(const DeviceAddress &address);
    /// Adopts a queue that has profiling enabled, with its context and its device.
    explicit Device(const cl::CommandQueue &queue);

    const DeviceInfo &info() const { return m_info; }
    const cl::Device &handle() const { return m_device; }
    const cl::Context &context() const { return m_context; }
    const cl::CommandQueue &queue() const { return m_queue; }
    /// The device's clock if its timestamps keep pace with the host's, and otherwise the host's.
    Clock clock() const { return m_clock; }
    /// A traced simulator has a tracer, and an untraced one has a log. Both are null for other devices.
    Tracer *tracer() const { return m_tracer; }
    const SimulatorLog *simulatorLog() const { return m_log ? &*m_log : nullptr; }

private:
    Tracer *m_tracer = nullptr;
    std::optional<SimulatorLog> m_log;
    cl::Device m_device;
    cl::Context m_context;
    cl::CommandQueue m_queue;
    DeviceInfo m_info;
    Clock m_clock = Clock::Host;
};

} // namespace kernelpad
