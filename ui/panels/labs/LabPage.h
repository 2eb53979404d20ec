#pragma once

#include <QWidget>

class QAction;
class QPushButton;
class QSplitter;

namespace kernelpad {

struct CaseGrade;
class Course;
class GradeView;
class LineLabel;
class MarkdownView;

/// The commands that the page has buttons for.
struct LabActions
{
    QAction *check;
    QAction *hint;
    QAction *report;
    QAction *submit;
};

/// The open lab: its instructions, the hints so far, and the verdicts.
class LabPage : public QWidget
{
    Q_OBJECT

public:
    LabPage(Course &course, const LabActions &actions, QWidget *parent = nullptr);

signals:
    void courseWanted();
    void nextLabWanted();
    void caseChosen(const kernelpad::CaseGrade &grade);

private:
    QWidget *makeResults();
    void showInstructions();
    void showState();
    void openChosen();

    Course &m_course;
    LineLabel *m_title;
    LineLabel *m_status;
    MarkdownView *m_instructions;
    GradeView *m_grade;
    QPushButton *m_open;
    QPushButton *m_next;
    QWidget *m_results;
    QSplitter *m_splitter;
};

} // namespace kernelpad
