#include "ui/panels/output/PrintfPanel.h"

#include "ui/state/AppState.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Strings.h"
#include "ui/widgets/Widgets.h"

#include <QBoxLayout>
#include <QPlainTextEdit>

namespace kernelpad {
namespace {

/// Laying out one very long line would stall the window.
constexpr int maxLineLength = 1000;

} // namespace

PrintfPanel::PrintfPanel(AppState &state, QWidget *parent)
    : QWidget(parent)
    , m_view(makeLogView(QStringLiteral("printf")))
    , m_cut(new Banner(QStringLiteral("printfBanner")))
{
    m_view->setAccessibleName(tr("Kernel output"));
    m_view->setPlaceholderText(tr("What the kernel prints with printf() appears here. Live shows its first run only."));
    QBoxLayout *column = makeColumn(this);
    column->addWidget(m_view, 1);
    column->addWidget(m_cut);
    connect(&state.jobs(), &JobController::launched, this, &PrintfPanel::clear);
    connect(&state.document(), &Document::replaced, this, &PrintfPanel::clear);
    connect(&state.jobs(), &JobController::printed, this, &PrintfPanel::append);
}

void PrintfPanel::clear()
{
    m_view->clear();
    m_cut->hide();
    m_decoder.resetState();
    m_lineLength = 0;
    emit lineCountChanged(0);
}

void PrintfPanel::append(const PrintedText &printed)
{
    const QString decoded = m_decoder(QByteArrayView(printed.text));
    QString text;
    for (const QChar character : decoded) {
        if (m_lineLength >= maxLineLength && character != u'\n' && !character.isLowSurrogate()) {
            text += u'\n';
            m_lineLength = 0;
        }
        text += character;
        m_lineLength = character == u'\n' ? 0 : m_lineLength + 1;
    }
    QTextCursor end(m_view->document());
    end.movePosition(QTextCursor::End);
    end.insertText(text);
    if (printed.droppedBytes > 0)
        m_cut->say(Severity::Warning, sentence(explainCut(printed.droppedBytes)));
    emit lineCountChanged(m_view->blockCount() - (m_lineLength == 0 ? 1 : 0));
}

} // namespace kernelpad
