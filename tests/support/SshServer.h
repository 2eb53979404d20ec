#pragma once

#include "tests/support/Support.h"

#include <QProcess>

namespace kernelpad::test {

/// A real sshd on the loopback address, which lets this user in by a key of its own. It goes with the object.
class SshServer
{
public:
    /// Without `hasWorker`, there is no kernelpad-worker in its PATH.
    explicit SshServer(bool hasWorker = true);
    SshServer(const SshServer &) = delete;
    SshServer &operator=(const SshServer &) = delete;
    ~SshServer();

    /// Any `host` leads to it.
    std::string launcher(const std::string &host = "gpu-box") const;
    /// All the processes behind it, sessions and workers.
    std::vector<int> descendants() const;
    /// As if the network had gone: ends the sessions, but not what they run.
    void dropConnections() const;
    int logins() const;

private:
    Scratch m_scratch;
    QProcess m_process;
};

} // namespace kernelpad::test
