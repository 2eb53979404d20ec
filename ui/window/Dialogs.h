#pragma once

class QWidget;

namespace kernelpad {

class AppState;

/// Takes the time limits from the user's settings.
void restoreTimeLimits(AppState &state);
void showTimeLimitsDialog(AppState &state, QWidget *parent);
void showInterpreterDialog(QWidget *parent);
void showNotationHelp(QWidget *parent);
void showAbout(QWidget *parent);

} // namespace kernelpad
