#include "ui/buffers/BufferPanel.h"

#include "ui/buffers/BufferSaver.h"
#include "ui/buffers/BufferTable.h"
#include "ui/buffers/BufferViews.h"
#include "ui/buffers/DataFiles.h"
#include "ui/buffers/ExpectMenu.h"
#include "ui/buffers/ExpectationRow.h"
#include "ui/buffers/FillMenu.h"
#include "ui/buffers/StepBar.h"
#include "ui/common/Banner.h"
#include "ui/common/Segments.h"
#include "ui/common/Strings.h"
#include "ui/common/Widgets.h"
#include "ui/document/Workbench.h"

#include <QApplication>
#include <QBoxLayout>
#include <QComboBox>
#include <QScopedValueRollback>
#include <QStackedWidget>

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

BufferPanel::BufferPanel(Workbench &workbench, QWidget *parent)
    : QWidget(parent)
    , m_workbench(workbench)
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
    , m_fillMenu(new FillMenu(workbench, this))
    , m_fillButton(makeMenuButton(tr("Fill"), m_fillMenu))
    , m_corner(new QWidget(this))
    , m_summary(new LineLabel(QStringLiteral("bufferSummary")))
    , m_save(new SaveButton)
    , m_banner(new Banner(QStringLiteral("bufferBanner")))
    , m_stack(new QStackedWidget)
    , m_views(new BufferViews)
    , m_saver(new BufferSaver(workbench, *m_views, *m_banner, *m_save))
    , m_placeholder(makePlaceholder())
    , m_expectation(new ExpectationRow(workbench))
{
    m_stack->addWidget(m_views);
    m_stack->addWidget(m_placeholder);
    QBoxLayout *column = makeColumn(this);
    column->addLayout(makeTopRow());
    column->addWidget(new StepBar(workbench));
    column->addWidget(m_banner);
    column->addWidget(m_stack, 1);
    column->addWidget(m_expectation);
    setFocusProxy(m_views);

    auto *corner = new QHBoxLayout(m_corner);
    corner->setContentsMargins(0, 0, 4, 0);
    corner->addWidget(m_summary, 1);
    corner->addWidget(m_save);
    m_summary->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    m_summary->setFixedWidth(fontMetrics().averageCharWidth() * 52);

    connectEdits();
    connect(m_save, &SaveButton::clicked, this, &BufferPanel::saveAs);

    connect(m_views, &BufferViews::modeWanted, this, &BufferPanel::setMode);
    connect(m_views, &BufferViews::selectionChanged, this, [this] {
        // A table that is folded anew selects the same cell again.
        if (const auto cell = selectedCell(); cell && std::exchange(m_lastCell, cell) != cell && !m_isShowing)
            emit cellChosen();
    });
    connect(m_expectation, &ExpectationRow::faultWanted, this, &BufferPanel::showFault);
    connect(&workbench, &Workbench::planChanged, this, &BufferPanel::showPlan);
    connect(&workbench, &Workbench::previewChanged, this, &BufferPanel::showPlan);
    connect(&workbench, &Workbench::launched, this, [this] { m_awaitsRun = true; });
    connect(&workbench, &Workbench::resultChanged, this, &BufferPanel::showResult);
    connect(&workbench, &Workbench::statusChanged, this, &BufferPanel::showState);
    connect(&workbench.document(), &Document::setupChanged, m_banner, &QWidget::hide);
    connect(&workbench.document(), &Document::replaced, this, [this] {
        m_banner->hide();
        m_chosenModes.clear();
        m_lastMode.reset();
        m_plotted.clear();
    });
    showPlan();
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

/// Where outputs are fed back, a later plan is already that of the next step.
const Plan *BufferPanel::plan() const
{
    const RunResultPtr &result = m_workbench.result();
    const bool isAhead =
        result && m_workbench.plan() && m_workbench.plan()->step > result->plan->step && !m_workbench.isResultStale();
    return isAhead ? result->plan.get() : m_workbench.plan().get();
}

const PlannedArgument *BufferPanel::input() const
{
    return plan() ? plan()->find(chosenName()) : nullptr;
}

const PlannedArgument *BufferPanel::owner() const
{
    return input() && input()->hasContents() ? &plan()->ownerOf(*input()) : nullptr;
}

const BufferResult *BufferPanel::output() const
{
    const RunResultPtr &result = m_workbench.result();
    return result && result->buffers.contains(chosenName()) ? &result->buffers.at(chosenName()) : nullptr;
}

const PlannedArgument *BufferPanel::ran() const
{
    return output() ? m_workbench.result()->plan->find(chosenName()) : nullptr;
}

/// A reference's values are there only after a run.
const Buffer *BufferPanel::expected() const
{
    if (input() && input()->expected)
        return &*input()->expected;
    return ran() && ran()->expected && !m_workbench.isResultStale() ? &*ran()->expected : nullptr;
}

/// A `noinit` buffer has no values before the run. If it feeds an input, that is what it has become.
const Buffer *BufferPanel::baseOfDiff() const
{
    if (ran() && !ran()->data.isLike(output()->after))
        return nullptr; // A script has resized it.
    if (!ran() || !ran()->noInit)
        return ran() ? &ran()->data : nullptr;
    const auto &arguments = m_workbench.result()->plan->arguments;
    const auto fed = std::ranges::find(arguments, chosenName(), &PlannedArgument::feed);
    return fed == arguments.end() || fed->noInit ? nullptr : &fed->data;
}

bool BufferPanel::canBeCompared() const
{
    return ran() && ran()->expected && ran()->expected->count() == output()->after.count();
}

ViewMode BufferPanel::mode() const
{
    if (const auto chosen = m_chosenModes.find(chosenName()); chosen != m_chosenModes.end())
        return chosen->second;
    constexpr std::array<std::string_view, 5> names{"table", "image", "plot", "histogram", "layout"};
    if (const auto *hinted = std::ranges::find(names, hintFor(m_workbench.document().setup(), chosenName()).front());
        hinted != names.end())
        return static_cast<ViewMode>(hinted - names.begin());
    return m_lastMode.value_or(input() && input()->info.imageDimensions() > 1 ? ViewMode::Image : ViewMode::Table);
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
    const auto isWrong = [this] { return output() && output()->isWrong(); };
    const int chosen = m_names->currentIndex();
    for (int index = 0; index <= m_names->count() && !isWrong(); ++index)
        m_names->setCurrentIndex(index < m_names->count() ? index : chosen);
    if (!isWrong())
        return;
    if (mode() > ViewMode::Plot)
        m_chosenModes[chosenName()] = ViewMode::Table;
    setSide(m_sides->current() == Deviation && ran()->expected ? Deviation : After);
    m_views->reveal(worst ? output()->worst() : output()->faults().first);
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
    const std::string value = fileValue(path, m_workbench.document().project());
    if (!input() || !input()->info.holdsData())
        m_banner->say(Severity::Note, tr("There is no buffer here to take %1.").arg(qPath(path.filename())));
    else if (m_expectation->isAncestorOf(droppedOn))
        m_expectation->menu().setExpectation(chosenName(), value);
    else
        m_fillMenu->setValue(value);
}

void BufferPanel::editCells(const CellValues &values)
{
    const PlannedArgument *argument = owner();
    if (!argument)
        return;
    m_workbench.document().edit(tr("the cells of %1").arg(qString(argument->info.name)), [&](Setup &setup) {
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
    const KernelInfo *kernel = m_workbench.preview() ? m_workbench.kernel()
                               : m_workbench.plan()  ? &m_workbench.plan()->kernel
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
    if (m_workbench.preview() && !m_workbench.plan())
        m_names->setCurrentText(qString(m_workbench.preview()->argument));
    showView();
}

void BufferPanel::showResult()
{
    const RunResultPtr &result = m_workbench.result();
    // What is being typed belongs to the buffer on show. In Live, each edit starts a run, and the next may follow.
    const bool isBeingEdited = m_views->table().isEditing() || m_expectation->isBeingEdited()
                               || QApplication::activeModalWidget()
                               || (m_workbench.isLive() && m_views->table().hasFocus());
    if (result && std::exchange(m_awaitsRun, false) && !isBeingEdited) {
        for (const auto &[name, buffer] : result->buffers) {
            if (!output() || (!m_workbench.showsStep() && interestOf(buffer) > interestOf(*output())))
                m_names->setCurrentText(qString(name));
        }
        if (m_sides->current() == Before || m_sides->current() == Expected)
            m_sides->setCurrent(After);
    }
    showView();
}

BufferView BufferPanel::viewOfSide() const
{
    BufferView view;
    const int side = m_sides->current();
    const PlannedArgument *argument = side == Before || side == Expected ? input() : ran();
    if (const InputPreview *preview = m_workbench.preview();
        preview && preview->argument == chosenName() && side == Before) {
        view = {.shown = {preview->cells.type, preview->cells.shape}, .preview = preview->cells.at};
    } else if (side == Expected) {
        const Buffer &given = (input() && input()->expected ? input() : ran())->data;
        view.shown = {expected()->type, given.count() == expected()->count() ? given.shape : expected()->shape,
                      expected()->bytes};
    } else if (side != Before) {
        view = {output()->after, ran()->data, ran()->expected, ran()->tolerance};
        if (!ran()->data.isLike(output()->after))
            view.before.reset();
        if (!canBeCompared())
            view.expected.reset();
        view.hasMismatches = output()->comparison && output()->comparison->mismatches.count > 0;
        // One byte may well hold the poison's value by chance, and spoils no scale.
        if (output()->unwritten.count > 0
            && std::ranges::none_of(ran()->data.type.lanes, [](const Lane &lane) { return sizeOf(lane.type) == 1; }))
            view.poison = firstPoison;
        view.base = side == Diff ? *baseOfDiff() : side == Deviation ? ran()->expected : std::nullopt;
        view.isEditable = side == After && owner() && owner()->data.shape == output()->after.shape
                          && owner()->data.type == ran()->data.type;
    } else if (owner()) {
        view = {.shown = owner()->data, .isEditable = true};
        view.poison = owner()->noInit ? std::optional(firstPoison) : std::nullopt;
        if (const ArgumentValue *given = m_workbench.document().setup().arguments.find(owner()->info.name);
            given && plan()->step == 1) {
            for (const auto &[target, value] : given->edits)
                view.edited.insert(view.edited.end(), target);
        }
    } else if (argument && argument->problem.ok()) {
        view.shown = argument->data;
    }
    if (argument) {
        view.layout = argument->layout;
        view.isImage = argument->info.isImage();
    }
    if (const PlanPtr &plan = m_workbench.plan(); plan && plan->range.global.size() > 1)
        view.launchWidth = plan->range.global[0];
    view.isLive = m_workbench.isLive();
    if (m_marksOf)
        view.marks = std::make_shared<const CellMarks>(m_marksOf(view.shown));
    return view;
}

void BufferPanel::showView()
{
    const QScopedValueRollback showing(m_isShowing, true);
    const bool hasExpectation = m_workbench.document().setup().expectations.find(chosenName());
    const std::array canShow{true, output() != nullptr, baseOfDiff() != nullptr, expected() != nullptr,
                             canBeCompared()};
    for (int side = Before; side <= Deviation; ++side) {
        m_sides->button(side).setEnabled(canShow.at(side));
        m_sides->button(side).setVisible(side < Expected || hasExpectation || canShow.at(side));
    }
    if (!canShow.at(m_sides->current()))
        m_sides->setCurrent(m_sides->current() != Expected && output() ? After : Before);

    BufferView view = viewOfSide();
    const bool hasLayout = view.hasCells() && (view.layout || view.shown.type.name.ends_with('3'));
    const ViewMode shownMode = view.preview || (mode() == ViewMode::Layout && !hasLayout) ? ViewMode::Table : mode();
    m_modes->button(static_cast<int>(ViewMode::Layout)).setVisible(hasLayout);
    m_modes->setCurrent(static_cast<int>(shownMode));
    m_modes->setEnabled(view.shown.bytes != nullptr);
    if (input())
        m_placeholder->setText(input()->problem.ok() ? tr("This argument is a null pointer.")
                                                     : sentence(input()->problem.message));
    else
        m_placeholder->setText(m_workbench.plan()
                                   ? tr("This kernel has no buffers.")
                                   : tr("Build (Ctrl+B) fills the kernel's buffers and shows them here."));
    m_stack->setCurrentIndex(view.hasCells() ? 0 : 1);
    const bool hasCells = view.shown.bytes != nullptr;
    m_views->show(std::move(view), shownMode);
    m_saver->setName(chosenName());

    const auto hint = hintFor(m_workbench.document().setup(), chosenName());
    if (hasCells && hint.size() == 4 && std::exchange(m_plotted, chosenName()) != chosenName())
        m_views->plotAgainst(std::string(hint[3]), std::string(hint[1]));
    if (hasCells && (shownMode == ViewMode::Image || shownMode == ViewMode::Plot))
        emit pictureShown();
    const PlannedArgument *filled = owner() ? owner() : input();
    m_fillMenu->setArgument(filled && filled->info.holdsData() ? filled->info.name : "");
    m_fillButton->setEnabled(m_fillMenu->menuAction()->isEnabled());
    showState();
}

void BufferPanel::showState()
{
    const BufferView &view = m_views->view();
    const BufferResult *result = output();
    const bool stale = m_workbench.isResultStale();
    const bool showsOutput = result && m_sides->current() != Before && m_sides->current() != Expected;

    const std::string type =
        input() && input()->imageFormat ? input()->imageFormat->text() + " " : view.shown.type.name;
    QString summary = qString(!view.hasCells()           ? ""
                              : view.shown.shape.empty() ? type
                                                         : format("{}[{}]", type, formatShape(view.shown.shape)));
    const bool showsNotes = !showsOutput && input() && !input()->notes.empty();
    if (showsOutput && stale)
        summary = tr("Stale: run again to update");
    else if (showsOutput && ran()->noInit)
        summary += tr(" · %1 written").arg(qString(formatCount(result->after.valueCount() - result->unwritten.count)));
    else if (showsOutput)
        summary += result->changed.count ? tr(" · %1 changed").arg(qString(formatCount(result->changed.count)))
                                         : tr(" · unchanged");
    else if (showsNotes)
        summary += QStringLiteral(" · ") + qString(join(input()->notes, "; "));
    m_summary->say(summary, (showsOutput && stale) || showsNotes ? Tone::Warning : Tone::Muted);
    m_save->setEnabled(view.shown.bytes != nullptr);
    m_expectation->showBuffer(input() && !input()->info.holdsData() ? "" : chosenName(), stale ? nullptr : result);
}

} // namespace kernelpad
