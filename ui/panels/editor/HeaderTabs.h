#pragma once

#include <QObject>

#include <map>

class QTabWidget;

namespace kernelpad {

class CodeEditor;
class Document;

/// The tabs of included headers, by canonical path. One opens read-only, since other projects may include it too, and
/// stays only until the next build or header. Once it is unlocked it stays, and its text is the document's.
class HeaderTabs : public QObject
{
    Q_OBJECT

public:
    HeaderTabs(Document &document, QTabWidget &tabs);

    const std::map<std::string, CodeEditor *> &editors() const { return m_editors; }
    /// Brings it forward.
    CodeEditor &open(const std::string &file);
    /// False if the file could not be read.
    bool unlock(const std::string &file);
    /// Asks first if it has changes that are not saved.
    void close(const std::string &file);
    void closeLocked();

signals:
    void opened(const std::string &file);
    void editRefused(const std::string &file);

private:
    void remove(const std::string &file);
    void showTitles();

    Document &m_document;
    QTabWidget &m_tabs;
    std::map<std::string, CodeEditor *> m_editors;
    bool m_loading = false;
};

} // namespace kernelpad
