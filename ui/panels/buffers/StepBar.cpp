#include "ui/panels/buffers/StepBar.h"

#include "ui/state/AppState.h"
#include "ui/widgets/Strings.h"
#include "ui/widgets/Widgets.h"

#include <QBoxLayout>
#include <QSlider>
#include <QSpinBox>

namespace kernelpad {

StepBar::StepBar(AppState &state, QWidget *parent)
    : QWidget(parent)
    , m_state(state)
    , m_number(new QSpinBox)
    , m_slider(new QSlider(Qt::Horizontal))
    , m_step(new LineLabel(QStringLiteral("scriptStep")))
{
    auto *title = new QLabel(tr("After step"));
    m_number->setObjectName(QStringLiteral("stepNumber"));
    m_number->setAccessibleName(title->text());
    m_number->setKeyboardTracking(false);
    m_slider->setAccessibleName(title->text());
    m_slider->setTracking(false); // Each step that is chosen costs a run.
    QBoxLayout *row = makeRow();
    row->setContentsMargins(8, 0, 8, 3);
    row->addWidget(title);
    row->addWidget(m_number);
    row->addWidget(m_slider, 1);
    row->addWidget(m_step, 1);
    setLayout(row);
    m_step->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);

    connect(m_slider, &QSlider::valueChanged, m_number, &QSpinBox::setValue);
    connect(m_number, &QSpinBox::valueChanged, this, [&state](int step) { state.jobs().runToStep(step); });
    connect(&state.results(), &ResultStore::resultChanged, this, &StepBar::refresh);
    connect(&state, &AppState::statusChanged, this, &StepBar::refresh);
    refresh();
}

void StepBar::refresh()
{
    const RunResultPtr &result = m_state.results().result();
    const bool isIdle = m_state.jobs().activity() == JobController::Activity::Idle;
    if (!isIdle && m_state.document().setup().script() && !m_state.jobs().isLive())
        return; // It stays where the user has put it.
    setVisible(result && result->plan->script && m_state.results().scriptSteps() > 0);
    if (isHidden())
        return;
    setEnabled(!m_state.results().isResultStale());
    const auto last = static_cast<int>(std::min<std::uint64_t>(m_state.results().scriptSteps(), INT_MAX));
    const int step = result->pausedAfter ? static_cast<int>(result->scriptSteps) : last;
    const QSignalBlocker quietNumber(m_number);
    const QSignalBlocker quietSlider(m_slider);
    m_number->setRange(0, last);
    m_slider->setRange(0, last);
    m_number->setSuffix(tr(" of %1").arg(last));
    m_number->setValue(step);
    m_slider->setValue(step);
    m_step->say(!result->pausedAfter           ? tr("the end of the script")
                : result->pausedAfter->empty() ? tr("before the first step")
                                               : qString(*result->pausedAfter),
                result->pausedAfter ? Tone::Normal : Tone::Muted);
}

} // namespace kernelpad
