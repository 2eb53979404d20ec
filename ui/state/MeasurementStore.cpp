#include "ui/state/MeasurementStore.h"

#include "core/features/measure/MeasureRequests.h"
#include "core/features/tune/TuneRequest.h"
#include "core/model/DeviceChoice.h"
#include "core/project/ProjectFile.h"
#include "ui/state/Gallery.h"
#include "ui/widgets/Strings.h"

namespace kernelpad {

MeasurementStore::MeasurementStore(AppState &state, QObject *parent)
    : QObject(parent)
    , m_state(state)
{
    connect(&state.jobs(), &JobController::measured, this, &MeasurementStore::take);
    connect(&state.jobs().runChecker(), &RunChecker::checked, this, &MeasurementStore::takeRunCheck);
    connect(&state.jobs(), &JobController::replayFailed, this, [this](const Outcome &outcome) {
        emit warned(tr("The replay failed. %1").arg(sentence(outcome.message)));
    });
    connect(&state.jobs(), &JobController::commandEnded, this, &MeasurementStore::onEnded);
    connect(&state.results(), &ResultStore::planChanged, this, [this] {
        // A check does not wait for the plan that is made beside it, and a save elsewhere may move the data files.
        for (const auto &[study, subject] : m_subjects) {
            if (!isStale(study))
                adoptDataFiles(study);
        }
    });
    connect(&state.document(), &Document::aboutToMove, this, [this](const Setup &setup) {
        for (auto &[study, subject] : m_subjects) {
            if (!isStale(study)) {
                subject.setup = setup;
                subject.files.clear();
            }
        }
    });
    connect(&state.devices(), &DeviceList::changed, this, &MeasurementStore::recallCeilings);
    connect(&state.document(), &Document::replaced, this, &MeasurementStore::onReplaced);
    connect(&state.document(), &Document::changed, this, &MeasurementStore::followSave);
    connect(&state.jobs(), &JobController::stopWanted, this, &MeasurementStore::stopWaiting);
    connect(&m_versions, &HistoryStore::changed, this, &MeasurementStore::onHistoryChanged);
    connect(&m_versions, &HistoryStore::failed, this, &MeasurementStore::warned);
}

void MeasurementStore::start(Study study, bool isFresh)
{
    if (isHistoryBusy() && (study == Study::Profile || study == Study::Scaling)) {
        m_waitingStudy = study;
        emit warned(tr("The measurement starts as soon as the history has been read."));
        return;
    }
    stopWaiting();
    const auto makeJob = [=, this](const LaunchRequest &launch) {
        FeatureJob job = measuringJob(study, launch, isFresh);
        prepare(study, launch);
        return job;
    };
    const bool isCudaForTarget = !m_target.empty() && (study == Study::CompiledCode || study == Study::Advice)
                                 && m_state.document().project().language().launchesGrids();
    m_state.jobs().study(study, makeJob, !isCudaForTarget);
    emit started(study);
}

void MeasurementStore::replaySweep(const std::filesystem::path &file)
{
    const auto makeJob = [=, this](const LaunchRequest &launch) {
        prepare(Study::Tuning, launch);
        return FeatureJob(RecordedSweepRequest{launch, file});
    };
    m_state.jobs().study(Study::Tuning, makeJob, false);
    emit started(Study::Tuning);
}

void MeasurementStore::setTarget(const std::string &target)
{
    if (std::exchange(m_target, target) != target)
        emit targetChanged();
}

FeatureJob MeasurementStore::measuringJob(Study study, const LaunchRequest &launch, bool isFresh) const
{
    const auto listedTargets = [&] { return ComparisonTarget::listedIn(launch.project, history()); };
    switch (study) {
    case Study::Profile: return ProfileRequest{launch, withBaseline(listedTargets(), launch.project, history())};
    case Study::Scaling: return ScalingRequest{launch, listedTargets()};
    case Study::Tuning: return TuneRequest{launch, peersOf(launch.device, m_state.devices().platforms()), isFresh};
    case Study::Ceilings: return CeilingsRequest{launch, isFresh};
    case Study::Advice: {
        const bool hasProfile =
            m_profile && m_profile->timing.stopReason != StopReason::Sampling && !isStale(Study::Profile);
        return AdviseRequest{launch, m_target, hasProfile && m_target.empty() ? m_profile : nullptr};
    }
    default: return CompiledCodeRequest{launch, m_target};
    }
}

void MeasurementStore::inspect(Study study, const CheckOptions &options)
{
    m_replay = nullptr; // The next may be of the same work-item in another launch.
    const auto jobFor = [=](const LaunchRequest &launch) {
        const CheckRequest request = CheckRequest::of(launch, options);
        return study == Study::Replay ? FeatureJob(ReplayRequest{request}) : FeatureJob(request);
    };
    if (study == Study::Replay && isRunning(Study::Check)) {
        m_state.jobs().replayBesideCheck(jobFor);
        return;
    }
    m_state.jobs().study(study, [=, this](const LaunchRequest &launch) {
        prepare(study, launch);
        return jobFor(launch);
    });
    emit started(study);
}

bool MeasurementStore::isRunning(Study study) const
{
    return m_state.jobs().runningStudy() == study
           || (study == Study::Replay && m_state.jobs().isReplayingBesideCheck());
}

void MeasurementStore::prepare(Study study, const LaunchRequest &request)
{
    m_subjects[study] = {request.project.source.text,
                         m_state.document().setup(),
                         request.device,
                         request.project.headers,
                         m_state.results().headersOnDisk(),
                         {},
                         m_target};
    m_profile = study == Study::Profile ? nullptr : m_profile;
    m_scaling = study == Study::Scaling ? nullptr : m_scaling;
    m_tuning = study == Study::Tuning ? nullptr : m_tuning;
    m_code = study == Study::CompiledCode ? nullptr : m_code;
    m_advice = study == Study::Advice ? nullptr : m_advice;
    m_inspection = study == Study::Check ? nullptr : m_inspection;
    m_replay = study == Study::Check ? nullptr : m_replay;
    emit changed(study);
}

std::optional<Study> MeasurementStore::keep(const FeatureResult &result)
{
    if (result.copyTo(m_profile))
        return Study::Profile;
    if (result.copyTo(m_scaling))
        return Study::Scaling;
    if (result.copyTo(m_tuning))
        return Study::Tuning;
    if (result.copyTo(m_code))
        return Study::CompiledCode;
    if (result.copyTo(m_advice))
        return Study::Advice;
    if (result.copyTo(m_inspection))
        return Study::Check;
    if (result.copyTo(m_replay))
        return Study::Replay;
    if (const auto *ceilings = result.as<Ceilings>()) {
        m_ceilings = *ceilings;
        return Study::Ceilings;
    }
    return {};
}

void MeasurementStore::adoptDataFiles(Study study)
{
    if (const Plan *plan = m_state.results().currentPlan(); plan && m_subjects[study].files.empty())
        m_subjects[study].files = plan->files;
}

void MeasurementStore::take(const FeatureResult &result)
{
    const std::optional<Study> kind = keep(result);
    if (!kind)
        return;
    const Study study = *kind;
    if (study != Study::Check)
        adoptDataFiles(study);
    if (study == Study::Profile || study == Study::Check)
        applyCounts();
    if (study == Study::Advice)
        shareAdvice();
    emit changed(study);
    if (study == Study::Check && m_profile)
        emit changed(Study::Profile);
}

void MeasurementStore::takeRunCheck(const RunCheck &check)
{
    // It may have ended just as a Check began, and that one's subject must stay.
    if (!check.inspection || isRunning(Study::Check))
        return;
    const Inspection &quick = *check.inspection;
    const auto seen = [](const Inspection &of) {
        return of.script ? of.script->wholeCount : of.coverage.groups.size();
    };
    if (m_inspection && !isStale(Study::Check) && m_inspection->coverage.aim != Coverage::Aim::BesideRun
        && m_inspection->plan->step == quick.plan->step && m_inspection->findings.size() >= quick.findings.size()
        && seen(*m_inspection) >= seen(quick))
        return;

    const Project &project = m_state.jobs().runChecker().project();
    m_subjects[Study::Check] = {project.source.text,
                                project.setup,
                                m_state.devices().current(),
                                project.headers,
                                m_state.results().headersOnDisk(),
                                quick.plan->files};
    if (m_inspection != check.inspection) {
        m_inspection = nullptr;
        m_replay = nullptr;
        emit changed(Study::Check); // What was picked in the last one is forgotten.
        m_inspection = check.inspection;
    }
    emit changed(Study::Check);
}

void MeasurementStore::applyCounts()
{
    // A profile's rates must not depend on whether a run came before it.
    if (!m_profile || !m_inspection || m_inspection->coverage.end == Coverage::End::Running
        || m_inspection->coverage.aim == Coverage::Aim::BesideRun || isStale(Study::Profile) || isStale(Study::Check))
        return;
    Profile profile = *m_profile;
    profile.work = m_inspection->counted(profile.work);
    m_profile = std::make_shared<const Profile>(std::move(profile));
}

void MeasurementStore::shareAdvice()
{
    if (m_advice->ceilings) {
        m_ceilings = m_advice->ceilings;
        emit changed(Study::Ceilings);
    }
    if (m_advice->code) {
        m_code = m_advice->code;
        m_subjects[Study::CompiledCode] = m_subjects[Study::Advice];
        emit changed(Study::CompiledCode);
    }
    if (m_advice->work && m_profile && !isStale(Study::Profile) && !isStale(Study::Advice)) {
        Profile profile = *m_profile;
        profile.work = *m_advice->work;
        m_profile = std::make_shared<const Profile>(std::move(profile));
        emit changed(Study::Profile);
    }
}

void MeasurementStore::onEnded(const Outcome &outcome)
{
    const std::optional<Study> study = m_state.jobs().lastStudy();
    if (study == Study::Profile && m_profile && (outcome.ok() || outcome.status == Status::Mismatch))
        m_versions.change([profile = m_profile](History &history) { history.record(*profile); });
    if (study)
        emit changed(*study);
}

bool MeasurementStore::isStale(Study study) const
{
    const auto found = m_subjects.find(study);
    if (found == m_subjects.end())
        return false;
    const Subject &then = found->second;
    const Project &now = m_state.document().project();
    const Plan *plan = m_state.results().currentPlan();
    const bool isSimulated = study == Study::Check || study == Study::Replay;
    if ((study == Study::Advice || study == Study::CompiledCode) && then.target != m_target)
        return true;
    if (then.source != now.source.text || then.headers != now.headers
        || then.headersOnDisk != m_state.results().headersOnDisk()
        || (then.device != m_state.devices().current() && !isSimulated)
        || (plan && !then.files.empty() && plan->files != then.files))
        return true;
    const auto relevant = [&](const Setup &whole) {
        Setup setup = whole.forRunning();
        if (study != Study::CompiledCode && !isSimulated)
            setup.bench = {whole.bench.bytes, whole.bench.flops, whole.bench.cache};
        const bool isSwept = study == Study::Tuning && m_tuning && !m_tuning->trials.empty();
        return isSwept ? m_tuning->applied(m_tuning->trials[0], setup) : setup; // Applying a row changes nothing.
    };
    return then.setup != now.setup && relevant(then.setup) != relevant(now.setup);
}

QString MeasurementStore::summaryOf(Study study) const
{
    if (study == Study::Check && m_inspection)
        return tr("Check: %1").arg(qString(m_inspection->headline()));
    if (study == Study::Replay && m_replay)
        return tr("Replayed %1 · F10 steps forward, and Shift+F10 back")
            .arg(qString(m_replay->launch.space.nameOf(m_replay->item)));
    if (study == Study::Tuning && m_tuning)
        return qString(m_tuning->text());
    if (study == Study::CompiledCode && m_code)
        return sentence(m_code->note);
    if (study == Study::Advice && m_advice)
        return qString(m_advice->headline());
    if (study == Study::Scaling && m_scaling)
        return sentence(m_scaling->text());
    if (study == Study::Ceilings && m_ceilings)
        return tr("The ceilings are %1 and %2")
            .arg(qString(formatRate(m_ceilings->bandwidth, "B/s")),
                 qString(formatRate(m_ceilings->singleFlops, "FLOP/s")));
    if (study != Study::Profile || !m_profile)
        return {};
    const Interval &time = m_profile->timing.time;
    const Correctness check = m_profile->correctness();
    return tr("Median %1 %2").arg(qString(formatDuration(time.median)), qString(formatSpread(time)))
           + QStringLiteral(" · ")
           + (check.result == Correctness::Result::Unchecked ? tr("the output is not checked")
                                                             : qString(check.message));
}

void MeasurementStore::apply(const Trial &trial)
{
    const TuningPtr tuning = m_tuning;
    m_state.document().edit(tr("the tuned values"), [&](Setup &setup) { setup = tuning->applied(trial, setup); });
}

void MeasurementStore::pin(int version)
{
    m_versions.change([=](History &history) { history.baseline = history.find(version) ? version : 0; });
}

void MeasurementStore::rename(int version, const std::string &name)
{
    History(history()).rename(version, name);
    m_versions.change([=](History &history) { history.rename(version, name); });
}

void MeasurementStore::restore(int version)
{
    const Version *found = history().find(version);
    if (!found)
        return;
    const Project current = m_state.document().project();
    const Project restored = found->restoredIn(current);
    const bool hasOtherHeaders = found->hasOtherHeadersIn(current);
    m_versions.change([current](History &history) { history.keep(current); });
    m_state.jobs().restore(restored);
    if (hasOtherHeaders)
        emit warned(
            tr("Version %1 is restored, but a header has changed since then, and is left as it is.").arg(version));
}

void MeasurementStore::onHistoryChanged()
{
    emit historyChanged();
    if (m_waitingStudy && !isHistoryBusy())
        start(*m_waitingStudy);
}

void MeasurementStore::stopWaiting()
{
    if (std::exchange(m_waitingStudy, {}))
        emit warned({});
}

void MeasurementStore::onReplaced()
{
    const Project &project = m_state.document().project();
    stopWaiting();
    m_subjects.clear();
    m_profile = nullptr;
    m_scaling = nullptr;
    m_tuning = nullptr;
    m_code = nullptr;
    m_advice = nullptr;
    m_inspection = nullptr;
    m_replay = nullptr;
    for (const Study study :
         {Study::Profile, Study::Scaling, Study::Tuning, Study::CompiledCode, Study::Advice, Study::Check})
        emit changed(study);

    // The steps of a ladder are versions of one kernel.
    const std::string ladder = historyPathOf(project).empty() ? ladderOf(project) : "";
    if (std::exchange(m_ladder, ladder) != ladder || ladder.empty() || !m_versions.path().empty())
        m_versions.open(project);
    else
        emit historyChanged();
}

void MeasurementStore::followSave()
{
    if (const Project &project = m_state.document().project(); historyPathOf(project) != m_versions.path())
        m_versions.moveTo(project);
}

void MeasurementStore::recallCeilings()
{
    m_ceilings = m_state.devices().current() ? Ceilings::recall(*m_state.devices().current()) : std::nullopt;
    emit changed(Study::Ceilings);
}

} // namespace kernelpad
