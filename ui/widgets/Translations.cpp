#include "ui/widgets/Translations.h"

#include "core/base/Translation.h"
#include "core/features/labs/Lab.h"
#include "ui/widgets/Strings.h"

#include <QCoreApplication>
#include <QLibraryInfo>
#include <QStandardPaths>
#include <QTranslator>

namespace kernelpad {

QStringList translationFolders()
{
    return {QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation)
                + QStringLiteral("/kernelpad/translations"),
            qPath(courseFolder().replace_filename("translations"))};
}

void installTranslations(const QLocale &locale, const QStringList &folders, QObject &owner)
{
    const auto install = [&](const QString &name, const QString &folder) {
        auto *translator = new QTranslator(&owner);
        return translator->load(locale, name, QStringLiteral("_"), folder)
               && QCoreApplication::installTranslator(translator);
    };
    const auto folder = std::ranges::find_if(
        folders, [&](const QString &candidate) { return install(QStringLiteral("kernelpad"), candidate); });
    if (folder == folders.end())
        return;
    install(QStringLiteral("qtbase"), QLibraryInfo::path(QLibraryInfo::TranslationsPath));
    translateMessages(folder->toStdString());
}

} // namespace kernelpad
