#pragma once

#include "core/model/TypeLayout.h"

#include <QTableWidget>

namespace kernelpad {

/// Where each member of a type is, and where its padding is.
class LayoutView : public QTableWidget
{
    Q_OBJECT

public:
    enum Column { Offset, Size, Member, Type, Extent, ColumnCount };

    explicit LayoutView(QWidget *parent = nullptr);

    void setType(const TypeLayout &layout);
    /// "Body: 48 bytes, aligned to 16, of which 15 are padding"
    QString summary() const;

private:
    TypeLayout m_layout;
    std::vector<LayoutRow> m_rows;
};

} // namespace kernelpad
