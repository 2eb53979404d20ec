#include "ui/panels/check/LocalMemoryView.h"

#include "ui/panels/buffers/BufferTable.h"
#include "ui/widgets/ShownLanguage.h"
#include "ui/widgets/Strings.h"
#include "ui/widgets/Widgets.h"

#include <QBoxLayout>
#include <QComboBox>

namespace kernelpad {
namespace {

/// Cells that nothing has written have no number.
BufferView viewOf(const Replay &replay, Replay::Contents array, std::size_t step)
{
    const TracedObject &object = replay.launch.objects[array.object];
    auto marks = std::make_shared<CellMarks>();
    replay.markStep(*marks, array.object, step);
    BufferView view{.shown = {object.type, object.shape.empty() ? Shape{1} : object.shape}, .marks = marks};
    if (view.shown.shape.size() > 3)
        view.shown.shape = {productOf(object.shape)};
    if (object.type.lanes.empty())
        return {};
    view.preview = [shown = view.shown, array = std::move(array)](Cell cell) -> std::optional<Number> {
        const ScalarType type = shown.type.lanes[cell.lane].type;
        const std::size_t offset = shown.offsetOf(cell);
        if (offset + sizeOf(type) > array.bytes.size() || array.isSet[offset] == std::byte{0})
            return {};
        return load(type, &array.bytes[offset]);
    };
    return view;
}

} // namespace

LocalMemoryView::LocalMemoryView(QWidget *parent)
    : QWidget(parent)
    , m_barrier(makeParagraph(QStringLiteral("barrier")))
    , m_arrays(new QComboBox)
    , m_note(new LineLabel(QStringLiteral("localNote")))
    , m_table(new BufferTable)
{
    m_barrier->setContentsMargins(8, 6, 8, 2);
    followLanguage(this, [this] {
        m_arrays->setAccessibleName(tr("Local array"));
        m_table->setAccessibleName(tr("Local memory"));
    });
    m_arrays->setFont(Theme::monospace());
    m_arrays->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_table->setObjectName(QStringLiteral("localCells"));
    m_table->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);
    QBoxLayout *row = makeRow();
    row->addWidget(m_arrays);
    row->addWidget(m_note, 1);
    QBoxLayout *column = makeColumn(this);
    column->addWidget(m_barrier);
    column->addLayout(row);
    column->addWidget(m_table, 1);
    connect(m_arrays, &QComboBox::activated, this, &LocalMemoryView::arrayChosen);
}

void LocalMemoryView::showStep(const Replay &replay, std::size_t step)
{
    const std::vector<Recording::Barrier> &barriers = replay.recording.barriers;
    const Recording::Barrier *barrier = replay.barrierAt(step);
    std::vector<Replay::Contents> arrays = barrier ? replay.localMemoryAt(*barrier) : std::vector<Replay::Contents>();
    if (barrier)
        m_barrier->setText(
            (barrier->step == step ? tr("At barrier %1 of %2, on %3: %4") : tr("Past barrier %1 of %2, on %3: %4"))
                .arg(barrier - barriers.data() + 1)
                .arg(barriers.size())
                .arg(qString(replay.launch.lineName(replay.lineAt(barrier->step))),
                     qString(replay.describe(*barrier))));
    else
        m_barrier->setText(
            tr("It has %1. F11 goes to the first.").arg(qString(formatCount(barriers.size(), "barrier"))));
    m_note->say(!barrier         ? tr("Local memory shows at each barrier")
                : arrays.empty() ? tr("No local memory is recorded")
                                 : tr("Local memory there; ? is unset"));

    const QString chosen = m_arrays->currentText();
    if (!arrays.empty())
        m_arrays->clear();
    for (const Replay::Contents &array : arrays)
        m_arrays->addItem(qString(replay.launch.objects[array.object].name));
    m_arrays->setCurrentText(chosen);
    m_arrays->setVisible(!arrays.empty());
    m_table->setView(arrays.empty() ? BufferView()
                                    : viewOf(replay, std::move(arrays.at(m_arrays->currentIndex())), step));

    const BufferView &view = m_table->cells().view();
    for (const CellMarks::Kind kind : {CellMarks::Read, CellMarks::Written}) {
        if (!view.hasCells() || view.marks->runs(kind).empty()
            || view.marks->runs(kind).front().first >= view.shown.valueCount())
            continue;
        const std::uint64_t value = view.marks->runs(kind).front().first;
        m_table->scrollTo(
            m_table->cells().reveal({value / view.shown.type.lanes.size(), value % view.shown.type.lanes.size()}));
    }
}

} // namespace kernelpad
