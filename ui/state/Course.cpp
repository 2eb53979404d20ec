#include "ui/state/Course.h"

#include "ui/state/AppState.h"
#include "ui/widgets/Settings.h"
#include "ui/widgets/Strings.h"

namespace kernelpad {

Course::Course(AppState &state, QObject *parent)
    : QObject(parent)
    , m_state(state)
{
    connect(&state.document(), &Document::replaced, this, [this] { m_folder = "?"; });
    connect(&state.document(), &Document::changed, this, &Course::followDocument);
    connect(&m_runner, &LabRunner::ended, this, &Course::onEnded);
    connect(&m_runner, &LabRunner::changed, this, &Course::shareStanding);
    connect(&state.document(), &Document::sourceChanged, this, &Course::shareStanding);
}

std::filesystem::path Course::home()
{
    const QString chosen = settings::labsHome.get();
    return chosen.isEmpty() ? Coursework::usualHome() : toPath(chosen);
}

void Course::setHome(const std::filesystem::path &folder)
{
    settings::labsHome.set(qPath(folder));
}

std::string Course::language()
{
    return settings::labsLanguage.get().toStdString();
}

void Course::setLanguage(const QString &name)
{
    settings::labsLanguage.set(name);
}

Lab Course::readInLanguage(const std::filesystem::path &folder)
{
    Lab lab = *readLab(folder);
    if (!attempt([&] { lab = inLanguage(lab, language()); }).ok())
        lab = inLanguage(lab, {});
    return lab;
}

void Course::shareStanding()
{
    const bool isGraded = m_lab && grade() && !isStale();
    LabStanding standing{.failsCase = isGraded && grade()->firstFailure(),
                         .isPassed = isGraded && !grade()->firstFailure()};
    for (const LabCase &labCase : m_lab ? std::span(m_lab->cases) : std::span<const LabCase>()) {
        for (const auto &[name, expectation] : labCase.setup.expectations)
            standing.formulas.emplace(trimmed(expectation.value));
    }
    m_state.setLab(std::move(standing));
}

void Course::followDocument()
{
    const std::filesystem::path folder = m_state.document().path().parent_path();
    if (std::exchange(m_folder, folder) == folder)
        return;
    const std::optional<Coursework> work = folder.empty() ? std::nullopt : Coursework::in(folder);
    if (!work && !m_lab)
        return;
    m_lab = nullptr;
    m_work = work.value_or(Coursework());
    if (const Outcome outcome = attempt([&] { m_lab = work ? work->readItsLab() : nullptr; }); !outcome.ok())
        emit warned(tr("This is work for the lab “%1”, which cannot be read. %2")
                        .arg(qString(m_work.title), sentence(outcome.message)));
    m_nextLab.clear();
    const std::vector<std::filesystem::path> labs = courseLabs();
    for (std::size_t index = 0; m_lab && index + 1 < labs.size(); ++index) {
        if (std::error_code error; std::filesystem::equivalent(labs[index], m_lab->folder, error))
            m_nextLab = labs[index + 1];
    }
    m_runner.forget();
    emit labChanged();
}

Submission Course::submission() const
{
    Submission work = submissionOf(m_state.document().project(), *m_lab);
    work.student.name = qEnvironmentVariable("USER", QStringLiteral("student")).toStdString();
    return work;
}

void Course::check()
{
    const Outcome outcome = attempt([&] {
        if (!m_state.devices().current())
            fail(Status::NoDevice, "there is no device yet");

        m_lab = m_work.readItsLab();
        m_runner.start({.lab = m_lab, .device = *m_state.devices().current(), .work = submission()});
    });
    if (!outcome.ok())
        onEnded(outcome);
}

const Grade *Course::grade() const
{
    const GradebookPtr &gradebook = m_runner.gradebook();
    return gradebook && !gradebook->students.empty() ? gradebook->students[0].get() : nullptr;
}

bool Course::isStale() const
{
    return grade() && grade()->submission.sources.mainText() != m_state.document().project().source.text;
}

void Course::onEnded(const Outcome &outcome)
{
    if (grade() && (outcome.ok() || outcome.status == Status::Mismatch)) {
        m_work.score = grade()->score();
        m_work.points = m_lab->points();
        saveProgress();
        emit checked();
    } else if (outcome.status != Status::Cancelled) {
        emit warned(tr("Your work was not checked. %1").arg(sentence(outcome.message)));
    }
}

void Course::showNextHint()
{
    m_work.hintsShown = std::min(m_work.hintsShown + 1, m_lab->hints.size());
    saveProgress();
    emit hintShown();
}

void Course::saveProgress()
{
    if (const Outcome outcome = attempt([&] { m_work.save(); }); !outcome.ok())
        emit warned(tr("Your progress was not saved. %1").arg(sentence(outcome.message)));
}

} // namespace kernelpad
