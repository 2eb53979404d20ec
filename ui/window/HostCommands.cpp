#include "ui/window/HostCommands.h"

#include "core/project/Scripts.h"
#include "ui/state/AppState.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Fields.h"
#include "ui/widgets/FolderField.h"
#include "ui/widgets/Strings.h"
#include "ui/widgets/Widgets.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QPushButton>

namespace kernelpad {
namespace {

/// One that saving will take from no other file.
std::string freeScriptName(const Project &project)
{
    const std::string stem = project.sourcePath.stem();
    std::string name = stem + ".lua";
    for (int number = 2; !project.folder().empty() && QFileInfo::exists(qPath(project.folder() / name)); ++number)
        name = format("{}-{}.lua", stem, number);
    return name;
}

} // namespace

HostCommands::HostCommands(AppState &state, Banner &banner, QWidget *window)
    : QObject(window)
    , m_state(state)
    , m_banner(banner)
    , m_window(window)
{
    connect(&state.jobs(), &JobController::commandEnded, this, &HostCommands::onEnded);
    connect(&state.jobs(), &JobController::measured, this, [this](const FeatureResult &result) {
        if (const auto *function = result.as<ExportedFunction>())
            m_banner.say(Severity::Note, sentence(function->text()),
                         {{tr("Open the folder"), [this] { m_banner.openOutside(m_export.folder); }}});
    });
    // Queued, since it changes the setup that others are still being told about.
    connect(
        &state.results(), &ResultStore::planChanged, this,
        [this] {
            if (m_awaitsPlan && m_state.results().currentPlan())
                writeScript();
        },
        Qt::QueuedConnection);
    connect(&state.document(), &Document::replaced, this, [this] {
        m_awaitsPlan = false;
        m_export.folder.clear();
    });
}

void HostCommands::turnIntoScript()
{
    commitTyping();
    m_awaitsPlan = !m_state.results().currentPlan();
    m_awaitsPlan ? m_state.jobs().build() : writeScript();
}

void HostCommands::writeScript()
{
    m_awaitsPlan = false;
    Document &document = m_state.document();
    const Plan &plan = *m_state.results().currentPlan();
    ScriptedSetup scripted;
    const Outcome outcome = !plan.problem.outcome.ok() ? plan.problem.outcome : attempt([&] {
        scripted = turnedIntoScript(document.setup(), plan, freeScriptName(document.project()));
    });
    if (!outcome.ok()) {
        m_banner.say(Severity::Error, tr("The launch is not turned into a script. %1").arg(sentence(outcome.message)));
        return;
    }
    document.edit(tr("the conversion to a script"), [&](Setup &setup) { setup = scripted.setup; });
    m_banner.say(Severity::Note, sentence(join(scripted.notes, "; ")));
}

void HostCommands::dropScript()
{
    commitTyping();
    Document &document = m_state.document();
    const KernelInfo *kernel =
        m_state.results().program() ? m_state.results().program()->findOrFirst(document.setup().kernel) : nullptr;
    document.edit(tr("the return to a single launch"), [&](Setup &setup) {
        setup.host = LaunchText();
        for (const auto &[name, buffer] : document.setup().arguments) {
            if (const ArgumentInfo *argument = kernel ? kernel->find(name) : nullptr;
                !argument || !argument->holdsData()) {
                setup.arguments.erase(name);
                setup.expectations.erase(name);
            }
        }
    });
}

void HostCommands::askToExport()
{
    commitTyping();
    const Project &project = m_state.document().project();
    const std::filesystem::path beside = project.folder().empty() ? toPath(QDir::homePath()) : project.folder();
    auto *language = new QComboBox;
    if (!project.language().launchesGrids())
        language->addItems({tr("C++, with OpenCL-CLHPP and CMake"), tr("Python, with PyOpenCL")});
    else
        language->addItems({tr("C++, for nvcc"), tr("Python, with CuPy")});
    language->setObjectName(QStringLiteral("exportLanguage"));
    language->setCurrentIndex(static_cast<int>(m_export.language));
    auto *folder =
        new FolderField(QStringLiteral("exportFolder"), tr("Folder"),
                        m_export.folder.empty() ? beside / (project.sourcePath.stem() += "-host") : m_export.folder);
    auto *isFunction = new QCheckBox(tr("Write a f&unction that takes arrays and sizes instead"));
    isFunction->setEnabled(!project.setup.script());
    isFunction->setChecked(m_export.isFunction && isFunction->isEnabled());
    auto *replaces = new QCheckBox(tr("&Replace files that are there"));

    QDialog *dialog = makeDialog(tr("Export a Host Program"), m_window);
    auto *form = new QFormLayout(dialog);
    form->addRow(
        new QLabel(project.setup.script()
                       ? tr("The program replays the commands of one run of the script, and checks the expectations.")
                       : tr("The program runs the kernel on the same data, and checks the expectations.")));
    form->addRow(tr("&Language"), language);
    form->addRow(tr("&Folder"), folder);
    form->addRow(QString(), isFunction);
    form->addRow(QString(), replaces);
    QPushButton *ok = addOkAndCancel(*dialog, *form);
    ok->setText(tr("Export"));
    connect(&folder->line(), &QLineEdit::textChanged, ok,
            [ok](const QString &text) { ok->setDisabled(text.trimmed().isEmpty()); });

    connect(dialog, &QDialog::accepted, this, [=, this] {
        m_export = {static_cast<ExportOptions::Language>(language->currentIndex()), beside / folder->folder(),
                    replaces->isChecked(), isFunction->isChecked()};
        m_banner.hide();
        m_state.jobs().study(Study::Export, [options = m_export](const LaunchRequest &launch) {
            return ExportRequest{launch, options};
        });
    });
    folder->setFocus();
    folder->line().selectAll();
    dialog->open();
}

void HostCommands::onEnded(const Outcome &outcome)
{
    m_awaitsPlan = m_awaitsPlan && outcome.ok() && m_state.results().kernel();
    if (m_state.jobs().lastStudy() != Study::Export || !outcome.ok() || m_export.isFunction)
        return;
    const QString folder = qPath(m_export.folder);
    QString message = tr("The program is in %1. There, “%2” runs it.")
                          .arg(folder, qString(m_export.command(m_state.document().project())));
    for (const Diagnostic &note : outcome.diagnostics)
        message += u' ' + sentence(note.message);
    m_banner.say(Severity::Note, message,
                 {{tr("Open the folder"), [this, folder] { m_banner.openOutside(toPath(folder)); }}});
}

} // namespace kernelpad
