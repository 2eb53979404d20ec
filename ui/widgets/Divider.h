#pragma once

#include "ui/widgets/Settings.h"

#include <QSplitter>

namespace kernelpad {

/// A splitter of two panels that remembers where the user has dragged it.
class Divider : public QSplitter
{
public:
    Divider(const char *name, Qt::Orientation orientation, QWidget *first, QWidget *second);

    /// Moves to the first panel's share in that setting, and from now on stores it there.
    void follow(const Setting<double> &share);

private:
    const Setting<double> *m_share = nullptr;
};

} // namespace kernelpad
