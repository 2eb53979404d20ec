#include "ui/document/Document.h"

#include "core/project/ProjectFile.h"
#include "ui/common/Strings.h"

namespace kernelpad {
namespace {

constexpr int undoLimit = 500;

bool sameButForKernel(Setup a, const Setup &b)
{
    a.kernel = b.kernel;
    return a == b;
}

} // namespace

/// Undoing and redoing both swap the setup with the one kept here.
class Document::Edit : public QUndoCommand
{
public:
    Edit(const QString &label, Document &document, Setup setup)
        : QUndoCommand(label)
        , m_document(document)
        , m_other(std::move(setup))
    {}

    void redo() override { m_document.setSetup(std::exchange(m_other, m_document.setup())); }
    void undo() override { redo(); }

private:
    Document &m_document;
    Setup m_other;
};

Document::Document(QObject *parent)
    : QObject(parent)
{
    m_undoStack.setUndoLimit(undoLimit);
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
    return m_project.source.text != m_savedSource || !sameSetup;
}

bool Document::hasSettings() const
{
    return !sameButForKernel(setup(), {});
}

void Document::replace(Project project, bool isExample)
{
    m_project = std::move(project);
    m_example = isExample ? setup() : Setup();
    m_savedSource = m_project.source.text;
    m_savedSetup = setup();
    m_undoStack.clear();
    emit replaced();
    emit changed();
}

void Document::setSourceText(std::string text)
{
    if (text == m_project.source.text)
        return;
    m_project.source.text = std::move(text);
    emit sourceChanged();
    emit changed();
}

void Document::edit(const QString &label, const std::function<void(Setup &)> &change)
{
    Setup edited = setup();
    change(edited);
    if (edited != setup())
        m_undoStack.push(new Edit(label, *this, std::move(edited)));
}

void Document::setSetup(Setup setup)
{
    m_project.setup = std::move(setup);
    emit setupChanged();
    emit changed();
}

void Document::save(const std::filesystem::path &path, const Plan *plan)
{
    Project moved = movedTo(m_project, path);
    Project written = moved;
    if (plan)
        written.setup = plan->writtenOut(moved.setup);
    saveProject(written);

    const bool pathsChanged = moved.setup != setup();
    m_project = std::move(moved);
    m_savedSource = m_project.source.text;
    m_savedSetup = m_project.path.empty() ? Setup() : setup();
    if (pathsChanged) {
        m_undoStack.clear(); // Its steps hold paths that start from the old folder.
        emit setupChanged();
    }
    emit changed();
}

} // namespace kernelpad
