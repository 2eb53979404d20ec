#include "ui/window/ShareCommands.h"

#include "core/features/share/Pack.h"
#include "core/features/share/ProjectReport.h"
#include "ui/state/MeasurementStore.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Fields.h"
#include "ui/widgets/Strings.h"

#include <QFileDialog>

namespace kernelpad {

ShareCommands::ShareCommands(AppState &state, const MeasurementStore &measurements, Banner &banner, QWidget *window)
    : QObject(window)
    , m_state(state)
    , m_measurements(measurements)
    , m_banner(banner)
    , m_window(window)
{
    connect(&state.jobs(), &JobController::measured, this, [this](const FeatureResult &result) {
        const QString name = qPath(m_file.filename());
        if (const auto *contents = result.as<PackContents>())
            m_banner.say(
                Severity::Note,
                tr("%1 is written. It holds %2.").arg(name, qString(shortened(join(contents->names, ", "), 400))),
                {{tr("Open the folder"), [this] { m_banner.openOutside(m_file.parent_path()); }}});
        else if (result.as<ReportRequest::Result>())
            m_banner.say(Severity::Note, tr("%1 is written.").arg(name),
                         {{tr("Open the report"), [this] { m_banner.openOutside(m_file); }}});
    });
}

std::filesystem::path ShareCommands::askForFile(const QString &title, const QString &kind, const char *ending)
{
    commitTyping();
    const Document &document = m_state.document();
    std::filesystem::path name = document.path().empty() ? document.project().sourcePath : document.path();
    QFileDialog dialog(m_window, title, qPath(name.replace_extension(ending)), kind);
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(QLatin1String(ending));
    if (dialog.exec() != QDialog::Accepted)
        return {};
    m_banner.hide();
    return m_file = toPath(dialog.selectedFiles().value(0));
}

void ShareCommands::askToPack()
{
    if (const auto file = askForFile(tr("Pack into One File"), tr("Kernelpad pack (*.kpack)"), "kpack"); !file.empty())
        m_state.jobs().study(
            Study::Pack,
            [file](const LaunchRequest &launch) {
                return PackRequest{launch, file};
            },
            false);
}

void ShareCommands::askToReport()
{
    const auto file = askForFile(tr("Export a Report"), tr("Web page (*.html)"), "html");
    if (file.empty())
        return;
    const TuningPtr tuning = m_measurements.isStale(Study::Tuning) ? nullptr : m_measurements.tuning();
    m_state.jobs().study(
        Study::Report,
        [=](const LaunchRequest &launch) {
            return ReportRequest{launch, file, tuning};
        },
        false);
}

} // namespace kernelpad
