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
    , m_script(new CodeEditor(CodeEditor::Language::Lua))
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
        m_source->replaceText(document->project().source.text);
    });
    connect(document, &Document::changed, this,
            [this, document] { m_tabs->setTabText(0, asLabel(qPath(document->project().sourcePath.filename()))); });
    connect(document, &Document::sourceChanged, this, [this] { m_findings.clear(); });
    connect(&workbench, &Workbench::buildChanged, this, [this] {
        showDiagnostics();
        closeHeader();
    });
    connectScript();
}

void EditorPane::connectScript()
{
    m_script->setObjectName(QStringLiteral("script"));
    m_tabs->setTabVisible(m_tabs->addTab(m_script, {}), false);
    Document *document = &m_workbench.document();
    connect(m_script, &QsciScintilla::textChanged, this, [this, document] {
        if (!m_loading)
            document->setScriptText(m_script->text().toStdString());
    });
    connect(document, &Document::replaced, this, [this, document] {
        const QScopedValueRollback loading(m_loading, true);
        m_script->load(document->setup().script);
        showScript();
        m_tabs->setCurrentWidget(document->setup().hasScript() ? m_script : m_source);
    });
    connect(document, &Document::setupChanged, this, &EditorPane::showScript);
    connect(&m_workbench, &Workbench::buildChanged, this, [this] {
        const BuildResultPtr &build = m_workbench.lastBuild();
        showScriptErrors(build ? build->diagnostics : std::vector<Diagnostic>());
    });
    connect(&m_workbench, &Workbench::commandEnded, this, [this](const Outcome &outcome) {
        if (outcome.status != Status::BuildFailed)
            showScriptErrors(outcome.diagnostics);
    });
}

void EditorPane::showScript()
{
    const Setup &setup = m_workbench.document().setup();
    const int index = m_tabs->indexOf(m_script);
    const bool isNew = setup.hasScript() && !m_tabs->isTabVisible(index);
    const QScopedValueRollback loading(m_loading, true);
    if (isNew)
        m_script->load(setup.script);
    else if (setup.hasScript() && m_script->text().toStdString() != setup.script)
        m_script->replaceText(setup.script);
    m_tabs->setTabText(index, asLabel(qPath(std::filesystem::path(setup.host).filename())));
    m_tabs->setTabVisible(index, setup.hasScript());
    if (isNew)
        m_tabs->setCurrentIndex(index);
}

bool EditorPane::isScript(const std::string &file) const
{
    const Setup &setup = m_workbench.document().setup();
    return setup.hasScript() && std::filesystem::path(file).filename() == std::filesystem::path(setup.host).filename();
}

void EditorPane::showScriptErrors(const std::vector<Diagnostic> &diagnostics)
{
    std::vector<Diagnostic> own;
    if (!m_workbench.isBuildStale())
        std::ranges::copy_if(diagnostics, std::back_inserter(own),
                             [this](const Diagnostic &d) { return isScript(d.file); });
    m_script->showDiagnostics(own);
    const auto first = std::ranges::find(diagnostics, Severity::Error, &Diagnostic::severity);
    if (first != diagnostics.end() && first->line > 0 && m_workbench.document().setup().hasScript()
        && !m_workbench.isBuildStale())
        m_tabs->setCurrentWidget(isScript(first->file) ? m_script : m_source);
}

void EditorPane::showDiagnostics()
{
    // If the user typed on during the build, the positions may be those of other code by now.
    m_source->showDiagnostics(m_workbench.isBuildStale() ? std::vector<Diagnostic>() : diagnosticsIn(builtPath()));
}

void EditorPane::showFindings(const std::vector<Diagnostic> &findings)
{
    if (std::exchange(m_findings, findings) != findings)
        showDiagnostics();
}

void EditorPane::showCosts(std::map<std::string, LineCosts> costs, const QString &note)
{
    m_costs = std::move(costs);
    m_costNote = note;
    m_source->showCosts(m_costs[{}], m_costNote);
    if (m_header)
        m_header->showCosts(m_costs[m_headerPath], m_costNote);
}

void EditorPane::showStep(const SourceLine &step)
{
    for (int index = 0; index < m_tabs->count(); ++index)
        static_cast<CodeEditor *>(m_tabs->widget(index))->showStep(0);
    if (step.line > 0)
        open(step.file).showStep(step.line);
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
    std::ranges::copy_if(m_findings, std::back_inserter(found),
                         [&](const Diagnostic &d) { return (d.file.empty() ? builtPath() : d.file) == file; });
    return found;
}

void EditorPane::closeHeader()
{
    if (m_tabs->currentWidget() == m_header)
        m_tabs->setCurrentWidget(m_source);
    delete std::exchange(m_header, nullptr);
}

CodeEditor &EditorPane::open(const std::string &file)
{
    if (file.empty() || file == builtPath()) {
        m_tabs->setCurrentIndex(0);
        return *m_source;
    }
    if (isScript(file)) {
        m_tabs->setCurrentWidget(m_script);
        return *m_script;
    }
    if (!m_header || file != m_headerPath) {
        closeHeader();
        m_headerPath = file;
        std::string text;
        const Outcome outcome = attempt([&] { text = TextFile::read(file, maxSourceBytes).text; });
        m_header = new CodeEditor;
        m_header->load(outcome.ok() ? text : "// " + outcome.message);
        m_header->setReadOnly(true);
        m_header->showDiagnostics(diagnosticsIn(file));
        m_header->showCosts(m_costs[file], m_costNote);
        m_tabs->addTab(m_header, tr("%1 (read-only)").arg(asLabel(qPath(std::filesystem::path(file).filename()))));
    }
    m_tabs->setCurrentWidget(m_header);
    return current();
}

void EditorPane::goTo(const Diagnostic &diagnostic)
{
    if (diagnostic.line > 0)
        open(diagnostic.file).goTo(diagnostic);
}

} // namespace kernelpad
