#include "ui/panels/arguments/ArgumentsPage.h"

#include "ui/panels/arguments/ArgumentModel.h"
#include "ui/panels/arguments/ScalarSlider.h"
#include "ui/state/AppState.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Fields.h"
#include "ui/widgets/ShownLanguage.h"
#include "ui/widgets/Strings.h"
#include "ui/widgets/Widgets.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QStackedWidget>
#include <QTableView>

namespace kernelpad {
namespace {

QString describe(const Range &range)
{
    const auto items = [](const std::vector<std::uint64_t> &sizes) {
        const std::string total = formatCount(productOf(sizes), "work-item");
        return sizes.size() > 1 ? format("{} = {}", formatShape(sizes), total) : total;
    };
    if (range.local.empty())
        return ArgumentsPage::tr("%1, in groups that the driver chooses").arg(qString(items(range.global)));
    const std::uint64_t groups = productOf(range.global) / productOf(range.local);
    return ArgumentsPage::tr("%1, in %2 of %3")
        .arg(qString(items(range.global)), qString(formatCount(groups, "group")), qString(formatShape(range.local)));
}

} // namespace

ArgumentsPage::ArgumentsPage(AppState &state, QWidget *parent)
    : QWidget(parent)
    , m_state(state)
    , m_model(new ArgumentModel(state, this))
    , m_table(new QTableView)
    , m_placeholder(makePlaceholder())
    , m_stack(new QStackedWidget)
    , m_reason(makeParagraph(QStringLiteral("inferenceReason")))
    , m_slider(new ScalarSlider(state, this))
    , m_problem(new Banner(QStringLiteral("problemBanner")))
    , m_launchFields(new QWidget)
    , m_summary(new LineLabel(QStringLiteral("launchSummary")))
{
    m_table->setModel(m_model);
    styleTable(m_table, QStringLiteral("arguments"));
    m_table->setAccessibleName(tr("Arguments"));
    m_table->setSelectionMode(QTableView::SingleSelection);
    m_table->setShowGrid(false);
    m_table->setAlternatingRowColors(true);
    m_table->verticalHeader()->hide();
    QHeaderView *header = m_table->horizontalHeader();
    header->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    header->setSectionResizeMode(QHeaderView::Fixed);
    header->setSectionResizeMode(ArgumentModel::Value, QHeaderView::Stretch);
    m_stack->addWidget(m_table);
    m_stack->addWidget(m_placeholder);
    setFocusProxy(m_table);

    QBoxLayout *column = makeColumn(this);
    column->addWidget(m_stack, 1);
    m_reason->setContentsMargins(8, 3, 8, 3);
    m_reason->setForegroundRole(QPalette::PlaceholderText);
    column->addWidget(m_reason);
    column->addWidget(m_slider);
    column->addWidget(m_problem);
    column->addLayout(makeLaunchRows());

    connect(m_table->selectionModel(), &QItemSelectionModel::currentRowChanged, this, &ArgumentsPage::announce);
    connect(m_table, &QTableView::clicked, this,
            &ArgumentsPage::announce); // A run may have brought up another buffer since.
    connect(this, &ArgumentsPage::argumentChosen, m_slider, &ScalarSlider::choose);
    connect(m_model, &ArgumentModel::rejected, this,
            [this](const QString &reason) { m_problem->say(Severity::Error, reason); });
    connect(
        m_model, &ArgumentModel::named, this,
        [this](int row) { m_table->setCurrentIndex(m_model->index(row, ArgumentModel::Value)); }, Qt::QueuedConnection);
    connect(m_model, &ArgumentModel::dataChanged, this, &ArgumentsPage::showArguments);
    connect(m_model, &ArgumentModel::rowsRemoved, this, &ArgumentsPage::showArguments);
    connect(m_model, &ArgumentModel::modelReset, this, &ArgumentsPage::showArguments);
    connect(&state.results(), &ResultStore::buildChanged, this, &ArgumentsPage::showArguments);
    connect(&state.results(), &ResultStore::planChanged, this, &ArgumentsPage::showProblem);
    connect(&state.results(), &ResultStore::planChanged, this, &ArgumentsPage::showLaunch);
    connect(&state.results(), &ResultStore::planChanged, this, &ArgumentsPage::showReason);
    connect(this, &ArgumentsPage::argumentChosen, this, &ArgumentsPage::showReason);
    connect(&state.document(), &Document::changed, this, &ArgumentsPage::showLaunch);
    showArguments();
    showReason();
}

void ArgumentsPage::announce(const QModelIndex &index)
{
    emit argumentChosen(index.siblingAtColumn(ArgumentModel::Name).data().toString().toStdString());
}

void ArgumentsPage::chooseAt(QPoint position)
{
    const QPoint inTable = m_table->viewport()->mapFromGlobal(position);
    if (m_table->isVisible() && m_table->viewport()->rect().contains(inTable) && m_table->indexAt(inTable).isValid()) {
        m_table->setCurrentIndex(m_table->indexAt(inTable));
        announce(m_table->currentIndex());
    }
}

QLayout *ArgumentsPage::makeLaunchRows()
{
    QBoxLayout *row = makeRow();
    for (const auto &[member, name, stretch] : {std::tuple{&LaunchText::global, "global", 9},
                                                {&LaunchText::grid, "grid", 9},
                                                {&LaunchText::local, "local", 3},
                                                {&LaunchText::offset, "offset", 1},
                                                {&LaunchText::shared, "shared", 2}}) {
        auto *label = new QLabel;
        auto *field = new Field(QString::fromLatin1(name), {});
        label->setBuddy(field);
        field->setMinimumWidth(field->fontMetrics().averageCharWidth() * 6);
        row->addWidget(label);
        row->addWidget(field, stretch);
        connect(field, &Field::committed, this, [this, field, member = member](const std::string &text) {
            m_state.document().edit(tr("the %1").arg(field->accessibleName().toLower()),
                                    [&](Setup &setup) { setup.setLaunch(member, text); });
        });
        m_fields.push_back({member, label, field});
    }
    followLanguage(this, [this] { nameLaunchFields(); });

    auto *rows = new QVBoxLayout;
    m_launchFields->setLayout(row);
    rows->addWidget(m_launchFields);
    rows->addWidget(m_summary);
    return rows;
}

void ArgumentsPage::nameLaunchFields()
{
    const bool hasGrid = shownLanguage().launchesGrids();
    const std::array<std::array<QString, 3>, 5> texts{{
        {tr("&Global"), tr("Global size"), tr("The work-items in each of 1 to 3 dimensions, such as n or cols, rows")},
        {tr("&Grid"), tr("Grid"), tr("The blocks in each of 1 to 3 dimensions, such as 64 or ceil_div(n, 256)")},
        {hasGrid ? tr("Bl&ock") : tr("L&ocal"), tr("Local size"),
         hasGrid ? tr("The threads of a block, such as 256 or 16, 16")
                 : tr("The size of a group, such as 64 or 16, 16. With auto, the driver chooses")},
        {tr("Off&set"), tr("Global offset"), tr("The first global id in each dimension")},
        {tr("&Shared"), tr("Shared bytes"), tr("The bytes of the extern __shared__ array")},
    }};
    for (std::size_t index = 0; const auto &[member, label, field] : m_fields) {
        const auto &[title, name, help] = texts.at(index++);
        label->setText(title);
        field->setAccessibleName(name);
        field->setToolTip(help);
        field->setWhatsThis(help);
    }
}

void ArgumentsPage::showArguments()
{
    m_stack->setCurrentIndex(m_model->rowCount() > 0 ? 0 : 1);
    if (const KernelInfo *kernel = m_state.results().kernel())
        m_placeholder->setText(kernel->obstacle.empty() ? tr("This kernel has no arguments.")
                                                        : sentence(kernel->obstacle));
    else if (m_state.results().program() && !m_state.results().program()->kernels.empty())
        m_placeholder->setText(tr("The source has no kernel “%1”. Pick another in the toolbar.")
                                   .arg(qString(m_state.document().setup().kernel)));
    else if (m_state.results().program())
        m_placeholder->setText(tr("The source has no kernel. A kernel is a function that starts with “kernel void”, or "
                                  "in CUDA with “__global__ void”."));
    else
        m_placeholder->setText(tr("The kernel's arguments appear here once the source builds."));

    const int letter = fontMetrics().averageCharWidth();
    for (const int column : {ArgumentModel::Name, ArgumentModel::Type, ArgumentModel::State}) {
        m_table->resizeColumnToContents(column);
        const int narrowest =
            column == ArgumentModel::State ? 21 * letter : 0; // So that results do not shift the columns.
        m_table->setColumnWidth(column, std::clamp(m_table->columnWidth(column) + letter, narrowest, 32 * letter));
    }
}

void ArgumentsPage::showLaunch()
{
    const Setup &setup = m_state.document().setup();
    m_launchFields->setHidden(setup.script() != nullptr);
    m_summary->setContentsMargins(8, setup.script() ? 5 : 0, 8, 5);
    if (setup.script()) {
        QStringList parameters;
        for (const auto &[name, value] : setup.parameters)
            parameters += qString(format("{} = {}", name, value));
        m_summary->say(parameters.isEmpty() ? tr("The script launches the kernels. Its parameters are under Options")
                                            : tr("Parameters, under Options: %1").arg(parameters.join(u", ")));
        return;
    }
    const LaunchText &launch = setup.launch();
    const PlanPtr &plan = m_state.results().plan();
    const bool hasGrids = shownLanguage().launchesGrids();
    // A field that has a value is shown in either language.
    const bool showsGrid = !launch.grid.empty() || (hasGrids && launch.global.empty());
    for (const auto &[member, label, field] : m_fields) {
        const bool isSize = member == &LaunchText::global || member == &LaunchText::grid;
        const bool isLocal = member == &LaunchText::local;
        const bool isShown = isSize
                                 ? showsGrid == (member == &LaunchText::grid)
                                 : isLocal || !(launch.*member).empty() || hasGrids == (member == &LaunchText::shared);
        label->setVisible(isShown);
        field->setVisible(isShown);
        field->showValue(launch.*member);
        const std::string planned = plan && (launch.*member).empty() ? plan->launch.*member : "";
        field->setPlaceholderText(qString(!planned.empty() || isSize ? planned : isLocal ? "auto" : "0"));
        const std::string reason = !plan ? "" : isSize ? plan->globalReason : isLocal ? plan->localReason : "";
        const QString inferred =
            reason.empty() ? QString() : tr("\n%1 is inferred: %2.").arg(field->placeholderText(), qString(reason));
        field->setToolTip(asToolTip(field->whatsThis() + inferred));
    }
    m_summary->say(plan && plan->problem.outcome.ok() ? describe(plan->range) : QString());
}

/// Of the chosen argument, or else of the launch.
void ArgumentsPage::showReason()
{
    const PlanPtr &plan = m_state.results().plan();
    const QString name = m_table->currentIndex().siblingAtColumn(ArgumentModel::Name).data().toString();
    const PlannedArgument *argument = plan ? plan->find(name.toStdString()) : nullptr;
    QStringList reasons;
    if (argument && !argument->reason.empty()) {
        reasons += tr("%1 is inferred: %2.").arg(name, qString(argument->reason));
    } else if (plan && !plan->globalReason.empty()) {
        reasons +=
            (shownLanguage().launchesGrids() ? tr("The grid is inferred: %1.") : tr("The global size is inferred: %1."))
                .arg(qString(plan->globalReason));
        if (!plan->localReason.empty() && !plan->range.local.empty())
            reasons += tr("The local size is inferred: %1.").arg(qString(plan->localReason));
    }
    m_reason->setText(reasons.join(u' '));
    m_reason->setHidden(reasons.isEmpty());
}

/// The first in full, since the table's State column marks the others.
void ArgumentsPage::showDoubt(const Plan &plan)
{
    const auto argument =
        std::ranges::find_if(plan.arguments, [](const PlannedArgument &each) { return each.doubt != Doubt::None; });
    if (argument == plan.arguments.end()) {
        m_problem->say(Severity::Warning, plan.launchWarning.empty()
                                              ? QString()
                                              : tr("The global size: %1.").arg(qString(plan.launchWarning)));
        return;
    }
    const auto infer = [this, names = argument->sizeArguments] {
        m_state.document().edit(tr("the fix"), [&](Setup &setup) {
            for (const std::string &name : names)
                setup.arguments.erase(name);
        });
    };
    std::vector<Banner::Choice> choices;
    if (!argument->sizeArguments.empty())
        choices.push_back({tr("Infer %1").arg(qString(join(argument->sizeArguments, ", "))), infer});
    m_problem->say(Severity::Warning,
                   QStringLiteral("%1: %2.").arg(qString(argument->info.name), qString(argument->warning)), choices);
}

void ArgumentsPage::showProblem()
{
    const Problem problem = m_state.results().plan() ? m_state.results().plan()->problem : Problem();
    std::vector<Banner::Choice> choices;
    choices.reserve(problem.fixes.size());
    for (const Fix &fix : problem.fixes)
        choices.push_back({qString(fix.label), [this, fix] { m_state.document().edit(tr("the fix"), fix.apply); }});
    if (problem.outcome.ok() && m_state.results().plan())
        showDoubt(*m_state.results().plan());
    else if (waitsForUser(problem.outcome)) // The question about trust is asked below the editor.
        m_problem->say(Severity::Note, problem.outcome.kind == FailureKind::AwaitsPython
                                           ? sentence(problem.outcome.message)
                                           : QString());
    else
        m_problem->say(Severity::Error, sentence(problem.outcome.message), choices);
}

} // namespace kernelpad
