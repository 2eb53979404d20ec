#pragma once

#include <QWidget>

class QAction;

namespace kernelpad {

class Course;
class LineLabel;
class MarkdownView;

/// The commands that the page has buttons for.
struct LabActions
{
    QAction *check;
    QAction *hint;
    QAction *submit;
};

/// The open lab: its instructions, and the hints so far.
class LabPage : public QWidget
{
    Q_OBJECT

public:
    LabPage(Course &course, const LabActions &actions, QWidget *parent = nullptr);

signals:
    void courseWanted();

private:
    void showInstructions();

    Course &m_course;
    LineLabel *m_title;
    MarkdownView *m_instructions;
};

} // namespace kernelpad
