#include "ui/window/OtherWindows.h"

#include "core/base/System.h"
#include "ui/widgets/Strings.h"
#include "ui/window/ProjectorMode.h"

#include <QProcess>

namespace kernelpad {

void startWindow(const std::filesystem::path &file, const std::string &device, const std::vector<std::string> &remotes)
{
    QStringList arguments;
    if (!file.empty())
        arguments += qPath(std::filesystem::absolute(file));
    if (!device.empty())
        arguments << QStringLiteral("--device") << qString(device);
    for (const std::string &launcher : remotes)
        arguments << QStringLiteral("--remote") << qString(launcher);
    QProcess process;
    process.setProgram(qPath(executablePath().replace_filename("kernelpad")));
    process.setArguments(arguments);
    process.setProcessEnvironment(environmentWithUsualScale());
    process.startDetached();
}

} // namespace kernelpad
