#include "ui/state/Workbench.h"

#include "core/base/Files.h"
#include "core/model/DeviceChoice.h"
#include "core/project/OutputGuard.h"
#include "core/project/Scripts.h"
#include "ui/widgets/Verdict.h"

namespace kernelpad {
namespace {

/// A result of more bytes is dropped as the next run starts, so that memory need not hold both.
constexpr std::uint64_t largeResult = 1 << 26;

bool buildsAlike(const Setup &a, const Setup &b)
{
    return a.options == b.options && a.defines == b.defines && a.includeFolders == b.includeFolders && a.host == b.host
           && a.script == b.script;
}

} // namespace

Workbench::Workbench(QObject *parent)
    : QObject(parent)
{
    connect(&m_document, &Document::replaced, this, &Workbench::onReplaced);
    connect(&m_document, &Document::setupChanged, this, &Workbench::onSetupChanged);
    connect(&m_document, &Document::changed, this, &Workbench::statusChanged);
    connect(&m_ahead, &AheadBuild::built, this, &Workbench::statusChanged);
    connect(&m_runChecker, &RunChecker::changed, this, &Workbench::statusChanged);

    connect(&m_pastes, &PasteWatcher::described, this, &Workbench::onDescribed);
    connect(&m_pastes, &PasteWatcher::pasted, this, [this] {
        if (m_activity == Activity::Idle && m_device && !m_document.setup().hasScript() && !m_document.project().sim)
            m_pastes.describe({m_document.project(), *m_device, m_limits});
    });

    const auto ifCurrent = [this](auto handler) {
        return [this, handler](JobId job, const auto &value) {
            if (job == m_job)
                std::invoke(handler, this, value);
        };
    };
    const auto forward = [&]<typename Value>(void (Engine::*signal)(JobId, Value), auto handler) {
        connect(&m_engine, signal, this, std::function<void(JobId, Value)>(ifCurrent(handler)));
    };
    forward(&Engine::devicesListed, &Workbench::onDevicesListed);
    forward(&Engine::stageStarted, &Workbench::onStage);
    forward(&Engine::built,
            [](Workbench *self, const BuildResultPtr &result) { self->onBuilt(self->m_ahead.claim(result)); });
    forward(&Engine::printed, &Workbench::printed);
    forward(&Engine::sampled, &Workbench::onSampled);
    connect(&m_engine, &Engine::measured, this, [this](JobId job, const Measurement &measurement) {
        if (job == m_job || job == m_checkJob || job == m_replayJob)
            emit measured(measurement);
    });
    connect(&m_engine, &Engine::planned, this, [this](JobId job, const PlanPtr &plan) {
        if (job == m_planJob) {
            m_plan = plan;
            m_planIsCurrent = true;
            m_preview.reset();
            if (job == m_job || !runningStudy())
                m_progress = {};
            emit planChanged();
        }
    });
    connect(&m_engine, &Engine::ran, this, [this](JobId job, const RunResultPtr &result) {
        if (job == m_job) {
            m_result = result;
            m_feedback = result->feedback;
            m_scriptSteps = result->pausedAfter ? m_scriptSteps : result->scriptSteps;
            m_awaitsResult = false;
            m_ran = m_request;
            m_ranHeaders = m_lastBuild ? m_lastBuild->headers : HeaderStamps();
            m_ran->project.setup = m_launchedSetup;
            emit resultChanged();
            emit statusChanged();
        }
    });
    connect(&m_engine, &Engine::finished, this, &Workbench::onFinished);
    connectProgress();
}

void Workbench::connectProgress()
{
    connect(&m_saves, &SaveQueue::saved, this, &Workbench::bufferSaved);
    connect(&m_saves, &SaveQueue::progressed, this, [this](const WorkProgress &progress) {
        m_progress = progress;
        emit statusChanged();
    });
    connect(&m_engine, &Engine::progressed, this, [this](JobId job, const WorkProgress &progress) {
        if (job == m_job || job == m_planJob) {
            m_progress = progress;
            emit statusChanged();
        }
    });
    connect(&m_engine, &Engine::previewed, this, [this](JobId job, const InputPreview &preview) {
        if (job == m_planJob) {
            m_preview = preview;
            emit previewChanged();
        }
    });
    connect(&m_engine, &Engine::noted, this, [this](JobId job, const std::vector<std::string> &notes) {
        for (const std::string &note : job == m_job ? notes : std::vector<std::string>())
            m_jobNotes.push_back({.severity = Severity::Note, .message = note});
    });
}

void Workbench::listDevices(const std::string &wanted)
{
    m_wantedDevice = wanted.empty() && m_device ? deviceKey(*m_device) : wanted;
    m_study = runningStudy();
    m_job = m_engine.listDevices();
    m_jobLaunches = false;
    setActivity(Activity::Listing);
}

void Workbench::replacePlatforms(const std::string &launcher, const std::vector<PlatformInfo> &platforms)
{
    std::erase_if(m_platforms, [&](const PlatformInfo &platform) { return platform.launcher == launcher; });
    m_platforms.insert(launcher.empty() ? m_platforms.begin() : m_platforms.end(), platforms.begin(), platforms.end());
}

void Workbench::onDevicesListed(const std::vector<PlatformInfo> &platforms)
{
    replacePlatforms({}, platforms);
    if (!m_device || !m_device->isRemote()) {
        m_device.reset();
        attempt([&] { m_device = chooseDevice(platforms, {}); });
        attempt([&] { m_device = deviceIn(platforms, m_wantedDevice); });
    }
    emit devicesChanged();
}

void Workbench::setRemotePlatforms(const std::string &launcher, const std::vector<PlatformInfo> &platforms)
{
    replacePlatforms(launcher, platforms);
    if (m_device && m_device->address.launcher == launcher
        && !attempt([&] { setDevice(deviceIn(platforms, deviceKey(*m_device))); }).ok()) {
        stopRunning();
        m_device.reset();
        listDevices();
    }
    emit devicesChanged();
}

void Workbench::setDevice(const DeviceInfo &device)
{
    if (m_device == device)
        return;
    m_device = device;
    emit devicesChanged();
    start(isLive() ? Goal::Live : Goal::Build);
}

const KernelInfo *Workbench::kernel() const
{
    if (!program())
        return nullptr;
    return m_document.setup().hasScript() ? &m_standIn : program()->findOrFirst(m_document.setup().kernel);
}

void Workbench::updateStandIn()
{
    m_standIn = program() && m_document.setup().hasScript() ? standInFor(m_document.setup(), *program()) : KernelInfo();
}

JobRequest Workbench::requestFor(const std::string &source) const
{
    JobRequest request{m_document.project(), m_device.value_or(DeviceInfo()), m_limits};
    request.project.source.text = source;
    request.feedback = m_feedback;
    request.peers = peersOf(request.device, m_platforms);
    if (kernel() && !m_document.setup().hasScript())
        request.project.setup.kernel = kernel()->name;
    return request;
}

void Workbench::start(Goal goal, std::uint64_t stepLimit)
{
    m_stepLimit = stepLimit;
    m_jobNotes.clear();
    m_goal = goal == Goal::Build && isLive() ? Goal::Live : goal;
    m_study = m_goal == Goal::Study ? m_study : std::nullopt;
    if (m_activity == Activity::Listing)
        emit statusChanged(); // It starts when the devices are known.
    else if (m_device)
        startBuild();
    else
        listDevices(m_wantedDevice);
}

/// Every command builds first, because a changed signature may change the setup that a launch would use.
void Workbench::startBuild()
{
    m_request = requestFor(m_document.project().source.text);
    m_request.feedback = {};
    if (m_goal == Goal::Run || m_goal == Goal::Live)
        m_runChecker.prepare(m_request);
    m_job = m_engine.build(m_request);
    m_jobLaunches = false;
    setActivity(Activity::Building);
}

void Workbench::buildAhead()
{
    if (m_activity == Activity::Idle && m_device)
        m_ahead.start({m_document.project(), *m_device, m_limits}, !m_lastBuild || isBuildStale());
}

bool Workbench::isNewestBuildCurrent() const
{
    const JobRequest &built = m_ahead.result() ? m_ahead.request() : m_built;
    return newestBuild() && m_device == built.device && built.project.source.text == m_document.project().source.text
           && built.project.headers == m_document.project().headers
           && buildsAlike(built.project.setup, m_document.setup());
}

void Workbench::startLaunch()
{
    // The source that was just built, though the user may have typed on.
    m_request = requestFor(m_request.project.source.text);
    m_request.stepLimit = m_stepLimit;
    m_runChecker.prepare(m_request);
    m_planJob = m_job = m_engine.run(m_request, isLive() ? Repetition::Live : Repetition::Once);
    m_launchedSetup = m_document.setup();
    m_runChecker.follow(m_request, m_launchedSetup, isLive() ? m_job : 0);
    m_jobLaunches = true;
    m_awaitsResult = true;
    m_request.feedback = {}; // The job has its own copy, and this one would only hold memory.
}

void Workbench::study(Study study, std::function<void(JobRequest &)> prepare)
{
    m_study = study;
    m_prepareStudy = std::move(prepare);

    start(Goal::Study);
}

void Workbench::startStudy()
{
    const bool isProfile = m_study == Study::Profile; // It shows its first run, as Run does.
    m_request = requestFor(m_request.project.source.text);
    m_request.feedback = {};
    JobRequest request = m_request;
    const Outcome outcome = attempt([&] { m_prepareStudy(request); });
    if (!isProfile || !outcome.ok())
        replan();
    if (!outcome.ok()) {
        end(outcome);
        return;
    }
    m_job = m_engine.study(std::move(request), *m_study);
    m_checkJob = m_study == Study::Check ? m_job : m_checkJob;
    m_jobLaunches = true;
    if (isProfile) {
        m_planJob = m_job;
        m_launchedSetup = m_document.setup();
        forgetTimes();
    }
    setActivity(Activity::Running);
}

void Workbench::replayBesideCheck(const CheckOptions &options)
{
    JobRequest request = m_request;
    request.check = options;
    m_replayJob = m_engine.replayBesideCheck(std::move(request));
    emit statusChanged();
}

void Workbench::restore(const Project &project)
{
    m_migration = {};
    m_followedSource = project.source.text; // The setup needs no carrying over.
    m_document.replaceSource(project.source.text);
    m_document.edit(tr("the restored values"), [&](Setup &setup) { setup = project.setup; });
    build();
}

void Workbench::forgetTimes()
{
    m_history = {};
    m_lastSample.reset();
    emit historyChanged();
}

void Workbench::replan()
{
    m_planJob = kernel() && m_device ? m_engine.plan(requestFor({}), m_goodBuild) : 0;
    dropObsoletePlan();
}

/// An old plan stays on show only while its replacement is on the way.
void Workbench::dropObsoletePlan()
{
    if (m_preview && m_planJob == 0) {
        m_preview.reset();
        emit previewChanged();
    }
    if (m_plan && !m_planIsCurrent && m_planJob == 0 && (m_job == 0 || m_jobLaunches || !kernel())) {
        m_plan.reset();
        emit planChanged();
    }
}

void Workbench::releaseLargeResult()
{
    std::uint64_t bytes = 0;
    for (const auto &[name, buffer] : m_result ? m_result->buffers : decltype(m_result->buffers)())
        bytes += buffer.after.bytes->size();
    if (bytes > largeResult) {
        m_result.reset();
        emit resultChanged();
    }
}

void Workbench::restart()
{
    m_feedback = {};
    m_job = m_jobLaunches ? 0 : m_job; // A result that is on its way would feed the next run again.
    run();
}

void Workbench::runToStep(std::uint64_t step)
{
    start(Goal::Run, step < m_scriptSteps ? step : Script::noLimit);
}

void Workbench::stop()
{
    m_saves.stop();
    m_runChecker.stop();
    stopRunning();
}

void Workbench::stopRunning()
{
    if (m_activity == Activity::Idle && !isPlanning())
        return;
    m_engine.stop();
    m_planJob = 0;
    end(isLive() && m_activity == Activity::Live ? Outcome() : Outcome{Status::Cancelled, "stopped"});
}

void Workbench::saveBuffer(const Buffer &buffer, const std::filesystem::path &path)
{
    if (const Outcome outcome = attempt([&] { OutputGuard(m_document.project()).check(path); }); !outcome.ok()) {
        emit bufferSaved(path, outcome);
        return;
    }
    m_saves.add(buffer, path);
    emit statusChanged();
}

void Workbench::setActivity(Activity activity)
{
    m_activity = activity;
    emit statusChanged();
}

void Workbench::end(const Outcome &outcome)
{
    const bool ranIt =
        m_goal == Goal::Study ? m_study == Study::Profile && outcome.status != Status::Cancelled : m_goal >= Goal::Run;
    if (ranIt && !outcome.ok() && (outcome.status != Status::Mismatch || isFailedAssertion(outcome)))
        m_ran.reset();
    m_job = 0;
    m_goal = Goal::None;
    m_outcome = outcome;
    std::ranges::move(std::exchange(m_jobNotes, {}), std::back_inserter(m_outcome.diagnostics));
    m_progress = {};
    dropObsoletePlan();
    setActivity(Activity::Idle);
    emit commandEnded(Outcome(m_outcome));
}

void Workbench::onReplaced()
{
    if (m_activity != Activity::Listing)
        stopRunning();
    m_planJob = m_checkJob = m_replayJob = 0;
    m_runChecker.forget();
    m_preview.reset();
    m_feedback = {};
    m_goal = Goal::None;
    m_lastBuild = m_goodBuild = nullptr;
    m_headersOnDisk.clear();
    m_ahead.forget();
    m_migration = {};
    m_followedSource = m_document.project().source.text;
    m_plan.reset();
    m_result.reset();
    emit buildChanged();
    emit planChanged();
    emit resultChanged();
    forgetTimes();
    build();
}

void Workbench::onSetupChanged()
{
    m_planIsCurrent = false;
    m_planJob = 0; // A plan that is on its way is for the old setup.
    updateStandIn();
    if (program() && !m_document.setup().hasScript())
        m_migration.remember(m_document.setup(), *program());
    if (m_activity == Activity::Listing || !m_device)
        return;
    if (!buildsAlike(m_request.project.setup, m_document.setup()))
        start(m_goal == Goal::None || m_jobLaunches ? Goal::Build : m_goal);
    else if (isLive() && m_jobLaunches)
        startLaunch();
    else if (m_job == 0 || m_jobLaunches) // Otherwise a build is under way, and plans when it ends.
        replan();
}

void Workbench::onStage(Stage stage)
{
    const Activity running = isLive() ? Activity::Live : Activity::Running;
    setActivity(stage == Stage::Building ? Activity::Building : stage == Stage::Filling ? Activity::Filling : running);
    if (stage == Stage::Running) {
        releaseLargeResult();
        emit launched();
    }
}

void Workbench::onBuilt(const BuildResultPtr &result)
{
    if (m_jobLaunches && result->reused)
        return; // The same build again.
    m_built = m_request;
    m_lastBuild = result;
    m_headersOnDisk = result->headers;
    if (result->succeeded) {
        m_planIsCurrent = m_planIsCurrent && result->reused && m_goodBuild;
        m_goodBuild = result;
        attempt([this] { adoptSim(); }); // The build's end reports what is wrong with the file.
        updateStandIn();
        if (!m_document.setup().hasScript())
            followSignatures(m_built.project.source.text);
    }
    emit buildChanged();
}

void Workbench::onDescribed(const BuildResultPtr &result)
{
    if (m_activity != Activity::Idle || result->program.kernels.empty())
        return;
    m_goodBuild = result;
    m_planIsCurrent = false;
    followSignatures(m_document.project().source.text);
    replan();
    emit statusChanged();
}

void Workbench::followSignatures(const std::string &source)
{
    // A signature that a define has changed needs no carrying over, which would also cut off Redo.
    if (std::exchange(m_followedSource, source) == source) {
        m_migration.remember(m_document.setup(), *program());
    } else {
        m_document.edit(tr("the values for the changed kernel"),
                        [&](Setup &setup) { setup = m_migration.follow(setup, m_document.example(), *program()); });
    }
}

void Workbench::onSampled(const SampleBatch &batch)
{
    if (showsStep())
        return; // A part of the script has no time worth keeping.
    if (std::exchange(m_historyIdentity, batch.identity) != batch.identity)
        m_history = {};
    m_history.add(batch.samples);
    m_lastSample = batch.samples.back();
    m_clock = batch.clock;
    m_timeline = batch.timeline;
    emit historyChanged();
}

void Workbench::onFinished(JobId job, const Outcome &outcome)
{
    if (job == m_replayJob) {
        m_replayJob = 0;
        if (!outcome.ok() && outcome.status != Status::Cancelled)
            emit replayFailed(outcome);
        emit statusChanged();
    }
    if (job == m_planJob && !runningStudy())
        m_progress = {};
    if (job == m_planJob) {
        m_planJob = 0;
        dropObsoletePlan();
        if (job != m_job && outcome.status == Status::Timeout && m_job == 0)
            end(outcome);
        else if (job != m_job)
            emit statusChanged();
    }
    if (job != m_job)
        return;
    if (m_activity == Activity::Listing) {
        if (m_device && outcome.ok()) {
            m_goal = std::max(m_goal, Goal::Build);
            startBuild();
        } else {
            end(outcome.ok() ? attempt([&] { chooseDevice(m_platforms, {}); }) : outcome);
        }
    } else if (!m_jobLaunches && m_goal == Goal::Study && (outcome.ok() || needsNoBuild())) {
        startStudy();
    } else if (!m_jobLaunches && outcome.ok() && m_goal >= Goal::Run) {
        startLaunch();
    } else {
        if (!m_jobLaunches)
            replan();
        else if (m_goal != Goal::Study)
            m_runChecker.start();
        // The project may name a kernel that the source lacks.
        end(!outcome.ok() ? outcome : attempt([this] {
            if (!kernel() && !program()->kernels.empty())
                program()->choose(m_document.setup().kernel);
            adoptSim();
        }));
    }
}

void Workbench::adoptSim()
{
    if (kernel())
        m_document.adoptSim(*kernel());
}

/// A source may lack the defines that a sweep gives it.
bool Workbench::needsNoBuild() const
{
    return m_study == Study::Ceilings
           || (m_study == Study::Tuning && std::ranges::any_of(m_document.setup().sweep, [this](const auto &axis) {
                   return axis.first != "local" && !m_document.setup().defines.find(axis.first);
               }));
}

const Plan *Workbench::currentPlan() const
{
    return m_planIsCurrent && m_lastBuild == m_goodBuild && !isBuildStale() ? m_plan.get() : nullptr;
}

void Workbench::lookAtHeaders()
{
    HeaderStamps now = m_headersOnDisk;
    for (auto &[header, stamp] : now)
        stamp = fileStamp(header);
    if (std::exchange(m_headersOnDisk, now) != now)
        emit statusChanged();
}

bool Workbench::isBuildStale() const
{
    const Project &project = m_document.project();
    return m_lastBuild
           && (m_built.project.source.text != project.source.text || m_built.project.headers != project.headers
               || m_lastBuild->headers != m_headersOnDisk || !buildsAlike(m_built.project.setup, project.setup));
}

bool Workbench::isResultStale() const
{
    if (!m_result || !m_ran)
        return m_result != nullptr;
    const Project &now = m_document.project();
    // A data file that changed on disk shows only in a later plan.
    const bool filesChanged = m_lastBuild != m_goodBuild || m_ranHeaders != m_headersOnDisk
                              || (m_plan && m_plan->files != m_result->plan->files);
    return m_device != m_ran->device || now.source.text != m_ran->project.source.text
           || (now.setup != m_ran->project.setup && now.setup.forRunning() != m_ran->project.setup.forRunning())
           || now.headers != m_ran->project.headers || filesChanged;
}

} // namespace kernelpad
