#include "ui/widgets/Icons.h"

#include "ui/widgets/Theme.h"

#include <QIconEngine>
#include <QPainter>

namespace kernelpad {
namespace {

/// The two ways in which glyphs are drawn, greyed if they are disabled.
struct Ink
{
    QPainter &painter;
    bool enabled;

    QColor shade(const QColor &color) const
    {
        return enabled ? color : Theme::current().tint(Theme::current().muted, 0.5F);
    }

    void stroke(const QColor &color) const
    {
        painter.setPen(QPen(shade(color), 1.7, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
        painter.setBrush(Qt::NoBrush);
    }

    void solid(const QColor &color) const
    {
        painter.setPen(Qt::NoPen);
        painter.setBrush(shade(color));
    }
};

/// Draws on a square of 16 units.
void draw(QPainter &painter, Glyph glyph, bool enabled)
{
    const Theme &theme = Theme::current();
    const Ink ink{painter, enabled};
    switch (glyph) {
    case Glyph::Application:
        for (const double top : {0.5, 5.75, 11.0}) {
            for (const double left : {0.5, 5.75, 11.0}) {
                ink.solid(top == left ? theme.good : theme.accent);
                painter.drawRoundedRect(QRectF(left, top, 4.5, 4.5), 1, 1);
            }
        }
        break;
    case Glyph::Build:
        ink.stroke(theme.text);
        painter.drawPolyline(QPolygonF({{5.5, 4}, {1.5, 8}, {5.5, 12}}));
        painter.drawPolyline(QPolygonF({{10.5, 4}, {14.5, 8}, {10.5, 12}}));
        break;
    case Glyph::Run:
        ink.solid(theme.good);
        painter.drawPolygon(QPolygonF({{3.5, 2}, {14, 8}, {3.5, 14}}));
        break;
    case Glyph::Live:
        ink.stroke(theme.accent);
        painter.drawPolyline(QPolygonF({{1, 8.5}, {4, 8.5}, {6, 3}, {9.5, 13.5}, {11.5, 8.5}, {15, 8.5}}));
        break;
    case Glyph::Stop:
        ink.solid(theme.error);
        painter.drawRoundedRect(QRectF(3, 3, 10, 10), 1.5, 1.5);
        break;
    case Glyph::Profile:
        ink.stroke(theme.text);
        painter.drawEllipse(QRectF(2.5, 4, 11, 11));
        painter.drawLines({QLineF(8, 9.5, 10.3, 7.2), QLineF(6.3, 1.2, 9.7, 1.2)});
        break;
    case Glyph::Check:
        ink.stroke(theme.text);
        painter.drawEllipse(QRectF(1.5, 1.5, 10, 10));
        painter.drawLine(QLineF(10.3, 10.3, 14.5, 14.5));
        break;
    case Glyph::Tune:
        ink.stroke(theme.text);
        for (const QPointF knob : {QPointF(5, 3), QPointF(11, 8), QPointF(7, 13)})
            painter.drawLines(
                {QLineF(1.5, knob.y(), 14.5, knob.y()), QLineF(knob - QPointF(0, 1.8), knob + QPointF(0, 1.8))});
        break;
    case Glyph::Close:
        ink.stroke(theme.muted);
        painter.drawLines({QLineF(4.5, 4.5, 11.5, 11.5), QLineF(11.5, 4.5, 4.5, 11.5)});
        break;
    case Glyph::Good:
        ink.solid(theme.good);
        painter.drawEllipse(QRectF(1, 1, 14, 14));
        ink.stroke(theme.base);
        painter.drawPolyline(QPolygonF({{4.8, 8.2}, {7, 10.5}, {11.2, 5.8}}));
        break;
    case Glyph::Error:
        ink.solid(theme.error);
        painter.drawEllipse(QRectF(1, 1, 14, 14));
        ink.stroke(theme.base);
        painter.drawLines({QLineF(5.5, 5.5, 10.5, 10.5), QLineF(10.5, 5.5, 5.5, 10.5)});
        break;
    case Glyph::Warning:
        ink.solid(theme.warning);
        painter.drawPolygon(QPolygonF({{8, 1}, {15.5, 14.5}, {0.5, 14.5}}));
        ink.stroke(theme.base);
        painter.drawLines({QLineF(8, 6, 8, 9.3), QLineF(8, 12, 8, 12.1)});
        break;
    case Glyph::Note:
        ink.solid(theme.accent);
        painter.drawEllipse(QRectF(1, 1, 14, 14));
        ink.stroke(theme.base);
        painter.drawLines({QLineF(8, 4.6, 8, 4.7), QLineF(8, 7.5, 8, 11.5)});
        break;
    }
}

class GlyphEngine : public QIconEngine
{
public:
    explicit GlyphEngine(Glyph glyph)
        : m_glyph(glyph)
    {}

    QIconEngine *clone() const override { return new GlyphEngine(m_glyph); }

    void paint(QPainter *painter, const QRect &rect, QIcon::Mode mode, QIcon::State) override
    {
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        painter->translate(rect.topLeft());
        painter->scale(rect.width() / 16.0, rect.height() / 16.0);
        draw(*painter, m_glyph, mode != QIcon::Disabled);
        painter->restore();
    }

    QPixmap pixmap(const QSize &size, QIcon::Mode mode, QIcon::State state) override
    {
        QPixmap result(size);
        result.fill(Qt::transparent);
        QPainter painter(&result);
        paint(&painter, result.rect(), mode, state);
        return result;
    }

private:
    Glyph m_glyph;
};

} // namespace

QIcon iconOf(Glyph glyph)
{
    return QIcon(new GlyphEngine(glyph));
}

QIcon iconOf(Severity severity)
{
    return iconOf(severity == Severity::Error     ? Glyph::Error
                  : severity == Severity::Warning ? Glyph::Warning
                                                  : Glyph::Note);
}

} // namespace kernelpad
