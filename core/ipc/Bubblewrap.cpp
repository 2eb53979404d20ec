#include "core/ipc/Bubblewrap.h"

#include "core/base/Files.h"
#include "core/base/PortableFolder.h"
#include "core/ipc/WorkerProcess.h"
#include "core/model/Tracer.h"

#include <unistd.h>

#include <set>

namespace fs = std::filesystem;

namespace kernelpad::protocol {
namespace {

using Words = std::vector<std::string>;

constexpr std::uint64_t temporaryBytes = std::uint64_t{256} << 20;
constexpr double startSeconds = 20;
constexpr std::string_view systemPaths =
    "/usr /bin /sbin /lib /lib32 /lib64 /etc/ld.so.cache /etc/alternatives /etc/OpenCL /sys/devices/system";
/// They choose or enable devices, or find libraries.
constexpr std::string_view driverVariables = "LD_LIBRARY_PATH RUSTICL_ENABLE LP_CL POCL_DEVICES CUDA_VISIBLE_DEVICES "
                                             "CUDA_PATH ROCR_VISIBLE_DEVICES ASAN_OPTIONS";

void append(Words &words, const Words &more)
{
    words.insert(words.end(), more.begin(), more.end());
}

std::vector<fs::path> foldersIn(const char *variable)
{
    std::vector<fs::path> folders;
    for (const std::string_view folder : split(environmentVariable(variable), ':')) {
        if (folder.starts_with('/'))
            folders.emplace_back(folder);
    }
    return folders;
}

fs::path findBubblewrap()
{
    std::vector<fs::path> folders = foldersIn("PATH");
    folders.push_back(portableTools()); // Last, since a system may let only its own make namespaces.
    for (const fs::path &folder : folders) {
        if (!folder.empty() && ::access((folder / "bwrap").c_str(), X_OK) == 0)
            return folder / "bwrap";
    }
    fail(Status::Refused, "bubblewrap is not installed (sudo apt install bubblewrap)");
}

/// Outer folders come first, so the innermost word on a folder holds, and a secret wins over the same folder shown.
Words mountsFor(const std::vector<fs::path> &shown, const std::vector<fs::path> &secrets)
{
    std::set<std::pair<fs::path, bool>> mounts;
    Words words;
    std::error_code error;
    for (const fs::path &path : shown) {
        if (path.parent_path() == "/" && fs::is_symlink(path, error))
            append(words, {"--symlink", fs::read_symlink(path, error), path});
        if (const fs::path real = fs::canonical(path, error); !error && real != "/" && real != "/tmp")
            mounts.emplace(real, false);
    }
    const auto visible = mounts;
    for (const fs::path &path : secrets) {
        const fs::path real = fs::canonical(path, error);
        if (!error && std::ranges::any_of(visible, [&](const auto &mount) { return isInside(real, mount.first); }))
            mounts.emplace(real, true);
    }
    for (const auto &[path, isSecret] : mounts)
        append(words, isSecret ? Words{"--size", "4096", "--tmpfs", path} : Words{"--ro-bind", path, path});
    return words;
}

Words gpuMounts()
{
    Words words{"--ro-bind", "/sys", "/sys"};
    std::error_code error;
    for (const auto &entry : fs::directory_iterator("/dev", error)) {
        if (const std::string name = entry.path().filename(); name.starts_with("nvidia") || isOneOf(name, "dri kfd"))
            append(words, {"--dev-bind", entry.path(), entry.path()});
    }
    return words;
}

void tryToStart(const HelperCommand &command, const std::stop_token &stop)
{
    WorkerProcess worker(command);
    worker.send(ParseScript());
    if (const auto answer = worker.receive(deadlineIn(startSeconds), stop); std::holds_alternative<Death>(answer)) {
        const auto &death = std::get<Death>(answer);
        fail(Status::Refused, "bubblewrap cannot start here: {}",
             death.lastWords.empty() ? death.how : death.lastWords);
    }
}

} // namespace

HelperCommand sandboxed(HelperCommand command, const std::vector<DeviceInfo> &devices, std::vector<fs::path> secrets,
                        const std::stop_token &stop)
{
    Words &words = command.wrapper = {findBubblewrap()};
    append(words, splitWords("--unshare-all --die-with-parent --new-session --cap-drop ALL --proc /proc --dev /dev"));
    append(words, {"--size", std::to_string(temporaryBytes), "--tmpfs", "/tmp"});

    std::vector<fs::path> shown = foldersIn("LD_LIBRARY_PATH");
    std::ranges::copy(foldersIn("CUDA_PATH"), std::back_inserter(shown));
    std::ranges::copy(splitWords(systemPaths), std::back_inserter(shown));
    for (const DeviceInfo &device : devices) {
        if (device.isRemote())
            continue;
        if (device.address.driver.starts_with('/'))
            shown.push_back(fs::path(device.address.driver).parent_path());
        if (device.type < DeviceType::Cpu)
            append(words, gpuMounts());
    }
    for (const char *helper : {"kernelpad-worker", "kernelpad-analyzer", tracerLibrary})
        shown.push_back(command.sibling(helper).program);
    if (const fs::path portable = portableFolder(); !portable.empty())
        shown.insert(shown.end(), {portable / "lib", portable / "share/pocl", portableTools()});
    std::ranges::copy(foldersIn("HOME"), std::back_inserter(secrets));
    append(words, mountsFor(shown, secrets));
    append(words, splitWords("--remount-ro /dev --remount-ro / --chdir /tmp"));

    // Not --clearenv, which leaves them to be read from bubblewrap's own process.
    command.inheritsVariables = false;
    append(command.variables, {"PATH=/usr/bin:/bin", "HOME=/tmp"});
    for (const std::string &name : splitWords(driverVariables)) {
        if (const std::string_view value = environmentVariable(name.c_str()); !value.empty())
            command.variables.push_back(format("{}={}", name, value));
    }

    // In a namespace of its own making, a process could mount a /tmp of any size. A setuid bubblewrap, an older one or
    // one in a container cannot forbid that.
    HelperCommand stricter = command;
    append(stricter.wrapper, {"--unshare-user", "--disable-userns"});
    if (attempt([&] { tryToStart(stricter, stop); }).ok())
        return stricter;
    tryToStart(command, stop);
    return command;
}

} // namespace kernelpad::protocol
