#include "ui/panels/buffers/ViewBar.h"

#include "ui/widgets/Strings.h"
#include "ui/widgets/Widgets.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>
#include <QSpinBox>
#include <QToolButton>

#include <bit>

namespace kernelpad {
namespace {

/// The launch's rows if they fit, else a square's side, else a power of two near it.
int foldWidthFor(std::uint64_t count, std::uint64_t launchWidth)
{
    const auto side = static_cast<std::uint64_t>(std::llround(std::sqrt(double(count))));
    const std::uint64_t width = launchWidth > 1 && count % launchWidth == 0 ? launchWidth
                                : side * side == count                      ? side
                                                                            : std::bit_ceil(side) * 2;
    return static_cast<int>(std::min<std::uint64_t>({width, count, INT_MAX}));
}

std::optional<std::size_t> laneIn(const QComboBox &box)
{
    return box.currentIndex() > 0 ? std::optional<std::size_t>(box.currentIndex() - 1) : std::nullopt;
}

} // namespace

ViewBar::ViewBar(QWidget *parent)
    : QWidget(parent)
    , m_radix(new QComboBox)
    , m_lane(new QComboBox)
    , m_against(new QComboBox)
    , m_colours(new QComboBox)
    , m_logarithmic(new QCheckBox(tr("Log")))
    , m_marks(new QCheckBox(tr("Marks")))
    , m_page(new QSpinBox)
    , m_width(new QSpinBox)
    , m_fit(new QToolButton)
    , m_goTo(new QLineEdit)
    , m_label(new LineLabel(QStringLiteral("statistics")))
{
    QBoxLayout *row = makeRow();
    row->setContentsMargins(8, 4, 8, 0);
    setLayout(row);
    const auto add = [&](QWidget *widget, const char *name, const QString &help) {
        widget->setObjectName(QLatin1String(name));
        widget->setToolTip(help);
        widget->setAccessibleName(help);
        row->addWidget(widget);
    };
    add(m_radix, "radix", tr("How numbers are written"));
    add(m_lane, "lane", tr("The component or field to show"));
    add(m_against, "against", tr("What goes along the horizontal axis"));
    add(m_colours, "colours", tr("The colours of a heat map"));
    add(m_logarithmic, "logarithmic", tr("Count on a logarithmic axis"));
    add(m_marks, "marks", tr("Paint the wrong cells red"));
    add(m_page, "page", tr("The slice or page on show"));
    add(m_width, "foldWidth", tr("The elements in each row of the picture"));
    add(m_fit, "fit", tr("Show all of it. The wheel zooms, and a drag moves it"));
    add(m_goTo, "goTo", tr("Go to an index, such as 1200, or to a row and column, such as 3, 4 (Ctrl+G)"));
    row->addWidget(m_label, 1);

    m_radix->addItems({tr("Decimal"), tr("Hex"), tr("Bits")});
    m_colours->addItems({tr("Heat"), tr("Grey")});
    m_width->setPrefix(tr("Width "));
    m_width->setKeyboardTracking(false);
    m_fit->setText(tr("Fit"));
    m_goTo->setPlaceholderText(tr("Go to"));
    m_goTo->setFixedWidth(fontMetrics().averageCharWidth() * 11);
    m_label->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    for (QComboBox *box : {m_radix, m_lane, m_against, m_colours}) {
        box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
        connect(box, &QComboBox::activated, this, &ViewBar::changed);
    }
    connect(m_logarithmic, &QCheckBox::clicked, this, &ViewBar::changed);
    m_marks->setChecked(true);
    connect(m_marks, &QCheckBox::clicked, this, &ViewBar::changed);
    connect(m_width, &QSpinBox::valueChanged, this, &ViewBar::changed);
    connect(m_page, &QSpinBox::valueChanged, this, [this](int value) { emit pageWanted(value - m_page->minimum()); });
    connect(m_fit, &QToolButton::clicked, this, &ViewBar::fitWanted);
    connect(m_goTo, &QLineEdit::returnPressed, this, [this] { emit cellWanted(m_goTo->text()); });
    connect(m_goTo, &QLineEdit::textEdited, this, [this] { setRemark({}); });
}

void ViewBar::adaptToType(const ElementType &type)
{
    QStringList names;
    for (const Lane &lane : type.lanes)
        names += qString(shortened(lane.name, 20));
    m_lane->clear();
    m_lane->addItems(QStringList{tr("All")} + names);
    m_against->clear();
    m_against->addItem(tr("by index"));
    for (const QString &name : names)
        m_against->addItem(tr("by %1").arg(name));
}

void ViewBar::adaptTo(ViewMode mode, const Buffer &buffer, std::uint64_t launchWidth, bool hasWrongCells)
{
    const bool hadLanes = m_lane->count() > 0;
    if (std::exchange(m_type, buffer.type).lanes != buffer.type.lanes || !hadLanes)
        adaptToType(buffer.type);
    if (std::exchange(m_shape, buffer.shape) != buffer.shape) {
        m_goTo->clear();
        const QSignalBlocker blocker(m_width);
        m_width->setRange(1, static_cast<int>(std::min<std::uint64_t>(buffer.count(), INT_MAX)));
        m_width->setValue(foldWidthFor(buffer.count(), launchWidth));
    }
    const std::size_t lanes = buffer.type.lanes.size();
    const bool isImage = mode == ViewMode::Image;
    m_radix->setVisible(mode == ViewMode::Table);
    m_lane->setVisible(lanes > 1 && mode != ViewMode::Layout);
    m_against->setVisible(lanes > 1 && mode == ViewMode::Plot);
    m_colours->setVisible(isImage && (lanes < 3 || lanes > 4 || lane()));
    m_logarithmic->setVisible(mode == ViewMode::Histogram);
    m_marks->setVisible(isImage && hasWrongCells);
    m_width->setVisible(isImage && buffer.shape.size() == 1);
    m_fit->setVisible(isImage || mode == ViewMode::Plot);
    m_goTo->setVisible(mode <= ViewMode::Plot);
}

void ViewBar::showPages(int page, int count, bool areSlices)
{
    const QSignalBlocker blocker(m_page);
    const int first = areSlices ? 0 : 1;
    m_page->setPrefix(areSlices ? tr("Slice ") : tr("Page "));
    m_page->setSuffix(areSlices ? QString() : tr(" of %1").arg(count));
    m_page->setRange(first, first + std::max(count, 1) - 1);
    if (m_page->value() != first + page)
        m_page->setValue(first + page);
    m_page->setVisible(count > 1);
}

void ViewBar::setStatistics(const QString &text)
{
    m_statistics = text;
    if (!m_hasRemark)
        m_label->say(text);
}

void ViewBar::setRemark(const QString &text, bool isError)
{
    m_hasRemark = !text.isEmpty();
    m_label->say(m_hasRemark ? text : m_statistics, !m_hasRemark ? Tone::Muted : isError ? Tone::Error : Tone::Normal);
}

void ViewBar::focusGoTo()
{
    m_goTo->setFocus();
    m_goTo->selectAll();
}

void ViewBar::setLanes(std::optional<std::size_t> lane, std::optional<std::size_t> against)
{
    m_lane->setCurrentIndex(lane ? static_cast<int>(*lane) + 1 : 0);
    m_against->setCurrentIndex(against ? static_cast<int>(*against) + 1 : 0);
}

Radix ViewBar::radix() const
{
    return static_cast<Radix>(m_radix->currentIndex());
}

std::optional<std::size_t> ViewBar::lane() const
{
    return laneIn(*m_lane);
}

std::optional<std::size_t> ViewBar::against() const
{
    return laneIn(*m_against);
}

bool ViewBar::marksWrong() const
{
    return m_marks->isChecked();
}

bool ViewBar::isLogarithmic() const
{
    return m_logarithmic->isChecked();
}

PictureView::Options ViewBar::pictureOptions() const
{
    return {std::uint64_t(m_width->value()), std::uint64_t(m_page->value() - m_page->minimum()),
            m_colours->currentIndex() == 1};
}

} // namespace kernelpad
