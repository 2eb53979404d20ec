#include "ui/panels/labs/LabPage.h"

#include "ui/state/Course.h"
#include "ui/widgets/MarkdownView.h"
#include "ui/widgets/Strings.h"
#include "ui/widgets/Widgets.h"

#include <QBoxLayout>
#include <QPushButton>
#include <QToolButton>

namespace kernelpad {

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
    for (QAction *action : {actions.check, actions.hint, actions.report, actions.submit}) {
        auto *button = new QToolButton;
        button->setDefaultAction(action);
        button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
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
    QString page = lab->instructions.empty() ? tr("This lab has no instructions.") : qString(lab->instructions);
    for (std::size_t index = 0; index < std::min(m_course.work().hintsShown, lab->hints.size()); ++index)
        page += QStringLiteral("\n\n## %1\n\n%2")
                    .arg(tr("Hint %1 of %2").arg(index + 1).arg(lab->hints.size()), qString(lab->hints[index]));
    m_title->say(qString(lab->setup.title), Tone::Normal);
    m_instructions->showPage(page, lab->folder);
}

} // namespace kernelpad
