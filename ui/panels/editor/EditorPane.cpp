#include "ui/panels/editor/EditorPane.h"

#include "core/project/SetupPaths.h"
#include "ui/panels/editor/CodeEditor.h"
#include "ui/panels/editor/FindBar.h"
#include "ui/panels/editor/HeaderTabs.h"
#include "ui/state/AppState.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Strings.h"
#include "ui/widgets/Widgets.h"

#include <QBoxLayout>
#include <QScopedValueRollback>
#include <QTabWidget>

namespace kernelpad {

EditorPane::EditorPane(AppState &state, QWidget *parent)
    : QWidget(parent)
    , m_state(state)
    , m_tabs(new QTabWidget)
    , m_source(new CodeEditor)
    , m_script(new CodeEditor(CodeEditor::Language::Lua))
    , m_headers(new HeaderTabs(state.document(), *m_tabs))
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

    Document *document = &state.document();
    connect(m_tabs, &QTabWidget::currentChanged, this, [this] {
        if (m_tabs->currentIndex() < 0)
            return;
        m_findBar->setEditor(&current());
        emit currentChanged();
    });
    connect(m_source, &QsciScintilla::textChanged, this, [this, document] {
        if (!m_loading)
            document->setSourceText(m_source->contents());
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
    connect(document, &Document::sourceChanged, this, [this] {
        m_findings.clear();
        m_pythonErrors.clear();
        m_review.reset();
    });
    connect(&state.results(), &ResultStore::buildChanged, this, [this] {
        if (!m_state.results().lastBuild())
            m_review.reset();
        showDiagnostics();
        m_headers->closeLocked();
    });
    connect(&state.jobs().ahead(), &AheadBuild::built, this, [this] {
        if (m_state.results().isNewestBuildCurrent() && m_state.document().setup().script())
            m_script->showDiagnostics(diagnosticsIn(keyOf(m_state.document().project().scriptPath())));
    });
    connectScript();
    connectHeaders();
}

void EditorPane::connectHeaders()
{
    connect(m_headers, &HeaderTabs::opened, this, [this](const std::string &file) {
        CodeEditor *editor = m_headers->editors().at(file);
        editor->showDiagnostics(diagnosticsIn(file));
        editor->showCosts(costsIn(file), m_costNote);
        editor->showLinesNotRun(linesNotRunIn(file));
    });
    Banner *banner = addBanner(QStringLiteral("headerBanner"));
    connect(m_headers, &HeaderTabs::editRefused, this, [this, banner](const std::string &file) {
        banner->say(Severity::Note,
                    tr("%1 is read-only, since other projects may include it too.")
                        .arg(qPath(std::filesystem::path(file).filename())),
                    {{tr("Edit it"), [this, file] { openToEdit(file); }}});
    });
    connect(this, &EditorPane::currentChanged, banner, &QWidget::hide);
    connect(&m_state.document(), &Document::sourceChanged, banner, &QWidget::hide);
}

Banner *EditorPane::addBanner(const QString &name)
{
    auto *banner = new Banner(name);
    addBanner(banner);
    return banner;
}

void EditorPane::addBanner(Banner *banner)
{
    // Below the text, and with no width of its own, so that nothing moves when it appears.
    banner->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    static_cast<QBoxLayout *>(layout())->insertWidget(1, banner);
}

void EditorPane::setCorner(QWidget *widget)
{
    m_tabs->setCornerWidget(widget);
}

void EditorPane::connectScript()
{
    m_script->setObjectName(QStringLiteral("script"));
    m_tabs->setTabVisible(m_tabs->addTab(m_script, {}), false);
    showScript();
    Document *document = &m_state.document();
    connect(m_script, &QsciScintilla::textChanged, this, [this, document] {
        if (!m_loading)
            document->setScriptText(m_script->contents());
    });
    connect(document, &Document::replaced, this, [this, document] {
        const QScopedValueRollback loading(m_loading, true);
        m_script->load(document->setup().scriptText());
        showScript();
        m_tabs->setCurrentWidget(document->setup().script() ? m_script : m_source);
    });
    connect(document, &Document::setupChanged, this, &EditorPane::showScript);
    connect(document, &Document::scriptReplaced, this, &EditorPane::showScript);
    connect(&m_state.results(), &ResultStore::buildChanged, this, [this] {
        const BuildResultPtr &build = m_state.results().lastBuild();
        showScriptErrors(build ? build->diagnostics : std::vector<Diagnostic>());
    });
    connect(&m_state.jobs(), &JobController::commandEnded, this, [this](const Outcome &outcome) {
        if (outcome.status != Status::BuildFailed)
            showScriptErrors(outcome.diagnostics);
        showPythonErrors(outcome.diagnostics);
    });
}

void EditorPane::showScript()
{
    const Project &project = m_state.document().project();
    const HostScript *script = project.setup.script();
    const int index = m_tabs->indexOf(m_script);
    const bool isNew = script && !m_tabs->isTabVisible(index);
    const QScopedValueRollback loading(m_loading, true);
    if (isNew)
        m_script->load(script->text);
    else if (script && m_script->contents() != script->text)
        m_script->replaceText(script->text);
    m_tabs->setTabText(index, asLabel(qPath(project.scriptPath().filename())));
    m_tabs->setTabVisible(index, script != nullptr);
    m_tabs->setTabEnabled(index, script != nullptr); // Ctrl+Tab stops at a tab that is only hidden.
    if (isNew)
        m_tabs->setCurrentIndex(index);
}

bool EditorPane::isScript(const std::string &file) const
{
    const std::filesystem::path script = m_state.document().project().scriptPath();
    return !script.empty() && std::filesystem::path(file).filename() == script.filename();
}

void EditorPane::showScriptErrors(const std::vector<Diagnostic> &diagnostics)
{
    std::vector<Diagnostic> own;
    if (!m_state.results().isBuildStale())
        std::ranges::copy_if(diagnostics, std::back_inserter(own),
                             [this](const Diagnostic &d) { return isScript(d.file); });
    m_script->showDiagnostics(own);
    const auto first = std::ranges::find(diagnostics, Severity::Error, &Diagnostic::severity);
    if (first != diagnostics.end() && first->line > 0 && m_state.document().setup().script()
        && !m_state.results().isBuildStale())
        m_tabs->setCurrentWidget(isScript(first->file) ? m_script : m_source);
}

void EditorPane::showPythonErrors(std::vector<Diagnostic> diagnostics)
{
    std::erase_if(diagnostics, [](const Diagnostic &each) { return each.line == 0 || !isPythonPath(each.file); });
    if (std::exchange(m_pythonErrors, diagnostics) != diagnostics)
        showDiagnostics();
    if (!diagnostics.empty())
        open(diagnostics.front().file).reveal(diagnostics.front().line);
}

void EditorPane::showDiagnostics()
{
    m_source->showDiagnostics(diagnosticsIn({}));
    for (const auto &[file, editor] : m_headers->editors())
        editor->showDiagnostics(diagnosticsIn(file));
}

void EditorPane::showReview(std::vector<Diagnostic> diagnostics)
{
    m_review = std::move(diagnostics);
    showDiagnostics();
}

void EditorPane::showFindings(const std::vector<Diagnostic> &findings)
{
    if (std::exchange(m_findings, findings) != findings)
        showDiagnostics();
}

void EditorPane::showLinesNotRun(const std::vector<SourceLine> &lines)
{
    if (std::exchange(m_linesNotRun, lines) == lines)
        return;
    m_source->showLinesNotRun(linesNotRunIn({}));
    for (const auto &[file, editor] : m_headers->editors())
        editor->showLinesNotRun(linesNotRunIn(file));
}

std::vector<int> EditorPane::linesNotRunIn(const std::string &key) const
{
    std::vector<int> lines;
    for (const SourceLine &line : m_linesNotRun) {
        if (keyOf(line.file) == key)
            lines.push_back(line.line);
    }
    return lines;
}

void EditorPane::showCosts(std::map<std::string, LineCosts> costs, const QString &note)
{
    m_costs = std::move(costs);
    m_costNote = note;
    m_source->showCosts(m_costs[{}], m_costNote);
    for (const auto &[file, editor] : m_headers->editors())
        editor->showCosts(costsIn(file), m_costNote);
}

LineCosts EditorPane::costsIn(const std::string &key) const
{
    const auto found = std::ranges::find(m_costs, key, [this](const auto &costs) { return keyOf(costs.first); });
    return found == m_costs.end() ? LineCosts() : found->second;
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

std::optional<std::string> EditorPane::currentFile() const
{
    for (const auto &[file, editor] : m_headers->editors()) {
        if (editor == &current() && !isPythonPath(file))
            return file;
    }
    return &current() == m_source ? std::optional(std::string()) : std::nullopt;
}

std::string EditorPane::keyOf(const std::string &file) const
{
    for (const BuildResultPtr &build : {m_state.results().lastBuild(), m_state.results().newestBuild()}) {
        if (build && file == build->sourcePath)
            return {};
    }
    std::error_code error;
    return file.empty() ? file : std::filesystem::weakly_canonical(file, error).string();
}

std::vector<Diagnostic> EditorPane::diagnosticsIn(const std::string &key) const
{
    std::vector<Diagnostic> found;
    const auto isThere = [&](const Diagnostic &diagnostic) {
        return diagnostic.line > 0 && keyOf(diagnostic.file) == key;
    };
    // If the user has typed on since the build, its positions hold only in a header that was left alone.
    const BuildResultPtr &build = m_state.results().newestBuild();
    const bool isUntouched = !key.empty() && !m_state.document().project().headers.contains(key);
    if (m_state.results().isNewestBuildCurrent() || (build && isUntouched && !m_review))
        std::ranges::copy_if(build->diagnostics, std::back_inserter(found), isThere);
    else if (m_review)
        std::ranges::copy_if(*m_review, std::back_inserter(found), isThere);
    if (!m_state.results().isBuildStale())
        std::ranges::copy_if(m_findings, std::back_inserter(found), isThere);
    std::ranges::copy_if(m_pythonErrors, std::back_inserter(found), isThere);
    return found;
}

CodeEditor &EditorPane::open(const std::string &file)
{
    const std::string key = keyOf(file);
    if (!key.empty() && !isScript(file))
        return m_headers->open(key);
    m_tabs->setCurrentWidget(key.empty() ? m_source : m_script);
    return current();
}

CodeEditor *EditorPane::openToEdit(const std::string &file)
{
    CodeEditor &editor = open(file);
    editor.setFocus();
    return !editor.isReadOnly() || m_headers->unlock(keyOf(file)) ? &editor : nullptr;
}

void EditorPane::goTo(const Diagnostic &diagnostic)
{
    if (diagnostic.line > 0)
        open(diagnostic.file).goTo(diagnostic);
}

} // namespace kernelpad
