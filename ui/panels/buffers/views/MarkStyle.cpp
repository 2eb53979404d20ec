#include "ui/panels/buffers/views/MarkStyle.h"

#include "ui/widgets/Theme.h"

#include <QCoreApplication>
#include <QPainter>

namespace kernelpad {

QColor colorOf(CellMarks::Kind kind)
{
    const Theme &theme = Theme::current();
    return std::array{theme.muted, theme.warning, theme.function, theme.keyword}.at(kind);
}

QString nameOf(CellMarks::Kind kind)
{
    constexpr std::array names{QT_TRANSLATE_NOOP("CellMarks", "written by nobody"),
                               QT_TRANSLATE_NOOP("CellMarks", "written by several"),
                               QT_TRANSLATE_NOOP("CellMarks", "read"), QT_TRANSLATE_NOOP("CellMarks", "written")};
    return QCoreApplication::translate("CellMarks", names.at(kind));
}

void paintMark(QPainter &painter, const QRectF &cell, CellMarks::Kind kind)
{
    const QColor color = colorOf(kind);
    QColor wash = color;
    wash.setAlpha(kind >= CellMarks::Read ? 45 : 130);
    painter.save();
    if (kind < CellMarks::Read) {
        painter.fillRect(cell, QBrush(wash, kind == CellMarks::Nobody ? Qt::BDiagPattern : Qt::DiagCrossPattern));
    } else {
        painter.setBrush(wash);
        painter.setPen(QPen(color, 2, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
        painter.drawRect(cell.adjusted(1, 1, -1, -1));
    }
    if (const double side = std::min({cell.width() * 0.7, cell.height() * 0.7, 12.0}); kind == CellMarks::Written) {
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(Qt::NoPen);
        painter.setBrush(color);
        painter.drawPolygon(QPolygonF({{0, 0}, {side, 0}, {0, side}}).translated(cell.topLeft()));
    }
    painter.restore();
}

} // namespace kernelpad
