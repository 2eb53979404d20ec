#pragma once

#include <QWidget>

class QAbstractButton;
class QButtonGroup;

namespace kernelpad {

/// A row of joined buttons, of which one is chosen.
class Segments : public QWidget
{
    Q_OBJECT

public:
    /// Each choice is a button's title and its tooltip.
    explicit Segments(const QList<std::pair<QString, QString>> &choices, QWidget *parent = nullptr);

    int current() const;
    /// Does not emit clicked().
    void setCurrent(int index);
    QAbstractButton &button(int index) const;

signals:
    void clicked(int index);

private:
    QButtonGroup *m_group;
};

} // namespace kernelpad
