#include "ui/panels/capture/CaptureDialog.h"

#include "core/base/Files.h"
#include "ui/state/AppState.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/FolderField.h"
#include "ui/widgets/RowTable.h"
#include "ui/widgets/Settings.h"
#include "ui/widgets/Strings.h"
#include "ui/widgets/Widgets.h"

#include <QDialogButtonBox>
#include <QDir>
#include <QFormLayout>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSpinBox>
#include <unistd.h>

#include <csignal>

namespace kernelpad {
namespace {

constexpr int mostOutputLines = 2000;

std::filesystem::path usualStartFolder()
{
    const QString remembered = settings::captureStartFolder.get();
    return toPath(remembered.isEmpty() ? QDir::currentPath() : remembered);
}

} // namespace

CaptureDialog::CaptureDialog(const AppState &state, const QProcessEnvironment &environment, QWidget *parent)
    : QDialog(parent)
    , m_state(state)
    , m_environment(environment)
    , m_command(new QLineEdit(settings::captureCommand.get()))
    , m_startFolder(new FolderField(QStringLiteral("captureStartFolder"), tr("Start in"), usualStartFolder()))
    , m_folder(new FolderField(QStringLiteral("captureFolder"), tr("Save the projects in"), "captured"))
    , m_kernels(new QLineEdit)
    , m_launches(new QLineEdit(QStringLiteral("1")))
    , m_mostMebibytes(new QSpinBox)
    , m_start(new QPushButton(tr("&Capture")))
    , m_stop(new QPushButton(tr("&End the Program")))
    , m_open(new QPushButton(tr("&Open the Project")))
    , m_banner(new Banner(QStringLiteral("captureBanner")))
    , m_table(new RowTable(QStringLiteral("capturedKernels")))
    , m_output(makeLogView(QStringLiteral("capturedOutput")))
{
    setWindowTitle(tr("Capture a Program's Kernels"));
    setAttribute(Qt::WA_DeleteOnClose);
    arrange();
    m_program.setProcessChannelMode(QProcess::MergedChannels);
    m_program.setStandardInputFile(QProcess::nullDevice());
    m_program.setChildProcessModifier([] { ::setpgid(0, 0); }); // Its own children can then be ended with it.

    const auto open = [this] {
        if (m_open->isEnabled())
            emit projectWanted(m_projects.at(m_table->chosenRow()));
    };
    connect(m_start, &QPushButton::clicked, this, &CaptureDialog::start);
    connect(m_stop, &QPushButton::clicked, this, &CaptureDialog::stop);
    connect(m_open, &QPushButton::clicked, this, open);
    connect(m_table, &RowTable::doubleClicked, this, open);
    connect(m_table, &RowTable::choiceChanged, this, &CaptureDialog::refresh);
    connect(m_command, &QLineEdit::textChanged, this, &CaptureDialog::refresh);
    connect(&m_program, &QProcess::stateChanged, this, &CaptureDialog::refresh);
    connect(&m_program, &QProcess::readyRead, this, [this] {
        constexpr qsizetype mostAtOnce = 1 << 16;
        m_output->moveCursor(QTextCursor::End);
        m_output->insertPlainText(qString(printable(m_program.readAll().right(mostAtOnce).toStdString())));
    });
    connect(&m_program, &QProcess::finished, this, &CaptureDialog::convert);
    connect(&m_program, &QProcess::errorOccurred, this, [this](QProcess::ProcessError error) {
        if (error != QProcess::FailedToStart)
            return;
        abandonRecording(m_options);
        m_banner->say(Severity::Error,
                      tr("%1 cannot be started: %2.").arg(m_program.program(), m_program.errorString()));
    });
    m_engine.onPublished<CaptureSummary>(this, [this](JobId, const CaptureSummary &summary) { showSummary(summary); });
    connect(&m_engine, &Engine::finished, this, [this](JobId, const Outcome &outcome) {
        m_job = 0;
        if (!outcome.ok())
            m_banner->say(Severity::Error, sentence(outcome.message));
        refresh();
    });
    showSummary({});
    m_banner->hide();
}

CaptureDialog::~CaptureDialog()
{
    m_program.disconnect(this);
    if (m_program.state() == QProcess::NotRunning)
        return;
    m_wasAskedToEnd = true;
    stop();
    m_program.waitForFinished();
    abandonRecording(m_options);
}

void CaptureDialog::arrange()
{
    m_command->setObjectName(QStringLiteral("captureCommand"));
    m_command->setPlaceholderText(tr("an OpenCL program with its arguments, such as python3 simulate.py"));
    m_kernels->setObjectName(QStringLiteral("captureKernels"));
    m_kernels->setPlaceholderText(tr("all, or names such as gemm*"));
    m_launches->setToolTip(tr("Which launches of each kernel to save, such as 1, 10, or none"));
    m_mostMebibytes->setRange(1, 1'000'000);
    m_mostMebibytes->setValue(static_cast<int>(CaptureOptions().mostBytes >> 20));
    m_mostMebibytes->setSuffix(tr(" MiB"));
    m_table->setAccessibleName(tr("The program's kernels"));
    m_output->setAccessibleName(tr("The program's output"));
    m_output->setPlaceholderText(tr("The program's output appears here."));
    m_output->setMaximumBlockCount(mostOutputLines);

    auto *column = new QVBoxLayout(this);
    auto *form = new QFormLayout;
    column->addLayout(form); // First, so that Tab goes through the widgets in the order in which they are added.
    form->addRow(tr("Co&mmand"), m_command);
    form->addRow(tr("&Start in"), m_startFolder);
    form->addRow(tr("Save the &projects in"), m_folder);
    form->addRow(tr("&Kernels"), m_kernels);
    form->addRow(tr("&Launches"), m_launches);
    form->addRow(tr("Save at mos&t"), m_mostMebibytes);
    auto *buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    for (QPushButton *button : {m_start, m_stop, m_open})
        buttons->addButton(button, QDialogButtonBox::ActionRole);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    column->addWidget(m_table, 3);
    column->addWidget(m_output, 1);
    column->addWidget(m_banner);
    column->addWidget(buttons);
    for (QAbstractButton *button : buttons->buttons())
        static_cast<QPushButton *>(button)->setAutoDefault(false);
    m_start->setDefault(true);
    m_command->setFocus();
    resize(900, 620);
}

CaptureOptions CaptureDialog::typedOptions() const
{
    if (!m_state.devices().current())
        fail(Status::NoDevice, "there is no device to build the kernels on");
    if (std::error_code error; !std::filesystem::is_directory(m_startFolder->folder(), error))
        fail(Status::BadInput, "there is no folder {} to start in", m_startFolder->folder().string());
    CaptureOptions options{splitWords(m_command->text().toStdString()),
                           canonicalPath(m_startFolder->folder() / m_folder->folder()),
                           splitWords(m_kernels->text().replace(u',', u' ').toStdString()),
                           CaptureOptions::parseLaunches(m_launches->text().toStdString()),
                           static_cast<std::uint64_t>(m_mostMebibytes->value()) << 20};
    if (std::error_code error; !m_folder->folder().empty() && !std::filesystem::is_empty(options.folder, error))
        options.folder = unusedPath(options.folder);
    return options;
}

void CaptureDialog::start()
{
    QProcessEnvironment environment = m_environment;
    const Outcome outcome = attempt([&] {
        m_options = typedOptions();
        for (const auto &[name, value] : beginRecording(m_options))
            environment.insert(qString(name), qPath(value));
    });
    if (!outcome.ok()) {
        m_banner->say(Severity::Error, sentence(outcome.message));
        return;
    }
    settings::captureCommand.set(m_command->text());
    settings::captureStartFolder.set(qPath(m_startFolder->folder()));
    showSummary({});
    m_output->clear();
    m_banner->say(Severity::Note, tr("The program is running. Its kernels are listed once it ends."));
    QStringList words;
    std::ranges::transform(m_options.command, std::back_inserter(words), qString);
    const QDir folder(qPath(m_startFolder->folder()));
    m_wasAskedToEnd = false;
    m_program.setProcessEnvironment(environment);
    m_program.setWorkingDirectory(folder.path());
    m_program.start(words[0].contains(u'/') ? folder.absoluteFilePath(words[0]) : words[0], words.mid(1));
}

/// A program that does not heed the first request is killed by the second.
void CaptureDialog::stop()
{
    if (const auto id = static_cast<pid_t>(m_program.processId()); id > 0)
        ::kill(-id, std::exchange(m_wasAskedToEnd, true) ? SIGKILL : SIGTERM);
}

void CaptureDialog::convert()
{
    m_banner->say(Severity::Note, tr("Writing the projects…"));
    const DeviceList &devices = m_state.devices();
    m_job = m_engine.start(CaptureRequest{m_options, devices.platforms(), devices.current().value_or(DeviceInfo()),
                                          m_state.jobs().limits()});
    refresh();
}

void CaptureDialog::showSummary(const CaptureSummary &summary)
{
    std::vector<RowModel::Row> rows;
    m_projects.clear();
    const auto add = [&](const CapturedKernel &kernel, const std::filesystem::path &project,
                         const std::string &obstacle) {
        m_projects.push_back(project);
        rows.push_back({{qString(kernel.name)},
                        {QStringLiteral("%1 %").arg(100 * kernel.share, 0, 'f', 1), kernel.share, true},
                        {qString(kernel.timeText()), kernel.time, true},
                        {qString(formatCount(kernel.launches)), double(kernel.launches), true},
                        {!obstacle.empty() ? tr("⚠ not captured: %1").arg(qString(obstacle))
                         : project.empty() ? tr("not chosen")
                                           : qPath(project.lexically_relative(m_options.folder.parent_path())),
                         {},
                         false,
                         obstacle.empty() ? Tone::Normal : Tone::Warning}});
    };
    for (const CapturedKernel &kernel : summary.kernels) {
        for (const std::filesystem::path &project : kernel.projects)
            add(kernel, project, {});
        for (const std::string &obstacle : kernel.obstacles)
            add(kernel, {}, obstacle);
        if (kernel.projects.empty() && kernel.obstacles.empty())
            add(kernel, {}, {});
    }
    m_table->setRows({tr("Kernel"), tr("Share"), tr("Device time"), tr("Launches"), tr("Project")}, std::move(rows), 1,
                     Qt::DescendingOrder);
    for (int column = 0; column + 1 < m_table->model()->columnCount(); ++column)
        m_table->resizeColumnToContents(column); // The last one takes the room that is left.
    if (!m_projects.empty())
        m_table->chooseRow(0);
    const bool hasFailed = m_program.exitStatus() != QProcess::NormalExit || m_program.exitCode() != 0;
    m_banner->say(summary.kernels.empty() || hasFailed ? Severity::Warning : Severity::Note,
                  sentence(summary.headline())
                      + (hasFailed && !m_wasAskedToEnd ? tr(" The program ended with an error.") : QString()));
    refresh();
}

void CaptureDialog::refresh()
{
    const int row = m_table->chosenRow();
    m_start->setEnabled(!isBusy() && !m_command->text().trimmed().isEmpty());
    m_stop->setEnabled(m_program.state() == QProcess::Running);
    m_open->setEnabled(row >= 0 && std::cmp_less(row, m_projects.size()) && !m_projects[row].empty());
}

} // namespace kernelpad
