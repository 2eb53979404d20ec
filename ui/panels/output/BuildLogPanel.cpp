#include "ui/panels/output/BuildLogPanel.h"

#include "ui/panels/output/DiagnosticModel.h"
#include "ui/state/AppState.h"
#include "ui/widgets/Strings.h"
#include "ui/widgets/Widgets.h"

#include <QBoxLayout>
#include <QPlainTextEdit>
#include <QSplitter>
#include <QTreeView>

namespace kernelpad {
namespace {

constexpr std::size_t maxShownBytes = std::size_t{256} * 1024;

} // namespace

BuildLogPanel::BuildLogPanel(AppState &state, QWidget *parent)
    : QWidget(parent)
    , m_state(state)
    , m_model(new DiagnosticModel(this))
    , m_summary(new LineLabel(QStringLiteral("buildSummary")))
    , m_list(new QTreeView)
    , m_rawText(makeLogView(QStringLiteral("rawLog")))
{
    m_list->setObjectName(QStringLiteral("diagnostics"));
    m_list->setAccessibleName(tr("Build messages"));
    m_list->setModel(m_model);
    m_list->setHeaderHidden(true);
    m_list->setRootIsDecorated(false);
    m_list->setUniformRowHeights(true);
    m_list->setFrameShape(QFrame::NoFrame);
    m_rawText->setAccessibleName(tr("The driver's log"));
    m_rawText->setPlaceholderText(tr("The driver's own log appears here. It is empty for this build."));
    m_rawText->setLineWrapMode(QPlainTextEdit::WidgetWidth);

    auto *splitter = new QSplitter(Qt::Vertical);
    splitter->addWidget(m_list);
    splitter->addWidget(m_rawText);
    splitter->setSizes({100, 100});
    QBoxLayout *row = makeRow();
    row->addWidget(m_summary);
    QBoxLayout *column = makeColumn(this);
    column->addLayout(row);
    column->addWidget(splitter, 1);

    const auto open = [this](const QModelIndex &index) { emit opened(m_model->at(index.row())); };
    connect(m_list, &QTreeView::clicked, this, open);
    connect(m_list, &QTreeView::activated, this, open);
    connect(&state.results(), &ResultStore::buildChanged, this, &BuildLogPanel::showBuild);
    connect(&state.jobs().ahead(), &AheadBuild::built, this, &BuildLogPanel::showBuild);
    connect(&state, &AppState::statusChanged, this, &BuildLogPanel::showSummary);
    showBuild();
}

void BuildLogPanel::openNext()
{
    if (m_model->rowCount() == 0)
        return;
    const int row = (m_list->currentIndex().row() + 1) % m_model->rowCount();
    m_list->setCurrentIndex(m_model->index(row, 0));
    emit opened(m_model->at(row));
}

void BuildLogPanel::showBuild()
{
    const BuildResultPtr &build = m_state.results().newestBuild();
    m_model->setDiagnostics(build ? build->diagnostics : std::vector<Diagnostic>());
    m_list->resizeColumnToContents(DiagnosticModel::Position);
    m_list->setColumnWidth(DiagnosticModel::Position, m_list->columnWidth(DiagnosticModel::Position) + 12);
    m_list->setVisible(m_model->rowCount() > 0);
    m_rawText->setPlainText(build ? qString(shortened(build->log, maxShownBytes)) : QString());
    showSummary();
}

void BuildLogPanel::showSummary()
{
    const BuildResultPtr &build = m_state.results().newestBuild();
    if (!build) {
        m_summary->say(tr("Build (Ctrl+B) compiles the source for the chosen device."));
        return;
    }
    QStringList parts{build->succeeded ? tr("Built in %1").arg(qString(formatDuration(double(build->nanoseconds))))
                                       : tr("The build failed")};
    for (const Severity severity : {Severity::Error, Severity::Warning}) {
        if (const auto count = std::ranges::count(build->diagnostics, severity, &Diagnostic::severity))
            parts += qString(formatCount(count, severityName(severity)));
    }
    const bool stale =
        m_state.jobs().ahead().result() ? !m_state.results().isNewestBuildCurrent() : m_state.results().isBuildStale();
    if (stale)
        parts += tr("stale: the source has changed since");
    m_summary->say(parts.join(QStringLiteral(" · ")), stale              ? Tone::Warning
                                                      : build->succeeded ? Tone::Normal
                                                                         : Tone::Error);
}

} // namespace kernelpad
