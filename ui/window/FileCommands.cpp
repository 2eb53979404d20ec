#include "ui/window/FileCommands.h"

#include "core/features/labs/Lab.h"
#include "core/features/share/Pack.h"
#include "core/project/ProjectFile.h"
#include "core/project/SimProject.h"
#include "core/project/T1Problem.h"
#include "ui/state/AppState.h"
#include "ui/state/Gallery.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Fields.h"
#include "ui/widgets/Settings.h"
#include "ui/widgets/Strings.h"
#include "ui/window/OtherWindows.h"

#include <QFileDialog>
#include <QMenu>
#include <QMessageBox>

namespace fs = std::filesystem;

namespace kernelpad {
namespace {

constexpr qsizetype maxRecent = 10;

QStringList recentFiles()
{
    return settings::recentFiles.get();
}

void remember(const fs::path &path)
{
    QStringList files = recentFiles();
    files.removeAll(qPath(path));
    files.prepend(qPath(path));
    settings::recentFiles.set(files.mid(0, maxRecent));
}

bool isThere(const fs::path &path)
{
    return QFileInfo::exists(qPath(path));
}

int ask(QWidget *window, const QString &question, QMessageBox::StandardButtons buttons,
        QMessageBox::StandardButton safest)
{
    QMessageBox box(QMessageBox::Question, QStringLiteral("Kernelpad"), question, buttons, window);
    box.setTextFormat(Qt::PlainText);
    box.setDefaultButton(safest);
    return box.exec();
}

} // namespace

FileCommands::FileCommands(AppState &state, Banner &banner, QWidget *window)
    : QObject(window)
    , m_state(state)
    , m_banner(banner)
    , m_window(window)
{}

QString FileCommands::startFolder() const
{
    if (const fs::path path = m_state.document().path(); !path.empty())
        return qPath(path.parent_path());
    return recentFiles().isEmpty() ? QDir::currentPath() : QFileInfo(recentFiles().first()).path();
}

void FileCommands::createNew()
{
    if (confirmDiscard())
        m_state.document().replace(blankProject());
}

void FileCommands::open(bool keepsThisProject)
{
    const QStringList paths = QFileDialog::getOpenFileNames(m_window, tr("Open"), startFolder(),
                                                            tr("Kernels, projects and labs (*.cl *.cu *.kpad *.kpack "
                                                               "*.sim *.json lab.toml kernelName.txt);;All files (*)"));
    for (qsizetype index = 0; index < paths.size(); ++index) {
        if (index == 0 && !keepsThisProject)
            openPath(toPath(paths[index]));
        else
            startWindow(toPath(paths[index]));
    }
}

/// A pack may be large, so a thread of its own unpacks it.
void FileCommands::openPack(const fs::path &pack)
{
    m_banner.say(Severity::Note, tr("Unpacking %1…").arg(qPath(pack.filename())));
    m_unpacker.submit([this, pack](const std::stop_token &stop) {
        fs::path project;
        const Outcome outcome = attempt([&] { project = unpack(pack, folderToUnpack(pack), stop); });
        const auto show = [=, this] {
            m_banner.say(Severity::Error,
                         outcome.ok() ? QString() : tr("The pack was not opened. %1").arg(sentence(outcome.message)));
            if (outcome.ok() && openPath(project))
                m_banner.say(Severity::Note,
                             tr("The pack's files are now in %1, and that is where your changes are saved.")
                                 .arg(qPath(project.parent_path())));
        };
        if (!stop.stop_requested())
            QMetaObject::invokeMethod(this, show, Qt::QueuedConnection);
    });
}

bool FileCommands::openPath(const fs::path &path)
{
    if (path.filename() == labFileName || isThere(path / labFileName)) {
        emit labWanted(path);
        return true;
    }

    if (isPackPath(path)) {
        openPack(fs::absolute(path));
        return true;
    }

    // It is read once before the question, so that a broken file costs no work, and once after, since saving may change
    // it.
    OpenedProject opened;
    const auto read = [&] { return attempt([&] { opened = openProject(fs::absolute(path)); }); };
    Outcome outcome = read();
    if (outcome.ok() && !confirmDiscard())
        return false;
    outcome = outcome.ok() ? read() : outcome;
    if (!outcome.ok()) {
        m_banner.say(Severity::Error, tr("The file was not opened. %1").arg(sentence(outcome.message)));
        return false;
    }
    m_state.document().replace(std::move(opened.project));
    remember(fs::absolute(path));
    QStringList warnings;
    for (const Diagnostic &warning : opened.warnings)
        warnings +=
            tr("%1, line %2: %3").arg(qPath(path.filename()), QString::number(warning.line), qString(warning.message));
    m_banner.say(Severity::Warning, warnings.mid(0, 3).join(u'\n'));
    if (const fs::path beside = fs::path(path).replace_extension(".kpad");
        !isProjectPath(path) && !isSimPath(path) && !isT1Path(path) && isThere(beside)) {
        m_banner.say(
            Severity::Note,
            tr("Only the source is open. Its values are in %1, in the same folder.").arg(qPath(beside.filename())),
            {{tr("Open the project"), [this, beside] { openPath(beside); }}});
    }
    return true;
}

void FileCommands::openExample(const Project &example)
{
    if (!confirmDiscard())
        return;
    m_state.document().replace(example, true);
    m_state.jobs().run();
}

bool FileCommands::save()
{
    commitTyping();
    const Document &document = m_state.document();
    const fs::path path = document.path();
    if (path.empty())
        return saveAs();
    if (isProjectPath(path) || !document.hasSettings())
        return saveTo(path);
    // A source file has no room for values, so a project file is made beside it.
    const fs::path beside = fs::path(path).replace_extension(".kpad");
    return isThere(beside) ? saveTo(path) && saveAs() : saveTo(beside);
}

bool FileCommands::saveAs()
{
    commitTyping();
    const Document &document = m_state.document();
    fs::path name = document.path().stem();
    if (name.empty())
        name = m_state.results().kernel() && !document.setup().script()
                   ? fs::path(split(templateNameOf(m_state.results().kernel()->name), ':').back())
                   : document.project().sourcePath.stem();
    const QString ending = qString(document.project().language().sourceEnding());
    const QString sourceFilter = tr("Kernel source alone (*%1)").arg(ending);
    QFileDialog dialog(m_window, tr("Save As"), QDir(startFolder()).filePath(qPath(name += ".kpad")));
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setNameFilters({tr("Project, with its source beside it (*.kpad)"), sourceFilter});
    dialog.setDefaultSuffix(QStringLiteral("kpad"));
    connect(&dialog, &QFileDialog::filterSelected, this, [&](const QString &filter) {
        dialog.setDefaultSuffix(filter == sourceFilter ? ending.mid(1) : QStringLiteral("kpad"));
    });
    if (dialog.exec() != QDialog::Accepted)
        return false;
    const fs::path path = toPath(dialog.selectedFiles().value(0));
    return confirmOverwrite(path) && saveTo(path);
}

/// The file dialog has asked about the project file, but knows nothing of the source and the script beside it.
bool FileCommands::confirmOverwrite(const fs::path &path)
{
    const Project &project = m_state.document().project();
    const auto mayWrite = [&](const QString &what, const fs::path &file, const fs::path &own) {
        return file == path || file == own || !isThere(file)
               || ask(m_window,
                      tr("The %1 is saved beside the project as %2, which exists. Replace it?")
                          .arg(what, qPath(file.filename())),
                      QMessageBox::Yes | QMessageBox::No, QMessageBox::No)
                      == QMessageBox::Yes;
    };
    return mayWrite(tr("source"), sourcePathAt(project, path), project.sourcePath)
           && (!project.setup.script() || !isProjectPath(path)
               || mayWrite(tr("script"), movedTo(project, path).scriptPath(), project.scriptPath()));
}

bool FileCommands::saveTo(const fs::path &path)
{
    Document &document = m_state.document();
    document.lookForMissingFiles();
    if (const QStringList changed = document.outsideChangesAt(path); !changed.isEmpty()) {
        const QString question =
            tr("Another program has changed %1. Replace its changes with yours?").arg(changed.join(tr(" and ")));
        if (ask(m_window, question, QMessageBox::Yes | QMessageBox::No, QMessageBox::No) != QMessageBox::Yes)
            return false;
    }
    const Outcome outcome = attempt([&] { document.save(path, m_state.results().currentPlan()); });
    m_banner.say(Severity::Error,
                 outcome.ok() ? QString() : tr("Nothing was saved. %1").arg(sentence(outcome.message)));
    if (!outcome.ok())
        return false;
    remember(path);
    const QString source = qPath(document.project().sourcePath.filename());
    const QString script = document.setup().script() ? tr(", ") + qString(document.setup().script()->file) : QString();
    emit saved(isProjectPath(path)     ? tr("Saved %1 and %2").arg(qPath(path.filename()) + script, source)
               : document.isModified() ? tr("Saved %1. The values need a project file, and are not saved").arg(source)
                                       : tr("Saved %1").arg(source));
    return true;
}

bool FileCommands::confirmDiscard()
{
    commitTyping();
    Document &document = m_state.document();
    document.lookForMissingFiles(); // Some file systems tell of no changes.
    if (!document.isModified())
        return true;
    const QString question = document.missingFiles().empty()
                                 ? tr("Save the changes to %1?").arg(document.displayName())
                                 : tr("%1 has been deleted or moved, and the copy here may be the last. Save it?")
                                       .arg(qPath(document.missingFiles().front().filename()));
    const int answer =
        ask(m_window, question, QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, QMessageBox::Save);
    return answer == QMessageBox::Discard || (answer == QMessageBox::Save && save() && !document.isModified());
}

void FileCommands::fillRecentMenu(QMenu &menu)
{
    menu.clear();
    for (const QString &file : recentFiles()) {
        const QFileInfo info(file);
        menu.addAction(asLabel(QStringLiteral("%1 — %2").arg(info.fileName(), info.path())), this,
                       [this, file] { openPath(toPath(file)); });
    }
    if (menu.isEmpty())
        menu.addAction(tr("No recent files"))->setEnabled(false);
}

} // namespace kernelpad
