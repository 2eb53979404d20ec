#include "ui/panels/editor/FindBar.h"

#include "ui/panels/editor/BulkEdits.h"
#include "ui/widgets/Icons.h"
#include "ui/widgets/Widgets.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QKeyEvent>
#include <QLineEdit>
#include <QToolButton>
#include <Qsci/qsciscintilla.h>

#include <algorithm>

namespace kernelpad {
namespace {

using Sci = QsciScintilla;

QLineEdit *addInput(QBoxLayout *row, const QString &name, const QString &label)
{
    auto *input = new QLineEdit;
    input->setObjectName(name);
    input->setPlaceholderText(label);
    input->setAccessibleName(label);
    input->setFixedWidth(input->fontMetrics().averageCharWidth() * 28);
    row->addWidget(input);
    return input;
}

} // namespace

FindBar::FindBar(QWidget *parent)
    : QWidget(parent)
    , m_matchCase(new QCheckBox(tr("Match case")))
    , m_wholeWords(new QCheckBox(tr("Whole words")))
    , m_count(new LineLabel(QStringLiteral("findCount")))
    , m_replaceRow(new QWidget)
{
    const auto addButton = [this](QBoxLayout *row, const QString &text, const std::function<void()> &action) {
        auto *button = new QToolButton;
        button->setText(text);
        connect(button, &QToolButton::clicked, this, action);
        row->addWidget(button);
        return button;
    };
    QBoxLayout *findRow = makeRow();
    m_find = addInput(findRow, QStringLiteral("find"), tr("Find"));
    addButton(findRow, tr("Previous"), [this] { findNext(true); });
    addButton(findRow, tr("Next"), [this] { findNext(); });
    findRow->addWidget(m_matchCase);
    findRow->addWidget(m_wholeWords);
    findRow->addWidget(m_count, 1);
    QToolButton *close = addButton(findRow, tr("Close"), [this] { hide(); });
    close->setIcon(iconNamed("close"));
    close->setAutoRaise(true);

    QBoxLayout *replaceRow = makeRow();
    m_replaceRow->setLayout(replaceRow);
    m_replacement = addInput(replaceRow, QStringLiteral("replacement"), tr("Replace with"));
    addButton(replaceRow, tr("Replace"), [this] { replaceCurrent(); });
    addButton(replaceRow, tr("Replace all"), [this] { replaceAll(); });
    replaceRow->addStretch();

    QBoxLayout *column = makeColumn(this);
    column->addLayout(findRow);
    column->addWidget(m_replaceRow);
    setTabOrder(m_find, m_replacement);

    const auto refind = [this] { selectFrom(m_editor->SendScintilla(Sci::SCI_GETSELECTIONSTART), false); };
    connect(m_find, &QLineEdit::textEdited, this, refind);
    connect(m_matchCase, &QCheckBox::toggled, this, refind);
    connect(m_wholeWords, &QCheckBox::toggled, this, refind);
    hide();
}

void FindBar::setEditor(QsciScintilla *editor)
{
    m_editor = editor;
}

void FindBar::open(bool withReplace)
{
    if (const QString selected = m_editor->selectedText(); !selected.isEmpty() && !selected.contains(u'\n'))
        m_find->setText(selected);
    m_replaceRow->setVisible(withReplace && !m_editor->isReadOnly());
    m_count->clear();
    show();
    m_find->setFocus();
    m_find->selectAll();
}

void FindBar::keyPressEvent(QKeyEvent *event)
{
    const bool enter = event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter;
    if (enter && m_replacement->hasFocus()) {
        replaceCurrent();
    } else if (enter) {
        findNext(event->modifiers().testFlag(Qt::ShiftModifier));
    } else if (event->key() == Qt::Key_Escape) {
        m_editor->setFocus();
        hide();
    } else {
        QWidget::keyPressEvent(event);
    }
}

std::vector<FindBar::Match> FindBar::matches() const
{
    const QByteArray wanted = m_find->text().toUtf8();
    m_editor->SendScintilla(Sci::SCI_SETSEARCHFLAGS, (m_matchCase->isChecked() ? Sci::SCFIND_MATCHCASE : 0)
                                                         | (m_wholeWords->isChecked() ? Sci::SCFIND_WHOLEWORD : 0));
    std::vector<Match> found;
    while (!wanted.isEmpty()) {
        m_editor->SendScintilla(Sci::SCI_SETTARGETRANGE, found.empty() ? 0 : found.back().end,
                                long{m_editor->length()});
        const long start =
            m_editor->SendScintilla(Sci::SCI_SEARCHINTARGET, static_cast<uintptr_t>(wanted.size()), wanted.constData());
        if (start < 0)
            break;
        found.push_back({start, m_editor->SendScintilla(Sci::SCI_GETTARGETEND)});
    }
    return found;
}

void FindBar::selectFrom(long position, bool backwards)
{
    const std::vector<Match> all = matches();
    if (all.empty()) {
        m_count->say(m_find->text().isEmpty() ? QString() : tr("No match"), Tone::Error);
        return;
    }
    const std::size_t next = std::ranges::lower_bound(all, position, {}, &Match::start) - all.begin();
    const std::size_t chosen = (next + (backwards ? all.size() - 1 : 0)) % all.size();
    m_editor->SendScintilla(Sci::SCI_SETSEL, all[chosen].start, all[chosen].end);
    m_count->say(tr("%1 of %2").arg(chosen + 1).arg(all.size()));
}

void FindBar::findNext(bool backwards)
{
    if (m_find->text().isEmpty())
        open(false);
    selectFrom(m_editor->SendScintilla(backwards ? Sci::SCI_GETSELECTIONSTART : Sci::SCI_GETSELECTIONEND), backwards);
}

void FindBar::replace(const Match &match)
{
    const QByteArray text = m_replacement->text().toUtf8();
    m_editor->SendScintilla(Sci::SCI_SETTARGETRANGE, match.start, match.end);
    m_editor->SendScintilla(Sci::SCI_REPLACETARGET, static_cast<uintptr_t>(text.size()), text.constData());
}

void FindBar::replaceCurrent()
{
    long position = m_editor->SendScintilla(Sci::SCI_GETSELECTIONSTART);
    const std::vector<Match> all = matches();
    const auto current = std::ranges::find(all, position, &Match::start);
    if (current != all.end() && current->end == m_editor->SendScintilla(Sci::SCI_GETSELECTIONEND)) {
        replace(*current);
        position = m_editor->SendScintilla(Sci::SCI_GETTARGETEND);
    }
    selectFrom(position, false);
}

void FindBar::replaceAll()
{
    const std::vector<Match> all = matches();
    const QByteArray text = m_replacement->text().toUtf8();
    std::vector<Replacement> replacements;
    replacements.reserve(all.size());
    for (const Match &match : all)
        replacements.push_back({match.start, match.end, text});
    applyReplacements(*m_editor, replacements);
    m_count->say(tr("%1 replaced").arg(all.size()));
}

} // namespace kernelpad
