#pragma once

#include "core/project/Draft.h"
#include "core/project/Plan.h"

#include <QObject>
#include <QUndoStack>

namespace kernelpad {

/// The open project. Every change to its setup can be undone; the editor keeps the source's own history.
class Document : public QObject
{
    Q_OBJECT

public:
    explicit Document(QObject *parent = nullptr);

    const Project &project() const { return m_project; }
    const Setup &setup() const { return m_project.setup; }
    /// The setup as it was opened, if that was from the gallery and it has not been saved.
    const Setup &example() const { return m_example; }
    QUndoStack &undoStack() { return m_undoStack; }
    /// The project file, else the source file; empty if it was never saved.
    std::filesystem::path path() const;
    QString displayName() const;
    /// Also if one of its files has gone from the disk.
    bool isModified() const;
    /// Whether there is more to keep than a source file holds.
    bool hasSettings() const;

    /// The files that saving to `path` would replace though something else has changed them since they were read.
    QStringList outsideChangesAt(const std::filesystem::path &path) const;

    void replace(Project project, bool isExample = false);
    void setSourceText(std::string text);

    /// The same for a change that does not come from the editor.
    void replaceSource(std::string text);
    /// From the script's editor, which keeps its own history too.
    void setScriptText(std::string text);

    /// Reads a header unless it is open, and returns its text. Paths of headers are canonical. Throws.
    std::string openHeader(const std::filesystem::path &header);
    /// Builds see the text, and it is saved with the project.
    void setHeaderText(const std::filesystem::path &header, std::string text);
    /// Drops what is not saved.
    void closeHeader(const std::filesystem::path &header);
    std::vector<std::filesystem::path> modifiedHeaders() const;

    /// The paths of the source, the script and the open headers, as far as they are on the disk.
    std::vector<std::filesystem::path> textFiles() const;
    bool isModified(const std::filesystem::path &textFile) const;
    bool hasChangedOutside(const std::filesystem::path &textFile) const;
    /// Takes the text that is on the disk. Throws.
    void reload(const std::filesystem::path &textFile);

    /// The files that lookForMissingFiles() last found missing, so that the document holds their only copy.
    const std::vector<std::filesystem::path> &missingFiles() const { return m_missingFiles; }
    void lookForMissingFiles();

    /// For a draft.
    FileStates fileStates() const;
    /// Opens the work's files as they are now, with its edits as unsaved changes. A file that was edited here and has
    /// changed on the disk too counts as changed by another program. `writtenAt` tells that if the draft does not.
    void recover(const UnsavedWork &work, const QDateTime &writtenAt);

    /// Edits that follow each other with one `gesture` are one step of Undo. They must all change the same value.
    void edit(const QString &label, const std::function<void(Setup &)> &change, int gesture = -1);
    /// An edit that brings back values from a draft or from the history.
    void restoreSetup(const Setup &restored);
    bool isRestoring() const { return m_isRestoring; }
    /// Leaves the arguments and the launch to their defaults, with no expectations. A script's buffers have none.
    void resetValues();
    /// Makes Project::unnamed part of the setup, which takes the names of the kernel's arguments. Throws.
    void nameArguments(const KernelInfo &kernel);
    /// A project file that is made here gets the defaults of `plan` too, if that is given. Throws, and then changes
    /// nothing.
    void save(const std::filesystem::path &path, const Plan *plan);

signals:
    void replaced();
    void recovered();
    void sourceChanged();
    void sourceReplaced();
    void scriptReplaced();
    void headerReplaced(const std::filesystem::path &header);
    void setupChanged();
    /// A save elsewhere is about to replace the setup with this one, which means the same but has other paths.
    void aboutToMove(const kernelpad::Setup &setup);
    /// Follows each of the others, and a save.
    void changed();

private:
    class Edit;
    /// The stamp of a file that has changed since the text here was taken from it, at a time unknown.
    static constexpr std::string_view outdatedStamp = "outdated";

    struct SavedHeader
    {
        TextFile file;
        std::string stamp;
    };

    /// Around the writing of the other files, so that all are saved or none.
    void saveHeadersWith(const std::function<void()> &saveOthers);

    bool needsSourceAt(const std::filesystem::path &path) const;
    bool needsScriptAt(const std::filesystem::path &path) const;
    bool needsProjectFileAt(const std::filesystem::path &path) const;
    /// Apart from the script's text, which has a file of its own.
    bool hasEditedValues() const;
    void stampFiles();
    /// A source that is in no file has the name of its example only while it holds the example's kernel.
    void nameUnsavedSource(const Language &language);

    Project m_project;
    Setup m_example;
    std::filesystem::path m_exampleSource;
    std::string m_savedSource;
    Setup m_savedSetup;
    std::string m_projectFileChecksum;
    std::vector<std::filesystem::path> m_missingFiles;
    std::map<std::filesystem::path, std::string> m_stamps;
    std::map<std::filesystem::path, SavedHeader> m_savedHeaders;
    QUndoStack m_undoStack;
    bool m_isRestoring = false;
};

} // namespace kernelpad
