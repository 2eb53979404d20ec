#pragma once

#include "ui/widgets/Settings.h"

#include <QObject>

class QMenu;

namespace kernelpad {

class EditorPane;
class LabRunner;
class AppState;

/// The Code menu, and the editor's language features behind it.
class CodeCommands : public QObject
{
    Q_OBJECT

public:
    CodeCommands(AppState &state, EditorPane &pane, const LabRunner &labs, QWidget &window, QObject *parent);

    QMenu *menu() const { return m_menu; }

private:
    void addSnippets();
    void addHeaderCommands();
    /// Adds a checkable menu entry whose state is stored in `setting`. Calls `set` now, and on every change.
    QAction *addOption(const QString &text, const Setting<bool> &setting, const std::function<void(bool)> &set);

    EditorPane &m_pane;
    QMenu *m_menu;
};

} // namespace kernelpad
