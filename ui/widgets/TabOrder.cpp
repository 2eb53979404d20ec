#include "ui/widgets/TabOrder.h"

#include <QAbstractButton>
#include <QButtonGroup>

#include <algorithm>

namespace kernelpad {
namespace {

QWidgetList childrenInReadingOrder(const QWidget &parent)
{
    QWidgetList children = parent.findChildren<QWidget *>(Qt::FindDirectChildrenOnly);
    children.removeIf(
        [](const QWidget *child) { return child->isWindow() || !child->isVisible() || !child->isEnabled(); });
    std::ranges::stable_sort(children, {}, &QWidget::y);
    for (auto row = children.begin(); row != children.end();) {
        const int middle = (*row)->geometry().center().y();
        const auto end =
            std::find_if(row + 1, children.end(), [=](const QWidget *child) { return child->y() > middle; });
        std::ranges::stable_sort(row, end, {}, &QWidget::x);
        row = end;
    }
    return children;
}

bool isTabStop(const QWidget &widget)
{
    const auto *button = qobject_cast<const QAbstractButton *>(&widget);
    if (button && button->group() && button->group()->exclusive())
        return button->isChecked(); // The arrows move within the group.
    return !widget.focusProxy() && (widget.focusPolicy() & Qt::TabFocus);
}

void addTabStops(const QWidget &parent, QWidgetList &stops)
{
    for (QWidget *child : childrenInReadingOrder(parent)) {
        if (isTabStop(*child) || child == child->window()->focusWidget())
            stops += child;
        addTabStops(*child, stops);
    }
}

} // namespace

bool focusNeighbour(QWidget &window, bool isNext)
{
    QWidgetList stops;
    addTabStops(window, stops);
    if (stops.isEmpty())
        return false;
    if (!isNext)
        std::ranges::reverse(stops);
    window.setAttribute(Qt::WA_KeyboardFocusChange); // The style draws the focus frame only after this.
    stops[(stops.indexOf(window.focusWidget()) + 1) % stops.size()]->setFocus(isNext ? Qt::TabFocusReason
                                                                                     : Qt::BacktabFocusReason);
    return true;
}

} // namespace kernelpad
