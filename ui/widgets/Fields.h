#pragma once

#include <QLineEdit>
#include <QStyledItemDelegate>

// Text inputs that never lose what is being typed, though results arrive at any time.
namespace kernelpad {

/// A one-line input for a setting of the project, such as the global size.
class Field : public QLineEdit
{
    Q_OBJECT

public:
    Field(const QString &name, const QString &accessibleName, QWidget *parent = nullptr);

    /// Has no effect while the user is typing.
    void showValue(std::string_view value);

signals:
    void committed(const std::string &value);

protected:
    bool event(QEvent *event) override;
    /// Until it has the focus, a value that is too long ends in an ellipsis. The tool tip has the rest.
    void paintEvent(QPaintEvent *event) override;

private:
    QRect textRect() const;
    QString shownText() const;

    QString m_value;
};

class TextDelegate : public QStyledItemDelegate
{
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QWidget *createEditor(QWidget *parent, const QStyleOptionViewItem &option, const QModelIndex &index) const override;
    void setEditorData(QWidget *editor, const QModelIndex &index) const override;
    void setModelData(QWidget *editor, QAbstractItemModel *model, const QModelIndex &index) const override;
};

/// Commits the text that is being typed in a field or a table cell, for example before Run or Save.
void commitTyping();

} // namespace kernelpad
