#include "ui/panels/devices/Remotes.h"

#include "core/model/DeviceChoice.h"
#include "ui/state/AppState.h"
#include "ui/widgets/Settings.h"
#include "ui/widgets/Strings.h"

namespace kernelpad {

Remotes::Remotes(AppState &state, QObject *parent)
    : QObject(parent)
    , m_state(state)
{}

void Remotes::start(const std::vector<std::string> &given, const std::string &wanted)
{
    m_wantedDevice = wanted;
    for (const QString &launcher : settings::remotes.get()) {
        Remote &remote = entryFor(launcher.toStdString());
        remote.isRemembered = true;
        if (wanted.ends_with("|" + remote.launcher))
            m_awaited = remote.launcher;
    }
    for (const std::string &launcher : given)
        entryFor(launcher);
    m_awaited = given.empty() ? m_awaited : given.front();
    listAgain();
}

Remotes::Remote &Remotes::entryFor(const std::string &launcher)
{
    const auto found = std::ranges::find(m_remotes, launcher, &Remote::launcher);
    return found == m_remotes.end() ? m_remotes.emplace_back(Remote{launcher}) : *found;
}

void Remotes::add(const std::string &launcher)
{
    Remote &remote = entryFor(launcher);
    remote.isRemembered = true;
    m_awaited = launcher;
    m_wantedDevice.clear();
    remember();
    list(remote);
}

void Remotes::remove(const std::string &launcher)
{
    m_state.devices().setRemotePlatforms(launcher, {});
    std::erase_if(m_remotes, [removed = launcher](const Remote &remote) { return remote.launcher == removed; });
    remember();
    emit changed();
}

void Remotes::listAgain()
{
    for (Remote &remote : m_remotes)
        list(remote);
}

void Remotes::list(Remote &remote)
{
    if (!remote.engine) {
        remote.engine = std::make_unique<Engine>(Engine::Spare::None);
        const Engine *engine = remote.engine.get();
        connect(engine, &Engine::devicesListed, engine,
                [this, &remote](JobId, const std::vector<PlatformInfo> &platforms) { take(remote, platforms); });
        connect(engine, &Engine::finished, engine, [this, &remote](JobId, const Outcome &outcome) {
            if (outcome.status == Status::Cancelled) // By a later listing.
                return;
            remote.outcome = outcome;
            if ((remote.launcher == m_awaited || !remote.isRemembered) && !outcome.ok())
                emit failed(tr("A remote cannot be used. %1").arg(sentence(outcome.message)));
            emit changed();
        });
    }
    remote.outcome.reset();
    remote.engine->listDevices(remote.launcher);
    emit changed();
}

void Remotes::take(Remote &remote, const std::vector<PlatformInfo> &platforms)
{
    remote.deviceCount = 0;
    for (const PlatformInfo &platform : platforms)
        remote.deviceCount += platform.devices.size();
    m_state.devices().setRemotePlatforms(remote.launcher, platforms);
    if (remote.launcher != m_awaited)
        return;
    m_awaited.clear();
    std::vector<PlatformInfo> numbered = m_state.devices().platforms();
    std::erase_if(numbered, [&](const PlatformInfo &platform) { return platform.launcher != remote.launcher; });
    if (const Outcome outcome = attempt([&] { m_state.devices().choose(deviceIn(numbered, m_wantedDevice)); });
        !outcome.ok())
        emit failed(tr("A remote cannot be used. %1").arg(sentence(outcome.message)));
}

void Remotes::remember() const
{
    QStringList launchers;
    for (const Remote &remote : m_remotes) {
        if (remote.isRemembered)
            launchers += qString(remote.launcher);
    }
    settings::remotes.set(launchers);
}

} // namespace kernelpad
