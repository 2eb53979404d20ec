#include "ui/panels/arguments/ScalarSlider.h"

#include "ui/panels/buffers/CellText.h"
#include "ui/state/AppState.h"
#include "ui/widgets/Fields.h"
#include "ui/widgets/Strings.h"
#include "ui/widgets/Widgets.h"

#include <QBoxLayout>
#include <QSlider>
#include <QToolTip>

namespace kernelpad {
namespace {

constexpr int steps = 1000;

std::optional<std::pair<double, double>> endsIn(const QString &low, const QString &high)
{
    std::pair<double, double> ends;
    const auto read = [](const QString &text) { return qString(typedValue(text, ScalarType::Double)).toDouble(); };
    attempt([&] { ends = {read(low), read(high)}; });
    return ends.first < ends.second && std::isfinite(ends.second - ends.first) ? std::optional(ends) : std::nullopt;
}

/// With the value in the middle, and within what its type holds.
std::pair<double, double> endsAround(double value, ScalarType type)
{
    if (isFloating(type))
        return value == 0 || !std::isfinite(2 * value) ? std::pair(-1.0, 1.0)
                                                       : std::pair(std::min(0.0, 2 * value), std::max(0.0, 2 * value));
    const double largest = fullScaleOf(type);
    return {value < 0 ? std::max(2 * value, -largest - 1) : std::min(value, 1.0), std::clamp(2 * value, 10.0, largest)};
}

} // namespace

ScalarSlider::ScalarSlider(AppState &state, QWidget *parent)
    : QWidget(parent)
    , m_state(state)
    , m_label(new QLabel)
    , m_lowField(new Field(QStringLiteral("sliderLow"), tr("The slider's lower end")))
    , m_slider(new QSlider(Qt::Horizontal))
    , m_highField(new Field(QStringLiteral("sliderHigh"), tr("The slider's upper end")))
{
    m_label->setTextFormat(Qt::PlainText);
    m_label->setFont(Theme::monospace());
    m_slider->setObjectName(QStringLiteral("slider"));
    m_slider->setAccessibleName(tr("Value"));
    m_slider->setToolTip(tr("Drag to change the value. In Live (F6), the results follow"));
    QBoxLayout *row = makeRow();
    row->setContentsMargins(8, 4, 8, 0);
    row->addWidget(m_label);
    row->addWidget(new QLabel(tr("from")));
    row->addWidget(m_lowField);
    row->addWidget(m_slider, 1);
    row->addWidget(new QLabel(tr("to")));
    row->addWidget(m_highField);
    setLayout(row);
    for (Field *field : {m_lowField, m_highField}) {
        field->setFixedWidth(field->fontMetrics().averageCharWidth() * 10);
        field->setToolTip(field->accessibleName());
        connect(field, &Field::committed, this, &ScalarSlider::setEnds);
    }

    connect(m_slider, &QSlider::sliderPressed, this, [this] { ++m_gesture; });
    connect(m_slider, &QSlider::valueChanged, this, [this](int position) {
        m_waiting = valueAt(position);
        apply();
    });
    // Queued, since an edit from inside the application's state's own signal would start a job in the middle of ending
    // one.
    connect(&state, &AppState::statusChanged, this, &ScalarSlider::apply, Qt::QueuedConnection);
    connect(&state.results(), &ResultStore::planChanged, this, &ScalarSlider::refresh);
    connect(&state.document(), &Document::replaced, this, [this] {
        m_chosen.clear();
        m_name.clear();
        m_waiting.reset();
    });
    hide();
}

const PlannedArgument *ScalarSlider::scalar(const std::string &name) const
{
    const PlannedArgument *argument = m_state.results().plan() ? m_state.results().plan()->find(name) : nullptr;
    const auto type = argument && argument->info.isValue() ? argument->info.element() : std::nullopt;
    return type && type->lanes.size() == 1 && !type->isRecord ? argument : nullptr;
}

void ScalarSlider::choose(const std::string &name)
{
    if (scalar(name)) {
        m_chosen = name;
        refresh();
    }
}

void ScalarSlider::refresh()
{
    const Setup &setup = m_state.document().setup();
    const PlannedArgument *argument = scalar(m_chosen);
    for (const auto &[name, given] : setup.arguments)
        argument = argument || given.range.empty() ? argument : scalar(name);
    setVisible(argument);
    if (!argument || !argument->problem.ok() || m_slider->isSliderDown() || m_waiting)
        return;

    const bool isAnother = std::exchange(m_name, argument->info.name) != argument->info.name;
    m_gesture += isAnother ? 1 : 0;
    const ScalarType type = argument->data.type.lanes[0].type;
    const double value = toDouble(argument->data.at({}));
    const ArgumentValue *given = setup.arguments.find(m_name);
    const QString range = qString(given ? given->range : "");
    if (const auto ends = endsIn(range.section(u',', 0, 0), range.section(u',', 1)))
        std::tie(m_low, m_high) = *ends;
    else if (const double slack = (m_high - m_low) / steps;
             isAnother || !(value >= m_low - slack && value <= m_high + slack))
        std::tie(m_low, m_high) = endsAround(qString(argument->data.text({})).toDouble(), type);
    m_isWhole = !isFloating(type);

    m_label->setText(qString(m_name));
    m_slider->setAccessibleName(qString(m_name));
    m_lowField->showValue(formatNumber(m_low));
    m_highField->showValue(formatNumber(m_high));
    const QSignalBlocker blocker(m_slider);
    m_slider->setMaximum(m_isWhole ? static_cast<int>(std::clamp<double>(m_high - m_low, 1, steps)) : steps);
    m_slider->setPageStep(std::max(1, m_slider->maximum() / 20));
    const double fraction = std::isnan(value) ? 0 : std::clamp((value - m_low) / (m_high - m_low), 0.0, 1.0);
    m_slider->setValue(qRound(fraction * m_slider->maximum()));
}

/// With no more digits than tell one step from the next.
std::string ScalarSlider::valueAt(int position) const
{
    const double value = std::lerp(m_low, m_high, double(position) / m_slider->maximum());
    if (m_isWhole)
        return format("{:.0f}", std::round(value) + 0.0);
    const double unit = std::pow(10.0, std::floor(std::log10((m_high - m_low) / steps)));
    const std::string text = format("{:.15g}", std::round(value / unit) * unit + 0.0);
    return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

/// A run that is superseded shows nothing, so a fast drag would otherwise show nothing until it ends.
void ScalarSlider::apply()
{
    if (!m_waiting || m_state.jobs().awaitsLiveResult())
        return;
    const std::string value = *std::exchange(m_waiting, {});
    m_state.document().edit(
        tr("the value of %1").arg(qString(m_name)), [&](Setup &setup) { setup.arguments[m_name].assign(value); },
        m_gesture);
}

void ScalarSlider::setEnds()
{
    if (const auto ends = endsIn(m_lowField->text(), m_highField->text())) {
        m_state.document().edit(tr("the slider of %1").arg(qString(m_name)), [&](Setup &setup) {
            setup.arguments[m_name].range = format("{}, {}", ends->first, ends->second);
        });
        return;
    }
    QToolTip::showText(m_slider->mapToGlobal(QPoint()), tr("Enter the range as two numbers, the lower one first."),
                       m_slider);
    refresh();
}

} // namespace kernelpad
