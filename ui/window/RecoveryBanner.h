#pragma once

#include "ui/widgets/Banner.h"

namespace kernelpad {

class Autosave;
class EditorPane;
class FileCommands;
class AppState;

/// Offers to restore the drafts of windows that did not close properly, one after another. A draft that the user
/// neither restores nor discards is offered again at the next start.
class RecoveryBanner : public Banner
{
    Q_OBJECT

public:
    RecoveryBanner(Autosave &autosave, FileCommands &files, AppState &state, EditorPane &editor,
                   QWidget *parent = nullptr);

private:
    void offerNext();

    Autosave &m_autosave;
    FileCommands &m_files;
    AppState &m_state;
    EditorPane &m_editor;
};

} // namespace kernelpad
