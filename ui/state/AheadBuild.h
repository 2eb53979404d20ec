#pragma once

#include "core/engine/Engine.h"

namespace kernelpad {

/// A build that no command has asked for yet. It leaves the program on the worker, where the next command finds it, and
/// tells what the driver thinks of the text. Any job of a command supersedes it.
class AheadBuild : public QObject
{
    Q_OBJECT

public:
    explicit AheadBuild(Engine &engine);

    /// `isNews` unless the last command has built the same.
    void start(LaunchRequest request, bool isNews);
    /// Ends the engine's plan too.
    void stop();
    void forget();
    bool isBusy() const { return m_job != 0; }

    /// Null unless it is newer than the last command's build.
    const BuildResultPtr &result() const { return m_result; }
    /// The request that produced result().
    const LaunchRequest &request() const { return m_built; }
    /// All that these builds have learned of the device's macros under those options.
    DeviceMacros macrosFor(const DeviceInfo &device, const Setup &setup) const;

    /// Takes note of a command's build. What was compiled ahead is returned as a new build, since it is to the window.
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
    DeviceMacros m_macros; ///< For the device and the options of m_built.
    bool m_isUnclaimed = false;
};

} // namespace kernelpad
