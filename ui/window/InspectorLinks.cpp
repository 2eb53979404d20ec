#include "ui/window/InspectorLinks.h"

#include "ui/panels/buffers/BufferPanel.h"
#include "ui/panels/check/InspectorPanel.h"
#include "ui/panels/editor/CodeEditor.h"
#include "ui/panels/editor/EditorPane.h"
#include "ui/widgets/Fields.h"

namespace kernelpad {

using Page = InspectorPanel::Page;

InspectorLinks::InspectorLinks(Inspector &inspector, InspectorPanel &panel, EditorPane &editor, BufferPanel &buffers)
    : m_inspector(inspector)
    , m_panel(panel)
    , m_editor(editor)
    , m_buffers(buffers)
{
    for (const auto show : {&InspectorLinks::showCosts, &InspectorLinks::showStep, &InspectorLinks::showMarks}) {
        connect(&inspector, &Inspector::changed, this, show);
        connect(&panel, &InspectorPanel::viewChanged, this, show);
    }
    connect(&inspector, &Inspector::changed, this, &InspectorLinks::showFindings);
    connect(&inspector, &Inspector::changed, this, &InspectorLinks::showLinesNotRun);
    connect(&inspector, &Inspector::stepChanged, this, &InspectorLinks::showStep);
    connect(&inspector, &Inspector::stepChanged, this, &InspectorLinks::showMarks);
    connect(&inspector, &Inspector::pickChanged, this, &InspectorLinks::showMarks);
    connect(&inspector, &Inspector::pickChanged, this, &InspectorLinks::showFirstMark);
    connect(&panel, &InspectorPanel::lineWanted, this, [this](const SourceLine &line) {
        // A finding's own mark has moved with its line.
        Diagnostic place{nameOf(line.file), line.line};
        for (const Finding &finding : m_inspector.summary()->findingsAndWarnings())
            place.message = finding.where == line ? finding.marks().front().message : place.message;
        m_editor.goTo(place);
    });
    connect(&panel, &InspectorPanel::cellWanted, this, [this](const std::string &buffer, std::uint64_t value) {
        m_buffers.pointOut({buffer, value});
    });
    connect(&buffers, &BufferPanel::cellChosen, this, [this] {
        const auto cell = m_buffers.selectedCell();
        // A replay would end a run that is under way.
        const MeasurementStore &measurements = m_inspector.measurements();
        const bool isFree = measurements.state().jobs().activity() == JobController::Activity::Idle
                            || measurements.isRunning(Study::Replay);
        if (cell && isFree && isLooking() && showsWhatIsChecked(m_buffers.shown()) && m_panel.page() == Page::Items
            && m_inspector.isWritten(cell->first))
            m_inspector.ask(cell->first, cell->second);
    });
}

InspectorLinks::~InspectorLinks()
{
    m_buffers.setMarks({});
}

void InspectorLinks::check(bool everyGroup)
{
    checkOn(m_panel.isVisible() && m_panel.page() >= Page::Cost ? m_panel.page() : Page::Findings, everyGroup);
}

void InspectorLinks::checkOn(Page page, bool everyGroup)
{
    commitTyping();
    m_inspector.check(everyGroup);
    m_panel.open(page);
}

void InspectorLinks::findWriter()
{
    commitTyping();
    emit buffersWanted();
    if (!m_buffers.selectedCell())
        m_buffers.showFault(false);
    const auto cell = m_buffers.selectedCell();
    if (!cell) {
        emit refused(tr("Choose a cell of a buffer first"));
        return;
    }
    if (!showsWhatIsChecked(m_buffers.shown())) {
        const RunResultPtr &result = m_inspector.measurements().state().results().result();
        const bool isPaused = result && result->pausedAfter;
        emit refused(isPaused ? tr("The script stopped part of the way. Run (F5) it to its end first")
                              : tr("This output is from before the buffer was changed. Run (F5) first"));
        return;
    }
    m_inspector.ask(cell->first, cell->second);
    m_panel.open(Page::Items);
}

void InspectorLinks::step(int distance)
{
    m_inspector.setStep(std::int64_t(m_inspector.step()) + distance);
    m_panel.open(Page::Steps);
}

void InspectorLinks::goToBarrier(bool isForward)
{
    m_inspector.goToBarrier(isForward);
    m_panel.open(Page::Steps);
}

void InspectorLinks::setShowsCosts(bool showsCosts)
{
    m_showsCosts = showsCosts;
    showCosts();
}

std::string InspectorLinks::nameOf(const std::string &file) const
{
    return file == m_inspector.summary()->launch.sourcePath ? std::string() : file;
}

bool InspectorLinks::isLooking() const
{
    return m_panel.isVisible() && m_inspector.summary() && !m_inspector.isStale();
}

bool InspectorLinks::showsWhatIsChecked(const Buffer &shown) const
{
    const AppState &state = m_inspector.measurements().state();
    if (state.results().result() && state.results().result()->pausedAfter)
        return false; // The buffers may have other names by the script's end.
    const PlannedArgument *planned =
        state.results().plan() ? state.results().plan()->find(m_buffers.chosenName()) : nullptr;
    return !state.results().isResultStale()
           || (planned && planned->data.shape == shown.shape && planned->data.type == shown.type);
}

void InspectorLinks::showFindings()
{
    std::vector<Diagnostic> marks;
    if (const Inspection *inspection = m_inspector.summary(); inspection && !m_inspector.isStale()) {
        for (const Finding &finding : inspection->findingsAndWarnings())
            std::ranges::copy(finding.marks(), std::back_inserter(marks));
    }
    for (Diagnostic &mark : marks)
        mark.file = nameOf(mark.file);
    m_editor.showFindings(marks);
    const bool hasFault = !marks.empty() && marks[0].severity == Severity::Error;
    if (!std::exchange(m_hasFindings, hasFault) && hasFault && marks[0].file.empty())
        m_editor.source().reveal(marks[0].line);
}

void InspectorLinks::showLinesNotRun()
{
    // A small sample misses many a line that the launch does run.
    const Inspection *inspection = m_inspector.isStale() ? nullptr : m_inspector.summary();
    const bool isTelling = inspection && inspection->coverage.end != Coverage::End::Running
                           && (inspection->isWhole() || inspection->coverage.aim == Coverage::Aim::Everything);
    std::vector<SourceLine> lines = isTelling ? inspection->linesNotRun() : std::vector<SourceLine>();
    for (SourceLine &line : lines)
        line.file = nameOf(line.file);
    m_editor.showLinesNotRun(lines);
}

void InspectorLinks::showCosts()
{
    std::map<std::string, LineCosts> costs;
    QString note;
    // On the other pages, the source needs the room.
    const bool isWanted =
        m_showsCosts && m_panel.isVisible() && (m_panel.page() == Page::Cost || m_panel.page() == Page::Memory);
    if (isWanted)
        costs[{}][0] = {}; // An empty margin keeps its width, so that the text stays in place after an edit.
    if (const Inspection *inspection = m_inspector.summary(); isWanted && isLooking() && inspection->hasCounts()) {
        note = inspection->isWhole() ? QString() : tr("scaled up from a sample of the groups");
        for (const LineTally &line : inspection->tally.lines) {
            const SourceLine source = inspection->launch.sourceOf(line.line);
            costs[nameOf(source.file)][source.line].add(line);
        }
    }
    m_editor.showCosts(std::move(costs), note);
}

void InspectorLinks::showStep()
{
    const Replay *replay = isLooking() && (m_panel.page() == Page::Items || m_panel.page() == Page::Steps)
                               ? m_inspector.replay()
                               : nullptr;
    const SourceLine line = replay ? replay->launch.sourceOf(replay->lineAt(m_inspector.step())) : SourceLine();
    // The news of a check under way must not scroll the editor back to the step.
    if (std::exchange(m_shownStep, line) == line && m_inspector.measurements().isRunning(Study::Check))
        return;
    m_editor.showStep({replay && line.file == replay->launch.sourcePath ? "" : line.file, line.line});
}

void InspectorLinks::showMarks()
{
    if (isLooking())
        m_buffers.setMarks([this](const Buffer &shown) {
            return showsWhatIsChecked(shown) && m_inspector.isAsLaunched(m_buffers.chosenName(), shown)
                       ? m_inspector.marksOf(m_buffers.chosenName(), m_panel.page() == Page::Steps)
                       : CellMarks();
        });
    else
        m_buffers.setMarks({});
}

/// A work-item that was picked for a cell leaves that cell selected.
void InspectorLinks::showFirstMark()
{
    if (!isLooking() || !m_inspector.replay() || m_inspector.authorship())
        return;
    const CellMarks marks = m_inspector.marksOf(m_buffers.chosenName(), false);
    const std::vector<CellMarks::Run> &runs =
        marks.runs(marks.runs(CellMarks::Written).empty() ? CellMarks::Read : CellMarks::Written);
    if (!runs.empty())
        m_buffers.pointOut({m_buffers.chosenName(), runs.front().first});
}

} // namespace kernelpad
