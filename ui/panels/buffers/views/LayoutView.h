#pragma once

#include "core/model/TypeLayout.h"

#include <QTableWidget>

namespace kernelpad {

/// A table of the offsets and sizes of a type's members and padding.
class LayoutView : public QTableWidget
{
    Q_OBJECT

public:
    enum Column { Offset, Size, Member, Type, Extent, ColumnCount };

    explicit LayoutView(QWidget *parent = nullptr);

    void setType(const TypeLayout &layout);
    /// A summary of the type, such as "Body: 48 bytes, aligned to 16, with 15 bytes of padding".
    QString summary() const;

private:
    TypeLayout m_layout;
    std::vector<LayoutRow> m_rows;
};

} // namespace kernelpad
