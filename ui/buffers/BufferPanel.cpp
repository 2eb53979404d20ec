#include "ui/buffers/BufferPanel.h"

#include "ui/buffers/BufferTable.h"
#include "ui/buffers/ExpectationRow.h"
#include "ui/buffers/FillDialog.h"
#include "ui/common/Banner.h"
#include "ui/common/Strings.h"
#include "ui/common/Widgets.h"
#include "ui/document/Workbench.h"

#include <QApplication>
#include <QBoxLayout>
#include <QButtonGroup>
#include <QComboBox>
#include <QFileDialog>
#include <QMenu>
#include <QSpinBox>
#include <QStackedWidget>
#include <QToolButton>

namespace kernelpad {
namespace {

/// How much a buffer deserves to be the one shown after a run.
int interestOf(const BufferResult &result)
{
    return result.isWrong() ? 2 : result.changed.count > 0 ? 1 : 0;
}

} // namespace

BufferPanel::BufferPanel(Workbench &workbench, QWidget *parent)
    : QWidget(parent)
    , m_workbench(workbench)
    , m_names(new QComboBox)
    , m_sides(new QButtonGroup(this))
    , m_fillMenu(new QMenu(tr("F&ill Buffer"), this))
    , m_fillButton(new QToolButton)
    , m_summary(new LineLabel(QStringLiteral("bufferSummary")))
    , m_page(new QSpinBox)
    , m_banner(new Banner(QStringLiteral("bufferBanner")))
    , m_stack(new QStackedWidget)
    , m_table(new BufferTable)
    , m_placeholder(makePlaceholder())
    , m_expectation(new ExpectationRow(workbench.document()))
{
    m_stack->addWidget(m_table);
    m_stack->addWidget(m_placeholder);
    QBoxLayout *column = makeColumn(this);
    column->addLayout(makeTopRow());
    column->addWidget(m_banner);
    column->addWidget(m_stack, 1);
    column->addWidget(m_expectation);
    setFocusProxy(m_table);
    makeFillMenu();
    connectEdits();

    connect(m_expectation, &ExpectationRow::firstFaultWanted, this, [this] {
        setSide(After);
        m_table->select(output()->faults().first);
        m_table->setFocus();
    });
    connect(&workbench, &Workbench::planChanged, this, &BufferPanel::showPlan);
    connect(&workbench, &Workbench::launched, this, [this] { m_awaitsRun = true; });
    connect(&workbench, &Workbench::resultChanged, this, &BufferPanel::showResult);
    connect(&workbench, &Workbench::statusChanged, this, &BufferPanel::showState);
    connect(&workbench.document(), &Document::setupChanged, m_banner, &QWidget::hide);
    connect(&workbench.document(), &Document::replaced, m_banner, &QWidget::hide);
    showPlan();
}

QLayout *BufferPanel::makeTopRow()
{
    QBoxLayout *row = makeRow();
    m_names->setObjectName(QStringLiteral("buffer"));
    m_names->setAccessibleName(tr("Buffer"));
    m_names->setFont(Theme::monospace());
    m_names->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_names->setMinimumContentsLength(4);
    row->addWidget(m_names);

    auto *sides = new QHBoxLayout;
    sides->setSpacing(0);
    for (const QString &title : {tr("Before"), tr("After"), tr("Expected")}) {
        auto *button = new QToolButton;
        button->setText(title);
        button->setCheckable(true);
        connect(button, &QToolButton::toggled, button, [button](bool checked) {
            // A pressed look alone is too faint in the dark theme.
            QFont font = button->font();
            font.setBold(checked);
            button->setFont(font);
        });
        button->setMinimumWidth(button->sizeHint().width() + fontMetrics().averageCharWidth() * 2);
        m_sides->addButton(button, static_cast<int>(m_sides->buttons().size()));
        sides->addWidget(button);
    }
    m_sides->button(Before)->setChecked(true);
    row->addLayout(sides);

    m_fillButton->setText(tr("Fill") + QStringLiteral("  "));
    m_fillButton->setMenu(m_fillMenu);
    m_fillButton->setPopupMode(QToolButton::InstantPopup);
    row->addWidget(m_fillButton);
    m_summary->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    row->addWidget(m_summary, 1);
    m_page->setPrefix(tr("Page "));
    m_page->setAccessibleName(tr("Page"));
    row->addWidget(m_page);

    connect(m_names, &QComboBox::activated, this, &BufferPanel::showTable);
    connect(m_sides, &QButtonGroup::idClicked, this, &BufferPanel::showTable);
    BufferModel *model = &m_table->cells();
    connect(m_page, &QSpinBox::valueChanged, model, [model](int page) { model->setPage(page - 1); });
    connect(model, &BufferModel::modelReset, this, [this, model] {
        const QSignalBlocker blocker(m_page);
        m_page->setRange(1, std::max(1, model->pageCount()));
        m_page->setSuffix(tr(" of %1").arg(model->pageCount()));
        m_page->setValue(model->page() + 1);
        m_page->setVisible(model->pageCount() > 1);
    });
    m_page->hide();
    return row;
}

void BufferPanel::makeFillMenu()
{
    using Kind = FillDialog::Kind;
    for (const auto &entry : {std::pair{Kind::Constant, tr("&Constant…")},
                              {Kind::Ramp, tr("&Ramp…")},
                              {Kind::Random, tr("Ran&dom…")},
                              {Kind::Expression, tr("&Expression…")}}) {
        m_fillMenu->addAction(entry.second, this, [this, kind = entry.first] {
            if (!owner())
                return;
            auto *dialog = new FillDialog(kind, *owner(), this);
            dialog->setAttribute(Qt::WA_DeleteOnClose);
            connect(dialog, &QDialog::accepted, this, [this, dialog] { setValue(dialog->value()); });
            dialog->open();
        });
    }
    m_fillMenu->addAction(tr("From a &File…"), this, [this] {
        const std::filesystem::path folder = m_workbench.document().project().folder();
        const auto path = toPath(QFileDialog::getOpenFileName(
            this, tr("Fill from a file"), qPath(folder), tr("Numbers (*.csv *.tsv *.txt *.npy *.bin);;All files (*)")));
        if (!path.empty())
            setValue("@" + (folder.empty() ? path : path.lexically_proximate(folder)).string());
    });
}

void BufferPanel::connectEdits()
{
    connect(m_table, &BufferTable::cellsEdited, this, &BufferPanel::editCells);
    connect(m_table, &BufferTable::replaced, this, &BufferPanel::setValue);
    connect(m_table, &BufferTable::rejected, this, [this](const QString &reason, const std::string &replacement) {
        std::vector<Banner::Choice> choices;
        if (!replacement.empty())
            choices.push_back({tr("Replace the whole buffer"), [this, name = chosenName(), replacement] {
                                   choose(name);
                                   setValue(replacement);
                               }});
        m_banner->say(Severity::Error, reason, choices);
    });
}

std::string BufferPanel::chosenName() const
{
    return m_names->currentText().toStdString();
}

const PlannedArgument *BufferPanel::input() const
{
    return m_workbench.plan() ? m_workbench.plan()->find(chosenName()) : nullptr;
}

const PlannedArgument *BufferPanel::owner() const
{
    const PlannedArgument *argument = input();
    if (!argument || !argument->hasContents())
        return nullptr;
    return argument->binding == Binding::Alias ? &m_workbench.plan()->arguments[argument->aliasOf] : argument;
}

const BufferResult *BufferPanel::output() const
{
    const RunResultPtr &result = m_workbench.result();
    return result && result->buffers.contains(chosenName()) ? &result->buffers.at(chosenName()) : nullptr;
}

void BufferPanel::choose(const std::string &name)
{
    if (const int index = m_names->findText(qString(name)); index >= 0) {
        m_names->setCurrentIndex(index);
        showTable();
    }
}

void BufferPanel::saveAs()
{
    const Buffer buffer = m_table->cells().view().shown;
    if (!buffer.bytes) {
        m_banner->say(Severity::Note, tr("There is no buffer on show to save."));
        return;
    }
    const std::filesystem::path suggested = m_workbench.document().project().folder() / (chosenName() + ".csv");
    const QString path = QFileDialog::getSaveFileName(
        this, tr("Save %1 (%2)").arg(m_names->currentText(), m_sides->checkedButton()->text()), qPath(suggested),
        tr("Numbers (*.csv *.tsv *.txt *.npy *.bin)"));
    if (!path.isEmpty())
        m_workbench.saveBuffer(buffer, toPath(path));
}

void BufferPanel::setSide(Side side)
{
    m_sides->button(side)->setChecked(true);
    showTable();
}

void BufferPanel::setValue(const std::string &value)
{
    const PlannedArgument *argument = owner() ? owner() : input();
    if (!argument)
        return;
    const bool needsType = argument->hasContents() && !argument->info.element() && !isNameStart(value[0]);
    const std::string text = (needsType ? argument->data.type.name : "") + value;
    m_workbench.document().edit(tr("the fill of %1").arg(qString(argument->info.name)),
                                [&](Setup &setup) { setup.arguments[argument->info.name] = {text}; });
    setSide(Before);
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

void BufferPanel::showPlan()
{
    QStringList names;
    for (const ArgumentInfo &argument :
         m_workbench.plan() ? m_workbench.plan()->kernel.arguments : std::vector<ArgumentInfo>()) {
        if (argument.isBuffer())
            names += qString(argument.name);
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
    showTable();
}

void BufferPanel::showResult()
{
    const RunResultPtr &result = m_workbench.result();
    // What is being typed belongs to the buffer on show. In Live, each edit starts a run, and the next may follow.
    const bool isBeingEdited = m_table->isEditing() || m_expectation->isBeingEdited()
                               || QApplication::activeModalWidget() || (m_workbench.isLive() && m_table->hasFocus());
    if (result && std::exchange(m_awaitsRun, false) && !isBeingEdited) {
        for (const auto &[name, buffer] : result->buffers) {
            if (!output() || interestOf(buffer) > interestOf(*output()))
                m_names->setCurrentText(qString(name));
        }
        m_sides->button(After)->setChecked(true);
    }
    showTable();
}

void BufferPanel::showTable()
{
    const PlannedArgument *argument = input();
    m_sides->button(After)->setEnabled(output());
    m_sides->button(Expected)->setEnabled(argument && argument->expected);
    if (!m_sides->checkedButton()->isEnabled())
        m_sides->button(Before)->setChecked(true);

    BufferView view;
    if (m_sides->checkedId() == After) {
        const PlannedArgument &ran = *m_workbench.result()->plan->find(chosenName());
        view = {output()->after, ran.data, ran.expected, ran.tolerance};
        view.isEditable = owner() && owner()->data.shape == ran.data.shape && owner()->data.type == ran.data.type;
    } else if (m_sides->checkedId() == Expected && argument && argument->expected) {
        view.shown = {argument->data.type, argument->data.shape, argument->expected->bytes};
    } else if (owner()) {
        view = {.shown = owner()->data, .isEditable = true};
        if (const ArgumentValue *given = m_workbench.document().setup().arguments.find(owner()->info.name)) {
            for (const auto &[target, value] : given->edits)
                view.edited.insert(view.edited.end(), target);
        }
    } else if (argument) {
        m_placeholder->setText(argument->problem.ok() ? tr("This argument is a null pointer.")
                                                      : sentence(argument->problem.message));
    } else {
        m_placeholder->setText(m_workbench.plan()
                                   ? tr("This kernel has no buffers.")
                                   : tr("Build (Ctrl+B) fills the kernel's buffers and shows them here."));
    }
    m_stack->setCurrentIndex(view.shown.bytes ? 0 : 1);
    m_table->setView(std::move(view));
    m_fillButton->setEnabled(owner());
    m_fillMenu->setEnabled(owner());

    showState();
}

void BufferPanel::showState()
{
    const Buffer &shown = m_table->cells().view().shown;
    const BufferResult *result = output();
    const bool stale = m_workbench.isResultStale();
    const bool showsOutput = result && m_sides->checkedId() == After;
    QString summary = shown.bytes ? qString(format("{}[{}]", shown.type.name, formatShape(shown.shape))) : QString();
    if (showsOutput && stale)
        summary = tr("Stale: run again to update");
    else if (showsOutput)
        summary += result->changed.count ? tr(" · %1 changed").arg(qString(formatCount(result->changed.count)))
                                         : tr(" · unchanged");
    else if (input() && !input()->notes.empty())
        summary += QStringLiteral(" · ") + qString(join(input()->notes, "; "));
    m_summary->say(summary, showsOutput && stale ? Tone::Warning : Tone::Muted);

    m_expectation->showBuffer(chosenName(), stale ? nullptr : result);
}

} // namespace kernelpad
