#pragma once

#include <QString>

#include <functional>

class QObject;

// The window speaks of kernels in the terms of the open source's language.
namespace kernelpad {

class Language;

const Language &shownLanguage();
/// From now on, tr() and the engine's messages use the terms of this language.
void showLanguage(const Language &language);
/// Calls `update` now, and again after each change of the language for as long as `context` lives.
void followLanguage(QObject *context, const std::function<void()> &update);
/// Rewrites a text that tr() returned while OpenCL was shown.
QString inShownTerms(const QString &text);

} // namespace kernelpad
