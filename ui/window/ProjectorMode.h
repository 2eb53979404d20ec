#pragma once

#include <QStringList>

class QMainWindow;
class QMenu;

// Makes text, icons and charts larger by one factor. Qt takes that factor only as the application starts.
namespace kernelpad {

class Banner;
class Document;
class Remotes;
struct Project;

/// Before the application is made, and once its names are set.
void applyProjectorMode();
/// The open file, and the remotes that the settings do not hold.
QStringList restartArguments(const Document &document, const Remotes &remotes);
/// Leaves word for the next start of which example is open, if one is.
void rememberExample(const Document &document);
/// Returns the remembered example and forgets it. Without one, returns the gallery's first example.
Project takeStartingExample();
/// The switch, which offers on `banner` to start again.
void addProjectorMode(QMenu &menu, QMainWindow &window, const Document &document, const Remotes &remotes,
                      Banner &banner);

} // namespace kernelpad
