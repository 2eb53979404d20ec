#include "tests/support/SshServer.h"

#include "core/base/Outcome.h"
#include "core/base/System.h"

#include <netinet/in.h>
#include <pwd.h>
#include <sys/socket.h>
#include <unistd.h>

#include <csignal>
#include <fstream>

namespace kernelpad::test {
namespace {

int freePort()
{
    const Descriptor probe(::socket(AF_INET, SOCK_STREAM, 0));
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    auto *any = reinterpret_cast<sockaddr *>(&address);
    if (::bind(probe.get(), any, size) != 0 || ::getsockname(probe.get(), any, &size) != 0)
        fail(Status::IoError, "no port is free: {}", systemError());
    return ntohs(address.sin_port);
}

} // namespace

SshServer::SshServer(bool hasWorker)
{
    const auto path = [this](const char *name) { return m_scratch.path(name).string(); };
    for (const char *key : {"host", "user"})
        QProcess::execute("ssh-keygen", {"-q", "-t", "ed25519", "-N", "", "-f", QString::fromStdString(path(key))});
    const int port = freePort();
    m_scratch.write(
        "server",
        format("ListenAddress 127.0.0.1:{}\nHostKey \"{}\"\nAuthorizedKeysFile \"{}\"\nPidFile none\nStrictModes no\n"
               "PasswordAuthentication no\nKbdInteractiveAuthentication no\nSetEnv \"PATH={}\" "
               "\"XDG_CACHE_HOME={}\" \"ASAN_OPTIONS={}\"\n",
               port, path("host"), path("user.pub"), hasWorker ? BINARY_FOLDER ":/usr/bin:/bin" : path("nothing"),
               cacheFolder().parent_path().string(), environmentVariable("ASAN_OPTIONS")));
    m_scratch.write("known", "server " + m_scratch.read("host.pub"));
    m_scratch.write("client", format("HostName 127.0.0.1\nPort {}\nHostKeyAlias server\nUserKnownHostsFile "
                                     "\"{}\"\nIdentityFile \"{}\"\nIdentitiesOnly yes\n",
                                     port, path("known"), path("user")));

    std::error_code error;
    std::filesystem::create_directories("/run/sshd", error); // Only root's server needs it.
    // It needs a user of its own too, whom only the installed package would add.
    const passwd *me = ::getpwuid(::getuid());
    m_scratch.write("passwd", format("{}:*:{}:{}::{}:/bin/sh\nsshd:*:65533:65533::/run/sshd:/bin/false\n", me->pw_name,
                                     me->pw_uid, me->pw_gid, me->pw_dir));
    QProcessEnvironment variables = QProcessEnvironment::systemEnvironment();
    variables.insert("LD_PRELOAD", "libnss_wrapper.so");
    variables.insert("NSS_WRAPPER_PASSWD", QString::fromStdString(path("passwd")));
    variables.insert("NSS_WRAPPER_GROUP", "/etc/group");
    m_process.setProcessEnvironment(variables);
    m_process.start(SOURCE_ROOT "/build/sshd/usr/sbin/sshd",
                    {"-D", "-f", QString::fromStdString(path("server")), "-E", QString::fromStdString(path("log"))});
    const auto log = [this] { return std::filesystem::exists(m_scratch.path("log")) ? m_scratch.read("log") : ""; };
    while (!contains(log(), "Server listening")) {
        if (m_process.waitForFinished(20) || m_process.state() == QProcess::NotRunning)
            fail(Status::NoDevice, "sshd has not started: {}", log());
    }
}

SshServer::~SshServer()
{
    m_process.kill();
    m_process.waitForFinished();
}

std::string SshServer::launcher(const std::string &host) const
{
    return format("ssh -F '{}' {}", m_scratch.path("client").string(), host);
}

std::vector<int> SshServer::descendants() const
{
    std::vector<int> all = childrenOf(static_cast<int>(m_process.processId()));
    for (std::size_t index = 0; index < all.size(); ++index)
        attempt([&] { std::ranges::copy(childrenOf(all[index]), std::back_inserter(all)); }); // It may just have ended.
    return all;
}

void SshServer::dropConnections() const
{
    for (const int process : descendants()) {
        if (std::string name; std::ifstream(format("/proc/{}/comm", process)) >> name && name.starts_with("sshd"))
            ::kill(process, SIGKILL);
    }
}

int SshServer::logins() const
{
    const std::string log = m_scratch.read("log");
    return static_cast<int>(
        std::ranges::count_if(splitLines(log), [](std::string_view line) { return line.starts_with("Accepted"); }));
}

} // namespace kernelpad::test
