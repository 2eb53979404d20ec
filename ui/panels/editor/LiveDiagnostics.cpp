#include "ui/panels/editor/LiveDiagnostics.h"

#include "ui/panels/editor/CodeEditor.h"
#include "ui/panels/editor/CodeText.h"
#include "ui/panels/editor/EditorPane.h"
#include "ui/state/AppState.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Strings.h"

namespace kernelpad {
namespace {

constexpr std::chrono::milliseconds reviewPause(350);

} // namespace

LiveDiagnostics::LiveDiagnostics(AppState &state, EditorPane &pane, QObject *parent)
    : QObject(parent)
    , m_state(state)
    , m_pane(pane)
    , m_banner(pane.addBanner(QStringLiteral("hintBanner")))
{
    m_pause.setSingleShot(true);
    m_pause.setInterval(reviewPause);
    connect(&m_pause, &QTimer::timeout, this, [this] {
        if (!isCurrent()
            || m_state.jobs().activity()
                   == JobController::Activity::Idle) // Only an edit is worth disturbing a measurement.
            review();
    });
    connect(&state.document(), &Document::changed, this, &LiveDiagnostics::onChanged);
    connect(&state.devices(), &DeviceList::changed, this, &LiveDiagnostics::onChanged);
    connect(&state.document(), &Document::replaced, this, [this] {
        m_analyzer.forget();
        m_answer = {};
        showHint();
    });
    // A build may have found a header changed on the disk, or have learned the device's macros.
    connect(&state.jobs(), &JobController::commandEnded, &m_pause, qOverload<>(&QTimer::start));
    connect(&state.jobs().ahead(), &AheadBuild::built, this, [this] {
        show();
        m_pause.start();
    });
}

void LiveDiagnostics::onChanged()
{
    ++m_revision;
    m_pause.start();
}

void LiveDiagnostics::ask(const CodeQuestion &question, CodeAnalyzer::Listener listener)
{
    const Project &project = m_state.document().project();
    const DeviceInfo device = m_state.devices().current().value_or(DeviceInfo());
    m_analyzer.ask({project, device, m_state.jobs().ahead().macrosFor(device, project.setup)}, question,
                   std::move(listener));
}

void LiveDiagnostics::review()
{
    m_pause.stop();
    ask({}, [this, revision = m_revision](const Outcome &outcome, const CodeAnswer &answer) {
        if (revision != m_revision)
            return;
        m_reviewed = revision;
        m_outcome = outcome;
        m_answer = answer;
        show();
        emit reviewed();
    });
}

void LiveDiagnostics::hold(bool isHeld)
{
    if (std::exchange(m_isHeld, isHeld) && !isHeld)
        show();
}

void LiveDiagnostics::show()
{
    if (m_isHeld || !(isCurrent() || m_state.results().isNewestBuildCurrent()))
        return;
    m_pane.showReview(isCurrent() ? m_answer.diagnostics : std::vector<Diagnostic>());
    showHint();
}

const CodeHint *LiveDiagnostics::chosenHint() const
{
    const bool isAccepted = m_state.results().isNewestBuildCurrent() && m_state.results().newestBuild()->succeeded;
    const CodeEditor &editor = m_pane.current();
    const CodePlace caret = placeAt(editor, caretIn(editor), m_pane.currentFile().value_or(""));
    const auto rank = [&](const CodeHint &hint) {
        return std::tuple(hint.severity, hint.place.file != caret.file, std::abs(hint.place.line - caret.line));
    };
    const CodeHint *chosen = nullptr;
    for (const CodeHint &hint : m_answer.hints) {
        if (!(isAccepted && hint.severity == Severity::Error) && (!chosen || rank(hint) < rank(*chosen)))
            chosen = &hint;
    }
    return chosen;
}

void LiveDiagnostics::showHint()
{
    const CodeHint *hint = chosenHint();
    // One that was dismissed stays away, wherever edits move it.
    const bool isSame = hint && m_shownHint && hint->message == m_shownHint->message && hint->fix == m_shownHint->fix;
    const bool isUnchanged = isSame && hint->place == m_shownHint->place;
    m_shownHint = hint ? std::optional(*hint) : std::nullopt;
    emit hintChanged();
    if (!hint)
        m_banner->hide();
    if (!hint || isUnchanged || (isSame && m_banner->isHidden()))
        return;
    std::vector<Banner::Choice> choices;
    if (!hint->edits.empty())
        choices.push_back({qString(hint->fix), [this] { applyFix(); }});
    const QString line = tr("Line %1").arg(hint->place.line);
    const QString place = hint->place.file.empty()
                              ? line
                              : tr("%1 of %2").arg(line, qPath(std::filesystem::path(hint->place.file).filename()));
    m_banner->say(hint->severity,
                  hint->place.line == 0 ? sentence(hint->message) : tr("%1: %2.").arg(place, qString(hint->message)),
                  choices);
}

bool LiveDiagnostics::hasFix() const
{
    return m_shownHint && !m_shownHint->edits.empty();
}

void LiveDiagnostics::applyFix()
{
    if (!hasFix())
        return;
    const CodeHint shown = *std::exchange(m_shownHint, std::nullopt);
    m_banner->hide();
    // Asked again, since its places are those of a text that may have changed.
    m_pause.stop();
    ask({}, [this, shown, revision = m_revision](const Outcome &, const CodeAnswer &answer) {
        const auto distance = [&](const CodeHint &hint) {
            return std::pair(hint.fix != shown.fix, std::abs(hint.place.line - shown.place.line));
        };
        const auto hint = std::ranges::min_element(answer.hints, {}, distance);
        if (revision == m_revision && hint != answer.hints.end() && hint->fix == shown.fix)
            apply(*hint);
        review();
    });
}

void LiveDiagnostics::apply(const CodeHint &hint)
{
    std::map<std::string, std::vector<CodeEdit>> byFile;
    for (const CodeEdit &edit : hint.edits)
        byFile[edit.place.file].push_back(edit);
    for (const auto &[file, edits] : byFile) {
        if (CodeEditor *editor = m_pane.openToEdit(file))
            applyEdits(*editor, edits);
    }
}

} // namespace kernelpad
