#include "ui/panels/compiled/ListingView.h"

#include "ui/widgets/Strings.h"
#include "ui/widgets/Theme.h"

#include <QScrollBar>
#include <QSyntaxHighlighter>

namespace kernelpad {
namespace {

/// Laying out more would stall the window.
constexpr std::size_t mostRows = 20000;
constexpr int numberWidth = 4;

} // namespace

QColor colorOf(InstructionKind kind)
{
    const Theme &theme = Theme::current();
    const std::array colors{theme.good,    theme.error,   theme.type,  theme.text, theme.accent,
                            theme.keyword, theme.warning, theme.muted, theme.muted};
    return colors.at(static_cast<std::size_t>(kind));
}

class ListingView::Colours : public QSyntaxHighlighter
{
public:
    explicit Colours(ListingView &view)
        : QSyntaxHighlighter(view.document())
        , m_view(view)
    {}

private:
    void highlightBlock(const QString &text) override
    {
        const int row = currentBlock().blockNumber();
        if (!m_view.m_code || std::cmp_greater_equal(row, m_view.m_code->listing.size()))
            return;
        setFormat(0, static_cast<int>(text.size()), colorOf(m_view.m_code->listing[row].kind));
        setFormat(0, numberWidth, Theme::current().muted);
    }

    ListingView &m_view;
};

ListingView::ListingView(QWidget *parent)
    : QPlainTextEdit(parent)
    , m_colours(new Colours(*this))
{
    setObjectName(QStringLiteral("compiledCode"));
    setAccessibleName(tr("Compiled code"));
    setFrameShape(QFrame::NoFrame);
    setFont(Theme::monospace());
    setLineWrapMode(NoWrap);
    setReadOnly(true);
    setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    connect(this, &QPlainTextEdit::cursorPositionChanged, this, [this] {
        if (const SourceLine line = sourceAt(textCursor().blockNumber()); line.line > 0)
            emit lineChosen(line);
    });
}

SourceLine ListingView::sourceAt(int row) const
{
    const bool hasLine = m_code && std::cmp_less(row, m_code->listing.size()) && m_code->listing[row].line > 0;
    return hasLine ? m_code->lines.origin(static_cast<int>(m_code->listing[row].line)) : SourceLine();
}

void ListingView::setCode(CompiledCodePtr code)
{
    m_code = std::move(code);
    std::string text;
    const std::size_t rows = m_code ? m_code->listing.size() : 0;
    for (std::size_t row = 0; row < std::min(rows, mostRows); ++row) {
        const int line = sourceAt(static_cast<int>(row)).line;
        const std::string_view instruction = m_code->listing[row].text;
        text += format(
            "{:>{}} {}\n", line > 0 ? std::to_string(line) : "", numberWidth,
            instruction.substr(instruction.starts_with("   ") && m_code->language != CodeLanguage::Processor ? 3 : 0));
    }
    const QSignalBlocker blocker(this);
    setExtraSelections({});
    setPlainText(qString(text) + (rows > mostRows ? tr("… kernelpad facts --code prints the rest") : QString()));
}

int ListingView::showLine(const SourceLine &line)
{
    QList<QTextEdit::ExtraSelection> marks;
    const int top = verticalScrollBar()->value();
    bool isInView = false;
    for (QTextBlock block = document()->begin(); block.isValid() && line.line > 0; block = block.next()) {
        if (sourceAt(block.blockNumber()) != line)
            continue;
        QTextEdit::ExtraSelection mark{QTextCursor(block), {}};
        mark.format.setBackground(Theme::current().tint(Theme::current().accent));
        mark.format.setProperty(QTextFormat::FullWidthSelection, true);
        marks += mark;
        isInView =
            isInView || (block.blockNumber() >= top && block.blockNumber() <= top + verticalScrollBar()->pageStep());
    }
    setExtraSelections(marks);
    if (!marks.isEmpty() && !isInView)
        verticalScrollBar()->setValue(marks.first().cursor.blockNumber() - 1);
    return static_cast<int>(marks.size());
}

void ListingView::changeEvent(QEvent *event)
{
    if (event->type() == QEvent::PaletteChange)
        m_colours->rehighlight();
    QPlainTextEdit::changeEvent(event);
}

} // namespace kernelpad
