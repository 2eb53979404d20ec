#pragma once

#include <QWidget>

#include <optional>

class QLabel;
class QSlider;

namespace kernelpad {

struct PlannedArgument;
class Field;
class AppState;

/// Drags the value of a scalar argument between two ends. One drag is one step of Undo.
class ScalarSlider : public QWidget
{
    Q_OBJECT

public:
    explicit ScalarSlider(AppState &state, QWidget *parent = nullptr);

    /// Has no effect unless that argument is a scalar. Until then it is the first that has a range, or none.
    void choose(const std::string &name);

private:
    const PlannedArgument *scalar(const std::string &name) const;
    void refresh();
    std::string valueAt(int position) const;
    void apply();
    void setEnds();

    AppState &m_state;
    QLabel *m_label;
    Field *m_lowField;
    QSlider *m_slider;
    Field *m_highField;
    std::string m_chosen;
    std::string m_name; ///< Of the argument on show.
    double m_low = 0;
    double m_high = 0;
    bool m_isWhole = false;
    int m_gesture = 0;
    std::optional<std::string> m_waiting; ///< The latest value, while Live has not yet shown the one before.
};

} // namespace kernelpad
