#pragma once

#include <QProxyStyle>

namespace kernelpad {

/// Qt's Fusion style, with wider margins in table headings and with outlines that are visible in the dark theme.
/// Fusion's own outlines are the window's colour, darkened.
class Style : public QProxyStyle
{
public:
    Style();

    void drawPrimitive(PrimitiveElement element, const QStyleOption *option, QPainter *painter,
                       const QWidget *widget) const override;
    int pixelMetric(PixelMetric metric, const QStyleOption *option, const QWidget *widget) const override;
    int styleHint(StyleHint hint, const QStyleOption *option, const QWidget *widget,
                  QStyleHintReturn *details) const override;
};

} // namespace kernelpad
