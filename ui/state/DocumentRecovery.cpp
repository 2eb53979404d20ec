// The document as a draft records it, and as it comes back from one.

#include "core/base/Checksum.h"
#include "core/base/Files.h"
#include "core/project/OutputGuard.h"
#include "core/project/ProjectFile.h"
#include "core/project/SetupText.h"
#include "ui/state/Document.h"
#include "ui/widgets/Strings.h"

#include <QDateTime>
#include <QFileInfo>

namespace fs = std::filesystem;

namespace kernelpad {
namespace {

/// Decides, a file at a time, between a draft's text and that on the disk.
class Recovery
{
public:
    Recovery(const FileStates &states, QDateTime writtenAt)
        : m_states(states)
        , m_writtenAt(std::move(writtenAt))
    {}

    /// Nothing if it is gone, cannot be read, or is only the name of a project that was never saved.
    static std::optional<TextFile> read(const fs::path &file)
    {
        std::optional<TextFile> found;
        if (file.has_parent_path())
            attempt([&] { found = TextFile::read(file, maxProjectBytes); });
        return found;
    }

    bool wasEdited(const fs::path &file) const { return !m_states.contains(file) || m_states.at(file).isEdited; }

    /// The disk's text if the user had not touched the file, and otherwise the draft's.
    std::string choose(const fs::path &file, const std::optional<TextFile> &onDisk, const std::string &drafted)
    {
        if (onDisk && (!wasEdited(file) || onDisk->text == drafted))
            return onDisk->text;
        noteIfChanged(file, onDisk);
        return drafted;
    }

    void noteIfChanged(const fs::path &file, const std::optional<TextFile> &onDisk)
    {
        if (m_states.contains(file) ? !onDisk || checksumOf(onDisk->text) != m_states.at(file).checksum
                                    : QFileInfo(qPath(file)).metadataChangeTime() > m_writtenAt)
            conflicts.push_back(file);
    }

    std::vector<fs::path> conflicts;

private:
    const FileStates &m_states;
    QDateTime m_writtenAt;
};

} // namespace

FileStates Document::fileStates() const
{
    FileStates states;
    const auto add = [&](const fs::path &file, bool isEdited, const std::string &stamp, const std::string &checksum) {
        // A conflict that is not settled yet must outlast another crash.
        states[file] = {isEdited, stamp == outdatedStamp ? "" : checksum};
    };
    for (const auto &[file, stamp] : m_stamps) {
        if (file == m_project.path)
            add(file, hasEditedValues(), stamp, m_projectFileChecksum);
        else if (file == m_project.sourcePath)
            add(file, m_project.source.text != m_savedSource, stamp, checksumOf(m_savedSource));
        else
            add(file, setup().scriptText() != m_savedSetup.scriptText(), stamp, checksumOf(m_savedSetup.scriptText()));
    }
    if (setup().script())
        states.try_emplace(m_project.scriptPath(), FileState{true});
    for (const auto &[header, text] : m_project.headers) {
        const SavedHeader &saved = m_savedHeaders.at(header);
        add(header, text != saved.file.text, saved.stamp, checksumOf(saved.file.text));
    }
    return states;
}

void Document::recover(const UnsavedWork &work, const QDateTime &writtenAt)
{
    const Project &drafted = work.project;
    Recovery recovery(work.files, writtenAt);

    // Each file is read alone, so that one which is gone or broken does not hide what the others hold.
    Project saved{drafted.path, drafted.sourcePath, {}, {}, drafted.fileText};
    const std::optional<TextFile> source = Recovery::read(drafted.sourcePath);
    saved.source = source.value_or(TextFile());
    const std::optional<TextFile> projectFile = Recovery::read(drafted.path);
    ParsedSetup parsed;
    const bool hasValues = projectFile && attempt([&] { parsed = readSetup(projectFile->text, drafted.path); }).ok();
    if (hasValues) {
        saved.setup = std::move(parsed.setup);
        saved.fileText = projectFile->text;
        if (!isSameFile(saved.folder() / parsed.source, drafted.sourcePath)) // Saving would point it back.
            recovery.conflicts.push_back(drafted.path);
    }
    const std::optional<TextFile> script = saved.setup.script() ? Recovery::read(saved.scriptPath()) : std::nullopt;
    if (script) {
        saved.setup.setScriptText(script->text);
        saved.scriptEncoding = script->encoding;
    }

    const bool isSameScript = saved.scriptPath() == drafted.scriptPath();
    const bool needsOwnScript = drafted.setup.script() && recovery.wasEdited(drafted.scriptPath()) && !isSameScript;
    const bool takesDrafted = !hasValues || recovery.wasEdited(drafted.path) || needsOwnScript;
    Setup values = takesDrafted ? drafted.setup : saved.setup;
    if (takesDrafted && !drafted.path.empty())
        recovery.noteIfChanged(drafted.path, projectFile);
    if (values.script() && isSameScript)
        values.setScriptText(recovery.choose(drafted.scriptPath(), script, drafted.setup.scriptText()));

    replace(std::move(saved));
    replaceSource(recovery.choose(drafted.sourcePath, source, drafted.source.text));
    restoreSetup(values);
    for (const auto &[header, text] : drafted.headers) {
        const std::string stamp = fileStamp(header);
        const std::optional<TextFile> onDisk = Recovery::read(header);
        if (const std::string chosen = recovery.choose(header, onDisk, text); !onDisk || chosen != onDisk->text) {
            m_savedHeaders[header] = {onDisk.value_or(TextFile()), stamp};
            setHeaderText(header, chosen);
        }
    }
    for (const fs::path &file : recovery.conflicts) {
        if (m_savedHeaders.contains(file))
            m_savedHeaders.at(file).stamp = outdatedStamp;
        else if (file.has_parent_path())
            m_stamps[file] = outdatedStamp;
    }
    lookForMissingFiles();
    emit recovered();
}

} // namespace kernelpad
