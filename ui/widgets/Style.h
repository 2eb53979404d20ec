#pragma once

#include <QProxyStyle>

namespace kernelpad {

/// Fusion, with room in headings and with outlines that show in the dark: its own are the window's colour, darkened.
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
