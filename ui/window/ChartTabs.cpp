#include "ui/window/ChartTabs.h"

#include "core/base/Files.h"
#include "core/project/OutputGuard.h"
#include "ui/panels/advise/AdvicePanel.h"
#include "ui/panels/compiled/KernelPanel.h"
#include "ui/panels/measure/HistoryPanel.h"
#include "ui/panels/measure/ProfilePanel.h"
#include "ui/panels/measure/RooflinePanel.h"
#include "ui/panels/measure/ScalingPanel.h"
#include "ui/panels/measure/TimelinePanel.h"
#include "ui/panels/tune/TuningPanel.h"
#include "ui/widgets/Strings.h"
#include "ui/widgets/Widgets.h"

#include <QBoxLayout>
#include <QFileDialog>
#include <QMenu>
#include <QToolButton>

namespace kernelpad {

ChartTabs::ChartTabs(MeasurementStore &measurements, QWidget *parent)
    : QTabWidget(parent)
    , m_measurements(measurements)
    , m_saveMenu(new QMenu(tr("Save &Chart As"), this))
{
    setObjectName(QStringLiteral("chartTabs"));
    setDocumentMode(true);
    setMinimumWidth(fontMetrics().averageCharWidth() * 55); // In a narrow window, the pages' buttons may shrink.
    const int profile = addTab(new ProfilePanel(measurements), tr("Profile"));
    const int advice = addTab(new AdvicePanel(measurements), tr("Advice"));
    addTab(new TimelinePanel(measurements), tr("Timeline"));
    const int roofline = addTab(new RooflinePanel(measurements), tr("Roofline"));
    const int scaling = addTab(new ScalingPanel(measurements), tr("Scaling"));
    addTab(new HistoryPanel(measurements), tr("History"));
    const int tuning = addTab(new TuningPanel(measurements), tr("Tuning"));
    const int kernel = addTab(new KernelPanel(measurements), tr("Kernel"));

    auto *corner = new QWidget;
    auto *row = new QHBoxLayout(corner);
    row->setContentsMargins({});
    row->setSpacing(0);
    QToolButton *button = makeMenuButton(tr("Save"), m_saveMenu);
    button->setAutoRaise(true);
    row->addWidget(button);
    setCornerWidget(corner);

    connect(m_saveMenu, &QMenu::aboutToShow, this, &ChartTabs::fillSaveMenu);
    connect(&measurements, &MeasurementStore::started, this, [=, this](Study study) {
        // A profile fills most pages, so it leaves the one that is open.
        const std::map<Study, int> pages{{Study::Scaling, scaling},
                                         {Study::Tuning, tuning},
                                         {Study::Ceilings, roofline},
                                         {Study::Advice, advice},
                                         {Study::CompiledCode, kernel}};
        if (pages.contains(study))
            setCurrentIndex(pages.at(study));
        else if (study == Study::Profile && QList{scaling, tuning, kernel}.contains(currentIndex()))
            setCurrentIndex(profile);
    });
}

void ChartTabs::addEnlargeAction(QAction *action)
{
    auto *button = new QToolButton;
    button->setDefaultAction(action);
    button->setAutoRaise(true);
    cornerWidget()->layout()->addWidget(button);
}

ChartTabs::Pictures ChartTabs::currentPictures() const
{
    Pictures pictures;
    const auto add = [&](ChartPanel *panel, bool isMeasured, Study study) {
        if (const ChartPanel::Contents contents = panel->contents();
            contents.chart && isMeasured && !m_measurements.isStale(study))
            pictures.emplace_back(tabText(indexOf(panel)), contents.chart->rendered(contents.caption.join(u'\n')));
    };
    add(findChild<ProfilePanel *>(), m_measurements.profile() != nullptr, Study::Profile);
    add(findChild<RooflinePanel *>(), m_measurements.profile() != nullptr, Study::Profile);
    add(findChild<ScalingPanel *>(), m_measurements.scaling() != nullptr, Study::Scaling);
    add(findChild<TuningPanel *>(), m_measurements.tuning() != nullptr, Study::Tuning);
    return pictures;
}

void ChartTabs::fillSaveMenu()
{
    const auto *panel = dynamic_cast<const ChartPanel *>(currentWidget());
    const ChartPanel::Contents contents = panel ? panel->contents() : ChartPanel::Contents();
    const auto add = [&](const QString &title, const char *ending) {
        m_saveMenu->addAction(title, this, [this, ending] { save(QLatin1String(ending)); })->setEnabled(contents.chart);
    };
    m_saveMenu->clear();
    add(tr("&PNG Picture…"), "png");
    add(tr("P&DF Drawing…"), "pdf");
    add(tr("&CSV Table…"), "csv");
    if (contents.json)
        add(qobject_cast<TimelinePanel *>(currentWidget()) ? tr("Chrome &Trace, for Perfetto…") : tr("&JSON…"), "json");
    if (contents.t4)
        add(tr("&T4 Results, for Other Tuners…"), "t4.json");
}

void ChartTabs::save(const QString &ending)
{
    const auto *panel = static_cast<ChartPanel *>(currentWidget());
    const Project &project = m_measurements.state().document().project();
    const std::string name =
        format("{}-{}.{}", project.sourcePath.stem().string(), panel->contents().name, ending.toStdString());
    QFileDialog dialog(this, tr("Save the chart"), qPath(project.folder() / name),
                       QStringLiteral("%1 (*.%2)").arg(ending.toUpper(), ending));
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(ending);
    if (dialog.exec() != QDialog::Accepted)
        return;
    const std::filesystem::path path = toPath(dialog.selectedFiles().value(0));
    const ChartPanel::Contents contents = panel->contents(); // A job may have gone on meanwhile.
    const AppState &state = m_measurements.state();
    const QString subject =
        tr("%1 on %2")
            .arg(state.results().kernel() ? qString(state.results().kernel()->name) : state.document().displayName(),
                 state.devices().current() ? qString(state.devices().current()->name) : QString());
    const Outcome outcome = attempt([&] {
        if (!contents.chart)
            fail(Status::BadInput, "the chart is empty");
        OutputGuard(project).check(path);
        if (ending == u"csv" || ending.endsWith(u"json"))
            StagedFile(path, ending == u"csv"    ? contents.csv()
                             : ending == u"json" ? contents.json()
                                                 : contents.t4())
                .commit();
        else
            contents.chart->save(path, (QStringList{subject} + contents.caption).join(u'\n'));
    });
    if (outcome.ok())
        emit saved(qPath(path.filename()));
    else
        emit failed(tr("%1 was not saved. %2").arg(qPath(path.filename()), sentence(outcome.message)));
}

} // namespace kernelpad
