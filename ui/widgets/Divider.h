#pragma once

#include "ui/widgets/Settings.h"

#include <QSplitter>

namespace kernelpad {

/// A splitter of two panels that remembers where the user has dragged it.
class Divider : public QSplitter
{
public:
    Divider(const char *name, Qt::Orientation orientation, QWidget *first, QWidget *second);

    /// Gives the first panel the fraction of the space that `share` holds, and stores later drags in that setting.
    void follow(const Setting<double> &share);

private:
    const Setting<double> *m_share = nullptr;
};

} // namespace kernelpad
