#include "ui/window/RecoveryBanner.h"

#include "ui/panels/editor/EditorPane.h"
#include "ui/state/AppState.h"
#include "ui/state/Autosave.h"
#include "ui/widgets/Strings.h"
#include "ui/window/FileCommands.h"

namespace kernelpad {

RecoveryBanner::RecoveryBanner(Autosave &autosave, FileCommands &files, AppState &state, EditorPane &editor,
                               QWidget *parent)
    : Banner(QStringLiteral("recoveryBanner"), parent)
    , m_autosave(autosave)
    , m_files(files)
    , m_state(state)
    , m_editor(editor)
{
    QMetaObject::invokeMethod(this, &RecoveryBanner::offerNext, Qt::QueuedConnection); // Once it is in the window.
}

void RecoveryBanner::offerNext()
{
    if (m_autosave.orphans().empty()) {
        if (m_autosave.unreadable().empty())
            hide();
        else
            say(Severity::Warning, tr("A draft of unsaved work cannot be read, and is left as it is: %1.")
                                       .arg(qString(m_autosave.unreadable())));
        return;
    }
    const Autosave::Orphan &orphan = m_autosave.orphans().front();
    const Project &project = orphan.work.project;
    const QString name = project.sourcePath.has_parent_path()
                             ? qPath(project.path.empty() ? project.sourcePath : project.path)
                         : project.setup.title.empty() ? tr("an untitled project")
                                                       : tr("“%1”").arg(qString(project.setup.title));
    const auto restore = [this] {
        if (m_files.confirmDiscard()) {
            for (const std::filesystem::path &header : m_autosave.restoreFirst())
                m_editor.openToEdit(header);
            m_state.jobs().restore(Project(m_state.document().project()));
        }
        offerNext();
    };
    const auto discard = [this] {
        m_autosave.discardFirst();
        offerNext();
    };
    say(Severity::Warning,
        tr("Kernelpad did not close properly, and has kept your unsaved changes to %1, from %2.")
            .arg(name, QLocale().toString(orphan.time, QLocale::ShortFormat)),
        {{tr("Restore them"), restore}, {tr("Discard them"), discard}});
}

} // namespace kernelpad
