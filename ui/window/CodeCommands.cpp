#include "ui/window/CodeCommands.h"

#include "ui/panels/editor/CodeEditor.h"
#include "ui/panels/editor/CodeTips.h"
#include "ui/panels/editor/Completer.h"
#include "ui/panels/editor/EditorPane.h"
#include "ui/panels/editor/HeaderTabs.h"
#include "ui/panels/editor/LiveDiagnostics.h"
#include "ui/panels/editor/Navigator.h"
#include "ui/panels/editor/OutsideChanges.h"
#include "ui/panels/editor/Vocabulary.h"
#include "ui/state/AppState.h"
#include "ui/state/PauseBuilder.h"
#include "ui/widgets/ShownLanguage.h"
#include "ui/widgets/Strings.h"
#include "ui/widgets/Widgets.h"

#include <QMenu>

namespace kernelpad {

CodeCommands::CodeCommands(AppState &state, EditorPane &pane, const LabRunner &labs, QWidget &window, QObject *parent)
    : QObject(parent)
    , m_pane(pane)
    , m_menu(new QMenu(tr("&Code"), &window))
{
    auto *liveDiagnostics = new LiveDiagnostics(state, pane, this);
    auto *tips = new CodeTips(pane, *liveDiagnostics, window, this);
    auto *completer = new Completer(pane, *liveDiagnostics, window, this);
    auto *navigator = new Navigator(state.document(), pane, *liveDiagnostics, this);
    auto *builder = new PauseBuilder(state, labs, this);
    new OutsideChanges(state, pane, window, this);
    connect(navigator, &Navigator::refused, tips, &CodeTips::say);

    QList<QAction *> forOpenCl;
    const auto add = [&](const QString &text, const QList<QKeySequence> &keys, const std::function<void()> &command) {
        forOpenCl += addCommand(*m_menu, this, text, keys, [this, command] {
            m_pane.current().setFocus();
            command();
        });
    };
    add(tr("&Complete the Word"), {Qt::CTRL | Qt::Key_Space}, [completer] { completer->start(); });
    add(tr("Show the &Signature"), {Qt::CTRL | Qt::SHIFT | Qt::Key_Space}, [tips] { tips->showSignature(); });
    add(tr("&Explain the Word"), {Qt::CTRL | Qt::Key_I}, [tips] { tips->explainAtCursor(); });
    QAction *fix = addCommand(*m_menu, this, tr("Apply the Hint's &Fix"), {Qt::ALT | Qt::Key_Return},
                              [liveDiagnostics] { liveDiagnostics->applyFix(); });
    addSnippets();
    m_menu->addSeparator();
    add(tr("Go to the &Definition"), {Qt::Key_F12}, [navigator] { navigator->goToDefinition(); });
    QAction *back =
        addCommand(*m_menu, this, tr("Go &Back"), {Qt::ALT | Qt::Key_Left}, [navigator] { navigator->goBack(); });
    add(tr("&Outline"), {Qt::CTRL | Qt::SHIFT | Qt::Key_O}, [navigator] { navigator->showOutline(); });
    m_menu->addSeparator();
    addHeaderCommands();
    m_menu->addSeparator();
    addOption(tr("Complete &While Typing"), settings::completesWhileTyping,
              [completer](bool isOn) { completer->setAutomatic(isOn); });
    const QAction *builds = addOption(tr("Build in &Pauses"), settings::buildsInPauses,
                                      [builder](bool isOn) { builder->setEnabled(isOn); });
    QAction *runs = addOption(tr("&Run After Each Good Build"), settings::runsAfterBuilds,
                              [builder](bool isOn) { builder->setRuns(isOn); });

    const auto refresh = [=, this] {
        for (QAction *action : forOpenCl)
            action->setEnabled(m_pane.currentFile().has_value());
        fix->setEnabled(liveDiagnostics->hasFix());
        back->setEnabled(navigator->canGoBack());
        runs->setEnabled(builds->isChecked());
    };
    connect(&pane, &EditorPane::currentChanged, this, refresh);
    connect(liveDiagnostics, &LiveDiagnostics::hintChanged, this, refresh);
    connect(navigator, &Navigator::moved, this, refresh);
    connect(builds, &QAction::toggled, this, refresh);
    refresh();
}

void CodeCommands::addSnippets()
{
    QMenu *menu = m_menu->addMenu(tr("&Insert a Snippet"));
    followLanguage(menu, [this, menu] {
        menu->clear();
        for (const Snippet &snippet : vocabulary().snippets) {
            addCommand(*menu, this, asLabel(snippet.title) + u'\t' + snippet.word, {}, [this, &snippet] {
                CodeEditor &editor = m_pane.current();
                editor.setFocus();
                insertSnippet(editor, editor.SendScintilla(CodeEditor::SCI_GETSELECTIONSTART),
                              editor.SendScintilla(CodeEditor::SCI_GETSELECTIONEND), snippet.text);
            });
        }
    });
    connect(m_menu, &QMenu::aboutToShow, this,
            [this, menu] { menu->setEnabled(m_pane.currentFile() && !m_pane.current().isReadOnly()); });
}

void CodeCommands::addHeaderCommands()
{
    const auto header = [this] { return m_pane.currentFile().value_or(""); };
    QAction *edit = addCommand(*m_menu, this, tr("Edit This &Header"), {}, [=, this] { m_pane.openToEdit(header()); });
    QAction *close = addCommand(*m_menu, this, tr("C&lose This Header"), {Qt::CTRL | Qt::Key_W},
                                [=, this] { m_pane.headers().close(header()); });
    const auto refresh = [=, this] {
        edit->setEnabled(m_pane.current().isReadOnly());
        close->setEnabled(!header().empty());
    };
    connect(&m_pane, &EditorPane::currentChanged, this, refresh);
    connect(m_menu, &QMenu::aboutToShow, this, refresh);
    refresh();
}

QAction *CodeCommands::addOption(const QString &text, const Setting<bool> &setting,
                                 const std::function<void(bool)> &set)
{
    QAction *action = m_menu->addAction(text);
    action->setCheckable(true);
    action->setChecked(setting.get());
    set(action->isChecked());
    connect(action, &QAction::toggled, this, [&setting, set](bool isChecked) {
        setting.set(isChecked);
        set(isChecked);
    });
    return action;
}

} // namespace kernelpad
