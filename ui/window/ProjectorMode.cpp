#include "ui/window/ProjectorMode.h"

#include "ui/panels/devices/Remotes.h"
#include "ui/state/Document.h"
#include "ui/state/Gallery.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Settings.h"
#include "ui/widgets/Strings.h"

#include <QMainWindow>
#include <QMenu>
#include <QProcess>

namespace kernelpad {
namespace {

constexpr auto scaleVariable = "QT_SCALE_FACTOR";
/// A screen of 1920 × 1080 then has the room of 1366 × 768, which every panel fits in.
constexpr double projectorScale = 1.4;

/// The user's own factor, which a window that is started from this one must begin with too.
double usualScale()
{
    static const double scale = qEnvironmentVariable(scaleVariable).toDouble();
    return scale > 0 ? scale : 1;
}

} // namespace

void applyProjectorMode()
{
    if (const double usual = usualScale(); settings::hasLargeText.get())
        qputenv(scaleVariable, QByteArray::number(usual * projectorScale));
}

QProcessEnvironment environmentWithUsualScale()
{
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert(QLatin1String(scaleVariable), QString::number(usualScale()));
    return environment;
}

QStringList restartArguments(const Document &document, const Remotes &remotes)
{
    QStringList arguments;
    if (!document.path().empty())
        arguments += qPath(document.path());
    for (const Remotes::Remote &remote : remotes.all()) {
        if (!remote.isRemembered)
            arguments << QStringLiteral("--remote") << qString(remote.launcher);
    }
    return arguments;
}

void rememberExample(const Document &document)
{
    if (document.path().empty())
        settings::exampleAtRestart.set(qString(document.example().title));
}

Project takeStartingExample()
{
    const std::string title = settings::exampleAtRestart.get().toStdString();
    settings::exampleAtRestart.reset();
    for (const auto projects : {galleryProjects, ladderProjects, brokenProjects, cudaProjects, brokenCudaProjects}) {
        for (Project &project : projects()) {
            if (project.setup.title == title)
                return std::move(project);
        }
    }
    return galleryProjects().at(1); // The first one is the answer to the first lab.
}

void addProjectorMode(QMenu &menu, QMainWindow &window, const Document &document, const Remotes &remotes,
                      Banner &banner)
{
    QAction *action = menu.addAction(Banner::tr("Large Text, for a Pro&jector"));
    action->setCheckable(true);
    action->setChecked(settings::hasLargeText.get());
    const auto restart = [&window, &document, &remotes] {
        if (!window.close())
            return;
        rememberExample(document);
        QSettings().sync();
        qputenv(scaleVariable, QByteArray::number(usualScale()));
        QProcess::startDetached(QCoreApplication::applicationFilePath(), restartArguments(document, remotes));
    };
    QObject::connect(action, &QAction::toggled, &banner, [&banner, restart](bool isOn) {
        settings::hasLargeText.set(isOn);
        banner.say(Severity::Note, Banner::tr("The size changes when Kernelpad next starts."),
                   {{Banner::tr("Start it again now"), restart}});
    });
}

} // namespace kernelpad
