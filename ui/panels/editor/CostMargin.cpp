#include "ui/panels/editor/CostMargin.h"

#include "ui/widgets/ShownLanguage.h"
#include "ui/widgets/Theme.h"

#include <QPainter>
#include <Qsci/qsciscintilla.h>

namespace kernelpad {
namespace {

constexpr int costMargin = 2;
constexpr int costColumns = 4;
constexpr int columnLength = 6;
/// From the coldest lines to the hottest.
constexpr int firstCostStyle = 210;
constexpr int heats = 4;

/// At most four characters: "4096", "16k", "1.0M".
QString briefly(std::uint64_t count)
{
    constexpr std::string_view prefixes = "kMGTPE";
    if (count < 10000)
        return count == 0 ? QStringLiteral("·") : QString::number(count);
    double value = double(count) / 1000;
    std::size_t prefix = 0;
    for (; value >= 999.5; ++prefix)
        value /= 1000;
    return QString::number(value, 'f', value < 9.95 ? 1 : 0) + QLatin1Char(prefixes[prefix]);
}

std::array<std::uint64_t, costColumns> columnsOf(const LineTally &line)
{
    return {line.executions, line.globalLoads + line.localLoads, line.globalStores + line.localStores, line.flops};
}

} // namespace

CostMargin::CostMargin(QsciScintilla &editor)
    : QWidget(&editor)
    , m_editor(editor)
{
    followLanguage(this, [this] {
        setToolTip(tr("For all work-items together: how often the line runs, its loads and stores in global and "
                      "local memory, and its floating-point operations"));
    });
    editor.setMarginType(costMargin, QsciScintilla::TextMargin);
    hide();
}

void CostMargin::showCosts(const LineCosts &costs, const QString &note)
{
    m_note = note;
    const auto workOf = [](const LineTally &line) {
        const auto counts = columnsOf(line);
        return double(counts[1]) + double(counts[2]) + double(counts[3]);
    };
    double most = 1;
    for (const auto &[line, cost] : costs)
        most = std::max(most, workOf(cost));
    m_editor.clearMarginText();
    for (const auto &[line, cost] : costs) {
        QString text;
        for (const std::uint64_t count : columnsOf(cost))
            text += briefly(count).rightJustified(columnLength - 1) + u' ';
        if (line >= 1 && line <= m_editor.lines())
            m_editor.setMarginText(line - 1, text, firstCostStyle + qRound((heats - 1) * workOf(cost) / most));
    }
    setVisible(!costs.empty());
    restyle();
}

void CostMargin::restyle()
{
    const Theme &theme = Theme::current();
    const QFont mono = Theme::monospace();
    for (int heat = 0; heat < heats; ++heat) {
        const int style = firstCostStyle + heat;
        m_editor.SendScintilla(QsciScintilla::SCI_STYLESETFONT, style, mono.family().toUtf8().constData());
        m_editor.SendScintilla(QsciScintilla::SCI_STYLESETSIZEFRACTIONAL, style, long{qRound(mono.pointSizeF() * 90)});
        m_editor.SendScintilla(QsciScintilla::SCI_STYLESETFORE, style, heat == 0 ? theme.muted : theme.text);
        m_editor.SendScintilla(QsciScintilla::SCI_STYLESETBACK, style, theme.tint(theme.literal, 0.08F * float(heat)));
    }
    const QByteArray widest(qsizetype{costColumns} * columnLength, '0');
    m_editor.setMarginWidth(costMargin,
                            isHidden() ? 0
                                       : static_cast<int>(m_editor.SendScintilla(QsciScintilla::SCI_TEXTWIDTH,
                                                                                 firstCostStyle, widest.constData())));
    update();
}

QStringList CostMargin::textsAt(int line) const
{
    QByteArray text(m_editor.SendScintilla(QsciScintilla::SCI_MARGINGETTEXT, line - 1, static_cast<void *>(nullptr)),
                    0);
    m_editor.SendScintilla(QsciScintilla::SCI_MARGINGETTEXT, line - 1, static_cast<void *>(text.data()));
    return QString::fromUtf8(text).split(u' ', Qt::SkipEmptyParts);
}

QSize CostMargin::sizeHint() const
{
    return {0, fontMetrics().height() + 2};
}

void CostMargin::paintEvent(QPaintEvent *)
{
    const Theme &theme = Theme::current();
    QPainter painter(this);
    painter.fillRect(rect(), theme.base);
    painter.setPen(theme.line);
    painter.drawLine(rect().bottomLeft(), rect().bottomRight());
    painter.setPen(theme.muted);
    QFont small = font();
    small.setPointSizeF(small.pointSizeF() * 0.9);
    painter.setFont(small);
    const double column = double(m_editor.marginWidth(costMargin)) / costColumns;
    QRectF area(m_editor.marginWidth(0) + m_editor.marginWidth(1) - column / columnLength, 0, column, height());
    for (const QString &title : {tr("runs"), tr("loads"), tr("stores"), tr("flops")}) {
        painter.drawText(area, Qt::AlignRight | Qt::AlignVCenter | Qt::TextDontClip, title);
        area.translate(column, 0);
    }
    painter.drawText(QRectF(area.topLeft(), QPointF(width(), height())).adjusted(column / 2, 0, 0, 0), Qt::AlignVCenter,
                     m_note);
}

} // namespace kernelpad
