#pragma once

#include "ui/panels/check/InspectorPanel.h"
#include "ui/state/Inspector.h"

namespace kernelpad {

class BufferPanel;
class EditorPane;

/// Shows the inspector's findings, steps and marks in the editor and the buffer panel, and passes the cells that the
/// user selects back to the inspector.
class InspectorLinks : public QObject
{
    Q_OBJECT

public:
    InspectorLinks(Inspector &inspector, InspectorPanel &panel, EditorPane &editor, BufferPanel &buffers);
    ~InspectorLinks() override;

    void check(bool everyGroup = false);
    void checkOn(InspectorPanel::Page page, bool everyGroup);
    void showFindingsPage() { m_panel.open(InspectorPanel::Page::Findings); }
    /// Finds the work-item that wrote the selected cell, or the first wrong cell if none is selected.
    void findWriter();
    void step(int distance);
    void goToBarrier(bool isForward);
    void setShowsCosts(bool showsCosts);

signals:
    void buffersWanted();
    void refused(const QString &reason);

private:
    /// The editor's name for a file of the inspection.
    std::string nameOf(const std::string &file) const;
    /// Whether the inspector's panel is visible, and has an inspection that is not stale.
    bool isLooking() const;
    /// Whether the shown buffer corresponds to what a check would see now. A stale result may have other sizes.
    bool showsWhatIsChecked(const Buffer &shown) const;
    void showFindings();
    void showLinesNotRun();
    void showCosts();
    void showStep();
    void showMarks();
    void showFirstMark();

    Inspector &m_inspector;
    InspectorPanel &m_panel;
    EditorPane &m_editor;
    BufferPanel &m_buffers;
    bool m_showsCosts = true;
    bool m_hasFindings = false;
    SourceLine m_shownStep;
};

} // namespace kernelpad
