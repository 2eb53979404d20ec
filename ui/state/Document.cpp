#include "ui/state/Document.h"

#include "core/base/Checksum.h"
#include "core/base/Files.h"
#include "core/project/OutputGuard.h"
#include "core/project/Pins.h"
#include "core/project/ProjectFile.h"
#include "core/project/UnnamedArguments.h"
#include "ui/widgets/ShownLanguage.h"
#include "ui/widgets/Strings.h"

#include <QScopedValueRollback>

namespace kernelpad {
namespace {

constexpr int undoLimit = 500;

bool sameButForKernel(Setup a, const Setup &b)
{
    a.kernel = b.kernel;
    return a == b;
}

/// Each of a project's files may replace itself, and none of the others.
void checkPlaces(const Project &old, const Project &moved)
{
    const auto projectFile =
        old.path.empty() ? std::filesystem::path(old.sourcePath).replace_extension(".kpad") : old.path;
    const auto script = moved.path.empty() ? "" : moved.scriptPath();
    for (const auto &[place, own] :
         {std::pair{moved.path, projectFile}, {moved.sourcePath, old.sourcePath}, {script, old.scriptPath()}}) {
        if (!place.empty() && !isSameFile(place, own))
            OutputGuard(old).check(place);
    }
}

} // namespace

/// Undoing and redoing both swap the setup with the one kept here. Values that the edit leaves alone are not kept, but
/// passed on at each swap, since a pasted one can be megabytes long.
class Document::Edit : public QUndoCommand
{
public:
    Edit(const QString &label, Document &document, Setup setup, int gesture)
        : QUndoCommand(label)
        , m_document(document)
        , m_other(std::move(setup))
        , m_gesture(gesture)
        , m_keepsScript(m_other.script() && document.setup().script()
                        && m_other.scriptText() == document.setup().scriptText())
    {
        for (const auto &[name, argument] : m_other.arguments) {
            const ArgumentValue *current = document.setup().arguments.find(name);
            if (current && current->value == argument.value)
                m_sameValues.push_back(name);
            if (current && current->edits == argument.edits)
                m_sameEdits.push_back(name);
        }
    }

    void redo() override
    {
        Setup &setup = m_document.m_project.setup;
        std::swap(setup, m_other);
        if (m_keepsScript && setup.script() && m_other.script())
            setup.script()->text = std::exchange(m_other.script()->text, {});
        for (const std::string &name : m_sameValues)
            setup.arguments[name].value = std::exchange(m_other.arguments[name].value, {});
        for (const std::string &name : m_sameEdits)
            setup.arguments[name].edits = std::exchange(m_other.arguments[name].edits, {});
        emit m_document.setupChanged();
        emit m_document.changed();
    }

    void undo() override { redo(); }
    int id() const override { return m_gesture; }
    /// This one already holds the setup from before the gesture.
    bool mergeWith(const QUndoCommand *) override { return true; }

private:
    Document &m_document;
    Setup m_other;
    int m_gesture;
    bool m_keepsScript;
    std::vector<std::string> m_sameValues;
    std::vector<std::string> m_sameEdits;
};

Document::Document(QObject *parent)
    : QObject(parent)
{
    m_undoStack.setUndoLimit(undoLimit);
    showLanguage(defaultLanguage());
}

std::filesystem::path Document::path() const
{
    if (!m_project.path.empty())
        return m_project.path;
    return m_project.sourcePath.has_parent_path() ? m_project.sourcePath : std::filesystem::path();
}

QString Document::displayName() const
{
    if (!path().empty())
        return qPath(path().filename());
    return setup().title.empty() ? tr("Untitled") : qString(setup().title);
}

bool Document::isModified() const
{
    // A source file has no place for the choice of a kernel, which alone is not worth a question.
    const bool sameSetup = m_project.path.empty() ? sameButForKernel(setup(), m_savedSetup) : setup() == m_savedSetup;
    return m_project.source.text != m_savedSource || !sameSetup || !modifiedHeaders().empty()
           || !m_missingFiles.empty();
}

bool Document::hasSettings() const
{
    return !sameButForKernel(setup(), {});
}

bool Document::needsSourceAt(const std::filesystem::path &path) const
{
    const auto source = sourcePathAt(m_project, path);
    return source != m_project.sourcePath || m_project.source.text != m_savedSource || !QFile::exists(qPath(source));
}

bool Document::needsScriptAt(const std::filesystem::path &path) const
{
    if (!setup().script() || !isProjectPath(path))
        return false;
    const auto script = movedTo(m_project, path).scriptPath();
    return !m_stamps.contains(script) || setup().scriptText() != m_savedSetup.scriptText()
           || !QFile::exists(qPath(script));
}

bool Document::hasEditedValues() const
{
    Setup values = setup();
    values.setScriptText(m_savedSetup.scriptText());
    return values != m_savedSetup;
}

bool Document::needsProjectFileAt(const std::filesystem::path &path) const
{
    // The defaults in a file that was made here follow the source.
    return path != m_project.path || m_project.fileText.empty() || hasEditedValues() || !QFile::exists(qPath(path));
}

QStringList Document::outsideChangesAt(const std::filesystem::path &path) const
{
    const auto script = needsScriptAt(path) ? std::optional(movedTo(m_project, path).scriptPath()) : std::nullopt;
    QStringList names;
    for (const auto &[file, stamp] : m_stamps) {
        const bool isWritten = file == sourcePathAt(m_project, path)
                                   ? needsSourceAt(path)
                                   : (file == path && needsProjectFileAt(path)) || file == script;
        if (isWritten && QFile::exists(qPath(file)) && fileStamp(file) != stamp)
            names += qPath(file.filename());
    }
    // A new script's name was free when it was chosen.
    if (script == m_project.scriptPath() && !m_stamps.contains(*script) && QFile::exists(qPath(*script))) {
        bool isSame = false;
        attempt([&] { isSame = TextFile::read(*script, maxProjectBytes).text == setup().scriptText(); });
        if (!isSame)
            names += qPath(script->filename());
    }
    for (const auto &header : modifiedHeaders()) {
        if (hasChangedOutside(header))
            names += qPath(header.filename());
    }
    return names;
}

void Document::stampFiles()
{
    m_stamps.clear();
    for (const auto &file : {m_project.path, m_project.sourcePath})
        m_stamps[file] = fileStamp(file);
    if (setup().script() && !m_project.path.empty())
        m_stamps[m_project.scriptPath()] = fileStamp(m_project.scriptPath());
}

void Document::replace(Project project, bool isExample)
{
    m_project = std::move(project);
    m_project.headers.clear();
    m_savedHeaders.clear();
    m_example = isExample ? setup() : Setup();
    m_exampleSource = m_project.sourcePath;
    m_savedSource = m_project.source.text;
    m_savedSetup = setup();
    m_projectFileChecksum = checksumOf(m_project.fileText);
    m_missingFiles.clear();
    stampFiles();
    m_undoStack.clear();
    showLanguage(m_project.language());
    emit replaced();
    emit changed();
}

void Document::nameUnsavedSource(const Language &language)
{
    if (!path().empty())
        return;
    const std::filesystem::path name = !m_example.kernel.empty() && mentions(m_project.source.text, m_example.kernel)
                                           ? m_exampleSource.string()
                                           : format("untitled{}", language.sourceEnding());
    const bool keepsName = m_example.kernel.empty() && name.extension() == m_project.sourcePath.extension();
    if (!keepsName && std::exchange(m_project.sourcePath, name) != name)
        stampFiles();
}

void Document::setSourceText(std::string text)
{
    if (text == m_project.source.text)
        return;
    m_project.source.text = std::move(text);
    const Language &language = m_project.language();
    nameUnsavedSource(language);
    showLanguage(language);
    emit sourceChanged();
    emit changed();
}

void Document::replaceSource(std::string text)
{
    setSourceText(std::move(text));
    emit sourceReplaced();
}

void Document::setScriptText(std::string text)
{
    if (text == setup().scriptText())
        return;
    m_project.setup.setScriptText(std::move(text));
    emit changed();
}

void Document::edit(const QString &label, const std::function<void(Setup &)> &change, int gesture)
{
    Setup edited = setup();
    change(edited);
    if (edited != setup())
        m_undoStack.push(new Edit(label, *this, std::move(edited), gesture));
}

void Document::restoreSetup(const Setup &restored)
{
    const QScopedValueRollback restoring(m_isRestoring, true);
    edit(tr("the restored values"), [&](Setup &setup) { setup = restored; });
}

void Document::nameArguments(const KernelInfo &kernel)
{
    Project adopted = m_project.unnamed ? withNamedArguments(m_project, kernel) : Project();
    if (!m_project.unnamed || adopted.unnamed)
        return;
    m_project = std::move(adopted);
    m_savedSetup.arguments = setup().arguments;
    m_savedSetup.expectations = setup().expectations;
    m_undoStack.clear(); // Its steps lack them.
    emit setupChanged();
    emit changed();
}

void Document::resetValues()
{
    if (setup().script())
        return;
    m_project.unnamed.reset();
    edit(tr("the reset of the values"), [](Setup &setup) {
        setup.arguments = {};
        setup.expectations = {};
        setup.setLaunch({});
    });
}

void Document::save(const std::filesystem::path &path, const Plan *plan)
{
    Project moved = movedTo(m_project, path);
    checkPlaces(m_project, moved);
    const bool wroteProjectFile = needsProjectFileAt(path);
    if (wroteProjectFile)
        gatherPins(moved);
    Project written = moved;
    // An inferred value may hold a swept define as a plain number, and must go on following the sweep.
    if (plan && m_project.fileText.empty() && moved.setup.sweep.empty())
        written.setup = plan->writtenOut(moved.setup);
    const bool wroteSource = needsSourceAt(path);
    const bool wroteScript = needsScriptAt(path);
    for (const auto &file : m_missingFiles) {
        if (path == this->path() || m_savedHeaders.contains(file))
            makeFolder(file.parent_path());
    }
    std::string fileText;
    saveHeadersWith([&] { fileText = saveProject(written, wroteSource, wroteScript, wroteProjectFile); });
    m_missingFiles.clear();
    const auto oldStamps = m_stamps;

    const bool pathsChanged = moved.setup != setup();
    if (pathsChanged)
        emit aboutToMove(moved.setup);
    m_project = std::move(moved);
    m_savedSource = m_project.source.text;
    m_savedSetup = m_project.path.empty() ? Setup() : setup();
    m_example = {};
    stampFiles();
    if (wroteProjectFile)
        m_projectFileChecksum = checksumOf(fileText);
    else
        m_stamps[path] = oldStamps.at(path);
    if (!wroteSource) // What something else did to it is still to be asked about.
        m_stamps[m_project.sourcePath] = oldStamps.at(m_project.sourcePath);
    if (!wroteScript && setup().script() && oldStamps.contains(m_project.scriptPath()))
        m_stamps[m_project.scriptPath()] = oldStamps.at(m_project.scriptPath());
    if (pathsChanged) {
        m_undoStack.clear(); // Its steps hold paths that start from the old folder.
        emit setupChanged();
    }
    emit changed();
}

} // namespace kernelpad
