#include "core/ipc/Spawn.h"

#include "core/base/Log.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <fstream>

namespace kernelpad::protocol {
namespace {

/// Set for a helper that no launcher stands in front of.
constexpr auto directVariable = "KERNELPAD_STARTED_DIRECTLY";

/// A driver's compiler makes millions of small allocations, and is about a sixth faster with its heap on huge pages.
/// The simulator frees all of a group's at once, and is a tenth faster if its thread keeps them for the next group.
std::vector<std::string> environmentOf(const HelperCommand &command)
{
    // Of two with one name, the first counts.
    const bool isRemote = !command.launcher.empty();
    std::vector<std::string> variables = isRemote ? std::vector<std::string>() : command.variables;
    // Slurm would otherwise hold a reply back until a line feed came.
    variables.push_back(isRemote ? "SLURM_UNBUFFEREDIO=1" : format("{}=1", directVariable));
    // The log is for helpers that are on this machine and are trusted.
    const bool sharesLog = isLogging() && !isRemote && command.memoryLimit == 0;
    for (char **variable = environ; *variable && command.inheritsVariables; ++variable) {
        if (sharesLog || split(*variable, '=').front() != logVariable)
            variables.emplace_back(*variable);
    }
    if (!command.inheritsVariables || !std::getenv("GLIBC_TUNABLES"))
        variables.emplace_back(
            "GLIBC_TUNABLES=glibc.malloc.hugetlb=1:glibc.malloc.top_pad=0x2000000:glibc.malloc.tcache_count=4096");
    return variables;
}

/// Goes on as a child, and ends with its signal as an exit code. ssh reports a signal as it does a lost connection.
void leaveSupervisorBehind()
{
    const pid_t child = ::fork();
    if (child <= 0)
        return;
    int status = 0;
    while (::waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    ::_exit(WIFSIGNALED(status) ? signalBase + WTERMSIG(status) : WEXITSTATUS(status));
}

} // namespace

std::vector<char *> pointersTo(std::vector<std::string> &words)
{
    std::vector<char *> pointers(words.size() + 1);
    std::ranges::transform(words, pointers.begin(), [](std::string &word) { return word.data(); });
    return pointers;
}

std::string describeSignal(int number)
{
    switch (number) {
    case SIGSEGV: return i18n("a segmentation fault");
    case SIGBUS: return i18n("a bus error");
    case SIGABRT: return i18n("an abort");
    case SIGILL: return i18n("an illegal instruction");
    case SIGTRAP: return i18n("a trap");
    case SIGFPE: return i18n("an arithmetic fault");
    case SIGKILL: return i18n("a kill from outside, often for lack of memory");
    default: return i18n("signal {}", number);
    }
}

int spawn(const HelperCommand &command, int stream, int errors)
{
    posix_spawn_file_actions_t actions;
    ::posix_spawn_file_actions_init(&actions);
    ::posix_spawn_file_actions_adddup2(&actions, stream, STDIN_FILENO);
    ::posix_spawn_file_actions_adddup2(&actions, stream, STDOUT_FILENO);
    ::posix_spawn_file_actions_adddup2(&actions, errors, STDERR_FILENO);
    ::posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1); // Whatever this process has inherited.
    // In a process group of its own, it is out of reach of the terminal's Ctrl-C, and a linker that the driver starts
    // can be ended with it. Without a terminal, ssh asks for a password through its own window, or fails at once.
    posix_spawnattr_t attributes;
    ::posix_spawnattr_init(&attributes);
    ::posix_spawnattr_setflags(&attributes, command.launcher.empty() ? POSIX_SPAWN_SETPGROUP : POSIX_SPAWN_SETSID);

    std::vector<std::string> words = command.wrapper;
    words.push_back(command.program);
    std::vector<std::string> variables = environmentOf(command);
    pid_t id = 0;
    errno = ::posix_spawnp(&id, words[0].c_str(), &actions, &attributes, pointersTo(words).data(),
                           pointersTo(variables).data());
    const std::string cause = errno ? systemError() : "";
    ::posix_spawnattr_destroy(&attributes);
    ::posix_spawn_file_actions_destroy(&actions);
    if (!cause.empty())
        fail(Status::NoDevice, "cannot start {}: {}", words[0], cause);
    logEvent("helper", "started {} as {}{}", command.program.filename().string(), id,
             command.wrapper.empty() ? "" : ", through " + command.wrapper[0]);
    return id;
}

Channel becomeHelper()
{
    if (!std::getenv(directVariable))
        leaveSupervisorBehind();
    ::prctl(PR_SET_PDEATHSIG, SIGKILL); // The monitor cannot end a worker that is paused.
    std::signal(SIGPIPE, SIG_IGN);
    // Crashes are routine here, and when memory runs out this process is the one to lose.
    const rlimit noCoreFiles{0, 0};
    ::setrlimit(RLIMIT_CORE, &noCoreFiles);
    std::ofstream("/proc/self/oom_score_adj") << 1000;

    // Drivers and kernels use the standard streams, so the protocol moves away from them.
    Channel channel(Descriptor(::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3)),
                    Descriptor(::fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3)));
    ::dup2(Descriptor(::open("/dev/null", O_RDONLY | O_CLOEXEC)).get(), STDIN_FILENO);
    return channel;
}

} // namespace kernelpad::protocol
