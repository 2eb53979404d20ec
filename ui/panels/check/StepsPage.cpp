#include "ui/panels/check/StepsPage.h"

#include "ui/panels/check/LocalMemoryView.h"
#include "ui/widgets/Strings.h"
#include "ui/widgets/Widgets.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QSlider>
#include <QSplitter>
#include <QStackedWidget>
#include <QToolButton>

namespace kernelpad {
namespace {

/// Each takes a search of all that the group has touched.
constexpr std::size_t mostAccessesOfStep = 64;

} // namespace

StepsPage::StepsPage(Inspector &inspector, QWidget *parent)
    : InspectorPage(inspector, parent)
    , m_stack(new QStackedWidget)
    , m_placeholder(makePlaceholder())
    , m_slider(new QSlider(Qt::Horizontal))
    , m_where(new LineLabel(QStringLiteral("step")))
    , m_caveat(makeParagraph(QStringLiteral("caveat")))
    , m_accessTable(new RowTable(QStringLiteral("stepAccesses")))
    , m_variables(new RowTable(QStringLiteral("variables")))
    , m_local(new LocalMemoryView)
{
    m_where->setContentsMargins(8, 0, 8, 4);
    m_caveat->setContentsMargins(8, 0, 8, 4);
    m_accessTable->setAccessibleName(tr("What the line reads and writes"));
    m_accessTable->setFixedHeight(m_accessTable->verticalHeader()->defaultSectionSize() * 4 + 4);
    m_variables->setAccessibleName(tr("Variables"));
    for (RowTable *table : {m_accessTable, m_variables})
        table->setSortingEnabled(false);
    auto *splitter = new QSplitter;
    splitter->setChildrenCollapsible(false);
    splitter->addWidget(m_variables);
    splitter->addWidget(m_local);
    splitter->setSizes({2000, 3000});
    auto *steps = new QWidget;
    QBoxLayout *column = makeColumn(steps);
    column->addLayout(makeControls());
    column->addWidget(m_where);
    column->addWidget(m_caveat);
    column->addWidget(m_accessTable);
    column->addWidget(splitter, 1);
    m_stack->addWidget(m_placeholder);
    m_stack->addWidget(steps);
    makeColumn(this)->addWidget(m_stack);

    connect(m_accessTable, &RowTable::choiceChanged, this, [this, &inspector] {
        if (const int row = m_accessTable->chosenRow(); row >= 0 && inspector.replay())
            pointOut(*inspector.replay(), m_accesses.at(row).first);
    });
    connect(m_accessTable, &RowTable::activated, this, &StepsPage::followWriter);
    connect(m_local, &LocalMemoryView::arrayChosen, this, &StepsPage::refresh);
    follow(&Inspector::stepChanged);
}

QLayout *StepsPage::makeControls()
{
    QBoxLayout *row = makeRow();
    const auto add = [&](const QString &text, const QString &help, int distance) {
        auto *button = new QToolButton;
        button->setText(text);
        button->setToolTip(help);
        button->setAutoRepeat(true);
        connect(button, &QToolButton::clicked, this,
                [this, distance] { inspector().setStep(std::int64_t(inspector().step()) + distance); });
        row->addWidget(button);
    };
    add(tr("◂ Back"), tr("Step back (Shift+F10)"), -1);
    add(tr("Forward ▸"), tr("Step forward (F10)"), 1);
    m_slider->setObjectName(QStringLiteral("stepSlider"));
    m_slider->setAccessibleName(tr("Step"));
    connect(m_slider, &QSlider::valueChanged, this, [this](int step) { inspector().setStep(step); });
    row->addWidget(m_slider, 1);
    return row;
}

void StepsPage::followWriter()
{
    const Replay *replay = inspector().replay();
    const int row = m_accessTable->chosenRow();
    if (const auto write = replay && row >= 0 ? m_accesses.at(row).second : std::nullopt)
        inspector().pick(replay->group() * replay->launch.space.groupSize() + write->item,
                         {write->line, replay->launch.objects[write->object].name, write->offset});
}

void StepsPage::showAccesses(const Replay &replay, std::size_t step)
{
    const TracedLaunch &launch = replay.launch;
    const std::vector<TraceEvent> accesses = replay.accessesAt(step);
    m_accessTable->clearSelection();
    m_accesses.clear();
    std::vector<RowModel::Row> rows;
    for (const TraceEvent &access : std::span(accesses).first(std::min(accesses.size(), mostAccessesOfStep))) {
        const bool hasWriter = access.use != Use::Write && access.kind == TraceEvent::Kind::Access;
        const std::vector<TraceEvent> writes =
            hasWriter ? replay.writesTo(access.object, access.offset, access.size, &access) : std::vector<TraceEvent>();
        m_accesses.emplace_back(access, writes.empty() ? std::nullopt : std::optional(writes.back()));
        const Tone tone = access.kind == TraceEvent::Kind::Access ? Tone::Normal : Tone::Error;
        RowModel::Item writer;
        if (!writes.empty()) {
            writer.text = qString(
                format("{} on {}", launch.space.nameOf(replay.group() * launch.space.groupSize() + writes.back().item),
                       launch.lineName(writes.back().line)));
            writer.toolTip = tr("%1\nA double click goes there").arg(writer.text);
        }
        rows.push_back({{qString(verbOf(access.use)), double(rows.size())},
                        {.text = qString(replay.cellOf(access)), .tone = tone},
                        {.text = qString(replay.valueOf(access)), .tone = tone},
                        writer});
    }
    m_accessTable->setRows({tr("The line"), tr("Cell"), tr("Value"), tr("Written by")}, std::move(rows), 0,
                           Qt::AscendingOrder);
    if (!accesses.empty())
        pointOut(replay, accesses.back());
}

void StepsPage::showVariables(const Replay &replay, std::size_t step)
{
    std::vector<RowModel::Row> rows;
    const std::vector<Replay::Contents> variables = replay.variablesAt(step);
    for (const Replay::Contents &variable : variables) {
        const TracedObject &object = replay.launch.objects[variable.object];
        const QString value = qString(replay.valueOf(variable));
        const Tone tone = variable.isChanged ? Tone::Warning : Tone::Normal;
        // The latest first, since the arguments seldom change.
        rows.push_back({{qString(object.name), -double(rows.size()), false, tone},
                        {.text = variable.isChanged ? tr("%1 ◂ set by this line").arg(value) : value, .tone = tone}});
    }
    m_variables->setRows({tr("Variable"), tr("Value after the line")}, std::move(rows), 0, Qt::AscendingOrder);
}

void StepsPage::refresh()
{
    const QString obstacle = inspector().isStale() ? inspector().obstacle() : QString();
    const Replay *replay = obstacle.isEmpty() ? inspector().replay() : nullptr;
    const bool isAwaited = inspector().measurements().isRunning(Study::Replay);
    m_stack->setCurrentIndex(replay ? 1 : 0);
    m_placeholder->setText(!obstacle.isEmpty() ? obstacle
                           : isAwaited         ? tr("Replaying…")
                                       : tr("Pick a work-item on the Work-items page, or choose a cell of a buffer and "
                                            "press F4.\nF10 starts with the first work-item."));
    if (!replay)
        return;

    const std::size_t step = inspector().step();
    const std::size_t count = replay->recording.steps.size();
    const QSignalBlocker blocker(m_slider);
    m_slider->setRange(0, static_cast<int>(count) - 1);
    m_slider->setValue(static_cast<int>(step));
    m_where->say(sentence(format("{} · step {} of {} · {} in {}()", replay->launch.space.nameOf(replay->item),
                                 formatCount(step + 1), formatCount(count),
                                 replay->launch.lineName(replay->lineAt(step)), replay->functionAt(step)))
                     .chopped(1),
                 Tone::Normal);
    m_caveat->setText(sentence(replay->caveat()));
    m_caveat->setVisible(!m_caveat->text().isEmpty());
    showAccesses(*replay, step);
    showVariables(*replay, step);
    m_local->setVisible(!replay->recording.barriers.empty());
    m_local->showStep(*replay, step);
}

} // namespace kernelpad
