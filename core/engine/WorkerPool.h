#pragma once

#include "core/engine/DeviceWorker.h"

namespace kernelpad {

/// The worker in use and, if asked for, a warm spare to take its place. It belongs to one thread.
class WorkerPool
{
public:
    WorkerPool(protocol::HelperCommand command, bool keepsSpare);

    /// Lists the platforms of this machine, or of the machine that `launcher` reaches.
    std::vector<PlatformInfo> listPlatforms(const std::stop_token &stop, const std::string &launcher = {}) const;
    /// From now on, the pool's workers open `peer`, whichever device is asked for.
    void standInWith(const DeviceInfo &peer) { m_standIn = peer; }
    /// A sound worker for the device, ready to build `source`.
    DeviceWorker &acquire(const DeviceInfo &device, const ProgramSource &source);
    /// Starts a worker, which builds `source` unless that is empty, and does not wait. Until the next acquire() or
    /// endBuildAhead(), tidy() leaves the worker alone.
    void buildAhead(const DeviceInfo &device, const ProgramSource &source);
    void endBuildAhead() { m_isBuildingAhead = false; }
    /// The worker in use gets no processor time, whatever it is doing, until the pool next needs it.
    void pause();
    /// Ends the worker in use, which frees its memory at once.
    void endWorker() { m_active.reset(); }
    /// Frees a kept launch, if the worker still has it. Does not wait.
    void release(std::uint64_t slot);
    bool takeSilence() { return m_active && m_active->takeSilence(); }

    /// Returns once the worker in use has nothing left to do.
    void awaitIdle(const JobContext &job);

    /// Takes the spare worker of `other`, if it has one, as this pool's worker in use.
    void takeSpareOf(WorkerPool &other);

    /// For between jobs: ends a worker that failed or is stuck, and warms up the next.
    void tidy();
    /// While the returned object lives, a spare that is still warming up takes no processor time from a measurement.
    [[nodiscard]] std::shared_ptr<void> quiet() const;

private:
    void turnTo(const DeviceInfo &device);
    void resume();
    void replaceIfUnsound();

    protocol::HelperCommand m_command;
    bool m_keepsSpare;
    bool m_isBuildingAhead = false;
    bool m_hasLostWorker = false;
    bool m_isPaused = false;
    std::optional<DeviceInfo> m_device;
    std::optional<DeviceInfo> m_standIn;
    std::unique_ptr<DeviceWorker> m_active;
    std::unique_ptr<DeviceWorker> m_spare;
};

} // namespace kernelpad
