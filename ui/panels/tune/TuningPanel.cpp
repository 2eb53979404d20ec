#include "ui/panels/tune/TuningPanel.h"

#include "core/features/measure/Json.h"
#include "core/features/measure/Tables.h"
#include "core/features/tune/T4Results.h"
#include "core/features/tune/TuningReport.h"
#include "ui/panels/tune/HeatMap.h"
#include "ui/widgets/RowTable.h"
#include "ui/widgets/Segments.h"
#include "ui/widgets/ShownLanguage.h"
#include "ui/widgets/Strings.h"
#include "ui/widgets/Widgets.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QPushButton>
#include <QStackedWidget>

namespace kernelpad {
namespace {

using Standing = Trial::Standing;

QString detailsOf(const Trial &trial)
{
    if (!trial.isTimed())
        return trial.outcome.ok()
                   ? TuningPanel::tr("This configuration's output is right, but it has not been timed yet")
                   : sentence(trial.outcome.message);
    const Timing &timing = trial.timing;
    if (trial.standing == Standing::Dropped)
        return TuningPanel::tr("Dropped after %1, in which it was slower than the fastest one")
            .arg(qString(formatCount(timing.samples, "sample")));
    const bool isCompared = trial.ratio.confidence > 0 && trial.standing != Standing::Best;
    return qString(format("{}, {}{}", formatCount(timing.samples, "sample"), formatTimeInterval(timing.time),
                          isCompared ? "; to the best, " + formatPace(trial.ratio) : ""));
}

RowModel::Row trialRow(const Trial &trial)
{
    constexpr double last = std::numeric_limits<double>::max();
    RowModel::Row row;
    for (const std::string &value : trial.values) {
        double key = 0; // Also for a local size, by its dimensions in turn.
        for (const std::string_view part : split(value, 'x'))
            key = key * 1e5 + numberIn(part).value_or(0);
        row.push_back({qString(value), key, true});
    }
    const bool wins = trial.standing >= Standing::Tied;
    const bool isTimed = trial.isTimed();
    const double median = trial.timing.time.median;
    const auto [group, ratio] = trial.rank();
    row.push_back({(wins                 ? QString(trial.standing == Standing::Best ? "★ " : "☆ ")
                    : trial.outcome.ok() ? QString()
                                         : QStringLiteral("✗ "))
                       + qString(trial.summary()),
                   group + ratio / (1 + ratio), false,
                   wins                 ? Tone::Good
                   : trial.outcome.ok() ? Tone::Normal
                                        : Tone::Error});
    row.push_back({isTimed ? durationText(median) : QString(), isTimed ? median : last, true});
    const bool isRanked = isTimed && trial.ratio.median > 0;
    row.push_back({isRanked ? QStringLiteral("%1×").arg(trial.ratio.median, 0, 'f', 2) : QString(),
                   isRanked ? trial.ratio.median : last, true});
    const Workload rate{trial.work.flops > 0 ? 0 : trial.work.movedBytes(), trial.work.flops, false};
    row.push_back({qString(isTimed ? formatRates(rate, median) : trial.outcome.message),
                   isTimed ? std::max(rate.bytes, rate.flops) / std::max(median, 1.0) : 0, false, Tone::Muted});
    const QString own =
        isTimed ? TuningPanel::tr("\nIts own samples had a median of %1. A machine's speed drifts, so the table shows "
                                  "the fastest one's time, multiplied by the ratio between the two.")
                      .arg(durationText(trial.ownMedian))
                : QString();
    const QString toolTip = detailsOf(trial) + own;
    for (RowModel::Item &item : row)
        item.toolTip = toolTip;
    return row;
}

} // namespace

TuningPanel::TuningPanel(MeasurementStore &measurements, QWidget *parent)
    : ChartPanel(measurements, parent)
    , m_stack(new QStackedWidget)
    , m_mode(new Segments({{tr("List"), tr("Every configuration; a click on a heading sorts them")},
                           {tr("Heat Map"), tr("The best time for each combination of two swept values")}}))
    , m_applyChosen(new QPushButton(tr("Apply Row")))
    , m_applyBest(new QPushButton(tr("Apply Best")))
    , m_summary(new LineLabel(QStringLiteral("tuningSummary")))
    , m_detail(new LineLabel(QStringLiteral("tuningDetail")))
    , m_table(new RowTable(QStringLiteral("configurations")))
    , m_map(new HeatMap)
{
    m_table->setAccessibleName(tr("Configurations"));
    QBoxLayout *row = makeRow();
    row->addWidget(m_mode);
    for (QComboBox *&box : m_names) {
        row->addWidget(box = new QComboBox);
        box->setAccessibleName(&box == m_names.data() ? tr("Across") : tr("Up"));
        box->setToolTip(box->accessibleName());
        box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
        connect(box, &QComboBox::activated, this, &TuningPanel::showMap);
    }
    row->addStretch();
    row->addWidget(m_applyChosen);
    row->addWidget(m_applyBest);
    m_stack->addWidget(m_table);
    m_stack->addWidget(m_map);
    QLabel *placeholder = makePlaceholder();
    followLanguage(placeholder, [placeholder] {
        placeholder->setText(tr("Tune (Ctrl+T) finds the fastest local size, and checks each one's "
                                "output.\nTo search defines too, list their values on the Sweep tab."));
    });
    m_stack->addWidget(placeholder);
    QBoxLayout *column = makeColumn(this);
    column->addLayout(row);
    for (LineLabel *label : {m_summary, m_detail}) {
        label->setContentsMargins(8, 0, 8, 2);
        column->addWidget(label);
    }
    column->addWidget(m_stack, 1);

    connect(m_mode, &Segments::clicked, this, &TuningPanel::refresh);
    connect(m_table, &RowTable::choiceChanged, this, &TuningPanel::refresh);
    // A button is disabled once it has done its work, and would pass the focus on to the choice of platform.
    for (const QPushButton *button : {m_applyBest, m_applyChosen})
        connect(button, &QPushButton::clicked, this, [this] { m_stack->currentWidget()->setFocus(); });
    connect(m_applyBest, &QPushButton::clicked, this, &TuningPanel::applyBest);
    connect(m_applyChosen, &QPushButton::clicked, this, [this] { this->measurements().apply(*chosen()); });
    follow({Study::Tuning}, [this] { showTrials(); });
    followStatus([this] { refresh(); });
}

ChartPanel::Contents TuningPanel::contents() const
{
    const TuningPtr tuning = measurements().tuning();
    return {"tuning",
            tuning ? m_map : nullptr,
            [=] { return csvOf(*tuning); },
            [=] { return jsonTextOf(*tuning); },
            {m_summary->text()},
            [=] { return t4TextOf(*tuning); }};
}

const Trial *TuningPanel::chosen() const
{
    const TuningPtr &tuning = measurements().tuning();
    const int row = m_table->chosenRow();
    return tuning && row >= 0 && std::cmp_less(row, tuning->trials.size()) ? &tuning->trials[row] : nullptr;
}

void TuningPanel::applyBest()
{
    if (const TuningPtr tuning = measurements().tuning();
        tuning && !tuning->best().empty() && !tuning->isUntunedFaster())
        measurements().apply(*tuning->best().front());
}

void TuningPanel::showTrials()
{
    const TuningPtr &tuning = measurements().tuning();
    QStringList headings;
    std::vector<RowModel::Row> rows;
    if (tuning) {
        for (const Axis &axis : tuning->space.axes)
            headings += qString(axis.name);
        std::ranges::transform(tuning->trials, std::back_inserter(rows), trialRow);
    }
    const auto resultColumn = static_cast<int>(headings.size());
    m_table->setRows(headings + QStringList{tr("Result"), tr("Median"), tr("To best"), tr("Rate or error")},
                     std::move(rows), resultColumn, Qt::AscendingOrder);

    if (const QStringList names = tuning ? HeatMap::namesOf(tuning->space) : m_listedNames;
        std::exchange(m_listedNames, names) != names) {
        const std::vector<int> order = HeatMap::byValueCount(tuning->space);
        for (std::size_t index = 0; index < m_names.size(); ++index) {
            m_names.at(index)->clear();
            m_names.at(index)->addItems(names);
            m_names.at(index)->setCurrentIndex(index < order.size() ? order[index] : -1);
        }
    }
    showMap();
}

void TuningPanel::showMap()
{
    const int across = m_names[0]->currentIndex();
    const int up = m_names[1]->currentIndex();
    m_map->setTuning(measurements().tuning(), across, up == across ? -1 : up);
}

void TuningPanel::refresh()
{
    const TuningPtr &tuning = measurements().tuning();
    const bool showsMap = m_mode->current() == 1;
    const bool isRunning = measurements().isRunning(Study::Tuning);
    m_stack->setCurrentIndex(tuning ? m_mode->current() : 2);
    m_mode->setEnabled(bool(tuning));
    for (QComboBox *box : m_names)
        box->setVisible(tuning && showsMap && box->count() > 2);
    m_summary->setVisible(bool(tuning));
    m_detail->setVisible(bool(tuning));
    m_applyChosen->setVisible(!showsMap);
    m_applyChosen->setEnabled(!isRunning && chosen() && chosen()->outcome.ok());

    const std::vector<const Trial *> best = tuning ? tuning->best() : std::vector<const Trial *>();
    const Setup &setup = state().document().setup();
    const bool isApplied = !best.empty() && tuning->applied(*best.front(), setup) == setup;
    const bool isOutdone = tuning && tuning->isUntunedFaster();
    m_applyBest->setEnabled(!best.empty() && !isApplied && !isOutdone);
    m_applyBest->setText(isApplied ? tr("✓ Best Is in Use") : isOutdone ? tr("Untuned Is Faster") : tr("Apply Best"));
    if (!tuning)
        return;

    const bool isStale = measurements().isStale(Study::Tuning);
    const bool gainsNothing = !best.empty() && tuning->untuned && tuning->untuned->standing >= Standing::Tied;
    const QString headline = qString(tuning->headline());
    m_summary->say(gainsNothing ? tr("No gain over untuned · %1").arg(headline) : headline,
                   isStale                              ? Tone::Muted
                   : tuning->isFinished && best.empty() ? Tone::Error
                                                        : Tone::Normal);
    const auto resumed = std::ranges::count_if(tuning->trials, &Trial::isResumed);
    if (isStale)
        m_detail->say(tr("Stale: this sweep is from before the last change"), Tone::Warning);
    else if (chosen() && !showsMap)
        m_detail->say(detailsOf(*chosen()), chosen()->outcome.ok() ? Tone::Muted : Tone::Error);
    else if (!tuning->notes.empty())
        m_detail->say(sentence(join(tuning->notes, "; ")), Tone::Warning);
    else if (!tuning->isFinished && !isRunning)
        m_detail->say(tr("Stopped. Tune (Ctrl+T) goes on from here"), Tone::Warning);
    else
        m_detail->say(qString(tuning->details())
                      + (resumed > 0 ? tr("; %1 from the stopped sweep").arg(resumed) : QString()));
}

} // namespace kernelpad
