#pragma once

class QMainWindow;
class QMenu;

// Makes text, icons and charts larger by one factor. Qt takes that factor only as the application starts.
namespace kernelpad {

class Banner;
class Document;

/// Before the application is made, and once its names are set.
void applyProjectorMode();
/// The switch, which offers on `banner` to start again with the open file.
void addProjectorMode(QMenu &menu, QMainWindow &window, const Document &document, Banner &banner);

} // namespace kernelpad
