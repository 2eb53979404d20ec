#pragma once

#include "core/features/check/TracedLaunch.h"

#include <QWidget>

namespace kernelpad {

/// Draws one memory request, with a line from each lane to the address that it accesses. Global memory is drawn as the
/// sectors that the request fetches. Local memory is drawn as banks, with the words of one bank stacked.
class LaneDiagram : public QWidget
{
    Q_OBJECT

public:
    /// A sector of global memory, or one word in a bank of local memory.
    struct Box
    {
        std::uint32_t object = 0;
        std::uint64_t number = 0; ///< The index of the sector or word within the object.
        double column = 0;
        int row = 0;
    };

    explicit LaneDiagram(QWidget *parent = nullptr);

    void showPattern(const TracedLaunch &launch, const AccessPattern &pattern);
    void clear();
    const std::vector<Box> &boxes() const { return m_boxes; }

protected:
    void paintEvent(QPaintEvent *event) override;
    void mouseMoveEvent(QMouseEvent *event) override;
    void leaveEvent(QEvent *event) override;

private:
    std::uint64_t boxBytes() const { return m_isLocal ? MemoryModel::bankBytes : m_model.sectorBytes; }
    void placeBoxes();
    QRectF laneRect(std::uint32_t lane) const;
    QRectF boxRect(const Box &box) const;
    /// The part of each box that this lane accesses.
    std::vector<QRectF> bytesOf(const LaneAccess &access) const;
    void paintLabels(QPainter &painter) const;

    MemoryModel m_model;
    AccessPattern m_pattern;
    bool m_isLocal = false;
    std::vector<Box> m_boxes;
    double m_columns = 1;
    int m_rows = 1;
    QStringList m_cells;                  ///< The name of the cell that each access touches.
    std::optional<std::size_t> m_pointed; ///< The index of the access under the pointer.
};

} // namespace kernelpad
