#pragma once

#include "core/features/labs/Grade.h"

#include <QObject>

namespace kernelpad {

class BufferPanel;
class Course;
class EditorPane;
class InspectorLinks;

/// Loads a lab case's values into the project, and shows where the kernel goes wrong: the first wrong cell and its
/// writer, the fault, or the costs.
class CaseOpener : public QObject
{
    Q_OBJECT

public:
    CaseOpener(Course &course, EditorPane &editor, BufferPanel &buffers, InspectorLinks &inspector);

    /// The case must not be a hidden one. Throws if its expected values cannot be written to files.
    void open(const CaseGrade &grade);

private:
    void afterRun(const Outcome &outcome);
    void inspect();

    Course &m_course;
    EditorPane &m_editor;
    BufferPanel &m_buffers;
    InspectorLinks &m_inspector;
    Verdict m_verdict = Verdict::Passed;
    bool m_isOfMemoryModel = false; ///< Whether the case exceeds a budget on sectors, local passes or bank conflicts.
    bool m_awaitsRun = false;
};

} // namespace kernelpad
