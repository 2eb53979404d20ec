#include "core/features/tune/SweepCheckpoint.h"

#include "core/features/measure/DiskCache.h"
#include "core/features/measure/Json.h"
#include "core/languages/Preprocessing.h"
#include "core/project/SetupPaths.h"
#include "core/project/SetupText.h"

namespace kernelpad {
namespace {

constexpr std::string_view kind = "sweeps";

} // namespace

SweepCheckpoint::SweepCheckpoint(const Project &project, const DeviceInfo &device, std::string_view limits)
{
    // The search may go on with another budget, and what only Profile reads does not matter.
    Setup setup = project.setup;
    setup.tune.budget = setup.title = setup.description = setup.bench.vary = setup.bench.against = {};
    const ProgramSource program = expand(project.source.text, project.sourcePath, project.buildOptions()).program;
    m_key = join({identityOf(device), fileStamp(executablePath()), std::string(limits), writeSetup(setup, ""),
                  program.options, program.text, setup.scriptText()},
                 "\n");
    if (leavesIncludesOpen(program)) // A header that is not in the key may have changed, so nothing is resumed.
        m_key += std::to_string(std::chrono::system_clock::now().time_since_epoch().count());
    for (const std::string &file : dataFilesOf(setup))
        m_key += fileStamp(project.folder() / file);
    for (const std::filesystem::path &file : pythonFilesOf(project))
        m_key += project.headers.contains(file) ? project.headers.at(file) : "";
}

std::vector<Trial> SweepCheckpoint::read() const
{
    std::vector<Trial> whole;
    DiskCache(kind, m_key).read([&](const Json &entries) {
        std::vector<Trial> trials;
        for (const Json &entry : entries) {
            const auto status = std::clamp(entry.at("status").get<Status>(), Status::Ok, Status::Timeout);
            const auto standing = std::clamp(entry.at("standing").get<Trial::Standing>(), Trial::Standing::Failed,
                                             Trial::Standing::Contending);
            trials.push_back(
                {entry.at("values"),
                 {.status = status, .message = entry.at("message"), .kind = entry.at("kind").get<FailureKind>()},
                 standing,
                 timingFrom(entry.at("timing")),
                 workloadFrom(entry.at("work")),
                 {entry.at("ratio")},
                 true,
                 entry.at("own")});
        }
        whole = std::move(trials);
    });
    return whole;
}

void SweepCheckpoint::write(const std::vector<Trial> &trials) const
{
    Json entries = Json::array();
    for (const Trial &trial : trials) {
        if (trial.standing != Trial::Standing::Verified) {
            entries.push_back({{"values", trial.values},
                               {"status", trial.outcome.status},
                               {"message", trial.outcome.message},
                               {"kind", trial.outcome.kind},
                               {"standing", trial.standing},
                               {"timing", jsonOf(trial.timing)},
                               {"work", jsonOf(trial.work, 1)},
                               {"ratio", trial.ratio.median},
                               {"own", trial.ownMedian}});
        }
    }
    DiskCache(kind, m_key).write(entries);
}

void SweepCheckpoint::forget() const
{
    DiskCache(kind, m_key).forget();
}

} // namespace kernelpad
