#include "ui/panels/tune/HeatMap.h"

#include "ui/widgets/ChartStyle.h"
#include "ui/widgets/Strings.h"
#include "ui/widgets/Theme.h"

#include <qcustomplot.h>

#include <numeric>

namespace kernelpad {
namespace {

std::size_t partCount(const Axis &axis)
{
    std::size_t count = 1;
    for (const std::string &value : axis.values)
        count = std::max(count, axis.isLocal() ? split(value, 'x').size() : 1);
    return count;
}

/// One for each of HeatMap::namesOf().
QStringList coordinatesOf(const Space &space, const Configuration &values)
{
    QStringList coordinates;
    for (std::size_t index = 0; index < values.size(); ++index) {
        const std::size_t count = partCount(space.axes[index]);
        const QString value = qString(values[index]);
        const QStringList parts = count > 1 ? value.split(u'x') : QStringList{value};
        for (std::size_t part = 0; part < count; ++part)
            coordinates += parts.value(static_cast<qsizetype>(part), value == u"auto" ? value : QStringLiteral("1"));
    }
    return coordinates;
}

} // namespace

HeatMap::HeatMap(QWidget *parent)
    : ChartView(QStringLiteral("heatMap"), tr("Kernel time by two of the swept values"), parent)
{
    for (QCPAxis *axis : {plot().xAxis, plot().yAxis})
        axis->grid()->setVisible(false);
    plot().axisRect()->setMinimumMargins({0, 4, 8, 0});
}

QStringList HeatMap::namesOf(const Space &space)
{
    QStringList names;
    for (const Axis &axis : space.axes) {
        const std::size_t count = partCount(axis);
        for (std::size_t part = 0; part < count; ++part)
            names += qString(count > 1 ? splitWords(localNames).at(part) : axis.name);
    }
    return names;
}

std::vector<int> HeatMap::byValueCount(const Space &space)
{
    std::vector<std::size_t> counts;
    for (const Axis &axis : space.axes)
        counts.insert(counts.end(), partCount(axis), axis.values.size());
    std::vector<int> order(counts.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](int position) { return counts[position]; });
    return order;
}

void HeatMap::setTuning(TuningPtr tuning, int across, int up)
{
    const bool isNew = std::exchange(m_names, {across, up}) != std::array{across, up} || !m_tuning;
    m_tuning = std::move(tuning);
    redraw(isNew);
}

void HeatMap::draw()
{
    if (!m_tuning)
        return;
    std::array<QStringList, 2> labels;
    std::map<std::pair<QString, QString>, const Trial *> cells;
    double slowest = 1.2; // So that ties look alike.
    for (const Trial &trial : m_tuning->trials) {
        const QStringList coordinates = coordinatesOf(m_tuning->space, trial.values);
        const Trial *&best = cells[{coordinates.value(m_names[0]), coordinates.value(m_names[1])}];
        best = !best || trial.rank() < best->rank() ? &trial : best;
    }
    for (const auto &[place, trial] : cells) {
        labels[0] += place.first;
        labels[1] += place.second;
        slowest = std::max(slowest, trial->ratio.median);
    }
    for (const std::size_t side : {0, 1}) {
        QStringList &texts = labels.at(side);
        texts.removeDuplicates();
        std::ranges::sort(texts, {}, [](const QString &text) { return std::pair(text.toDouble(), text); });
        QCPAxis *axis = side == 0 ? plot().xAxis : plot().yAxis;
        axis->setTicker(categoryTicker(texts));
        axis->setLabel(namesOf(m_tuning->space).value(m_names.at(side)));
        fit(axis, -0.5, std::max(double(texts.size()), 1.0) - 0.5);
    }
    plot().xAxis->setLabel(tr("%1 · ★ best, ☆ tied, deeper colour is faster%2")
                               .arg(plot().xAxis->label(), cells.size() < m_tuning->trials.size()
                                                               ? tr(" · the best result for each pair")
                                                               : QString()));
    const bool hasRoom = labels[0].size() <= 10 && labels[1].size() <= 12;
    for (const auto &[place, trial] : cells)
        drawCell({double(labels[0].indexOf(place.first)), double(labels[1].indexOf(place.second))}, *trial, slowest,
                 hasRoom);
}

void HeatMap::drawCell(QPointF at, const Trial &trial, double slowest, bool hasRoom)
{
    const Theme &theme = Theme::current();
    const bool isRanked = trial.isTimed() && trial.ratio.median > 0;
    const double speed = isRanked ? 1 - std::clamp(std::log(trial.ratio.median) / std::log(slowest), 0.0, 1.0) : 0;
    const QRectF area(at - QPointF(0.5, 0.5), QSizeF(1, 1));
    auto *cell = new QCPItemRect(&plot());
    cell->topLeft->setCoords(area.topLeft());
    cell->bottomRight->setCoords(area.bottomRight());
    cell->setPen(QPen(theme.base));
    cell->setBrush(isRanked ? theme.tint(theme.accent, float(0.08 + 0.92 * speed * speed))
                            : theme.tint(trial.outcome.ok() ? theme.muted : theme.error));

    const QString mark = trial.standing >= Trial::Standing::Tied
                             ? (trial.standing == Trial::Standing::Best ? QStringLiteral("★ ") : QStringLiteral("☆ "))
                         : trial.outcome.ok() ? QString()
                                              : QStringLiteral("✗ ");
    const QString text = trial.isTimed() ? durationText(trial.timing.time.median) : qString(trial.summary());
    QFont small = font();
    small.setPointSizeF(small.pointSizeF() * 0.88);
    addLabel(at, hasRoom ? mark + text : mark, Qt::AlignCenter,
             !trial.outcome.ok() ? theme.error
             : speed > 0.8       ? theme.base
                                 : theme.text)
        ->setFont(small);
    addTip(area, qString(format("{}\n{}{}", m_tuning->space.describe(trial.values),
                                trial.isTimed() ? text.toStdString() + ", " : "",
                                trial.outcome.ok() ? trial.summary() : trial.outcome.message)));
}

} // namespace kernelpad
