#pragma once

#include <QObject>

#include <map>
#include <set>

class QTabWidget;

namespace kernelpad {

class CodeEditor;
class Document;

/// The tabs of included headers, keyed by canonical path. A header opens read-only, since other projects may include it
/// too, and closes at the next build or when another header opens. An unlocked header stays open, and its edits go to
/// the Document. The project's Python files have such tabs too, which are unlocked from the start.
class HeaderTabs : public QObject
{
    Q_OBJECT

public:
    HeaderTabs(Document &document, QTabWidget &tabs);

    const std::map<std::string, CodeEditor *> &editors() const { return m_editors; }
    /// Opens the header's tab if necessary, and brings it forward.
    CodeEditor &open(const std::string &file);
    /// Makes the header editable. Returns false if the file could not be read.
    bool unlock(const std::string &file);
    /// Closes the header's tab. Asks the user first if the header has unsaved changes.
    void close(const std::string &file);
    void closeLocked();

signals:
    void opened(const std::string &file);
    void editRefused(const std::string &file);

private:
    void showPythonFiles();
    void add(const std::string &file);
    void remove(const std::string &file);
    void showTitles();

    Document &m_document;
    QTabWidget &m_tabs;
    std::map<std::string, CodeEditor *> m_editors;
    std::set<std::string> m_shownPython; ///< Each opens by itself only once, so that it can be closed.
    bool m_loading = false;
};

} // namespace kernelpad
