#include "app/commands/Commands.h"
#include "ui/widgets/Translations.h"
#include "ui/window/MainWindow.h"
#include "ui/window/OtherWindows.h"
#include "ui/window/ProjectorMode.h"

#include <QApplication>

namespace kernelpad {

int windowCommand(const Flags &flags, char *programName)
{
    const std::vector<std::string> &files = flags.filesToOpen;
    for (const std::string &file : files) {
        if (std::error_code error; !std::filesystem::exists(file, error))
            fail(Status::BadInput, "'{}' is neither a file nor a subcommand{}", file,
                 suggestion(file, splitWords(subcommandNames)));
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
    window.start(files.empty() ? "" : files[0], flags.device, flags.remotes);
    if (files.empty())
        window.welcome();
    for (std::size_t index = 1; index < files.size(); ++index)
        startWindow(files[index], flags.device, flags.remotes);
    return QApplication::exec();
}

} // namespace kernelpad
