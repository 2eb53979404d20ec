#pragma once

#include "core/model/Trace.h"

#include <QWidget>

#include <map>

class QsciScintilla;

namespace kernelpad {

/// What each line of a file costs, by its number from 1.
using LineCosts = std::map<int, LineTally>;

/// Fills a margin of an editor with the cost of each line. The widget is its heading.
class CostMargin : public QWidget
{
    Q_OBJECT

public:
    explicit CostMargin(QsciScintilla &editor);

    /// Without costs, the margin and the heading are hidden. `note` follows the heading.
    void showCosts(const LineCosts &costs, const QString &note);
    /// After a change of the theme or the zoom.
    void restyle();
    /// The four numbers, as in the margin.
    QStringList textsAt(int line) const;
    QSize sizeHint() const override;

protected:
    void paintEvent(QPaintEvent *event) override;

private:
    QsciScintilla &m_editor;
    QString m_note;
};

} // namespace kernelpad
