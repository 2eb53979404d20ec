#pragma once

#include "core/engine/Engine.h"
#include "core/features/capture/Capture.h"

#include <QDialog>
#include <QProcess>

class QLineEdit;
class QPlainTextEdit;
class QPushButton;
class QSpinBox;

namespace kernelpad {

class AppState;
class Banner;
class FolderField;
class RowTable;

/// Runs an OpenCL program, lists its kernels, and offers their projects. It has an engine of its own, so the window can
/// be used meanwhile.
class CaptureDialog : public QDialog
{
    Q_OBJECT

public:
    CaptureDialog(const AppState &state, const QProcessEnvironment &environment, QWidget *parent);
    ~CaptureDialog() override;

signals:
    void projectWanted(const std::filesystem::path &project);

private:
    void arrange();
    CaptureOptions typedOptions() const;
    void start();
    void stop();
    void convert();
    void showSummary(const CaptureSummary &summary);
    void refresh();
    bool isBusy() const { return m_program.state() != QProcess::NotRunning || m_job != 0; }

    const AppState &m_state;
    QProcessEnvironment m_environment;
    QLineEdit *m_command;
    FolderField *m_startFolder;
    FolderField *m_folder;
    QLineEdit *m_kernels;
    QLineEdit *m_launches;
    QSpinBox *m_mostMebibytes;
    QPushButton *m_start;
    QPushButton *m_stop;
    QPushButton *m_open;
    Banner *m_banner;
    RowTable *m_table;
    QPlainTextEdit *m_output;

    CaptureOptions m_options;
    std::vector<std::filesystem::path> m_projects; ///< For each row, or an empty path.
    bool m_wasAskedToEnd = false;
    JobId m_job = 0;
    QProcess m_program;
    Engine m_engine{Engine::Spare::None};
};

} // namespace kernelpad
