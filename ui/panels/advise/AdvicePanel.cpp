#include "ui/panels/advise/AdvicePanel.h"

#include "ui/panels/compiled/TargetPicker.h"
#include "ui/state/Gallery.h"
#include "ui/widgets/Cards.h"
#include "ui/widgets/Fields.h"
#include "ui/widgets/Icons.h"
#include "ui/widgets/Strings.h"
#include "ui/widgets/Widgets.h"

#include <QBoxLayout>
#include <QPushButton>

namespace kernelpad {

AdvicePanel::AdvicePanel(MeasurementStore &measurements, QWidget *parent)
    : ChartPanel(measurements, parent)
    , m_headline(new LineLabel(QStringLiteral("adviceHeadline")))
    , m_advise(new QPushButton(tr("Advise")))
    , m_summary(makeAside(QStringLiteral("adviceSummary"), {}))
    , m_notes(makeAside(QStringLiteral("adviceNotes"), {}))
{
    auto *target = new TargetPicker(QStringLiteral("adviceTarget"), measurements);
    QBoxLayout *row = makeRow();
    row->addWidget(m_headline, 1);
    row->addWidget(target);
    row->addWidget(m_advise);
    QBoxLayout *column = makeColumn(this);
    column->addLayout(row);
    QBoxLayout *list = makeCardList(*column, tr("Advice"));
    list->addWidget(m_summary);
    list->addLayout(m_cards = new QVBoxLayout);
    list->addWidget(m_notes);
    list->addStretch(1);
    setFocusProxy(m_advise);

    connect(m_advise, &QPushButton::clicked, this, &AdvicePanel::advise);
    connect(target, &QComboBox::activated, this, &AdvicePanel::advise);
    connect(&measurements, &MeasurementStore::started, this,
            [this](Study study) { m_isBehind = study == Study::Profile || (m_isBehind && study != Study::Advice); });
    // Queued, so that all who wait for the profile's end see it before another job starts.
    connect(&state().jobs(), &JobController::commandEnded, this, &AdvicePanel::followProfile, Qt::QueuedConnection);
    follow({Study::Advice}, [this] { showAdvice(); });
    followStatus([this] { showStatus(); });
}

bool AdvicePanel::hasFreshProfile() const
{
    const ProfilePtr &profile = measurements().profile();
    return profile && profile->timing.stopReason != StopReason::Sampling && !measurements().isStale(Study::Profile);
}

void AdvicePanel::advise()
{
    commitTyping();
    measurements().start(measurements().target().empty() && !hasFreshProfile() ? Study::Profile : Study::Advice);
}

void AdvicePanel::followProfile()
{
    if (isVisible() && m_isBehind && hasFreshProfile() && state().jobs().outcome().ok()
        && state().jobs().activity() == JobController::Activity::Idle)
        measurements().start(Study::Advice);
}

void AdvicePanel::showEvent(QShowEvent *event)
{
    ChartPanel::showEvent(event);
    QMetaObject::invokeMethod(this, &AdvicePanel::followProfile, Qt::QueuedConnection);
}

QWidget *AdvicePanel::makeCard(const AdviceItem &item)
{
    QFrame *card =
        makeCardFrame(QStringLiteral("adviceTitle"),
                      tr("%1 on line %2 · %3 (estimate)")
                          .arg(qString(item.title()), QString::number(item.where.line), qString(item.gainText())),
                      iconNamed("optimise"));
    auto *column = static_cast<QBoxLayout *>(card->layout());
    column->addWidget(makeParagraph(QStringLiteral("adviceEvidence"), sentence(item.message)));
    column->addWidget(makeAside(QStringLiteral("adviceFix"), sentence(item.fix)));
    auto *buttons = new QHBoxLayout;
    auto *line = new QPushButton(tr("Go to the line"));
    connect(line, &QPushButton::clicked, this, [this, where = item.where] { emit lineWanted(where); });
    buttons->addWidget(line);
    if (const std::optional<Project> example = exampleNamed(item.example)) {
        auto *open = new QPushButton(tr("Open “%1”").arg(asLabel(qString(example->setup.title))));
        open->setToolTip(tr("An example that shows this change. %1").arg(qString(example->setup.description)));
        // Queued, since opening a project deletes this card.
        connect(
            open, &QPushButton::clicked, this, [this, project = *example] { emit exampleWanted(project); },
            Qt::QueuedConnection);
        buttons->addWidget(open);
    }
    buttons->addStretch(1);
    column->addLayout(buttons);
    return card;
}

void AdvicePanel::showAdvice()
{
    while (const std::unique_ptr<QLayoutItem> old{m_cards->takeAt(0)})
        delete old->widget();
    const AdvicePtr &advice = measurements().advice();
    m_summary->setText(advice ? qString(advice->headline()) + QStringLiteral(". ") + sentence(advice->summary())
                              : tr("Profile (F9) fills this page with what limits the kernel, and what to change. "
                                   "Choose a target to get advice for a GPU that is not here."));
    QStringList notes;
    for (const std::string &note : advice ? advice->notes : std::vector<std::string>())
        notes += sentence(note);
    m_notes->setText(notes.join(u' '));
    for (const AdviceItem &item : advice ? advice->items : std::vector<AdviceItem>())
        m_cards->addWidget(makeCard(item));
}

void AdvicePanel::showStatus()
{
    const AdvicePtr &advice = measurements().advice();
    const bool isBusy = measurements().isRunning(Study::Advice) || measurements().isRunning(Study::Profile);
    m_advise->setEnabled(!isBusy);
    if (isBusy)
        m_headline->say(measurements().isRunning(Study::Profile) ? tr("Timing the kernel…")
                                                                 : tr("Working out the advice…"));
    else if (!advice)
        m_headline->say(tr("No advice yet"));
    else if (measurements().isStale(Study::Advice))
        m_headline->say(tr("Stale: from before the last change"), Tone::Warning);
    else if (advice->isNearLimit && advice->items.empty())
        m_headline->say(tr("✓ Near the hardware's limit"), Tone::Good);
    else
        m_headline->say(advice->items.empty()
                            ? tr("Nothing to advise")
                            : tr("%1 to try").arg(qString(formatCount(advice->items.size(), "change"))),
                        Tone::Normal);
}

} // namespace kernelpad
