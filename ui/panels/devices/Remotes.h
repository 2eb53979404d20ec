#pragma once

#include "core/engine/Engine.h"

#include <list>

namespace kernelpad {

class AppState;

/// The other machines whose devices are offered. Each is listed on its own, so one that is slow holds nothing up.
/// Launchers come from the user's settings and flags alone.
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

    /// Lists the remembered remotes, and `given` for this session only. It then switches to the first given one, at the
    /// device that `wanted` names.
    void start(const std::vector<std::string> &given, const std::string &wanted);
    const std::list<Remote> &all() const { return m_remotes; }
    /// Remembers it, and switches to it once it is listed.
    void add(const std::string &launcher);
    void remove(const std::string &launcher);
    void listAgain();

signals:
    void changed();
    /// About one that was given for this time, or that was to be switched to.
    void failed(const QString &message);

private:
    Remote &entryFor(const std::string &launcher);
    void list(Remote &remote);
    void take(Remote &remote, const std::vector<PlatformInfo> &platforms);
    void remember() const;

    AppState &m_state;
    std::list<Remote> m_remotes;
    std::string m_awaited;      ///< The launcher to switch to.
    std::string m_wantedDevice; ///< As for `--device`, or a key.
};

} // namespace kernelpad
