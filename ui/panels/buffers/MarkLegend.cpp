#include "ui/panels/buffers/MarkLegend.h"

#include "core/base/Text.h"
#include "ui/widgets/Strings.h"
#include "ui/widgets/Theme.h"
#include "ui/widgets/Widgets.h"

#include <QBoxLayout>
#include <QPainter>
#include <QToolButton>

namespace kernelpad {

MarkLegend::MarkLegend(QWidget *parent)
    : QWidget(parent)
{
    setObjectName(QStringLiteral("markLegend"));
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    QBoxLayout *row = makeRow();
    row->setContentsMargins(8, 0, 8, 0);
    setLayout(row);
    for (const CellMarks::Kind kind : {CellMarks::Read, CellMarks::Written, CellMarks::Several, CellMarks::Nobody}) {
        QToolButton *button = m_buttons.at(kind) = new QToolButton;
        button->setAutoRaise(true);
        button->setText(nameOf(kind));
        button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        button->setIconSize({20, 14});
        button->setToolTip(tr("Go to the next cells that are %1").arg(nameOf(kind)));
        connect(button, &QToolButton::clicked, this, [this, kind] { emit nextWanted(kind); });
        row->addWidget(button);
    }
    row->addStretch(1);
    setFixedHeight(fontMetrics().height() + 10);
    hide();
}

void MarkLegend::showMarks(const CellMarks *marks)
{
    bool hasAny = false;
    for (const CellMarks::Kind kind : CellMarks::kinds) {
        const std::uint64_t count = marks ? marks->count(kind) : 0;
        QToolButton *button = m_buttons.at(kind);
        button->setVisible(count > 0);
        if (count == 0)
            continue;
        hasAny = true;
        QPixmap swatch(button->iconSize() * devicePixelRatio());
        swatch.setDevicePixelRatio(devicePixelRatio());
        swatch.fill(Theme::current().base);
        QPainter painter(&swatch);
        paintMark(painter, QRectF({}, button->iconSize()), kind);
        painter.end();
        button->setIcon(swatch);
        button->setText(QStringLiteral("%1 %2").arg(qString(formatCount(count)), nameOf(kind)));
    }
    // It stays while there may be marks, or the view would jump at every step.
    setVisible(hasAny || (marks && !isHidden()));
}

} // namespace kernelpad
