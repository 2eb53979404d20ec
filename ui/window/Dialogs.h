#pragma once

class QWidget;

namespace kernelpad {

class Workbench;

/// Takes the time limits from the user's settings.
void restoreTimeLimits(Workbench &workbench);
void showTimeLimitsDialog(Workbench &workbench, QWidget *parent);
void showNotationHelp(QWidget *parent);
void showAbout(QWidget *parent);

} // namespace kernelpad
