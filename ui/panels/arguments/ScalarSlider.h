#pragma once

#include <QWidget>

#include <optional>

class QLabel;
class QSlider;

namespace kernelpad {

struct PlannedArgument;
class Field;
class AppState;

/// A slider that sets a scalar argument to a value within a range. One drag is one step of Undo.
class ScalarSlider : public QWidget
{
    Q_OBJECT

public:
    explicit ScalarSlider(AppState &state, QWidget *parent = nullptr);

    /// Attaches the slider to the named argument, if that is a scalar. Until one is chosen, the slider shows the first
    /// scalar that has a range, or is hidden.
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
    std::string m_name; ///< The name of the argument that the slider shows.
    double m_low = 0;
    double m_high = 0;
    bool m_isWhole = false;
    int m_gesture = 0;
    /// The latest value, held back until Live has shown the result of the previous one.
    std::optional<std::string> m_waiting;
};

} // namespace kernelpad
