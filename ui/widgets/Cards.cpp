#include "ui/widgets/Cards.h"

#include "ui/widgets/Widgets.h"

#include <QBoxLayout>
#include <QIcon>
#include <QScrollArea>

namespace kernelpad {

QFrame *makeCardFrame(const QString &titleName, const QString &title, const QIcon &icon)
{
    auto *card = new QFrame;
    card->setFrameShape(QFrame::StyledPanel);
    card->setBackgroundRole(QPalette::Base);
    card->setAutoFillBackground(true);
    auto *mark = new QLabel;
    mark->setPixmap(icon.pixmap({16, 16}, card->devicePixelRatio()));
    QLabel *heading = makeParagraph(titleName, title);
    QFont bold = heading->font();
    bold.setBold(true);
    heading->setFont(bold);
    auto *row = new QHBoxLayout;
    row->addWidget(mark);
    row->addWidget(heading, 1);
    (new QVBoxLayout(card))->addLayout(row);
    return card;
}

QLabel *makeAside(const QString &name, const QString &text)
{
    QLabel *label = makeParagraph(name, text);
    label->setForegroundRole(QPalette::PlaceholderText);
    return label;
}

QBoxLayout *makeCardList(QBoxLayout &around, const QString &description)
{
    auto *contents = new QWidget;
    auto *column = new QVBoxLayout(contents);
    column->setContentsMargins(8, 4, 8, 8);
    auto *scroll = new QScrollArea;
    scroll->setAccessibleName(description);
    scroll->setFrameShape(QFrame::NoFrame);
    scroll->setWidgetResizable(true);
    scroll->setWidget(contents);
    around.addWidget(scroll, 1);
    return column;
}

} // namespace kernelpad
