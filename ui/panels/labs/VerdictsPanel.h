#pragma once

#include <QWidget>

class QLabel;
class QPushButton;

namespace kernelpad {

struct CaseGrade;
class Course;
class GradeView;
class LineLabel;

/// The verdict on each case of the open lab.
class VerdictsPanel : public QWidget
{
    Q_OBJECT

public:
    explicit VerdictsPanel(Course &course, QWidget *parent = nullptr);

signals:
    void nextLabWanted();
    void caseChosen(const kernelpad::CaseGrade &grade);

private:
    void showState();
    void openChosen();

    Course &m_course;
    LineLabel *m_status;
    QWidget *m_results;
    QLabel *m_placeholder;
    GradeView *m_grade;
    QPushButton *m_open;
    QPushButton *m_next;
};

} // namespace kernelpad
