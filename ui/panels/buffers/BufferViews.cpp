#include "ui/panels/buffers/BufferViews.h"

#include "ui/panels/buffers/BufferTable.h"
#include "ui/panels/buffers/CellText.h"
#include "ui/panels/buffers/MarkLegend.h"
#include "ui/panels/buffers/views/HistogramView.h"
#include "ui/panels/buffers/views/LayoutView.h"
#include "ui/panels/buffers/views/PlotView.h"
#include "ui/widgets/Strings.h"
#include "ui/widgets/Widgets.h"

#include <QBoxLayout>
#include <QStackedWidget>

namespace kernelpad {
namespace {

BytesPtr bytesOf(const std::optional<Buffer> &buffer)
{
    return buffer ? buffer->bytes : nullptr;
}

bool showsTheSame(const Subject &a, const Subject &b)
{
    const Buffer &values = a.series.values;
    const Buffer &others = b.series.values;
    return values.bytes == others.bytes && values.shape == others.shape && values.type == others.type
           && a.lane == b.lane && a.series.poison == b.series.poison && bytesOf(a.series.base) == bytesOf(b.series.base)
           && bytesOf(a.expected) == bytesOf(b.expected) && a.tolerance == b.tolerance;
}

QString statisticsOf(const Subject &subject)
{
    const Summary &summary = subject.summary;
    const ElementType &type = subject.series.values.type;
    std::vector<std::string> parts;
    if (summary.finite > 0) {
        const auto extreme = [&](Cell cell, double value) {
            return isFloating(type.lanes[cell.lane].type) ? format("{:.6g}", value) : subject.series.text(cell);
        };
        parts = {"min " + extreme(summary.lowest, summary.low), "max " + extreme(summary.highest, summary.high),
                 format("mean {:.6g}", summary.mean)};
    }
    // What is odd comes first, where it is not cut off.
    if (std::ranges::any_of(type.lanes, isFloating, &Lane::type)) {
        parts.insert(summary.nans + summary.infinities > 0 ? parts.begin() : parts.end(),
                     {formatCount(summary.nans) + " NaN", formatCount(summary.infinities) + " inf"});
    }
    if (summary.unwritten > 0)
        parts.insert(parts.begin(), formatCount(summary.unwritten) + " unwritten");
    return qString(join(parts, " · "));
}

} // namespace

BufferViews::BufferViews(QWidget *parent)
    : QWidget(parent)
    , m_stack(new QStackedWidget)
    , m_table(new BufferTable)
    , m_picture(new PictureView)
    , m_plot(new PlotView)
    , m_histogram(new HistogramView)
    , m_layout(new LayoutView)
    , m_bar(new ViewBar)
    , m_legend(new MarkLegend)
{
    for (QWidget *page : std::initializer_list<QWidget *>{m_table, m_picture, m_plot, m_histogram, m_layout})
        m_stack->addWidget(page);
    QBoxLayout *column = makeColumn(this);
    column->addWidget(m_stack, 1);
    column->addWidget(m_legend);
    column->addWidget(m_bar);
    setFocusProxy(m_table);

    for (const Figure *each : std::initializer_list<Figure *>{m_picture, m_plot, m_histogram}) {
        connect(each, &Figure::picked, this,
                [this](Cell cell) { m_table->select(translated(cell, m_subject.series.values, view().shown)); });
        connect(each, &Figure::pointed, m_bar, [this](const QString &text) { m_bar->setRemark(text); });
        connect(each, &Figure::opened, this, [this] {
            emit modeWanted(ViewMode::Table);
            m_table->scrollTo(m_table->currentIndex(), BufferTable::PositionAtCenter);
            m_table->setFocus();
        });
    }
    connect(m_table->selectionModel(), &QItemSelectionModel::currentChanged, this, [this] {
        showSelected(false);
        emit selectionChanged();
    });
    connect(m_legend, &MarkLegend::nextWanted, this, &BufferViews::goToNext);
    connect(&m_table->cells(), &BufferModel::pageChanged, this, &BufferViews::showPages);
    connect(m_bar, &ViewBar::changed, this, &BufferViews::refresh);
    connect(m_bar, &ViewBar::pageWanted, &m_table->cells(), &BufferModel::setPage);
    connect(m_bar, &ViewBar::cellWanted, this, &BufferViews::goTo);
    connect(m_bar, &ViewBar::fitWanted, this, [this] { figure()->fit(); });
}

const BufferView &BufferViews::view() const
{
    return m_table->cells().view();
}

Figure *BufferViews::figure() const
{
    return qobject_cast<Figure *>(m_stack->currentWidget());
}

QPixmap BufferViews::picture() const
{
    return figure() && view().hasCells() ? figure()->grab() : QPixmap();
}

bool BufferViews::isBusy() const
{
    return m_background.isBusy() || (figure() && figure()->isBusy());
}

Buffer BufferViews::asDrawn(const Buffer &buffer) const
{
    Buffer shaped = buffer;
    shaped.shape = view().shown.shape.empty() ? Shape{1} : view().shown.shape;
    return m_mode == ViewMode::Image && !view().isImage ? withChannelsAsLanes(shaped) : shaped;
}

Cell BufferViews::translated(Cell cell, const Buffer &from, const Buffer &to)
{
    const std::uint64_t index = cell.element * from.type.lanes.size() + cell.lane;
    return {index / to.type.lanes.size(), index % to.type.lanes.size()};
}

void BufferViews::show(BufferView view, ViewMode mode)
{
    if (std::exchange(m_mode, mode) != mode || view.shown.shape != this->view().shown.shape
        || (!view.isLive
            && (view.shown.bytes != this->view().shown.bytes || bytesOf(view.base) != bytesOf(this->view().base))))
        m_bar->setRemark({});
    m_stack->setCurrentIndex(static_cast<int>(mode));
    setFocusProxy(m_stack->currentWidget());
    m_table->setView(std::move(view));
    m_legend->showMarks(mode <= ViewMode::Plot ? this->view().marks.get() : nullptr);
    m_picture->setMarks(mode == ViewMode::Image ? this->view().marks : nullptr);
    m_plot->setMarks(mode == ViewMode::Plot ? this->view().marks : nullptr);
    refresh();
}

void BufferViews::plotAgainst(const std::string &horizontal, const std::string &vertical)
{
    m_bar->setLanes(view().shown.type.laneNamed(vertical), view().shown.type.laneNamed(horizontal));
    refresh();
}

void BufferViews::refresh()
{
    const BufferView &shown = view();
    Subject subject{{asDrawn(shown.shown)}};
    if (shown.hasCells())
        m_bar->adaptTo(m_mode, subject.series.values, shown.launchWidth, shown.hasMismatches && !shown.base);
    m_table->setRadix(m_bar->radix());
    m_plot->setAgainst(m_bar->against());
    m_histogram->setLogarithmic(m_bar->isLogarithmic());
    showPages();
    if (m_mode == ViewMode::Layout && shown.hasCells())
        m_layout->setType(shown.layout.value_or(TypeLayout::of(shown.shown.type)));

    subject.lane = m_bar->lane();
    subject.series.poison = shown.poison;
    if (shown.base)
        subject.series.base = asDrawn(*shown.base);
    if (shown.expected && shown.hasMismatches && !shown.base && (m_mode != ViewMode::Image || m_bar->marksWrong()))
        subject.expected = asDrawn(*shown.expected);
    subject.tolerance = shown.tolerance;
    if (showsTheSame(subject, m_subject)) {
        showSubject();
        return;
    }

    // While Live goes on, the last picture stays until the next is ready. Any other would be mistaken for the new one.
    const bool keepsFigure = shown.isLive && subject.series.values.bytes
                             && subject.series.values.shape == m_subject.series.values.shape
                             && subject.series.values.type == m_subject.series.values.type;
    m_subject = subject;
    m_isSummarised = false;
    m_background.cancel();
    if (subject.series.values.bytes) {
        m_background.run(subject.series.values.valueCount(), [this, subject](const std::stop_token &stop) {
            return [this, summary = summarise(subject.series, subject.lane, stop)] {
                m_subject.summary = summary;
                m_isSummarised = true;
                if (m_drawn && m_drawn == figure())
                    m_drawn->setSubject(m_subject);
                showSubject();
            };
        });
    }
    if (!m_isSummarised && !keepsFigure) {
        if (m_drawn)
            m_drawn->setSubject({});
        showSubject();
    }
}

void BufferViews::showSubject()
{
    m_bar->setStatistics(m_mode == ViewMode::Layout ? m_layout->summary()
                         : m_isSummarised           ? statisticsOf(m_subject)
                         : view().preview           ? tr("Read from the file, which is still loading")
                                                    : tr("Counting…"));
    if (m_drawn != figure()) {
        if (m_drawn)
            m_drawn->setSubject({});
        m_drawn = figure();
        if (m_drawn)
            m_drawn->setSubject(m_isSummarised ? m_subject : Subject());
    }
    showSelected(false);
}

void BufferViews::showPages()
{
    const BufferModel &model = m_table->cells();
    const bool hasPages = m_mode == ViewMode::Table
                          || (m_mode == ViewMode::Image && model.isSliced() && asDrawn(view().shown).shape.size() == 3);
    m_bar->showPages(model.page(), hasPages ? model.pageCount() : 1, model.isSliced());
    m_picture->setOptions(m_bar->pictureOptions());
}

std::optional<Cell> BufferViews::selected() const
{
    const QModelIndex index = m_table->currentIndex();
    return index.isValid() ? m_table->cells().cellAt(index.row(), index.column()) : std::nullopt;
}

void BufferViews::select(Cell cell)
{
    m_table->select(cell);
    showSelected(false);
}

void BufferViews::goToNext(CellMarks::Kind kind)
{
    const std::uint64_t lanes = view().shown.type.lanes.size();
    const std::vector<CellMarks::Run> &runs = view().marks->runs(kind);
    const auto now = selected();
    const auto next =
        now ? std::ranges::upper_bound(runs, now->element * lanes + now->lane, {}, &CellMarks::Run::first) : runs.end();
    const std::uint64_t value = (next == runs.end() ? runs.front() : *next).first;
    if (value < view().shown.valueCount())
        reveal({value / lanes, value % lanes});
}

void BufferViews::showSelected(bool reveal)
{
    const auto cell = selected();
    if (m_drawn)
        m_drawn->setSelected(
            cell ? std::optional(translated(*cell, view().shown, asDrawn(view().shown))) : std::nullopt, reveal);
}

void BufferViews::reveal(Cell cell)
{
    m_table->select(cell);
    showSelected(true);
    m_bar->setRemark(m_drawn && m_isSummarised
                         ? m_subject.describe(translated(cell, view().shown, m_subject.series.values))
                         : QString());
    setFocus();
}

void BufferViews::goTo(const QString &index)
{
    const Outcome outcome = attempt([&] { reveal(typedCell(index, view().shown)); });
    if (!outcome.ok())
        m_bar->setRemark(sentence(outcome.message), true);
}

} // namespace kernelpad
