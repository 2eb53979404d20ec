#include "ui/widgets/Divider.h"

namespace kernelpad {

Divider::Divider(const char *name, Qt::Orientation orientation, QWidget *first, QWidget *second)
    : QSplitter(orientation)
{
    setObjectName(QLatin1String(name));
    addWidget(first);
    addWidget(second);
    setChildrenCollapsible(false);
    connect(this, &QSplitter::splitterMoved, this, [this] {
        const QList<int> lengths = sizes();
        m_share->set(double(lengths[0]) / (lengths[0] + lengths[1]));
    });
}

void Divider::follow(const Setting<double> &share)
{
    m_share = &share;
    constexpr int whole = 10000; // More than any screen, so that the sizes are scaled down in proportion.
    const double stored = share.get();
    const int first = qRound(whole * (stored > 0 && stored < 1 ? stored : share.usual));
    setSizes({first, whole - first});
}

} // namespace kernelpad
