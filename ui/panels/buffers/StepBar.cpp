#include "ui/panels/buffers/StepBar.h"

#include "ui/widgets/Strings.h"
#include "ui/widgets/Widgets.h"
#include "ui/state/Workbench.h"

#include <QBoxLayout>
#include <QSlider>
#include <QSpinBox>

namespace kernelpad {

StepBar::StepBar(Workbench &workbench, QWidget *parent)
    : QWidget(parent)
    , m_workbench(workbench)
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
    connect(m_number, &QSpinBox::valueChanged, this, [&workbench](int step) { workbench.runToStep(step); });
    connect(&workbench, &Workbench::resultChanged, this, &StepBar::refresh);
    connect(&workbench, &Workbench::statusChanged, this, &StepBar::refresh);
    refresh();
}

void StepBar::refresh()
{
    const RunResultPtr &result = m_workbench.result();
    const bool isIdle = m_workbench.activity() == Workbench::Activity::Idle;
    if (!isIdle && m_workbench.document().setup().hasScript() && !m_workbench.isLive())
        return; // It stays where the user has put it.
    setVisible(result && result->plan->script && m_workbench.scriptSteps() > 0);
    if (isHidden())
        return;
    setEnabled(!m_workbench.isResultStale());
    const auto last = static_cast<int>(std::min<std::uint64_t>(m_workbench.scriptSteps(), INT_MAX));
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
