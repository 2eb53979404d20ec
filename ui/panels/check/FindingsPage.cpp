#include "ui/panels/check/FindingsPage.h"

#include "ui/state/AppState.h"
#include "ui/widgets/Cards.h"
#include "ui/widgets/Icons.h"
#include "ui/widgets/Strings.h"
#include "ui/widgets/Widgets.h"

#include <QBoxLayout>
#include <QPushButton>

namespace kernelpad {
namespace {

constexpr std::size_t mostCards = 40;

} // namespace

FindingsPage::FindingsPage(Inspector &inspector, QWidget *parent)
    : InspectorPage(inspector, parent)
    , m_coverage(makeAside(QStringLiteral("coverage"), {}))
    , m_everyGroup(new QPushButton(tr("Check Every Group")))
    , m_raiseCap(new QPushButton)
    , m_cards(new QVBoxLayout)
{
    auto *buttons = new QHBoxLayout;
    buttons->addWidget(m_everyGroup);
    buttons->addWidget(m_raiseCap);
    buttons->addStretch(1);
    QBoxLayout *column = makeCardList(*makeColumn(this), tr("Findings"));
    column->addWidget(m_coverage);
    column->addLayout(buttons);
    column->addLayout(m_cards);
    column->addStretch(1);

    connect(m_everyGroup, &QPushButton::clicked, this, [&inspector] { inspector.check(true); });
    connect(m_raiseCap, &QPushButton::clicked, this,
            [&inspector] { inspector.setMemoryCap(2 * inspector.memoryCap()); });
    const AppState &state = inspector.measurements().state();
    connect(&state, &AppState::statusChanged, this, [this, &state] {
        if (state.isKnownToFail() != m_isKnownToFail || state.isInDoubt() != m_isInDoubt)
            refreshIfShown();
    });
}

void FindingsPage::showCoverage()
{
    using End = Coverage::End;
    const Coverage &coverage = summary().coverage;
    QStringList sentences{sentence(summary().coverageText())};
    if (const std::string lines = summary().linesNotRunText(); !lines.empty() && coverage.end != End::Running)
        sentences += sentence(lines);
    for (const std::string &note : summary().notes)
        sentences += sentence(note);
    m_coverage->setText(sentences.join(u' '));
    m_everyGroup->setVisible(coverage.end == End::Sampled || coverage.end == End::OutOfTime
                             || coverage.end == End::Stopped);
    m_everyGroup->setText(summary().script ? tr("Check Every Launch in Full") : tr("Check Every Group"));
    m_raiseCap->setVisible(coverage.end == End::MemoryCap || coverage.halt.cause == Halt::Cause::Memory);
    m_raiseCap->setText(
        tr("Raise the Memory Limit to %1").arg(qString(formatBytes(2 * double(inspector().memoryCap())))));
}

QWidget *FindingsPage::makeCard(const Finding &finding)
{
    const TracedLaunch &launch = summary().launchOf(finding);
    const Incident &example = finding.example;
    QFrame *card =
        makeCardFrame(QStringLiteral("findingTitle"),
                      QStringLiteral("%1 · %2").arg(
                          sentence(format("{} on {}", finding.title(), launch.lineName(example.first.line))).chopped(1),
                          qString(formatCount(example.count, "time"))),
                      iconOf(finding.isWarning() ? Severity::Warning : Severity::Error));
    auto *column = static_cast<QBoxLayout *>(card->layout());
    column->addWidget(makeParagraph(QStringLiteral("findingExample"), sentence(summary().messageOf(finding))));
    column->addWidget(makeAside(QStringLiteral("findingFix"), sentence(finding.fix)));

    // The launch's index would change as a check under way adds others.
    const std::uint64_t step = summary().script ? summary().script->launches.at(finding.launch).step : 0;
    auto *buttons = new QHBoxLayout;
    auto *line = new QPushButton(tr("Go to the line"));
    connect(line, &QPushButton::clicked, this, [this, where = finding.where] { emit lineWanted(where); });
    buttons->addWidget(line);
    for (const Party &party :
         finding.hasTwoItems() ? std::vector{example.first, example.second} : std::vector{example.first}) {
        if (buttons->count() == 2) { // Three do not fit in a narrow panel.
            buttons->addStretch(1);
            column->addLayout(std::exchange(buttons, new QHBoxLayout));
        }
        auto *replay = new QPushButton(tr("Replay %1").arg(qString(launch.space.nameOf(party.item))));
        replay->setEnabled(inspector().obstacle().isEmpty() && finding.step == 0);
        connect(replay, &QPushButton::clicked, this,
                [this, party, name = finding.argument, offset = example.offset, step] {
                    if (const auto &script = summary().script)
                        inspector().setLaunch(std::ranges::find(script->launches, step, &ScriptCheck::Launch::step)
                                              - script->launches.begin());
                    inspector().pick(party.item, {party.line == 0 ? UINT32_MAX : party.line, name,
                                                  offset}); // Without a line, it has ended.
                    emit stepsWanted();
                });
        buttons->addWidget(replay);
    }
    buttons->addStretch(1);
    column->addLayout(buttons);
    return card;
}

QWidget *FindingsPage::makeCleanCard() const
{
    QFrame *card =
        summary().missesEveryStore() ? makeCardFrame(
            QStringLiteral("findingTitle"), tr("No faults, but no store to an output ran"), iconNamed("warning"))
        : m_isKnownToFail
            ? makeCardFrame(QStringLiteral("findingTitle"),
                            tr("The kernel fails, but for no reason that Check looks for"), iconNamed("warning"))
        : summary().isWhole()
            ? makeCardFrame(QStringLiteral("findingTitle"), tr("No faults"), iconNamed(m_isInDoubt ? "note" : "good"))
            : makeCardFrame(QStringLiteral("findingTitle"), tr("No faults in the groups that were simulated"),
                            iconNamed("note"));
    card->layout()->addWidget(makeParagraph(
        {}, tr("Check looks for accesses out of bounds, data races, uninitialised reads and barrier divergence.")));
    card->layout()->addWidget(
        makeAside({}, tr("A kernel without these faults can still compute the wrong result. Choose a cell in a buffer "
                         "and press F4 to see which work-item wrote it, and from what.")));
    return card;
}

void FindingsPage::refresh()
{
    showCoverage();
    m_isKnownToFail = inspector().measurements().state().isKnownToFail();
    m_isInDoubt = inspector().measurements().state().isInDoubt();
    // New cards would lose a click or a selection, so those of a check under way keep their first counts.
    const bool isRunning = summary().coverage.end == Coverage::End::Running;
    const std::vector<Finding> findings = summary().findingsAndWarnings();
    const std::size_t count = isRunning ? findings.size() : SIZE_MAX;
    const bool couldReplay = std::exchange(m_canReplay, inspector().obstacle().isEmpty());
    if (std::exchange(m_runningCount, count) == count && isRunning && couldReplay == m_canReplay)
        return;
    while (const std::unique_ptr<QLayoutItem> item{m_cards->takeAt(0)}) {
        // Later, since a click in it may be what led here.
        item->widget()->hide();
        item->widget()->deleteLater();
    }
    for (std::size_t index = 0; index < std::min(findings.size(), mostCards); ++index)
        m_cards->addWidget(makeCard(findings[index]));
    if (findings.size() > mostCards)
        m_cards->addWidget(makeAside({}, tr("The editor marks %1 more.").arg(findings.size() - mostCards)));
    if (summary().findings.empty() && summary().hasCounts())
        m_cards->addWidget(makeCleanCard());
}

} // namespace kernelpad
