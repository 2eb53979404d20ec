#pragma once

#include "ui/panels/buffers/BufferModel.h"

#include <QTableView>

namespace kernelpad {

/// Shows a buffer, and exchanges its cells with spreadsheets.
class BufferTable : public QTableView
{
    Q_OBJECT

public:
    explicit BufferTable(QWidget *parent = nullptr);

    BufferModel &cells() const { return *m_model; }
    void setView(BufferView view);
    void setRadix(Radix radix);
    void select(Cell cell);
    bool isEditing() const { return state() == EditingState; }

public slots:
    void copy();
    void paste();

signals:
    void cellsEdited(const kernelpad::CellValues &values);
    /// The user has pasted a whole buffer. `value` is that buffer in the value notation.
    void replaced(const std::string &value);
    /// An edit, a copy or a paste was refused. `replacement`, if not empty, is the value of a whole buffer that the
    /// user may choose instead.
    void rejected(const QString &reason, const std::string &replacement = {});

protected:
    void resizeEvent(QResizeEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;

private:
    /// The columns and rows that the selection spans. Without a selection, it is the current cell or else the first.
    QRect selectedArea() const;
    void fitColumns();
    void pasteText(const QString &text);
    void fillSelection(const QString &text);

    BufferModel *m_model;
    int m_fittedWidth = 0;
};

} // namespace kernelpad
