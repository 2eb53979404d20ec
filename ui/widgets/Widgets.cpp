#include "ui/widgets/Widgets.h"

#include "ui/widgets/Fields.h"
#include "ui/widgets/Strings.h"
#include "ui/widgets/Theme.h"

#include <QBoxLayout>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QHeaderView>
#include <QKeyEvent>
#include <QMenu>
#include <QPainter>
#include <QPlainTextEdit>
#include <QRegularExpression>
#include <QTableView>
#include <QToolButton>

namespace kernelpad {

namespace {

/// Half of a number, or a number without its unit, would be read as another.
QString cutBetweenWords(const QString &text, const QFontMetrics &metrics, int width)
{
    const QString elided = metrics.elidedText(text, Qt::ElideRight, width);
    static const QRegularExpression looseEnd(QStringLiteral("( [\\d.,±·(]+)* \\S{0,16}…$"));
    return elided == text ? text : QString(elided).replace(looseEnd, QStringLiteral("…"));
}

/// Edits the current cell, or the next of its row that can be. Qt leaves Return to the dialog that a table may be in.
class ReturnEdits : public QObject
{
public:
    using QObject::QObject;

    bool eventFilter(QObject *watched, QEvent *event) override
    {
        auto *table = qobject_cast<QTableView *>(watched);
        if (!table || event->type() != QEvent::KeyPress || !table->hasFocus()
            || !static_cast<QKeyEvent *>(event)->matches(QKeySequence::InsertParagraphSeparator))
            return false;
        for (QModelIndex cell = table->currentIndex(); cell.isValid(); cell = cell.siblingAtColumn(cell.column() + 1)) {
            if (cell.flags().testFlag(Qt::ItemIsEditable)) {
                table->setCurrentIndex(cell);
                table->edit(cell);
                return true;
            }
        }
        return false;
    }
};

} // namespace

LineLabel::LineLabel(const QString &name, QWidget *parent)
    : QLabel(parent)
{
    setObjectName(name);
    setTextFormat(Qt::PlainText);
}

void LineLabel::say(const QString &text, Tone tone)
{
    m_tone = tone;
    setText(text.simplified());
    setToolTip(asToolTip(text));
    update();
}

QSize LineLabel::minimumSizeHint() const
{
    return {0, fontMetrics().height()};
}

QString LineLabel::shownText() const
{
    return cutBetweenWords(text(), fontMetrics(), contentsRect().width() + 1);
}

void LineLabel::paintEvent(QPaintEvent *)
{
    QPainter painter(this);
    painter.setPen(Theme::current().colorOf(m_tone));
    painter.drawText(contentsRect(), static_cast<int>(alignment()), shownText());
}

QLabel *makePlaceholder(const QString &text)
{
    auto *label = new QLabel(text);
    label->setTextFormat(Qt::PlainText);
    label->setAlignment(Qt::AlignCenter);
    label->setWordWrap(true);
    label->setMargin(12);
    label->setForegroundRole(QPalette::PlaceholderText);
    label->setBackgroundRole(QPalette::Base);
    label->setAutoFillBackground(true);
    label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    return label;
}

QLabel *makeParagraph(const QString &name, const QString &text)
{
    auto *label = new QLabel(text);
    label->setObjectName(name);
    label->setTextFormat(Qt::PlainText);
    label->setWordWrap(true);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    label->setMinimumWidth(1); // A long path must not widen the window.
    return label;
}

QPlainTextEdit *makeLogView(const QString &name)
{
    auto *view = new QPlainTextEdit;
    view->setObjectName(name);
    view->setReadOnly(true);
    view->setUndoRedoEnabled(false);
    view->setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    view->setFrameShape(QFrame::NoFrame);
    view->setFont(Theme::monospace());
    view->setLineWrapMode(QPlainTextEdit::NoWrap);
    return view;
}

QAction *addCommand(QMenu &menu, const QObject *owner, const QString &text, const QList<QKeySequence> &keys,
                    const std::function<void()> &command)
{
    QAction *action = menu.addAction(text);
    action->setShortcuts(keys);
    if (!keys.isEmpty())
        action->setToolTip(
            QStringLiteral("%1 (%2)").arg(action->toolTip(), keys[0].toString(QKeySequence::NativeText)));
    QObject::connect(action, &QAction::triggered, owner, command);
    return action;
}

QToolButton *makeMenuButton(const QString &text, QMenu *menu)
{
    auto *button = new QToolButton;
    button->setText(text + QStringLiteral("  ")); // Room for the arrow.
    button->setMenu(menu);
    button->setPopupMode(QToolButton::InstantPopup);
    return button;
}

QBoxLayout *makeRow()
{
    auto *row = new QHBoxLayout;
    row->setContentsMargins(8, 4, 8, 4);
    row->setSpacing(6);
    return row;
}

QBoxLayout *makeColumn(QWidget *panel)
{
    auto *column = new QVBoxLayout(panel);
    column->setContentsMargins({});
    column->setSpacing(0);
    return column;
}

QDialog *makeDialog(const QString &title, QWidget *parent)
{
    auto *dialog = new QDialog(parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(title);
    return dialog;
}

QPushButton *addOkAndCancel(QDialog &dialog, QFormLayout &form)
{
    auto *buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    form.addRow(buttons);
    QObject::connect(buttons, &QDialogButtonBox::accepted, &dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
    return buttons->button(QDialogButtonBox::Ok);
}

void styleTable(QTableView *table, const QString &name)
{
    table->setObjectName(name);
    table->setFrameShape(QFrame::NoFrame);
    table->setWordWrap(false);
    table->setTabKeyNavigation(false);
    table->installEventFilter(new ReturnEdits(table));
    table->setItemDelegate(new TextDelegate(table));
    table->setEditTriggers(QTableView::DoubleClicked | QTableView::SelectedClicked | QTableView::EditKeyPressed
                           | QTableView::AnyKeyPressed);
    table->setHorizontalScrollMode(QTableView::ScrollPerPixel);
    table->horizontalHeader()->setHighlightSections(false);
    table->verticalHeader()->setHighlightSections(false);
    table->verticalHeader()->setMinimumSectionSize(0);
    table->verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    table->verticalHeader()->setDefaultSectionSize(table->fontMetrics().height() + 8);
}

} // namespace kernelpad
