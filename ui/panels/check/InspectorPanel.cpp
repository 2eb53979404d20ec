#include "ui/panels/check/InspectorPanel.h"

#include "ui/panels/check/CostPage.h"
#include "ui/panels/check/FindingsPage.h"
#include "ui/panels/check/ItemsPage.h"
#include "ui/panels/check/MemoryPage.h"
#include "ui/panels/check/StepsPage.h"
#include "ui/state/AppState.h"
#include "ui/widgets/Fields.h"
#include "ui/widgets/Segments.h"
#include "ui/widgets/Strings.h"
#include "ui/widgets/Widgets.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QPushButton>
#include <QStackedWidget>

namespace kernelpad {

InspectorPanel::InspectorPanel(Inspector &inspector, QWidget *parent)
    : QWidget(parent)
    , m_inspector(inspector)
    , m_pages(new Segments({{tr("Findings"), tr("The faults that Check has found")},
                            {tr("Work-items"), tr("The index space, and who reads and writes which cell")},
                            {tr("Steps"), tr("One work-item, line by line")},
                            {tr("Cost"), tr("Loads, stores and operations by line")},
                            {tr("Memory"), tr("Coalescing and bank conflicts by line")}}))
    , m_check(new QPushButton(tr("Check Again")))
    , m_headline(new LineLabel(QStringLiteral("checkHeadline")))
    , m_launches(new QComboBox)
    , m_stack(new QStackedWidget)
    , m_placeholder(makePlaceholder())
{
    setObjectName(QStringLiteral("inspector"));
    m_placeholder->setObjectName(QStringLiteral("inspectorPlaceholder"));
    auto *cost = new CostPage(inspector);
    for (InspectorPage *each :
         std::initializer_list<InspectorPage *>{new FindingsPage(inspector), new ItemsPage(inspector),
                                                new StepsPage(inspector), cost, new MemoryPage(inspector)}) {
        each->setSizePolicy(QSizePolicy::Ignored,
                            QSizePolicy::Ignored); // The panel shares its place with smaller ones.
        m_stack->addWidget(each);
        connect(each, &InspectorPage::lineWanted, this, &InspectorPanel::lineWanted);
        connect(each, &InspectorPage::cellWanted, this, &InspectorPanel::cellWanted);
        connect(each, &InspectorPage::stepsWanted, this, [this] {
            m_pages->button(static_cast<int>(Page::Steps)).setFocus(); // The button that had it is about to go.
            open(Page::Steps);
        });
    }
    m_stack->addWidget(m_placeholder);
    QSizePolicy policy(QSizePolicy::Maximum, QSizePolicy::Fixed);
    policy.setRetainSizeWhenHidden(true);
    m_check->setSizePolicy(policy);
    m_check->setMinimumWidth(1);
    m_headline->setContentsMargins(8, 2, 8, 2);
    QBoxLayout *row = makeRow();
    row->addWidget(m_pages);
    row->addStretch(1);
    row->addWidget(m_check);
    QBoxLayout *column = makeColumn(this);
    column->addLayout(row);
    QBoxLayout *headRow = new QHBoxLayout;
    headRow->setContentsMargins(0, 0, 6, 0);
    headRow->addWidget(m_headline, 1);
    headRow->addWidget(m_launches);
    column->addLayout(headRow);
    m_launches->setObjectName(QStringLiteral("checkedLaunch"));
    m_launches->setAccessibleName(tr("The launch to look into"));
    m_launches->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    connect(m_launches, &QComboBox::activated, this, [&inspector](int launch) { inspector.setLaunch(launch); });
    column->addWidget(m_stack, 1);

    AppState *state = &inspector.measurements().state();
    connect(cost, &CostPage::rooflineWanted, this, &InspectorPanel::rooflineWanted);
    connect(m_pages, &Segments::clicked, this, [this](int page) { open(static_cast<Page>(page)); });
    connect(m_check, &QPushButton::clicked, this, [&inspector] {
        commitTyping();
        inspector.check();
    });
    connect(&inspector, &Inspector::changed, this, &InspectorPanel::refresh);
    connect(&state->jobs(), &JobController::commandEnded, this, [this, state](const Outcome &outcome) {
        m_failure = state->jobs().lastStudy() == Study::Check && outcome.status != Status::Cancelled
                        ? sentence(outcome.message)
                        : QString();
        refresh();
    });
    refresh();
    connect(state, &AppState::statusChanged, this, [this, state, wasInDoubt = false]() mutable {
        if (std::exchange(wasInDoubt, state->isInDoubt()) != state->isInDoubt())
            refresh();
    });
}

InspectorPanel::Page InspectorPanel::page() const
{
    return static_cast<Page>(m_pages->current());
}

void InspectorPanel::open(Page page)
{
    m_pages->setCurrent(static_cast<int>(page));
    refresh();
    emit wanted();
    emit viewChanged();
}

void InspectorPanel::showEvent(QShowEvent *)
{
    emit viewChanged();
}

void InspectorPanel::hideEvent(QHideEvent *)
{
    emit viewChanged();
}

void InspectorPanel::showLaunches()
{
    const ScriptCheck *script = m_inspector.summary() ? m_inspector.summary()->script.get() : nullptr;
    m_launches->setVisible(script && page() != Page::Findings && page() != Page::Cost);
    if (!script) {
        m_launches->clear();
        return;
    }
    // A check under way adds launches between those that it has.
    for (int index = 0; const ScriptCheck::Launch &launch : script->launches) {
        if (const QString name = sentence(launch.name).chopped(1); m_launches->itemText(index) != name)
            m_launches->insertItem(index, name);
        ++index;
    }
    m_launches->setCurrentIndex(static_cast<int>(m_inspector.launch()));
}

void InspectorPanel::refresh()
{
    showLaunches();
    const Inspection *inspection = m_inspector.summary();
    const bool isRunning = m_inspector.measurements().isRunning(Study::Check);
    m_stack->setCurrentWidget(inspection ? m_stack->widget(m_pages->current()) : m_placeholder);
    m_placeholder->setText(isRunning ? tr("Checking…")
                           : !m_failure.isEmpty()
                               ? m_failure
                               : tr("Check (Ctrl+K) runs the kernel in a simulator. It finds accesses out of bounds, "
                                    "data races, uninitialised reads and barrier divergence.\n\nThen you can step "
                                    "through any work-item here, and see what each line costs."));
    m_check->setVisible(m_inspector.isStale() && !isRunning);
    m_headline->setVisible(inspection);
    if (!inspection)
        return;
    const QString headline = sentence(inspection->headline()).chopped(1);
    if (m_inspector.isStale())
        m_headline->say(tr("Stale, from before the last change · %1").arg(headline), Tone::Warning);
    else if (!inspection->findings.empty())
        m_headline->say(tr("✗ %1").arg(headline), Tone::Error);
    else if (m_inspector.measurements().state().isInDoubt())
        m_headline->say(headline, Tone::Normal);
    else if (inspection->isWhole() && !inspection->missesEveryStore() && inspection->warnings.empty())
        m_headline->say(tr("✓ %1").arg(headline), Tone::Good);
    else
        m_headline->say(headline, Tone::Warning);
}

} // namespace kernelpad
