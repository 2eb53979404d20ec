#include "ui/panels/check/MemoryPage.h"

#include "ui/panels/check/LaneDiagram.h"
#include "ui/widgets/Strings.h"
#include "ui/widgets/Widgets.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QScopedValueRollback>

namespace kernelpad {
namespace {

constexpr std::array modelParameters{&MemoryModel::lanes, &MemoryModel::sectorBytes, &MemoryModel::banks};

} // namespace

MemoryPage::MemoryPage(Inspector &inspector, QWidget *parent)
    : InspectorPage(inspector, parent)
    , m_total(new LineLabel(QStringLiteral("memoryTotal")))
    , m_table(new RowTable(QStringLiteral("patterns")))
    , m_caption(makeParagraph(QStringLiteral("request")))
    , m_diagram(new LaneDiagram)
{
    m_table->setAccessibleName(tr("Memory patterns by line"));
    m_table->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);
    m_total->setContentsMargins(8, 0, 8, 4);
    m_caption->setContentsMargins(8, 6, 8, 6);
    QBoxLayout *column = makeColumn(this);
    column->addLayout(makeModelRow());
    column->addWidget(m_total);
    column->addWidget(m_table, 2);
    column->addWidget(m_caption);
    column->addWidget(m_diagram, 3);
    connect(m_table, &RowTable::choiceChanged, this, [this] {
        showPattern();
        if (chosenPattern() && !m_isFilling)
            pointOut(inspection().launch.sourceOf(chosenPattern()->line));
    });
}

QLayout *MemoryPage::makeModelRow()
{
    auto *label = new LineLabel(QStringLiteral("modelNote"));
    label->say(tr("A model, not a measurement:"), Tone::Normal);
    QBoxLayout *row = makeRow();
    row->addWidget(label);
    const std::array texts{tr("%1 lanes"), tr("%1-byte sectors"), tr("%1 banks")};
    const std::array names{"modelLanes", "modelSector", "modelBanks"};
    for (std::size_t index = 0; index < modelParameters.size(); ++index) {
        QComboBox *box = m_parameters.at(index) = new QComboBox;
        box->setObjectName(QLatin1String(names.at(index)));
        box->setAccessibleName(texts.at(index).arg(tr("Model:")));
        for (const uint value : index == 1 ? std::vector<uint>{16, 32, 64, 128} : std::vector<uint>{4, 8, 16, 32, 64})
            box->addItem(texts.at(index).arg(value), value);
        connect(box, &QComboBox::activated, this, [this, box, index] {
            MemoryModel model = inspector().model();
            model.*modelParameters.at(index) = box->currentData().toUInt();
            inspector().setModel(model);
        });
        row->addWidget(box);
    }
    row->addStretch(1);
    return row;
}

const AccessPattern *MemoryPage::chosenPattern() const
{
    const int row = m_table->chosenRow();
    return inspector().inspection() && row >= 0 && row < std::ssize(inspection().tally.patterns)
               ? &inspection().tally.patterns[row]
               : nullptr;
}

void MemoryPage::showPattern()
{
    const AccessPattern *pattern = chosenPattern();
    if (!pattern) {
        m_caption->setText(tr("Choose a line to see which address each lane accesses."));
        m_diagram->clear();
        return;
    }
    const TracedLaunch &launch = inspection().launch;
    const MemoryModel::Cost &cost = pattern->exampleCost;
    m_caption->setText(
        sentence(i18n("the most expensive request of {}, by the sub-group of {}, takes {}{}",
                      launch.lineName(pattern->line), launch.space.nameOf(pattern->exampleItem),
                      inspection().isLocal(*pattern) ? format("{} {}", cost.used, cost.used == 1 ? "pass" : "passes")
                                                     : formatCount(cost.used, "sector"),
                      cost.used > cost.least ? format(", where {} would do", cost.least) : ", which is the minimum")));
    m_diagram->showPattern(launch, *pattern);
}

void MemoryPage::refresh()
{
    const QScopedValueRollback filling(m_isFilling, true);
    for (std::size_t index = 0; index < modelParameters.size(); ++index)
        m_parameters.at(index)->setCurrentIndex(
            m_parameters.at(index)->findData(inspection().launch.model.*modelParameters.at(index)));
    m_total->say(inspection().hasCounts() ? sentence(inspection().memoryText()) : tr("The simulation did not finish."));

    const std::vector<AccessPattern> &patterns = inspection().tally.patterns;
    std::vector<RowModel::Row> rows;
    rows.reserve(patterns.size());
    for (const AccessPattern &pattern : patterns) {
        rows.push_back({lineItem(inspection().launch, pattern.line),
                        {qString(inspection().nameOf(pattern))},
                        {inspection().isLocal(pattern) ? tr("local memory").section(u' ', 0, 0) : tr("global")},
                        countItem(pattern.requests),
                        {qString(inspection().verdictOf(pattern)), pattern.cost.ratio(), false,
                         pattern.cost.used > pattern.cost.least ? Tone::Warning : Tone::Good}});
    }
    m_table->setRows({tr("Line"), tr("Access"), tr("Memory"), tr("Requests"), tr("Each request")}, std::move(rows), 0,
                     Qt::AscendingOrder);
    const auto wasteOf = [](const AccessPattern &pattern) { return pattern.cost.used - pattern.cost.least; };
    if (m_table->chosenRow() < 0 && !patterns.empty())
        m_table->chooseRow(static_cast<int>(std::ranges::max_element(patterns, {}, wasteOf) - patterns.begin()));
    showPattern();
}

} // namespace kernelpad
