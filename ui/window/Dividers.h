#pragma once

#include <QObject>

class QSplitter;

namespace kernelpad {

/// Makes the window's splitters, and remembers where the user has dragged them.
class Dividers : public QObject
{
public:
    using QObject::QObject;

    QSplitter *split(const char *name, Qt::Orientation orientation, std::pair<QWidget *, QWidget *> panels,
                     int firstPercent);
    static bool wasMoved(const char *name);
    void reset();

private:
    std::vector<std::pair<QSplitter *, double>> m_usual; ///< With the first panel's share.
};

} // namespace kernelpad
