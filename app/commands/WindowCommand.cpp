#include "app/commands/Commands.h"
#include "ui/widgets/Translations.h"
#include "ui/window/MainWindow.h"
#include "ui/window/ProjectorMode.h"

#include <QApplication>

namespace kernelpad {

int windowCommand(const Flags &flags, char *programName)
{
    std::error_code error;
    if (!flags.file.empty() && !std::filesystem::exists(flags.file, error)) {
        fail(Status::BadInput, "'{}' is neither a file nor a subcommand{}", flags.file,
             suggestion(flags.file, splitWords(subcommandNames)));
    }
    // Qt would abort.
    if (std::ranges::all_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}, qEnvironmentVariableIsEmpty))
        fail(Status::BadInput,
             "there is no display to open the window on. The subcommands need none: see kernelpad --help");

    QApplication::setOrganizationName(QStringLiteral("kernelpad"));
    QApplication::setApplicationName(QStringLiteral("kernelpad"));
    QApplication::setApplicationVersion(QStringLiteral(KERNELPAD_VERSION));
    QApplication::setDesktopFileName(QStringLiteral("kernelpad"));
    applyProjectorMode();
    int count = 1;
    QApplication application(count, &programName);
    installTranslations(QLocale(), translationFolders(), application);
    MainWindow window;
    window.show();
    window.start(flags.file, flags.device, flags.remotes);
    if (flags.file.empty())
        window.welcome();
    return QApplication::exec();
}

} // namespace kernelpad
