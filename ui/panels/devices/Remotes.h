#pragma once

#include "core/engine/Engine.h"

#include <list>

namespace kernelpad {

class AppState;

/// The other machines whose devices are offered. Each machine's devices are listed separately, so a slow machine delays
/// nothing else. Launchers come only from the user's settings and flags.
class Remotes : public QObject
{
    Q_OBJECT

public:
    struct Remote
    {
        std::string launcher;
        bool isRemembered = false;
        std::optional<Outcome> outcome; ///< Unset while it is being listed.
        std::size_t deviceCount = 0;
        std::unique_ptr<Engine> engine;
    };

    explicit Remotes(AppState &state, QObject *parent = nullptr);

    /// Lists the devices of the remembered remotes, and of the `given` ones, which are not saved in the settings. It
    /// then switches to the device that `wanted` names on the first given remote.
    void start(const std::vector<std::string> &given, const std::string &wanted);
    const std::list<Remote> &all() const { return m_remotes; }
    /// Saves the launcher in the settings, and switches to that remote once its devices are listed.
    void add(const std::string &launcher);
    void remove(const std::string &launcher);
    void listAgain();

signals:
    void changed();
    /// A remote cannot be used. Emitted only for one that is not remembered, or that was to be switched to.
    void failed(const QString &message);

private:
    Remote &entryFor(const std::string &launcher);
    void list(Remote &remote);
    void take(Remote &remote, const std::vector<PlatformInfo> &platforms);
    void remember() const;

    AppState &m_state;
    std::list<Remote> m_remotes;
    std::string m_awaited;      ///< The launcher to switch to.
    std::string m_wantedDevice; ///< The device to switch to: a name as for `--device`, or a deviceKey().
};

} // namespace kernelpad
