#pragma once

#include "ui/widgets/Theme.h"

#include <QLabel>

class QBoxLayout;
class QDialog;
class QFormLayout;
class QMenu;
class QPlainTextEdit;
class QPushButton;
class QTableView;
class QToolButton;

// Small pieces that keep the panels alike.
namespace kernelpad {

/// One line of plain text that never widens its panel: what does not fit is cut, and is in the tooltip.
class LineLabel : public QLabel
{
    Q_OBJECT

public:
    explicit LineLabel(const QString &name, QWidget *parent = nullptr);

    void say(const QString &text, Tone tone = Tone::Muted);
    QString shownText() const;
    QSize minimumSizeHint() const override;

protected:
    void paintEvent(QPaintEvent *event) override;

private:
    Tone m_tone = Tone::Muted;
};

/// Creates a centred label for an empty panel, which tells the user how to fill the panel.
QLabel *makePlaceholder(const QString &text = {});
/// Creates a label for plain text of any length, which wraps and can be copied.
QLabel *makeParagraph(const QString &name, const QString &text = {});
QPlainTextEdit *makeLogView(const QString &name);
/// Adds an action to the menu, with the first of `keys` in its tooltip. `command` is not called once `owner` is
/// destroyed.
QAction *addCommand(QMenu &menu, const QObject *owner, const QString &text, const QList<QKeySequence> &keys,
                    const std::function<void()> &command);
QToolButton *makeMenuButton(const QString &text, QMenu *menu);
/// A row of controls with the usual margins.
QBoxLayout *makeRow();
/// A column that fills `panel` to its edges.
QBoxLayout *makeColumn(QWidget *panel);
/// Creates a dialog that deletes itself when it closes.
QDialog *makeDialog(const QString &title, QWidget *parent);
/// Returns the OK button.
QPushButton *addOkAndCancel(QDialog &dialog, QFormLayout &form);
/// Sets up a table with one-line rows, whose cells are edited by typing.
void styleTable(QTableView *table, const QString &name);

} // namespace kernelpad
