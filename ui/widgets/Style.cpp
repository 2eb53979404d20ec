#include "ui/widgets/Style.h"

#include "ui/widgets/Theme.h"

#include <QPainter>
#include <QStyleOption>

namespace kernelpad {
namespace {

constexpr int headingMargin = 4;

} // namespace

Style::Style()
    : QProxyStyle(QStringLiteral("Fusion"))
{}

void Style::drawPrimitive(PrimitiveElement element, const QStyleOption *option, QPainter *painter,
                          const QWidget *widget) const
{
    QProxyStyle::drawPrimitive(element, option, painter, widget);
    const bool hasFocusFrame = option->state.testFlags(State_HasFocus | State_KeyboardFocusChange);
    if (element != PE_PanelMenu && (element != PE_IndicatorCheckBox || hasFocusFrame))
        return;
    const Theme &theme = Theme::current();
    painter->save();
    painter->setPen(option->state & State_Enabled || element == PE_PanelMenu ? theme.tint(theme.muted, 0.7F)
                                                                             : theme.line);
    painter->setBrush(Qt::NoBrush);
    painter->drawRect(option->rect.adjusted(0, 0, -1, -1));
    painter->restore();
}

int Style::pixelMetric(PixelMetric metric, const QStyleOption *option, const QWidget *widget) const
{
    return metric == PM_HeaderMargin ? headingMargin : QProxyStyle::pixelMetric(metric, option, widget);
}

int Style::styleHint(StyleHint hint, const QStyleOption *option, const QWidget *widget, QStyleHintReturn *details) const
{
    return hint == SH_EtchDisabledText ? 0 : QProxyStyle::styleHint(hint, option, widget, details);
}

} // namespace kernelpad
