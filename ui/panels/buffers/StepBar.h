#pragma once

#include <QWidget>

class QSlider;
class QSpinBox;

namespace kernelpad {

class LineLabel;
class AppState;

/// Chooses the step of a script after which the buffers are shown. Hidden while there is no run of a script.
class StepBar : public QWidget
{
    Q_OBJECT

public:
    explicit StepBar(AppState &state, QWidget *parent = nullptr);

private:
    void refresh();

    AppState &m_state;
    QSpinBox *m_number;
    QSlider *m_slider;
    LineLabel *m_step;
};

} // namespace kernelpad
