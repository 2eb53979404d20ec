#pragma once

#include "ui/window/MainWindow.h"

namespace kernelpad {

double nanosecondsOf(const std::function<void()> &work);
/// Throws if the last command did not end well.
void waitUntilIdle(AppState &state);
/// Throws unless the last run gets a check that sees all of it.
void waitForRunCheck(AppState &state);
/// Returns once the window has run its first example on that device.
void openWindow(MainWindow &window, const std::string &device);
/// Runs a script from this folder, and returns what it prints.
std::string runPython(const QString &script, const QStringList &arguments,
                      const QString &interpreter = QStringLiteral("/usr/bin/python3"));

void reportBaseline(std::string_view what, const std::string &figure);
/// The target is met if `ratio` is at most that.
void report(std::string_view what, const std::string &figure, double ratio, double target);

void measureRuns(const std::string &device);
void measureReference(const std::string &device);
void measureCudaEdits(const std::string &device);
void measureLiveChart();
void measureEditor(const std::string &device);
void measurePastes(const std::string &device);
void measureScale(const std::string &device);

} // namespace kernelpad
