#include "ui/widgets/Banner.h"

#include "ui/widgets/Icons.h"
#include "ui/widgets/Strings.h"
#include "ui/widgets/Theme.h"
#include "ui/widgets/Widgets.h"

#include <QBoxLayout>
#include <QDesktopServices>
#include <QFileInfo>
#include <QLabel>
#include <QPainter>
#include <QPushButton>
#include <QToolButton>
#include <QUrl>

#include <utility>

namespace kernelpad {
namespace {

constexpr int iconSize = 16;
constexpr int bannerMargin = 8;
constexpr int maxCharacters = 900;

} // namespace

Banner::Banner(const QString &name, QWidget *parent)
    : QWidget(parent)
    , m_label(makeParagraph({}))
    , m_buttons(new QHBoxLayout)
{
    setObjectName(name);

    auto *close = new QToolButton;
    close->setIcon(iconNamed("close"));
    close->setAutoRaise(true);
    close->setAccessibleName(tr("Dismiss"));
    connect(close, &QToolButton::clicked, this, &QWidget::hide);

    auto *row = new QHBoxLayout(this);
    row->setContentsMargins(2 * bannerMargin + iconSize, 5, 4, 5);
    row->addWidget(m_label, 1);
    row->addLayout(m_buttons);
    row->addWidget(close);
    hide();
}

void Banner::say(Severity severity, const QString &message, const std::vector<Choice> &choices)
{
    m_severity = severity;
    m_label->setText(message.size() > maxCharacters ? message.left(maxCharacters) + u'…' : message);
    m_choices = choices;
    // Buttons are used again, since Fusion caches the picture of each one that it has ever painted.
    while (std::cmp_less(m_buttons->count(), choices.size()))
        addButton();
    for (int index = 0; index < m_buttons->count(); ++index) {
        auto *button = qobject_cast<QPushButton *>(m_buttons->itemAt(index)->widget());
        const bool needed = std::cmp_less(index, choices.size());
        button->setText(needed ? asLabel(choices[static_cast<std::size_t>(index)].label) : QString());
        button->setVisible(needed);
    }
    setVisible(!message.isEmpty());
    update();
}

void Banner::addButton()
{
    auto *button = new QPushButton(this);
    connect(button, &QPushButton::clicked, this, [this, index = static_cast<std::size_t>(m_buttons->count())] {
        const auto choose = m_choices.at(index).choose; // A copy, since it may bring the next message.
        hide();
        choose();
    });
    m_buttons->addWidget(button);
}

void Banner::openOutside(const std::filesystem::path &path)
{
    const QString whole = QFileInfo(qPath(path)).absoluteFilePath();
    if (!QDesktopServices::openUrl(QUrl::fromLocalFile(whole)))
        say(Severity::Warning, tr("This desktop has no program to open %1 with.").arg(whole));
}

QString Banner::message() const
{
    return isHidden() ? QString() : m_label->text();
}

void Banner::paintEvent(QPaintEvent *)
{
    const Theme &theme = Theme::current();
    QPainter painter(this);
    painter.fillRect(rect(), theme.tint(theme.colorOf(m_severity)));
    iconOf(m_severity).paint(&painter, bannerMargin, (height() - iconSize) / 2, iconSize, iconSize);
}

} // namespace kernelpad
