#pragma once

#include "core/features/check/TracedLaunch.h"

#include <QWidget>

namespace kernelpad {

/// One request, with a line from each lane to its address: in the sectors of global memory that the request takes, or
/// in the banks of local memory, where the words that one bank must serve stand on top of each other.
class LaneDiagram : public QWidget
{
    Q_OBJECT

public:
    /// A sector or a word of a bank.
    struct Box
    {
        std::uint32_t object = 0;
        std::uint64_t number = 0; ///< Within the object.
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
    /// The part of each box that the lane takes.
    std::vector<QRectF> bytesOf(const LaneAccess &access) const;
    void paintLabels(QPainter &painter) const;

    MemoryModel m_model;
    AccessPattern m_pattern;
    bool m_isLocal = false;
    std::vector<Box> m_boxes;
    double m_columns = 1;
    int m_rows = 1;
    QStringList m_cells;                  ///< The name of what each access takes.
    std::optional<std::size_t> m_pointed; ///< Among the accesses.
};

} // namespace kernelpad
