#include "ui/panels/editor/HeaderTabs.h"

#include "core/project/SetupPaths.h"
#include "ui/panels/editor/CodeEditor.h"
#include "ui/state/Document.h"
#include "ui/widgets/Icons.h"
#include "ui/widgets/Strings.h"

#include <QMessageBox>
#include <QScopedValueRollback>
#include <QTabBar>
#include <QTabWidget>
#include <QToolButton>

namespace kernelpad {

HeaderTabs::HeaderTabs(Document &document, QTabWidget &tabs)
    : QObject(&tabs)
    , m_document(document)
    , m_tabs(tabs)
{
    connect(&document, &Document::changed, this, &HeaderTabs::showTitles);
    connect(&document, &Document::replaced, this, [this] {
        while (!m_editors.empty())
            remove(std::string(m_editors.begin()->first));
        m_shownPython.clear();
        showPythonFiles();
    });
    connect(&document, &Document::setupChanged, this, &HeaderTabs::showPythonFiles);
    connect(&document, &Document::headerReplaced, this, [this](const std::filesystem::path &header) {
        const QScopedValueRollback loading(m_loading, true);
        m_editors.at(header)->replaceText(m_document.openHeader(header));
    });
}

void HeaderTabs::showPythonFiles()
{
    for (const std::filesystem::path &file : pythonFilesOf(m_document.project())) {
        if (std::error_code error; is_regular_file(file, error) && m_shownPython.insert(file).second)
            add(file);
    }
}

CodeEditor &HeaderTabs::open(const std::string &file)
{
    if (!m_editors.contains(file))
        closeLocked();
    add(file);
    m_tabs.setCurrentWidget(m_editors.at(file));
    return *m_editors.at(file);
}

void HeaderTabs::add(const std::string &file)
{
    if (m_editors.contains(file))
        return;
    std::string text;
    const Outcome outcome = attempt([&] { text = m_document.openHeader(file); });
    const bool isPython = isPythonPath(file);
    auto *editor = new CodeEditor(isPython ? CodeEditor::Language::Python : CodeEditor::Language::Kernel);
    editor->setAccessibleName(isPython ? tr("Python file") : tr("Header"));
    editor->load(outcome.ok() ? text : "// " + outcome.message);
    editor->setReadOnly(!isPython || !outcome.ok());
    connect(editor, &QsciScintilla::modificationAttempted, this, [this, file] { emit editRefused(file); });
    connect(editor, &QsciScintilla::textChanged, this, [this, editor, file] {
        if (!m_loading)
            m_document.setHeaderText(file, editor->contents());
    });

    auto *button = new QToolButton;
    button->setIcon(iconNamed("close"));
    button->setAutoRaise(true);
    button->setFixedSize(18, 18);
    button->setAccessibleName(tr("Close the tab"));
    connect(
        button, &QToolButton::clicked, this, [this, file] { close(file); }, Qt::QueuedConnection);
    m_editors[file] = editor;
    const int index = m_tabs.addTab(editor, {});
    m_tabs.tabBar()->setTabButton(index, QTabBar::RightSide, button);
    m_tabs.setTabToolTip(index, asToolTip(qPath(file)));
    showTitles();
    emit opened(file);
}

bool HeaderTabs::unlock(const std::string &file)
{
    CodeEditor &editor = open(file);
    const std::vector<std::filesystem::path> readable = m_document.textFiles();
    editor.setReadOnly(std::ranges::count(readable, std::filesystem::path(file)) == 0);
    editor.setFocus();
    showTitles();
    return !editor.isReadOnly();
}

void HeaderTabs::close(const std::string &file)
{
    const std::vector<std::filesystem::path> modified = m_document.modifiedHeaders();
    if (std::ranges::count(modified, std::filesystem::path(file)) > 0) {
        QMessageBox box(
            QMessageBox::Question, QStringLiteral("Kernelpad"),
            tr("%1 has changes that are not saved. Discard them?").arg(qPath(std::filesystem::path(file).filename())),
            QMessageBox::Discard | QMessageBox::Cancel, m_tabs.window());
        box.setTextFormat(Qt::PlainText);
        box.setDefaultButton(QMessageBox::Cancel);
        if (box.exec() != QMessageBox::Discard)
            return;
    }
    if (m_editors.contains(file))
        remove(file);
}

void HeaderTabs::closeLocked()
{
    for (const auto &[file, editor] : std::map(m_editors)) {
        if (editor->isReadOnly() && !m_document.project().headers.contains(file))
            remove(file);
    }
}

void HeaderTabs::remove(const std::string &file)
{
    const CodeEditor *editor = m_editors.extract(file).mapped();
    if (m_tabs.currentWidget() == editor)
        m_tabs.setCurrentIndex(0);
    delete editor;
    m_document.closeHeader(file);
}

void HeaderTabs::showTitles()
{
    const std::vector<std::filesystem::path> modified = m_document.modifiedHeaders();
    for (const auto &[file, editor] : m_editors) {
        const std::filesystem::path path = file;
        const QString name = asLabel(qPath(path.filename()));
        m_tabs.setTabText(m_tabs.indexOf(editor), editor->isReadOnly() ? tr("%1 (read-only)").arg(name)
                                                  : std::ranges::count(modified, path) > 0 ? name + u'*'
                                                                                           : name);
    }
}

} // namespace kernelpad
