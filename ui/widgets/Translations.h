#pragma once

#include <QLocale>
#include <QStringList>

class QObject;

namespace kernelpad {

/// The user's own, and then the one that is installed.
QStringList translationFolders();
/// Until `owner` goes. Without a translation of Kernelpad for the locale, Qt's own texts stay English too.
void installTranslations(const QLocale &locale, const QStringList &folders, QObject &owner);

} // namespace kernelpad
