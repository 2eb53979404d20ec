#include "ui/panels/measure/HistoryPanel.h"

#include "core/features/measure/Tables.h"
#include "core/features/measure/VersionDifference.h"
#include "ui/widgets/ChartStyle.h"
#include "ui/widgets/DifferenceColours.h"
#include "ui/widgets/RowTable.h"
#include "ui/widgets/Segments.h"
#include "ui/widgets/Verdict.h"
#include "ui/widgets/Widgets.h"

#include <qcustomplot.h>

namespace kernelpad {
namespace {

QString detailsOf(const Version &version)
{
    if (version.timing.samples == 0)
        return HistoryPanel::tr("Version %1 was kept when another was restored, and is not timed").arg(version.number);
    const Interval &time = version.timing.time;
    return qString(
        trimmed(format("Version {}: {} on {}\n{}, {}, {} caches\n{}\n{}\n{}", version.number, version.kernel,
                       version.device, formatDuration(time.median), formatTimeInterval(time),
                       version.isCold ? "cold" : "warm", formatRates(version.work, time.median),
                       version.correctness.message, version.timeComparison ? version.timeComparison->text() : "")));
}

RowModel::Item comparisonOf(const Version &version, const History &history)
{
    const int baseline = history.baseline;
    constexpr double last = std::numeric_limits<double>::max();
    if (version.number == baseline)
        return {HistoryPanel::tr("★ the baseline"), 1};
    const std::optional<BaselineRatio> toBaseline = history.ratioOf(version);
    if (toBaseline && !toBaseline->isFromTurns())
        return {qString(toBaseline->text()), toBaseline->ratio.median, false, Tone::Muted};
    if (!version.timeComparison)
        return {{}, last};
    const TimeComparison &timeComparison = *version.timeComparison;
    if (!timeComparison.problem.ok())
        return {HistoryPanel::tr("not compared"), last, false, Tone::Error};
    const Interval &ratio = timeComparison.ratio;
    // The interval is in the tooltip, so that the two times fit.
    QString text = paceOf(ratio) == Pace::Indistinguishable ? HistoryPanel::tr("indistinguishable")
                   : ratio.median < 1 ? HistoryPanel::tr("%1× faster").arg(1 / ratio.median, 0, 'f', 2)
                                      : HistoryPanel::tr("%1× slower").arg(ratio.median, 0, 'f', 2);
    text += HistoryPanel::tr(": %1 against %2")
                .arg(durationText(timeComparison.own.time.median), durationText(timeComparison.other.time.median));
    if (timeComparison.version != baseline)
        text = HistoryPanel::tr("v%1: %2").arg(timeComparison.version).arg(text);
    return {timeComparison.hasSameInputs ? text : HistoryPanel::tr("other inputs: %1").arg(text), ratio.median, false,
            toneOf(timeComparison)};
}

RowModel::Row rowOf(const Version &version, const History &history)
{
    const Correctness::Result result = version.correctness.result;
    const double median = version.timing.time.median;
    const QDateTime when = QDateTime::fromString(qString(version.time), Qt::ISODate).toLocalTime();
    RowModel::Row row{{QString::number(version.number), version.number, true},
                      {version.timing.samples ? durationText(median) : HistoryPanel::tr("not timed"), median, true},
                      comparisonOf(version, history),
                      {result == Correctness::Result::Right   ? HistoryPanel::tr("✓ right")
                       : result == Correctness::Result::Wrong ? HistoryPanel::tr("✗ wrong")
                                                              : HistoryPanel::tr("unchecked"),
                       {},
                       false,
                       result == Correctness::Result::Right   ? Tone::Good
                       : result == Correctness::Result::Wrong ? Tone::Error
                                                              : Tone::Muted},
                      {when.toString(when.date() == QDate::currentDate() ? u"HH:mm" : u"yyyy-MM-dd"),
                       double(when.toSecsSinceEpoch()), false, Tone::Muted},
                      {qString(history.changesIn(version))}};
    row.front().text += version.name.empty() ? QString() : u' ' + qString(version.name);
    row.front().isNumber = false;
    const QString toolTip = detailsOf(version) + u'\n' + HistoryPanel::tr("Changed: %1").arg(row.back().text);
    for (RowModel::Item &item : row)
        item.toolTip = toolTip;
    return row;
}

} // namespace

HistoryChart::HistoryChart(const MeasurementStore &measurements, QWidget *parent)
    : ChartView(QStringLiteral("historyChart"), tr("Kernel time by version"), parent)
    , m_measurements(measurements)
{
    plot().xAxis->setTicker(QSharedPointer<CountTicker>::create());
    plot().xAxis->setLabel(tr("version"));
    plot().yAxis->setTicker(QSharedPointer<LogTicker>::create(durationText));
}

void HistoryChart::draw()
{
    const Theme &theme = Theme::current();
    const History &history = m_measurements.history();
    QVector<double> numbers;
    QVector<double> medians;
    QVector<double> below;
    QVector<double> above;
    for (const Version &version : history.versions()) {
        const Interval &time = version.timing.time;
        if (time.median <= 0)
            continue;
        const QPointF at(version.number, time.median);
        numbers += at.x();
        medians += at.y();
        below += time.median - time.low;
        above += time.high - time.median;
        addTip({at, at}, detailsOf(version));
        if (version.correctness.isWrong())
            addLabel(at, tr("✗ wrong"), Qt::AlignLeft | Qt::AlignBottom, theme.error);
        if (version.number == history.baseline) {
            addLine({0, 2.0 * history.versions().back().number + 1}, {at.y(), at.y()},
                    QPen(theme.muted, 1, Qt::DashLine));
            addLabel(at, tr("★ baseline"), Qt::AlignLeft | Qt::AlignTop, theme.muted);
        }
    }
    if (numbers.isEmpty())
        return;
    QCPGraph *graph = addLine(numbers, medians, QPen(theme.accent));
    graph->setScatterStyle(QCPScatterStyle(QCPScatterStyle::ssDisc, 7));
    addErrorBars(graph, below, above);
    fit(plot().xAxis, numbers.first() - 0.5, numbers.last() + 0.8);
    fitLogarithmic(plot().yAxis, std::ranges::min(medians) / 1.1, std::ranges::max(medians) * 1.1);
}

HistoryPanel::HistoryPanel(MeasurementStore &measurements, QWidget *parent)
    : ChartPanel(measurements, parent)
    , m_stack(new QStackedWidget)
    , m_mode(new Segments({{tr("Versions"), tr("All versions")},
                           {tr("Chart"), tr("Their times")},
                           {tr("Source"), tr("The chosen version's source and values")},
                           {tr("Changes"), tr("How the chosen version differs from another")}}))
    , m_note(new LineLabel(QStringLiteral("historyNote")))
    , m_pin(new QPushButton)
    , m_restore(new QPushButton(tr("Restore")))
    , m_name(new QPushButton(tr("Name…")))
    , m_table(new RowTable(QStringLiteral("versions")))
    , m_chart(new HistoryChart(measurements))
    , m_source(makeLogView(QStringLiteral("versionSource")))
    , m_other(new QComboBox)
    , m_difference(makeLogView(QStringLiteral("versionChanges")))
{
    m_pin->setToolTip(tr("Each Profile then also times this version, and says which is faster"));
    m_restore->setToolTip(tr("Restores this version's source and values. The current ones are kept as a new version"));
    m_table->setAccessibleName(tr("Versions"));
    m_source->setAccessibleName(tr("The version's source"));
    QBoxLayout *row = makeRow();
    row->addWidget(m_mode);
    row->addWidget(m_note, 1);
    row->addWidget(m_name);
    row->addWidget(m_pin);
    row->addWidget(m_restore);
    m_other->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_other->setObjectName(QStringLiteral("otherVersion"));
    m_other->setAccessibleName(tr("The version to compare with"));
    m_difference->setAccessibleName(tr("The changes"));
    new DifferenceColours(m_difference->document());
    auto *changes = new QWidget;
    QBoxLayout *choice = makeRow();
    choice->addWidget(new QLabel(tr("Changes since")));
    choice->addWidget(m_other);
    choice->addStretch(1);
    QBoxLayout *parts = makeColumn(changes);
    parts->addLayout(choice);
    parts->addWidget(m_difference, 1);
    for (QWidget *page : std::initializer_list<QWidget *>{m_table, m_chart, m_source, changes})
        m_stack->addWidget(page);
    m_stack->addWidget(makePlaceholder(tr("Each Profile (F9) keeps the source and its time here.\nPin one as the "
                                          "baseline, and later ones are called faster, slower or indistinguishable.")));
    QBoxLayout *column = makeColumn(this);
    column->addLayout(row);
    column->addWidget(m_stack, 1);

    connect(m_mode, &Segments::clicked, this, &HistoryPanel::showChoice);
    connect(m_table, &RowTable::choiceChanged, this, &HistoryPanel::showChoice);
    connect(m_other, &QComboBox::activated, this, &HistoryPanel::showDifference);
    connect(m_name, &QPushButton::clicked, this, &HistoryPanel::nameChosen);
    connect(m_pin, &QPushButton::clicked, this, &HistoryPanel::pinChosen);
    connect(m_restore, &QPushButton::clicked, this, &HistoryPanel::restoreChosen);
    connect(&measurements, &MeasurementStore::historyChanged, this, &HistoryPanel::showVersions);
    showVersions();
}

ChartPanel::Contents HistoryPanel::contents() const
{
    return {"history", measurements().history().versions().empty() ? nullptr : m_chart,
            [this] { return csvOf(measurements().history()); }};
}

const Version *HistoryPanel::chosen() const
{
    const std::vector<Version> &versions = measurements().history().versions();
    const int row = m_table->chosenRow();
    return row >= 0 && std::cmp_less(row, versions.size()) ? &versions[row] : nullptr;
}

void HistoryPanel::pinChosen()
{
    if (const Version *version = chosen())
        measurements().pin(version->number == measurements().history().baseline ? 0 : version->number);
}

void HistoryPanel::restoreChosen()
{
    if (const Version *version = chosen())
        measurements().restore(version->number);
}

void HistoryPanel::nameChosen()
{
    if (!chosen())
        return;
    QDialog *dialog = makeDialog(tr("Name version %1").arg(chosen()->number), this);
    auto *name = new QLineEdit(qString(chosen()->name));
    auto *form = new QFormLayout(dialog);
    form->addRow(tr("&Name"), name);
    addOkAndCancel(*dialog, *form);
    connect(dialog, &QDialog::accepted, this, [this, name, number = chosen()->number] {
        if (const Outcome outcome = attempt([&] { measurements().rename(number, name->text().toStdString()); });
            !outcome.ok())
            emit measurements().warned(tr("The version was not named. %1").arg(sentence(outcome.message)));
    });
    dialog->open();
}

void HistoryPanel::showDifference()
{
    const Version *other = measurements().history().find(m_other->currentData().toInt());
    const std::string text = other && chosen() ? differenceBetween(*other, *chosen()) : "";
    m_difference->setPlainText(!other         ? tr("There is no other version yet.")
                               : text.empty() ? tr("Nothing has changed.")
                                              : qString(text));
}

void HistoryPanel::showVersions()
{
    const History &history = measurements().history();
    std::vector<RowModel::Row> rows;
    rows.reserve(history.versions().size());
    for (const Version &version : history.versions())
        rows.push_back(rowOf(version, history));
    m_table->setRows({tr("No."), tr("Median"), tr("Against the baseline"), tr("Output"), tr("When"), tr("Changed")},
                     std::move(rows), 0, Qt::DescendingOrder);
    const int newest = history.versions().empty() ? 0 : history.versions().back().number;
    const bool hasNews =
        std::exchange(m_newest, newest) != newest && newest > 0 && history.versions().back().timing.samples > 0;
    if (hasNews || !chosen())
        m_table->chooseRow(static_cast<int>(history.versions().size()) - 1);
    m_chart->redraw(true);
    showChoice();
}

void HistoryPanel::showChoice()
{
    const History &history = measurements().history();
    const Version *version = chosen();
    m_stack->setCurrentIndex(history.versions().empty() ? m_stack->count() - 1 : m_mode->current());
    m_mode->setEnabled(!history.versions().empty());
    m_pin->setText(version && version->number == history.baseline ? tr("Unpin") : tr("Pin as Baseline"));
    m_pin->setEnabled(version);
    m_restore->setEnabled(version);
    m_name->setEnabled(version);
    if (version && m_stack->currentWidget()->isAncestorOf(m_difference)) {
        m_other->clear();
        for (const Version &other : history.versions()) {
            if (&other != version)
                m_other->addItem(tr("version %1 %2").arg(other.number).arg(qString(other.name)).trimmed(),
                                 other.number);
        }
        m_other->setCurrentIndex(std::max(0, m_table->chosenRow() - 1));
        showDifference();
    }
    m_note->say(version                          ? tr("Version %1").arg(version->number)
                : measurements().isHistoryBusy() ? tr("Reading the history…")
                                                 : QString());
    m_note->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    // Laying out a long source takes a while, so it is whole only while it is on show.
    const std::size_t limit = m_stack->currentWidget() == m_source ? maxSourceBytes : 20000;
    m_source->setPlainText(version ? qString(shortened(version->source(), limit)) + tr("\n――― its values ―――\n")
                                         + qString(valuesTextOf(*version))
                                   : QString());
}

} // namespace kernelpad
