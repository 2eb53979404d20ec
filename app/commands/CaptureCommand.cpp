#include "app/Console.h"
#include "app/Report.h"
#include "app/commands/Commands.h"
#include "core/features/capture/Capture.h"
#include "core/ipc/Spawn.h"
#include "core/model/DeviceChoice.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

namespace kernelpad {
namespace {

/// A signal handler can be given nothing but globals.
std::atomic<pid_t> runningProgram;

void passOnSignal(int number)
{
    if (number != SIGINT && runningProgram > 0) // The terminal sends Ctrl-C to the program as well.
        ::kill(runningProgram, number);
}

/// Returns the exit code, as a shell would give it. Ctrl-C ends only the program, so what it has launched is kept.
int runToEnd(std::vector<std::string> command, const std::map<std::string, std::string> &added, bool needsOutput)
{
    std::vector<std::string> variables;
    for (char **variable = environ; *variable; ++variable) {
        if (!added.contains(std::string(split(*variable, '=').front())))
            variables.emplace_back(*variable);
    }
    for (const auto &[name, value] : added)
        variables.push_back(format("{}={}", name, value));
    posix_spawn_file_actions_t actions;
    ::posix_spawn_file_actions_init(&actions);
    if (needsOutput)
        ::posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);

    const auto onInterrupt = std::signal(SIGINT, passOnSignal);
    const auto onTermination = std::signal(SIGTERM, passOnSignal);
    pid_t id = 0;
    const int failure = ::posix_spawnp(&id, command[0].c_str(), &actions, nullptr, protocol::pointersTo(command).data(),
                                       protocol::pointersTo(variables).data());
    ::posix_spawn_file_actions_destroy(&actions);
    runningProgram = id;
    int status = 0;
    while (failure == 0 && ::waitpid(id, &status, 0) < 0 && errno == EINTR) {
    }
    runningProgram = 0;
    std::signal(SIGINT, onInterrupt);
    std::signal(SIGTERM, onTermination);
    if (errno = failure; failure != 0)
        fail(Status::BadInput, "cannot start {}: {}", command[0], systemError());
    return WIFSIGNALED(status) ? protocol::signalBase + WTERMSIG(status) : WEXITSTATUS(status);
}

CaptureOptions optionsOf(const Flags &flags)
{
    if (flags.command.empty())
        fail(Status::BadInput, "the program must follow \"--\", as in kernelpad capture --out DIR -- python3 main.py");
    if (!flags.remotes.empty())
        fail(Status::BadInput, "a program is captured on this machine, so --remote has no effect");
    CaptureOptions options{flags.command, flags.folder, flags.kernelPatterns};
    if (flags.launches)
        options.launches = within("--launch", [&] { return CaptureOptions::parseLaunches(*flags.launches); });
    if (flags.mostMebibytes && !(*flags.mostMebibytes > 0 && *flags.mostMebibytes <= 1e9))
        fail(Status::BadInput, "--max-size must be more than 0 MiB, not {}", *flags.mostMebibytes);
    if (flags.mostMebibytes)
        options.mostBytes = static_cast<std::uint64_t>(*flags.mostMebibytes * (1 << 20));
    return options;
}

std::string textOf(const CaptureSummary &summary)
{
    std::vector<std::vector<std::string>> rows{{"share", "device time", "launches", "kernel"}};
    std::string obstacles;
    for (const CapturedKernel &kernel : summary.kernels) {
        std::string name = kernel.name;
        for (const std::filesystem::path &project : kernel.projects)
            name += "  " + project.string();
        rows.push_back({format("{:.1f} %", 100 * kernel.share), kernel.timeText(), formatCount(kernel.launches), name});
        for (const std::string &obstacle : kernel.obstacles)
            obstacles += format("not captured: {}, {}\n", kernel.name, obstacle);
    }
    return summary.kernels.empty() ? "" : alignedTable(rows) + obstacles;
}

} // namespace

void captureCommand(const Flags &flags, Console &console, Report &report)
{
    report.keys = {{"kernels", Json::array()}, {"exit_code", nullptr}};
    const CaptureOptions options = optionsOf(flags);
    const std::vector<PlatformInfo> platforms = console.platforms();
    const CaptureRequest request{options, platforms, chooseDevice(platforms, flags.device)};
    const auto variables = beginRecording(options);
    const Outcome started = attempt([&] { report.programExitCode = runToEnd(options.command, variables, flags.json); });
    if (!started.ok()) {
        abandonRecording(options);
        throw Error(started);
    }
    report.keys["exit_code"] = *report.programExitCode;
    std::optional<CaptureSummary> summary;
    console.execute(request, summary, report);
    report.keys.update(jsonOf(*summary));
    report.text = textOf(*summary);
    report.outcome.message = summary->headline();
}

} // namespace kernelpad
