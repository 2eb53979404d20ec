#pragma once

#include "core/engine/Engine.h"

namespace kernelpad {

/// A build that no command has asked for yet. It leaves the program on the worker, where the next command finds it, and
/// provides the driver's diagnostics early. Any command's job supersedes it.
class AheadBuild : public QObject
{
    Q_OBJECT

public:
    explicit AheadBuild(Engine &engine);

    /// Starts the build. `isNews` is false if the last command has already built the same source and options.
    void start(LaunchRequest request, bool isNews);
    /// Stops the build if one is running. That also stops the engine's planning job.
    void stop();
    void forget();
    bool isBusy() const { return m_job != 0; }

    /// The result of the build, or null unless it is newer than the last command's build.
    const BuildResultPtr &result() const { return m_result; }
    /// The request that produced result().
    const LaunchRequest &request() const { return m_built; }
    /// The device's macros that these builds have fetched; empty if they were for another device or other options.
    DeviceMacros macrosFor(const DeviceInfo &device, const Setup &setup) const;

    /// Called with each command's build. If that only reused a program that was compiled ahead, returns a copy with
    /// `reused` cleared, because the build is new to the window. Otherwise returns `build`.
    BuildResultPtr claim(const BuildResultPtr &build);

signals:
    void built();
    void ended(const kernelpad::Outcome &outcome);

private:
    void onBuilt(JobId job, const BuildResultPtr &build);

    Engine &m_engine;
    JobId m_job = 0;
    LaunchRequest m_asked;
    LaunchRequest m_built;
    BuildResultPtr m_result;
    DeviceMacros m_macros; ///< The macros for the device and the options of m_built.
    bool m_isUnclaimed = false;
};

} // namespace kernelpad
