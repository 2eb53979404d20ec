#include "ui/editor/EditorPane.h"

#include "core/source/Expansion.h"
#include "ui/common/Strings.h"
#include "ui/common/Widgets.h"
#include "ui/document/Workbench.h"
#include "ui/editor/CodeEditor.h"
#include "ui/editor/FindBar.h"

#include <QBoxLayout>
#include <QScopedValueRollback>
#include <QTabWidget>

namespace kernelpad {

EditorPane::EditorPane(Workbench &workbench, QWidget *parent)
    : QWidget(parent)
    , m_workbench(workbench)
    , m_tabs(new QTabWidget)
    , m_source(new CodeEditor)
    , m_findBar(new FindBar)
{
    m_source->setObjectName(QStringLiteral("source"));
    m_tabs->setDocumentMode(true);
    m_tabs->addTab(m_source, {});
    m_findBar->setEditor(m_source);
    QBoxLayout *column = makeColumn(this);
    column->addWidget(m_tabs, 1);
    column->addWidget(m_findBar);
    setFocusProxy(m_source);

    Document *document = &workbench.document();
    connect(m_tabs, &QTabWidget::currentChanged, this, [this] { m_findBar->setEditor(&current()); });
    connect(m_source, &QsciScintilla::textChanged, this, [this, document] {
        if (!m_loading)
            document->setSourceText(m_source->text().toStdString());
    });
    connect(document, &Document::replaced, this, [this, document] {
        const QScopedValueRollback loading(m_loading, true);
        m_source->load(document->project().source.text);
    });
    connect(document, &Document::sourceReplaced, this, [this, document] {
        const QScopedValueRollback loading(m_loading, true);
        m_source->selectAll();
        m_source->replaceSelectedText(qString(document->project().source.text)); // As one step of Undo.
        m_source->setCursorPosition(0, 0);
    });
    connect(document, &Document::changed, this,
            [this, document] { m_tabs->setTabText(0, asLabel(qPath(document->project().sourcePath.filename()))); });
    connect(&workbench, &Workbench::buildChanged, this, [this] {
        // If the user typed on during the build, the positions may be those of other code by now.
        m_source->showDiagnostics(m_workbench.isBuildStale() ? std::vector<Diagnostic>() : diagnosticsIn(builtPath()));
        closeHeader();
    });
}

CodeEditor &EditorPane::current() const
{
    return *static_cast<CodeEditor *>(m_tabs->currentWidget());
}

std::string EditorPane::builtPath() const
{
    return m_workbench.lastBuild() ? m_workbench.lastBuild()->sourcePath : std::string();
}

std::vector<Diagnostic> EditorPane::diagnosticsIn(const std::string &file) const
{
    std::vector<Diagnostic> found;
    if (const BuildResultPtr &build = m_workbench.lastBuild())
        std::ranges::copy_if(build->diagnostics, std::back_inserter(found),
                             [&](const Diagnostic &d) { return d.file == file; });
    return found;
}

void EditorPane::closeHeader()
{
    m_tabs->setCurrentIndex(0);
    delete m_tabs->widget(1);
}

void EditorPane::goTo(const Diagnostic &diagnostic)
{
    if (diagnostic.line == 0)
        return;
    closeHeader();
    if (diagnostic.file != builtPath()) {
        std::string text;
        const Outcome outcome = attempt([&] { text = TextFile::read(diagnostic.file, maxSourceBytes).text; });
        auto *header = new CodeEditor;
        header->load(outcome.ok() ? text : "// " + outcome.message);
        header->setReadOnly(true);
        header->showDiagnostics(diagnosticsIn(diagnostic.file));
        const QString name = qPath(std::filesystem::path(diagnostic.file).filename());
        m_tabs->setCurrentIndex(m_tabs->addTab(header, tr("%1 (read-only)").arg(asLabel(name))));
    }
    current().goTo(diagnostic);
}

} // namespace kernelpad
