#include "ui/panels/buffers/BufferPanel.h"

#include "ui/panels/buffers/BufferSaver.h"
#include "ui/panels/buffers/BufferTable.h"
#include "ui/panels/buffers/BufferViews.h"
#include "ui/panels/buffers/DataFiles.h"
#include "ui/panels/buffers/ExpectMenu.h"
#include "ui/panels/buffers/ExpectationRow.h"
#include "ui/panels/buffers/FillMenu.h"
#include "ui/panels/buffers/StepBar.h"
#include "ui/state/AppState.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Segments.h"
#include "ui/widgets/Strings.h"
#include "ui/widgets/Widgets.h"

#include <QApplication>
#include <QBoxLayout>
#include <QComboBox>
#include <QScopedValueRollback>
#include <QStackedWidget>
#include <QTabBar>
#include <QTabWidget>

namespace kernelpad {
namespace {

/// How much a buffer deserves to be the one shown after a run.
int interestOf(const BufferResult &result)
{
    return result.isWrong() ? 3 : result.changed.count == 0 ? 0 : result.comparison ? 2 : 1;
}

bool canBeShown(const ArgumentInfo &argument)
{
    return argument.holdsData() || (argument.isValue() && argument.layout && !argument.layout->members.empty());
}

/// The words of a `view` in the project, such as "plot y by x".
std::vector<std::string_view> hintFor(const Setup &setup, const std::string &argument)
{
    const ArgumentValue *given = setup.arguments.find(argument);
    return split(given ? std::string_view(given->view) : "", ' ');
}

} // namespace

BufferPanel::BufferPanel(AppState &state, QWidget *parent)
    : QWidget(parent)
    , m_state(state)
    , m_names(new QComboBox)
    , m_sides(new Segments({{tr("Before"), tr("The input")},
                            {tr("After"), tr("The output")},
                            {tr("Diff"), tr("After minus Before")},
                            {tr("Expected"), tr("What the output should be")},
                            {tr("Error"), tr("After minus Expected")}}))
    , m_modes(new Segments({{tr("Table"), tr("The numbers (Ctrl+1)")},
                            {tr("Image"), tr("A picture or a heat map (Ctrl+2)")},
                            {tr("Plot"), tr("A line over the index (Ctrl+3)")},
                            {tr("Histogram"), tr("How often each value occurs (Ctrl+4)")},
                            {tr("Layout"), tr("The offsets and the padding of an element (Ctrl+5)")}}))
    , m_fillMenu(new FillMenu(state, this))
    , m_fillButton(makeMenuButton(tr("Fill"), m_fillMenu))
    , m_corner(new QWidget(this))
    , m_summary(new LineLabel(QStringLiteral("bufferSummary")))
    , m_save(new SaveButton)
    , m_banner(new Banner(QStringLiteral("bufferBanner")))
    , m_stack(new QStackedWidget)
    , m_views(new BufferViews)
    , m_saver(new BufferSaver(state, *m_views, *m_banner, *m_save))
    , m_placeholder(makePlaceholder())
    , m_expectation(new ExpectationRow(state))
{
    m_stack->addWidget(m_views);
    m_stack->addWidget(m_placeholder);
    QBoxLayout *column = makeColumn(this);
    column->addLayout(makeTopRow());
    column->addWidget(m_stack, 1);
    column->addWidget(m_banner); // What comes and goes is below the cells, so that they stay in place.
    column->addWidget(new StepBar(state));
    column->addWidget(m_expectation);
    setFocusProxy(m_views);

    auto *corner = new QHBoxLayout(m_corner);
    corner->setContentsMargins(0, 0, 4, 0);
    corner->addWidget(m_summary, 1);
    corner->addWidget(m_save);
    m_summary->setAlignment(Qt::AlignRight | Qt::AlignVCenter);

    connectEdits();
    connect(m_save, &SaveButton::clicked, this, &BufferPanel::saveAs);

    connect(m_views, &BufferViews::modeWanted, this, &BufferPanel::setMode);
    connect(m_views, &BufferViews::selectionChanged, this, [this] {
        // A table that is folded anew selects the same cell again.
        if (const auto cell = selectedCell(); cell && std::exchange(m_lastCell, cell) != cell && !m_isShowing)
            emit cellChosen();
    });
    connect(m_expectation, &ExpectationRow::faultWanted, this, &BufferPanel::showFault);
    connect(&state.results(), &ResultStore::planChanged, this, &BufferPanel::showPlan);
    connect(&state.results(), &ResultStore::previewChanged, this, &BufferPanel::showPlan);
    connect(&state.jobs(), &JobController::launched, this, [this] { m_awaitsRun = true; });
    connect(&state.results(), &ResultStore::resultChanged, this, &BufferPanel::showResult);
    connect(&state, &AppState::statusChanged, this, &BufferPanel::showState);
    connect(&state.document(), &Document::setupChanged, m_banner, &QWidget::hide);
    connect(&state.document(), &Document::replaced, this, [this] {
        m_banner->hide();
        m_chosenModes.clear();
        m_lastMode.reset();
        m_plotted.clear();
    });
    showPlan();
}

void BufferPanel::resizeEvent(QResizeEvent *)
{
    fitCorner();
}

/// The summary has a width of its own, so that the buttons beside it stay in place, but it leaves the tabs their room.
void BufferPanel::fitCorner()
{
    const auto *tabs = qobject_cast<QTabWidget *>(m_corner->parentWidget());
    const int letter = fontMetrics().averageCharWidth();
    const int taken = (tabs ? tabs->tabBar()->sizeHint().width() : 0) + 26 * letter;
    m_summary->setFixedWidth(std::clamp(width() - taken, 0, 52 * letter));
}

QLayout *BufferPanel::makeTopRow()
{
    m_names->setObjectName(QStringLiteral("buffer"));
    m_names->setAccessibleName(tr("Buffer"));
    m_names->setFont(Theme::monospace());
    m_names->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_names->setMinimumContentsLength(3);
    m_names->setMinimumWidth(fontMetrics().averageCharWidth() * 9);

    QBoxLayout *row = makeRow();
    row->addWidget(m_names);
    row->addWidget(m_sides);
    row->addWidget(m_fillButton);
    row->addStretch(1);
    row->addWidget(m_modes);
    connect(m_names, &QComboBox::activated, this, &BufferPanel::showView);
    connect(m_sides, &Segments::clicked, this, &BufferPanel::showView);
    connect(m_modes, &Segments::clicked, this, [this](int mode) { setMode(static_cast<ViewMode>(mode)); });
    return row;
}

void BufferPanel::connectEdits()
{
    const BufferTable *table = &m_views->table();
    connect(m_fillMenu, &FillMenu::filled, this, [this] { setSide(Before); });
    connect(table, &BufferTable::cellsEdited, this, &BufferPanel::editCells);
    connect(table, &BufferTable::replaced, m_fillMenu, &FillMenu::setValue);
    connect(table, &BufferTable::rejected, this, [this](const QString &reason, const std::string &replacement) {
        std::vector<Banner::Choice> choices;
        if (!replacement.empty()) {
            choices.push_back({tr("Replace the whole buffer"), [this, name = chosenName(), replacement] {
                                   choose(name);
                                   m_fillMenu->setValue(replacement);
                               }});
        }
        m_banner->say(Severity::Error, reason, choices);
    });
}

QMenu *BufferPanel::fillMenu() const
{
    return m_fillMenu;
}

QMenu *BufferPanel::expectMenu() const
{
    return &m_expectation->menu();
}

std::string BufferPanel::chosenName() const
{
    return m_names->currentText().toStdString();
}

ViewMode BufferPanel::mode() const
{
    if (const auto chosen = m_chosenModes.find(chosenName()); chosen != m_chosenModes.end())
        return chosen->second;
    constexpr std::array<std::string_view, 5> names{"table", "image", "plot", "histogram", "layout"};
    if (const auto *hinted = std::ranges::find(names, hintFor(m_state.document().setup(), chosenName()).front());
        hinted != names.end())
        return static_cast<ViewMode>(hinted - names.begin());
    return m_lastMode.value_or(sides().input() && sides().input()->info.imageDimensions() > 1 ? ViewMode::Image
                                                                                              : ViewMode::Table);
}

void BufferPanel::choose(const std::string &name)
{
    if (const int index = m_names->findText(qString(name)); index >= 0) {
        m_names->setCurrentIndex(index);
        showView();
    }
}

void BufferPanel::setMode(ViewMode mode)
{
    m_chosenModes[chosenName()] = mode;
    m_lastMode = mode == ViewMode::Layout ? m_lastMode : mode;
    showView();
}

void BufferPanel::setSide(Side side)
{
    m_sides->setCurrent(side);
    showView();
}

void BufferPanel::goToIndex()
{
    if (m_views->mode() > ViewMode::Plot)
        setMode(ViewMode::Table);
    m_views->focusGoTo();
}

void BufferPanel::showFault(bool worst)
{
    const auto isWrong = [this] { return sides().output() && sides().output()->isWrong(); };
    const int chosen = m_names->currentIndex();
    for (int index = 0; index <= m_names->count() && !isWrong(); ++index)
        m_names->setCurrentIndex(index < m_names->count() ? index : chosen);
    if (!isWrong())
        return;
    if (mode() > ViewMode::Plot)
        m_chosenModes[chosenName()] = ViewMode::Table;
    setSide(m_sides->current() == Deviation && sides().ran()->expected ? Deviation : After);
    m_views->reveal(worst ? sides().output()->worst() : sides().output()->faults().first);
}

std::optional<BufferPanel::NamedCell> BufferPanel::selectedCell() const
{
    const auto cell = m_views->selected();
    if (!cell)
        return {};
    return NamedCell{chosenName(), cell->element * m_views->view().shown.type.lanes.size() + cell->lane};
}

const Buffer &BufferPanel::shown() const
{
    return m_views->view().shown;
}

void BufferPanel::pointOut(const NamedCell &cell)
{
    if (m_views->table().isEditing() || m_expectation->isBeingEdited())
        return;
    if (cell.first != chosenName())
        choose(cell.first);
    const Buffer &shown = m_views->view().shown;
    if (cell.first != chosenName() || !m_views->view().hasCells() || cell.second >= shown.valueCount())
        return;
    m_lastCell = cell;
    m_views->select({cell.second / shown.type.lanes.size(), cell.second % shown.type.lanes.size()});
}

void BufferPanel::setMarks(std::function<CellMarks(const Buffer &)> marksOf)
{
    if (std::exchange(m_marksOf, std::move(marksOf)) || m_marksOf)
        showView();
}

void BufferPanel::takeFile(const std::filesystem::path &path, const QWidget *droppedOn)
{
    const std::string value = fileValue(path, m_state.document().project());
    if (!sides().input() || !sides().input()->info.holdsData())
        m_banner->say(Severity::Note, tr("There is no buffer here to take %1.").arg(qPath(path.filename())));
    else if (m_expectation->isAncestorOf(droppedOn))
        m_expectation->menu().setExpectation(chosenName(), value);
    else
        m_fillMenu->setValue(value);
}

void BufferPanel::editCells(const CellValues &values)
{
    const PlannedArgument *argument = sides().owner();
    if (!argument)
        return;
    m_state.document().edit(tr("the cells of %1").arg(qString(argument->info.name)), [&](Setup &setup) {
        ArgumentValue &given = setup.arguments[argument->info.name];
        if (given.value.empty())
            given.value = argument->text;
        for (const auto &[cell, value] : values)
            given.edits[{cell.element, argument->data.type.lanes[cell.lane].name}] = value;
    });
    setSide(Before); // Only an input can be edited, whichever side was typed in.
}

void BufferPanel::saveAs()
{
    m_saver->saveAs(m_sides->button(m_sides->current()).text());
}

void BufferPanel::savePictureAs()
{
    m_saver->savePictureAs();
}

void BufferPanel::showPlan()
{
    const KernelInfo *kernel = m_state.results().preview() ? m_state.results().kernel()
                               : m_state.results().plan()  ? &m_state.results().plan()->kernel
                                                           : nullptr;
    QStringList names;
    for (std::size_t index = 0; kernel && index < kernel->arguments.size(); ++index) {
        if (canBeShown(kernel->arguments[index]))
            names += qString(kernel->arguments[index].name);
    }
    QStringList shown;
    for (int index = 0; index < m_names->count(); ++index)
        shown += m_names->itemText(index);
    if (names != shown) {
        const QString chosen = m_names->currentText();
        m_names->clear();
        m_names->addItems(names);
        m_names->setCurrentText(chosen);
    }
    if (m_state.results().preview() && !m_state.results().plan())
        m_names->setCurrentText(qString(m_state.results().preview()->argument));
    showView();
}

void BufferPanel::showResult()
{
    const RunResultPtr &result = m_state.results().result();
    // What is being typed belongs to the buffer on show. In Live, each edit starts a run, and the next may follow.
    const bool isBeingEdited = m_views->table().isEditing() || m_expectation->isBeingEdited()
                               || QApplication::activeModalWidget()
                               || (m_state.jobs().isLive() && m_views->table().hasFocus());
    if (result && std::exchange(m_awaitsRun, false) && !isBeingEdited) {
        for (const auto &[name, buffer] : result->buffers) {
            if (!sides().output()
                || (!m_state.jobs().showsStep() && interestOf(buffer) > interestOf(*sides().output())))
                m_names->setCurrentText(qString(name));
        }
        if (m_sides->current() == Before || m_sides->current() == Expected)
            m_sides->setCurrent(After);
    }
    showView();
}

void BufferPanel::showView()
{
    const QScopedValueRollback showing(m_isShowing, true);
    const bool hasExpectation = m_state.document().setup().expectations.find(chosenName());
    const std::array canShow{true, sides().output() != nullptr, sides().baseOfDiff() != nullptr,
                             sides().expected() != nullptr, sides().canBeCompared()};
    for (int side = Before; side <= Deviation; ++side) {
        m_sides->button(side).setEnabled(canShow.at(side));
        m_sides->button(side).setVisible(side < Expected || hasExpectation || canShow.at(side));
    }
    if (!canShow.at(m_sides->current()))
        m_sides->setCurrent(m_sides->current() != Expected && sides().output() ? After : Before);

    BufferView view = sides().viewOf(static_cast<Side>(m_sides->current()));
    if (m_marksOf)
        view.marks = std::make_shared<const CellMarks>(m_marksOf(view.shown));
    const bool hasLayout = view.hasCells() && (view.layout || view.shown.type.name.ends_with('3'));
    const ViewMode shownMode = view.preview || (mode() == ViewMode::Layout && !hasLayout) ? ViewMode::Table : mode();
    m_modes->button(static_cast<int>(ViewMode::Layout)).setVisible(hasLayout);
    m_modes->setCurrent(static_cast<int>(shownMode));
    m_modes->setEnabled(view.shown.bytes != nullptr);
    if (sides().input())
        m_placeholder->setText(sides().input()->problem.ok() ? tr("This argument is a null pointer.")
                                                             : sentence(sides().input()->problem.message));
    else
        m_placeholder->setText(m_state.results().plan()
                                   ? tr("This kernel has no buffers.")
                                   : tr("Build (Ctrl+B) fills the kernel's buffers and shows them here."));
    m_stack->setCurrentIndex(view.hasCells() ? 0 : 1);
    const bool hasCells = view.shown.bytes != nullptr;
    m_views->show(std::move(view), shownMode);
    m_saver->setName(chosenName());

    const auto hint = hintFor(m_state.document().setup(), chosenName());
    if (hasCells && hint.size() == 4 && std::exchange(m_plotted, chosenName()) != chosenName())
        m_views->plotAgainst(std::string(hint[3]), std::string(hint[1]));
    const PlannedArgument *filled = sides().owner() ? sides().owner() : sides().input();
    m_fillMenu->setArgument(filled && filled->info.holdsData() ? filled->info.name : "");
    m_fillButton->setEnabled(m_fillMenu->menuAction()->isEnabled());
    showState();
}

void BufferPanel::showState()
{
    const BufferView &view = m_views->view();
    const BufferResult *result = sides().output();
    const bool stale = m_state.results().isResultStale();
    const bool showsOutput = result && m_sides->current() != Before && m_sides->current() != Expected;

    const std::string type = sides().input() && sides().input()->imageFormat
                                 ? sides().input()->imageFormat->text() + " "
                                 : view.shown.type.name;
    QString summary = qString(!view.hasCells()           ? ""
                              : view.shown.shape.empty() ? type
                                                         : format("{}[{}]", type, formatShape(view.shown.shape)));
    const bool showsNotes = !showsOutput && sides().input() && !sides().input()->notes.empty();
    if (showsOutput && stale)
        summary = tr("Stale: run again to update");
    else if (showsOutput && sides().ran()->noInit)
        summary += tr(" · %1 written").arg(qString(formatCount(result->after.valueCount() - result->unwritten.count)));
    else if (showsOutput)
        summary += result->changed.count ? tr(" · %1 changed").arg(qString(formatCount(result->changed.count)))
                                         : tr(" · unchanged");
    else if (showsNotes)
        summary += QStringLiteral(" · ") + qString(join(sides().input()->notes, "; "));
    m_summary->say(summary, (showsOutput && stale) || showsNotes ? Tone::Warning : Tone::Muted);
    m_save->setEnabled(view.shown.bytes != nullptr);
    m_expectation->showBuffer(sides().input() && !sides().input()->info.holdsData() ? "" : chosenName(),
                              stale ? nullptr : result);
}

} // namespace kernelpad
