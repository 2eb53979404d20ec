#include "ui/panels/measure/KernelPanel.h"

#include "ui/state/MeasurementStore.h"
#include "ui/widgets/Strings.h"
#include "ui/widgets/Widgets.h"

#include <QBoxLayout>
#include <QPlainTextEdit>
#include <QPushButton>

namespace kernelpad {
namespace {

/// Laying out more would stall the window.
constexpr qsizetype longestCode = 2000000;

} // namespace

KernelPanel::KernelPanel(MeasurementStore &measurements, QWidget *parent)
    : QWidget(parent)
    , m_measurements(measurements)
    , m_facts(new QLabel)
    , m_fetch(new QPushButton(tr("Show Compiled Code")))
    , m_note(new LineLabel(QStringLiteral("codeNote")))
    , m_code(makeLogView(QStringLiteral("compiledCode")))
{
    m_facts->setObjectName(QStringLiteral("facts"));
    m_facts->setTextFormat(Qt::RichText);
    m_facts->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_facts->setAlignment(Qt::AlignTop);
    m_facts->setMargin(8);
    m_facts->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Ignored);
    m_code->setAccessibleName(tr("Compiled code"));
    m_code->setPlaceholderText(tr("PTX, registers and spills on NVIDIA; machine code on PoCL."));
    m_code->setTabStopDistance(4 * m_code->fontMetrics().horizontalAdvance(u' '));

    QBoxLayout *row = makeRow();
    row->addWidget(m_fetch);
    row->addWidget(m_note, 1);
    auto *right = new QWidget;
    QBoxLayout *column = makeColumn(right);
    column->addLayout(row);
    column->addWidget(m_code, 1);
    QBoxLayout *sides = makeColumn(this);
    sides->setDirection(QBoxLayout::LeftToRight);
    sides->addWidget(m_facts);
    sides->addWidget(right, 1);

    connect(m_fetch, &QPushButton::clicked, this, [&measurements] { measurements.start(Study::CompiledCode); });
    connect(&measurements.state(), &AppState::statusChanged, this, &KernelPanel::refresh);
    connect(&measurements, &MeasurementStore::changed, this, [this](Study study) {
        if (study != Study::CompiledCode)
            return;
        const QString text = m_measurements.code() ? qString(m_measurements.code()->text) : QString();
        m_code->setPlainText(text.size() > longestCode
                                 ? text.left(longestCode) + tr("\n… kernelpad facts --code prints the rest")
                                 : text);
        refresh();
    });
}

void KernelPanel::refresh()
{
    const KernelInfo *kernel = m_measurements.state().results().kernel();
    const CompiledCodePtr &code = m_measurements.code();
    const bool isStale = code && m_measurements.isStale(Study::CompiledCode);
    QString rows;
    auto facts =
        kernel ? factsOf(*kernel, code && !isStale ? code->resources : ResourceUse()) : decltype(factsOf({}, {}))();
    if (kernel && m_measurements.state().document().setup().script()) {
        facts.clear();
        for (const KernelInfo &each : m_measurements.state().results().program()->kernels)
            facts.emplace_back(each.name, i18n("groups of up to {}; declares {} of local memory",
                                               formatCount(each.maxGroupSize), formatBytes(double(each.localMemory))));
    }
    for (const auto &[label, value] : facts) {
        rows += QStringLiteral(
                    "<tr><td style='color:%1; padding:2px 10px 2px 0'>%2</td><td style='padding:2px 0'>%3</td></tr>")
                    .arg(Theme::current().muted.name(), qString(label),
                         qString(value).toHtmlEscaped().replace(QStringLiteral("; "), QStringLiteral(";<br>")));
    }
    m_facts->setText(kernel ? QStringLiteral("<table>%1</table>").arg(rows)
                            : tr("Build (Ctrl+B) tells<br>the kernel's limits."));
    m_fetch->setEnabled(!m_measurements.isRunning(Study::CompiledCode));
    m_note->say(isStale ? tr("Stale: from before the last change")
                : code  ? sentence(code->note)
                        : QString(),
                isStale ? Tone::Warning : Tone::Muted);
}

} // namespace kernelpad
