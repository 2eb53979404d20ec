#include "ui/state/JobController.h"

#include "core/model/DeviceChoice.h"
#include "ui/widgets/Verdict.h"

namespace kernelpad {

JobController::JobController(Document &document, DeviceList &devices, ResultStore &results, Engine &engine)
    : m_document(document)
    , m_devices(devices)
    , m_results(results)
    , m_engine(engine)
{
    connect(&document, &Document::replaced, this, &JobController::onReplaced);
    connect(&document, &Document::setupChanged, this, &JobController::onSetupChanged);
    connect(&devices, &DeviceList::chosen, this, &JobController::build);
    connect(&devices, &DeviceList::lost, this, [this] {
        stopCommand();
        listDevices();
    });
    connect(&m_runChecker, &RunChecker::changed, this, &JobController::changed);
    connect(&m_ahead, &AheadBuild::built, this, [this] {
        m_results.setAheadBuild(m_ahead.request(), m_ahead.result());
        emit changed();
    });
    connect(&m_pastes, &PasteWatcher::described, this, &JobController::onDescribed);
    connect(&m_pastes, &PasteWatcher::pasted, this, [this] {
        const Project &project = m_document.project();
        if (m_phase == Phase::Idle && m_devices.current() && !project.setup.script() && !project.unnamed)
            m_pastes.describe({project, *m_devices.current(), m_limits});
    });
    connectEngine();
    connectPlans();
}

void JobController::connectEngine()
{
    const auto listen = [this]<typename Value>(void (Engine::*signal)(JobId, Value), auto handler) {
        connect(&m_engine, signal, this, [this, handler](JobId job, Value value) {
            if (job == m_job)
                handler(value);
        });
    };
    listen(&Engine::devicesListed, std::bind_front(&DeviceList::setLocalPlatforms, &m_devices));
    listen(&Engine::stageStarted, std::bind_front(&JobController::onStage, this));
    listen(&Engine::built, std::bind_front(&JobController::onBuilt, this));
    listen(&Engine::printed, std::bind_front(&JobController::printed, this));
    listen(&Engine::ran, std::bind_front(&JobController::onRan, this));
    listen(&Engine::sampled, [this](const SampleBatch &batch) {
        if (!showsStep()) // A part of the script has no time worth keeping.
            m_results.addSamples(batch);
    });
    listen(&Engine::noted, [this](const std::vector<std::string> &notes) {
        for (const std::string &note : notes)
            m_notes.push_back({.severity = Severity::Note, .message = note});
    });
    connect(&m_engine, &Engine::published, this, [this](JobId job, const FeatureResult &result) {
        if (job == m_job || job == m_checkJob || job == m_replayJob)
            emit measured(result);
    });
    connect(&m_engine, &Engine::finished, this, &JobController::onFinished);
}

void JobController::connectPlans()
{
    connect(&m_engine, &Engine::planned, this, [this](JobId job, const PlanPtr &plan) {
        if (job != m_planJob)
            return;
        if (job == m_job || !runningStudy())
            m_progress = {};
        m_results.setPlan(plan);
    });
    connect(&m_engine, &Engine::previewed, this, [this](JobId job, const InputPreview &preview) {
        if (job == m_planJob)
            m_results.setPreview(preview);
    });
    connect(&m_engine, &Engine::progressed, this, [this](JobId job, const WorkProgress &progress) {
        if (job == m_job || job == m_planJob)
            showProgress(progress);
    });
}

void JobController::showProgress(const WorkProgress &progress)
{
    m_progress = progress;
    emit changed();
}

void JobController::listDevices(const std::string &wanted)
{
    m_devices.prefer(wanted);
    m_study = runningStudy();
    enter(Phase::Listing, m_engine.listDevices(), Activity::Listing);
}

void JobController::restart()
{
    m_feedback = {};
    run();
}

void JobController::runToStep(std::uint64_t step)
{
    start({Goal::Run, step < m_results.scriptSteps() ? step : Script::noLimit});
}

void JobController::study(Study study, JobMaker makeJob, bool needsBuild)
{
    m_study = study;
    start({.goal = Goal::Study, .makeJob = std::move(makeJob), .needsBuild = needsBuild});
}

void JobController::replayBesideCheck(const JobMaker &makeJob)
{
    m_replayJob = m_engine.startBeside(makeJob(m_request));
    emit changed();
}

void JobController::restore(const Project &project)
{
    m_signatures.reset(project.source.text);
    m_document.replaceSource(project.source.text);
    m_document.restoreSetup(project.setup);
    build();
}

void JobController::stop()
{
    emit stopWanted();
    m_runChecker.stop();
    stopCommand();
}

void JobController::buildAhead()
{
    if (m_phase == Phase::Idle && m_devices.current())
        m_ahead.start({m_document.project(), *m_devices.current(), m_limits},
                      !m_results.lastBuild() || m_results.isBuildStale());
}

void JobController::start(Command command)
{
    m_command = m_lastCommand = std::move(command);
    m_study = runningStudy();
    m_notes.clear();
    if (m_phase == Phase::Listing)
        emit changed(); // It starts when the devices are known.
    else if (m_devices.current())
        startBuilding();
    else
        listDevices();
}

void JobController::enter(Phase phase, JobId job, Activity activity)
{
    m_phase = phase;
    m_job = job;
    m_activity = activity;
    emit changed();
}

/// A run is one job, which stays in this phase until it has built.
void JobController::startBuilding()
{
    m_request = requestFor(m_document.project().source.text);
    const auto observer = m_runChecker.prepare(m_command.runs() && m_command.stepLimit == Script::noLimit);
    const Repetition repetition = isLive() ? Repetition::Live : Repetition::Once;
    enter(Phase::Building,
          m_command.runs() ? m_engine.run({m_request, repetition, observer}) : m_engine.build({m_request}),
          Activity::Building);
}

/// Live goes on with other values. The source is the one that was built, though the user may have typed on.
void JobController::relaunchLive()
{
    m_job = m_engine.run({m_request, Repetition::Live, m_runChecker.prepare(true)});
    m_engine.reviseRun(beginLaunch());
}

/// Takes note of the launch of the run's job, and returns it.
LaunchRequest JobController::beginLaunch()
{
    m_phase = Phase::Working;
    m_planJob = m_job;
    m_awaitsResult = true;
    m_request = requestFor(m_request.project.source.text);
    m_request.stepLimit = m_command.stepLimit;
    m_launchedSetup = m_document.setup();
    m_runChecker.follow(m_request.project, m_launchedSetup, isLive() ? m_job : 0);
    LaunchRequest launch = m_request;
    launch.feedback = m_feedback; // m_request lasts, and would hold that memory for too long.
    return launch;
}

void JobController::startStudy()
{
    const bool isProfile = m_study == Study::Profile; // It shows its first run, as Run does.
    m_request = requestFor(m_request.project.source.text);
    std::optional<FeatureJob> featureJob;
    const Outcome outcome = attempt([&] { featureJob = m_command.makeJob(m_request); });
    if (!isProfile || !outcome.ok())
        replan();
    if (!outcome.ok()) {
        end(outcome);
        return;
    }
    const JobId job = m_engine.start(std::move(*featureJob));
    if (m_study == Study::Check)
        m_checkJob = job;
    if (isProfile) {
        m_planJob = job;
        m_launchedSetup = m_document.setup();
    }
    enter(Phase::Working, job, Activity::Running);
    if (isProfile)
        m_results.clearSamples();
}

/// A source may lack the defines that a sweep gives it.
bool JobController::needsNoBuild() const
{
    const Setup &setup = m_document.setup();
    const auto isNewDefine = [&](const auto &axis) { return axis.first != "local" && !setup.defines.find(axis.first); };
    return !m_command.needsBuild || m_study == Study::Ceilings
           || (m_study == Study::Tuning && std::ranges::any_of(setup.sweep, isNewDefine));
}

void JobController::stopCommand()
{
    if (m_phase == Phase::Idle && !isPlanning())
        return;
    m_engine.stop();
    m_planJob = 0;
    end(isLive() && m_activity == Activity::Live ? Outcome() : Outcome{Status::Cancelled, "stopped"});
}

void JobController::end(const Outcome &outcome)
{
    const bool ranIt = m_command.runs() || (runningStudy() == Study::Profile && outcome.status != Status::Cancelled);
    if (ranIt && !outcome.ok() && (outcome.status != Status::Mismatch || isFailedAssertion(outcome)))
        m_results.markResultStale();
    m_command = {};
    m_phase = Phase::Idle;
    m_job = 0;
    m_outcome = outcome;
    std::ranges::move(std::exchange(m_notes, {}), std::back_inserter(m_outcome.diagnostics));
    m_progress = {};
    dropObsoletePlan();
    enter(Phase::Idle, 0, Activity::Idle);
    emit commandEnded(Outcome(m_outcome));
}

LaunchRequest JobController::requestFor(const std::string &source) const
{
    LaunchRequest request{m_document.project(), m_devices.current().value_or(DeviceInfo()), m_limits};
    request.project.source.text = source;
    request.python = m_python.policy();
    if (m_results.kernel() && !m_document.setup().script())
        request.project.setup.kernel = m_results.kernel()->name;
    return request;
}

void JobController::replan()
{
    m_planJob = 0;
    if (m_results.kernel() && m_devices.current()) {
        LaunchRequest request = requestFor({});
        request.feedback = m_feedback;
        request.python.calls = PythonPolicy::Calls::AlreadyMade;
        m_planJob = m_engine.plan(std::move(request), m_results.goodBuild());
    }
    dropObsoletePlan();
}

/// An old plan stays on show only while its replacement is on the way.
void JobController::dropObsoletePlan()
{
    if (m_planJob != 0)
        return;
    m_results.setPreview({});
    if (m_phase == Phase::Idle || m_phase == Phase::Working || !m_results.kernel())
        m_results.dropStalePlan();
}

void JobController::nameArguments()
{
    if (m_results.kernel())
        m_document.nameArguments(*m_results.kernel());
}

void JobController::onReplaced()
{
    if (m_phase != Phase::Listing)
        stopCommand();
    m_planJob = m_checkJob = m_replayJob = 0;
    m_command = {};
    m_feedback = {};
    m_runChecker.forget();
    m_ahead.forget();
    m_signatures.reset(m_document.project().source.text);
    m_results.clear();
    build();
}

void JobController::onSetupChanged()
{
    m_planJob = 0; // A plan that is on its way is for the old setup.
    m_results.followSetup();
    if (m_results.program())
        m_signatures.remember(*m_results.program());
    if (m_phase == Phase::Listing || !m_devices.current())
        return;
    const bool needsBuild = !buildsAlike(m_request.project.setup, m_document.setup());
    if (m_phase == Phase::Building) { // It takes the new values when the build ends.
        if (needsBuild)
            start(m_command);
    } else if (needsBuild) {
        build();
    } else if (isLive()) {
        relaunchLive();
    } else {
        replan();
    }
}

void JobController::onDescribed(const BuildResultPtr &result)
{
    if (m_phase != Phase::Idle || result->program.kernels.empty())
        return;
    m_results.setDescription(result);
    m_signatures.follow(m_document.project().source.text, result->program);
    replan();
    emit changed();
}

void JobController::onStage(Stage stage)
{
    if (stage == Stage::Filling && m_phase == Phase::Building && m_command.runs())
        m_engine.reviseRun(beginLaunch());
    const Activity running = isLive() ? Activity::Live : Activity::Running;
    enter(m_phase, m_job,
          stage == Stage::Building  ? Activity::Building
          : stage == Stage::Filling ? Activity::Filling
                                    : running);
    if (stage == Stage::Running) {
        m_results.releaseLargeResult();
        emit launched();
    }
}

void JobController::onBuilt(const BuildResultPtr &build)
{
    const BuildResultPtr result = m_ahead.claim(build);
    m_results.setAheadBuild({}, nullptr);
    if (m_phase == Phase::Working && result->reused)
        return; // The same build again.
    const std::string source = m_request.project.source.text;
    m_results.setBuild(m_request, result);
    if (result->succeeded) {
        attempt([this] { nameArguments(); }); // The command's end reports what is wrong with the file.
        m_signatures.follow(source, result->program);
    }
    emit m_results.buildChanged();
}

void JobController::onRan(const RunResultPtr &result)
{
    m_feedback = result->feedback;
    m_awaitsResult = false;
    LaunchRequest request = m_request;
    request.project.setup = m_launchedSetup;
    m_results.setResult(std::move(request), result);
}

void JobController::onFinished(JobId job, const Outcome &outcome)
{
    if (job == m_replayJob) {
        m_replayJob = 0;
        if (!outcome.ok() && outcome.status != Status::Cancelled)
            emit replayFailed(outcome);
        emit changed();
    }
    if (job == m_planJob) {
        if (!runningStudy())
            m_progress = {};
        m_planJob = 0;
        dropObsoletePlan();
        if (outcome.status == Status::Timeout && m_phase == Phase::Idle)
            end(outcome);
        else if (job != m_job)
            emit changed();
    }
    if (job == m_job)
        onCommandJobFinished(outcome);
}

void JobController::onCommandJobFinished(const Outcome &outcome)
{
    switch (m_phase) {
    case Phase::Idle: return;
    case Phase::Listing:
        if (m_devices.current() && outcome.ok()) {
            m_command.goal = std::max(m_command.goal, Goal::Build);
            startBuilding();
        } else {
            end(outcome.ok() ? attempt([&] { chooseDevice(m_devices.platforms(), {}); }) : outcome);
        }
        return;
    case Phase::Building:
        if (runningStudy() && (outcome.ok() || needsNoBuild())) {
            startStudy();
            return;
        }
        replan();
        break;
    case Phase::Working:
        if (m_command.runs())
            m_runChecker.start();
        break;
    }
    // The project may name a kernel that the source lacks.
    end(!outcome.ok() ? outcome : attempt([this] {
        if (!m_results.kernel() && !m_results.program()->kernels.empty())
            m_results.program()->choose(m_document.setup().kernel);
        nameArguments();
    }));
}

} // namespace kernelpad
