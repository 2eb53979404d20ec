#pragma once

#include <QProcessEnvironment>
#include <QStringList>

class QMainWindow;
class QMenu;

// Projector mode enlarges text, icons and charts by one factor. Qt reads that factor only when the application starts.
namespace kernelpad {

class Banner;
class Document;
class Remotes;
struct Project;

/// Sets the scale factor if projector mode is on. Call it after the application's names are set, but before the
/// QApplication is created.
void applyProjectorMode();
/// For a program that the window starts, which should not inherit the large text.
QProcessEnvironment environmentWithUsualScale();
/// The command-line arguments for a restart: the open file, and the remotes that are not saved in the settings.
QStringList restartArguments(const Document &document, const Remotes &remotes);
/// If an example is open, saves its title in the settings for the next start.
void rememberExample(const Document &document);
/// Returns the remembered example and forgets it. Without one, returns the gallery's first example.
Project takeStartingExample();
/// Adds the menu entry that toggles projector mode. Toggling it offers a restart on `banner`.
void addProjectorMode(QMenu &menu, QMainWindow &window, const Document &document, const Remotes &remotes,
                      Banner &banner);

} // namespace kernelpad
