#include "ui/state/Inspector.h"

#include "ui/widgets/Settings.h"

namespace kernelpad {

Inspector::Inspector(MeasurementStore &measurements, QObject *parent)
    : QObject(parent)
    , m_measurements(measurements)
{
    const MemoryModel stored{settings::lanes.get(), settings::sectorBytes.get(), settings::banks.get()};
    if (attempt([&] { stored.validate(); }).ok())
        m_options.model = stored;
    measurements.state().jobs().runChecker().setModel(m_options.model);

    connect(&measurements, &MeasurementStore::changed, this, &Inspector::onMeasured);
    connect(&measurements.state(), &AppState::statusChanged, this, &Inspector::refresh);
    // Queued, since it may start the next command while others are still being told of the last.
    connect(&measurements.state().jobs(), &JobController::commandEnded, this, &Inspector::onEnded,
            Qt::QueuedConnection);
    connect(&measurements.state().document(), &Document::replaced, this, [this] { m_question.reset(); });
}

const ScriptCheck::Launch *Inspector::scriptLaunch() const
{
    if (!summary() || !summary()->script)
        return nullptr;
    return &summary()->script->launches.at(launch());
}

std::size_t Inspector::launch() const
{
    if (!summary() || !summary()->script)
        return 0;
    const std::vector<ScriptCheck::Launch> &launches = summary()->script->launches;
    const auto found = std::ranges::find(launches, m_launchStep, &ScriptCheck::Launch::step);
    return found == launches.end() ? 0 : found - launches.begin();
}

const Inspection *Inspector::inspection() const
{
    return scriptLaunch() ? scriptLaunch()->inspection.get() : summary();
}

void Inspector::setLaunch(std::size_t launch)
{
    if (!scriptLaunch() || launch == this->launch())
        return;
    m_launchStep = summary()->script->launches.at(launch).step;
    forgetPick();
    emit changed();
}

void Inspector::forgetPick()
{
    m_item.reset();
    m_place = {};
    m_replay.reset();
    m_authorship.reset();
    emit pickChanged();
    emit stepChanged();
}

std::string Inspector::bufferOf(const std::string &argument) const
{
    if (!scriptLaunch())
        return argument;
    for (const auto &[buffer, object] : scriptLaunch()->objects) {
        if (inspection()->launch.objects.at(object).name == argument)
            return buffer;
    }
    return {};
}

bool Inspector::isAsLaunched(const std::string &buffer, const Buffer &shown) const
{
    const auto object = objectOf(buffer);
    return !scriptLaunch() || (object && inspection()->plan->arguments[*object].data.isLike(shown));
}

/// To the last launch that is known to write the cell, or else to the last that writes the buffer.
void Inspector::goToWriterOf(const std::string &buffer, std::uint64_t value)
{
    const std::vector<ScriptCheck::Launch> &launches = summary()->script->launches;
    std::optional<std::size_t> fallback;
    for (std::size_t index = launches.size(); index-- > 0;) {
        const Inspection &checked = *launches[index].inspection;
        const auto object = launches[index].objects.find(buffer);
        if (object == launches[index].objects.end() || !checked.provenance.isWritten(object->second)
            || value >= checked.plan->arguments[object->second].data.valueCount())
            continue;
        const Authorship authorship = checked.authorshipOf(object->second, value, nullptr);
        if (!authorship.writers.empty() || !checked.isWhole()) {
            setLaunch(index);
            return;
        }
        fallback = fallback.value_or(index);
    }
    setLaunch(fallback.value_or(launch()));
}

QString Inspector::obstacle() const
{
    const std::optional<Study> running = m_measurements.state().jobs().runningStudy();
    const bool isUnderWay = summary() && summary()->coverage.end == Coverage::End::Running;
    if (isUnderWay ? running != Study::Check : running && running != Study::Replay)
        return tr("Wait for the running command to finish, or stop it (Shift+F5).");
    if (!inspection())
        return tr("Check (Ctrl+K) comes first.");
    return m_isStale ? tr("The kernel or its values have changed. Check (Ctrl+K) again.") : QString();
}

bool Inspector::canAnswer() const
{
    return obstacle().isEmpty() && !m_measurements.isRunning(Study::Check);
}

void Inspector::check(bool everyGroup)
{
    startCheck(everyGroup ? CheckOptions::everyGroup : 0, false);
}

void Inspector::checkSample()
{
    startCheck(0, true);
}

void Inspector::startCheck(std::uint64_t groups, bool isSample)
{
    m_question.reset();
    m_options.plan = nullptr;
    m_options.groups = groups;
    m_options.isSample = isSample;
    m_measurements.inspect(Study::Check, m_options);
}

void Inspector::setModel(const MemoryModel &model)
{
    settings::lanes.set(model.lanes);
    settings::sectorBytes.set(model.sectorBytes);
    settings::banks.set(model.banks);
    m_options.model = model;
    m_measurements.state().jobs().runChecker().setModel(model);
    checkSample();
}

void Inspector::setMemoryCap(std::uint64_t bytes)
{
    m_options.memoryCap = bytes;
    startCheck(m_options.groups, m_options.isSample);
}

void Inspector::pick(std::uint64_t item, Place place)
{
    if (!obstacle().isEmpty())
        return;
    m_question.reset();
    if (m_authorship && std::ranges::count(m_authorship->writers, item, &Written::item) == 0)
        m_authorship.reset();
    choose(item, std::move(place));
}

void Inspector::choose(std::uint64_t item, Place place)
{
    const bool isAwaited = m_item == item && m_measurements.isRunning(Study::Replay);
    m_item = item;
    m_place = std::move(place);
    if (replay()) {
        openAtPlace();
        return;
    }
    if (!isAwaited) {
        m_options.item = item;
        m_options.plan = inspection()->plan;
        m_measurements.inspect(Study::Replay, m_options);
    }
    emit pickChanged();
    emit stepChanged();
}

void Inspector::openAtPlace()
{
    // Only the arguments are sure to have the same numbers in a check and in a replay.
    const std::vector<TracedObject> &objects = m_replay->launch.objects;
    const auto named = std::ranges::find(objects, m_place.object, &TracedObject::name);
    const bool isKnown = named != objects.end() && !m_place.object.empty();
    m_step =
        m_place.line == 0
            ? 0
            : m_replay->stepOf(m_place.line, isKnown ? static_cast<std::uint32_t>(named - objects.begin()) : noObject,
                               m_place.offset);
    emit pickChanged();
    emit stepChanged();
}

void Inspector::setScope(Scope scope)
{
    m_scope = scope;
    emit pickChanged();
}

CellMarks::Run Inspector::chosenItems() const
{
    if (!m_item)
        return {};
    const std::uint64_t size = inspection()->launch.space.groupSize();
    const std::uint64_t width = m_scope == Scope::Item       ? 1
                                : m_scope == Scope::SubGroup ? inspection()->launch.model.lanes
                                                             : size;
    const std::uint64_t groupStart = *m_item / size * size;
    const std::uint64_t first = groupStart + *m_item % size / width * width;
    return {first, std::min(first + width, groupStart + size)};
}

std::optional<std::uint32_t> Inspector::objectOf(const std::string &buffer) const
{
    if (const ScriptCheck::Launch *launch = m_isStale ? nullptr : scriptLaunch())
        return launch->objects.contains(buffer) ? std::optional(launch->objects.at(buffer)) : std::nullopt;
    const Plan *plan = inspection() && !m_isStale ? inspection()->plan.get() : nullptr;
    const PlannedArgument *argument = plan ? plan->find(buffer) : nullptr;
    if (!argument || !argument->hasContents())
        return {};
    return static_cast<std::uint32_t>(&plan->ownerOf(*argument) - plan->arguments.data());
}

bool Inspector::isWritten(const std::string &buffer) const
{
    const auto object = objectOf(buffer);
    return object && inspection()->provenance.isWritten(*object);
}

void Inspector::ask(const std::string &buffer, std::uint64_t value)
{
    // A quick check that saw only a part may have too few groups or launches to tell the writer from.
    const bool isTooSmall = summary() && summary()->coverage.aim == Coverage::Aim::BesideRun && !summary()->isWhole();
    if (!m_measurements.isRunning(Study::Check) && (!inspection() || m_isStale || isTooSmall))
        checkSample();
    m_question = {buffer, value};
    if (canAnswer())
        answer();
}

void Inspector::answer()
{
    const auto question = std::exchange(m_question, {});
    if (question && scriptLaunch() && !m_isStale)
        goToWriterOf(question->first, question->second);
    const auto object = question ? objectOf(question->first) : std::nullopt;
    if (!object) {
        if (question && inspection() && !m_isStale) {
            m_authorship = {.text = scriptLaunch()
                                        ? format("no launch that was checked writes '{}'", question->first)
                                        : i18n("'{}' is not a buffer, so no work-item writes it", question->first)};
            emit pickChanged();
        }
        return;
    }
    const TracedLaunch &launch = inspection()->launch;
    const TracedObject &buffer = launch.objects[*object];
    // The table may still show the result of a run with other sizes.
    if (question->second >= productOf(buffer.shape) * buffer.type.lanes.size())
        m_authorship = {.text = format("'{}' no longer has that cell", question->first)};
    else
        m_authorship = inspection()->authorshipOf(*object, question->second, m_replay.get());

    if (const RunResultPtr &result = m_measurements.state().results().result(); result && result->plan->step > 1) {
        const std::uint64_t step = inspection()->plan->step;
        m_authorship->text += step == 1 ? ", in the first step" : format(", in step {}", formatCount(step));
    }
    if (scriptLaunch() && m_authorship->writers.empty() && inspection()->isWhole())
        m_authorship->text =
            "no listed launch wrote this cell; either the script wrote it, or it still holds its input value";
    else if (scriptLaunch())
        m_authorship->text += format(". That is in {}, where '{}' is passed as '{}'{}", scriptLaunch()->name,
                                     question->first, buffer.name,
                                     summary()->script->launches.size() < summary()->script->launchCount
                                         ? "; a launch that is not listed may write it later"
                                         : "");
    if (!m_authorship->writers.empty()) {
        const Written writer = m_authorship->writers.back();
        m_scope = Scope::Item;
        choose(writer.item, {writer.line, buffer.name, static_cast<std::int64_t>(writer.offset)});
    } else if (const auto group = m_authorship->groupToTry) {
        m_authorship.reset();
        m_question = question;
        choose(*group * launch.space.groupSize(), {});
    } else {
        m_item.reset();
        emit pickChanged();
        emit stepChanged();
    }
}

void Inspector::setStep(std::int64_t step)
{
    if (!replay()) {
        pick(m_item.value_or(0), m_place);
    } else {
        m_step = std::clamp<std::int64_t>(step, 0, std::ssize(m_replay->recording.steps) - 1);
        emit stepChanged();
    }
}

void Inspector::goToBarrier(bool isForward)
{
    const std::int64_t now = std::int64_t(m_step);
    std::int64_t wanted = isForward ? INT64_MAX : 0;
    for (std::size_t index = 0; replay() && index < m_replay->recording.barriers.size(); ++index) {
        const std::int64_t at = m_replay->recording.barriers[index].step;
        if (isForward ? at > now && at < wanted : at < now)
            wanted = at;
    }
    setStep(wanted);
}

CellMarks Inspector::marksOf(const std::string &buffer, bool ofStep) const
{
    const auto object = objectOf(buffer);
    if (!object)
        return {};
    CellMarks marks = inspection()->provenance.marksOf(*object);
    if (scriptLaunch())
        marks.set(CellMarks::Nobody, {}); // Another launch may have.
    const CellMarks::Run items = chosenItems();
    if (replay() && ofStep)
        m_replay->markStep(marks, *object, m_step);
    else if (replay())
        m_replay->mark(marks, *object, items.first, items.end - items.first);
    return marks;
}

void Inspector::onMeasured(Study study)
{
    if (study == Study::Check) {
        m_isStale = inspection() && m_measurements.isStale(Study::Check);
        if (!inspection()) {
            m_launchStep = 0;
            forgetPick();
        }
        emit changed();
    } else if (study == Study::Replay && m_measurements.replay() && m_measurements.replay() != m_replay
               && m_measurements.replay()->item == m_item) {
        m_replay = m_measurements.replay();
        m_step = 0;
        if (replay() && !m_question)
            openAtPlace();
    }
}

void Inspector::onEnded()
{
    const AppState &state = m_measurements.state();
    if (state.jobs().runningStudy())
        return;
    const bool hasNews =
        state.jobs().outcome().status != Status::Cancelled
        && (state.jobs().lastStudy() == Study::Check || (state.jobs().lastStudy() == Study::Replay && replay()));
    if (hasNews)
        answer();
    else
        m_question.reset();
}

void Inspector::refresh()
{
    const bool wasStale = std::exchange(m_isStale, inspection() && m_measurements.isStale(Study::Check));
    const bool wasReplaying = std::exchange(m_isReplaying, m_measurements.isRunning(Study::Replay));
    if (std::exchange(m_obstacle, obstacle()) != obstacle() || wasStale != m_isStale || wasReplaying != m_isReplaying)
        emit changed();
}

} // namespace kernelpad
