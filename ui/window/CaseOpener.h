#pragma once

#include "core/features/labs/Grade.h"

#include <QObject>

namespace kernelpad {

class BufferPanel;
class Course;
class EditorPane;
class InspectorLinks;

/// Takes a case's values into the project, and leads to where it goes wrong: the first wrong cell and who wrote it, the
/// fault, or the costs.
class CaseOpener : public QObject
{
    Q_OBJECT

public:
    CaseOpener(Course &course, EditorPane &editor, BufferPanel &buffers, InspectorLinks &inspector);

    /// The case is not hidden. Throws if its expected values cannot be written.
    void open(const CaseGrade &grade);

private:
    void afterRun(const Outcome &outcome);
    void inspect();

    Course &m_course;
    EditorPane &m_editor;
    BufferPanel &m_buffers;
    InspectorLinks &m_inspector;
    Verdict m_verdict = Verdict::Passed;
    bool m_isOfMemoryModel = false; ///< The budget that it is over.
    bool m_awaitsRun = false;
};

} // namespace kernelpad
