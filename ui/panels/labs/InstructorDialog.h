#pragma once

#include "ui/state/LabRunner.h"
#include "ui/widgets/TabOrder.h"

#include <QDialog>

class QLineEdit;
class QTextBrowser;
class QProgressBar;
class QPushButton;
class QTabWidget;

namespace kernelpad {

class Banner;
class FolderField;
class GradeView;
class LineLabel;
class RowTable;
class AppState;

/// Validates a lab, writes its handout, a variant or an autograder, and grades a class. The dialog is not modal. A job
/// continues if the dialog is closed, and reopens the dialog when it ends.
class InstructorDialog : public QDialog
{
    Q_OBJECT

public:
    InstructorDialog(const AppState &state, QWidget *parent);

    std::filesystem::path lab() const;
    void setLab(const std::filesystem::path &folder);
    void start(LabRequest::Task task, bool isSandboxed = true);

protected:
    bool focusNextPrevChild(bool isNext) override { return focusNeighbour(*this, isNext); }

private:
    QLayout *makeForm();
    bool askForAutograder();
    QString successText() const;
    void refresh();
    void showChosen();
    void onEnded(const Outcome &outcome);
    const Grade *chosen() const;

    const AppState &m_state;
    LabRunner m_runner;
    LabRequest m_request;
    FolderField *m_lab;
    FolderField *m_handout;
    FolderField *m_submissions;
    FolderField *m_grades;
    FolderField *m_roster;
    QLineEdit *m_assignment;
    /// Each button that starts a task, with the field that the task needs.
    std::vector<std::pair<QPushButton *, FolderField *>> m_starters;
    QPushButton *m_stop;
    QPushButton *m_feedback;
    QProgressBar *m_progress;
    LineLabel *m_status;
    Banner *m_banner;
    RowTable *m_students;
    GradeView *m_grade;
    QTextBrowser *m_summary;
    QTabWidget *m_details;
    GradebookPtr m_shown;
};

} // namespace kernelpad
