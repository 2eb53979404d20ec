#include "ui/panels/compiled/KernelPanel.h"

#include "core/features/measure/Tables.h"
#include "ui/panels/compiled/ListingView.h"
#include "ui/panels/compiled/OccupancyChart.h"
#include "ui/panels/compiled/TargetPicker.h"
#include "ui/widgets/Segments.h"
#include "ui/widgets/Strings.h"
#include "ui/widgets/Widgets.h"

#include <QBoxLayout>
#include <QPushButton>
#include <QStackedWidget>

namespace kernelpad {

KernelPanel::KernelPanel(MeasurementStore &measurements, QWidget *parent)
    : ChartPanel(measurements, parent)
    , m_mode(new Segments({{tr("Code"), tr("The machine code, beside the source")},
                           {tr("Occupancy"), tr("How full a GPU's compute units are with each group size")}}))
    , m_facts(new QLabel)
    , m_fetch(new QPushButton(tr("Show Compiled Code")))
    , m_note(new LineLabel(QStringLiteral("codeNote")))
    , m_mix(makeParagraph(QStringLiteral("instructionMix")))
    , m_code(new ListingView)
    , m_chart(new OccupancyChart)
    , m_pages(new QStackedWidget)
{
    m_facts->setObjectName(QStringLiteral("facts"));
    m_facts->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_facts->setAlignment(Qt::AlignTop);
    m_facts->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Ignored);
    m_mix->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    for (QLabel *label : {m_facts, m_mix}) {
        label->setTextFormat(Qt::RichText);
        label->setContentsMargins(8, 2, 8, 4);
    }
    m_note->setContentsMargins(8, 0, 8, 2);
    m_code->setPlaceholderText(tr("Show Compiled Code puts the machine code here."));
    m_pages->addWidget(m_code);
    m_pages->addWidget(m_chart);
    m_pages->addWidget(
        makePlaceholder(tr("Occupancy needs a GPU's registers.\nChoose a target, and\nShow Compiled Code.")));

    QBoxLayout *row = makeRow();
    row->addWidget(m_mode);
    row->addStretch(1);
    auto *target = new TargetPicker(QStringLiteral("codeTarget"), measurements);
    row->addWidget(target);
    row->addWidget(m_fetch);
    auto *sides = new QHBoxLayout;
    sides->addWidget(m_facts);
    sides->addWidget(m_pages, 1);
    QBoxLayout *column = makeColumn(this);
    column->addLayout(row);
    column->addWidget(m_note);
    column->addLayout(sides, 1);
    column->addWidget(m_mix);

    connect(m_fetch, &QPushButton::clicked, this, [&measurements] { measurements.start(Study::CompiledCode); });
    connect(target, &QComboBox::activated, m_fetch, &QPushButton::click);
    connect(m_mode, &Segments::clicked, this, &KernelPanel::showNote);
    connect(m_code, &ListingView::lineChosen, this, [this](const SourceLine &line) {
        m_code->showLine(line);
        if (!this->measurements().isStale(Study::CompiledCode))
            emit lineWanted(line);
    });
    follow({Study::CompiledCode}, [this] { showCode(); });
    followStatus([this] {
        showFacts();
        showNote();
    });
}

ChartPanel::Contents KernelPanel::contents() const
{
    return {"occupancy", m_chart->points().empty() ? nullptr : m_chart, [this] {
                std::vector<CsvRow> rows{{"group_size", "occupancy", "limiter"}};
                for (const auto &[size, occupancy] : m_chart->points())
                    rows.push_back(
                        {std::to_string(size), format("{}", occupancy.share()), std::string(occupancy.limitName())});
                return csvOf(rows);
            }};
}

void KernelPanel::followCursor(SourceLine line)
{
    const CompiledCodePtr &code = measurements().code();
    if (!code || !isVisible())
        return;
    line.file = line.file.empty() ? code->sourcePath : line.file;
    m_code->showLine(measurements().isStale(Study::CompiledCode) ? SourceLine() : line);
}

void KernelPanel::showCode()
{
    const CompiledCodePtr &code = measurements().code();
    m_code->setCode(code);
    m_chart->setCode(code);
    QStringList parts;
    for (const auto &[kind, count] : mixOf(code ? code->listing : Listing()))
        parts += QStringLiteral("<span style='color:%1; white-space:nowrap'>%2 %3</span>")
                     .arg(colorOf(kind).name(), qString(formatCount(count)), qString(titleOf(kind)));
    m_mix->setText(parts.join(QStringLiteral(" · ")));
}

void KernelPanel::showFacts()
{
    const KernelInfo *kernel = state().results().kernel();
    const CompiledCodePtr &code = measurements().code();
    std::vector<std::pair<std::string, std::string>> facts;
    if (code && !measurements().isStale(Study::CompiledCode)) {
        facts = code->facts();
    } else if (kernel && state().document().setup().script()) {
        for (const KernelInfo &each : state().results().program()->kernels)
            facts.emplace_back(each.name, i18n("groups of up to {}; declares {} of local memory",
                                               formatCount(each.maxGroupSize), formatBytes(double(each.localMemory))));
    } else if (kernel) {
        facts = CompiledCode{*kernel}.facts();
    }
    QString rows;
    for (const auto &[label, value] : facts) {
        rows += QStringLiteral(
                    "<tr><td style='color:%1; padding:2px 10px 2px 0'>%2</td><td style='padding:2px 0'>%3</td></tr>")
                    .arg(Theme::current().muted.name(), qString(label),
                         qString(value).toHtmlEscaped().replace(QStringLiteral("; "), QStringLiteral(";<br>")));
    }
    m_facts->setText(facts.empty() ? tr("Build (Ctrl+B) tells<br>the kernel's limits.")
                                   : QStringLiteral("<table>%1</table>").arg(rows));
}

void KernelPanel::showNote()
{
    const CompiledCodePtr &code = measurements().code();
    const bool isStale = code && measurements().isStale(Study::CompiledCode);
    m_pages->setCurrentIndex(m_mode->current() == 0 ? 0 : m_chart->points().empty() ? 2 : 1);
    m_fetch->setEnabled(!measurements().isRunning(Study::CompiledCode));
    m_note->say(isStale ? tr("Stale: from before the last change")
                : code  ? sentence(code->note)
                        : tr("A click on an instruction shows its line, and the other way round."),
                isStale ? Tone::Warning : Tone::Muted);
}

} // namespace kernelpad
