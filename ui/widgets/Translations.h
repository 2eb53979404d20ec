#pragma once

#include <QLocale>
#include <QStringList>

class QObject;

namespace kernelpad {

/// The folders to search for translations: first the user's own, and then the installed one.
QStringList translationFolders();
/// Installs the translations for the locale until `owner` is destroyed. If Kernelpad has no translation for that
/// locale, Qt's own texts stay in English too.
void installTranslations(const QLocale &locale, const QStringList &folders, QObject &owner);

} // namespace kernelpad
