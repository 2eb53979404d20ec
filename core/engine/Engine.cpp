#include "core/engine/Engine.h"

#include "core/base/JobLane.h"
#include "core/base/Log.h"
#include "core/base/Translation.h"
#include "core/engine/JobRunner.h"
#include "core/engine/python/PythonSession.h"
#include "core/formats/DataFile.h"

namespace kernelpad {
namespace {

std::filesystem::path workerProgram()
{
    return executablePath().parent_path() / "kernelpad-worker";
}

} // namespace

Engine::Engine(Spare spare, QObject *parent)
    : QObject(parent)
    , m_python(std::make_shared<PythonSession>())
    , m_runner(std::make_unique<JobRunner>(workerProgram(), spare == Spare::KeptWarm, m_python))
    , m_sideRunner(std::make_unique<JobRunner>(workerProgram(), false, m_python))
    // A spare that cannot be started is no loss yet: the next job reports the cause.
    , m_deviceLane(std::make_unique<JobLane>([this] { attempt([this] { m_runner->tidy(); }); }))
    , m_sideLane(std::make_unique<JobLane>([this] { attempt([this] { m_sideRunner->tidy(); }); }))
    , m_planLane(std::make_unique<JobLane>())
    , m_saveLane(std::make_unique<JobLane>())
{}

Engine::~Engine()
{
    stop(); // Both lanes first, since one may be waiting for the other's inputs.
}

JobId Engine::listDevices(const std::string &launcher)
{
    return submit("list-devices", *m_deviceLane,
                  [this, launcher](const JobContext &job) { m_runner->preparer().listDevices(job, launcher); });
}

JobId Engine::build(BuildRequest request)
{
    return submit("build", *m_deviceLane,
                  [this, request = std::move(request)](const JobContext &job) { m_runner->build(request, job); });
}

JobId Engine::describe(LaunchRequest request)
{
    return submit("describe", *m_planLane, [this, request = std::move(request)](const JobContext &job) {
        m_runner->preparer().describe(request, job);
    });
}

JobId Engine::plan(LaunchRequest request, BuildResultPtr build)
{
    return submit("plan", *m_planLane,
                  [this, request = std::move(request), build = std::move(build)](const JobContext &job) {
                      m_runner->preparer().plan(request, build->program, job);
                  });
}

JobId Engine::run(RunRequest request)
{
    const auto revision = std::make_shared<std::optional<LaunchRequest>>();
    m_revision = revision;
    m_runJob =
        submit("run", *m_deviceLane, [this, request = std::move(request), revision](const JobContext &job) mutable {
            m_runner->run(std::move(request), *revision, job);
        });
    return m_runJob;
}

void Engine::reviseRun(LaunchRequest launch)
{
    if (const auto revision = m_revision.lock())
        *revision = std::move(launch);
}

JobId Engine::start(FeatureJob job)
{
    const char *name = job.name();
    return submit(name, *m_deviceLane,
                  [this, job = std::move(job)](const JobContext &context) { m_runner->execute(job, context); });
}

JobId Engine::startBeside(FeatureJob job)
{
    const char *name = job.name();
    return submit(name, *m_sideLane,
                  [this, job = std::move(job)](const JobContext &context) { m_sideRunner->execute(job, context); });
}

JobId Engine::save(Buffer buffer, std::filesystem::path path)
{
    return submit("save", *m_saveLane, [buffer = std::move(buffer), path = std::move(path)](const JobContext &job) {
        job.report(JobNotes{
            writeDataFile(path, buffer, job.stop, job.progressOf(i18n("writing ") + path.filename().string()))});
    });
}

void Engine::stop()
{
    m_runJob = 0;
    m_deviceLane->cancel();
    m_sideLane->cancel();
    m_planLane->cancel();
}

void Engine::stopSaving()
{
    m_saveLane->cancel();
}

JobId Engine::submit(const char *name, JobLane &lane, std::function<void(const JobContext &)> work)
{
    if (&lane == m_deviceLane.get()) {
        m_runJob = 0;
        m_sideLane->cancel(); // It would share the processor with what that job measures.
    }
    const JobId id = ++m_lastJob;
    lane.submit([this, id, name, work = std::move(work)](const std::stop_token &stop) {
        logEvent("job", "started {} {}", name, id);
        const auto report = [&](JobEvent event) {
            QMetaObject::invokeMethod(
                this, [this, id, event = std::move(event)] { announce(id, event); }, Qt::QueuedConnection);
        };
        const auto awaitListener = [&] {
            std::stop_source caughtUp;
            const std::stop_callback link(stop, [&] { caughtUp.request_stop(); });
            QMetaObject::invokeMethod(
                this, [caughtUp]() mutable { caughtUp.request_stop(); }, Qt::QueuedConnection);
            sleepUntil(std::chrono::steady_clock::now() + std::chrono::hours(1), caughtUp.get_token());
            throwIfStopped(stop);
        };
        const Outcome outcome = attempt([&] {
            throwIfStopped(stop);
            work({stop, report, awaitListener});
        });
        logEvent("job", "ended {} {}: {}", name, id, statusName(outcome.status));
        QMetaObject::invokeMethod(
            this, [this, id, outcome] { emit finished(id, outcome); }, Qt::QueuedConnection);
    });
    return id;
}

void Engine::announce(JobId job, const JobEvent &event)
{
    const auto *stage = std::get_if<Stage>(&event);
    if (stage && *stage == Stage::Filling && job == m_runJob)
        m_planLane->cancel(); // The run makes its own plan, and would wait for the inputs that this one holds.
    if (stage)
        emit stageStarted(job, *stage);
    else if (const auto *platforms = std::get_if<std::vector<PlatformInfo>>(&event))
        emit devicesListed(job, *platforms);
    else if (const auto *build = std::get_if<BuildResultPtr>(&event))
        emit built(job, *build);
    else if (const auto *plan = std::get_if<PlanPtr>(&event))
        emit planned(job, *plan);
    else if (const auto *text = std::get_if<PrintedText>(&event))
        emit printed(job, *text);
    else if (const auto *batch = std::get_if<SampleBatch>(&event))
        emit sampled(job, *batch);
    else if (const auto *progress = std::get_if<WorkProgress>(&event))
        emit progressed(job, *progress);
    else if (const auto *preview = std::get_if<InputPreview>(&event))
        emit previewed(job, *preview);
    else if (const auto *notes = std::get_if<JobNotes>(&event))
        emit noted(job, notes->notes);
    else if (const auto *result = std::get_if<FeatureResult>(&event))
        emit published(job, *result);
    else
        emit ran(job, std::get<RunResultPtr>(event));
}

} // namespace kernelpad
