#include "ui/panels/check/ItemsPage.h"

#include "ui/panels/check/IndexGrid.h"
#include "ui/widgets/Fields.h"
#include "ui/widgets/Segments.h"
#include "ui/widgets/ShownLanguage.h"
#include "ui/widgets/Strings.h"
#include "ui/widgets/Widgets.h"

#include <QBoxLayout>

namespace kernelpad {
namespace {

constexpr std::size_t mostAccessesListed = 5000;

QString sizesOf(const IndexSpace &space, const Triple &sizes)
{
    return qString(formatShape({sizes.begin(), sizes.begin() + static_cast<std::ptrdiff_t>(space.dimensions)}));
}

} // namespace

ItemsPage::ItemsPage(Inspector &inspector, QWidget *parent)
    : InspectorPage(inspector, parent)
    , m_id(new Field(QStringLiteral("globalId"), tr("The work-item's global id")))
    , m_scopes(new Segments(
          {{tr("Work-item"), tr("Highlight the cells that the work-item reads and writes")},
           {tr("Sub-group"), tr("Highlight the cells of its whole sub-group, whose width the memory model sets")},
           {tr("Group"), tr("Highlight the cells of its whole group")}}))
    , m_groups(new IndexGrid(QStringLiteral("groupGrid")))
    , m_items(new IndexGrid(QStringLiteral("itemGrid")))
    , m_ids(makeParagraph(QStringLiteral("ids")))
    , m_answer(makeParagraph(QStringLiteral("authorship")))
    , m_note(new LineLabel(QStringLiteral("accessNote")))
    , m_table(new RowTable(QStringLiteral("accesses")))
{
    followLanguage(this, [this] {
        m_id->setPlaceholderText(tr("Global id"));
        m_id->setAccessibleName(tr("The work-item's global id"));
        m_table->setAccessibleName(tr("What the work-item reads and writes"));
    });
    m_id->setMaximumWidth(fontMetrics().averageCharWidth() * 22);
    QBoxLayout *row = makeRow();
    row->addWidget(m_id, 1);
    row->addStretch();
    row->addWidget(m_scopes);
    auto *grids = new QHBoxLayout;
    grids->setSpacing(1);
    grids->addWidget(m_groups, 1);
    grids->addWidget(m_items, 1);
    m_ids->setTextFormat(Qt::RichText);
    m_ids->setWordWrap(false);
    QFont bold = font();
    bold.setBold(true);
    m_answer->setFont(bold);
    for (QLabel *label : std::initializer_list<QLabel *>{m_ids, m_answer, m_note})
        label->setContentsMargins(8, 4, 8, 4);
    m_table->setSortingEnabled(false);
    QBoxLayout *column = makeColumn(this);
    column->addLayout(row);
    column->addLayout(grids, 5);
    column->addWidget(m_ids);
    column->addWidget(m_answer);
    column->addWidget(m_note);
    column->addWidget(m_table, 4);
    m_table->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);
    connectPicks();
    follow(&Inspector::pickChanged);
}

void ItemsPage::connectPicks()
{
    const auto space = [this]() -> const IndexSpace & { return inspection().launch.space; };
    connect(m_groups, &IndexGrid::picked, this, [=, this](std::uint64_t group) {
        inspector().pick(group * space().groupSize() + inspector().item().value_or(0) % space().groupSize());
    });
    connect(m_items, &IndexGrid::picked, this,
            [=, this](std::uint64_t local) { inspector().pick(shownGroup() * space().groupSize() + local); });
    connect(m_id, &Field::committed, this, [=, this](const std::string &id) {
        if (id.empty() || !inspector().inspection())
            return;
        if (const Outcome outcome = attempt([&] { inspector().pick(space().itemNamed(id)); }); !outcome.ok())
            m_note->say(sentence(outcome.message), Tone::Error);
    });
    connect(m_scopes, &Segments::clicked, this,
            [this](int scope) { inspector().setScope(static_cast<Inspector::Scope>(scope)); });
    connect(m_table, &RowTable::choiceChanged, this, [this] {
        const Replay *replay = inspector().replay();
        if (const int chosen = m_table->chosenRow(); replay && chosen >= 0) {
            const TraceEvent access = m_accesses.at(chosen);
            inspector().setStep(access.step);
            pointOut(*replay, access);
        }
    });
    connect(m_table, &RowTable::activated, this, &InspectorPage::stepsWanted);
}

std::uint64_t ItemsPage::shownGroup() const
{
    const std::vector<Finding> &findings = inspection().findings;
    return inspector().item().value_or(findings.empty() ? 0 : findings[0].example.first.item)
           / inspection().launch.space.groupSize();
}

void ItemsPage::showGrids()
{
    const IndexSpace space = inspection().launch.space;
    const std::uint64_t size = space.groupSize();
    const std::uint64_t lanes = inspection().launch.model.lanes;
    const std::optional<std::uint64_t> &item = inspector().item();
    const std::uint64_t group = shownGroup();

    IndexGrid::Contents groups{tr("Groups: %1").arg(sizesOf(space, space.groups)), space.groups};
    IndexGrid::Contents items{
        tr("Work-items of %1: %2").arg(qString(space.nameOfGroup(group)), sizesOf(space, space.local)), space.local,
        lanes};
    if (!inspection().isWhole()) {
        groups.filled = inspection().coverage.groups;
        groups.title += tr(", blue if checked");
    }
    for (const Finding &finding : inspection().findings) {
        for (const std::uint64_t party :
             {finding.example.first.item,
              (finding.hasTwoItems() ? finding.example.second : finding.example.first).item}) {
            groups.faulty.push_back(party / size);
            if (party / size == group)
                items.faulty.push_back(party % size);
        }
    }
    if (item) {
        const CellMarks::Run chosen = inspector().chosenItems();
        groups.chosen = {group, group + 1};
        groups.current = group;
        items.chosen = {chosen.first - group * size, chosen.end - group * size};
        items.current = *item % size;
    }
    const auto faultOf = [](const std::vector<std::uint64_t> &faulty, std::uint64_t cell) {
        return std::ranges::count(faulty, cell) > 0 ? tr("\nA finding uses it as its example") : QString();
    };
    groups.describe = [=, faulty = groups.faulty](std::uint64_t cell) {
        return qString(space.nameOfGroup(cell)) + faultOf(faulty, cell);
    };
    items.describe = [=, faulty = items.faulty](std::uint64_t cell) {
        return tr("%1\nlane %2 of sub-group %3")
                   .arg(qString(space.nameOf(group * size + cell)))
                   .arg(cell % lanes)
                   .arg(cell / lanes)
               + faultOf(faulty, cell);
    };
    m_groups->setContents(std::move(groups));
    m_items->setContents(std::move(items));
}

void ItemsPage::showIds()
{
    const IndexSpace &space = inspection().launch.space;
    const std::optional<std::uint64_t> &item = inspector().item();
    m_ids->setVisible(item.has_value());
    const IndexSpace::Ids ids = space.idsOf(item.value_or(0));
    m_id->showValue(item ? qString(space.text(ids.global)).remove(u'(').remove(u')').toStdString() : "");
    const std::uint64_t lanes = inspection().launch.model.lanes;
    const auto rowOf = [&](const QString &name, const Triple &id, std::uint64_t linear, const QString &remark) {
        return QStringLiteral("<tr><td style='color:%1'>%2&nbsp;&nbsp;</td><td>%3</td><td "
                              "style='color:%1'>&nbsp;&nbsp;&nbsp;%4&nbsp;&nbsp;</td>"
                              "<td align=right>%5</td><td style='color:%1'>&nbsp;&nbsp;&nbsp;%6</td></tr>")
            .arg(Theme::current().muted.name(), name, qString(space.text(id)), tr("linear"), QString::number(linear),
                 remark);
    };
    m_ids->setText(
        QStringLiteral("<table cellspacing=0>%1%2%3</table>")
            .arg(rowOf(tr("global id"), ids.global, ids.globalLinear,
                       tr("offset %1").arg(qString(space.text(space.offset)))),
                 rowOf(tr("local id"), ids.local, ids.localLinear,
                       tr("lane %1 of sub-group %2").arg(ids.localLinear % lanes).arg(ids.localLinear / lanes)),
                 rowOf(tr("group id"), ids.group, ids.groupLinear,
                       inspection().coverage.has(ids.groupLinear) ? QString() : tr("not among those checked"))));
}

void ItemsPage::showAccesses()
{
    const Replay *replay = inspector().replay();
    m_table->clearSelection();
    m_accesses = replay ? replay->accesses() : std::vector<TraceEvent>();
    const std::size_t count = m_accesses.size();
    const auto writes = std::ranges::count(m_accesses, Use::Write, &TraceEvent::use);
    const auto reads = std::ranges::count(m_accesses, Use::Read, &TraceEvent::use);
    m_accesses.resize(std::min(count, mostAccessesListed));
    std::vector<RowModel::Row> rows;
    for (std::size_t index = 0; replay && index < m_accesses.size(); ++index) {
        const TraceEvent &access = m_accesses[index];
        const Tone tone = access.kind == TraceEvent::Kind::Access ? Tone::Normal : Tone::Error;
        rows.push_back({{QString::number(access.step + 1), double(index), true},
                        lineItem(replay->launch, access.line),
                        {qString(verbOf(access.use))},
                        {.text = qString(replay->cellOf(access)), .tone = tone},
                        {.text = qString(replay->valueOf(access)), .tone = tone}});
    }
    m_table->setRows({tr("Step"), tr("Line"), tr("Access"), tr("Cell"), tr("Value")}, std::move(rows), 0,
                     Qt::AscendingOrder);

    if (const QString obstacle = inspector().obstacle(); !obstacle.isEmpty()) {
        m_note->say(obstacle, Tone::Warning);
    } else if (!replay) {
        m_note->say(inspector().measurements().isRunning(Study::Replay) ? tr("Replaying…")
                    : inspection().findings.empty()
                        ? tr("Click a group or a work-item above, or a cell that the kernel writes.")
                        : tr("Click a group or a work-item above. Red ones are in a finding."));
    } else if (const std::string caveat = replay->caveat(); !caveat.empty()) {
        m_note->say(sentence(caveat), Tone::Warning);
    } else {
        const std::size_t atomics = count - reads - writes;
        m_note->say(qString(format(
            "{} and {}{} outside its private memory{}", formatCount(reads, "read"), formatCount(writes, "write"),
            atomics > 0 ? format(", and {},", formatCount(atomics, "atomic")) : "",
            count > mostAccessesListed ? format("; the first {} are listed", formatCount(mostAccessesListed)) : "")));
    }
}

void ItemsPage::refresh()
{
    m_scopes->setCurrent(static_cast<int>(inspector().scope()));
    const std::optional<Authorship> &authorship = inspector().authorship();
    m_answer->setVisible(authorship.has_value());
    m_answer->setText(authorship ? qString(authorship->text) : QString());
    showGrids();
    showIds();
    showAccesses();
}

} // namespace kernelpad
