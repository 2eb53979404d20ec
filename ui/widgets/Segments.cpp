#include "ui/widgets/Segments.h"
#include "ui/widgets/ShownLanguage.h"

#include <QButtonGroup>
#include <QHBoxLayout>
#include <QToolButton>

namespace kernelpad {

Segments::Segments(const QList<std::pair<QString, QString>> &choices, QWidget *parent)
    : QWidget(parent)
    , m_group(new QButtonGroup(this))
{
    auto *row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->setSpacing(0);
    QFont bold = font();
    bold.setBold(true);
    for (const auto &[title, help] : choices) {
        auto *button = new QToolButton;
        button->setCheckable(true);
        followLanguage(button, [button, bold, title = title, help = help] {
            button->setText(inShownTerms(title));
            button->setToolTip(inShownTerms(help));
            button->setFixedWidth(QFontMetrics(bold).horizontalAdvance(button->text()) + 12);
        });
        connect(button, &QToolButton::toggled, button, [button](bool checked) {
            // A pressed look alone is too faint in the dark theme.
            QFont font = button->font();
            font.setBold(checked);
            button->setFont(font);
        });
        m_group->addButton(button, static_cast<int>(m_group->buttons().size()));
        row->addWidget(button);
    }
    setCurrent(0);
    connect(m_group, &QButtonGroup::idClicked, this, &Segments::clicked);
}

int Segments::current() const
{
    return m_group->checkedId();
}

void Segments::setCurrent(int index)
{
    button(index).setChecked(true);
}

QAbstractButton &Segments::button(int index) const
{
    return *m_group->button(index);
}

} // namespace kernelpad
