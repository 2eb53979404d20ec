#pragma once

#include <QString>

class QBoxLayout;
class QFrame;
class QIcon;
class QLabel;

// The parts of a list in which each entry has a frame, a title, some sentences and buttons.
namespace kernelpad {

/// The card's layout is a column that has the title in it. `titleName` is the name of the title's label.
QFrame *makeCardFrame(const QString &titleName, const QString &title, const QIcon &icon);
/// A paragraph in the muted colour.
QLabel *makeAside(const QString &name, const QString &text);
/// Adds an area that scrolls to `around`, and returns the column inside it.
QBoxLayout *makeCardList(QBoxLayout &around, const QString &description);

} // namespace kernelpad
