#include "ui/window/Dividers.h"

#include <QSettings>
#include <QSplitter>

namespace kernelpad {
namespace {

constexpr auto dividersKey = "window/dividers";

QString dividerKeyOf(const char *name)
{
    return QStringLiteral("%1/%2").arg(QLatin1String(dividersKey), QLatin1String(name));
}

void divideAt(QSplitter &splitter, double share)
{
    constexpr int whole = 10000; // More than any screen, so that the sizes are scaled down in proportion.
    const int first = qRound(whole * (share > 0 && share < 1 ? share : 0.5));
    splitter.setSizes({first, whole - first});
}

} // namespace

QSplitter *Dividers::split(const char *name, Qt::Orientation orientation, std::pair<QWidget *, QWidget *> panels,
                           int firstPercent)
{
    auto *splitter = new QSplitter(orientation);
    splitter->setObjectName(QLatin1String(name));
    splitter->addWidget(panels.first);
    splitter->addWidget(panels.second);
    splitter->setChildrenCollapsible(false);
    const double usual = m_usual.emplace_back(splitter, firstPercent / 100.0).second;
    divideAt(*splitter, QSettings().value(dividerKeyOf(name), usual).toDouble());
    connect(splitter, &QSplitter::splitterMoved, this, [splitter, key = dividerKeyOf(name)] {
        const QList<int> sizes = splitter->sizes();
        QSettings().setValue(key, double(sizes[0]) / (sizes[0] + sizes[1]));
    });
    return splitter;
}

bool Dividers::wasMoved(const char *name)
{
    return QSettings().contains(dividerKeyOf(name));
}

void Dividers::reset()
{
    QSettings().remove(dividersKey);
    for (const auto &[splitter, share] : m_usual)
        divideAt(*splitter, share);
}

} // namespace kernelpad
