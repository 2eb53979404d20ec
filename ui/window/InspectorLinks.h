#pragma once

#include "ui/panels/check/InspectorPanel.h"
#include "ui/state/Inspector.h"

namespace kernelpad {

class BufferPanel;
class EditorPane;

/// Shows what the inspector looks at in the editor and in the buffers, and takes cells from the buffers back to it.
class InspectorLinks : public QObject
{
    Q_OBJECT

public:
    InspectorLinks(Inspector &inspector, InspectorPanel &panel, EditorPane &editor, BufferPanel &buffers);
    ~InspectorLinks() override;

    void check(bool everyGroup = false);
    void checkOn(InspectorPanel::Page page, bool everyGroup);
    void showFindingsPage() { m_panel.open(InspectorPanel::Page::Findings); }
    /// For the selected cell, or else for the first wrong one.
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
    /// Whether the panel is in sight, and tells of the kernel as it is.
    bool isLooking() const;
    /// An old result may have other sizes than a check of the project has now.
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
