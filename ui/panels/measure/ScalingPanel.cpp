#include "ui/panels/measure/ScalingPanel.h"

#include "core/features/measure/Tables.h"
#include "ui/widgets/ChartStyle.h"
#include "ui/widgets/Fields.h"
#include "ui/widgets/Segments.h"
#include "ui/widgets/Strings.h"
#include "ui/widgets/Widgets.h"

#include <qcustomplot.h>

#include <ranges>
#include <set>

namespace kernelpad {

ScalingChart::ScalingChart(QWidget *parent)
    : ChartView(QStringLiteral("scalingChart"), tr("Time or throughput against a value"), parent)
{}

void ScalingChart::setScaling(ScalingPtr scaling, Quantity quantity)
{
    const bool isNew = std::exchange(m_quantity, quantity) != quantity || !m_scaling;
    m_scaling = std::move(scaling);
    redraw(isNew);
}

std::map<std::string, double> ScalingChart::placeValues()
{
    const std::vector<std::string> &values = m_scaling->axis.values;
    const bool areNumbers = std::ranges::all_of(values, [](const std::string &value) { return numberIn(value) > 0; });
    std::map<std::string, double> places;
    QStringList labels;
    for (const std::string &value : values) {
        places[value] = areNumbers ? *numberIn(value) : double(labels.size());
        labels += qString(value);
    }
    QCPAxis *axis = plot().xAxis;
    axis->setLabel(qString(m_scaling->axis.name));
    if (areNumbers) {
        const auto [low, high] = std::ranges::minmax(places | std::views::values);
        // At the values that were measured, as far as their labels have room.
        const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
        const double leastStep = std::pow(high / low, 1.0 / 7);
        std::set<double> measured;
        std::ranges::copy(places | std::views::values, std::inserter(measured, measured.end()));
        for (double next = 0; const double value : measured) {
            if (value < next)
                continue;
            ticker->addTick(value, value >= 1000 && value < 1e15 ? qString(formatCount(std::llround(value)))
                                                                 : QString::number(value));
            next = value * leastStep;
        }
        axis->setTicker(ticker);
        fitLogarithmic(axis, low, high);
    } else {
        axis->setScaleType(QCPAxis::stLinear);
        axis->setTicker(categoryTicker(labels, 8));
        fit(axis, -0.5, double(values.size()) - 0.5);
    }
    return places;
}

double ScalingChart::heightOf(const Scaling::Point &point, double nanoseconds) const
{
    const double time = std::max(nanoseconds, 1.0);
    return m_quantity == Quantity::Time
               ? time
               : 1e9 * (m_quantity == Quantity::Bytes ? point.work.movedBytes() : point.work.flops) / time;
}

void ScalingChart::draw()
{
    if (!m_scaling)
        return;
    const Theme &theme = Theme::current();
    const std::array colors{theme.accent, theme.literal, theme.good, theme.keyword, theme.function};
    constexpr std::array shapes{QCPScatterStyle::ssDisc, QCPScatterStyle::ssSquare, QCPScatterStyle::ssTriangle,
                                QCPScatterStyle::ssDiamond};
    const std::map<std::string, double> places = placeValues();
    std::vector<double> heights;
    for (std::size_t index = 0; index < m_scaling->lines.size(); ++index) {
        const Scaling::Line &line = m_scaling->lines[index];
        std::vector<Scaling::Point> points = line.points;
        std::erase_if(points, [this](const Scaling::Point &point) {
            return point.timing.samples == 0 || heightOf(point, 1) <= 0;
        });
        std::ranges::sort(points, {}, [&](const Scaling::Point &point) { return places.at(point.value); });
        std::array<QVector<double>, 4> columns;
        auto &[x, y, below, above] = columns;
        for (const Scaling::Point &point : points) {
            const Interval &time = point.timing.time;
            const QPointF at(places.at(point.value), heightOf(point, time.median));
            const auto [low, high] = std::minmax({heightOf(point, time.low), heightOf(point, time.high)});
            x += at.x();
            y += heights.emplace_back(at.y());
            below += at.y() - low;
            above += high - at.y();
            addTip({at, at},
                   qString(trimmed(format("{}, {} = {}\n{}, {}\n{}\n{}", line.label, m_scaling->axis.name, point.value,
                                          formatDuration(time.median),
                                          formatTimeInterval(time)
                                              + (point.timing.clock == Clock::Host ? ", by the host's clock" : ""),
                                          formatRates(point.work, time.median), point.outcome.message))));
            if (!point.outcome.ok())
                addLabel(at, tr("✗"), Qt::AlignHCenter | Qt::AlignBottom, theme.error);
        }
        QCPGraph *graph = addLine(x, y, QPen(colors.at(index % colors.size())));
        graph->setScatterStyle(QCPScatterStyle(shapes.at(index % shapes.size()), 7));
        addErrorBars(graph, below, above);
        addToLegend(graph, qString(shortened(line.label, 36))
                               + (points.empty() && !line.points.empty() ? tr(" (no times)") : QString()));
    }
    plot().yAxis->setTicker(QSharedPointer<LogTicker>::create([quantity = m_quantity](double value) {
        return quantity == Quantity::Time ? durationText(value)
                                          : qString(formatRate(value, quantity == Quantity::Bytes ? "B/s" : "FLOP/s"));
    }));
    fitLogarithmic(plot().yAxis, heights.empty() ? 1e3 : std::ranges::min(heights),
                   heights.empty() ? 1e6 : std::ranges::max(heights));
}

ScalingPanel::ScalingPanel(MeasurementStore &measurements, QWidget *parent)
    : ChartPanel(measurements, parent)
    , m_stack(new QStackedWidget)
    , m_vary(new Field(QStringLiteral("vary"), tr("What to vary")))
    , m_quantity(new Segments({{tr("Time"), tr("The median time")},
                               {tr("B/s"), tr("Bytes a second")},
                               {tr("FLOP/s"), tr("Operations per second; needs their count on the Measure tab")}}))
    , m_note(new LineLabel(QStringLiteral("scalingNote")))
    , m_chart(new ScalingChart)
{
    m_vary->setPlaceholderText(tr("such as n = 1024..1048576"));
    m_vary->setToolTip(tr("An argument, a parameter or a define, and its values.\nWrite 16..256 to double, 1..81 * 3 "
                          "to triple, 0..30 + 10 to add 10, or a list with commas."));
    auto *go = new QPushButton(tr("Measure"));
    QBoxLayout *row = makeRow();
    row->addWidget(new QLabel(tr("Vary")));
    row->addWidget(m_vary, 1);
    row->addWidget(go);
    row->addWidget(m_quantity);
    m_note->setContentsMargins(8, 0, 8, 3);
    m_stack->addWidget(makePlaceholder(tr("Charts the kernel against an argument, such as the problem's size.\nEach "
                                          "kernel or device in the Measure tab's “Compare with” gets a line too.")));
    m_stack->addWidget(m_chart);
    QBoxLayout *column = makeColumn(this);
    column->addLayout(row);
    column->addWidget(m_note);
    column->addWidget(m_stack, 1);

    connect(m_vary, &Field::committed, this, [this](const std::string &text) {
        state().document().edit(tr("what to vary"), [&](Setup &setup) { setup.bench.vary = text; });
    });
    connect(m_vary, &QLineEdit::returnPressed, go, &QPushButton::click);
    connect(go, &QPushButton::clicked, this, [&measurements] {
        commitTyping();
        measurements.start(Study::Scaling);
    });
    const auto showChart = [this] {
        m_chart->setScaling(this->measurements().scaling(), static_cast<ScalingChart::Quantity>(m_quantity->current()));
    };
    connect(m_quantity, &Segments::clicked, this, [=, this] {
        showChart();
        refresh();
    });
    follow({Study::Scaling}, showChart);
    followStatus([this] { refresh(); });
}

ChartPanel::Contents ScalingPanel::contents() const
{
    return {"scaling", measurements().scaling() ? m_chart : nullptr,
            [this] { return csvOf(*measurements().scaling()); }};
}

void ScalingPanel::refresh()
{
    const ScalingPtr &scaling = measurements().scaling();
    m_vary->showValue(state().document().setup().bench.vary);
    m_stack->setCurrentIndex(scaling ? 1 : 0);
    QStringList faults;
    Workload work;
    for (const Scaling::Line &line : scaling ? scaling->lines : std::vector<Scaling::Line>()) {
        for (const Scaling::Point &point : line.points) {
            work = point.timing.samples > 0 ? point.work : work;
            if (!point.outcome.ok())
                faults += qString(
                    format("✗ {} at {} = {}: {}", line.label, scaling->axis.name, point.value, point.outcome.message));
        }
    }
    const auto quantity = static_cast<ScalingChart::Quantity>(m_quantity->current());
    if (scaling && measurements().isStale(Study::Scaling))
        m_note->say(tr("Stale: this is from before the last change"), Tone::Warning);
    else if (!faults.isEmpty())
        m_note->say(
            (faults.size() > 1 ? tr("%1 points fail; hover here for the list.\n").arg(faults.size()) : QString())
                + faults.join(u'\n'),
            Tone::Error);
    else if (scaling && quantity == ScalingChart::Quantity::Flops && work.flops <= 0)
        m_note->say(tr("Give the kernel's operations on the Measure tab first"), Tone::Warning);
    else if (scaling && quantity == ScalingChart::Quantity::Bytes && work.movedBytes() <= 0)
        m_note->say(tr("Give the bytes that the kernel moves on the Measure tab first"), Tone::Warning);
    else
        m_note->say({});
    m_note->setVisible(!m_note->text().isEmpty());
}

} // namespace kernelpad
