#pragma once

#include "core/model/Trace.h"

#include <QWidget>

#include <map>

class QsciScintilla;

namespace kernelpad {

/// The cost of each line of a file, keyed by line number from 1.
using LineCosts = std::map<int, LineTally>;

/// Fills a margin of an editor with the cost of each line. The widget itself is only the margin's heading.
class CostMargin : public QWidget
{
    Q_OBJECT

public:
    explicit CostMargin(QsciScintilla &editor);

    /// Without costs, the margin and the heading are hidden. `note` follows the heading.
    void showCosts(const LineCosts &costs, const QString &note);
    /// Updates the margin's styles and width. Call it after the theme or the zoom has changed.
    void restyle();
    /// The texts of a line's four counts, as the margin shows them.
    QStringList textsAt(int line) const;
    QSize sizeHint() const override;

protected:
    void paintEvent(QPaintEvent *event) override;

private:
    QsciScintilla &m_editor;
    QString m_note;
};

} // namespace kernelpad
