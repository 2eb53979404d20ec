#include "ui/panels/labs/LabPage.h"

#include "ui/state/Course.h"
#include "ui/widgets/MarkdownView.h"
#include "ui/widgets/Strings.h"
#include "ui/widgets/Widgets.h"

#include <QBoxLayout>
#include <QPushButton>
#include <QToolButton>

namespace kernelpad {
namespace {

/// The one button that stands out in a lab.
QPushButton *makeMainButton(QAction *action)
{
    auto *button = new QPushButton(action->iconText());
    button->setObjectName(QStringLiteral("checkMyWork"));
    button->setToolTip(action->toolTip());
    button->setStyleSheet(QStringLiteral(
        "QPushButton { background: palette(highlight); color: palette(highlighted-text); font-weight: bold;"
        " border: 2px solid palette(highlight); border-radius: 4px; padding: 4px 16px }"
        "QPushButton:focus, QPushButton:pressed { border-color: palette(text) }"));
    QObject::connect(button, &QPushButton::clicked, action, &QAction::trigger);
    return button;
}

} // namespace

LabPage::LabPage(Course &course, const LabActions &actions, QWidget *parent)
    : QWidget(parent)
    , m_course(course)
    , m_title(new LineLabel(QStringLiteral("labTitle")))
    , m_instructions(new MarkdownView(QStringLiteral("instructions")))
{
    auto *back = new QToolButton;
    back->setText(tr("‹ All Labs"));
    back->setAutoRaise(true);
    QFont bold = font();
    bold.setBold(true);
    m_title->setFont(bold);
    QBoxLayout *top = makeRow();
    top->addWidget(m_title, 1);
    top->addWidget(back);

    m_instructions->setAccessibleName(tr("Instructions"));

    QBoxLayout *bottom = makeRow();
    bottom->addWidget(makeMainButton(actions.check));
    for (QAction *action : {actions.hint, actions.submit}) {
        auto *button = new QToolButton;
        button->setDefaultAction(action);
        button->setAutoRaise(true);
        button->setMinimumHeight(QPushButton(button->text()).sizeHint().height());
        bottom->addWidget(button);
        if (action == actions.hint)
            bottom->addStretch(1);
    }
    QBoxLayout *column = makeColumn(this);
    column->addLayout(top);
    column->addWidget(m_instructions, 1);
    column->addLayout(bottom);
    setFocusProxy(m_instructions);

    connect(back, &QToolButton::clicked, this, &LabPage::courseWanted);
    connect(&course, &Course::labChanged, this, &LabPage::showInstructions);
    connect(&course, &Course::hintShown, this, [this] {
        showInstructions();
        m_instructions->moveCursor(QTextCursor::End);
    });
}

void LabPage::showInstructions()
{
    const LabPtr &lab = m_course.lab();
    if (!lab)
        return;
    QString page =
        lab->instructions.empty() ? tr("This lab has no instructions.") : qString(lab->worded(lab->instructions));
    for (std::size_t index = 0; index < std::min(m_course.work().hintsShown, lab->hints.size()); ++index)
        page += QStringLiteral("\n\n## %1\n\n%2")
                    .arg(tr("Hint %1 of %2").arg(index + 1).arg(lab->hints.size()),
                         qString(lab->worded(lab->hints[index])));
    m_title->say(qString(lab->setup.title), Tone::Normal);
    m_instructions->showPage(page, m_course.work().language.empty() ? lab->folder : m_course.work().lessonFolder());
}

} // namespace kernelpad
