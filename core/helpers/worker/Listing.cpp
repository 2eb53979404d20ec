#include "core/helpers/worker/Listing.h"

#include "core/ipc/WorkerProcess.h"
#include "core/model/DeviceChoice.h"
#include "core/runtimes/Runtime.h"

#include <algorithm>
#include <future>

namespace kernelpad {
namespace {

using namespace protocol;

std::vector<PlatformInfo> ask(const std::string &driver, double seconds)
{
    std::vector<PlatformInfo> platforms;
    Outcome outcome = attempt([&] {
        WorkerProcess worker(executablePath());
        worker.send(ListPlatforms{driver});
        auto answer = worker.receive(deadlineIn(seconds));
        if (const auto *death = std::get_if<Death>(&answer))
            fail(Status::Crashed, "the driver crashed while it was asked for its devices ({})", death->text());
        if (const auto *failed = std::get_if<Failed>(&std::get<Message>(answer)))
            fail(failed->status, "{}", failed->message);
        platforms = std::get<Platforms>(std::get<Message>(answer)).platforms;
    });
    if (outcome.status == Status::Timeout)
        outcome.message = i18n("the driver did not list its devices within {} s", seconds);
    if (!outcome.ok())
        platforms = {{std::filesystem::path(driver).filename(), "", driver, outcome.message}};
    return platforms;
}

/// A driver that does not report the types of arguments comes after the others of its kind.
int rank(const PlatformInfo &platform)
{
    const auto best = std::ranges::min_element(platform.devices, {}, &DeviceInfo::type);
    return best == platform.devices.end() ? std::numeric_limits<int>::max()
                                          : 2 * static_cast<int>(best->type) + best->quirks.hidesArgumentTypes;
}

} // namespace

std::vector<PlatformInfo> listAllPlatforms(double seconds)
{
    std::vector<std::future<std::vector<PlatformInfo>>> answers;
    for (const std::string &driver : findAllDrivers())
        answers.push_back(std::async(std::launch::async, ask, driver, seconds));

    std::vector<PlatformInfo> platforms;
    for (auto &answer : answers)
        std::ranges::move(answer.get(), std::back_inserter(platforms));
    std::ranges::stable_sort(platforms, {}, rank);
    numberDevices(platforms);
    return platforms;
}

} // namespace kernelpad
