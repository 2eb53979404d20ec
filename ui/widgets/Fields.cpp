#include "ui/widgets/Fields.h"

#include "ui/widgets/Strings.h"
#include "ui/widgets/Theme.h"

#include <QApplication>
#include <QKeyEvent>
#include <QPointer>
#include <QStyleOption>
#include <QStylePainter>
#include <QToolTip>

namespace kernelpad {
namespace {

/// By default a line edit cuts its text off at 32,767 characters, and a list of values can be longer.
constexpr int unlimited = std::numeric_limits<int>::max();
/// What a line edit leaves free at each end of its text.
constexpr int textMargin = 2;
/// More than any screen shows, and few enough to measure at each paint.
constexpr int mostLetters = 2000;

} // namespace

Field::Field(const QString &name, const QString &accessibleName, QWidget *parent)
    : QLineEdit(parent)
{
    setObjectName(name);
    setAccessibleName(accessibleName);
    setFont(Theme::monospace());
    setMaxLength(unlimited);
    connect(this, &QLineEdit::editingFinished, this, [this] {
        if (isModified()) {
            setModified(false);
            emit committed(text().trimmed().toStdString());
        }
    });
}

void Field::showValue(std::string_view value)
{
    m_value = qString(value);
    if (!isModified() && text() != m_value) {
        setText(m_value);
        setCursorPosition(0);
    }
}

bool Field::event(QEvent *event)
{
    if (event->type() == QEvent::ShortcutOverride || event->type() == QEvent::KeyPress) {
        const auto *key = static_cast<QKeyEvent *>(event);
        // Once a value is committed, undoing it is the project's business.
        if (!isModified() && (key->matches(QKeySequence::Undo) || key->matches(QKeySequence::Redo))) {
            event->ignore();
            return true;
        }
        if (isModified() && key->key() == Qt::Key_Escape && event->type() == QEvent::KeyPress) {
            setText(m_value);
            return true;
        }
    }
    if (event->type() == QEvent::ToolTip && shownText() != text()) {
        QToolTip::showText(static_cast<QHelpEvent *>(event)->globalPos(), asToolTip(text()) + asToolTip(toolTip()),
                           this);
        return true;
    }
    return QLineEdit::event(event);
}

void Field::paintEvent(QPaintEvent *event)
{
    const QString shown = shownText();
    if (hasFocus() || hasSelectedText() || shown == text()) {
        QLineEdit::paintEvent(event);
        return;
    }
    QStyleOptionFrame option;
    initStyleOption(&option);
    QStylePainter painter(this);
    painter.drawPrimitive(QStyle::PE_PanelLineEdit, option);
    painter.setPen(palette().color(QPalette::Text));
    painter.drawText(textRect(), Qt::AlignVCenter, shown);
}

QRect Field::textRect() const
{
    QStyleOptionFrame option;
    initStyleOption(&option);
    return style()->subElementRect(QStyle::SE_LineEditContents, &option, this).adjusted(textMargin, 0, -textMargin, 0);
}

QString Field::shownText() const
{
    return fontMetrics().elidedText(text().left(mostLetters), Qt::ElideRight, textRect().width());
}

QWidget *TextDelegate::createEditor(QWidget *parent, const QStyleOptionViewItem &, const QModelIndex &) const
{
    auto *editor = new QLineEdit(parent);
    editor->setFrame(false);
    editor->setFont(Theme::monospace());
    editor->setMaxLength(unlimited);
    return editor;
}

void TextDelegate::setEditorData(QWidget *editor, const QModelIndex &index) const
{
    if (auto *line = static_cast<QLineEdit *>(editor); !line->isModified())
        line->setText(index.data(Qt::EditRole).toString());
}

void TextDelegate::setModelData(QWidget *editor, QAbstractItemModel *model, const QModelIndex &index) const
{
    if (auto *line = static_cast<QLineEdit *>(editor); line->isModified()) {
        line->setModified(false);
        model->setData(index, line->text());
    }
}

void commitTyping()
{
    const QPointer<QLineEdit> line = qobject_cast<QLineEdit *>(QApplication::focusWidget());
    if (!line || !line->isModified())
        return;
    QWidget *parent = line->parentWidget();
    line->clearFocus();
    (line && line->isVisible() ? line.data() : parent)->setFocus();
}

} // namespace kernelpad
