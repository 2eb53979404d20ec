#include "core/engine/WorkerPool.h"

namespace kernelpad {
namespace {

using namespace protocol;

/// A GPU driver can take several seconds to wake its device.
constexpr double listingSeconds = 15;
/// A cluster may keep a job waiting.
constexpr double launcherSeconds = 60;

} // namespace

WorkerPool::WorkerPool(HelperCommand command, bool keepsSpare)
    : m_command(std::move(command))
    , m_keepsSpare(keepsSpare)
{}

std::vector<PlatformInfo> WorkerPool::listPlatforms(const std::stop_token &stop, const std::string &launcher) const
{
    WorkerProcess worker(launcher.empty() ? m_command : m_command.through(launcher));
    worker.send(ListPlatforms{"", listingSeconds});
    std::variant<Message, Death> answer;
    const Outcome outcome = attempt(
        [&] { answer = worker.receive(deadlineIn(launcher.empty() ? 2 * listingSeconds : launcherSeconds), stop); });
    if (outcome.status == Status::Timeout && !launcher.empty())
        fail(Status::NoDevice, "no worker answered through '{}' within {} s. {}", launcher, launcherSeconds,
             printable(shortened(trimmed(worker.takeErrorOutput()), 300)));
    if (!outcome.ok())
        throw Error(outcome);
    if (const auto *death = std::get_if<Death>(&answer); death && !death->lostLink.empty())
        fail(Status::NoDevice, "{}", death->lostLink);
    if (const auto *death = std::get_if<Death>(&answer))
        fail(Status::NoDevice, "{} ended before it listed the devices ({})", m_command.program.string(), death->text());
    auto &message = std::get<Message>(answer);
    if (auto *listed = std::get_if<Platforms>(&message)) {
        for (PlatformInfo &platform : listed->platforms) {
            platform.launcher = launcher;
            for (DeviceInfo &device : platform.devices) {
                device.address.launcher = launcher;
                device.maxItemSizes.resize(std::max<std::size_t>(3, device.maxItemSizes.size()), 1);
            }
        }
        return std::move(listed->platforms);
    }
    const auto *failed = std::get_if<Failed>(&message);
    fail(Status::NoDevice, "the devices cannot be listed: {}",
         failed ? failed->message : i18n("the worker answered out of turn"));
}

void WorkerPool::turnTo(const DeviceInfo &device)
{
    if (const DeviceInfo &opened = m_standIn ? *m_standIn : device; m_device != opened) {
        m_active.reset();
        m_spare.reset();
        m_device = opened;
    }
}

void WorkerPool::pause()
{
    // A signal would only reach a remote worker's launcher.
    if (m_active && !m_active->device().isRemote() && !std::exchange(m_isPaused, true))
        m_active->setPaused(true);
}

void WorkerPool::resume()
{
    if (std::exchange(m_isPaused, false) && m_active)
        m_active->setPaused(false);
}

void WorkerPool::buildAhead(const DeviceInfo &device, const ProgramSource &source)
{
    turnTo(device);
    m_isBuildingAhead = true;
    if (m_active && m_active->isSound() && m_active->holds(source))
        return;
    if (m_active && (!m_active->isSound() || m_active->isLaunching()))
        m_active.reset();
    resume();
    if (!m_active)
        m_active = std::make_unique<DeviceWorker>(m_command, *m_device);
    if (!source.text.empty())
        m_active->beginBuild(source);
}

DeviceWorker &WorkerPool::acquire(const DeviceInfo &device, const ProgramSource &source)
{
    turnTo(device);
    endBuildAhead();
    resume();
    if (m_active && !m_active->isBuilding(source))
        m_active->settle();
    replaceIfUnsound();
    if (!m_active)
        m_active = std::make_unique<DeviceWorker>(m_command, *m_device);
    return *m_active;
}

void WorkerPool::replaceIfUnsound()
{
    if (m_spare && !m_spare->isSound())
        m_spare.reset();
    if (m_active && !m_active->isSound()) {
        m_active = std::move(m_spare);
        m_hasLostWorker = true;
        if (m_active)
            m_active->setPaused(false);
    }
}

void WorkerPool::release(std::uint64_t slot)
{
    if (m_active)
        m_active->releaseLaunch(slot);
}

void WorkerPool::awaitIdle(const JobContext &job)
{
    if (m_active && m_active->isSound())
        m_active->awaitChores(job);
}

void WorkerPool::takeSpareOf(WorkerPool &other)
{
    m_device = other.m_device;
    m_active = std::move(other.m_spare);
}

void WorkerPool::tidy()
{
    if (m_isBuildingAhead)
        return;
    resume();
    if (m_active)
        m_active->settle();
    replaceIfUnsound();
    if (!m_keepsSpare || !m_device)
        return;
    if (m_device->isRemote()) { // On a cluster, a spare would hold a second GPU.
        release(0);
        return;
    }
    for (auto *worker : {&m_active, &m_spare}) {
        if (!*worker)
            *worker = std::make_unique<DeviceWorker>(m_command, *m_device);
        (*worker)->releaseLaunch();
    }
    m_active->warmUp();
    // Loading a compiler takes PoCL half a second, and most users never need the spare.
    if (m_hasLostWorker)
        m_spare->warmUp();
}

std::shared_ptr<void> WorkerPool::quiet() const
{
    // A GPU's times do not depend on the processor, and its driver may share locks between processes.
    if (!m_spare || m_spare->device().type < DeviceType::Cpu)
        return {};
    m_spare->setPaused(true);
    return {nullptr, [this](void *) {
                if (m_spare)
                    m_spare->setPaused(false);
            }};
}

} // namespace kernelpad
