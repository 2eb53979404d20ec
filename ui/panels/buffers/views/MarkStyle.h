#pragma once

#include "core/model/CellMarks.h"

#include <QColor>
#include <QRectF>

#include <memory>

class QPainter;

namespace kernelpad {

using CellMarksPtr = std::shared_ptr<const CellMarks>;

QColor colorOf(CellMarks::Kind kind);
/// The name of a kind of mark, such as "read" or "written by several".
QString nameOf(CellMarks::Kind kind);
/// Paints a mark over a cell. Each kind has its own shape, and leaves the middle of the cell readable.
void paintMark(QPainter &painter, const QRectF &cell, CellMarks::Kind kind);

} // namespace kernelpad
